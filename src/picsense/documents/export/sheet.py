"""A contact sheet of sorted pictures."""

from picsense import pages
from picsense.documents.groups import Sorting

_SHOWN = 300  # Pictures of one group.


def contact_sheet(sorting: Sorting) -> bytes:
    paths = (picture.path for group in sorting.groups for picture in group.pictures[:_SHOWN])
    pictures = pages.inline_pictures(paths, 240)
    return pages.render("sheet.html", sorting=sorting, pictures=pictures, shown=_SHOWN)

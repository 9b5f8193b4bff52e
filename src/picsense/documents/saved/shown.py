"""From the pictures that cards or a story's units show to what a document says of them."""

from dataclasses import replace
from pathlib import Path

from picsense.documents.corrections import NO_PICTURE
from picsense.documents.saved import Changes, Document, OwnPicture, Part, Where, portable
from picsense.documents.saved.unpacking import path_for
from picsense.pictures.credit import Credit


class Shown:
    """`pictures` are those of the `source`, and the user's own that have been added since."""

    def __init__(self, source: Document[Part, Where]) -> None:
        self.pictures = dict(source.pictures)

    def is_named(self, changes: Changes, name: str) -> bool:
        """Whether the changes already give the picture of this name."""
        if not changes.own:
            return changes.picture == name
        own = self.pictures[changes.own]
        is_unpacked = isinstance(own.source, bytes) and Path(name) == path_for(own.name, own.source)
        return is_unpacked or own.name == name

    def added(
        self, before: Changes, path: str | None, name: str, credit: Credit | None, is_chosen: bool
    ) -> Changes:
        """A symbol, which has a `credit`, is only named: every reader can have it."""
        is_missing_here = before.picture and not is_chosen
        if is_missing_here or self.is_named(before, name):
            return before
        meaning = before.less_picture()
        if path and not credit:
            self.pictures[path] = OwnPicture(portable(name or path), Path(path))
            return replace(meaning, own=path, found=not is_chosen or None)
        return replace(meaning, picture=name if path else NO_PICTURE) if is_chosen else meaning

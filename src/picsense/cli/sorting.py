"""sort."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from picsense.cli import show
from picsense.cli.folders import Html, open_library
from picsense.cli.options import (
    SENSES,
    Exclude,
    Folder,
    Json,
    Lang,
    NoScan,
    Word,
    check_output,
    with_ranker,
)
from picsense.cli.parsing import Option

if TYPE_CHECKING:
    from picsense.ranker import Ranker


@with_ranker(*SENSES)
def sort(
    ranker: "Ranker",
    word: Word,
    folder: Folder,
    html: Html = None,
    copy_to: Annotated[
        Path | None, Option(metavar="DIR", help="Copy the pictures into one folder a sense.")
    ] = None,
    lang: Lang = "en",
    exclude: Exclude = None,
    no_scan: NoScan = False,
    json: Json = False,
) -> None:
    """Group FOLDER's pictures by the senses of WORD."""
    from picsense.documents import export
    from picsense.store.files import write_file
    from picsense.tasks import sorting as task

    if html:
        check_output(html, *ranker.files)
    if copy_to:
        export.check_copy_target(copy_to, folder)
    sorting = task.sort(word, open_library(ranker, folder, exclude, no_scan), lang=lang)
    show.skipped(sorting.skipped)
    if html:
        write_file(html, export.contact_sheet(sorting))
    if copy_to:
        export.copy_groups(sorting, copy_to)
    if json:
        show.as_json(sorting.to_dict())
        return
    *groups, rest = sorting.groups
    for group in groups:
        show.line(show.sense(group.sense) if group.sense else "")
        if group.unsure_count:
            show.line(show.counts(group.size, group.unsure_count))
        rows = [
            (show.percent(each.match), each.path, show.verdict(each))
            for each in group.pictures + group.unsure
        ]
        show.table([">match", "picture", "verdict"], rows)
        show.line()
    show.line(f"None of these: {len(rest.pictures)} (--json or --html lists them)")


COMMANDS = [sort]

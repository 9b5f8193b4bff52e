"""audit."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from picsense.cli import show
from picsense.cli.folders import open_library
from picsense.cli.options import SENSES, Exclude, Json, Lang, NoScan, check_output, with_ranker
from picsense.cli.parsing import Argument, Option
from picsense.errors import InputError

if TYPE_CHECKING:
    from picsense.ranker import Ranker


@with_ranker(*SENSES)
def audit(
    ranker: "Ranker",
    root: Annotated[
        str, Argument(help="Holds a folder for each class. It is only read.", metavar="ROOT")
    ],
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a contact sheet.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write the strays as a table.")] = None,
    lang: Lang = "en",
    exclude: Exclude = None,
    no_scan: NoScan = False,
    json: Json = False,
) -> None:
    """List the pictures that don't show what their folder is named for."""
    from picsense.store.files import write_file
    from picsense.tasks import auditing as task

    for output in filter(None, (html, csv)):
        check_output(output, *ranker.files)
    if html and csv and html.resolve() == csv.resolve():
        raise InputError("--html and --csv name the same file. Choose another name for one.")
    found = task.audit(open_library(ranker, root, exclude, no_scan), lang=lang)
    show.skipped(found.skipped)
    if html:
        write_file(html, found.to_html())
    if csv:
        write_file(csv, found.to_csv())
    if json:
        show.as_json(found.to_dict())
        return
    show.table(
        ["folder", ">pictures", ">strays", "sense"],
        [
            (each.path, each.pictures, each.strays, show.sense(each.sense) if each.sense else "-")
            for each in found.folders
        ],
    )
    show.line()
    show.line(found.summary)
    if found.strays:
        rows = [(stray.percent, stray.path, stray) for stray in found.strays]
        show.table([">match", "picture", "why"], rows)


COMMANDS = [audit]

"""audit."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from picsense.cli import show
from picsense.cli.folders import open_library
from picsense.cli.options import SENSES, Exclude, Json, Lang, NoScan, check_output, with_ranker
from picsense.cli.parsing import Argument, Option
from picsense.errors import InputError

if TYPE_CHECKING:
    from picsense.documents.audits import Audit
    from picsense.ranker import Ranker


@with_ranker(*SENSES)
def audit(
    ranker: "Ranker",
    root: Annotated[
        str,
        Argument(
            help="A folder for each class, files named as pug_1.jpg, or a table of files and "
            "labels. It is only read.",
            metavar="ROOT",
        ),
    ],
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a contact sheet.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write the strays as a table.")] = None,
    every: Annotated[
        bool, Option("--all", help="In --csv, list every picture with its score.")
    ] = False,
    lang: Lang = "en",
    exclude: Exclude = None,
    no_scan: NoScan = False,
    json: Json = False,
) -> None:
    """List the pictures that don't show what a data set labels them as."""
    from picsense.store.files import write_file
    from picsense.tasks import auditing as task

    for output in filter(None, (html, csv)):
        check_output(output, root, *ranker.files)
    if html and csv and html.resolve() == csv.resolve():
        raise InputError("--html and --csv name the same file. Choose another name for one.")
    if every and not csv:
        raise InputError("--all says what --csv lists. Give --csv FILE too.")
    if os.path.isfile(root):  # noqa: PTH113 - it never raises
        found = task.audit_table(Path(root), ranker, lang, exclude or ())
    else:
        found = task.audit(open_library(ranker, root, exclude, no_scan), lang=lang)
    show.skipped(found.skipped)
    if html:
        write_file(html, found.to_html())
    if csv:
        write_file(csv, found.to_csv(every))
    if json:
        show.as_json(found.to_dict())
        return
    _show(found)


def _show(found: "Audit") -> None:
    has_folders, rows = found.has_folders, []
    for each in found.folders:
        where = (each.path,) if has_folders else (each.path, each.label)
        sense = show.sense(each.sense) if each.sense else "-"
        rows.append((*where, each.pictures, each.strays, sense))
    headings = ["folder"] if has_folders else ["from", "label"]
    show.table([*headings, ">pictures", ">strays", "sense"], rows)
    show.line()
    if found.duplicates:
        copies = [("; ".join(each.paths), each) for each in found.duplicates]
        show.table(["identical pictures", "which are"], copies)
        show.line()
    show.line(found.summary)
    if found.strays:
        strays = [(each.percent, each.path, each) for each in found.strays]
        show.table([">match", "picture", "why"], strays)


COMMANDS = [audit]

"""index and search."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from click import IntRange

from picsense.cli import show
from picsense.cli.options import (
    ENCODER,
    Exclude,
    Explain,
    Folder,
    Json,
    Lang,
    Means,
    NoScan,
    Phrase,
    SenseId,
    Translation,
    Word,
    with_ranker,
)
from picsense.cli.parsing import Argument, Option
from picsense.errors import InputError

if TYPE_CHECKING:
    from picsense.ranker import Ranker
    from picsense.results import Ranking
    from picsense.tasks.library import Library

Folders = Annotated[
    list[str] | None,
    Argument(
        metavar="[FOLDER]...",
        help="Folders of pictures, in order of preference. With none, the built-in symbols.",
    ),
]
Symbols = Annotated[
    bool, Option("--symbols", help="After the folders, use the built-in symbols (Mulberry).")
]
NoNames = Annotated[
    bool, Option("--no-names", help="Go by the pixels alone, not by files' names and tags.")
]


def open_library(
    ranker: "Ranker",
    folders: str | Path | list[str] | None,
    exclude: list[str] | None,
    no_scan: bool = False,
    symbols: bool = False,
    no_names: bool = False,
) -> "Library":
    """From the options as the command line has them."""
    from picsense.tasks.library import Library

    return Library(
        folders,
        ranker,
        exclude=exclude or (),
        symbols=symbols,
        names=not no_names,
        scan=not no_scan,
    )


@with_ranker(*ENCODER)
def index(
    ranker: "Ranker",
    folder: Folder,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="A Dask scheduler's address, or local.")
    ] = None,
    exclude: Exclude = None,
    json: Json = False,
) -> None:
    """Embed what is new or changed in FOLDER. The other commands do this as needed."""
    report = open_library(ranker, folder, exclude).index(cluster)
    show.skipped(report.skipped)
    if json:
        show.as_json(report.to_dict())
    else:
        row = (report.pictures, report.embedded, len(report.skipped))
        show.table([">pictures", ">newly embedded", ">skipped"], [row])


@with_ranker()
def search(
    ranker: "Ranker",
    word: Word,
    phrase: Phrase,
    folders: Folders = None,
    top: Annotated[
        int, Option(type=IntRange(1), metavar="N", help="How many pictures to list.")
    ] = 10,
    lang: Lang = "en",
    sense: SenseId = None,
    means: Means = None,
    translation: Translation = None,
    symbols: Symbols = False,
    no_names: NoNames = False,
    no_scan: NoScan = False,
    exclude: Exclude = None,
    explain: Explain = False,
    json: Json = False,
) -> None:
    """Find the best pictures for WORD as it is used in PHRASE, in folders or among the symbols."""
    if not folders and os.sep in phrase and os.path.isdir(phrase):  # noqa: PTH112
        raise InputError(f'{phrase} is a folder. Give a phrase before it, or "" for none.')
    library = open_library(ranker, folders, exclude, no_scan, symbols, no_names)
    result = library.search(
        word, phrase, top=top, lang=lang, sense=sense, means=means, translation=translation
    )
    show.ranking(result, json, explain, verdicts=True)
    if not json:
        _show_sources(result, explain)


def _show_sources(result: "Ranking", explain: bool) -> None:
    if explain and (name := result.details.get("winner_name")):
        show.line(f"The winner's name that counted: {name}")
    for picture in result.pictures:
        if picture.copies:
            more = f"; and {len(picture.copies) - 3:,} more" if len(picture.copies) > 3 else ""
            show.line(f"{picture.path} is also at {'; '.join(picture.copies[:3])}{more}")
    for credit in dict.fromkeys(each.credit for each in result.pictures if each.credit):
        show.line(f"Pictures: {credit}")


COMMANDS = [index, search]

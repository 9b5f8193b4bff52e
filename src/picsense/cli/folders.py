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
    SenseId,
    Translation,
    check_output,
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
Html = Annotated[Path | None, Option(metavar="FILE", help="Write a contact sheet.")]
SymbolSet = Annotated[
    list[str] | None,
    Option(
        metavar="NAME",
        help="After the folders, use this set: mulberry, or arasaac, which is larger and for "
        "non-commercial use. May be repeated, in order of preference.",
    ),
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
    symbol_set: list[str] | None = None,
) -> "Library":
    """From the options as the command line has them."""
    from picsense.tasks.library import Library

    return Library(
        folders,
        ranker,
        exclude=exclude or (),
        symbols=symbols,
        symbol_set=symbol_set,
        names=not no_names,
        scan=not no_scan,
    )


def suggest_arasaac(library: "Library", pictures: list[str | None]) -> None:
    """Say that there is a larger set, if Mulberry has left a quarter of these words empty."""
    if library.gallery.sets == ["mulberry"] and pictures.count(None) >= max(3, len(pictures) / 4):
        show.line(
            "ARASAAC has four times as many symbols as Mulberry, for non-commercial use only: "
            "try --symbol-set arasaac."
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
    query: Annotated[
        str | None,
        Argument(metavar="QUERY", help='A word, or a description such as "dog in the snow".'),
    ] = None,
    phrase: Annotated[
        str | None,
        Argument(metavar="PHRASE", help='A word\'s context, such as "baseball bat", if any.'),
    ] = None,
    folders: Folders = None,
    like: Annotated[
        str | None, Option(metavar="PICTURE", help="In place of QUERY, find pictures like this.")
    ] = None,
    without: Annotated[
        list[str] | None,
        Option("--not", metavar="TEXT", help="What must not be shown. May be repeated."),
    ] = None,
    html: Html = None,
    top: Annotated[
        int, Option(type=IntRange(1), metavar="N", help="How many pictures to list.")
    ] = 10,
    lang: Lang = "en",
    sense: SenseId = None,
    means: Means = None,
    translation: Translation = None,
    symbols: Symbols = False,
    symbol_set: SymbolSet = None,
    no_names: NoNames = False,
    no_scan: NoScan = False,
    exclude: Exclude = None,
    explain: Explain = False,
    json: Json = False,
) -> None:
    """Find the best pictures for QUERY, in folders or among the symbols."""
    query, phrase, folders = _arguments(query, phrase, folders or [], like is not None)
    if html:
        check_output(html, like, *ranker.files)
    library = open_library(ranker, folders, exclude, no_scan, symbols, no_names, symbol_set)
    result = library.search(
        query,
        phrase,
        like=like,
        without=without or (),
        top=top,
        lang=lang,
        sense=sense,
        means=means,
        translation=translation,
    )
    if html:
        from picsense.documents import export
        from picsense.store.files import write_file

        library.gallery.fetch(each.path for each in result.pictures)
        write_file(html, export.contact_sheet(result))
    show.ranking(result, json, explain, verdicts=True)
    if not json:
        _show_sources(result, explain)


def _arguments(
    query: str | None, phrase: str | None, folders: list[str], has_picture: bool
) -> tuple[str, str, list[str]]:
    """The query, the phrase and the folders. The first two may have been left out."""
    if has_picture:
        if query and not _is_folder(query):
            raise InputError(f"{query!r} is not a folder, and --like takes the place of a query.")
        return "", "", [*filter(None, (query, phrase)), *folders]
    if query is None:
        raise InputError('Give a query, such as "dog in the snow", or a picture with --like.')
    if phrase and _is_folder(phrase):
        return query, "", [phrase, *folders]
    return query, phrase or "", folders


def _is_folder(argument: str) -> bool:
    """What is plainly written as a path counts too, so that a mistyped folder is an error."""
    is_path = argument.endswith(("/", os.sep)) or argument.startswith(("./", "../"))
    is_path |= argument.startswith("/") and " " not in argument
    return is_path or os.path.isdir(argument)  # noqa: PTH112 - unlike Path.is_dir, it never raises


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

"""story."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from picsense.cli import show
from picsense.cli.folders import Folders, NoNames, Symbols, SymbolSet, open_library, suggest_arasaac
from picsense.cli.options import SENSES, Exclude, Json, NoScan, check_output, with_ranker
from picsense.cli.parsing import EXISTING_FILE, Argument, Option

if TYPE_CHECKING:
    from picsense.ranker import Ranker


@with_ranker(*SENSES)
def story(
    ranker: "Ranker",
    text: Annotated[
        Path,
        Argument(metavar="TEXT", help="A text file, a story's corrected table, or a .picsense."),
    ],
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A page to print (.html), a table (.xlsx, .csv), or the story whole (.picsense).",
        ),
    ],
    folders: Folders = None,
    lang: Annotated[
        str | None, Option(help="The language of the text. By default a table's own, or en.")
    ] = None,
    corrections: Annotated[
        Path | None,
        Option(
            metavar="TABLE",
            type=EXISTING_FILE,
            help="This story's table as you corrected it, or one of word,picture. By default the "
            "output, if it is this story's table.",
        ),
    ] = None,
    title: Annotated[str, Option(help="A heading for the page.")] = "",
    symbols: Symbols = False,
    symbol_set: SymbolSet = None,
    no_names: NoNames = False,
    no_scan: NoScan = False,
    exclude: Exclude = None,
    json: Json = False,
) -> None:
    """Turn a text into a strip of symbols for each sentence, with the words beneath."""
    from picsense.documents.export.spreadsheets import SPREADSHEETS
    from picsense.documents.saved import archive
    from picsense.documents.stories.output import save, suffix_of
    from picsense.documents.stories.table import read_rows
    from picsense.tasks.stories import story as tell

    is_table = suffix_of(output) in SPREADSHEETS
    saved = archive.settings_of(text, "story")
    symbols, symbol_set = symbols or saved.symbols, symbol_set or saved.symbol_sets.split()
    check_output(output, text, *ranker.files)
    opened = open_library(ranker, folders, exclude, no_scan, symbols, no_names, symbol_set)
    if not corrections and is_table and output.is_file() and read_rows(output, "en"):
        corrections = output
    told = tell(text, opened, lang=lang, corrections=corrections)
    skipped = opened.skipped(told.lang)
    save(told, output, title=title)
    show.skipped(skipped)
    if json:
        show.as_json(told.to_dict() | {"skipped": [each.to_dict() for each in skipped]})
        return
    units = told.units
    counts = [f"{sum(bool(unit.picture) for unit in units)} of {len(units)} units have a picture"]
    if kept := sum(unit.own or unit.is_asked for unit in units):
        counts.append(f"{kept} kept your corrections")
    if told.unplaced:
        counts.append(f"{len(told.unplaced)} of your corrections could not be applied")
    show.line(f"{'; '.join(counts)}. Wrote {output}")
    for credit in told.credits:
        show.line(f"Pictures: {credit}")
    suggest_arasaac(opened, [unit.picture for unit in units if unit.sense])


COMMANDS = [story]

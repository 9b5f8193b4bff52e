"""illustrate."""

import pkgutil
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import picsense
from picsense.cli import show
from picsense.cli.folders import Folders, NoNames, Symbols, SymbolSet, open_library, suggest_arasaac
from picsense.cli.options import Exclude, Json, NoScan, check_output, with_ranker
from picsense.cli.parsing import EXISTING_FILE, Argument, Option

if TYPE_CHECKING:
    from picsense.documents.cards import Card
    from picsense.ranker import Ranker
    from picsense.support.records import Record

# By their files' names: to import them would slow every command's start.
_FORMATS = pkgutil.iter_modules([str(Path(picsense.__file__).parent / "documents/export/formats")])
_SUFFIXES = ", ".join(f".{module.name}" for module in _FORMATS)
_DESIGN = "Decks, boards and sheets"


@with_ranker()
def illustrate(
    ranker: "Ranker",
    vocabulary: Annotated[
        Path,
        Argument(
            metavar="LIST",
            help="A spreadsheet, a text file, an export of Anki or Quizlet, a board or .picsense.",
        ),
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help=f"Its name ends in one of {_SUFFIXES}.")
    ],
    folders: Folders = None,
    lang: Annotated[
        str | None, Option(help="The language of the words. By default the list's own, or en.")
    ] = None,
    columns: Annotated[
        str | None,
        Option(
            metavar="NAMES",
            help="What the columns are: word,translation,phrase in order, or word=HEADING.",
        ),
    ] = None,
    corrections: Annotated[
        Path | None,
        Option(
            metavar="TABLE",
            type=EXISTING_FILE,
            help="This list's table as you corrected it, or one of word,picture. By default the "
            "output, if it is this list's table.",
        ),
    ] = None,
    title: Annotated[
        str | None, Option(help="By default the output's name.", section=_DESIGN)
    ] = None,
    front: Annotated[
        str | None,
        Option(
            metavar="word|picture|both",
            help="What a deck's cards ask with. By default the word.",
            section=_DESIGN,
        ),
    ] = None,
    tags: Annotated[
        list[str] | None,
        Option("--tags", "--tag", metavar="A,B", help="For a deck's notes.", section=_DESIGN),
    ] = None,
    grid: Annotated[
        str | None,
        Option(metavar="ROWSxCOLUMNS", help="A board's size, as in 4x6.", section=_DESIGN),
    ] = None,
    colours: Annotated[
        bool,
        Option(
            "--colours",
            "--colors",
            help="Colour a board's cells by part of speech.",
            section=_DESIGN,
        ),
    ] = False,
    sheet: Annotated[
        str | None,
        Option(
            metavar="match|gaps|flip|schedule",
            help="Make an .html output a classroom sheet.",
            section=_DESIGN,
        ),
    ] = None,
    symbols: Symbols = False,
    symbol_set: SymbolSet = None,
    no_names: NoNames = False,
    no_scan: NoScan = False,
    exclude: Exclude = None,
    json: Json = False,
) -> None:
    """Find a picture for each entry of a vocabulary list, and make a deck, a board or a sheet."""
    from picsense.documents import export
    from picsense.documents.lists.corrections import is_written
    from picsense.documents.saved import archive
    from picsense.tasks import cards as task

    chosen = export.format_of(output)
    given = {"title": title, "front": front, "tags": tags, "grid": grid, "colours": colours}
    given["sheet"] = sheet
    design: dict[str, Any] = {name: value for name, value in given.items() if value}
    chosen.design(**{"title": output.stem} | design)  # A mistake shows at once.
    saved = archive.settings_of(vocabulary, "list")
    symbols, symbol_set = symbols or saved.symbols, symbol_set or saved.symbol_sets.split()
    check_output(output, vocabulary, *ranker.files)
    opened = open_library(ranker, folders, exclude, no_scan, symbols, no_names, symbol_set)
    if not corrections and chosen.would_lose and is_written(output):
        corrections = output
    cards = task.illustrate(vocabulary, opened, lang=lang, columns=columns, corrections=corrections)
    skipped = opened.skipped(cards[0].lang)
    export.save(cards, output, **design)
    show.skipped(skipped)
    if json:
        parts: dict[str, Sequence[Record]] = {
            "entries": cards,
            "unplaced": cards.unplaced,
            "skipped": skipped,
        }
        show.as_json({name: [each.to_dict() for each in part] for name, part in parts.items()})
        return
    used = list(filter(chosen.uses, cards))
    _show_notes(used)
    counts = [f"{sum(bool(card.picture) for card in used)} of {len(used)} entries have a picture"]
    if kept := sum(card.entry.listed is not None for card in cards):
        counts.append(f"{kept} kept your corrections")
    if cards.unplaced:
        counts.append(f"{len(cards.unplaced)} of your corrections could not be applied")
    if len(used) < len(cards):
        counts.append(f"{len(cards) - len(used)} more are left as they were")
    show.line(f"{'; '.join(counts)}. Wrote {output}")
    for credit in dict.fromkeys(card.credit for card in used if card.credit):
        show.line(f"Pictures: {credit}")
    suggest_arasaac(opened, [card.picture for card in used])


def _show_notes(cards: list["Card"]) -> None:
    """Each flag once, with its words: a long list has hundreds of cards with the same one."""
    from picsense.documents.cards import SHARED

    flagged: dict[str, dict[str, None]] = defaultdict(dict)
    sharing: dict[str, dict[str, None]] = defaultdict(dict)
    for card in cards:
        context = card.phrase or card.hint
        name = f"{card.word:.60} ({context:.40})" if context else card.word[:60]
        for note in card.notes:
            (sharing[card.name] if note.startswith(SHARED) else flagged[note])[name] = None
    for note, names in flagged.items():
        show.line(f"{note} ({len(names)})")
        for line in textwrap.wrap("; ".join(names), 98):
            show.line(f"  {line}")
    if rows := [
        (picture, "; ".join(names)) for picture, names in sharing.items() if len(names) > 1
    ]:
        show.table(["shared picture", "used for"], rows)


COMMANDS = [illustrate]

"""The list whole, with its settings, its corrections and the user's own pictures."""

import csv
import io
from contextlib import suppress
from dataclasses import replace
from typing import Any

from picsense.documents.cards import Card, Cards
from picsense.documents.corrections import YES
from picsense.documents.export.design import Design, Format
from picsense.documents.lists import Entry
from picsense.documents.lists.columns import heading
from picsense.documents.lists.entries import ROLES
from picsense.documents.lists.table import cells_of, filled_cells, name_of, written_rows
from picsense.documents.saved import (
    SUFFIX,
    Changes,
    Correction,
    ListDocument,
    Version,
    archive,
    portable,
)
from picsense.documents.saved.shown import Shown
from picsense.errors import InputError
from picsense.language.tables import parse_table

_CORRECTED = ("sense", "means", "negated")


def _write(cards: list[Card], design: Design) -> bytes:
    source = (cards.source if isinstance(cards, Cards) else None) or ListDocument()
    present, *earlier = source.versions or [Version([], [])]
    languages = {card.lang for card in cards}
    lang = languages.pop() if len(languages) == 1 else ""
    entries = [*map(_uncorrected, cards)]
    parts = [*map(filled_cells, entries)]
    # The text stays as it was typed, unless it names pictures or a table has changed its cells.
    if _less_language(parts) != _less_language(present.parts) or not _is_kept_as_given(source):
        text, columns = _as_table(entries, lang)
        settings = replace(source.settings, columns=columns)
        source = replace(source, text=text, board=b"", settings=settings)
    elif lang == "en" and not any("lang" in cells for cells in present.parts):
        lang = ""  # It was only assumed, and to state it could change how the columns are read.
    is_in_step = [each["word"] for each in present.parts] == [each["word"] for each in parts]
    if not is_in_step:  # A program has picked out some of the cards.
        present, earlier = Version([], []), [present, *earlier]

    shown, before = Shown(source), {each.place: each.changes for each in present.corrections}
    corrections = []
    for place, card in enumerate(cards):
        changes = _with_meaning(before.get(place, Changes()), card.entry)
        is_chosen = bool(card.entry.picture)
        changes = shown.added(changes, card.picture, card.name, card.credit, is_chosen)
        if changes.given():
            corrections.append(Correction(place, name_of(parts[place]), changes))
    settings = replace(
        source.settings,
        front=design.front,
        tags=design.tags if isinstance(design.tags, str) else ",".join(design.tags),
        grid="x".join(map(str, design.cells() or ())) or _usable(source.settings.grid),
        colours=design.colours,
        sheet=design.sheet or source.settings.sheet,
    )
    document = replace(source, title=design.title, lang=lang, settings=settings)
    versions = [Version(parts, corrections), *map(_less_paths, earlier)]
    return archive.encoded(replace(document, versions=versions, pictures=shown.pictures), "list")


def _is_kept_as_given(source: ListDocument) -> bool:
    """Not a table that picsense wrote, whose own columns may have paths."""
    if not source.text:
        return bool(source.board)
    return written_rows(parse_table(source.text, "The list", heading)) is None


def _less_paths(version: Version[dict[str, str], int]) -> Version[dict[str, str], int]:
    parts = [
        cells | {"picture": portable(cells["picture"])} if "picture" in cells else cells
        for cells in version.parts
    ]
    return Version(parts, version.corrections)


def _usable(grid: str) -> str:
    """The page keeps a grid as it was typed."""
    with suppress(InputError):
        return grid if Design("any", grid=grid).cells() else ""
    return ""


def _uncorrected(card: Card) -> Entry:
    listed = card.entry.listed or card.entry
    cells = {role: getattr(listed, role) for role in _CORRECTED}
    return replace(card.entry, **cells, picture="", lang=card.lang)


def _with_meaning(changes: Changes, entry: Entry) -> Changes:
    listed = cells_of(entry.listed or entry)
    edits = {role: getattr(entry, role) for role in _CORRECTED}
    changed: dict[str, Any] = {role: cell for role, cell in edits.items() if cell != listed[role]}
    if "negated" in changed:
        changed["negated"] = entry.negated == YES if entry.negated else None
    return replace(changes, **changed)


def _less_language(parts: list[dict[str, str]]) -> list[dict[str, str]]:
    return [cells | {"lang": ""} for cells in parts]


def _as_table(entries: list[Entry], lang: str) -> tuple[str, str]:
    """Text with tabs, and what its columns are if the headings leave that open.

    It has a column of languages only if there is no one `lang`.
    """
    roles = [role for role in ROLES if any(getattr(entry, role) for entry in entries)]
    roles = [role for role in roles if not (lang and role == "lang")]
    extras = list(dict.fromkeys(heading for entry in entries for heading in entry.extras))
    output = io.StringIO()
    table = csv.writer(output, delimiter="\t", lineterminator="\n")
    table.writerow([*roles, *extras])
    for entry in entries:
        cells = [getattr(entry, role) for role in roles]
        table.writerow(cells + [entry.extras.get(heading, "") for heading in extras])
    return output.getvalue(), ",".join(roles) if extras else ""


FORMAT = Format(SUFFIX, archive.MEDIA_TYPE, _write, makes_sheets=True)

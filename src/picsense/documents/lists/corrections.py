"""Applies a table of corrections to a list's entries."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from picsense.documents.corrections import Unplaced, warn_of_deleted
from picsense.documents.corrections.rows import (
    Cells,
    WrittenRow,
    hash_of,
    may_lack_rows,
    warn_of_damage,
)
from picsense.documents.lists import entries_in
from picsense.documents.lists.columns import heading
from picsense.documents.lists.entries import Entry
from picsense.documents.lists.following import follow_entries
from picsense.documents.lists.table import (
    cells_of,
    edits_of,
    entry_from,
    name_of,
    own_cells,
    written_rows,
)
from picsense.errors import InputError
from picsense.language.tables import HEADER_WITHIN, Table, read_tables


def corrected(entries: Sequence[Entry], table: Path) -> tuple[list[Entry], list[Unplaced]]:
    """The entries with the table's corrections, and the corrections that found no entry."""
    tables = read_tables(table, _language(entries), heading)
    rows = _ours(tables)
    rows, places = _placed(plain_rows(tables, table) if rows is None else rows, entries)
    warn_of_damage(rows)
    row_of = {entry: rows[row] for row, entry in places.items()}
    if may_lack_rows(rows):
        have_rows = {row.cells["word"] for place, row in enumerate(rows) if place not in places}
        missing = (each.word for place, each in enumerate(entries) if place not in row_of)
        warn_of_deleted(table, (word for word in missing if word not in have_rows), "list")
    return (
        [_corrected(e, row_of[place]) if place in row_of else e for place, e in enumerate(entries)],
        [
            Unplaced(name_of(row.cells), edits_of(row), row.place)
            for place, row in enumerate(rows)
            if place not in places and _is_the_users(row)
        ],
    )


def plain_rows(tables: Sequence[Table], path: Path) -> list[WrittenRow]:
    """Of a table that the user made, such as `word,picture`. Each of its cells is a correction."""

    def is_header(cells: list[str]) -> bool:
        roles = [said.role for cell in cells if (said := heading(cell))]
        return len(set(roles)) > 1 and bool({"word", ""} & set(roles))

    headed = [t for t in tables if any(is_header(row.cells) for row in t.rows[:HEADER_WITHIN])]
    if not headed:
        raise InputError(
            f"{path} is not a table of corrections. Give one that picsense wrote, or one with "
            "headings such as word,picture."
        )
    return [WrittenRow(cells_of(each), each.place) for each in entries_in(headed, str(path))]


def is_written(path: Path) -> bool:
    """Whether the file is a table that picsense wrote."""
    return path.is_file() and _written(path, "en") is not None


def would_lose(entries: Sequence[Entry], table: Path) -> str | None:
    """What of the user's would go if these entries' table replaced that file."""
    if (rows := _written(table, _language(entries))) is None:
        return "was not written by picsense"
    listed = [entry.listed or entry for entry in entries]
    rows, places = _placed(rows, listed)
    held = {
        row
        for row, entry in places.items()
        if cells_of(_corrected(listed[entry], rows[row])) == cells_of(entries[entry])
    }
    lost = [
        row.cells["word"]
        for place, row in enumerate(rows)
        if row.rewrites("notes") or (place not in held and _is_the_users(row))
    ]
    return f"has changes that the new table lacks ({', '.join(lost[:3])})" if lost else None


def _language(entries: Sequence[Entry]) -> str:
    return (entries[0].lang if entries else "") or "en"


def _written(path: Path, lang: str) -> list[WrittenRow] | None:
    with suppress(InputError):
        return _ours(read_tables(path, lang, heading))
    return None


def _ours(tables: Sequence[Table]) -> list[WrittenRow] | None:
    """None if picsense wrote none of the tables."""
    written = [rows for rows in map(written_rows, tables) if rows is not None]
    return [row for rows in written for row in rows] if written else None


def _is_the_users(row: WrittenRow) -> bool:
    return not row.stamp.hashes or bool(edits_of(row))


def _placed(
    rows: Sequence[WrittenRow], entries: Sequence[Entry]
) -> tuple[list[WrittenRow], dict[int, int]]:
    """The rows in the order that they were written in; and by a row's place there, its entry's."""
    now = [cells_of(entry) for entry in entries]
    by_hash = {hash_of(cell): cell for cells in now for cell in cells.values()}

    def listed(row: WrittenRow) -> Cells:
        """The row's entry as the list had it, so far as that can be known."""
        if not row.stamp.hashes:
            cells = cells_of(entry_from(own_cells(row), row.place))
            return cells | {"means": "", "sense": "", "picture": "", "negated": ""}
        cells = own_cells(row) | {key: by_hash.get(row.was(key), "") for key in edits_of(row)}
        return cells | {"word": cells["word"] or row.cells["word"]}

    def restored(row: WrittenRow) -> WrittenRow:
        """Version 0.2 kept no copies of what a spreadsheet may damage, but the list may have it."""
        return row if row.stamp.count else row.restored(listed(row) if row.stamp.hashes else {})

    rows = sorted(_without_copied_stamps([*map(restored, rows)]), key=lambda row: row.stamp.number)
    return rows, follow_entries([*map(listed, rows)], now)


def _without_copied_stamps(rows: Sequence[WrittenRow]) -> list[WrittenRow]:
    """A row that was copied and made into another entry is one that the user added."""

    def asks_anew(row: WrittenRow) -> bool:
        return any(map(row.is_edited, ("word", "phrase", "hint")))

    originals: dict[str, bool] = defaultdict(bool)
    for row in rows:
        originals[str(row.stamp)] |= not asks_anew(row)
    return [
        WrittenRow(row.cells, row.place) if asks_anew(row) and originals[str(row.stamp)] else row
        for row in rows
    ]


def _corrected(entry: Entry, row: WrittenRow) -> Entry:
    listed, all_edits = cells_of(entry), edits_of(row)
    edits = {key: cell for key, cell in all_edits.items() if cell != listed.get(key, "")}
    if not edits:
        return entry
    notes = tuple(
        f"the list's {key} is now {listed[key]!r}, but your correction stands"
        for key in edits
        if listed.get(key) and row.stamp.hashes and hash_of(listed[key]) != row.was(key)
    )
    if edits.get("means") and "sense" not in all_edits:
        edits["sense"] = ""
    changed = entry_from(listed | edits, row.place)
    return replace(changed, button=entry.button, listed=entry, notes=entry.notes + notes)

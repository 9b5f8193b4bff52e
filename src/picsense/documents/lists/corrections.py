"""The table that `illustrate` writes, read again: as a list, or for the user's corrections.

Its last column holds a short hash of each cell as the list gave it. A cell that no longer fits its
hash was edited, and so a correction is told from a change in the list, as in a three-way merge.
"""

import base64
import unicodedata
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from picsense.documents.lists.entries import ROLES, Entry, entry_of
from picsense.errors import InputError
from picsense.language import text
from picsense.language.tables import HEADER_WITHIN, Table, read_tables
from picsense.store.entries import digest

HASHES = "picsense"
_FINDINGS = ("gloss", "confidence", "notes", "suggested", "credit")
_RESERVED = (*ROLES, *_FINDINGS, HASHES)
_VERSION = "v1:"
_OF_HEADING, _OF_CELL = 3, 5  # characters

Cells = dict[str, str]


@dataclass(frozen=True)
class WrittenRow:
    cells: Cells
    place: str

    @cached_property
    def hashes(self) -> dict[str, str]:
        """Empty in a row that the user added, or that picsense 0.1 wrote."""
        written, step = self.cells.get(HASHES, ""), _OF_HEADING + _OF_CELL
        starts = range(len(_VERSION), len(written), step) if written.startswith(_VERSION) else ()
        return {written[i : i + _OF_HEADING]: written[i + _OF_HEADING : i + step] for i in starts}

    @cached_property
    def own(self) -> Cells:
        """Its cells, less what picsense found."""
        cells = {key: cell for key, cell in self.cells.items() if key not in (*_FINDINGS, HASHES)}
        # A picture that we suggested is no correction, and must not outlast a change of sense.
        if self.cells.get("suggested") == cells.get("picture"):
            cells["picture"] = ""
        if self.rewrites("gloss") and not (cells.get("means") and self.is_edited("means")):
            cells["means"] = self.cells["gloss"]
        return cells

    @cached_property
    def entry(self) -> Entry:
        return _entry(self.own, self.place)

    @cached_property
    def edits(self) -> Cells:
        if not self.hashes:
            return {k: cell for k, cell in self.own.items() if cell and k not in ("word", "phrase")}
        return {key: cell for key, cell in self.own.items() if _hash(cell) != self.was(key)}

    def was(self, heading: str) -> str:
        return self.hashes.get(_hash(heading)[:_OF_HEADING], "")

    def is_edited(self, heading: str) -> bool:
        return _hash(self.cells.get(heading, "")) != self.was(heading)

    def rewrites(self, heading: str) -> bool:
        return bool(self.hashes and self.cells.get(heading)) and self.is_edited(heading)


def cells_of(entry: Entry) -> Cells:
    """By our table's headings. A user's "notes" become "my notes", as we have notes too."""
    extras = {f"my {k}" if k.lower() in _RESERVED else k: cell for k, cell in entry.extras.items()}
    return {role: getattr(entry, role) for role in ROLES} | extras


def hashes_of(cells: Mapping[str, str]) -> str:
    pairs = ((_hash(heading)[:_OF_HEADING], _hash(cell)) for heading, cell in cells.items())
    return _VERSION + "".join(heading + cell for heading, cell in pairs if cell)


def written_rows(table: Table) -> list[WrittenRow] | None:
    """None if the table is not one of ours."""
    for place, (_, cells) in enumerate(table.rows[:HEADER_WITHIN]):
        keys = [cell.lower() if cell.lower() in _RESERVED else cell for cell in cells]
        if "word" in keys and (HASHES in keys or {"picture", "suggested"} <= set(keys)):
            rows = [row for row in table.rows[place + 1 :] if row.cells != cells]
            keys += [""] * (max((len(row.cells) for row in rows), default=0) - len(keys))
            keys = [k if k and k not in keys[:c] else f"column {c + 1}" for c, k in enumerate(keys)]
            return [
                WrittenRow(
                    dict.fromkeys(keys, "") | dict(zip(keys, row.cells, strict=False)),
                    f"{table.name}, line {row.line}",
                )
                for row in rows
            ]
    return None


def corrected(entries: Sequence[Entry], table: Path) -> list[Entry]:
    """The entries, with what the user changed in the table that was written for them."""
    rows = _read(table, entries) or []
    return [
        _corrected(entry, rows[row]) if row is not None else entry
        for entry, row in zip(entries, _matches(entries, rows), strict=True)
    ]


def would_lose(entries: Sequence[Entry], table: Path) -> str | None:
    """What of the user's would go if these entries' table replaced that file."""
    rows = _read(table, entries)
    if rows is None:
        return "was not written by picsense"
    listed = [entry.listed or entry for entry in entries]
    held = {
        row
        for entry, original, row in zip(entries, listed, _matches(listed, rows), strict=True)
        if row is not None and cells_of(_corrected(original, rows[row])) == cells_of(entry)
    }
    lost = [
        row.cells["word"]
        for place, row in enumerate(rows)
        if row.rewrites("notes") or (place not in held and (row.edits or not row.hashes))
    ]
    return f"has changes that the new table lacks ({', '.join(lost[:3])})" if lost else None


def _read(path: Path, entries: Sequence[Entry]) -> list[WrittenRow] | None:
    if not path.is_file() or not path.stat().st_size:
        return []
    try:
        tables = read_tables(path, entries[0].lang if entries else "en", _RESERVED.__contains__)
    except InputError:
        return None
    return written_rows(tables[0]) if tables else None


def _matches(entries: Sequence[Entry], rows: list[WrittenRow]) -> list[int | None]:
    """Each entry's row, wherever either now stands. The likest pairs are made first."""
    asked = ("word", "phrase", "hint")

    def as_listed(roles: Iterable[str]) -> tuple[Callable[..., object], Callable[..., object]]:
        return (
            lambda entry: tuple(_hash(getattr(entry, role)) for role in roles),
            lambda row: tuple(map(row.was, roles)),
        )

    def as_now(roles: Iterable[str]) -> tuple[Callable[..., object], Callable[..., object]]:
        def key(entry: Entry) -> object:
            return tuple(text.normalise(getattr(entry, role)) for role in roles)

        return key, lambda row: key(row.entry)

    found: list[int | None] = [None] * len(entries)
    # A row that was copied to make another has its original's hashes.
    free = dict.fromkeys(sorted(range(len(rows)), key=lambda row: "word" in rows[row].edits))
    settled = (*asked, "translation", "sense", "means")
    for of_entry, of_row in (as_listed(settled), as_now(settled), as_listed(asked), as_now(asked)):
        waiting: dict[object, deque[int]] = defaultdict(deque)
        for row in free:
            waiting[of_row(rows[row])].append(row)
        for place, entry in enumerate(entries):
            if found[place] is None and free and (queue := waiting.get(of_entry(entry))):
                found[place] = row = queue.popleft()
                del free[row]
    return found


def _corrected(entry: Entry, row: WrittenRow) -> Entry:
    listed = cells_of(entry)
    edits = {key: cell for key, cell in row.edits.items() if cell != listed.get(key, "")}
    if not edits:
        return entry
    notes = tuple(
        f"the list's {key} is now {listed[key]!r}, but your correction stands"
        for key in edits
        if listed.get(key) and _hash(listed[key]) != row.was(key)
    )
    if edits.get("means") and "sense" not in row.edits:
        edits["sense"] = ""
    changed = _entry(listed | edits, row.place)
    return replace(changed, button=entry.button, listed=entry, notes=entry.notes + notes)


def _entry(cells: Cells, place: str) -> Entry:
    extras = {
        key[3:] if key.startswith("my ") and key[3:].lower() in _RESERVED else key: cell
        for key, cell in cells.items()
        if key not in ROLES
    }
    return entry_of(cells, extras, place)


def _hash(cell: str) -> str:
    """Empty for an empty cell. Spreadsheets change a cell's spacing as they save it."""
    spelt = unicodedata.normalize("NFC", " ".join(cell.split())).encode(errors="backslashreplace")
    return base64.urlsafe_b64encode(digest(spelt)).decode()[:_OF_CELL] if spelt else ""

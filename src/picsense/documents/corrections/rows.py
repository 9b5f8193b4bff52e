"""The rows of a table that picsense wrote, read again after the user has worked on them.

The last column holds a stamp, with a short hash of each cell as the list or story gave it. A cell
that no longer fits its hash was edited, and so a correction is told from a change in the list, as
in a three-way merge.
"""

import base64
import json
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from picsense.documents.corrections import NO, NO_PICTURE, YES, yes_or_no
from picsense.documents.corrections.damage import is_damaged, may_become_a_value
from picsense.language import LANGUAGES, language_named
from picsense.language.tables import HEADER_WITHIN, Table
from picsense.store.entries import digest
from picsense.store.files import identity

log = logging.getLogger(__name__)

STAMP = "picsense"
_STAMP = re.compile(r"(?:v1|v2:(\d{1,9})/(\d{1,9})):([\w-]*):?([\w=-]*)", re.ASCII)
_OF_HEADING, _OF_CELL = 3, 5  # characters
_LONGEST_COPY = 1000  # characters
_HAD_A_PICTURE = "picsense: had a picture"
_FOUND_NEGATED = "picsense: found negated"
_UNREAD = ("confidence", "credit")
_MISREAD_MARK = "\ufeff".encode().decode("cp1252")

Cells = dict[str, str]


@dataclass(frozen=True)
class Stamp:
    number: int = 0
    """The row's, from 1. Version 0.2 wrote none, nor a count or copies."""
    count: int = 0
    """Of the table's rows."""
    hashes: Cells = field(default_factory=dict)
    """Empty in a row that the user added, or that version 0.1 wrote."""
    copies: Cells = field(default_factory=dict)
    """By heading, the cells that a spreadsheet may damage."""

    def __str__(self) -> str:
        copies = json.dumps(self.copies, ensure_ascii=False, separators=(",", ":"))
        packed = base64.urlsafe_b64encode(copies.encode(errors="backslashreplace")).decode()
        hashes = "".join(heading + cell for heading, cell in self.hashes.items())
        return f"v2:{self.number}/{self.count}:{hashes}" + f":{packed}" * bool(self.copies)

    @classmethod
    def read(cls, cell: str) -> "Stamp":
        if not (parts := _STAMP.fullmatch(cell)):
            return cls()
        pairs, copies = re.findall(f"(.{{{_OF_HEADING}}})(.{{{_OF_CELL}}})", parts[3]), {}
        with suppress(ValueError, AttributeError, RecursionError):
            copies = {k: str(v) for k, v in json.loads(base64.urlsafe_b64decode(parts[4])).items()}
        return cls(int(parts[1] or 0), int(parts[2] or 0), dict(pairs), copies)


@dataclass(frozen=True)
class NewRow:
    cells: Cells
    unedited: Cells
    """The cells without the user's corrections. Any that differs is a correction when read."""

    def with_negated(self, is_negated: bool, is_users: bool) -> "NewRow":
        """With that cell. The stamp tells a mark that picsense found from one that was given."""
        cell = YES if is_negated else NO * is_users
        found = {_FOUND_NEGATED: "" if is_users else cell}
        return NewRow(self.cells | {"negated": cell}, self.unedited | found)

    def stamp(self, number: int, count: int, is_text: bool) -> Stamp:
        """`is_text` says that the format marks its cells as text, so that none becomes a number."""
        had_a_picture = self.cells["picture"].lower() not in ("", NO_PICTURE)
        hashed = self.unedited | {_HAD_A_PICTURE: "yes" * had_a_picture}
        hashes = {_heading_hash(k): hash_of(cell) for k, cell in hashed.items() if cell.strip()}
        copies = {
            heading: cell
            for heading, cell in self.cells.items()
            if heading not in _UNREAD and 0 < len(cell) <= _LONGEST_COPY
            if not (heading + cell).isascii() or (may_become_a_value(cell) and not is_text)
        }
        return Stamp(number, count, hashes, copies)


@dataclass(frozen=True)
class WrittenRow:
    cells: Cells
    place: str
    stamp: Stamp = Stamp()
    damaged: Cells = field(default_factory=dict)
    """As they were saved, those of `cells` that have been restored."""

    def was(self, heading: str) -> str:
        """The hash of the cell without corrections; empty if that was empty."""
        return self.stamp.hashes.get(_heading_hash(heading), "")

    def is_edited(self, heading: str) -> bool:
        return heading in self.cells and hash_of(self.cells[heading]) != self.was(heading)

    def rewrites(self, heading: str) -> bool:
        return bool(self.stamp.hashes and self.cells.get(heading)) and self.is_edited(heading)

    @property
    def picture(self) -> str:
        """The user's or the list's. One that picsense suggested is neither; emptied, it is none."""
        picture, suggested = self.cells.get("picture"), self.cells.get("suggested")
        if picture == "" and (suggested or self.was(_HAD_A_PICTURE)):
            return NO_PICTURE
        return "" if picture == suggested else picture or ""

    @property
    def negated(self) -> str:
        """The user's or the list's. A mark that picsense found is neither; emptied, it is no."""
        if "negated" not in self.cells:
            return ""
        answer = yes_or_no(self.cells["negated"], self.place)
        if self.was(_FOUND_NEGATED):
            return "" if answer == YES else NO
        return answer or NO * (self.was("negated") == hash_of(YES))

    def restored(self, originals: Mapping[str, str]) -> "WrittenRow":
        """With these cells in place of what a spreadsheet has made of them."""
        damaged = {
            heading: saved
            for heading, saved in self.cells.items()
            if is_damaged(originals.get(heading, saved), saved, self.code_pages)
        }
        cells = self.cells | {heading: originals[heading] for heading in damaged}
        return replace(self, cells=cells, damaged=self.damaged | damaged)

    @property
    def code_pages(self) -> set[str]:
        english = LANGUAGES["en"]
        return {
            english.code_page,
            (language_named(self.cells.get("lang", "")) or english).code_page,
        }


def hash_of(cell: str) -> str:
    """Empty for an empty cell. Spreadsheets change a cell's spacing as they save it."""
    spelt = unicodedata.normalize("NFC", " ".join(cell.split())).encode(errors="backslashreplace")
    return base64.urlsafe_b64encode(digest(spelt)).decode()[:_OF_CELL] if spelt else ""


def _heading_hash(heading: str) -> str:
    return hash_of(heading)[:_OF_HEADING]


def written_rows(table: Table, headings: Collection[str]) -> list[WrittenRow] | None:
    """None if the table is not one of picsense's. `headings` are ours, and may be in any case."""
    for place, (_, header) in enumerate(table.rows[:HEADER_WITHIN]):
        keys = [cell.removeprefix(_MISREAD_MARK) for cell in header]
        keys = [key.lower() if key.lower() in headings else key for key in keys]
        if "word" in keys and (STAMP in keys or {"picture", "suggested"} <= set(keys)):
            rows = [row for row in table.rows[place + 1 :] if row.cells != header]
            return _read([(f"{table.name}, line {line}", cells) for line, cells in rows], keys)
    return None


def _read(rows: list[tuple[str, list[str]]], keys: list[str]) -> list[WrittenRow]:
    keys = keys + [""] * (max((len(cells) for _, cells in rows), default=0) - len(keys))
    rows = [(place, cells + [""] * (len(keys) - len(cells))) for place, cells in rows]
    stamps = [Stamp.read(cells[keys.index(STAMP)] if STAMP in keys else "") for _, cells in rows]
    lang = _commonest([cells[keys.index("lang")] for _, cells in rows if "lang" in keys])

    # Headings are damaged as cells are. Those that came out alike are still in their order.
    pages = WrittenRow({"lang": lang}, "").code_pages
    lost = list(dict.fromkeys(k for stamp in stamps for k in stamp.copies if k not in keys))
    for column, key in enumerate(keys):
        if original := next((each for each in lost if is_damaged(each, key, pages)), None):
            keys[column] = lost.pop(lost.index(original))
    keys = [k if k and k not in keys[:c] else f"column {c + 1}" for c, k in enumerate(keys)]

    written = []
    for (place, values), stamp in zip(rows, stamps, strict=True):
        cells = dict(zip(keys, values, strict=True))
        if lang and not (cells["lang"] or stamp.hashes):  # A row that the user added.
            cells["lang"] = lang
        written.append(WrittenRow(cells, place, stamp).restored(stamp.copies))
    return written


def _commonest(cells: list[str]) -> str:
    return next((cell for cell, _ in Counter(cells).most_common() if cell), "")


def may_lack_rows(rows: Sequence[WrittenRow]) -> bool:
    """Whether the user may have deleted some. A table of version 0.2 cannot say that none is."""
    stamps = [row.stamp for row in rows if row.stamp.hashes]
    numbers = {stamp.number for stamp in stamps}
    return not rows or any(not stamp.count or stamp.count > len(numbers) for stamp in stamps)


def warn_of_damage(rows: Sequence[WrittenRow]) -> None:
    if damaged := [(row, heading) for row in rows for heading in row.damaged]:
        row, heading = damaged[0]
        more = f", as are {len(damaged) - 1} more" if damaged[1:] else ""
        log.warning(
            "%s: “%.40s” looks like a spreadsheet's doing, and is read as the “%.40s” that "
            "picsense wrote%s. Spreadsheets leave a table alone if it is written as .xlsx.",
            *(row.place, row.damaged[heading], row.cells[heading], more),
        )


def name_beside(table: Path, name: str, typed: str) -> str:
    """How a table names a picture: as the user typed it, if it lies outside the folders.

    `name` is its path within a folder, or else its whole path.
    """
    if PurePath(name).is_absolute() and typed:
        beside = table.parent / typed.replace("\\", "/")
        if identity(beside) and identity(beside) == identity(name):
            return typed
    return name

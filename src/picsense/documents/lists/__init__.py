"""Reads a vocabulary list, as people and programs keep one, into entries."""

import logging
import math
import os
from collections.abc import Iterable, Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from picsense.documents.corrections.rows import WrittenRow, warn_of_damage
from picsense.documents.lists import boards, markup
from picsense.documents.lists.columns import Columns, Layout, heading, lay_out
from picsense.documents.lists.entries import ROLES, Entry, entry_of
from picsense.documents.lists.table import entry_from, own_cells, written_rows
from picsense.errors import InputError
from picsense.language import text
from picsense.language.tables import MAX_ROWS, Row, Table, parse_table, read_tables
from picsense.store.files import StrPath

__all__ = [
    "Columns",
    "Entry",
    "Vocabulary",
    "entries_in",
    "entries_of",
    "parse_vocabulary",
    "read_vocabulary",
]

log = logging.getLogger(__name__)

Vocabulary: TypeAlias = StrPath | Iterable[Entry | str | Sequence[str] | Mapping[str, Any]]

_TYPES = 'a word, a (word, phrase) pair, a dict such as {"word": …, "translation": …}, or an Entry'


def entries_of(
    vocabulary: Vocabulary, lang: str | None = None, columns: Columns | None = None
) -> list[Entry]:
    """From a file, or from what a program holds. `lang` overrides what the list says."""
    if isinstance(vocabulary, str | os.PathLike):
        return read_vocabulary(vocabulary, lang, columns)
    if isinstance(vocabulary, bytes | Mapping) or not isinstance(vocabulary, Iterable):
        raise _wrong_type(vocabulary)
    if hasattr(vocabulary, "columns"):  # A data frame iterates over its headings.
        raise _wrong_type(vocabulary)
    lang = lang and text.language(lang)
    items = list(vocabulary)
    _check_length(items, "The list")
    if items and all(isinstance(item, Mapping) for item in items):
        entries = _from_dicts(items, lang, columns)  # type: ignore[arg-type]
    elif columns:
        table = Table("The list", [Row(n, _strings(item)) for n, item in enumerate(items, 1)])
        entries = _from_rows(table, lay_out(table, lang, columns, []))
    else:
        entries = [_from_item(item, f"Entry {n}", lang) for n, item in enumerate(items, 1)]
    # None is left out, so that the cards pair with what was given.
    return [replace(entry, lang=lang or entry.lang) for entry in entries]


def read_vocabulary(
    path: StrPath, lang: str | None = None, columns: Columns | None = None
) -> list[Entry]:
    path, lang = Path(path), lang and text.language(lang)
    if path.suffix.lower() in boards.SUFFIXES:
        entries = [_from_button(button, path) for button in boards.read_buttons(path)]
        return _finished(entries, str(path), lang)
    return entries_in(read_tables(path, lang or "en", heading), str(path), lang, columns)


def parse_vocabulary(
    content: str, name: str = "The list", lang: str | None = None, columns: Columns | None = None
) -> list[Entry]:
    lang = lang and text.language(lang)
    return entries_in([parse_table(content, name, heading, lang or "en")], name, lang, columns)


def entries_in(
    tables: list[Table], name: str, lang: str | None = None, columns: Columns | None = None
) -> list[Entry]:
    entries: list[Entry] = []
    for table in tables:
        if not columns and (written := written_rows(table)) is not None:
            entries += _from_written(written)
        elif _is_prose(table) and not all(map(_is_prose, tables)):
            log.warning("%s: left out, as it has sentences and no header.", table.name)
        else:
            entries += _from_rows(table, lay_out(table, lang, columns))
    return _finished(entries, name, lang)


def _from_written(rows: list[WrittenRow]) -> list[Entry]:
    warn_of_damage(rows)
    return [entry_from(own_cells(row), row.place) for row in rows]


def _is_prose(sheet: Table) -> bool:
    """As a workbook's sheet of instructions is."""
    cells = [[cell for cell in row.cells if cell] for row in sheet.rows[:50]]
    if any(len(row) > 1 or heading(row[0]) for row in cells):
        return False
    words = markup.unnumbered([markup.without_hints(row[0])[0] for row in cells])
    return 2 * sum(len(markup.alternatives(word)[0].split()) > 2 for word in words) > len(words)


def _from_rows(table: Table, layout: Layout) -> list[Entry]:
    filled = {column for row in layout.rows for column, cell in enumerate(row.cells) if cell}
    headed = {column for column, name in enumerate(layout.headings) if name}
    others: dict[str, int] = {}
    for column in sorted((filled | headed) - {*layout.roles.values()}):
        name = layout.heading(column)
        others[f"{name} ({column + 1})" if name in others else name] = column

    def cells(row: Row, columns: Mapping[str, int]) -> dict[str, str]:
        return {key: "".join(row.cells[c : c + 1]) for key, c in columns.items()}

    words = markup.unnumbered([cells(row, layout.roles)["word"] for row in layout.rows])
    entries = []
    for row, word in zip(layout.rows, words, strict=True):
        given = cells(row, layout.roles) | {"word": word}
        given["lang"] = given.get("lang") or layout.lang
        given["tags"] = f"{given.get('tags', '')} {table.settings.get('tags', '')}"
        entry = entry_of(given, cells(row, others), f"{table.name}, line {row.line}")
        if layout.headings and len(row.cells) > len(layout.headings) and not table.settings:
            entry = replace(entry, notes=("its row has more cells than the header",))
        entries.append(entry)
    return entries


def _from_button(button: boards.Button, path: Path) -> Entry:
    cells = {"word": button.text("label"), "phrase": button.text("vocalization")}
    cells["pos"] = str(button.fields.get("ext_coughdrop_part_of_speech") or "")
    with suppress(InputError):  # A locale that we don't know must not stop the board.
        cells["lang"] = text.language(str(button.board.get("locale")))
    place = f"{path}, board {button.board.get('name')!r}, button {button.fields.get('id')}"
    return replace(entry_of(cells, {}, place), button=button)


def _from_item(item: object, place: str, lang: str | None) -> Entry:
    if isinstance(item, Entry):
        _strings([getattr(item, role) for role in ROLES], item)
        return replace(item, **{role: "" for role in ROLES if getattr(item, role) is None})  # type: ignore[arg-type]
    if isinstance(item, Mapping):
        return replace(_from_dicts([item], lang)[0], place=place)
    if len(cells := _strings(item)) not in (1, 2):
        raise _wrong_type(item)
    [cells[0]] = markup.unnumbered(cells[:1])
    return entry_of(
        dict(zip(("lang", "word", "phrase"), [lang or "", *cells], strict=False)), {}, place
    )


def _from_dicts(
    items: Sequence[Mapping[Any, Any]], lang: str | None, columns: Columns | None = None
) -> list[Entry]:
    """They are rows, and their keys are the headings."""
    keys = list(dict.fromkeys(key for item in items for key in item))
    said = {key: heading(str(key)) for key in keys}
    if not columns and not any(each and each.role in ("word", "") for each in said.values()):
        raise _wrong_type(items[0])
    for item in items:
        _strings([item[key] for key in item if said[key] == ("word", "")], item)
    rows = [Row(n, [_cell(item.get(key)) for key in keys]) for n, item in enumerate(items, 1)]
    table, headings = Table("The list", rows), list(map(str, keys))
    if written := written_rows(Table(table.name, [Row(0, headings), *rows])):
        return _from_written(written)
    return _from_rows(table, lay_out(table, lang, columns, headings))


def _cell(value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(str, value))
    is_missing = value is None or (isinstance(value, float) and math.isnan(value))
    return "" if is_missing else str(value).strip()


def _strings(values: object, item: object = None) -> list[str]:
    values = [values] if isinstance(values, str) else values
    if isinstance(values, list | tuple) and all(isinstance(v, str | None) for v in values):
        return [value or "" for value in values]
    raise _wrong_type(values if item is None else item)


def _wrong_type(given: object) -> InputError:
    return InputError(
        f"A list is a file's path, or a Python list in which each entry is {_TYPES}; "
        f"not the {type(given).__name__} {given!r:.60}."
    )


def _finished(entries: list[Entry], name: str, lang: str | None) -> list[Entry]:
    if wordless := [entry.place for entry in entries if not entry.word]:
        more = f", as are {len(wordless) - 1} more" if wordless[1:] else ""
        log.warning("%s has no word and is left out%s.", wordless[0], more)
    entries = [replace(entry, lang=lang or entry.lang) for entry in entries if entry.word]
    if not entries:
        raise InputError(f"{name} has no entries.")
    _check_length(entries, name)
    return entries


def _check_length(entries: Sized, name: str) -> None:
    if len(entries) > MAX_ROWS:
        raise InputError(f"{name} has more than {MAX_ROWS:,} entries. Split it.")

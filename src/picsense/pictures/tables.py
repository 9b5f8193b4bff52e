"""Tables that name a folder's pictures: a symbol set's own, and a user's of file and tags."""

import json
import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from picsense.errors import InputError
from picsense.language import LANGUAGES
from picsense.language.files import read_text
from picsense.language.tables import HEADER_WITHIN, read_tables
from picsense.pictures.names import Name, as_keywords, clauses, file_key, read_name

log = logging.getLogger(__name__)

SET_TABLE = "symbol-info.csv"
# Where Mulberry keeps it, seen from its folder of symbols: in a release, and in its source.
_BESIDE_A_SET = (Path(SET_TABLE), Path("scripts", "data", SET_TABLE))
FILE_HEADINGS = (
    "file",
    "filename",
    "file name",
    "file_name",
    "sourcefile",
    "path",
    "picture",
    "image",
)
_TAGS = ("tags", "tag", "keywords", "subject")
_TITLES = ("name", "title", "label")
_CAPTIONS = ("caption", "text")
_NAMES = _TAGS + _TITLES + _CAPTIONS
_JSON_LINES = ".jsonl"
_DRAWN_AS = (("man", "lady"), ("male", "female"))
_SEPARATOR = re.compile("[,;|\n،、]")
_MOST_TABLES, _MOST_ROWS, _START = 100, 2_000_000, 4096

Cells = dict[str, str]


class Tables:
    """What a folder's tables say, by the place of each picture among `pictures`."""

    def __init__(
        self, folder: Path, pictures: Sequence[str], tables: Iterable[str], with_sets: bool = True
    ) -> None:
        self._folder, self._pictures = folder, pictures
        self.listed: dict[int, list[Name]] = {}
        self.tags: dict[int, list[str]] = defaultdict(list)
        self.has_faults = False
        """Whether a table could not be read."""
        inside = sorted(tables, key=lambda p: (p.count(os.sep), p))
        paths = [*tables_beside(folder), *map(folder.joinpath, inside[:_MOST_TABLES])]
        for path in (each for each in paths if with_sets or each.name != SET_TABLE):
            try:
                for rows in _read(path):
                    self._add_set(rows) if "symbol-en" in rows[0] else self._add_tags(rows, path)
            except InputError as error:
                log.warning("A table of the pictures' names is not used: %s", error)
                self.has_faults = True

    def _add_set(self, rows: list[Cells]) -> None:
        languages = [code for code in LANGUAGES if f"symbol-{code}" in rows[0]]
        read = [read_name(row["symbol-en"]) for row in rows]
        every = {name.words for name in read}
        for row, english in zip(rows, read, strict=True):
            grammar = row.get("grammar", "").lower()
            is_verb = english.is_verb or (grammar.startswith("verb") if grammar else None)
            names = {_less_who_is_drawn(english.words, every): "en"}
            for lang in languages:
                if (translated := row[f"symbol-{lang}"]) != row["symbol-en"]:
                    names.setdefault(read_name(translated.partition(",")[0]).words, lang)
            for place in self._called.get(file_key(row["symbol-en"]), ()):
                self.listed[place] = [
                    Name(words, lang, is_verb) for words, lang in names.items() if words
                ]

    def _add_tags(self, rows: list[Cells], table: Path) -> None:
        column = next(heading for heading in FILE_HEADINGS if heading in rows[0])
        cells = [[row.get(heading, "") for heading in _TAGS] for row in rows]
        has_separators = any(_SEPARATOR.search(cell) for row in cells for cell in row)
        below = Path(os.path.relpath(table.parent, self._folder)).as_posix()
        for row, tagged in zip(rows, cells, strict=True):
            tags = [tag for cell in tagged for tag in _SEPARATOR.split(cell)]
            if not has_separators:  # "hot dog" may be one tag or two.
                tags += [word for tag in tags for word in tag.split()]
            tags += [row.get(heading, "") for heading in _TITLES]
            tags += [part for heading in _CAPTIONS for part in clauses(row.get(heading, ""))]
            for place in self.find(row[column], below):
                self.tags[place] += as_keywords(tags)

    def find(self, written: str, below: str) -> list[int]:
        """By its path from the table, or by as much of its path's end as tells it from others."""
        written = written.replace("\\", "/")
        if places := self._at.get(file_key(written if below == "." else f"{below}/{written}")):
            return places
        path = PurePosixPath(file_key(written))
        places = self._called.get(path.stem) or self._called.get(path.name, [])
        paths = {p: PurePosixPath(file_key(self._pictures[p].replace(os.sep, "/"))) for p in places}
        paths = {p: each for p, each in paths.items() if path.name in (each.name, each.stem)}
        if exact := [p for p, each in paths.items() if each == file_key(below) / path]:
            return exact

        def agrees(other: PurePosixPath) -> bool:
            pairs = zip(path.parent.parts[::-1], other.parent.parts[::-1], strict=False)
            return all(one == two for one, two in pairs)

        alike = [p for p, each in paths.items() if agrees(each)]
        return alike if len({paths[p].parent for p in alike}) == 1 else []

    @cached_property
    def _at(self) -> dict[str, list[int]]:
        """Places by the whole path: the quick way, however many files share a name."""
        places = defaultdict(list)
        for place, path in enumerate(self._pictures):
            places[file_key(path.replace(os.sep, "/"))].append(place)
        return places

    @cached_property
    def _called(self) -> dict[str, list[int]]:
        """Places by the file's name, less its extension."""
        places = defaultdict(list)
        for place, path in enumerate(self._pictures):
            name = path.rpartition(os.sep)[2]
            places[file_key(name.rpartition(".")[0] or name)].append(place)
        return places


def _less_who_is_drawn(name: str, every: set[str]) -> str:
    """A set with "happy man" and "happy lady" means "happy". Its "dinner lady" stands alone."""
    rest, _, last = name.rpartition(" ")
    is_twin = any(last in pair and {f"{rest} {w}" for w in pair} <= every for pair in _DRAWN_AS)
    return rest if is_twin else name


def tables_beside(folder: Path) -> list[Path]:
    """A symbol set's own tables that lie outside its folder of pictures."""
    outside = (folder.resolve().parent / each for each in _BESIDE_A_SET)
    return list(filter(os.path.isfile, outside))


def may_be_a_table(path: str) -> bool:
    lower = path.lower()
    is_text = lower.endswith((".csv", ".tsv", _JSON_LINES))
    return is_text or bool(re.search(r"\btags\.(xlsx?|ods|txt)$", lower))


def _read_lines(path: Path) -> Iterator[list[Cells]]:
    """The rows of a JSON Lines file, as Hugging Face's folders of pictures have them."""
    rows = []
    for number, line in enumerate(re.split("\r\n?|\n", read_text(path).lstrip("\ufeff")), 1):
        try:
            record = json.loads(line) if line.strip() else {}
            rows.append({key.lower(): _as_cell(value) for key, value in record.items()})
        except (ValueError, AttributeError, RecursionError) as error:
            raise InputError(f"{path}, line {number}, is not a JSON object.") from error
    headings = {heading for row in rows for heading in row}
    if _names_pictures(headings) and "symbol-en" not in headings:
        empty = dict.fromkeys(headings & {*FILE_HEADINGS}, "")
        yield [empty | row for row in rows]


def _as_cell(value: object) -> str:
    texts = value if isinstance(value, list) else [value]
    return "\n".join(each for each in texts if isinstance(each, str))


def _read(path: Path) -> Iterator[list[Cells]]:
    """Each sheet's rows by heading, if it is a table of names. Raises InputError."""
    if not _seems_one(path):
        return
    if path.suffix.lower() == _JSON_LINES:
        yield from _read_lines(path)
        return
    tables = read_tables(
        path, is_heading=lambda cell: cell.lower() in FILE_HEADINGS + _NAMES, most=_MOST_ROWS
    )
    for table in tables:
        for start, (_, cells) in enumerate(table.rows[:HEADER_WITHIN], 1):
            headings = [cell.lower() for cell in cells]
            if _names_pictures(set(headings)) and (rows := table.rows[start:]):
                empty = dict.fromkeys(headings, "")
                yield [empty | dict(zip(headings, row.cells, strict=False)) for row in rows]
                break


def _names_pictures(headings: set[str]) -> bool:
    # A vocabulary list's pictures and tags are about its cards, and so are those of our own tables.
    is_tagged = headings & {*FILE_HEADINGS} and headings & {*_NAMES} and "word" not in headings
    return bool(is_tagged) or "symbol-en" in headings


def _seems_one(path: Path) -> bool:
    """A folder may hold large tables about other things, which are not worth reading."""
    with suppress(OSError), path.open("rb") as file:
        start = file.read(_START).replace(b"\0", b"").decode("ascii", "ignore").lower()
        if path.suffix.lower() == _JSON_LINES:
            keys = set(re.findall(r'"([\w ]+)"\s*:', start))
            return path.stem.lower() == "metadata" or _names_pictures(keys)
        return path.suffix.lower() not in (".csv", ".tsv") or any(
            _names_pictures({cell.strip("\" '") for cell in re.split("[,;|\t]", line)})
            for line in start.splitlines()
        )
    return False

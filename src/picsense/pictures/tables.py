"""Tables that name a folder's pictures: a symbol set's own, and a user's of file and tags."""

import logging
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from picsense.errors import InputError
from picsense.language import LANGUAGES
from picsense.language.tables import HEADER_WITHIN, read_tables
from picsense.pictures.names import Name, read_name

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
_TITLES = ("name", "title", "label", "caption")
_DRAWN_AS = (("man", "lady"), ("male", "female"))
_SEPARATOR = re.compile("[,;|\n،、]")
_MOST_TABLES, _START = 100, 4096

Cells = dict[str, str]


class Tables:
    """What a folder's tables say, by the place of each picture among `pictures`."""

    def __init__(
        self, folder: Path, pictures: Sequence[str], tables: Iterable[str], with_sets: bool = True
    ) -> None:
        self._folder, self._pictures = folder, pictures
        self.listed: dict[int, list[Name]] = {}
        self.tags: dict[int, list[str]] = defaultdict(list)
        inside = sorted(tables, key=lambda p: (p.count(os.sep), p))
        outside = (folder.resolve().parent / each for each in _BESIDE_A_SET)
        paths = [*filter(os.path.isfile, outside), *map(folder.joinpath, inside[:_MOST_TABLES])]
        for path in (each for each in paths if with_sets or each.name != SET_TABLE):
            for rows in _read(path):
                self._add_set(rows) if "symbol-en" in rows[0] else self._add_tags(rows, path)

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
            for place in self._called.get(_key(row["symbol-en"]), ()):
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
            for place in self.find(row[column], below):
                self.tags[place] += filter(None, map(str.strip, tags))

    def find(self, written: str, below: str) -> list[int]:
        """By its path from the table, or by as much of its path's end as tells it from others."""
        path = PurePosixPath(_key(written.replace("\\", "/")))
        places = self._called.get(path.stem) or self._called.get(path.name, [])
        paths = {p: PurePosixPath(_key(self._pictures[p].replace(os.sep, "/"))) for p in places}
        paths = {p: each for p, each in paths.items() if path.name in (each.name, each.stem)}
        if exact := [p for p, each in paths.items() if each == _key(below) / path]:
            return exact

        def agrees(other: PurePosixPath) -> bool:
            pairs = zip(path.parent.parts[::-1], other.parent.parts[::-1], strict=False)
            return all(one == two for one, two in pairs)

        alike = [p for p, each in paths.items() if agrees(each)]
        return alike if len({paths[p].parent for p in alike}) == 1 else []

    @cached_property
    def _called(self) -> dict[str, list[int]]:
        """Places by the file's name, less its extension."""
        places = defaultdict(list)
        for place, path in enumerate(self._pictures):
            name = path.rpartition(os.sep)[2]
            places[_key(name.rpartition(".")[0] or name)].append(place)
        return places


def _less_who_is_drawn(name: str, every: set[str]) -> str:
    """A set with "happy man" and "happy lady" means "happy". Its "dinner lady" stands alone."""
    rest, _, last = name.rpartition(" ")
    is_twin = any(last in pair and {f"{rest} {w}" for w in pair} <= every for pair in _DRAWN_AS)
    return rest if is_twin else name


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def may_be_a_table(path: str) -> bool:
    lower = path.lower()
    return lower.endswith((".csv", ".tsv")) or bool(re.search(r"\btags\.(xlsx?|ods|txt)$", lower))


def _read(path: Path) -> Iterator[list[Cells]]:
    """Each sheet's rows by heading, if it is a table of names."""
    if not _seems_one(path):
        return
    try:
        tables = read_tables(
            path, is_heading=lambda cell: cell.lower() in FILE_HEADINGS + _TAGS + _TITLES
        )
    except InputError as error:
        log.warning("A table of the pictures' names is not used: %s", error)
        return
    for table in tables:
        for start, (_, cells) in enumerate(table.rows[:HEADER_WITHIN], 1):
            headings = [cell.lower() for cell in cells]
            if _names_pictures(set(headings)) and (rows := table.rows[start:]):
                empty = dict.fromkeys(headings, "")
                yield [empty | dict(zip(headings, row.cells, strict=False)) for row in rows]
                break


def _names_pictures(headings: set[str]) -> bool:
    # A vocabulary list's pictures and tags are about its cards, and so are those of our own tables.
    is_tagged = (
        headings & {*FILE_HEADINGS} and headings & {*_TAGS, *_TITLES} and "word" not in headings
    )
    return bool(is_tagged) or "symbol-en" in headings


def _seems_one(path: Path) -> bool:
    """A folder may hold large tables about other things, which are not worth reading."""
    with suppress(OSError), path.open("rb") as file:
        start = file.read(_START).replace(b"\0", b"").decode("ascii", "ignore").lower()
        return path.suffix.lower() not in (".csv", ".tsv") or any(
            _names_pictures({cell.strip("\" '") for cell in re.split("[,;|\t]", line)})
            for line in start.splitlines()
        )
    return False

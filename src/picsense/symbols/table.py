"""Reads mulberry.tsv, the table of what each Mulberry symbol shows. docs/symbols.md explains it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from picsense.language import LANGUAGES
from picsense.pictures.names import read_name
from picsense.symbols.labels import Keyword, Symbol

TABLE = Path(__file__).with_name("mulberry.tsv")


@cache
def digests() -> dict[bytes, str]:
    """Each symbol's line, by its file's content hash, which is the line's last cell."""
    return {bytes.fromhex(line.rpartition("\t")[2]): line for line in _lines()[1:]}


@cache
def file_names() -> frozenset[str]:
    return frozenset(line.partition("\t")[0] + ".svg" for line in _lines()[1:])


@cache
def symbol(digest: bytes) -> Symbol:
    cells = dict(zip(_lines()[0].split("\t"), digests()[digest].split("\t"), strict=True))
    return Symbol(
        read_name(cells["symbol"]).words or cells["drawn"],
        _ids(cells["shows"]),
        _ids(cells["stands in"]),
        _Keywords(cells),
        frozenset(cells["objects"].split()),
        other_names={"fr": cells["French name"]},
    )


@cache
def _lines() -> list[str]:
    return TABLE.read_text(encoding="utf-8").splitlines()


def _ids(cell: str) -> tuple[str, ...]:
    """A sense is written as a word and an id: `mother=10332385-n`."""
    return tuple(f"wn30:{each.rpartition('=')[2]}" for each in cell.split())


@cache
def _keywords(cell: str) -> list[Keyword]:
    written = filter(None, map(str.strip, cell.split(";")))
    return [Keyword(each.strip("[]"), each.startswith("[")) for each in written]


class _Keywords(Mapping[str, Sequence[Keyword]]):
    """By language. A cell is parsed only when its language is asked for."""

    def __init__(self, cells: Mapping[str, str]) -> None:
        self._cells = cells

    def __getitem__(self, lang: str) -> list[Keyword]:
        return _keywords(self._cells[lang])

    def __iter__(self) -> Iterator[str]:
        return (heading for heading in self._cells if heading in LANGUAGES)

    def __len__(self) -> int:
        return sum(1 for _ in self)

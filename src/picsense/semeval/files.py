"""The official files: tab-separated questions, gold pictures and predictions, one to a line."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from picsense.errors import InputError
from picsense.language import text
from picsense.language.files import read_text
from picsense.store.files import StrPath

_PICTURE_NAME = re.compile(r"^\S+\.(jpe?g|png|gif|webp)$", re.IGNORECASE)
_HEADING = re.compile(
    r"word|target|gold|label|answer|image|picture|file|candidate|predict|rank|best|first|^1",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Row:
    place: str
    """The file and line, for messages."""
    cells: tuple[str, ...]

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")


@dataclass(frozen=True)
class Item:
    """A question, as its file has it."""

    row: Row
    word: str
    phrase: str
    candidates: tuple[str, ...]


def read_questions(path: StrPath, lang: str = "en") -> list[Item]:
    items = []
    for row in _rows(path, lang):
        if len(row.cells) < 3:
            raise row.error("expected a word, a phrase and picture names, separated by tabs.")
        word, phrase, *candidates = row.cells
        if _PICTURE_NAME.search(word) or _PICTURE_NAME.search(phrase):
            raise row.error("the word and the phrase must come first, and then the picture names.")
        if not text.normalise(word):
            raise row.error("the word is empty.")
        items.append(Item(row, word, phrase, tuple(dict.fromkeys(filter(None, candidates)))))
    return items


def read_gold(path: StrPath, lang: str = "en") -> list[Row]:
    rows = _rows(path, lang)
    for row in rows:
        if len(row.cells) != 1:
            raise row.error(f"a gold file has one picture name a line, not {len(row.cells)}.")
    return rows


def read_predictions(path: StrPath, lang: str = "en") -> list[Row]:
    rows = _rows(path, lang)
    for row in rows:
        if "" in row.cells:
            raise row.error("a picture name is empty.")
        if len(set(row.cells)) < len(row.cells):
            raise row.error("a picture is ranked twice.")
    return rows


def read_labelled(data: StrPath, gold: StrPath, lang: str) -> tuple[list[Item], list[Row]]:
    """Read a question file and its gold file, and check that they belong together."""
    items, answers = read_questions(data, lang), read_gold(gold, lang)
    gold_ranks([Row(item.row.place, item.candidates) for item in items], answers)
    return items, answers


def gold_ranks(rankings: Sequence[Row], gold: Sequence[Row]) -> list[int]:
    """Where each gold picture stands in its row, from 1."""
    if len(rankings) != len(gold):
        names = [rows[0].place.rpartition(", line")[0] for rows in (rankings, gold)]
        raise InputError(
            f"{names[0]} has {len(rankings)} rows but {names[1]} has {len(gold)}. "
            "They must have one row for each question, in the same order."
        )
    ranks = []
    for row, answer in zip(rankings, gold, strict=True):
        if answer.cells[0] not in row.cells:
            raise row.error(
                f"the gold picture {answer.cells[0]} ({answer.place}) is not in this row. "
                "Names are separated by tabs, and both files must be in the same order."
            )
        ranks.append(row.cells.index(answer.cells[0]) + 1)
    return ranks


def format_predictions(rankings: Iterable[Iterable[str]]) -> str:
    return "".join("\t".join(names) + "\n" for names in rankings)


def _rows(path: StrPath, lang: str) -> list[Row]:
    rows = []
    for number, line in enumerate(re.split(r"\r*\n|\r", read_text(Path(path), lang)), 1):
        if line.strip():
            cells = tuple(_unquoted(cell.strip()) for cell in line.rstrip().split("\t"))
            rows.append(Row(f"{path}, line {number}", cells))
    # A header, perhaps below a title, has no file name where the rows after it do.
    first = next((place for place, row in enumerate(rows[:5]) if "." in row.cells[-1]), 0)
    if first and re.search("phrase|context", rows[first - 1].cells[0], re.IGNORECASE):
        raise rows[first - 1].error("the columns must be the word, the phrase, then the pictures.")
    if first and _HEADING.search(rows[first - 1].cells[0]):
        del rows[:first]
    if not rows:
        raise InputError(f"{path} is empty.")
    return rows


def _unquoted(cell: str) -> str:
    """A cell without the quotes that a spreadsheet adds. A lone quote is text."""
    is_quoted = re.fullmatch(r'"([^"]|"")*"', cell)
    return cell[1:-1].replace('""', '"') if is_quoted else cell

"""A story as a table: written with a row for each unit, and read again with the user's changes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from picsense.documents.corrections import NO_PICTURE
from picsense.documents.corrections.rows import (
    STAMP,
    NewRow,
    WrittenRow,
    hash_of,
    name_beside,
    written_rows,
)
from picsense.documents.stories.records import Story, Unit
from picsense.errors import InputError
from picsense.language import LANGUAGES, text
from picsense.language.sentences import split_sentences
from picsense.language.tables import read_tables

_PLACE = ("paragraph", "sentence", "unit")
HEADINGS = ("text", "picture", "word", "gloss", *_PLACE, "suggested", "lang", "credit", "negated")
WORDING = ("text", *_PLACE)
"""The columns that say what the story is."""
# In the stamp of a unit that is not spaced as its language is, as in "Mum/Dad": the sign before it.
_ODDLY_SPACED = "picsense: oddly spaced after"


@dataclass(frozen=True)
class Correction:
    """Of the words that begin between two places in a sentence."""

    start: int
    end: int
    picture: str
    """A path, or "none"."""
    word: str
    """What to look for instead."""
    negated: str
    """Yes or no."""
    place: str
    beside: Path


@dataclass(frozen=True)
class Draft:
    """A sentence that has yet to get its pictures."""

    text: str
    paragraph: int
    corrections: Sequence[Correction] = ()
    rewritten: Sequence[WrittenRow] = ()
    """The rows that only change its text: those that the user added, reworded or moved."""


def rows_of(story: Story, table: Path | None = None) -> Iterator[NewRow]:
    """`table` is where they will be written."""
    for number, sentence in enumerate(story.sentences, 1):
        end = 0
        for place, (unit, span) in enumerate(zip(sentence.units, sentence.spans(), strict=True), 1):
            numbers = map(str, (sentence.paragraph + 1, number, place))
            row = _row(unit, dict(zip(_PLACE, numbers, strict=True)) | {"lang": story.lang}, table)
            if end and (span[0] > end) != LANGUAGES[story.lang].has_spaces:
                row.unedited[_ODDLY_SPACED] = sentence.text[end - 1 : end]
            end = span[1]
            yield row


def _row(unit: Unit, others: dict[str, str], table: Path | None) -> NewRow:
    name = name_beside(table, unit.name, unit.typed) if table else unit.name
    picture = name or unit.picture or NO_PICTURE * unit.own
    cells = {"text": unit.text, "gloss": unit.sense.gloss if unit.sense else "", **others}
    found = {
        "picture": picture,
        "word": unit.word,
        "suggested": "" if unit.own else picture,
        "credit": str(unit.credit or ""),
    }
    # What the user chose has no hash, and so is still a correction when it is read again.
    row = NewRow(cells | found, cells | {"word": "" if unit.is_asked else unit.word})
    return row.with_negated(unit.negated, unit.mark is not None)


def read_rows(path: Path, lang: str) -> list[WrittenRow] | None:
    """None if it is not a story's table."""
    with suppress(InputError):
        for table in read_tables(path, lang, lambda cell: cell.lower() in HEADINGS):
            rows = written_rows(table, (*HEADINGS, STAMP))
            if rows and {"text", "sentence"} <= rows[0].cells.keys():
                return rows
    return None


def drafts_of(rows: list[WrittenRow], lang: str, beside: Path) -> list[Draft]:
    """The story that a table tells. A row with no numbers follows the one above it."""
    numbered, numbers = [], [1, 1, 0]
    for row in rows:
        for column, heading in enumerate(_PLACE):
            with suppress(ValueError, OverflowError):  # A spreadsheet may write "2.0".
                numbers[column] = int(float(row.cells.get(heading, "").replace(",", ".")))
        numbered.append((tuple(numbers), row))
    numbered.sort(key=lambda each: each[0][1:])

    drafts = []
    for _, group in groupby(numbered, lambda each: each[0][1]):
        sentence, corrections, rewritten, members = "", [], [], list(group)
        for _, row in members:
            if not (written := " ".join(split_sentences(row.cells["text"], lang))):
                continue
            if sentence:
                is_odd = row.was(_ODDLY_SPACED) == hash_of(sentence[-1])
                sentence += " " * (LANGUAGES[lang].has_spaces != is_odd)
            start, sentence = len(sentence), sentence + written
            if any(changes := changes_of(row)):
                corrections.append(Correction(start, len(sentence), *changes, row.place, beside))
            elif any(map(row.is_edited, WORDING)):
                rewritten.append(row)
        if sentence:
            drafts.append(Draft(sentence, members[0][0][0] - 1, corrections, rewritten))
    return drafts


def changes_of(row: WrittenRow) -> tuple[str, str, str]:
    """The user's picture, word and `negated`."""
    word = row.cells["word"] if row.is_edited("word") else ""
    return row.picture, word if text.normalise(word) else "", row.negated

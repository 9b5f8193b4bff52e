"""A story as a table: written with a row for each unit, and read again with the user's changes."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import Path

from picsense.documents.lists.corrections import HASHES, WrittenRow, hashes_of, written_rows
from picsense.documents.lists.entries import NO_PICTURE
from picsense.documents.stories.records import Story, Unit
from picsense.errors import InputError
from picsense.language import LANGUAGES, text
from picsense.language.sentences import split_sentences
from picsense.language.tables import read_tables

_PLACE = ("paragraph", "sentence", "unit")
HEADINGS = ("text", "picture", "word", "gloss", *_PLACE, "suggested", "lang", "credit", HASHES)
_SAME_SENTENCE = 0.5  # The share of its letters that a sentence keeps, if it was only edited.


@dataclass(frozen=True)
class Correction:
    """Of the words that begin between two places in a sentence."""

    start: int
    end: int
    picture: str
    """A path, or "none"."""
    word: str
    """What to look for instead."""
    place: str
    beside: Path


@dataclass(frozen=True)
class Draft:
    """A sentence that has yet to get its pictures."""

    text: str
    paragraph: int
    corrections: Sequence[Correction] = ()


def rows_of(story: Story) -> Iterator[dict[str, str]]:
    for number, sentence in enumerate(story.sentences, 1):
        for place, unit in enumerate(sentence.units, 1):
            numbers = map(str, (sentence.paragraph + 1, number, place))
            yield _row(unit, dict(zip(_PLACE, numbers, strict=True)) | {"lang": story.lang})


def _row(unit: Unit, others: dict[str, str]) -> dict[str, str]:
    picture = unit.name or unit.picture or NO_PICTURE * unit.own
    cells = {"text": unit.text, "gloss": unit.sense.gloss if unit.sense else "", **others}
    # What the user chose has no hash, and so is still a correction when it is read again.
    return cells | {
        "picture": picture,
        "word": unit.word,
        "suggested": "" if unit.own else picture,
        "credit": str(unit.credit or ""),
        HASHES: hashes_of(cells | {"word": "" if unit.is_asked else unit.word}),
    }


def read_rows(path: Path, lang: str) -> list[WrittenRow] | None:
    """None if it is not a story's table. One that is not there yet has no rows."""
    if not path.is_file() or not path.stat().st_size:
        return []
    with suppress(InputError):
        for table in read_tables(path, lang, lambda cell: cell.lower() in HEADINGS):
            for _, cells in table.rows[:20]:  # Someone may have given the headings capitals.
                if "word" in map(str.lower, cells) and "text" in map(str.lower, cells):
                    cells[:] = [c.lower() if c.lower() in HEADINGS else c for c in cells]
            rows = written_rows(table)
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
        sentence, corrections, members = "", [], list(group)
        for _, row in members:
            written = " ".join(split_sentences(row.cells["text"], lang))
            sentence += " " * bool(sentence and written and LANGUAGES[lang].has_spaces) + written
            if written and any(changes := _changes(row)):
                span = len(sentence) - len(written), len(sentence)
                corrections.append(Correction(*span, *changes, row.place, beside))
        if sentence:
            drafts.append(Draft(sentence, members[0][0][0] - 1, corrections))
    return drafts


def _changes(row: WrittenRow) -> tuple[str, str]:
    """The user's picture, and the user's word. To clear a picture's cell is to want none."""
    picture, edits = row.cells.get("picture", ""), row.edits
    is_cleared = row.cells.get("suggested") and not picture
    word = row.cells["word"] if "word" in edits or not row.hashes else ""
    word = word if text.normalise(word) else ""
    return NO_PICTURE if is_cleared else edits.get("picture", ""), word


def corrected(drafts: list[Draft], before: list[Draft]) -> list[Draft]:
    """Corrections follow their words, though sentences have been added, moved or edited."""
    same: dict[str, deque[Draft]] = defaultdict(deque)
    for old in before:
        same[_letters(old.text)].append(old)
    olds = [queue.popleft() if (queue := same[_letters(each.text)]) else None for each in drafts]
    for old in (each for queue in same.values() for each in queue if each.corrections):
        free = [place for place, each in enumerate(olds) if each is None]
        shares = {place: _share(old.text, drafts[place].text) for place in free}
        if shares and max(shares.values()) >= _SAME_SENTENCE:
            olds[max(shares, key=shares.__getitem__)] = old
    return [
        replace(new, corrections=[*_moved(old, new.text), *new.corrections]) if old else new
        for new, old in zip(drafts, olds, strict=True)
    ]


def _moved(old: Draft, sentence: str) -> Iterator[Correction]:
    """Each goes to its own words, and to the same one of them if they come twice."""
    for each in old.corrections:
        words = re.escape(text.trimmed(old.text[each.start : each.end]))
        pattern = re.compile(rf"(?<![a-zà-ɏ]){words}(?![a-zà-ɏ])", re.IGNORECASE)
        number = len(pattern.findall(old.text[: each.start]))
        for found in list(pattern.finditer(sentence))[number : number + 1] if words else ():
            yield replace(each, start=found.start(), end=found.end())


def _letters(sentence: str) -> str:
    return "".join(sentence.split())


def _share(one: str, other: str) -> float:
    these, those = set(pairwise(one)), set(pairwise(other))
    return 2 * len(these & those) / (len(these) + len(those) or 1)


def would_lose(story: Story, table: Path) -> str | None:
    """What of the user's would go if this story's table replaced that file."""
    old = read_rows(table, story.lang)
    if old is None:
        return "is not a story's table"

    def work(row: WrittenRow) -> tuple[object, ...]:
        extras = [(k, cell) for k, cell in row.edits.items() if k not in HEADINGS]
        return text.normalise(row.cells["text"]), *map(bool, _changes(row)), *extras

    kept = Counter(work(WrittenRow(cells, "")) for cells in rows_of(story))
    changed = Counter(work(row) for row in old if row.edits or any(_changes(row)))
    lost = [str(each[0]) for each in changed - kept]
    return f"has changes that the new table lacks ({', '.join(lost[:3])})" if lost else None

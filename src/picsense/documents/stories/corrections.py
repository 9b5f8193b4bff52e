"""Applies a table of corrections to a story's words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from picsense.documents.corrections import Unplaced, as_cell, warn_of_deleted
from picsense.documents.corrections.rows import (
    STAMP,
    WrittenRow,
    may_lack_rows,
    warn_of_damage,
)
from picsense.documents.lists.columns import heading
from picsense.documents.lists.corrections import plain_rows
from picsense.documents.stories.following import Following, Place, Splitter, Told, Words, letters
from picsense.documents.stories.records import Story
from picsense.documents.stories.table import (
    HEADINGS,
    WORDING,
    Correction,
    Draft,
    changes_of,
    drafts_of,
    read_rows,
)
from picsense.language import text
from picsense.language.tables import read_tables

Placing = tuple[Correction, str, Place | None]
"""A correction, the words that it was made for, and where it goes now."""


def corrected(
    drafts: list[Draft], table: Path | None, split: Splitter, lang: str
) -> tuple[list[Draft], list[Unplaced]]:
    """The drafts with the table's corrections before their own, and those that found no word."""
    words, placings, unplaced = Words(drafts, split, lang), list[Placing](), list[Unplaced]()
    if table and (rows := read_rows(table, lang)) is None:
        placings += _everywhere(plain_rows(read_tables(table, lang, heading), table), table, words)
    elif table and rows:
        warn_of_damage(rows)
        before = drafts_of(rows, lang, table.parent)
        following = Following(Words(before, split, lang), words)
        placings += [(each, was, following(place)) for each, was, place in _corrections(before)]
        unplaced += _rewordings(before, drafts)
        if may_lack_rows(rows) or not all(row.cells["text"] for row in rows):
            warn_of_deleted(table, following.new_words(), "story")
        for row in rows:
            if not row.cells["text"] and row.picture and row.cells["picture"]:
                unplaced.append(Unplaced(row.cells["word"], {"picture": row.picture}, row.place))
    placings += [
        (each, was, words.span(words.within(at))) for each, was, at in _corrections(drafts)
    ]

    by_sentence: dict[int, list[Correction]] = defaultdict(list)
    for each, was, place in placings:
        if place:
            # Of two corrections of the same words, the later wins.
            others = by_sentence[place.sentence]
            others[:] = [c for c in others if c.end <= place.start or c.start >= place.end]
            others.append(replace(each, start=place.start, end=place.end))
        else:
            held = asdict(each)
            changes = {name: held[name] for name in HEADINGS if held.get(name)}
            unplaced.append(Unplaced(was, changes, each.place))
    return [replace(d, corrections=by_sentence[n]) for n, d in enumerate(drafts)], unplaced


def _corrections(drafts: Sequence[Draft]) -> Iterator[tuple[Correction, str, Place]]:
    for number, draft in enumerate(drafts):
        for each in draft.corrections:
            yield each, draft.text[each.start : each.end], Place(number, each.start, each.end)


def _everywhere(rows: Sequence[WrittenRow], table: Path, words: Words) -> Iterator[Placing]:
    """A plain table's picture holds wherever its word stands, unless another row disagrees."""
    rows = sorted((row for row in rows if row.picture), key=lambda row: len(row.cells["word"]))
    pictures = defaultdict(set)
    for row in rows:
        pictures[text.lemma_key(row.cells["word"])].add(row.picture)
    for row in rows:
        word, correction = (
            row.cells["word"],
            Correction(0, 0, row.picture, "", "", row.place, table.parent),
        )
        places: list[Place | None]
        places = [*words.occurrences(word)] if len(pictures[text.lemma_key(word)]) == 1 else []
        for place in places or [None]:
            yield correction, word, place


def _rewordings(before: Sequence[Draft], drafts: Sequence[Told]) -> Iterator[Unplaced]:
    """A table's changes to the text itself hold only where the story has been given them too."""
    sentences = {letters(each.text) for each in drafts}
    for draft in before:
        for row in draft.rewritten if letters(draft.text) not in sentences else ():
            changes = {name: row.cells[name] for name in WORDING if row.rewrites(name)}
            yield Unplaced(row.cells["text"], changes, row.place)


def would_lose(story: Story, table: Path) -> str | None:
    """What of the user's would go if this story's table replaced that file."""
    if (rows := read_rows(table, story.lang)) is None:
        return "is not a story's table"
    kept = Counter(
        (
            *text.tokens(unit.text)[:1],
            unit.typed,
            unit.word * unit.is_asked,
            as_cell(unit.mark),
        )
        for unit in story.units
    )
    before = drafts_of(rows, story.lang, table.parent)
    lost = [each.text for each in _rewordings(before, story.sentences)]
    for row in rows:
        work = (*text.tokens(row.cells["text"])[:1], *changes_of(row))
        kept[work] -= 1
        has_notes = any(cell for name, cell in row.cells.items() if name not in (*HEADINGS, STAMP))
        is_work = any(changes_of(row)) and (row.cells["text"] or row.cells.get("picture"))
        if has_notes or row.rewrites("gloss") or (is_work and kept[work] < 0):
            lost.append(row.cells["text"])
    return f"has changes that the new table lacks ({', '.join(lost[:3])})" if lost else None

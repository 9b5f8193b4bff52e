"""Gives a deck's notes the ids and dates that Anki's importer goes by.

Anki replaces a note with the imported one of the same id only if that has the later date, and an
edit in Anki gives a note the present date.
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from more_itertools import peekable

from picsense.documents.lists.entries import entry_of
from picsense.language import text

TO_CHECK = "picsense::check"
PART_OF_SPEECH = "part of speech"
GRAMMAR = ' <div style="font-size: .5em; font-weight: normal">{}</div>'
"""Follows the word in its field, as a new field would need a new note type."""
_BACKDATING = 2**30  # seconds: 34 years, so before any edit in Anki

# What tells homonyms apart, the surest first. Notes that are alike in these are paired in order.
_ALIKE = (
    ("Word", "Translation", PART_OF_SPEECH, "Gloss", "Picture", "More"),
    ("Word", "Translation", PART_OF_SPEECH, "Gloss"),
    ("Word", "Translation", PART_OF_SPEECH, "Picture"),
    ("Word", "Translation", PART_OF_SPEECH),
)
# One of these is enough, if it is filled in and no other homonym has the same.
_TELLING = ("Translation", PART_OF_SPEECH, "Gloss", "Picture", "More")


@dataclass(frozen=True, eq=False)
class Note:
    fields: dict[str, str]
    """As HTML, by name."""
    tags: list[str]
    guid: str = ""
    modified: int = 0
    """In seconds since 1970."""

    @cached_property
    def asked(self) -> tuple[str, ...]:
        """The language, word, phrase and hint, less grammar. Homonyms' notes share them."""
        lang = self.fields["Language"]
        cells = (self.fields[name] for name in ("Word", "Phrase", "Hint"))
        word, phrase, hint = (html.unescape(re.sub("</?b>|<div.*", "", cell)) for cell in cells)
        entry = entry_of({"word": f"{word} ({hint})" if hint else word, "lang": lang}, {}, "")
        plain = entry.headword.word, phrase, entry.hint
        return lang, *(text.normalise(cell, lang) or cell for cell in plain)

    @cached_property
    def traits(self) -> dict[str, str]:
        pos = re.match(f"<div><b>{PART_OF_SPEECH}</b> <bdi>(.*?)</bdi>", self.fields["More"])
        return self.fields | {PART_OF_SPEECH: pos[1] if pos else ""}

    @property
    def substance(self) -> object:
        """All but the credit's wording and our flag, which are not worth a user's edit."""
        return self.fields | {"Credit": ""}, set(self.tags) - {TO_CHECK}


def backdated(now: int) -> int:
    """A date that is later than any backdated before it, and earlier than any edit."""
    return now - _BACKDATING


def following(
    notes: Sequence[Note], guids: Iterable[Iterator[str]], earlier: Sequence[Note], now: int
) -> Iterator[Note]:
    """The notes with ids and dates. `guids` has each one's possible ids, should it be new."""
    before = _paired(notes, earlier)
    taken = {note.guid for note in earlier}
    # An id stands for the list's own cells, so it also finds a note whose word was read otherwise.
    asked = {note.asked for note in notes}
    left = {note.guid: note for note in earlier if note.asked not in asked}
    for note, ids in zip(notes, guids, strict=True):
        possible = peekable(ids)
        if old := before.get(note) or left.pop(possible.peek(), None):
            yield replace(note, guid=old.guid, modified=_date(note, old, now))
        else:
            taken.add(guid := next(each for each in possible if each not in taken))
            yield replace(note, guid=guid, modified=backdated(now))


def _date(note: Note, old: Note, now: int) -> int:
    if note.substance != old.substance:
        return max(now, old.modified + 1)
    is_same = (note.fields, set(note.tags)) == (old.fields, set(old.tags))
    return old.modified if is_same else old.modified + 1


def _paired(notes: Sequence[Note], earlier: Sequence[Note]) -> dict[Note, Note]:
    """For each note, the earlier one that it continues, if there is one."""
    pairs: dict[Note, Note] = {}

    def unpaired(*traits: str) -> Iterable[tuple[list[Note], list[Note]]]:
        groups: dict[object, tuple[list[Note], list[Note]]] = defaultdict(lambda: ([], []))
        done = {*pairs, *pairs.values()}
        for side, some in enumerate((notes, earlier)):
            for note in (each for each in some if each not in done):
                groups[note.asked, *(note.traits[name] for name in traits)][side].append(note)
        return groups.values()

    pairs |= {new[0]: old[0] for new, old in unpaired() if len(new) == len(old) == 1}
    for traits in _ALIKE:
        for new, old in unpaired(*traits):
            pairs.update(zip(new, old, strict=False))
    for trait in _TELLING:
        for new, old in unpaired(trait):
            if len(new) == len(old) == 1 and new[0].traits[trait]:
                pairs[new[0]] = old[0]
    return pairs

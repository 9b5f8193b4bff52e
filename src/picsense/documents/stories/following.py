"""Follows a story's words from one version of the story to the next."""

import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, Protocol

from picsense.documents.corrections.alignment import Item, align
from picsense.language import text
from picsense.language.text import Span

Splitter = Callable[[str], Sequence[Span]]
"""From a sentence to where its words lie."""


class Told(Protocol):
    """A sentence."""

    @property
    def text(self) -> str: ...

    @property
    def paragraph(self) -> int: ...


class Place(NamedTuple):
    """Of the words that begin between two characters of a sentence."""

    sentence: int
    start: int
    end: int


class Words:
    """All the words of one version, in order."""

    def __init__(self, sentences: Sequence[Told], split: Splitter, lang: str) -> None:
        self._sentences, self._split, self._lang = sentences, split, lang
        self.places = [
            Place(number, *span) for number, s in enumerate(sentences) for span in split(s.text)
        ]
        self.keys = [text.lemma_key(self.text(place), lang) for place in self.places]
        self.by_sentence: dict[int, set[str]] = defaultdict(set)
        self._by_key: dict[str, list[int]] = defaultdict(list)
        for word, key in enumerate(self.keys):
            self.by_sentence[self.places[word].sentence].add(key)
            self._by_key[key].append(word)

    def text(self, place: Place) -> str:
        return self._sentences[place.sentence].text[place.start : place.end]

    def within(self, place: Place) -> range:
        """The numbers of the words there."""
        first, end = (bisect_left(self.places, (place.sentence, at)) for at in place[1:])
        return range(first, end)

    def span(self, words: Sequence[int | None]) -> Place | None:
        """None unless these words stand together in one sentence."""
        if not words or words[0] is None or [*words] != [*range(words[0], words[0] + len(words))]:
            return None
        first, last = self.places[words[0]], self.places[words[0] + len(words) - 1]
        return first._replace(end=last.end) if first.sentence == last.sentence else None

    def occurrences(self, phrase: str) -> Iterator[Place]:
        keys = [text.lemma_key(phrase[a:b], self._lang) for a, b in self._split(phrase)]
        for first in self._by_key.get(keys[0], ()) if keys else ():
            words = range(first, first + len(keys))
            if self.keys[first : words.stop] == keys and (place := self.span(words)):
                yield place

    def wherever(self, phrase: str) -> Iterator[Place]:
        """Its occurrences. One with a capital is a name, and "Rose" is not "a rose"."""
        is_name = phrase[:1].isupper()
        return (at for at in self.occurrences(phrase) if not is_name or self.text(at)[0].isupper())

    def items(self) -> list[Item]:
        """A word is known by its whole paragraph; else by its whole sentence; else by itself."""
        sentences = [sys.intern(letters(each.text)) for each in self._sentences]
        parts = defaultdict(list)
        for each, spelt in zip(self._sentences, sentences, strict=True):
            parts[each.paragraph].append(spelt)
        paragraphs = {number: sys.intern("\n".join(each)) for number, each in parts.items()}

        items, firsts = [], dict[object, int]()
        for word, (place, key) in enumerate(zip(self.places, self.keys, strict=True)):
            sentence, paragraph = place.sentence, self._sentences[place.sentence].paragraph
            in_paragraph = word - firsts.setdefault(("paragraph", paragraph), word)
            in_sentence = word - firsts.setdefault(("sentence", sentence), word)
            keys = (
                (paragraphs[paragraph], in_paragraph, key),
                (sentences[sentence], in_sentence, key),
            )
            items.append(Item((*keys, key), (sentence, paragraph)))
        return items


class Following:
    """Where the words of an old version stand in a new one."""

    def __init__(self, old: Words, new: Words) -> None:
        self._old, self._new = old, new
        self._is_reworded = cache(self._compare)
        self._pairs = align(old.items(), new.items(), self._likeness)

    def __call__(self, place: tuple[int, int, int]) -> Place | None:
        """None if those words are gone, have been parted, or are in doubt."""
        return self._new.span([self._pairs.get(word) for word in self._old.within(Place(*place))])

    def new_words(self) -> list[str]:
        """Those that stand for no old one."""
        paired = set(self._pairs.values())
        return [self._new.text(p) for word, p in enumerate(self._new.places) if word not in paired]

    def _likeness(self, old: int, new: int) -> bool:
        return self._is_reworded(self._old.places[old].sentence, self._new.places[new].sentence)

    def _compare(self, old: int, new: int) -> bool:
        """Whether one sentence is the other, lengthened, cut or mostly kept."""
        these, those = self._old.by_sentence[old], self._new.by_sentence[new]
        shared, sizes = len(these & those), (len(these), len(those))
        return shared == min(sizes) or 2 * shared > max(sizes)


def letters(sentence: str) -> str:
    """The same for all spacings."""
    return "".join(sentence.split())

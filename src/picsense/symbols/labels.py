"""What a set's table says of its symbols, and which pictures of a folder those are."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsense.language import text
from picsense.support.vectors import Floats


class Keyword(NamedTuple):
    words: str
    is_function_word: bool = False
    """Also a social phrase: what the lexicon has no sense for, such as "in" or "thank you"."""
    pos: str = ""
    """The letters of the parts of speech that it may have, if the set says."""
    plural: str = ""


@dataclass(frozen=True, eq=False)
class Symbol:
    """Senses are WordNet 3.0's ids."""

    name: str
    """What the set calls it, in English words."""
    shows: tuple[str, ...]
    """The senses for which it is fully right, the main one first."""
    stands_in: tuple[str, ...]
    """Those for which it will do, if the set has nothing better."""
    keywords: Mapping[str, Sequence[Keyword]]
    """By language, the words and set phrases that it serves, the main one first."""
    objects: frozenset[str] = frozenset()
    """For a verb or a preposition, the categories of noun that it is right with, if not all."""
    is_sensitive: bool = False
    """Whether it shows sex or violence, and so is given only for its own keywords."""
    traits: Mapping[str, float] = field(default_factory=dict)
    """Other facts that the set records, each of which is a feature."""
    topics: tuple[str, ...] = ()
    """In English, such as "clothes"."""
    other_names: Mapping[str, str] = field(default_factory=dict)
    """By language, what the set calls it. These may be a machine's translations."""

    @property
    def senses(self) -> tuple[str, ...]:
        return self.shows + self.stands_in


class Labels:
    """A folder's labelled pictures, found by sense, by keyword or by their names' vectors."""

    weights = "labels"
    """Which of the matcher's fitted weights suit the table."""
    is_in_order_of_preference = False
    """Whether an earlier place means a better picture, among twins."""
    has_name_vectors = True
    """Whether its names are few enough to embed, for words that no sense or keyword leads to."""

    def __init__(self, symbols: Mapping[int, Symbol], count: int) -> None:
        """`symbols` are by place, among the folder's `count` pictures."""
        self.symbols, self.places = symbols, np.array(sorted(symbols), np.intp)
        self.is_labelled: NDArray[np.bool_] = np.isin(np.arange(count), self.places, kind="table")
        self._by_word = cache(self._index_words)
        self._name_vectors: dict[object, Floats] = {}

    def with_sense(self, ids: Iterable[str]) -> set[int]:
        return {place for each in ids for place in self._by_sense.get(each, ())}

    def with_word(self, keys: Iterable[str], lang: str, beside: Collection[str] = ()) -> set[int]:
        """Those with a keyword that has one of these words, or is one with its spaces removed.

        A large set may leave out the keywords whose other words are not among those `beside` it.
        """
        return {place for key in keys for place in self._by_word(lang).get(key, ())}

    def has_keywords(self, lang: str) -> bool:
        return bool(self._by_word(lang))

    def name_vectors(self, encoder: object, embed: Callable[[list[str]], Floats]) -> Floats:
        """A row for each of `places`. They are kept for each `encoder`."""
        if encoder not in self._name_vectors:
            names = [self.symbols[place].name for place in self.places.tolist()]
            self._name_vectors[encoder] = embed(names)
        return self._name_vectors[encoder]

    @cached_property
    def _by_sense(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, symbol in self.symbols.items():
            for sense in symbol.senses:
                places[sense].append(place)
        return dict(places)

    def _index_words(self, lang: str) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, symbol in self.symbols.items():
            for keyword in symbol.keywords.get(lang, ()):
                words = text.tokens(keyword.words, lang)
                for key in {*words, "".join(words)}:
                    places[key].append(place)
            if name := symbol.other_names.get(lang):
                places[name.replace(" ", "")].append(place)
        return dict(places)

"""The everyday senses of common words, and how often each is meant by the word alone.

Each also has a prototype: the mean of the tagger's vectors in that meaning's sentences.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsense.disambiguation.table import Rows, hashed
from picsense.support.vectors import Floats, unit

FUNCTION_WORD = "-"
"""In place of a sense's id."""
NO_PROTOTYPE = -1


class Entry(NamedTuple):
    sense: str
    """Its id in WordNet 3.0, or FUNCTION_WORD."""
    row: int
    """In the table, which also serves the later wordnets."""
    share: float
    """Of the uses of the bare word, as on a flash card."""
    is_main: bool = True
    """Whether it is the best of several senses that make up one everyday meaning."""
    is_added: bool = False
    """Whether the wordnet does not list it for this word."""
    prototype: int = NO_PROTOTYPE
    """Its meaning's place among the prototypes, or NO_PROTOTYPE."""


@dataclass(frozen=True)
class Everyday:
    """Columns of entries, in the order of their words' keys."""

    keys: NDArray[np.uint64]
    senses: NDArray[np.bytes_]
    rows: NDArray[np.int32]
    shares: Floats
    is_main: NDArray[np.bool_]
    is_added: NDArray[np.bool_]
    places: NDArray[np.int32]
    prototypes: NDArray[np.int8]
    """One for each meaning, not for each entry."""
    centre: Floats
    spread: Floats
    """With `centre`, it standardises the tagger's vectors."""

    def entries(self, lemmas: Iterable[str], lang: str) -> list[Entry]:
        keys = np.array([word_key(lemma, lang) for lemma in lemmas], np.uint64)
        starts, ends = (np.searchsorted(self.keys, keys, side) for side in ("left", "right"))
        return [
            Entry(
                self.senses[place].decode(),
                int(self.rows[place]),
                float(self.shares[place]),
                bool(self.is_main[place]),
                bool(self.is_added[place]),
                int(self.places[place]),
            )
            for start, end in zip(starts, ends, strict=True)
            for place in range(start, end)
        ]

    def likeness(self, vector: Floats, entries: list[Entry]) -> dict[int, float]:
        """By the entries' rows, the cosine of the tagger's vector with the nearest prototype."""
        known = [entry for entry in entries if entry.prototype != NO_PROTOTYPE]
        prototypes = self.prototypes[[entry.prototype for entry in known]].astype(np.float32)
        cosines = unit(prototypes) @ unit((vector - self.centre) / self.spread)
        return {known[place].row: float(cosines[place]) for place in np.argsort(cosines)}

    def has(self, rows: Rows) -> NDArray[np.bool_]:
        """Whether each sense is an everyday one of any word, in any language."""
        return np.array([row in self._all_rows for row in rows.tolist()], bool)

    @cached_property
    def _all_rows(self) -> set[int]:
        return set(self.rows.tolist())


def word_key(lemma: str, lang: str) -> int:
    return hashed(f"{lang} {lemma}")

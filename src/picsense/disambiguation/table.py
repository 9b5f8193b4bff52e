"""A vector for each of WordNet's senses, so that no gloss has to be embedded.

It is the text encoder's vector of the sense's summary, smoothed over the wordnet's graph and the
sentences that use the sense, and product-quantised (Jégou et al., 2011). A sense is filed under its
name and gloss, so the table serves any wordnet that has kept them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from picsense.lexicon import Lexicon, Sense
from picsense.models.roles import TextEncoder
from picsense.support.vectors import Floats, unit

Rows = NDArray[np.intp]
UNLISTED = -1


@dataclass(frozen=True)
class Table:
    keys: NDArray[np.uint64]
    """In ascending order."""
    languages: NDArray[np.uint8]
    """How many languages have a word for the sense, which tells the everyday senses."""
    codes: NDArray[np.uint8]
    codebooks: Floats
    centre: Floats
    basis: Floats
    encoder: NDArray[np.str_]
    """The fingerprint of the text encoder that it was made with."""

    def rows(self, senses: Sequence[Sense]) -> Rows:
        """Each sense's row, or UNLISTED."""
        wanted = np.array([key(sense) for sense in senses], np.uint64)
        rows = np.searchsorted(self.keys, wanted) % len(self.keys)
        return np.where(self.keys[rows] == wanted, rows, UNLISTED)

    def vectors(self, rows: Rows) -> Floats:
        parts = self.codebooks[np.arange(len(self.codebooks)), self.codes[rows]]
        return unit(parts.reshape(len(rows), self.basis.shape[1]))

    def projects(self, encoder: TextEncoder) -> bool:
        """Whether `project` holds for this encoder's vectors."""
        return encoder.fingerprint == str(self.encoder)

    def project(self, vectors: Floats) -> Floats:
        """From the text encoder's space to the table's."""
        return unit((unit(vectors) - self.centre) @ self.basis)


def key(sense: Sense) -> int:
    return hashed("\n".join([*sense.english_lemmas[:1], sense.gloss]))


def hashed(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest())


def summary(sense: Sense, lexicon: Lexicon) -> str:
    """Such as "bat, chiropteran (placental): nocturnal mouselike mammal …"."""
    above = lexicon.related(sense, "hypernym")[:1] + lexicon.related(sense, "domain")[:1]
    names = ", ".join((sense.english_lemmas or sense.local_lemmas)[:3])
    headings = ", ".join(name for each in above for name in each.english_lemmas[:1])
    return f"{names}{f' ({headings})' if headings else ''}: {sense.gloss}".lower()

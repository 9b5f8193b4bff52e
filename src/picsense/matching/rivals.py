"""What else a picture could show: some thousands of everyday things, by name.

The idea is NegLabel's (Jiang et al., 2024). A rival that is a kind of the target speaks for it, so
a beagle shows a dog. One that the target is a kind of, or shares a name with, has no say.
"""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from picsense.lexicon import Lexicon, Sense
from picsense.matching.constants import AXES, COMPARED_AT_ONCE
from picsense.protocol import Candidates
from picsense.support.parallel import cores, thread_map
from picsense.support.vectors import Floats, Packed, unpack


@dataclass(frozen=True, eq=False)
class Rivals:
    names: list[str]
    kinds: dict[str, list[int]]
    """By a sense's `key`, the rivals that are that sense or a kind of it."""
    vectors: Floats
    axes: Floats | None = None
    """The main directions in which the vectors vary, scaled for `distinct`."""

    @classmethod
    def of(cls, names: list[str], kinds: dict[str, list[int]], vectors: Floats) -> "Rivals":
        variances, directions = np.linalg.eigh(np.cov(vectors.T))
        shrinkage = variances[-AXES:] / (variances[-AXES:] + variances.mean())
        axes = directions[:, -AXES:] * np.sqrt(shrinkage.clip(0))
        return cls(names, kinds, vectors, axes.T.astype(np.float32))

    def distinct(self, texts: Floats) -> Floats:
        """What tells each text from things in general: its vector, whitened by the rivals'.

        This is the direction of a linear discriminant, with the covariance shrunk and truncated.
        """
        centred: Floats = texts - self.mean
        return centred if self.axes is None else centred - centred @ self.axes.T @ self.axes

    @cached_property
    def mean(self) -> Floats:
        mean: Floats = self.vectors.mean(axis=0)
        return mean

    def totals(self, candidates: Candidates, logit_scale: float) -> Floats | None:
        """A row for each candidate: its best rival's logit, and the sum of all rivals' `shares_of`.

        No question changes them, so an index keeps them. None for candidates that have no index.
        """

        def of_block(block: Packed) -> Floats:
            peak, shares = shares_of(self.vectors, logit_scale * unpack(block).T)
            return np.column_stack([peak, shares.sum(axis=0)])

        def of(vectors: Packed) -> Floats:
            blocks = np.split(vectors, range(COMPARED_AT_ONCE, len(vectors), COMPARED_AT_ONCE))
            return np.concatenate([*thread_map(of_block, blocks, cores())])

        name = f"totals over {len(self.names)} rivals at {logit_scale} ".encode()
        return candidates.derived(name + self.mean.tobytes(), of) if candidates.derived else None

    def kinds_of(self, sense: Sense, lexicon: Lexicon) -> set[int]:
        return set(self.kinds.get(key(sense, lexicon), ()))

    def namesakes(self, sense: Sense, lexicon: Lexicon) -> set[int]:
        """Those with one of its names, or the name of something that it is a kind of."""
        above = filter(None, map(lexicon.sense, lexicon.ancestors(sense)))
        return self.named(name for each in (sense, *above) for name in each.english_lemmas)

    def named(self, names: Iterable[str]) -> set[int]:
        return {self._places[name] for name in map(str.lower, names) if name in self._places}

    def nearest(self, vector: Floats, count: int) -> set[int]:
        return set(np.argsort(-(self.vectors @ vector))[:count].tolist())

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    def to_json(self) -> dict[str, Any]:
        """The vectors in 8 bits, about their mean."""
        mean = self.vectors.mean(axis=0)
        step = np.maximum(np.abs(self.vectors - mean).max(axis=0), 1e-9) / 127
        steps = np.rint((self.vectors - mean) / step).astype(np.int8)
        packed = {"mean": mean.astype("<f4"), "step": step.astype("<f4"), "steps": steps}
        if self.axes is not None:
            packed["axes"] = np.ascontiguousarray(self.axes, "<f2")
        encoded = {name: base64.b64encode(array.data).decode() for name, array in packed.items()}
        return {"names": self.names, "kinds": self.kinds, **encoded}

    @classmethod
    def from_json(cls, fields: dict[str, Any], steps: bytes | None = None) -> "Rivals":
        """`steps` are given where they are kept apart from the rest."""

        def array(name: str, kind: str) -> Floats:
            return np.frombuffer(base64.b64decode(fields[name]), kind)

        codes = np.frombuffer(steps, "i1") if steps else array("steps", "i1")
        vectors = codes.reshape(len(fields["names"]), -1) * array("step", "<f4")
        vectors += array("mean", "<f4")
        axes = array("axes", "<f2").reshape(-1, vectors.shape[1]) if "axes" in fields else None
        return cls(
            fields["names"],
            fields["kinds"],
            vectors,
            None if axes is None else axes.astype(np.float32),
        )


def shares_of(rivals: Floats, pictures: Floats) -> tuple[Floats, Floats]:
    """For scaled pictures in columns: the best rival's logit, and each rival's odds against it."""
    logits = rivals @ pictures
    peak = logits.max(axis=0)
    return peak, np.exp(np.subtract(logits, peak, out=logits), out=logits)


def key(sense: Sense, lexicon: Lexicon) -> str:
    """Such as "dog < canine". Unlike an id, it is the same in every wordnet."""
    parents = sorted(p.english_lemmas[:1] for p in lexicon.related(sense, "hypernym"))
    return " < ".join(sense.english_lemmas[:1] + min(parents, default=()))


def kinds_among(senses: Sequence[Sense], lexicon: Lexicon) -> dict[str, list[int]]:
    kinds: dict[str, list[int]] = {}
    for place, sense in enumerate(senses):
        for each in filter(None, map(lexicon.sense, sorted({sense.id, *lexicon.ancestors(sense)}))):
            kinds.setdefault(key(each, lexicon), []).append(place)
    return kinds

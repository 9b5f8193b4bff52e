"""Fits the method's numbers to questions whose right pictures are known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from picsense.matching import model
from picsense.matching.evidence import Search
from picsense.matching.weights import START, Logistic, Weights
from picsense.support.vectors import Floats, logsumexp

# How far a number is expected to lie from where it starts. Most multiply the encoder's logits.
_SPREAD = {
    name: 1.0 if name in model.CUES or name.endswith(("unlisted", "constant")) else 0.1
    for name in START
}


@dataclass(frozen=True)
class Example:
    cues: Floats
    terms: Floats
    is_right: NDArray[np.bool_]
    """For each picture. A question may have none."""
    stands_for: Floats
    """How many wrong pictures each stands for, in a folder with one right picture in ONE_IN."""
    reading: int | None = None
    """The right one, if that is known."""
    weight: float = 1

    @classmethod
    def of(cls, search: Search, right: Floats, wrong: Floats, stands_for: Floats) -> "Example":
        return cls(
            search.readings.cues,
            search.terms(np.concatenate([right, wrong])),
            np.arange(len(right) + len(wrong)) < len(right),
            np.concatenate([np.ones(len(right)) / len(right), stands_for]),
        )


def fit(examples: Sequence[Example], start: Weights, fixed: model.Numbers | None = None) -> Weights:
    """The likeliest numbers near `start`. Those in `fixed` stay, which is how a term is ablated.

    The loss asks that the scores' softmax picks the right picture and reading, and that a logistic
    curve of each score says whether its picture is right.
    """
    # SciPy's optimisers would add 140 MB to the install; Minuit adds 2.
    from iminuit import Minuit

    cues, terms = _padded([e.cues for e in examples]), _padded([e.terms for e in examples])
    absent = _padded([np.zeros(len(e.cues)) for e in examples], 1)
    is_right = _padded([e.is_right for e in examples]).astype(bool)
    stands_for = _padded([e.stands_for for e in examples])
    log_wrong = np.where(is_right, -1e4, np.log(stands_for + 1e-30))
    weight = stands_for * np.array([[e.weight] for e in examples], np.float32)
    known = [place for place, e in enumerate(examples) if e.reading is not None]
    readings = np.array([examples[place].reading for place in known], int)
    names = [name for name in START if name not in (fixed or {})]
    centre = np.array([start.numbers[name] for name in names])
    spread = np.array([_SPREAD[name] for name in names])

    def numbers(values: Floats) -> dict[str, float]:
        return {**start.numbers, **(fixed or {}), **dict(zip(names, values.tolist(), strict=False))}

    def loss(values: Floats) -> float:
        w, (slope, intercept) = numbers(values), values[-2:].astype(np.float32)
        evidence = model.evidence(model.log_prior(cues, w, absent), terms, w)
        scores = model.scores(evidence)
        wrong = logsumexp(scores + log_wrong, axis=1)[:, None]
        picking = np.logaddexp(0, wrong - scores) * is_right
        picking[known] += (scores[known] - evidence[known, readings]) * is_right[known]
        judging = np.logaddexp(0, np.where(is_right, -1, 1) * (slope * scores + intercept))
        misfit = (weight * (picking + judging)).sum(dtype=np.float64)
        return float(misfit + (((values[:-2] - centre) / spread) ** 2).sum() / 2)

    search = Minuit(loss, [*centre, 1, 0])
    search.errordef, search.errors = Minuit.LIKELIHOOD, [*spread / 10, 0.05, 0.2]
    search.precision = 1e-8  # The loss is summed from float32.
    search.strategy = 0  # No exact Hessian: the numbers' errors are not wanted.
    values = np.round(search.migrad().values, 4)
    return Weights(numbers(values), Logistic(*values[-2:].tolist()), rivals=start.rivals)


def _padded(arrays: Sequence[NDArray[np.generic]], value: float = 0) -> Floats:
    """Arrays of different shapes as one."""
    shape = np.max([array.shape for array in arrays], axis=0)
    stacked = np.full((len(arrays), *shape), value, np.float32)
    for place, array in enumerate(arrays):
        stacked[place][tuple(map(slice, array.shape))] = array
    return stacked

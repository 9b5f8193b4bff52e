"""Fits the method's numbers to questions whose right pictures are known."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from picsense.matching import model
from picsense.matching.terms import Query
from picsense.matching.weights import START, Logistic, Weights
from picsense.support.vectors import Floats, logsumexp, sigmoid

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
    shows_word: NDArray[np.bool_] | None = None
    """The pictures that are not the one described, but do show the word."""

    @classmethod
    def of(cls, query: Query, right: Floats, wrong: Floats, stands_for: Floats) -> "Example":
        return cls(
            query.prompts.cues,
            query.terms(np.concatenate([right, wrong])),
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
    neutral = [
        np.zeros(len(e.is_right)) if e.shows_word is None else e.shows_word for e in examples
    ]
    is_judged = 1 - _padded(neutral)
    known = [place for place, e in enumerate(examples) if e.reading is not None]
    readings = np.array([examples[place].reading for place in known], int)
    names = [name for name in START if name not in (fixed or {})]
    centre = np.array([start.numbers[name] for name in names])
    spread = np.array([_SPREAD[name] for name in names])

    def numbers(values: Floats) -> dict[str, float]:
        return {**start.numbers, **(fixed or {}), **dict(zip(names, values.tolist(), strict=False))}

    def loss_and_gradient(values: Floats) -> tuple[float, Floats]:
        w, (slope, intercept) = numbers(values), values[-2:].astype(np.float32)
        prior = model.log_prior(cues, w, absent)
        evidence = model.evidence(prior, terms, w)
        scores = model.scores(evidence)
        wrong = logsumexp(scores + log_wrong, axis=1)[:, None]
        picking = np.logaddexp(0, wrong - scores) * is_right
        picking[known] += (scores[known] - evidence[known, readings]) * is_right[known]
        logits = slope * scores + intercept
        judging = np.logaddexp(0, np.where(is_right, -logits, logits)) * is_judged
        distance = (values[:-2] - centre) / spread
        loss = (weight * (picking + judging)).sum(dtype=np.float64) + distance @ distance / 2

        # Back through the same steps.
        of_logits = weight * (sigmoid(logits) - is_right) * is_judged
        lost = weight * is_right * sigmoid(wrong - scores)
        of_scores = slope * of_logits - lost
        of_scores += lost.sum(axis=1, keepdims=True) * np.exp(scores + log_wrong - wrong)
        of_scores[known] += (weight * is_right)[known]
        of_evidence = of_scores[:, None] * np.exp(evidence - scores[:, None])
        of_evidence[known, readings] -= (weight * is_right)[known]
        of_prior = of_evidence.sum(axis=2)
        of_prior -= np.exp(prior) * of_prior.sum(axis=1, keepdims=True)
        of_cues, of_terms = np.tensordot(of_prior, cues, 2), np.tensordot(of_evidence, terms, 3)
        by_name = dict(zip((*model.CUES, *model.TERMS), (*of_cues, *of_terms), strict=True))
        of_numbers = np.array([by_name[name] for name in names]) + distance / spread
        return float(loss), np.array([*of_numbers, (of_logits * scores).sum(), of_logits.sum()])

    at = lru_cache(1)(lambda *values: loss_and_gradient(np.array(values)))
    search = Minuit(
        lambda values: at(*values)[0], np.array([*centre, 1, 0]), grad=lambda v: at(*v)[1]
    )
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

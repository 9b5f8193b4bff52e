"""Fits the weights of labels and of names, and predicts each question with its word held out.

A picture's odds are the sum of its links' odds, and of its pixels'. The loss asks that those odds
say whether it is right, and that a right picture comes first.
"""

import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from questions import Case
from scipy import sparse
from scipy.optimize import minimize

from picsense import Ranker
from picsense.matching import Matcher
from picsense.matching.constants import NO_EVIDENCE
from picsense.matching.evidence import Links
from picsense.matching.labels import LabelEvidence
from picsense.support.vectors import Floats, sigmoid

FOLDS = 5
TOLERABLE = 0.75  # How far a picture counts as right, if it would do but is not the word's own.
_DECAY, _GATED_DECAY = 0.05, 0.5  # A gate changes a weight only as far as its questions insist.
_LIKELIEST = 12  # Of the pictures that no name speaks for, so many are kept.


@dataclass(frozen=True)
class Example:
    case: Case
    links: Links
    places: list[int]
    """The pictures that are weighed."""
    base: Floats
    """Their log-odds without any link."""

    @property
    def fold(self) -> int:
        return zlib.crc32(self.case.question.word.encode()) % FOLDS


@dataclass(frozen=True)
class Outcome:
    """A question's first picture."""

    kind: str
    match: float
    is_wrong: bool
    is_right: bool
    has_right: bool


def example(case: Case, ranker: Ranker) -> Example:
    """Of labels if the candidates have them, and else of names and pixels."""
    question, candidates = replace(case.question, expects_pixels=False), case.candidates
    matcher = Matcher(question, ranker.tools(question.lang))
    if labels := candidates.labels:
        source = LabelEvidence(matcher.context)
        links = source.links(labels, source.likeness(labels))
        places = sorted({link.place for link in links.each})
        return Example(case, links, places, np.full(len(places), NO_EVIDENCE, float))
    scores, curve = matcher.pixels.of_likeliest(candidates)[0], matcher.weights.match
    links, _ = matcher.by_names(candidates, scores, curve)
    places = sorted({*(link.place for link in links.each), *np.argsort(-scores)[:_LIKELIEST]})
    return Example(case, links, places, curve.slope * scores[places] + curve.intercept)


class Problem:
    """A row for each link, and a column for each feature under each gate."""

    def __init__(self, examples: list[Example]) -> None:
        self.examples = examples = [each for each in examples if each.places]
        columns: dict[tuple[str, str], int] = defaultdict(lambda: len(columns))
        cells, offsets, pictures, start = [], [], [], 0
        for each in examples:
            gates = [(gate, value) for gate, value in each.links.gates.items() if value]
            for link in each.links.each:
                row = len(offsets)
                cells += [
                    (row, columns[name, gate], value * opening)
                    for name, value in link.features.items()
                    if value
                    for gate, opening in gates
                ]
                offsets.append(link.log_chance)
                pictures.append(start + each.places.index(link.place))
            start += len(each.places)
        rows, at, values = zip(*cells, strict=True)
        self.x, self.columns = sparse.csr_array((values, (rows, at)), dtype=float), list(columns)
        self.offsets, self.picture = np.array(offsets), np.array(pictures)
        self.base = np.exp(np.concatenate([each.base for each in examples]))
        self.question = np.repeat(range(len(examples)), [len(e.places) for e in examples])
        self.target, self.weight = np.hstack([_targets(each) for each in examples])

    def odds(self, w: Floats) -> tuple[Floats, Floats]:
        """Of each link, and of each picture."""
        links = np.exp(np.clip(self.offsets + self.x @ w, -60, 30))
        return links, self.base + np.bincount(self.picture, links, len(self.base))

    def fit(self, used: NDArray[np.bool_], start: Floats | None = None) -> Floats:
        """On the questions that are `used`."""
        weight, is_right, question = (
            self.weight * used[self.question],
            self.target == 1,
            self.question,
        )
        has_right = (np.bincount(question, is_right) > 0) * used
        decay = np.array([_DECAY if gate == "always" else _GATED_DECAY for _, gate in self.columns])

        def loss(w: Floats) -> tuple[float, Floats]:
            links, odds = self.odds(w)
            value = weight @ (np.log1p(odds) - self.target * np.log(odds))
            slope = weight * (1 / (1 + odds) - self.target / odds)
            every, right = (
                np.bincount(question, odds * each) + 1e-30 for each in (weight, weight * is_right)
            )
            value += has_right @ np.log(every / right)
            slope += weight * (
                (has_right / every)[question] - is_right * (has_right / right)[question]
            )
            return value + decay @ w**2, (links * slope[self.picture]) @ self.x + 2 * decay * w

        if start is None:
            start = np.array([-3.0 * (each == ("a link", "always")) for each in self.columns])
        return minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x

    @cached_property
    def _fitted(self) -> Floats:
        return self.fit(np.ones(len(self.examples), bool))

    def held_out(self) -> list[Outcome]:
        """Each question by weights that were fitted without its word."""
        folds, log_odds = np.array([each.fold for each in self.examples]), np.zeros(len(self.base))
        for fold in range(FOLDS):
            own = (folds == fold)[self.question]
            log_odds[own] = np.log(self.odds(self.fit(folds != fold, self._fitted))[1][own])
        starts = np.flatnonzero(np.diff(self.question, prepend=-1))
        outcomes = []
        for each, start in zip(self.examples, starts, strict=True):
            first = start + log_odds[start : start + len(each.places)].argmax()
            target, match = self.target[first], float(sigmoid(log_odds[first]))
            outcomes.append(
                Outcome(each.case.kind, match, not target, target == 1, bool(each.case.right))
            )
        return outcomes

    def weights(self) -> dict[str, dict[str, float]]:
        """By feature and gate, from all the questions."""
        found: dict[str, dict[str, float]] = defaultdict(dict)
        for (name, gate), value in sorted(zip(self.columns, self._fitted.tolist(), strict=True)):
            if abs(value) >= 0.005:
                found[name][gate] = round(value, 2)
        return dict(found)


def _targets(each: Example) -> Floats:
    """Two rows: how right each picture is, and its weight. Twins count as one picture."""
    case = each.case
    targets = [1 if p in case.right else TOLERABLE * (p in case.tolerable) for p in each.places]
    keys = [
        (case.family(place), target) for place, target in zip(each.places, targets, strict=True)
    ]
    twins = Counter(keys)
    return np.array([targets, [case.weight / twins[key] for key in keys]])


def report(title: str, outcomes: list[Outcome], sure: float, offered: float) -> None:
    print(f"{title}, with each word held out:")
    print(f"{'':24} questions  shown  of those wrong  wrong and sure  found of the right")
    for kind in sorted({each.kind for each in outcomes}):
        own = [each for each in outcomes if each.kind == kind]
        shown = [each for each in own if each.match >= offered]
        shares = [
            len(shown) / len(own),
            np.mean([each.is_wrong for each in shown] or 0),
            np.mean([each.is_wrong and each.match >= sure for each in shown] or 0),
            np.mean([e.is_right and e.match >= offered for e in own if e.has_right] or 0),
        ]
        print(f"{kind:24} {len(own):9}" + "".join(f"{each:14.1%}" for each in shares))

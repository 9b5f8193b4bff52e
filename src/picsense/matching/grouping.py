"""Which of a word's senses the pictures that fit it show."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from picsense.matching.judging import Judge, Judgement
from picsense.matching.readings import Readings, describe
from picsense.matching.verdict import Verdict
from picsense.protocol import Tools
from picsense.support.vectors import Floats, softmax

_USUAL = 0.1  # A sense of this chance or more counts in full.


class EverySense(Judge):
    """Asks for each of a word's usual senses in its own right, as if it were the only one."""

    def _weighed(self, readings: Readings, tools: Tools) -> tuple[Readings, Floats]:
        _, prior = super()._weighed(readings, tools)
        is_listed = np.array([reading.sense is not None for reading in readings.each])
        each = [
            replace(r, text=describe(r.sense, readings.word, tools.lexicon)) if r.sense else r
            for r in readings.each
        ]
        prior = np.where(is_listed, np.minimum(prior - np.log(_USUAL), 0), prior)
        return replace(readings, each=each), prior


@dataclass(frozen=True)
class Grouping:
    readings: list[list[int]]
    """For each group: its reading, then those that no picture tells from it."""
    places: NDArray[np.integer]
    """The candidates that fit."""
    probability: Floats
    """Groups × places."""


def group(judge: Judge, judged: Judgement) -> Grouping:
    """A sense gets a group if some picture surely shows it, and shows no larger group's sense."""
    curve, places, evidence = judge.weights.match, judged.places, judged.evidence
    if judged.match is not None:
        fit = Verdict.of(judged.match).fits[places]
        places, evidence = places[fit], evidence[:, fit]
    if not len(places):
        return Grouping([], places, evidence[:0])

    def shown(scores: Floats) -> NDArray[np.bool_]:
        """Which of those that fit the word would fit by these scores."""
        if curve is None:
            return np.asarray(scores >= evidence.max(axis=0))
        return Verdict.of(curve.chance(scores)).fits

    share = softmax(evidence)
    is_likely = share >= share.max(axis=0) / 2
    heads: list[int] = []
    covered = np.zeros(len(places), bool)
    for reading in np.argsort(-share.sum(axis=1) * np.exp(judge.prior), kind="stable").tolist():
        own = shown(evidence[reading])
        if not heads or (own & is_likely[reading] & ~covered).any():
            heads.append(reading)
            covered |= own

    groups = [[head] for head in heads]
    for reading in sorted(set(range(len(share))) - set(heads)):
        if (alike := shown(evidence[reading]) & covered).any():
            groups[int(share[heads][:, alike].sum(axis=1).argmax())].append(reading)
    # A picture that is only likely to be of senses with no group belongs in none.
    kept = covered | is_likely[heads].any(axis=0)
    return Grouping(groups, places[kept], softmax(evidence[heads][:, kept]))

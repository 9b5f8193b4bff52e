"""Holds against each picture what a search says that it must not show."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from picsense.matching.verdict import Mask, Verdict, log_odds_of
from picsense.protocol import Scores
from picsense.support.vectors import Floats, sigmoid


class Judged(NamedTuple):
    scores: Scores
    verdict: Verdict | None
    is_unwanted: Mask
    """Whether a picture surely shows something that is not wanted."""

    @classmethod
    def of(cls, scores: Scores) -> "Judged":
        match = scores.match
        verdict = None if match is None else Verdict.of(np.asarray(match), scores.is_labelled)
        return cls(scores, verdict, np.zeros(len(scores.logits), bool))

    def without(self, unwanted: Scores) -> "Judged":
        """A picture loses by how much more it shows the unwanted thing than its peers do.

        Its peers are those that may fit: every dog is more like a poodle than most photos are.
        It cannot fit if it may show that thing, and is ruled out if it surely does.
        """
        scores, verdict, shown = self.scores, self.verdict, Judged.of(unwanted).verdict
        peers = verdict.may_fit if verdict and not verdict.none_fits else slice(None)
        scores = replace(scores, logits=scores.logits - _excess(unwanted.logits, peers))
        is_unwanted = self.is_unwanted | shown.fits if shown else self.is_unwanted
        if not (verdict and shown) or scores.match is None or unwanted.match is None:
            return Judged(scores, verdict, is_unwanted)
        match = sigmoid(log_odds_of(scores.match) - _excess(log_odds_of(unwanted.match), peers))
        match = np.minimum(match, 1 - unwanted.match)
        fits = verdict.fits & Verdict.of(match, scores.is_labelled).fits & ~shown.may_fit
        verdict = replace(verdict, fits=fits, may_fit=verdict.may_fit & ~shown.fits)
        return Judged(replace(scores, match=match), verdict, is_unwanted)


def _excess(values: Floats, peers: Mask | slice) -> Floats:
    return np.maximum(values - np.median(values[peers]), 0, dtype=np.float32)

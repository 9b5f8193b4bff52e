"""The one rule for what fits, from the candidates' `match`.

Among many pictures one looks right by accident, but seldom do several. So the odds that the k-th
best of n pictures needs rise with n and fall with k, as in the e-BH procedure (Wang and Ramdas,
2022). A label is no accident, so what a labelled picture needs is the same in any folder.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from picsense.matching import constants
from picsense.matching.weights import Thresholds, shared_fit
from picsense.support.vectors import Floats

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Verdict:
    fits: Mask
    """For each candidate."""
    may_fit: Mask
    """Those that fit are among them."""
    is_worth_a_card: bool
    """A search lists all that may fit. A card has one picture, so it asks for more."""

    @classmethod
    def of(
        cls, match: Floats, is_labelled: Mask | None = None, thresholds: Thresholds | None = None
    ) -> "Verdict":
        t = thresholds or shared_fit().thresholds
        if is_labelled is None:
            return cls(*_in_a_crowd(match, t))
        fits, may_fit = (match >= each for each in t.labelled)
        fits[~is_labelled], may_fit[~is_labelled], is_likely = _in_a_crowd(match[~is_labelled], t)
        return cls(fits, may_fit, is_likely or bool(may_fit[is_labelled].any()))

    @property
    def none_fits(self) -> bool:
        return not self.may_fit.any()

    @property
    def unsure(self) -> bool:
        return bool(self.may_fit.any() and not self.fits.any())


def log_odds_of(match: Floats) -> Floats:
    log_odds: Floats = np.log(match + 1e-30) - np.log1p(1e-7 - match)
    return log_odds


def _in_a_crowd(match: Floats, thresholds: Thresholds) -> tuple[Mask, Mask, bool]:
    """Which fit, which may fit, and whether the best is worth a card."""
    log_odds = log_odds_of(match)
    fits = _passing(log_odds, thresholds.sure)
    if fits.any():  # The thing is there, so a picture that is nearly as good is no accident.
        least, behind = thresholds.beside_a_fit
        fits |= log_odds >= max(least, log_odds.max() - behind)
    may_fit = fits | _passing(log_odds, thresholds.possible)
    return fits, may_fit, bool((fits | may_fit & _passing(log_odds, thresholds.card)).any())


def _passing(log_odds: Floats, rule: Sequence[float]) -> Mask:
    """The best k, for the largest k whose k-th best has the log-odds that it needs."""
    constant, for_size, for_company = rule
    fewest, most = constants.CROWD
    first = constant + for_size * np.log(np.clip(len(log_odds), fewest, most) / constants.ONE_IN)
    best = -np.sort(-log_odds[log_odds >= first - for_company * np.log(constants.COMPANY)])
    # In a larger folder than `most`, it takes as many more pictures to be company.
    company = np.arange(1, len(best) + 1) * min(most / max(len(log_odds), 1), 1)
    passing = best[best >= first - for_company * np.log(company.clip(1, constants.COMPANY))]
    return log_odds >= float(passing.min(initial=np.inf))

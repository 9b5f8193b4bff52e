"""The one rule for what fits, from the candidates' `match`.

Among many pictures one looks right by accident, but seldom do several. So the odds that the k-th
best of n pictures needs go with n / k, as in the e-BH procedure (Wang and Ramdas, 2022).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from picsense.support.vectors import Floats

ONE_IN = 100
"""`match` is the chance for a picture from a folder in which one in this many shows the thing."""

# The odds needed for one picture in ONE_IN, and the range of n / k over which they move.
SURE = 0.26, (230, 800)
POSSIBLE = 0.16, (27, 500)
_NEARLY = 8  # Times lower odds than the best picture's.

_Rule = tuple[float, tuple[int, int]]


@dataclass(frozen=True)
class Verdict:
    fits: NDArray[np.bool_]
    """For each candidate."""
    none_fits: bool
    unsure: bool

    @classmethod
    def of(cls, match: Floats) -> "Verdict":
        fits, may_fit = _passing(match, SURE), _passing(match, POSSIBLE).any()
        if fits.any():  # The thing is there, so a picture that is nearly as good is no accident.
            best = float(match.max())
            fits |= match >= max(_needed(SURE, 0), best / (best + _NEARLY * (1 - best)))
        return cls(fits, not may_fit, bool(may_fit and not fits.any()))


def _passing(match: Floats, rule: _Rule) -> NDArray[np.bool_]:
    best = -np.sort(-match[match >= _needed(rule, 0)])
    passing = best[best >= _needed(rule, len(match) / np.arange(1, len(best) + 1))]
    return match >= float(passing.min(initial=np.inf))


def _needed(rule: _Rule, one_in: Any) -> Any:
    odds = rule[0] * np.clip(one_in, *rule[1]) / ONE_IN
    return odds / (1 + odds)

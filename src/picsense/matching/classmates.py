"""The evidence of a class's other pictures: a picture's likeness to them, and its weight."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

import numpy as np

from picsense.matching.constants import (
    CLASSMATES_PRIOR,
    CLASSMATES_WEIGHTS,
    LABEL_NOISE,
    NAMES_WEIGHTS,
    UNSEEN_CLASSMATES,
)
from picsense.matching.evidence import Places
from picsense.protocol import Candidates
from picsense.support.vectors import Floats, softmax, unit, unpack

_BLOCK = 1024  # Pictures that are unpacked at once.


class Classmates:
    """Each class's mean picture. Identical pictures count once, and never for themselves."""

    def __init__(self, members: Sequence[Places], candidates: Candidates) -> None:
        self._candidates = candidates
        self._holders: dict[bytes, list[int]] = defaultdict(list)
        distinct = [{candidates.digests[place]: place for place in each} for each in members]
        for number, by_digest in enumerate(distinct):
            for digest in by_digest:
                self._holders[digest].append(number)
        parts = [blocks(np.array([*each.values()])) for each in distinct]
        total = sum(unpack(candidates.vectors[b]).sum(axis=0) for each in parts for b in each)
        self._mean = total / sum(map(len, distinct))
        self._sums = np.stack([sum(self._centred(b).sum(axis=0) for b in each) for each in parts])
        self._squares = np.square(self._sums).sum(axis=1, keepdims=True)

    def likeness(self, places: Places) -> Floats:
        """Classes × places: the cosine with the class's other pictures, shrunk if they are few."""
        products = self._sums @ self._centred(places).T
        squares = np.repeat(self._squares, len(places), axis=1)
        for column, place in enumerate(places):
            for row in self._holders[self._candidates.digests[place]]:
                squares[row, column] += 1 - 2 * products[row, column]
                products[row, column] -= 1
        likeness: Floats = products / np.sqrt(squares.clip(0) + UNSEEN_CLASSMATES)
        return likeness

    def _centred(self, places: Places) -> Floats:
        return unit(unpack(self._candidates.vectors[places]) - self._mean)


def fitted_weights(log_odds: Floats, likeness: Floats) -> tuple[float, float]:
    """The weights of the names' log-odds and of the likeness that best predict a set's own labels.

    Both are classes × pictures, with a picture's own class first. Classmates count for little
    where the encoder knows the names well, and for most where it does not.
    """

    def log_posterior(weights: tuple[float, float]) -> float:
        for_names, for_classmates = weights
        own = softmax(for_names * log_odds + for_classmates * likeness)[0]
        fit = np.log((1 - LABEL_NOISE) * own + LABEL_NOISE / len(log_odds)).sum()
        strength, scale = CLASSMATES_PRIOR
        return float(fit - strength * ((for_names - 1) ** 2 + (for_classmates / scale) ** 2))

    return max(product(NAMES_WEIGHTS, CLASSMATES_WEIGHTS), key=log_posterior)


def blocks(places: Places) -> list[Places]:
    return np.split(places, range(_BLOCK, len(places), _BLOCK))

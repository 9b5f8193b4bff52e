"""What each source of evidence gives the matcher, and how they add up."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsense.language.text import Span
from picsense.lexicon import Sense
from picsense.support.vectors import Floats

Places = NDArray[np.intp]
"""Positions among the candidates."""
Features = dict[str, float]

NEVER = -1e4
"""Stands for the log of 0, and keeps sums finite."""


@dataclass(frozen=True)
class Evidence:
    """log P(sense | context) + the log-odds that the picture shows that sense."""

    senses: list[Sense | None]
    """None is a sense that the lexicon lacks, or no sense at all."""
    places: Places
    values: Floats
    """Senses × places."""

    @classmethod
    def sum(cls, parts: Sequence["Evidence"]) -> "Evidence":
        """Where several parts speak of one sense and picture, their odds add up."""
        if len(parts) == 1:
            return parts[0]
        senses = list(dict.fromkeys(sense for part in parts for sense in part.senses))
        places = np.unique(np.concatenate([part.places for part in parts]))
        values = np.full((len(senses), len(places)), NEVER, np.float32)
        for part in parts:
            rows = np.array([senses.index(sense) for sense in part.senses], np.intp)
            np.logaddexp.at(values, np.ix_(rows, np.searchsorted(places, part.places)), part.values)
        return cls(senses, places, values)


class Link(NamedTuple):
    """One reason to think that a picture shows a sense: one of its labels, or one of its names."""

    place: int
    sense: Sense | None
    log_chance: float
    """Of the sense, from the context."""
    features: Features
    keyword: str = ""
    """The name or keyword that ties the picture to the question."""
    span: Span | None = None
    """Where the phrase has that keyword, if it is more than the word: "wash my hands"."""


@dataclass(frozen=True)
class Links:
    each: list[Link]
    gates: Features
    """What kind of question it is. A feature has a weight for each gate, and they add up."""

    def log_odds(self, weights: Mapping[str, Mapping[str, float]]) -> Floats:
        """For each link. `weights` are by feature, and then by gate."""
        gates = [(gate, value) for gate, value in self.gates.items() if value]
        w = {name: _dot(gates, by_gate) for name, by_gate in weights.items()}
        odds = [link.log_chance + _dot(link.features.items(), w) for link in self.each]
        return np.array(odds, np.float32)

    def evidence(self, values: Floats) -> Evidence:
        """From a value for each link."""
        senses = list(dict.fromkeys([*(link.sense for link in self.each), None]))
        rows = {sense: row for row, sense in enumerate(senses)}
        own = np.array([link.place for link in self.each], np.intp)
        places, columns = np.unique(own, return_inverse=True)
        table = np.full((len(senses), len(places)), NEVER, np.float32)
        at = np.array([rows[link.sense] for link in self.each], np.intp)
        np.logaddexp.at(table, (at, columns), values)
        return Evidence(senses, places, table)


def _dot(values: Iterable[tuple[str, float]], weights: Mapping[str, float]) -> float:
    return sum(value * weights.get(name, 0) for name, value in values if value)

"""Scores a folder for a question, comparing with the rivals only the pictures that need it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from picsense.matching import model
from picsense.matching.evidence import Search
from picsense.matching.readings import MAX_SENSES, Readings
from picsense.matching.weights import weights_of
from picsense.protocol import Candidates, Question, Tools
from picsense.support.parallel import cores, thread_map
from picsense.support.vectors import Floats, unpack

# A picture takes as long to compare with the rivals as 500 do with the question. So in a large
# folder the likeliest are taken in blocks, until a whole block is hopeless.
_ALL_AT_ONCE, _BLOCK, _MOST = 256, 64, 10_000
_HOPELESS = 0.01
_IN_TURN = 8  # Blocks. Most searches end within them; the others go on on all cores.


@dataclass(frozen=True)
class Judgement:
    scores: Floats
    match: Floats | None
    places: NDArray[np.integer]
    """The candidates that were compared with the rivals. The others' scores are estimates."""
    terms: Floats
    evidence: Floats
    """Readings × places."""
    named: dict[int, tuple[float, str | None]] = field(default_factory=dict)
    """By column, what names added to the score, and the name that counted most."""


class Judge:
    def __init__(self, question: Question, tools: Tools, senses: int = MAX_SENSES) -> None:
        self.weights = weights_of(tools).checked_in(question.lang)
        readings = Readings.of(question, tools, self.weights.numbers, senses)
        self.readings, self.prior = self._weighed(readings, tools)
        self.search = Search.of(self.readings, self.weights.rivals, tools)

    def _weighed(self, readings: Readings, tools: Tools) -> tuple[Readings, Floats]:
        return readings, model.log_prior(readings.cues, self.weights.numbers)

    def __call__(self, candidates: Candidates, doubt: float = 0) -> Judgement:
        """`doubt` will be added to every score, so more pictures are hopeless."""
        w, curve, count = self.weights.numbers, self.weights.match, len(candidates.vectors)
        if count <= _ALL_AT_ONCE:
            scores, blocks = np.zeros(count, np.float32), [np.arange(count)]
        else:
            scores = model.scores(self.prior[:, None] + candidates.similarity(self.search.rough(w)))
            order = np.argpartition(-scores, min(count, _MOST) - 1)[:_MOST]
            order = order[np.lexsort((order, -scores[order]))]
            blocks = np.split(order, range(_BLOCK, len(order), _BLOCK))

        done = []
        for terms in self._terms(candidates, blocks):
            done.append(terms)
            exact = model.scores(model.evidence(self.prior, terms, w))
            if curve is None or curve.chance(exact.max() + doubt) < _HOPELESS:
                break
        places, terms = np.concatenate(blocks[: len(done)]), np.concatenate(done, axis=1)
        evidence = model.evidence(self.prior, terms, w)
        scores += np.mean(exact - scores[blocks[len(done) - 1]])
        scores[places] = model.scores(evidence)
        return Judgement(scores, curve.chance(scores) if curve else None, places, terms, evidence)

    def _terms(
        self, candidates: Candidates, blocks: Sequence[NDArray[np.intp]]
    ) -> Iterator[Floats]:
        def of(block: NDArray[np.intp]) -> Floats:
            return self.search.terms(unpack(candidates.vectors[block]))

        yield from map(of, blocks[:_IN_TURN])
        if rest := blocks[_IN_TURN:]:
            yield from thread_map(of, rest, cores())

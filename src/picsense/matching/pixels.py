"""The evidence of the pixels: each picture's likeness to each sense, against the rivals'."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from picsense.matching import constants, model
from picsense.matching.evidence import Evidence, Places
from picsense.matching.prompts import Prompts, describe
from picsense.matching.readings import Readings
from picsense.matching.terms import Query
from picsense.matching.weights import Weights
from picsense.protocol import Candidates, Question, Tools
from picsense.support.parallel import cores, thread_map
from picsense.support.vectors import Floats, unpack

_IN_TURN = 8  # Blocks. Most searches end within them; the others go on on all cores.


class Pixels:
    """Scores are in the encoder's own scale, which `weights.match` turns into chances."""

    def __init__(
        self,
        question: Question,
        readings: Readings,
        tools: Tools,
        weights: Weights,
        each_sense: bool = False,
    ) -> None:
        """With `each_sense`, twice as many senses are weighed, each as if it were the only one."""
        most = constants.MOST_SENSES * (1 + each_sense)
        self._weights = weights
        prompts = Prompts.of(question, readings, tools, weights.numbers, most)
        self.prior = model.log_prior(prompts.cues, weights.numbers)
        """log P(sense | context, a picture is wanted), for each prompt."""
        self.prior += np.log(max(1 - readings.no_sense, constants.UNLIKELY_SENSE))
        if each_sense:
            prompts, self.prior = _apart(prompts, self.prior, tools)
        self.query = Query.of(prompts, weights.rivals, tools)
        self.senses = [prompt.sense for prompt in prompts.each]

    def of_likeliest(self, candidates: Candidates) -> tuple[Floats, Evidence]:
        """Every candidate's score, and the evidence of those that were compared with the rivals.

        The other scores are estimates.
        """
        count, curve = len(candidates.vectors), self._weights.match
        if count <= constants.COMPARED_AT_ONCE:
            evidence = self.of(candidates, np.arange(count))
            return model.scores(evidence.values), evidence
        rough = candidates.similarity(self.query.rough(self._weights.numbers))
        scores = model.scores(self.prior[:, None] + rough)
        most = min(count, constants.MOST_COMPARED)
        order = np.argpartition(-scores, most - 1)[:most]
        blocks = _blocks(order[np.lexsort((order, -scores[order]))], constants.BLOCK)
        done = []
        for values in self._values(candidates, blocks):
            done.append(values)
            exact = model.scores(values)
            if curve is None or curve.chance(exact.max()) < constants.HOPELESS:
                break
        places, values = np.concatenate(blocks[: len(done)]), np.hstack(done)
        scores += np.mean(exact - scores[blocks[len(done) - 1]])
        scores[places] = model.scores(values)
        return scores, Evidence(self.senses, places, values)

    def of(self, candidates: Candidates, places: Places) -> Evidence:
        """The evidence of these candidates, each compared with the rivals."""
        blocks = _blocks(places, constants.COMPARED_AT_ONCE)
        return Evidence(self.senses, places, np.hstack([*self._values(candidates, blocks)]))

    def terms(self, candidates: Candidates, place: int) -> dict[str, float]:
        """What each term of the formula adds to a picture's score, for its likeliest sense."""
        w, terms = self._weights.numbers, self.query.terms(unpack(candidates.vectors[[place]]))
        values = model.evidence(self.prior, terms, w)
        named = zip(model.TERMS, terms[values.argmax(), 0].tolist(), strict=True)
        added = {_short(term): w[term] * value for term, value in named if value and w[term]}
        return added | {"context": model.scores(values).item() - sum(added.values())}

    def _values(self, candidates: Candidates, blocks: Sequence[Places]) -> Iterator[Floats]:
        def of(block: Places) -> Floats:
            terms = self.query.terms(unpack(candidates.vectors[block]))
            return model.evidence(self.prior, terms, self._weights.numbers)

        yield from map(of, blocks[:_IN_TURN])
        if rest := blocks[_IN_TURN:]:
            yield from thread_map(of, rest, cores())


def _apart(prompts: Prompts, prior: Floats, tools: Tools) -> tuple[Prompts, Floats]:
    """Each sense is described with its word, and a usual one is taken as certain."""
    each = [
        replace(p, text=describe(p.sense, prompts.word, tools.lexicon)) if p.sense else p
        for p in prompts.each
    ]
    is_listed = np.array([prompt.sense is not None for prompt in each])
    raised = np.minimum(prior - np.log(constants.USUAL_SENSE), 0)
    return replace(prompts, each=each), np.where(is_listed, raised, prior).astype(np.float32)


def _short(term: str) -> str:
    """Without what was asked, which is the same for all of a question's terms."""
    return term if term.startswith("scene") else term.partition(": ")[2]


def _blocks(places: Places, size: int) -> list[Places]:
    return np.split(places, range(size, len(places), size))

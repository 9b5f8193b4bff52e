"""The evidence of the pixels: each picture's likeness to each sense, against the rivals'."""

from dataclasses import replace

import numpy as np

from picsense.matching import constants, model
from picsense.matching.evidence import Evidence, Places
from picsense.matching.prompts import Prompts, describe
from picsense.matching.readings import Readings
from picsense.matching.terms import Query
from picsense.matching.weights import Options, Weights, weights_of
from picsense.protocol import Candidates, Question, Tools
from picsense.support.parallel import cores, thread_map
from picsense.support.vectors import Floats, unpack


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
        """Every candidate's score, and the evidence of the likeliest `MOST_SCORED`.

        The other scores are estimates, which leave the rivals out.
        """
        count, most = len(candidates.vectors), constants.MOST_SCORED
        if count <= most:
            evidence = self.of(candidates, np.arange(count))
            return model.scores(evidence.values), evidence
        rough = candidates.similarity(self.query.rough(self._weights.numbers))
        scores = model.scores(self.prior[:, None] + rough)
        evidence = self.of(candidates, np.sort(np.argpartition(-scores, most - 1)[:most]))
        exact, estimated = model.scores(evidence.values), scores[evidence.places]
        weakest = np.argsort(estimated)[: constants.COMPARED_AT_ONCE]  # Most like the rest.
        scores += np.mean(exact[weakest] - estimated[weakest])
        scores[evidence.places] = exact
        return scores, evidence

    def of(self, candidates: Candidates, places: Places) -> Evidence:
        """The evidence of these candidates."""
        rivals = self._weights.rivals
        totals = rivals.totals(candidates, self.query.logit_scale) if rivals else None

        def values(block: Places) -> Floats:
            pictures = unpack(candidates.vectors[block])
            terms = self.query.terms(pictures, None if totals is None else totals[block])
            return model.evidence(self.prior, terms, self._weights.numbers)

        size = constants.COMPARED_AT_ONCE if totals is None else constants.SCORED_AT_ONCE
        blocks = np.split(places, range(size, len(places), size))
        each = thread_map(values, blocks, cores()) if blocks[1:] else map(values, blocks)
        return Evidence(self.senses, places, np.hstack([*each]))

    def terms(self, candidates: Candidates, place: int) -> dict[str, float]:
        """What each term of the formula adds to a picture's score, for its likeliest sense."""
        w, terms = self._weights.numbers, self.query.terms(unpack(candidates.vectors[[place]]))
        values = model.evidence(self.prior, terms, w)
        named = zip(model.TERMS, terms[values.argmax(), 0].tolist(), strict=True)
        added = {_short(term): w[term] * value for term, value in named if value and w[term]}
        return added | {"context": model.scores(values).item() - sum(added.values())}


def prepare_index(candidates: Candidates, tools: Tools[Options]) -> None:
    """Have a large folder's index keep what its first search would otherwise wait for."""
    if len(candidates.vectors) > constants.MOST_SCORED and (rivals := weights_of(tools).rivals):
        rivals.totals(candidates, tools.logit_scale)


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

"""One class of a data set: the sense that its pictures give its name, and how each shows it."""

from dataclasses import dataclass, replace
from math import log

import numpy as np

from picsense.lexicon import Lexicon, Sense
from picsense.matching import model
from picsense.matching.constants import MAY_SHOW, USUAL_SENSE
from picsense.matching.evidence import NEVER, Places
from picsense.matching.pixels import Pixels
from picsense.matching.readings import Readings, is_thing
from picsense.matching.weights import weights_of
from picsense.protocol import Candidates, Question, Tools
from picsense.support.vectors import Floats, logsumexp, softmax


class BySense:
    """A question's log-odds for each of its word's senses, as if that were the only one."""

    def __init__(self, question: Question, tools: Tools) -> None:
        self._weights, readings = weights_of(tools), Readings.of(question, tools)
        if question.sense:  # The word's other senses are still what a stray may show.
            others = dict.fromkeys(filter(is_thing, readings.ruled_out), log(USUAL_SENSE))
            readings = replace(readings, chances=readings.chances | others, ruled_out=[])
        self._pixels = Pixels(question, readings, tools, self._weights, each_sense=True)
        self.senses = self._pixels.senses
        self.prior = model.log_prior(self._pixels.query.prompts.cues, self._weights.numbers)[
            :, None
        ]
        """log P(sense | the word alone), as a column."""

    def __call__(self, candidates: Candidates, places: Places) -> Floats:
        """Senses × places."""
        assert self._weights.match
        scores = self._pixels.of(candidates, places).values - self._pixels.prior[:, None]
        return self._weights.match.log_odds(scores)

    def direction(self, sense: Sense | None) -> Floats:
        """A vector whose product with a picture is its log-odds, but for the rivals' part."""
        assert self._weights.match
        rough = self._pixels.query.rough(self._weights.numbers)
        vector: Floats = self._weights.match.slope * rough[self.senses.index(sense)]
        return vector


@dataclass(frozen=True)
class SettledClass:
    question: Question
    sense: Sense | None
    """None if the lexicon lacks what its pictures show."""
    direction: Floats
    log_odds: Floats
    """For each of its pictures."""
    homonyms: list[Sense | None]
    homonym_log_odds: Floats
    """For each of its pictures, the best of the word's unrelated senses, and its log-odds."""
    is_private: bool
    """Whether its name is no word and says nothing of its pictures, as a person's or a code."""

    @classmethod
    def of(
        cls, question: Question, places: Places, candidates: Candidates, tools: Tools
    ) -> "SettledClass":
        by_sense = BySense(question, tools)
        senses, log_odds = by_sense.senses, by_sense(candidates, places)
        sense = question.sense or _elected(log_odds, by_sense.prior, senses)
        own = log_odds[senses.index(sense)].copy()
        log_odds[[not _is_homonym(each, sense, tools.lexicon) for each in senses]] = NEVER
        homonyms = [senses[row] for row in log_odds.argmax(axis=0)]
        is_private = not any(senses) and bool(np.median(own) < MAY_SHOW)
        direction = by_sense.direction(sense)
        return cls(question, sense, direction, own, homonyms, log_odds.max(axis=0), is_private)


def _elected(log_odds: Floats, prior: Floats, senses: list[Sense | None]) -> Sense | None:
    """Each picture that may show the word votes for its senses. With no votes, the name decides."""
    evidence = log_odds + prior
    voters = logsumexp(evidence) >= MAY_SHOW
    votes = softmax(evidence[:, voters] if voters.any() else prior).sum(axis=1)
    # No listed sense is right only if the unlisted one outweighs them all.
    is_listed = np.array([sense is not None for sense in senses])
    standing = is_listed if votes[is_listed].sum() > votes[~is_listed].sum() else ~is_listed
    return senses[int((votes * standing).argmax())]


def _is_homonym(other: Sense | None, own: Sense | None, lexicon: Lexicon) -> bool:
    """Whether it is another thing altogether: not a verb, say, nor a kind of the same."""
    if other is None or own is None or not is_thing(other):
        return False
    is_above = other.id in {own.id, *lexicon.ancestors(own)}
    return not is_above and own.id not in lexicon.ancestors(other)

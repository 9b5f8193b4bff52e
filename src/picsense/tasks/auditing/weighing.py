"""Weighs each picture's class against what else it could be, with the `sense` method's model.

The model gives the odds that a picture shows a sense rather than some everyday thing. A data set
adds two likelier rivals: the word's other senses, and the other classes. With the odds of the
better of those, a picture's `match` is own / (1 + own + other).
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsense.disambiguation.prior import THINGS
from picsense.errors import InputError
from picsense.lexicon import Lexicon, Sense
from picsense.matching import Matcher, model
from picsense.matching.pixels import Pixels as Judge
from picsense.matching.verdict import Verdict
from picsense.matching.weights import Logistic, weights_of
from picsense.protocol import Question, Tools
from picsense.questions import USER_SENSE
from picsense.support import progress
from picsense.support.parallel import cores, thread_map
from picsense.support.vectors import (
    Floats,
    Packed,
    Rows,
    cosines,
    logsumexp,
    sigmoid,
    softmax,
    unpack,
)

Places = NDArray[np.intp]

# Below what "none fits" needs, since someone has said that the picture belongs. It flags
# under 2% of the good photos in kinds/.
_STRAY_MATCH = 0.01
_BLOCK = 1024  # Pictures that are compared with the rivals at once.
_SAMPLE = 64  # Enough to tell whether most of a folder fits its name.
# Homonyms' descriptions differ by 11 logits or more on a photo of one; near-synonyms' by up to 8.
# At half, the line for a stray runs between the two.
_DESCRIPTIONS_WEIGHT = 0.5
# Some names score low on all their pictures, as a syringe is small in most. This share of a
# folder's median is put down to its name. Of none, half and all, half did best on kinds/.
_NAMES_SHARE = 0.5


class Named(NamedTuple):
    """A sense, with the word by which a folder or a rival calls it."""

    word: str
    sense: Sense


@dataclass(frozen=True)
class Class:
    question: Question
    places: Places
    senses: list[Sense | None]
    """Of its word's readings."""
    taken: int
    vector: Floats
    """Its product with a picture is the score, roughly."""
    own: Floats
    """Each picture's log odds."""
    other: Floats
    """And its best log odds for another of the word's senses, which is `other_sense`."""
    other_sense: Places

    @property
    def sense(self) -> Sense | None:
        return self.senses[self.taken]

    def named(self, reading: int | None = None) -> Named:
        word, sense = self.question.word, self.senses[self.taken if reading is None else reading]
        return Named(word, sense or Sense(USER_SENSE, (word,), "in a sense that the lexicon lacks"))


@dataclass(frozen=True)
class Suspect:
    place: int
    filed_as: Named
    looks_like: Named | None
    match: float


def _judge(question: Question, tools: Tools) -> Judge:
    return Matcher(question, tools).pixels


def calibration(tools: Tools) -> Logistic:
    if curve := weights_of(tools).match:
        return curve
    raise InputError(
        f"The model {tools.encoder.name} is not calibrated, so it cannot say that a picture does "
        "not belong. Use the default model, or give --weights from `picsense fit`."
    )


def mostly_fit(question: Question, vectors: Rows, places: Sequence[int], tools: Tools) -> bool:
    judge = _judge(question, tools)
    sample = np.array(places[:: max(len(places) // _SAMPLE, 1)])
    odds = logsumexp(_log_odds(judge, vectors, sample, tools) + judge.prior[:, None])
    return bool(_passes(odds, _fits).mean() >= 0.5)


def classes(asked: Sequence[tuple[Question, Places]], vectors: Rows, tools: Tools) -> list[Class]:
    made = thread_map(lambda each: _class(*each, vectors, tools), asked, cores())
    return list(progress.track(made, "Reading the classes", len(asked)))


def suspects(every: Sequence[Class], vectors: Rows, tools: Tools) -> list[Suspect]:
    """The pictures whose `match` is too low, the most suspect first."""
    other_class, by_class = _other_classes(every, vectors, tools)
    shows_class, found = _passes(by_class, _fits), []
    for each in every:
        by_name = _names_part(each.own)
        other = np.maximum(each.other - by_name, by_class[each.places])
        match = sigmoid((each.own - by_name - np.logaddexp(0, other)).astype(float))
        shows_sense = _passes(each.other, _fits)
        for column in np.flatnonzero(match < _STRAY_MATCH):
            place = int(each.places[column])
            if shows_class[place]:
                looks_like: Named | None = every[other_class[place]].named()
            elif shows_sense[column]:
                looks_like = each.named(each.other_sense[column])
            else:
                looks_like = _everyday_thing(vectors[place], each, tools)
            found.append(Suspect(place, each.named(), looks_like, float(match[column])))
    return sorted(found, key=lambda suspect: (suspect.match, suspect.place))


def _names_part(odds: Floats) -> float:
    """None of it where most pictures don't fit: a folder that is wholly wrong has no excuse."""
    median = np.median(odds, keepdims=True)
    return _NAMES_SHARE * median.item() if _passes(median, _may_fit).item() else 0


def _class(question: Question, places: Places, vectors: Rows, tools: Tools) -> Class:
    judge = _judge(question, tools)
    # An id settles the sense, and the word's others are still what a stray may show.
    judges = [judge, _judge(replace(question, sense=None), tools)] if question.sense else [judge]
    senses = [reading.sense for each in judges for reading in each.query.prompts.each]
    odds = np.vstack([_log_odds(each, vectors, places, tools) for each in judges])
    texts = tools.embed_texts(
        [reading.text for each in judges for reading in each.query.prompts.each]
    )
    described = _DESCRIPTIONS_WEIGHT * tools.logit_scale * cosines(vectors[places], texts)

    def homonyms(own: int) -> Floats:
        """Senses share their word, which is most of the odds. Descriptions tell them apart."""
        is_homonym = np.array([[_is_homonym(s, senses[own], tools.lexicon)] for s in senses])
        sharper = np.maximum(odds, odds[own] + described - described[own])
        return np.where(is_homonym & _passes(odds, _may_fit), sharper, -np.inf)

    taken = 0
    if not question.sense:
        favourite = _elected(odds, judge.prior, senses)
        taken = _elected(np.maximum(odds, homonyms(favourite)), judge.prior, senses)
    others = homonyms(taken)
    vector = judge.query.rough(weights_of(tools).numbers)[taken].copy()
    return Class(
        question, places, senses, taken, vector, odds[taken].copy(), others.max(0), others.argmax(0)
    )


def _elected(odds: Floats, prior: Floats, senses: list[Sense | None]) -> int:
    """Each picture that may show the word votes for its senses. With no votes, the name decides."""
    evidence = odds + prior[:, None]
    voters = _passes(logsumexp(evidence), _may_fit)
    votes = softmax(evidence[:, voters]).sum(axis=1) if voters.any() else softmax(prior)
    # No listed sense is right only if the unlisted reading outweighs them all.
    is_listed = np.array([sense is not None for sense in senses])
    standing = is_listed if votes[is_listed].sum() > votes[~is_listed].sum() else ~is_listed
    return int((votes * standing).argmax())


def _is_homonym(other: Sense | None, own: Sense | None, lexicon: Lexicon) -> bool:
    """Whether it is another thing altogether: not a verb, say, nor a kind of the same."""
    if other is None or own is None or (other.category and other.category not in THINGS):
        return False
    return other.id not in {own.id, *lexicon.ancestors(own)} and own.id not in lexicon.ancestors(
        other
    )


def _other_classes(every: Sequence[Class], vectors: Rows, tools: Tools) -> tuple[Places, Floats]:
    """By place: the class that looks likelier than its own, if any, and its log odds for that.

    Only that one is judged in full, so no picture meets the rivals more than twice.
    """
    nearest, odds = np.zeros(len(vectors), np.intp), np.full(len(vectors), -np.inf, np.float32)
    queries, claimed = np.stack([each.vector for each in every]), defaultdict(list)
    for number, kin in enumerate(_kin(every, tools.lexicon)):
        for places in _blocks(every[number].places):
            rough = cosines(vectors[places], queries)
            rough[list(kin - {number})] = -np.inf
            nearest[places] = rough.argmax(axis=0)
            for place in places[nearest[places] != number]:
                claimed[nearest[place]].append(place)
    for number, claims in progress.track(claimed.items(), "Comparing the classes", len(claimed)):
        judge = _judge(every[number].question, tools)
        odds[claims] = _log_odds(judge, vectors, np.array(claims), tools)[every[number].taken]
    return nearest, odds


def _kin(every: Sequence[Class], lexicon: Lexicon) -> list[set[int]]:
    """For each class, those that mean the same, or something more general or more special."""
    of_sense = defaultdict(list)
    for number, each in enumerate(every):
        of_sense[each.sense.id if each.sense else each.question.word].append(number)
    kin = [set[int]() for _ in every]
    for number, each in enumerate(every):
        above = (
            {each.sense.id, *lexicon.ancestors(each.sense)} if each.sense else {each.question.word}
        )
        for other in (other for sense_id in above for other in of_sense.get(sense_id, ())):
            kin[number].add(other)
            kin[other].add(number)
    return kin


def _everyday_thing(vector: Packed, filed: Class, tools: Tools) -> Named | None:
    """The rival that is most like the picture, among those that speak against its class."""
    rivals, lexicon = weights_of(tools).rivals, tools.lexicon
    if rivals is None or not rivals.kinds:
        return None
    likeness = rivals.vectors @ unpack(vector)
    if own := filed.sense:
        likeness[list(rivals.kinds_of(own, lexicon) | rivals.namesakes(own, lexicon))] = -np.inf
    place = int(likeness.argmax())
    named = lexicon.senses(rivals.names[place])
    meant = next((sense for sense in named if place in rivals.kinds_of(sense, lexicon)), None)
    local = meant and lexicon.sense(meant.id, filed.question.lang)
    return Named(next(iter(local.local_lemmas), rivals.names[place]), local) if local else None


def _log_odds(judge: Judge, vectors: Rows, places: Places, tools: Tools) -> Floats:
    """Readings × places, each as if the user had named that sense."""
    curve, certain = calibration(tools), np.zeros_like(judge.prior)
    terms = (judge.query.terms(unpack(vectors[block])) for block in _blocks(places))
    scores = np.hstack([model.evidence(certain, each, weights_of(tools).numbers) for each in terms])
    return curve.slope * scores + curve.intercept


def _blocks(places: Places) -> list[Places]:
    return np.split(places, range(_BLOCK, len(places), _BLOCK))


def _fits(verdict: Verdict) -> bool:
    return bool(verdict.fits[0])


def _may_fit(verdict: Verdict) -> bool:
    return not verdict.none_fits


def _passes(log_odds: Floats, test: Callable[[Verdict], bool]) -> NDArray[np.bool_]:
    """The one rule's verdict on each picture, were it the only candidate."""
    ordered = np.sort(log_odds, axis=None)
    first = bisect_left(ordered, True, key=lambda odds: test(Verdict.of(sigmoid(odds[None]))))
    return np.asarray(log_odds >= ordered[first:].min(initial=np.inf))

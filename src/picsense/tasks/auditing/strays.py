"""From the matcher's scores to each picture's `match`, and to what else it may be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from picsense.lexicon import Sense
from picsense.matching import MAY_SHOW, SHOWS, ClassMatcher, ClassScores, StrayRule
from picsense.protocol import Candidates
from picsense.support.vectors import Floats, sigmoid
from picsense.tasks.auditing.labels import Class

_LINE = np.log(StrayRule.MATCH / (1 - StrayRule.MATCH))


class Finding(NamedTuple):
    """What the pixels say of one picture of one class. Classes are given by their numbers."""

    place: int
    filed_in: int
    match: float
    suggested: int | None
    shown: Sense | None
    """What it shows instead, where that is a sense of its class's own word."""

    @property
    def is_stray(self) -> bool:
        return self.match < StrayRule.MATCH


@dataclass(frozen=True)
class Findings:
    senses: list[Sense | None]
    """For each class. That of `not_pizza` is pizza's."""
    private: list[int]
    """The classes that were judged by their pictures alone."""
    each: list[Finding]


def judged(
    classes: Sequence[Class], candidates: Candidates, matcher: ClassMatcher, careful: bool
) -> Findings:
    """The findings come with the most suspect first."""
    numbers = [number for number, each in enumerate(classes) if not each.is_negated]
    senses, private, found = [each.question.sense for each in classes], [], list[Finding]()
    typical = {}
    if numbers:
        scores = matcher([(classes[n].question, classes[n].places) for n in numbers], candidates)
        if careful:
            scores = matcher.second_look(scores, _in_doubt(_match(scores)), candidates)
        found += _findings(scores, numbers)
        for number, settled in zip(numbers, scores.settled, strict=True):
            senses[number], typical[number] = settled.sense, float(np.median(settled.log_odds))
            private += [number] * settled.is_private

    by_word = {classes[number].question.word.lower(): number for number in numbers}
    negations = {}
    for number, each in enumerate(classes):
        if not each.is_negated:
            continue
        if (opposite := by_word.get(each.question.word.lower())) is not None:
            senses[number], negations[opposite] = senses[opposite], number
        question, places = replace(each.question, sense=senses[number]), each.places
        log_odds = matcher.log_odds(question, candidates, places)
        shown = 0 if opposite is None else typical[opposite]
        if careful:
            at = _in_doubt(_match_of_absence(log_odds, shown))
            log_odds[at] = matcher.corrected(question, candidates, places[at], log_odds[at])
        matches = _match_of_absence(log_odds, shown).tolist()
        for place, match in zip(places.tolist(), matches, strict=True):
            instead = (opposite, question.sense) if match < StrayRule.MATCH else (None, None)
            found.append(Finding(place, number, match, *instead))
    # A stray of `pizza` that no other class wants belongs in `not_pizza`.
    found = [
        each._replace(suggested=negations.get(each.filed_in))
        if each.suggested is None and each.is_stray
        else each
        for each in found
    ]
    return Findings(senses, private, sorted(found, key=lambda each: (each.match, each.place)))


def _match(scores: ClassScores) -> Floats:
    """For each column, from its worst case: against everyday things, the classes, or a homonym."""
    own, (alone, among) = scores.log_odds[0], _offsets(scores)
    logits = scores.logits - among[scores.classes]
    margins = StrayRule.MARGIN + StrayRule.MARGIN_BY_RANK * np.log1p(scores.ranks[1:])
    is_private = np.array([each.is_private for each in scores.settled])
    margins += StrayRule.PRIVATE_MARGIN * is_private[scores.classes[1:]]
    lead = (logits[0] - logits[1:] + margins).min(axis=0, initial=np.inf)
    lead = np.minimum(lead, own - scores.homonym_log_odds + StrayRule.HOMONYM_MARGIN)
    # The other must also beat "none of them": a cluttered photo shows many things a little.
    against_others = _LINE + lead + np.logaddexp(0, MAY_SHOW - own)
    return sigmoid(np.minimum(own - alone[scores.classes[0]], against_others).astype(float))


def _offsets(scores: ClassScores) -> tuple[Floats, Floats]:
    """For each class, the part of its log-odds that is put down to its name, and how far that is
    above the other classes'. A class that is wholly wrong has neither, and one that is too small to
    outvote a stray lacks the second."""
    medians = np.array([np.median(each.log_odds) for each in scores.settled])
    sizes = np.bincount(scores.classes[0, scores.distinct])
    alone = np.where(medians >= MAY_SHOW, StrayRule.NAMES_SHARE * medians, 0)
    is_known = (medians >= MAY_SHOW) & (sizes > 2)
    mean = alone[is_known].mean() if is_known.any() else 0
    return alone, np.where(is_known, alone - mean, 0)


def _match_of_absence(log_odds: Floats, shown: float) -> Floats:
    """A stray of `not_pizza` shows a pizza, and is nearer to a typical one, whose log-odds are
    `shown`, than to its own class, which may be full of other dishes."""
    midway = (shown + min(float(np.median(log_odds)), SHOWS)) / 2
    return sigmoid(_LINE + max(SHOWS, midway) - log_odds.astype(float))


def _in_doubt(match: Floats) -> np.ndarray:
    """The columns that are worth a second look, those nearest to the line first."""
    doubted = np.flatnonzero(match < StrayRule.IN_DOUBT)
    distance = np.abs(np.log(match[doubted] + 1e-30) - _LINE)
    return doubted[np.argsort(distance, kind="stable")[: StrayRule.MOST_LOOKS]]


def _findings(scores: ClassScores, numbers: Sequence[int]) -> Iterator[Finding]:
    """`numbers` are the scored classes' among all."""
    match, best = _match(scores), scores.logits.argmax(axis=0)
    for column, (place, row) in enumerate(zip(scores.places.tolist(), best.tolist(), strict=True)):
        own, other = scores.classes[[0, row], column]
        log_odds, of_homonym = scores.log_odds[:, column], scores.homonym_log_odds[column]
        # A homonym that is far ahead of the best class is no class of the set.
        fits = log_odds[row] >= max(SHOWS, of_homonym - StrayRule.HOMONYM_MARGIN)
        is_like = scores.settled[other].is_private and scores.likeness[row, column] > 0
        suggested = numbers[other] if row and (fits or is_like) else None
        shown = scores.homonyms[column] if of_homonym >= max(SHOWS, log_odds[0]) else None
        yield Finding(place, numbers[own], float(match[column]), suggested, shown)

"""Groups a folder's pictures by the senses of one word."""

import logging
from typing import Any

import numpy as np
from numpy.typing import NDArray

from picsense.documents.groups import Group, Sorting
from picsense.lexicon import Sense
from picsense.matching import Matcher, Matches, Verdict
from picsense.questions import USER_SENSE
from picsense.results import best_first
from picsense.store.files import StrPath
from picsense.support import blas
from picsense.support.vectors import softmax
from picsense.tasks.opening import Opened, opened

log = logging.getLogger(__name__)


@blas.on_one_thread()
def sort(
    word: str,
    folder: "StrPath | Opened",
    *,
    lang: str | None = None,
    top: int | None = None,
    **settings: Any,
) -> Sorting:
    """The folder's pictures, grouped by the senses of `word`; at most `top` for each."""
    gallery = opened(folder, settings)
    ranker = gallery.ranker.using(method="sense")
    question, tools = ranker.question(word, "", lang), ranker.tools(lang)
    contents = gallery.contents(tools)
    matches = Matcher(question, tools, each_sense=True)(contents.candidates)
    if matches.match is None:
        log.warning("There is no calibration to go by, so every picture is put under some sense.")

    verdict, count = matches.verdict, len(matches.scores)
    places = np.flatnonzero(verdict.fits) if verdict else np.arange(count)
    heads, also = _senses_shown(matches, places)
    chosen, probability = np.full(count, -1), np.zeros(count)
    if heads:
        shares = softmax(matches.evidence.values[heads][:, places])
        chosen[places], probability[places] = shares.argmax(axis=0), shares.max(axis=0)

    def grouped(number: int, sense: Sense | None, others: list[int]) -> Group:
        own = np.flatnonzero(chosen == number)
        pictures = best_first(own, contents.path, matches.scores, probability, matches.match, top)
        return Group(sense, pictures, [s for row in others if (s := senses[row])], len(own))

    senses = matches.evidence.senses
    unlisted = Sense(USER_SENSE, (question.word,), "in a sense that the lexicon lacks")
    groups = [grouped(n, senses[head] or unlisted, also[n]) for n, head in enumerate(heads)]
    groups = sorted((each for each in groups if each.size), key=lambda each: -each.size)
    groups.append(grouped(-1, None, []))
    return Sorting(question.word, groups, contents.skipped, tools.encoder.name, gallery.folder)


def _senses_shown(matches: Matches, places: NDArray[np.intp]) -> tuple[list[int], list[list[int]]]:
    """The rows of the senses that get a group, and for each, those that only share its pictures.

    A sense gets a group if it is the best sense of some picture that fits it and no larger group's.
    """
    if not len(places):
        return [], []
    values, curve = matches.evidence.values[:, places], matches.curve
    shares = softmax(values)
    is_best = shares == shares.max(axis=0)
    fits = np.array([Verdict.of(curve.chance(row)).fits for row in values]) if curve else is_best
    heads, covered = list[int](), np.zeros(len(places), bool)
    for row in np.argsort(-shares.sum(axis=1), kind="stable").tolist():
        if not heads or (fits[row] & is_best[row] & ~covered).any():
            heads.append(row)
            covered |= fits[row]
    also: list[list[int]] = [[] for _ in heads]
    for row in sorted(set(range(len(values))) - set(heads)):
        if (shared := fits[row] & covered).any():
            also[int(shares[heads][:, shared].sum(axis=1).argmax())].append(row)
    return heads, also

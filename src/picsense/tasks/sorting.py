"""Groups a folder's pictures by the senses of one word."""

import logging
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from picsense.documents.groups import Group, Sorting
from picsense.keywords import TaskKeywords
from picsense.lexicon import Sense
from picsense.matching import Matcher, Matches, Verdict
from picsense.questions import USER_SENSE
from picsense.results import RankedPicture, best_first
from picsense.store.files import StrPath
from picsense.support import blas
from picsense.support.timing import timed
from picsense.support.vectors import softmax
from picsense.tasks.opening import Opened, opened

log = logging.getLogger(__name__)

Mask = NDArray[np.bool_]
Places = NDArray[np.intp]


@blas.on_one_thread()
@timed("Sorting")
def sort(
    word: str,
    folder: "StrPath | Opened",
    *,
    lang: str | None = None,
    top: int | None = None,
    **settings: Unpack[TaskKeywords],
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
    sure = verdict.fits if verdict else np.ones(count, bool)
    doubtful = verdict.may_fit & ~sure if verdict else ~sure
    heads: list[int] = []
    chosen, probability = np.full(count, -1), np.zeros(count)
    # The sure pictures choose their groups first, so that doubt never moves one of them.
    for is_sure, places in ((True, np.flatnonzero(sure)), (False, np.flatnonzero(doubtful))):
        if len(places):
            heads = _with_more_senses(heads, matches, places, is_sure)
            shares = softmax(matches.evidence.values[heads][:, places])
            chosen[places], probability[places] = shares.argmax(axis=0), shares.max(axis=0)

    def listed(own: Mask) -> list[RankedPicture]:
        scores, match = matches.scores, matches.match
        places = np.flatnonzero(own)
        return best_first(places, contents.path, scores, probability, match, verdict, top)

    def grouped(number: int, sense: Sense | None, others: list[int]) -> Group:
        own, unsure = (chosen == number) & ~doubtful, (chosen == number) & doubtful
        also = [each for row in others if (each := senses[row])]
        return Group(sense, listed(own), also, int(own.sum()), listed(unsure), int(unsure.sum()))

    senses, also = matches.evidence.senses, _sharing(heads, matches, np.flatnonzero(sure), chosen)
    unlisted = Sense(USER_SENSE, (question.word,), "in a sense that the lexicon lacks")
    groups = [grouped(n, senses[head] or unlisted, also[n]) for n, head in enumerate(heads)]
    groups = [each for each in groups if each.size or each.unsure_count]
    groups.sort(key=lambda each: (-each.size, -each.unsure_count))
    groups.append(grouped(-1, None, []))
    return Sorting(question.word, groups, contents.skipped, tools.encoder.name, gallery.folder)


def _with_more_senses(
    heads: list[int], matches: Matches, places: Places, is_sure: bool
) -> list[int]:
    """The evidence's rows that get a group: `heads`, and those that the pictures at `places` add.

    A sense is added if it is the best sense of a picture that shows it and no earlier group's.
    """
    shares = softmax(matches.evidence.values[:, places])
    shows = _shows(matches, places, is_sure)
    is_best = shares == shares.max(axis=0)
    heads, covered = list(heads), shows[heads].any(axis=0)
    for row in np.argsort(-shares.sum(axis=1), kind="stable").tolist():
        if not heads or (shows[row] & is_best[row] & ~covered).any():
            heads.append(row)
            covered |= shows[row]
    return heads


def _sharing(heads: list[int], matches: Matches, places: Places, chosen: Places) -> list[list[int]]:
    """For each group, the rows of the senses with no group, whose pictures lie mostly in it."""
    also: list[list[int]] = [[] for _ in heads]
    if len(places):
        for row, shows in enumerate(_shows(matches, places, is_sure=True)):
            if row not in heads and shows.any():
                also[np.bincount(chosen[places[shows]]).argmax()].append(row)
    return also


def _shows(matches: Matches, places: Places, is_sure: bool) -> Mask:
    """Senses × places: whether the picture fits that sense alone or, unless `is_sure`, may fit."""
    values, curve = matches.evidence.values[:, places], matches.curve
    if curve is None:
        return np.array(values == values.max(axis=0), bool)
    verdicts = (Verdict.of(curve.chance(row)) for row in values)
    return np.array([each.fits if is_sure else each.may_fit for each in verdicts])

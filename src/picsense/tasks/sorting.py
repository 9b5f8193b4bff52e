"""Groups a folder's pictures by the senses of one word."""

import logging
from typing import Any

import numpy as np

from picsense.documents.groups import Group, Sorting
from picsense.lexicon import Sense
from picsense.matching.grouping import EverySense, group
from picsense.ranker import USER_SENSE
from picsense.results import best_first
from picsense.store.files import StrPath
from picsense.support import blas
from picsense.tasks.search import Library, opened

log = logging.getLogger(__name__)

_SENSES = 16  # A folder may show a rare sense, so more are weighed than for a search.


@blas.on_one_thread()
def sort(
    word: str,
    folder: StrPath | Library,
    *,
    lang: str | None = None,
    top: int | None = None,
    **settings: Any,
) -> Sorting:
    """The folder's pictures, grouped by the senses of `word`; at most `top` for each."""
    library = opened(folder, settings)
    ranker = library.ranker.using(method="sense")
    question, tools = ranker.question(word, "", lang), ranker.tools(lang)
    judge, contents = EverySense(question, tools, _SENSES), library.contents(tools)
    judged = judge(contents.candidates)
    if judged.match is None:
        log.warning("There is no calibration to go by, so every picture is put under some sense.")
    found = group(judge, judged)

    chosen, probability = np.full(len(judged.scores), -1), np.zeros(len(judged.scores))
    if found.readings:
        chosen[found.places] = found.probability.argmax(axis=0)
        probability[found.places] = found.probability.max(axis=0)

    def grouped(number: int, sense: Sense | None, also: list[Sense]) -> Group:
        places = np.flatnonzero(chosen == number)
        pictures = best_first(places, contents.path, judged.scores, probability, judged.match, top)
        return Group(sense, pictures, also, len(places))

    senses = [reading.sense for reading in judge.readings.each]
    unlisted = Sense(USER_SENSE, (question.word,), "in a sense that the lexicon lacks")
    groups = [
        grouped(number, senses[head] or unlisted, [s for each in rest if (s := senses[each])])
        for number, (head, *rest) in enumerate(found.readings)
    ]
    groups = sorted((each for each in groups if each.size), key=lambda each: -each.size)
    groups.append(grouped(-1, None, []))
    return Sorting(question.word, groups, contents.skipped, tools.encoder.name, library.folder)

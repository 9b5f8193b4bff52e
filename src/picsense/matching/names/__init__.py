"""Names as evidence. docs/symbols.md explains it.

A name that bears on the question gives its picture a second way to show a reading, beside the
pixels alone. A log-linear model weighs that way (ways.py) by the name's words (wording.py), its
vector (likeness.py) and the pixels. The ways' odds add up, as the readings' do.
"""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from picsense.matching import model
from picsense.matching.judging import Judge, Judgement
from picsense.matching.names.ways import Finder
from picsense.protocol import Candidates, Question, Tools

WEIGHTS = Path(__file__).with_name("weights.json")
UNNAMED = "a set's symbol by its pixels alone"


@cache
def weights() -> dict[str, float]:
    """tools/fit_names makes them. They are in the log-odds of `match`, not an encoder's logits."""
    numbers: dict[str, float] = json.loads(WEIGHTS.read_bytes())["numbers"]
    return numbers


class Naming:
    """A judge that also reads names, where the candidates come with them."""

    def __init__(self, question: Question, judge: Judge, tools: Tools) -> None:
        self._judge, self._find = judge, Finder(question, judge, tools)

    def __call__(self, candidates: Candidates) -> Judgement:
        if (names := candidates.names) is None:
            return self._judge(candidates)
        w, is_a_set = weights(), len(names.listed) == len(candidates.vectors)
        ways = self._find(self._judge(candidates, w[UNNAMED] * is_a_set), candidates, names)
        if not (ways.names or names.listed):
            return ways.judged
        # A set names its symbols well, so one that is not called so is less likely to show it.
        judged, curve, doubt = ways.judged, ways.curve, np.zeros_like(ways.judged.scores)
        doubt[list(names.listed)] = w[UNNAMED] / curve.slope
        evidence, scores = judged.evidence + doubt[judged.places], judged.scores + doubt

        called: dict[int, str] = {}
        if ways.names:
            odds = sum((w[name] * value for name, value in ways.features.items()), ways.offsets)
            named = ((odds - curve.intercept) / curve.slope).astype(np.float32)
            np.logaddexp.at(evidence.T, ways.columns, named.T)
            scores[judged.places[ways.columns]] = model.scores(evidence[:, ways.columns])
            best_last = np.argsort(named.max(axis=0))
            called = {ways.columns[each]: ways.names[each].words for each in best_last}
        added = (scores - judged.scores)[judged.places].tolist()
        return replace(
            judged,
            scores=scores,
            match=None if judged.match is None else curve.chance(scores),
            evidence=evidence,
            named={column: (more, called.get(column)) for column, more in enumerate(added) if more},
        )

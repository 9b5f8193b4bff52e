"""Fits the weights of names: python tools/fit_names ../shared/data

Run it after `sense` or its context model has been fitted again. The loss is that of `match` for
each picture, plus that of the first place for each question.
"""

import json
import math
import sys
from collections import defaultdict
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from questions import MISLEADING, Case, photo_cases, symbol_cases
from scipy.optimize import minimize

from picsense import Ranker
from picsense.matching.judging import Judge
from picsense.matching.names import UNNAMED, WEIGHTS
from picsense.matching.names.ways import Finder
from picsense.support import progress
from picsense.support.parallel import cores, thread_map
from picsense.support.vectors import Floats, sigmoid

_LIKELIEST = 12  # Of the pictures that no name speaks for, as many are kept.
_DECAY = 0.1
# The fit gives the chance among thousands of symbols. `match` is the chance in a folder of a
# hundred, and the rule for what fits asks more of it in a larger one, as pixels there agree by
# accident. Names do so far less, and get part of that back: else a right name is often refused.
_LEEWAY = math.log(2.5)


@dataclass(frozen=True)
class Table:
    """A row for each way in which a picture may show the word: its pixels, or a name's reading."""

    kind: str
    offsets: Floats
    features: dict[str, Floats]
    pictures: NDArray[np.intp]
    counts: NDArray[np.bool_]
    """Whether a right picture is right in this way."""
    is_right: NDArray[np.bool_]
    """For each picture, as is its weight."""
    weight: Floats


def table(case: Case, ranker: Ranker) -> Table:
    tools, names = ranker.tools(case.question.lang), case.candidates.names
    assert names is not None
    judge = Judge(case.question, tools)
    ways = Finder(case.question, judge, tools)(judge(case.candidates), case.candidates, names)
    scores, named = ways.judged.scores, ways.judged.places[ways.columns]
    places = sorted({*named, *case.right, *np.argsort(-scores)[:_LIKELIEST]})
    readings = len(judge.readings.each)

    def after_pixels(values: object, for_pixels: object = 0) -> Floats:
        by_name = np.broadcast_to(values, (readings, len(named))).ravel()  # type: ignore[call-overload]
        return np.concatenate([np.broadcast_to(for_pixels, len(places)), by_name])  # type: ignore[call-overload,no-any-return]

    features = {name: after_pixels(value) for name, value in ways.features.items()}
    features[UNNAMED] = after_pixels(0, [place in names.listed for place in places])
    # A name is right only in a sense that it has or is a kind of, if there is one; and likewise
    # only in its own part of speech.
    has_sense, is_kind, is_other_part = (
        ways.features.get(name, np.zeros((readings, 0))) > 0
        for name in ("sense", "a kind", "wrong part of speech")
    )
    is_listed = np.array([[reading.sense is not None] for reading in judge.readings.each])
    counts = np.ones_like(has_sense)
    for preferred in (is_listed & ~is_other_part, has_sense | is_kind):
        narrowed = counts & preferred
        counts = np.where(narrowed.any(axis=0), narrowed, counts)
    is_right = np.array([place in case.right for place in places])
    misleading = 1 if case.kind == "photo" else MISLEADING  # A photo can always be checked.
    weight = [
        misleading if place in case.misnamed else place not in case.unjudged for place in places
    ]
    return Table(
        case.kind,
        after_pixels(ways.offsets, ways.curve.slope * scores[places] + ways.curve.intercept),
        features,
        after_pixels(np.searchsorted(places, named), np.arange(len(places))).astype(np.intp),
        after_pixels(counts, True).astype(bool),
        is_right,
        np.where(is_right, 1 / max(len(case.right), 1), weight),
    )


def fit(tables: list[Table]) -> dict[str, float]:
    names = sorted({name for each in tables for name in each.features})
    x = np.concatenate(
        [np.stack([t.features.get(name, 0 * t.offsets) for name in names], 1) for t in tables]
    )
    sizes = [len(each.weight) for each in tables]
    starts, question = np.cumsum([0, *sizes]), np.repeat(range(len(tables)), sizes)
    picture = np.concatenate([t.pictures + start for t, start in zip(tables, starts, strict=False)])
    offsets, counts, is_right, weight = (
        np.concatenate([getattr(each, field) for each in tables])
        for field in ("offsets", "counts", "is_right", "weight")
    )
    has_answer = np.bincount(question, is_right) > 0
    # A synonym's picture may be right too, but the word's own should come before it.
    asks_by_synonym = np.array([each.kind.startswith("synonym") for each in tables])[question]
    is_rival = np.where(is_right | (weight == 0) & ~asks_by_synonym, 1, weight)

    def loss(w: Floats) -> tuple[float, Floats]:
        ways = np.exp(np.clip(offsets + x @ w, -60, 60))
        right_ways = ways * (counts & is_right[picture])
        odds, right_odds = np.bincount(picture, ways), np.bincount(picture, right_ways) + 1e-40
        total, right = np.bincount(question, odds * is_rival), np.bincount(question, right_odds)
        value = weight @ (np.log1p(odds) - is_right * np.log(right_odds))
        value += has_answer @ np.log(total / right)
        of_odds = weight / (1 + odds) + is_rival * (has_answer / total)[question]
        of_right = weight * is_right / right_odds + (has_answer / right)[question]
        gradient = (ways * of_odds[picture] - right_ways * of_right[picture]) @ x
        return value + _DECAY * w @ w, gradient + 2 * _DECAY * w

    start = np.array([-3.0 * (name == "a name") for name in names])
    # The made-up misleading names are all as typed, which must not make a synonym the better name.
    bounds = [(0 if name == "as typed" else None, None) for name in names]
    w = minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": 400}).x
    _report(tables, np.split(np.log(np.bincount(picture, np.exp(offsets + x @ w))), starts[1:]))
    return {name: round(float(value), 3) for name, value in zip(names, w, strict=True)}


def _report(tables: list[Table], log_odds: list[Floats]) -> None:
    outcomes = defaultdict(list)
    for each, odds in zip(tables, log_odds, strict=False):
        first = np.where(each.weight > 0, odds, -np.inf).argmax()
        kind = each.kind if each.is_right.any() else f"{each.kind}, none is right"
        outcomes[kind].append((each.is_right[first], sigmoid(odds[first])))
    print("On what it was fitted on:\nquestions\tright first\tits mean match\tkind")
    for kind, rows in sorted(outcomes.items()):
        right, match = np.mean(rows, axis=0)
        print(f"{len(rows)}\t{right:.0%}\t{match:.0%}\t{kind}")


def main(data: Path) -> None:
    ranker = Ranker(device="cpu")
    cases = list(chain(symbol_cases(ranker, data), photo_cases(ranker, data)))
    tables = thread_map(lambda case: table(case, ranker), cases, cores())
    numbers = fit(list(progress.track(tables, "Reading the questions", len(cases))))
    numbers["a name"] = round(numbers["a name"] + _LEEWAY, 3)
    numbers["a thing's name on a photo"] = round(numbers["a thing's name on a photo"] - _LEEWAY, 3)
    origin = {"model": ranker.tools().encoder.name, "questions": len(cases)}
    WEIGHTS.write_text(json.dumps({"origin": origin, "numbers": numbers}, indent=1) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

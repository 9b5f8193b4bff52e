"""Fits the verdict's thresholds: those with the least cost, on questions that were held out."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from links import Outcome
from pixels import PLAINLY, table
from scipy.optimize import minimize

from picsense import Library, Ranker
from picsense.matching import Matcher, Verdict
from picsense.matching.constants import COMPANY, COSTS, CROWD, LIKELY, ONE_IN
from picsense.matching.verdict import log_odds_of
from picsense.matching.weights import Thresholds
from picsense.support.vectors import Floats, sigmoid

FOLDS = 3
_DRAWS, _BEST = 4, 60  # Of each smaller folder; of a folder's pictures, those that may be listed.
_RANGES = [(-3, 2), (0, 1), (0, 1), (-5, 0), (0, 1), (0, 1), (-4, 0), (0, 6)]


@dataclass(frozen=True)
class Folder:
    """A search for one class."""

    kind: str
    word: str
    log_odds: Floats
    shares: Floats
    """Of each photo, how much the thing covers. 0 if it is not there."""

    @property
    def is_there(self) -> bool:
        return bool(self.shares.any())


def fold(word: str) -> int:
    return zlib.crc32(word.encode()) % FOLDS


def folders(data: Path, ranker_for: Callable[[str], Ranker]) -> list[Folder]:
    """Each class of scenes/ and objects/, in its whole folder, in smaller ones, and taken out."""
    found = []
    for name, columns in {"scenes": ("class", "file"), "objects": ("name", "picture")}.items():
        ranker = ranker_for("")
        contents = Library(data / name / "photos", ranker).gallery.contents(ranker.tools())
        places = {path: place for place, path in enumerate(contents.relative_paths)}
        shares = defaultdict(lambda: np.zeros(len(places)))  # noqa: B023
        for row in table(data / name / "labels.tsv"):
            shares[row[columns[0]]][places[row[columns[1]]]] = float(row.get("share", 1))
        for word, own in shares.items():
            ranker = ranker_for(word)
            matcher = Matcher(ranker.question(word), ranker.tools())
            evidence = matcher.pixels.of(contents.candidates, np.arange(len(own)))
            log_odds = matcher.weights.match.log_odds(np.logaddexp.reduce(evidence.values))
            found += _drawn(name, word, log_odds, own)
    return found


def _drawn(name: str, word: str, log_odds: Floats, shares: Floats) -> Iterator[Folder]:
    def of(kind: str, places: np.ndarray) -> Folder:
        return Folder(f"{name}, {kind}", word, log_odds[places], shares[places])

    chance = np.random.default_rng(zlib.crc32(word.encode()))
    plain, absent = np.flatnonzero(shares > PLAINLY), np.flatnonzero(shares == 0)
    if len(plain):
        yield of("whole", np.arange(len(shares)))
    yield of("whole", absent)
    for size in (10, 200) * _DRAWS if name == "objects" else ():
        others = chance.choice(absent, size, replace=False)
        yield of(f"{size} photos", others)
        yield of(f"{size} photos", np.append(others[1:], chance.choice(plain)))


def for_pixels(searched: list[Folder]) -> dict[str, list[float]]:
    """The rules of `Thresholds`. This has the verdict's rule, for all folders at once."""
    best, shares = np.full((2, len(searched), _BEST), [[[-99.0]], [[0.0]]])
    for row, each in enumerate(searched):
        order = np.argsort(-each.log_odds)[:_BEST]
        best[row, : len(order)], shares[row, : len(order)] = (
            each.log_odds[order],
            each.shares[order],
        )
    size = np.log(np.clip([[len(each.shares)] for each in searched], *CROWD) / ONE_IN)
    company = np.log(np.arange(1, _BEST + 1).clip(1, COMPANY))
    plain = np.array([(each.shares > PLAINLY).sum() for each in searched])
    is_there, kinds = plain > 0, [(each.kind, each.is_there) for each in searched]
    weight = np.array([1 / kinds.count(each) for each in kinds])
    weight *= [
        COSTS["among ten"] if len(e.shares) == 10 and not e.is_there else 1 for e in searched
    ]
    is_whole = is_there & np.array([each.kind.endswith("whole") for each in searched])

    def passing(a: float, b: float, c: float) -> Floats:
        margins = best - (a + b * size - c * company)
        return _softly(np.maximum.accumulate(margins[:, ::-1], axis=1)[:, ::-1])

    def cost(x: Floats) -> float:
        fits = passing(*x[:3])
        fits = np.maximum(fits, fits[:, :1] * _softly(best - np.maximum(x[6], best[:, :1] - x[7])))
        denied = 1 - np.maximum(fits[:, 0], passing(*x[3:6])[:, 0])
        wrong = np.where(is_there, COSTS["denial"] * denied, COSTS["wrong fit"] * fits[:, 0])
        strays = (fits * (shares == 0)).sum(axis=1) / np.maximum(fits.sum(axis=1), 1)
        missed = 1 - (fits * (shares > PLAINLY)).sum(axis=1) / np.maximum(plain, 1)
        listed = COSTS["wrong picture"] * strays + COSTS["missed picture"] * missed
        doubt = COSTS["doubt"] * (1 - fits[:, 0] - denied)
        return float(weight @ (wrong + doubt + is_whole * listed))

    x = minimize(cost, np.mean(_RANGES, axis=1), bounds=_RANGES).x.round(2).tolist()

    def cost_of_a_card(rule: Floats) -> float:
        """A wrong picture on a card is as bad as a right one left off."""
        offered = np.maximum(passing(*rule, 0)[:, 0], passing(*x[:3])[:, 0])
        return float(weight @ np.where(shares[:, 0] > 0, 1 - offered, offered))

    card = minimize(cost_of_a_card, [-1, 0.5], bounds=_RANGES[:2]).x.round(2)
    return {"sure": x[:3], "possible": x[3:6], "card": [*card.tolist(), 0], "beside_a_fit": x[6:]}


def _softly(margins: Floats) -> Floats:
    """A step with a rounded edge, so that no one photo decides where a threshold lies."""
    return sigmoid(5 * margins)


def report(searched: list[Folder]) -> None:
    """Each class under thresholds that were fitted without it, by the matcher's own verdict."""
    outcomes = defaultdict(list)
    for number in range(FOLDS):
        rule = for_pixels([each for each in searched if fold(each.word) != number])
        for each in (each for each in searched if fold(each.word) == number):
            verdict = Verdict.of(sigmoid(each.log_odds), None, Thresholds(**rule, labelled=()))
            name = f"{each.kind}, {'with the thing' if each.is_there else 'without it'}"
            outcomes[f"{name}: fits"].append(verdict.fits.any())
            outcomes[f"{name}: none fits"].append(verdict.none_fits)
            outcomes[f"{name}: a card"].append(verdict.is_worth_a_card)
            if each.is_there and each.kind.endswith("whole"):
                is_right = each.shares[np.argsort(-each.log_odds)] > 0
                precisions = np.cumsum(is_right) / np.arange(1, len(is_right) + 1)
                outcomes[f"{name}: mean average precision"].append(precisions[is_right].mean())
                outcomes[f"{name}: recall"].append(verdict.fits[each.shares > PLAINLY].mean())
                outcomes[f"{name}: precision"] += (each.shares[verdict.fits] > 0).tolist()
    print("Photos, with each class held out:")
    for name, values in sorted(outcomes.items()):
        print(f"  {name:60} {np.mean(values):6.1%} of {len(values)}")


def for_labels(outcomes: list[Outcome]) -> list[float]:
    """The `match` from which a labelled picture fits, and that from which it is offered at all.

    Each is where a logistic curve of the answers gives the odds that its cost calls for. The
    cheapest cut through the answers themselves jumps about from one fit to the next.
    """
    written = [each for each in outcomes if each.kind.startswith(("sentence", "entry"))]
    match, is_wrong = np.array([(e.match, e.is_wrong) for e in written if e.match >= LIKELY / 2]).T
    signs, log_odds = 2 * is_wrong - 1, log_odds_of(match)
    curve = minimize(lambda w: np.logaddexp(0, signs * (w[0] * log_odds + w[1])).sum(), [1, 0])
    slope, intercept = curve.x
    costs = np.array([COSTS["wrong fit"] / COSTS["doubt"], COSTS["wrong symbol"]])
    return [round(float(each), 2) for each in sigmoid((np.log(costs) - intercept) / slope)]

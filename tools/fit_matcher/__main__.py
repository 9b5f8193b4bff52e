"""Fits the matcher: the weights of pixels, labels and names, and the verdict's thresholds.

    python tools/fit_matcher ../shared/data [--only pixels large careful labels names arasaac]

Run it again after the sense model, a feature or Mulberry's table of senses has changed much.
"""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path

import careful
import links
import pictograms
import pixels
import questions
import thresholds

from picsense import Ranker
from picsense.matching.weights import SHARED_FIT, shared_fit, ship
from picsense.models.encoders import DEFAULT, LARGE
from picsense.support import progress
from picsense.support.parallel import cores, thread_map

PARTS = ("pixels", "large", "careful", "labels", "names", "arasaac")
LARGE_SHARE = 0.2  # Of the questions: its texts take five times as long.


def problem(cases: Iterable[questions.Case], ranker: Ranker) -> links.Problem:
    cases = list(cases)
    examples = thread_map(lambda case: links.example(case, ranker), cases, cores())
    return links.Problem(list(progress.track(examples, "Reading the questions", len(cases))))


def fit_pixels(data: Path) -> dict[str, list[float]]:
    """Ships the default encoder's weights, and returns the thresholds that go with them."""
    examples, ranker = pixels.Pixels(data, DEFAULT, 1), Ranker(device="cpu")
    ship(examples.fit())
    rankers = [
        ranker.using(weights=examples.fit(lambda word, n=number: thresholds.fold(word) == n))
        for number in range(thresholds.FOLDS)
    ]
    searched = thresholds.folders(data, lambda word: rankers[thresholds.fold(word)])
    thresholds.report(searched)
    return thresholds.for_pixels(searched)


def fit_pictograms(data: Path, ranker: Ranker, mulberry: questions.Symbols) -> None:
    """Ships ARASAAC's weights, which have a file of their own."""
    with pictograms.benchmark.stand_in():
        fitted = problem(pictograms.Questions(ranker, mulberry, data), ranker)
    links.report("ARASAAC", fitted.held_out(), *shared_fit().thresholds.labelled)
    SHARED_FIT.with_stem("arasaac").write_text(f"{{\n{_lines(fitted.weights())}\n}}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    data, parts = vars(parser.parse_args()).values()
    fitted: dict[str, dict] = {"thresholds": {}}
    if "pixels" in parts:
        fitted["thresholds"] |= fit_pixels(data)
    if "large" in parts:
        ship(pixels.Pixels(data, LARGE, LARGE_SHARE).fit())
    if "careful" in parts:
        fitted["careful"] = careful.fit(data, LARGE_SHARE)
    ranker = Ranker(device="cpu")
    symbols = questions.Symbols(ranker, data)
    if "labels" in parts:
        labels = problem(symbols.by_labels(), ranker)
        fitted["labels"], outcomes = labels.weights(), labels.held_out()
        fitted["thresholds"]["labelled"] = thresholds.for_labels(outcomes)
        links.report("Labels", outcomes, *fitted["thresholds"]["labelled"])
    if "names" in parts:
        names = problem([*symbols.by_names(), *questions.photo_cases(ranker, data)], ranker)
        fitted["names"] = names.weights()
        links.report("Names", names.held_out(), 0.5, 0.5)
    if "arasaac" in parts:
        fit_pictograms(data, ranker, symbols)
    before = json.loads(SHARED_FIT.read_bytes())
    fitted["thresholds"] = before["thresholds"] | fitted["thresholds"]
    print(fitted["thresholds"])
    SHARED_FIT.write_text(_a_line_for_each_feature(before | fitted))


def _lines(entries: dict) -> str:
    return ",\n".join(f"  {json.dumps(key)}: {json.dumps(each)}" for key, each in entries.items())


def _a_line_for_each_feature(fitted: dict[str, dict]) -> str:
    parts = (f' "{name}": {{\n{_lines(entries)}\n }}' for name, entries in fitted.items())
    return "{\n" + ",\n".join(parts) + "\n}\n"


if __name__ == "__main__":
    main()

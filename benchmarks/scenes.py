"""Searches of everyday photos: by a class's name, by a caption, and with `without`.

The weights are fitted on the classes and captions of scenes/. scene_captions.tsv has model-written
captions of 60 other photos, on which nothing is fitted. With --careful, only the classes are asked,
with the large encoder's second look.
"""

import re
import sys
from collections import defaultdict
from itertools import permutations
from pathlib import Path

import numpy as np
from common import DATA, Objects, measured, report, table

import picsense
from picsense import Library, Ranking

PHOTOS = DATA / "scenes/photos"
PLAINLY = 0.05  # The share of a photo that a thing's box covers.

Shown = dict[str, set[str]]
Caption = tuple[str, str, str]
"""A photo, a class that the caption names, and the caption."""


def classes() -> tuple[Shown, Shown]:
    """By class, the photos that show it at all, and those that show it plainly."""
    shown, plainly = defaultdict(set), defaultdict(set)
    for row in table(DATA / "scenes/labels.tsv"):
        shown[row["class"]].add(row["file"])
        if float(row["share"]) > PLAINLY:
            plainly[row["class"]].add(row["file"])
    return dict(shown), dict(plainly)


def files(ranking: Ranking) -> list[str]:
    return [Path(picture.path).name for picture in ranking.pictures]


def average_precision(order: list[str], right: set[str]) -> float:
    hits = np.array([file in right for file in order])
    return float((hits.cumsum() / np.arange(1, len(hits) + 1))[hits].mean())


def by_class(library: Library, shown: Shown, plainly: Shown) -> None:
    orders = {word: files(library.search(word, top=10**6)) for word in shown}
    report(
        "mean average precision: a photo is right if it has the thing at all",
        [average_precision(orders[word], shown[word]) for word in shown],
    )
    report(
        "  if it shows plainly, with the photos where it is small left out",
        [
            average_precision(
                [f for f in orders[word] if f in right or f not in shown[word]], right
            )
            for word, right in plainly.items()
        ],
    )


def by_caption(library: Library, label: str, captions: list[Caption]) -> None:
    print(f"{label}: the caption's own photo is first")
    asking = {
        "the class as the word, and the caption as its phrase": library.search,
        "the caption as one query": lambda word, caption: library.search(caption),
        "the method phrase": lambda word, caption: library.search(caption, method="phrase"),
    }
    for way, ask in asking.items():
        found = [files(ask(word, caption))[0] == file for file, word, caption in captions]
        report(f"  {way}", found, [file for file, _, _ in captions])


def peoples_captions(shown: Shown) -> list[Caption]:
    return [
        (row["file"], word, row["caption"])
        for row in table(DATA / "scenes/captions.tsv")
        for word, photos in shown.items()
        if row["file"] in photos and re.search(rf"\b{word}s?\b", row["caption"].lower())
    ]


def examples(objects: Objects) -> None:
    """Each sentence also names another pictured thing."""
    rows = table(DATA / "objects/learner.tsv")
    for label, is_english in (("English", True), ("eight other languages", False)):
        own = [row for row in rows if (row["lang"] == "en") == is_english]
        found = [objects.library.search(r["word"], r["sentence"], lang=r["lang"]) for r in own]
        right = [
            not each.none_fits and each.best.path in objects.photos[row["synset"]]
            for each, row in zip(found, own, strict=True)
        ]
        synsets = [row["synset"] for row in own]
        report(f"an example sentence gets the word's thing: {label}", right, synsets)


def unwanted(library: Library, shown: Shown, plainly: Shown) -> None:
    """Over pairs of classes with two photos that show both, and two that show the first alone."""
    outcomes, words = defaultdict(list), []
    for word, other in permutations(sorted(plainly), 2):
        alone, both = plainly[word] - shown[other], plainly[word] & plainly[other]
        if min(len(alone), len(both)) >= 2:
            words.append(word)
            for way, without in (("as it is", []), ("without the other", [other])):
                order = files(library.search(word, without=without, top=10**6))
                ahead = [order.index(one) < order.index(two) for one in alone for two in both]
                outcomes[way].append(np.mean(ahead))
    for way, shares in outcomes.items():
        report(f"a photo of one thing is ahead of one with another too: {way}", shares, words)


def main(ranker: picsense.Ranker, careful: bool) -> None:
    library, (shown, plainly) = Library(PHOTOS, ranker.using(careful=careful)), classes()
    by_class(library, shown, plainly)
    if careful:
        return
    new = table(Path(__file__).with_name("scene_captions.tsv"))
    by_caption(library, "Model-written", [(r["file"], r["word"], r["caption"]) for r in new])
    by_caption(library, "People's, which the weights are fitted on", peoples_captions(shown))
    examples(Objects(ranker))
    unwanted(library, shown, plainly)


if __name__ == "__main__":
    main(measured(), "--careful" in sys.argv[1:])

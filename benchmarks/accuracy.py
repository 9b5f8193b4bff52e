"""The default method on the dev and trial questions, on which nothing is fitted."""

import random
from dataclasses import replace
from hashlib import sha256
from itertools import compress

import numpy as np
from common import DATA, measured, report

from picsense import Ranker, Ranking
from picsense.matching import model
from picsense.matching.weights import weights_of
from picsense.pictures.sources import gather
from picsense.semeval.files import read_labelled
from picsense.support.parallel import cores, thread_map


class Questions:
    def __init__(self, ranker: Ranker, data: str, images: str, lang: str = "en") -> None:
        self.ranker, self.lang = ranker, lang
        self.items, gold = read_labelled(DATA / data, DATA / data.replace(".data.", ".gold."), lang)
        self.gold = [row.cells[0] for row in gold]
        pictures = gather({path.name: path for path in sorted((DATA / images).iterdir())})
        embedded = ranker.tools().embedder.pictures(pictures)
        self.pictures = {p.name: (p, e) for p, e in zip(pictures, embedded, strict=True)}

    def rank(self, names: list[list[str]] | None = None, **settings: object) -> list[Ranking]:
        """Each question among its own candidates, or among those named for it."""
        ranker = self.ranker.using(**settings)

        def one(place: int) -> Ranking:
            item = self.items[place]
            chosen = [self.pictures[name] for name in (names[place] if names else item.candidates)]
            answer = ranker.prepare(ranker.question(item.word, item.phrase, self.lang))
            return answer(ranker.pool(*zip(*chosen, strict=True)), 5)

        return list(thread_map(one, range(len(self.items)), cores()))

    def hits(self, rankings: list[Ranking]) -> list[bool]:
        return [r.best.path == gold for r, gold in zip(rankings, self.gold, strict=True)]

    def against_phrase(self, label: str, names: list[list[str]] | None = None) -> None:
        for method in ("phrase", "sense"):
            report(f"{label}: HIT@1 by {method}", self.hits(self.rank(names, method=method)))


def calibration(dev: Questions) -> None:
    rankings = dev.rank()
    sure, right = np.array([r.best.probability for r in rankings]), np.array(dev.hits(rankings))
    bins = np.minimum(sure * 10, 9).astype(int)
    error = sum(abs((right - sure)[bins == b].sum()) for b in range(10)) / len(sure)
    print(f"calibration error of the top probability: {error:.3f} (its mean is {sure.mean():.2f})")
    report("the sense is null", [ranking.sense is None for ranking in rankings])


def verdicts(dev: Questions) -> None:
    cases: dict[str, list[list[str]]] = {}
    for draw, (item, gold) in enumerate(zip(dev.items, dev.gold, strict=True)):
        related = {n for other in dev.items if other.word == item.word for n in other.candidates}
        unrelated = [name for name in dev.pictures if name not in related]
        random.Random(draw).shuffle(unrelated)
        for case, names in {
            "the gold picture among its ten": list(item.candidates),
            "the nine wrong candidates": [name for name in item.candidates if name != gold],
            "ten unrelated photos": unrelated[:10],
        }.items():
            cases.setdefault(case, []).append(names)
    for case, names in cases.items():
        rankings = dev.rank(names)
        report(f"{case}: none fits", [ranking.none_fits for ranking in rankings])
        report(f"{case}: fits", [bool(ranking.fitting) for ranking in rankings])


def ablations(dev: Questions) -> None:
    weights = weights_of(dev.ranker.tools())
    for term in (*model.CUES[:3], *(term for term in model.TERMS if term.startswith("phrase"))):
        if term.endswith(("unlisted", "constant")):
            continue
        without = replace(weights, numbers=weights.numbers | {term: 0})
        report(f"HIT@1 with the weight of `{term}` at 0", dev.hits(dev.rank(weights=without)))


def main(ranker: Ranker) -> None:
    dev = Questions(ranker, "dev/en.data.txt", "photos")
    dev.against_phrase("English dev")
    # The method was designed on the other two thirds of the words.
    unseen = [sha256(item.word.lower().encode()).digest()[0] % 3 == 0 for item in dev.items]
    for method in ("phrase", "sense"):
        hits = list(compress(dev.hits(dev.rank(method=method)), unseen))
        report(f"English dev, the words that were not in view: HIT@1 by {method}", hits)
    for lang in ("it", "fa"):
        Questions(ranker, f"dev/{lang}.data.txt", "photos", lang).against_phrase(f"{lang} dev")
    Questions(ranker, "trial/trial.data.txt", "trial/images").against_phrase("trial")
    dev.against_phrase("English dev among all photos", [list(dev.pictures)] * len(dev.items))
    calibration(dev)
    verdicts(dev)
    ablations(dev)


if __name__ == "__main__":
    main(measured())

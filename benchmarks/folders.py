"""How often `sort` separates two senses of a dev word: the gold pictures of two of its phrases."""

import shutil
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from common import DATA

import picsense
from picsense.semeval.files import read_labelled


def outcomes(word: str, folder: Path | picsense.Library, gold: set[str]) -> Counter[str]:
    groups = picsense.sort(word, folder).groups
    sense = {Path(each.path).name: group.sense for group in groups for each in group.pictures}
    return Counter(
        "one or both under none of these"
        if None in (sense[a], sense[b])
        else "different senses"
        if sense[a] != sense[b]
        else "the same sense"
        for a, b in combinations(gold, 2)
    )


if __name__ == "__main__":
    items, answers = read_labelled(DATA / "dev/en.data.txt", DATA / "dev/en.gold.txt", "en")
    gold_of = defaultdict(set)
    for item, answer in zip(items, answers, strict=True):
        gold_of[item.word].add(answer.cells[0])
    words = {word: gold for word, gold in gold_of.items() if len(gold) > 1}
    everything = picsense.Library(DATA / "photos")
    own, whole = Counter(), Counter()
    for word, gold in words.items():
        whole += outcomes(word, everything, gold)
        with TemporaryDirectory() as folder:
            for name in gold:
                shutil.copy(DATA / "photos" / name, folder)
            own += outcomes(word, Path(folder), gold)
    print(f"{len(words)} words, {own.total()} pairs")
    print(f"in a folder of the word's own pictures: {dict(own)}")
    print(f"among all the photos: {dict(whole)}")

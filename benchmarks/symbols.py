"""Right cards among all of Mulberry: with names, without them, and by a plain look-up.

python benchmarks/symbols.py [--every N] [--languages de,es,fr] [--errors]
"""

import argparse
import csv
import os
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from common import DATA, measured

import picsense
from picsense.pictures.names import read_name
from picsense.semeval.metrics import interval
from picsense.support.parallel import cores, thread_map


@dataclass(frozen=True)
class Case:
    word: str
    phrase: str
    lang: str
    right: set[str]


def rows(name: str) -> list[dict[str, str]]:
    with (DATA / "symbols" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def family(symbol: str) -> str:
    """Twins differ by a number, or by whether they show a man or a woman."""
    return re.sub(r"_(\d+[a-z]?|man|lady)(?=_|$)", "", symbol.removesuffix(".svg"))


class Bench:
    def __init__(self, errors: bool) -> None:
        self.errors = errors
        self.libraries = [picsense.Library(None, measured(), names=n) for n in (True, False)]
        self.symbols = sorted(path.stem for path in self.libraries[0].folder.glob("*.svg"))
        self.by_name = {read_name(symbol).words: symbol for symbol in reversed(self.symbols)}

    def tiles(self, lang: str, every: int) -> list[Case]:
        families = list(map(family, self.symbols))
        return [
            Case(
                row["label"],
                row["board"],
                lang,
                {
                    s
                    for s, f in zip(self.symbols, families, strict=True)
                    if f == family(row["symbol"])
                },
            )
            for row in [row for row in rows("tiles.tsv") if row["lang"] == lang][::every]
        ]

    def outcomes(self, case: Case) -> list[bool]:
        found = [
            each.search(case.word, case.phrase, lang=case.lang, top=1) for each in self.libraries
        ]
        right = [not each.none_fits and Path(each.best.path).stem in case.right for each in found]
        if self.errors and not right[0]:
            got = f"{Path(found[0].best.path).stem} {found[0].best.match:.2f}"
            print(f"  {case.lang} {case.word} ({case.phrase}): {got}, not {min(case.right)}")
        return [*right, self.by_name.get(case.word.lower().removeprefix("to ")) in case.right]

    def measure(self, cases: list[Case]) -> np.ndarray:
        return np.array(list(thread_map(self.outcomes, cases, cores())), float)


def report(name: str, *groups: np.ndarray) -> None:
    cells = []
    for column in range(3):
        each = [group[:, column] for group in groups]
        low, high = interval(*(values.tolist() for values in each))
        cells.append(f"{100 * np.mean([v.mean() for v in each]):.1f} ({low:.0f} to {high:.0f})")
    print(name, sum(map(len, groups)), *cells, sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="take every Nth tile")
    parser.add_argument("--languages", default="de,es,fr", help="besides English")
    parser.add_argument("--errors", action="store_true", help="list what names got wrong")
    given = parser.parse_args()
    os.environ.setdefault("PICSENSE_SYMBOLS_SOURCE", str(DATA / "symbols" / "mulberry"))
    bench = Bench(given.errors)

    print("measure\tquestions\twith names\twithout\tlook-up by name")
    sentences = [
        Case(row["word"], row["sentence"], "en", set(row["symbols"].split()))
        for row in rows("homonyms.tsv")
    ]
    report("homonyms", bench.measure(sentences))
    report("tiles, en", bench.measure(bench.tiles("en", given.every)))
    others = {}
    for lang in filter(None, given.languages.split(",")):
        others[lang] = bench.measure(bench.tiles(lang, given.every))
        report(f"tiles, {lang}", others[lang])
    if len(others) > 1:
        report(f"tiles, mean of {', '.join(others)}", *others.values())


if __name__ == "__main__":
    main()

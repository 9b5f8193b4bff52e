"""Makes the sense model: the arrays in src/picsense/disambiguation/trained.

    python tools/train_senses CORPORA DATA WORK [--only table head mixer]

CORPORA is NLTK's `corpora` folder with semcor, wordnet, omw-1.4 and extended_omw unpacked. DATA is
the benchmarks' data, of which only semeval/train.data.v1.txt and kinds/labels.tsv are read. WORK
keeps the encoder's states (1 GB) for the next run. docs/senses.md describes each step.
"""

import argparse
from dataclasses import fields
from pathlib import Path

import corpora
import mixing
import numpy as np
import perceptron
import questions
import smoothing
import torch
from encoder import Batched

from picsense.disambiguation import model
from picsense.disambiguation.head import Head
from picsense.disambiguation.table import Table
from picsense.lexicon import open_lexicon

PARTS = ("table", "head", "mixer")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("corpora", "data", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)  # The same sums, and so the same weights, on any number of cores.

    lexicon = open_lexicon("wn30")
    senses = [lexicon.sense(each) for each in sorted({*corpora.sense_ids(given.corpora).values()})]
    labels = corpora.semcor(given.corpora) + corpora.examples(senses, lexicon)
    if {"table", "head"} & {*given.only}:
        taught = [each for each in labels if each.part == "train" and each.source != "name"]
        states = Batched(given.work / "labels").spans([label.place for label in taught])
    if "table" in given.only:
        glosses, languages = Batched(given.work / "glosses"), corpora.languages(given.corpora)
        table, untaught = smoothing.build(senses, lexicon, glosses, languages, taught, states)
        save("table", table)
        np.save(given.work / "untaught.npy", untaught)
    if "head" in given.only:
        untaught = np.load(given.work / "untaught.npy")
        save("head", perceptron.train(taught, states, senses, untaught, lexicon))
    if "mixer" in given.only:
        table, head = Table(**model.arrays("table")), Head(**model.arrays("head"))
        unseen = corpora.Unseen(lexicon, labels)
        asked = questions.make(labels, unseen, given.corpora, given.data)
        cases = mixing.gathered(asked, unseen, Batched(given.work / "questions"), table, head)
        mixer = mixing.fit([case for case in cases if case.part == "mix"])
        save("mixer", mixer)
        mixing.report(mixer, [case for case in cases if case.part == "test"])


def save(part: str, made: object) -> None:
    for field in fields(made):
        array = np.array(getattr(made, field.name))
        halved = array.astype(np.float16) if array.dtype.kind == "f" else array
        np.save(model.FOLDER / f"{part}.{field.name}.npy", halved)


if __name__ == "__main__":
    main()

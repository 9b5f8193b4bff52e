"""Makes the sense model: src/picsense/disambiguation/trained and models/onnx/taggers.

    python tools/train_senses CORPORA DATA WORK [--only table general everyday mixers]
        [--taggers minilm roberta]

CORPORA is NLTK's `corpora` folder with semcor, wordnet, omw-1.4, extended_omw and names unpacked.
DATA is the benchmarks' data, of which only semeval/train.data.v1.txt and kinds/labels.tsv are read.
WORK keeps what a step leaves for the next. docs/senses.md describes each step.
"""

import argparse
import pickle
import random
from collections.abc import Callable
from dataclasses import fields, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import corpora
import lessons
import mixing
import numpy as np
import smoothing
import tagger
import torch
import written
from borrowing import Lender
from encoder import Batched, Joint, Network
from questions import Maker, Question, bare_usage, running_words

from picsense.disambiguation import model
from picsense.disambiguation.candidates import may_be_apart
from picsense.disambiguation.table import Table
from picsense.lexicon import Sense, open_lexicon
from picsense.models.onnx.tagger import TUNED, Tuned

T = TypeVar("T")

STEPS = ("table", "general", "everyday", "mixers")
_PASSES = 3  # Over the written sentences.
_BORROWED = 8  # Sentences in each pass, for a written meaning. Other senses get one.
_REPLAYED = 0.06  # The share of the general lessons that is mixed into each.


class Training:
    def __init__(self, corpora_folder: Path, data: Path, work: Path, taggers: list[Tuned]) -> None:
        self.taggers = taggers
        self.corpora, self.data, self.work = corpora_folder, data, work
        self.lexicon = open_lexicon("wn30")

    def table(self) -> None:
        taught = [
            e for e in self._labels if e.part == "train" and e.source in ("semcor", "example")
        ]
        encoder, languages = Batched(self.work / "glosses"), corpora.languages(self.corpora)
        save("table", smoothing.build(self._senses, self.lexicon, encoder, languages, taught))

    def general(self) -> None:
        """The taggers' first stage: SemCor, WordNet's examples, and phrases made by rule."""
        for tuned in self.taggers:
            network, general = tagger.start(tuned, self._table), self._general_lessons(tuned)
            course = random.Random(0).sample(general, len(general))
            tagger.train(network, course, self._table, (1, 0.5))
            torch.save(network.state_dict(), self.work / f"{tuned.bert.label}.pt")

    def everyday(self) -> None:
        """Their second stage: the written sentences, with some of the first stage's among them."""
        for tuned in self.taggers:
            network = Network(tuned)
            network.load_state_dict(torch.load(self.work / f"{tuned.bert.label}.pt"))
            tagger.train(network, self._everyday_lessons(tuned), self._table, (0.9, 0))
            tagger.save(network)

    def _everyday_lessons(self, tuned: Tuned) -> list[lessons.Lesson]:
        meanings, chooser, course = written.meanings(), random.Random(0), []
        ids = {sense for each in meanings if not each.is_held_out for sense in each.senses}
        maker, general = Maker(self.lexicon, for_tagger=True), self._general_lessons(tuned)
        nouns = maker.own(maker.nouns(self.corpora))
        nouns += _BORROWED * [
            Question(replace(bare_usage(each.word), lang=each.lang), each.senses, "train")
            for each in meanings
            if not each.is_held_out
        ]
        for number in range(_PASSES):
            asked = maker.own(written.sentences(meanings, self.lexicon, self._names, number))
            asked += list(written.phrases(maker, asked))[number::_PASSES]
            asked += Lender(asked, self.lexicon, self._table).borrowed(nouns, number)
            taught = lessons.make(asked, self.lexicon, self._table, ids, tuned)
            taught += chooser.sample(general, round(_REPLAYED * len(general)))
            course += chooser.sample(taught, len(taught))
        return course

    def mixers(self) -> None:
        meanings, lexicon, table = written.meanings(), self.lexicon, self._table
        unseen = corpora.Unseen(lexicon, self._labels)
        asked = self._mixers_questions(meanings, unseen)
        tags = Joint(self.work, [*map(tagger.load, TUNED)])
        texts = Batched(self.work / "questions")
        everyday = written.everyday(meanings, lexicon, table, tags, hold_out=True)
        both = mixing.gathered(asked, unseen, texts, tags, table, everyday)
        # Most questions leave no doubt that there is a sense, so fewer weigh against the penalty.
        for name, choices, penalised in zip(("mixer", "absence"), both, (1, 0.1), strict=True):
            mixer = mixing.fit([each for each in choices if each.part == "mix"], penalised)
            save(name, mixer)
            mixing.report(mixer, [each for each in choices if each.part == "test"])
        save("everyday", written.everyday(meanings, lexicon, table, tags, hold_out=False))

    def _mixers_questions(
        self, meanings: list[written.Meaning], unseen: corpora.Unseen
    ) -> list[Question]:
        maker = Maker(unseen, for_tagger=False)
        made = self._kept("made", lambda: [*maker.questions(self._labels, self.corpora, self.data)])
        maker = Maker(unseen, for_tagger=False)  # The same draws, whether or not those were kept.
        # For a bare word with written meanings, their shares say more than a newspaper does.
        covered = {(each.lang, each.word) for each in meanings}
        asked = [
            each
            for each in made
            if "bare" not in each.kind or (each.usage.lang, each.usage.word) not in covered
        ]
        running = maker.mixed(maker.own(running_words(self._labels)))
        running = [replace(each, kind="running word") for each in running if each.kind != "example"]
        asked += (
            running[:3000] + [each for each in running[3000:] if may_be_apart(each.usage)][:1000]
        )
        sentences = maker.own(written.sentences(meanings, self.lexicon, self._names))
        asked += written.phrases(maker, sentences)
        asked += [replace(each, kind=f"{each.kind}, {each.usage.lang}") for each in sentences]
        languages = sorted({each.usage.lang for each in made})
        return [
            *asked,
            *written.bare(meanings, 3000),
            *written.bare_function_words(languages, meanings),
        ]

    @cached_property
    def _senses(self) -> list[Sense]:
        return [*map(self.lexicon.sense, sorted({*corpora.sense_ids(self.corpora).values()}))]

    @cached_property
    def _labels(self) -> list[corpora.Label]:
        def read() -> list[corpora.Label]:
            examples = corpora.examples(self._senses, self.lexicon)
            return corpora.semcor(self.corpora, self.lexicon) + examples

        return self._kept("labels", read)

    def _general_lessons(self, tuned: Tuned) -> list[lessons.Lesson]:
        def make() -> list[lessons.Lesson]:
            maker = Maker(self.lexicon, for_tagger=True)
            asked = [
                each
                for each in maker.own(running_words(self._labels))
                if each.kind != "example" or len(self.lexicon.senses(each.usage.word)) > 1
            ]
            asked += maker.questions(self._labels, self.corpora, self.data)
            return lessons.make(asked, self.lexicon, self._table, set(), tuned)

        return self._kept(f"general-{tuned.bert.label}", make)

    @cached_property
    def _names(self) -> list[str]:
        return corpora.first_names(self.corpora, self.lexicon)

    @cached_property
    def _table(self) -> Table:
        return Table(**model.arrays("table"))

    def _kept(self, name: str, make: Callable[[], T]) -> T:
        path = self.work / f"{name}.pickle"
        if not path.exists():
            path.write_bytes(pickle.dumps(make()))
        return pickle.loads(path.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("corpora", "data", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", nargs="+", choices=STEPS, default=STEPS)
    labels = [each.bert.label for each in TUNED]
    parser.add_argument("--taggers", nargs="+", choices=labels, default=labels)
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)  # The same sums, and so the same weights, on any number of cores.
    taggers = [each for each in TUNED if each.bert.label in given.taggers]
    training = Training(given.corpora, given.data, given.work, taggers)
    for step in (each for each in STEPS if each in given.only):
        getattr(training, step)()


def save(part: str, made: object) -> None:
    for field in fields(made):
        array = np.array(getattr(made, field.name))
        halved = array.astype(np.float16) if array.dtype.kind == "f" else array
        np.save(model.FOLDER / f"{part}.{field.name}.npy", halved)


if __name__ == "__main__":
    main()

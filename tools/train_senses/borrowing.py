"""More sentences for a noun's sense, so that a tagger learns what a kind of thing does.

A sense inherits the model-written sentences of what it is a kind of, from kinds.tsv: a crane is a
bird, so "The crane flew off". It also borrows the written sentences of the things most like it.
"""

import csv
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from questions import Question

from picsense.disambiguation.prior import THINGS
from picsense.disambiguation.table import Table
from picsense.lexicon import Lexicon, Sense, usage_at

_NEAREST = 6  # Senses that lend their sentences.
_LENDING = THINGS | {"noun.person"}


@dataclass(frozen=True)
class Frame:
    """A sentence with a gap for a noun."""

    before: str
    is_plural: bool
    after: str


class Lender:
    def __init__(self, written: list[Question], lexicon: Lexicon, table: Table) -> None:
        self._lexicon, self._table = lexicon, table
        self._of_kinds = _frames_of_kinds()
        self._written: dict[str, list[Frame]] = defaultdict(list)
        for question in filter(_is_english_noun, written):
            sense, phrase = lexicon.sense(question.right[0]), question.usage.phrase
            if question.kind == "written" and sense.category in _LENDING:
                start, end = question.usage.span
                is_plural = phrase[start:end] not in sense.english_lemmas
                self._written[sense.id].append(Frame(phrase[:start], is_plural, phrase[end:]))
        self._senses = [lexicon.sense(each) for each in self._written]
        self._vectors = table.vectors(table.rows(self._senses))

    def borrowed(self, wanted: list[Question], seed: int) -> Iterator[Question]:
        """For each question's word and sense, a sentence that its other senses don't also get."""
        chooser = random.Random(seed)
        for question in filter(_is_english_noun, wanted):
            word, sense = question.usage.word, self._lexicon.sense(question.right[0])
            nouns = [each for each in self._lexicon.senses(word) if each.pos == "n"]
            if rivals := [each for each in nouns if each.id not in question.right]:
                lent, inherited = self._lent(sense, rivals), self._inherited(sense, rivals)
                frames = chooser.choice([inherited, inherited, lent]) or lent or inherited
                if frames and (made := self._filled(chooser.choice(frames), word, sense)):
                    yield Question(usage_at(*made, "en"), question.right, "train", "borrowed")

    def _inherited(self, sense: Sense, rivals: list[Sense]) -> list[Frame]:
        shared = set().union(*map(self._lexicon.ancestors, rivals))
        kinds = sorted({sense.id, *self._lexicon.ancestors(sense)} - shared)
        return [frame for kind in kinds for frame in self._of_kinds.get(kind, ())]

    def _lent(self, sense: Sense, rivals: list[Sense]) -> list[Frame]:
        """By senses of its category that are more like it than like any of its rivals."""
        likeness = self._vectors @ self._table.vectors(self._table.rows([sense, *rivals])).T
        order = np.argsort(-likeness[:, 0])[:_NEAREST]
        likest = (self._senses[each] for each in order[likeness[order].argmax(axis=1) == 0])
        kin = (each for each in likest if each.category == sense.category and each != sense)
        return [frame for each in kin for frame in self._written[each.id]]

    def _filled(self, frame: Frame, word: str, sense: Sense) -> tuple[str, tuple[int, int]] | None:
        """None if the sentence has the word already, or needs a plural that is not regular."""
        is_regular = word[-1] not in "sxhy" and sense in self._lexicon.senses(f"{word}s")
        if word in frame.before + frame.after or (frame.is_plural and not is_regular):
            return None
        word += "s" * frame.is_plural
        before = re.sub(r"\ban? $", "an " if word[0] in "aeiou" else "a ", frame.before)
        return before + word + frame.after, (len(before), len(before + word))


def _frames_of_kinds() -> dict[str, list[Frame]]:
    with Path(__file__).with_name("kinds.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    frames = {}
    for row in rows:
        parts = (re.split(r"\[x(s?)]", each) for each in row["sentences"].lower().split(" | "))
        own = [Frame(before, bool(plural), after) for before, plural, after in parts]
        frames |= dict.fromkeys((f"wn30:{each}" for each in row["senses"].split()), own)
    return frames


def _is_english_noun(question: Question) -> bool:
    usage = question.usage
    return usage.lang == "en" and usage.word.isalpha() and question.right[0].endswith("-n")

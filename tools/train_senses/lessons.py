"""Questions as the tagger learns from them: each text's tokens, with all its labelled words."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from encoder import ids_of, rows_of
from questions import Question

from picsense.disambiguation.absence import APART, NAME
from picsense.disambiguation.candidates import form, may_be_apart, readings
from picsense.disambiguation.everyday import FUNCTION_WORD
from picsense.disambiguation.prior import THINGS
from picsense.disambiguation.table import Table
from picsense.disambiguation.tagging import CATEGORIES, WORD_CLASSES, with_word
from picsense.lexicon import Lexicon, Sense
from picsense.models.onnx.tagger import Tuned

UNKNOWN = -100  # PyTorch's losses ignore it.
RIVALS = 32
LONGEST = 48  # Tokens.
# A label's weight. SemCor has ten in a sentence, and of another time.
_WEIGHTS = {"semcor": 0.5, "function word": 0.3, "name": 0.3, "written": 2.0, "borrowed": 0.7}
_EVERYDAY_ODDS = 2.0


@dataclass(frozen=True)
class Target:
    tokens: list[int]
    weight: float
    word_class: int = UNKNOWN
    category: int = UNKNOWN
    apart: int = UNKNOWN
    pictured: float = 0
    """The weight of the claim that a picture of the text would show this word."""
    rows: tuple[int, ...] = ()
    """In the table: the right senses, then their rivals."""
    right: int = 0
    """How many of the rows are right."""
    priors: tuple[float, ...] = ()
    """With these given, the tagger learns only what the context adds."""
    classes: tuple[int, ...] = ()
    may_hide: bool = False
    """Whether the context alone says much of the word."""


@dataclass(frozen=True)
class Lesson:
    ids: list[int]
    targets: list[Target]


def make(
    questions: Iterable[Question], lexicon: Lexicon, table: Table, everyday: set[str], tuned: Tuned
) -> list[Lesson]:
    """`everyday` has the ids of the senses that written sentences are about."""
    questions = [each for each in questions if tuned.reads(each.usage.lang)]
    chooser = random.Random(0)
    seen = Counter((each.usage.word, each.right) for each in questions if each.kind == "semcor")
    seen += Counter(each.usage.word for each in questions if each.kind == "function word")

    @cache
    def row(sense_id: str) -> int:
        return table.rows([lexicon.sense(sense_id)]).item()

    @cache
    def senses_of(word: str, lang: str) -> dict[str, Sense]:
        return {s.id: s for each in readings(word, lang, lexicon).values() for s in each}

    def target(question: Question, tokens: list[int]) -> Target:
        usage, best = question.usage, question.right[0]
        is_written = question.kind.startswith("written")
        weight = _WEIGHTS.get(question.kind.partition(",")[0], 1.0)
        # A common label counts for less, or it would be all that is learnt.
        repeats = seen[usage.word if question.kind == "function word" else (usage.word, (best,))]
        weight *= max(repeats * (not is_written) / 4, 1) ** -0.4
        if best == APART:
            return Target(tokens, weight, apart=1)
        if best in (FUNCTION_WORD, NAME):
            name = "name" if best == NAME else "function word"
            return Target(tokens, weight, WORD_CLASSES.index(name))
        sense, lang = lexicon.sense(best), usage.lang
        listed = senses_of(form(usage), lang) | senses_of(usage.word, lang)
        rivals = [each for each in listed if each not in question.right]
        rivals = sorted(rivals, key=lambda each: (each not in everyday, chooser.random()))
        ids = [*question.right, *rivals][:RIVALS]

        def prior(sense_id: str) -> float:
            each = listed.get(sense_id) or lexicon.sense(sense_id)
            count = max(each.count - (question.kind == "semcor" and sense_id == best), 0)
            if is_written:
                return np.log1p(count) / 5 + _EVERYDAY_ODDS * (sense_id in everyday)
            return np.log1p(count) * (0.7 if question.kind == "semcor" else 0.3)

        is_sentence = question.kind in ("written", "example")
        return Target(
            tokens,
            weight,
            WORD_CLASSES.index(sense.pos),
            CATEGORIES.index(sense.category),
            0 if may_be_apart(usage) else UNKNOWN,
            is_sentence * (1 if sense.category in THINGS else 0.1 * is_written),
            tuple(map(row, ids)),
            len(question.right),
            tuple(map(prior, ids)),
            tuple(WORD_CLASSES.index(each[-1]) for each in ids),
            question.kind == "written",
        )

    by_text = defaultdict(list)
    for question in questions:
        phrase, span = with_word(question.usage)
        by_text[phrase].append((question, span))
    lessons = []
    for phrase, labelled in by_text.items():
        if len(ids := ids_of(phrase, tuned.bert)) <= LONGEST:
            targets = [
                target(question, rows_of(phrase, span, tuned.bert)) for question, span in labelled
            ]
            lessons.append(Lesson(ids, targets))
    return lessons

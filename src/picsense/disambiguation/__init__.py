"""Which sense the context means, before any picture is seen. docs/senses.md explains the model.

Fine-tuned encoders read the word in its sentence (tagging.py). Each candidate sense then gets
features: how usual it is (prior.py), how the context's words are tied to it (words.py), and how
well it fits what the encoders read (reading.py). A log-linear model weighs them (model.py). A
second one says whether the word has a sense there at all (absence.py).
"""

import re
from dataclasses import dataclass

import numpy as np

from picsense.disambiguation import absence
from picsense.disambiguation.case import Case
from picsense.disambiguation.evidence import gather
from picsense.disambiguation.model import shipped
from picsense.disambiguation.prior import THINGS
from picsense.disambiguation.tagging import tag
from picsense.language import text
from picsense.language.text import Span
from picsense.lexicon import Sense, Usage, usage_at, word_spans
from picsense.protocol import Tools
from picsense.support.vectors import Floats

__all__ = ["Meaning", "disambiguate", "pictured_word"]

_ENDING = re.compile(r"(?<=\w['’])\w\b")  # As in "the dog's", where it is no letter S.
_NO_THING = 0.1  # What a word that names no thing is worth to a picture, where a thing has 1.


@dataclass(frozen=True)
class Meaning:
    """What a word may mean where it stands."""

    senses: list[Sense]
    """The likeliest first."""
    log_chances: Floats
    """log P(sense | context), given that the word has one of these senses."""
    no_sense: float
    """The chance that it has none: it is a function word or a person's name there, or it is
    several words that are not used as one."""


def disambiguate(usage: Usage, tools: Tools) -> Meaning:
    """The senses of a word in its context, with their chances."""
    model = shipped()
    case = Case.of(usage, tools, model.table, model.everyday)
    chances = np.zeros(len(case.senses), np.float32)
    if len(case.senses) > 1:
        chances = model.mixer.log_chances(gather(case, tools, model.table, model.everyday))
    has_sense = model.absence.log_chances(absence.gather(case, tools, model.table))[0]
    order = np.argsort(-chances, kind="stable")
    senses = [case.senses[place] for place in order]
    return Meaning(senses, chances[order], float(1 - np.exp(has_sense)))


def pictured_word(sentence: str, lang: str, tools: Tools) -> Span:
    """Where a sentence has the word that a picture of it would show.

    Of a long text, only the beginning is read. A text with no word is given whole.
    """

    beginning = sentence[slice(*text.window(sentence, None))]
    scores: dict[Span, float] = {}
    none_yet = last_is_none = 1.0  # The chances that no thing was named before.
    for span in word_spans(beginning, lang, tools.lexicon):
        if any(map(str.isalpha, sentence[slice(*span)])) and not _ENDING.match(sentence, span[0]):
            usage = usage_at(sentence, span, lang)
            meaning, tags = disambiguate(usage, tools), tag(usage, tools)
            is_thing = [each.category in THINGS for each in meaning.senses]
            thing = (1 - meaning.no_sense) * float(np.exp(meaning.log_chances) @ is_thing)
            worth = thing + _NO_THING * (1 - meaning.no_sense)
            # The first thing that is named comes before later ones, but not before its neighbour:
            # "baseball bat" is a bat.
            scores[span] = none_yet * worth * float(np.exp(tags.pictured if tags else 0))
            none_yet, last_is_none = none_yet * last_is_none, 1 - thing
    return max(scores, key=scores.__getitem__, default=(0, len(sentence)))

"""Which sense the context means, before any picture is seen. docs/senses.md explains the model.

Each candidate sense gets features: how usual it is (prior.py), how the context's words are tied
to it (words.py), and how the text encoder reads the context (reading.py). A log-linear model
weighs them (model.py), with weights that vary with the kind of question.
"""

from dataclasses import dataclass

import numpy as np

from picsense.disambiguation.evidence import candidates, gather
from picsense.disambiguation.model import shipped
from picsense.language import text
from picsense.lexicon import Sense, Usage
from picsense.protocol import Tools
from picsense.support.vectors import Floats

__all__ = ["Meaning", "disambiguate", "weigh"]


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
    is_function_word = usage.word in text.function_words(usage.lang)
    return Meaning(*weigh(usage, tools), float(is_function_word))


def weigh(usage: Usage, tools: Tools) -> tuple[list[Sense], Floats]:
    """The target's candidate senses, the likeliest first, and log P(sense | context)."""
    senses = candidates(usage, tools.lexicon)
    if len(senses) < 2:
        return senses, np.zeros(len(senses), np.float32)
    model = shipped()
    chances = model.mixer.log_chances(gather(usage, senses, tools, model.table, model.head))
    order = np.argsort(-chances, kind="stable")
    return [senses[place] for place in order], chances[order]

"""A data set's classes, and what their labels say."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsense.errors import InputError
from picsense.language import text
from picsense.lexicon import Lexicon
from picsense.lexicon.finding import is_sense_id
from picsense.protocol import Question
from picsense.ranker import Ranker

_IMAGENET_ID = re.compile(r"(?<![^\W_])n[0-9]{8}(?![0-9])")
# Windows allows no colon in a name.
_OFFSET = re.compile(r"(?:(wn3[01])[\W_])?(?<![0-9])([0-9]{8})[-_]([nvar])(?![^\W_])")
_NLTK_NAME = re.compile(r"(.+)\.([nvar])\.([0-9]{2})")
_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FIRST_WORD = re.compile(r"[\d\W_]*([^\W\d_]+)[\s_-]+(.+)")


class Meaning(NamedTuple):
    question: Question
    is_negated: bool
    """Whether the pictures are to show anything else, as in `not_pizza`."""


@dataclass(frozen=True)
class Class:
    label: str
    """As the set writes it."""
    question: Question
    is_negated: bool
    parts: dict[str, list[int]]
    """Its pictures' places, by the path of the folder or table that files them."""

    @cached_property
    def places(self) -> NDArray[np.intp]:
        return np.concatenate([*self.parts.values()])


def meaning_of(label: str, ranker: Ranker) -> Meaning:
    """Raises InputError if the label cannot be read."""
    lexicon, lang = ranker.tools().lexicon, ranker.lang
    words = _FIRST_WORD.fullmatch(_CAPITAL.sub(" ", label))
    # Data sets write `non_` in any language. A single letter is the end of a contraction.
    negations = {"non", *(word for word in text.kind(lang, "negations") if word[1:])}
    # A no-parking zone is a thing of its own.
    if words and words[1].lower() in negations and not lexicon.has(label.replace("_", " "), lang):
        return Meaning(_question_of(words[2], ranker), True)
    return Meaning(_question_of(label, ranker), False)


def _question_of(name: str, ranker: Ranker) -> Question:
    lexicon, lang = ranker.tools().lexicon, ranker.lang
    if sense_id := _sense_id(name, lexicon):
        sense = ranker.question(name, sense=sense_id).sense
        assert sense
        return replace(ranker.question(sense.lemmas[0]), sense=sense)

    words = name.replace("_", " ")
    unnumbered = words if lexicon.has(words, lang) else re.sub(r"^\d+[\s.)-]+", "", words)
    spaced = _CAPITAL.sub(" ", unnumbered)
    forms = (unnumbered, spaced, re.sub(r"[\s.-]*\d+$", "", spaced))
    word = next((form for form in forms if lexicon.has(form, lang)), spaced)
    # ImageNet's own names list synonyms: "tench, Tinca tinca".
    word, _, hint = (word, "", "") if "(" in word else word.partition(",")
    return ranker.question(word, hint)


def _sense_id(name: str, lexicon: Lexicon) -> str | None:
    if is_sense_id(name):
        return name
    if found := _IMAGENET_ID.search(name):
        return found[0]
    if found := _OFFSET.search(name):
        return f"{found[1] or 'wn30'}:{found[2]}-{found[3]}"
    if found := _NLTK_NAME.fullmatch(name):
        senses = [
            sense for sense in lexicon.senses(found[1].replace("_", " ")) if sense.pos == found[2]
        ]
        if not 0 < int(found[3]) <= len(senses):
            raise InputError(f"There is no sense {name!r}.")
        return senses[int(found[3]) - 1].id
    return None

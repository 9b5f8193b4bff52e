"""Checks what a user typed, and makes a `Question` of it."""

import logging
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from picsense.errors import InputError
from picsense.language import text
from picsense.lexicon import Sense, find_sense, open_lexicon, read_usage
from picsense.loading import Models
from picsense.protocol import Question

log = logging.getLogger(__name__)

USER_SENSE = "user:means"
_ASKED = ("word", "phrase", "pictures", "lang", "sense", "means", "translation", "occurrence")


class Typed(NamedTuple):
    word: str
    phrase: str
    lang: str
    sense: str | None
    means: str | None
    translation: str | None
    occurrence: int


def read_question(typed: Typed, tools: Models, uses_lexicon: bool) -> Question:
    """The word found in its phrase, with the sense or translation that the user gave."""
    word, phrase, lang, sense, means, translation, occurrence = typed
    optional = {"phrase": phrase, "sense": sense, "meaning": means, "translation": translation}
    for name, given in {"word": word, **{n: v or "" for n, v in optional.items()}}.items():
        _string(name, given)
    if not isinstance(occurrence, int):
        raise InputError("The occurrence is a whole number, from 0.")
    lexicon = (lambda: tools.lexicon) if uses_lexicon else None
    usage = read_usage(word, phrase or "", lang, lexicon, occurrence)
    if uses_lexicon and lang not in tools.lexicon.languages:
        tools.once(_warn_of_no_senses, tools.lexicon.name, lang)
    return Question(
        **vars(usage),
        sense=_named_sense(sense, means, lang, tools),
        translation=text.checked(translation or "", "translation"),
    )


def read_language(given: object) -> str:
    """A language's code, from its code or name."""
    return text.language(_string("language", given))


def _named_sense(sense_id: str | None, means: str | None, lang: str, tools: Models) -> Sense | None:
    gloss, sense_id = text.checked(means or "", "meaning", lang), (sense_id or "").strip()
    if gloss and sense_id:
        raise InputError("Name the sense by its id or by what it means, not both.")
    if not sense_id:
        return Sense(USER_SENSE, (), gloss) if gloss else None
    return find_sense(sense_id, lang, lambda: tools.lexicon, partial(tools.once, open_lexicon))


def as_arguments(question: object) -> dict[str, Any]:
    """One of `rank_many`'s questions, as keywords of `rank`."""
    if isinstance(question, tuple | list) and len(question) in (2, 3):
        return dict(zip(_ASKED, question, strict=False))
    if isinstance(question, Mapping) and {"word"} <= question.keys() <= set(_ASKED):
        return dict(question)
    raise InputError(
        "A question is (word, phrase), (word, phrase, pictures), or a dict with word and any of "
        f"{', '.join(_ASKED[1:])}; not {question!r:.80}."
    )


def _string(name: str, given: object) -> str:
    if not isinstance(given, str):
        raise InputError(f"The {name} is a string, not a {type(given).__name__}.")
    return given


def _warn_of_no_senses(lexicon: str, lang: str) -> None:
    log.warning("The lexicon %s has no senses in %r, so the phrase alone ranks.", lexicon, lang)

"""What a word governs: "warten auf + Akk.", "etw. reparieren", "penser à qn", "soñar con"."""

import re
from collections.abc import Iterable

from picsense.language import text
from picsense.language.notation.forms import content_words, is_infinitive
from picsense.language.notation.records import NOTATIONS, any_of, entries

_CASE = rf"(?i:{any_of(entries(*(each.cases for each in NOTATIONS.values())))})\b\.?"
_CASES = re.compile(rf"\+\s*-?{_CASE}(?:\s*[/+]\s*{_CASE})*")
_AN_OBJECT = "\0"


def less_objects(words: str, lang: str) -> str:
    """Without cases, placeholders and their prepositions. Empty if there is no more to it."""
    notation, prepositions = NOTATIONS[lang], text.kind(lang, "prepositions")
    kept: list[str] = []
    for word in _CASES.sub(f" {_AN_OBJECT} ", words).split():
        if not _is_among(word, [_AN_OBJECT, *notation.placeholders.split()]):
            kept.append(word)
        elif kept[1:] and _is_among(kept[-1], prepositions) and not notation.has_phrasal_verbs:
            kept.pop()
    verb = " ".join(kept[:-1])
    is_one_verb = len(content_words(verb, lang)) == 1 and is_infinitive(verb, lang)
    if is_one_verb and _is_among(kept[-1], prepositions):
        return verb
    # "mit + Dat." teaches a preposition, but "algo más" has no placeholder.
    if "+" in words or not kept or content_words(" ".join(kept), lang):
        return " ".join(kept)
    return words


def _is_among(word: str, listed: Iterable[str]) -> bool:
    """Also each of several, as in "jdn./etw."."""
    return {each.rstrip(".") for each in word.lower().split("/")} <= {*listed}

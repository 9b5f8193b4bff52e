"""Finds the acts and states that a text denies. docs/stories.md explains it.

As in NegEx (Chapman and others, 2001), lists of words say what triggers a denial and what ends
it. They are each language's `Negation`. The sense model says which words are verbs.
"""

from collections.abc import Iterable
from pathlib import PurePath

from picsense.language import LANGUAGES, text
from picsense.language.text import Span
from picsense.protocol import Tools
from picsense.results import Ranking
from picsense.tasks.negation.clauses import clauses_of
from picsense.tasks.negation.scope import denied_in


def denied(sentence: str, lang: str, tools: Tools) -> list[Span]:
    """Where the words lie that a sentence or a list's entry denies, in order."""
    if not LANGUAGES[lang].negation:
        return []
    return sorted({token.span for token in denied_in(clauses_of(sentence, lang, tools))})


def shows_denial(picture: str | None, ranking: Ranking | None, lang: str) -> bool:
    """Whether a picture says "no" by itself, as a no-smoking sign does.

    If it is the best of `ranking`, the keyword that it was found by tells. Else its file's name.
    """
    if not picture:
        return False
    is_found = ranking is not None and ranking.pictures and ranking.best.path == picture
    keyword = ranking.details.get("winner_name") if ranking and is_found else None
    return has_trigger(keyword or PurePath(picture).stem, lang)


def has_trigger(words: str, lang: str) -> bool:
    return not text.kind(lang, "negations").isdisjoint(text.tokens(words, lang))


def notes_on(languages: Iterable[str]) -> list[str]:
    """One for each of these languages whose record has no `Negation`."""
    return [
        f"picsense does not know how {LANGUAGES[lang].name} says “not”, so a denied act is shown "
        "like any other. To cross a picture out, mark it as negated."
        for lang in dict.fromkeys(languages)
        if not LANGUAGES[lang].negation
    ]

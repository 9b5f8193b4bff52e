"""Finds the senses that a word shares with its translation, as "die Bank" with "bench"."""

import re
from collections.abc import Collection

from picsense.language import LANGUAGES, text
from picsense.lexicon.senses import Lexicon
from picsense.lexicon.usage import read_usage

_ALTERNATIVES = re.compile(r"[;,/|،؛、](?![^()]*\))")
_MOST_ALTERNATIVES = 10


def translated(
    translation: str, lang: str, lexicon: Lexicon, among: Collection[str]
) -> frozenset[str]:
    """Those of the sense ids `among` that a translation names, in any language but `lang`.

    Users do not say which language it is in. English is tried first, as it needs nothing built.
    """
    parts = _ALTERNATIVES.split(text.tidy(text.limited(translation, "translation")))
    words = [part.strip() for part in parts if text.normalise(part)][:_MOST_ALTERNATIVES]
    if not (words and among):
        return frozenset()
    if lang != "en":
        usages = [read_usage(word, "", "en", lexicon) for word in words]
        english = (s.id for u in usages for s in lexicon.senses(u.word) if u.pos in (None, s.pos))
        if found := frozenset(among).intersection(english):
            return found
    lemmas = {
        (other, text.lemma_key(spelling, other))
        for other in LANGUAGES.keys() - {lang, "en"}
        for word in words
        for spelling in (word, read_usage(word, "", other, None).word)
    }
    return frozenset(among).intersection(lexicon.named_by(lemmas))

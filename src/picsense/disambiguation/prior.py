"""How usual each sense is, for the word in the form that it was written in."""

import numpy as np
from numpy.typing import ArrayLike

from picsense.disambiguation.table import UNLISTED, Rows, Table
from picsense.language import text
from picsense.lexicon import Lexicon, Sense, Usage

THINGS = {f"noun.{kind}" for kind in ("animal", "artifact", "body", "food", "object", "plant")}


def features(
    usage: Usage, senses: list[Sense], rows: Rows, lexicon: Lexicon, table: Table
) -> dict[str, ArrayLike]:
    lang = usage.lang
    word = text.lemma_key(usage.word, lang)
    forms = {word, *lexicon.base_forms(usage.word, lang)}
    names = [sense.english_lemmas if lang == "en" else sense.local_lemmas for sense in senses]
    keys = [[text.lemma_key(name, lang) for name in each] for each in names]
    is_name = np.array([_is_name(sense, forms) for sense in senses])
    written = usage.phrase[slice(*usage.span)] if usage.span else usage.word
    possible = {sense.pos for sense in lexicon.senses(written, lang)}
    is_noun = np.array([sense.pos == "n" for sense in senses])
    is_inflected = np.array([word not in each for each in keys])
    links = [sum(map(len, sense.relations.values())) for sense in senses]
    in_wordnet = np.array([1 if sense.category else np.nan for sense in senses])
    return {
        "count": np.log1p([sense.count for sense in senses]),
        "place": np.log1p(range(len(senses))) * (not any(sense.category for sense in senses)),
        "agreement": np.log([sense.agreement for sense in senses]),
        "languages": np.where(rows == UNLISTED, np.nan, np.log1p(table.languages[rows] * 1.0)),
        "links": np.log1p(links) * in_wordnet,
        "thing": np.array([sense.category in THINGS for sense in senses]) * in_wordnet,
        "person": [sense.category == "noun.person" for sense in senses],
        "noun": is_noun,
        "verb": [sense.pos == "v" for sense in senses],
        "first name": [not forms.isdisjoint(each[:1]) for each in keys],
        "plural": is_inflected & is_noun,
        "inflected": is_inflected & ~is_noun,
        "wrong form": [sense.pos not in possible for sense in senses],
        "wrong article": [usage.pos not in (None, sense.pos) for sense in senses],
        "name": is_name,
        "name with capital": is_name & usage.is_name,
    }


def _is_name(sense: Sense, forms: set[str]) -> bool:
    """Whether English writes it with a capital. German would for every noun."""
    spellings = [name for name in sense.english_lemmas if name.lower() in forms]
    return all(name[:1].isupper() for name in spellings or sense.english_lemmas[:1] or [""])

"""How usual each sense is, for the word in the form that it was written in."""

import numpy as np
from numpy.typing import ArrayLike

from picsense.disambiguation.candidates import may_be_apart, readings
from picsense.disambiguation.case import Case
from picsense.disambiguation.everyday import Everyday
from picsense.disambiguation.table import UNLISTED, Table
from picsense.language import text
from picsense.lexicon import Lexicon, Sense

THINGS = {f"noun.{kind}" for kind in ("animal", "artifact", "body", "food", "object", "plant")}
_SMALL_SHARE = 0.01  # Keeps the logarithm of a share of 0 finite.


def features(
    case: Case, lexicon: Lexicon, table: Table, everyday: Everyday
) -> dict[str, ArrayLike]:
    usage, senses, rows, lang = case.usage, case.senses, case.rows, case.usage.lang
    word = text.lemma_key(usage.word, lang) if may_be_apart(usage) else case.form
    forms = set(case.lemmas)
    names = [sense.english_lemmas if lang == "en" else sense.local_lemmas for sense in senses]
    keys = [[text.lemma_key(name, lang) for name in each] for each in names]
    is_proper = np.array([is_name(sense, forms) for sense in senses])
    possible = {sense.pos for each in readings(word, lang, lexicon).values() for sense in each}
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
        "name": is_proper,
        "name with capital": is_proper & usage.is_name,
        "everyday for any word": np.where(rows == UNLISTED, np.nan, everyday.has(rows)),
        **_everyday(case),
    }


def _everyday(case: Case) -> dict[str, ArrayLike]:
    """What the word's list of everyday meanings says. Of other lexicons' senses, nothing."""
    shares = {entry.row: entry.share for entry in case.entries}
    own_shares = {entry.row: entry.share for entry in case.own_entries} or shares
    main = {entry.row for entry in case.entries if entry.is_main}
    added = {entry.row for entry in case.entries if entry.is_added}
    rows, ids = case.rows.tolist(), {entry.sense for entry in case.entries}
    is_known = (case.rows != UNLISTED) | [sense.id in ids for sense in case.senses]
    columns = {
        "everyday": [row in shares for row in rows],
        "main": [row in main for row in rows],
        "added": [row in added for row in rows],
        "share": np.log1p([shares.get(row, 0) / _SMALL_SHARE for row in rows]),
        "form's share": np.log1p([own_shares.get(row, 0) / _SMALL_SHARE for row in rows]),
    }
    return {name: np.where(is_known, np.array(each), np.nan) for name, each in columns.items()}


def is_name(sense: Sense, forms: set[str]) -> bool:
    """Whether English writes it with a capital. German would for every noun."""
    spellings = [name for name in sense.english_lemmas if name.lower() in forms]
    return all(name[:1].isupper() for name in spellings or sense.english_lemmas[:1] or [""])

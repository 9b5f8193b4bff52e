"""What a record of ARASAAC's list says, in the terms of a `Symbol`."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from picsense.language import LANGUAGES, text
from picsense.symbols.labels import Keyword

Record = Mapping[str, Any]

# A keyword's `type`. 1 is for names and pronouns, 5 for social words and 6 for all the rest.
_TYPES = {2: "n", 3: "v", 4: "ar"}
_SOCIAL = 5
# Tags are in English in every language's list.
_TAGS = {"verb": "v", "adjective": "a", "adverb": "r"}
_FUNCTION_TAGS = {
    *("pronoun", "article", "preposition", "conjunction", "expression"),
    *("possessive adjective", "demonstrative adjective", "indefinite adjective"),
    *("adverb of affirmation", "adverb of denial"),
}
_CLOSED_CLASSES = [
    "determiners",
    "prepositions",
    "clause_words",
    "question_words",
    "yes",
    "no",
    "social",
]
_FIRST_IDS = 4000
_SIGN_TAGS = {"alphabet", "orthographic sign"}


def tags(record: Record) -> list[str]:
    return [*dict.fromkeys(_listed(record, "tags", str) + _listed(record, "categories", str))]


def keywords(record: Record, lang: str) -> list[Keyword]:
    """In the record's order, without repeats."""
    found: dict[str, Keyword] = {}
    own = list(_keywords(record, lang))
    for keyword in [*own, *_implied(record, own, lang)]:
        found.setdefault(keyword.words, keyword)
    return list(found.values())


def offsets(record: Record) -> list[str]:
    """Its senses in WordNet 3.1. An adjective satellite is written as any adjective."""
    return [each.replace("-s", "-a") for each in _listed(record, "synsets", str)]


def is_sensitive(record: Record) -> bool:
    return bool(record.get("sex") or record.get("violence"))


def traits(record: Record) -> dict[str, float]:
    """Facts about it that the matcher has weights for. Ids rise with time, and the earliest
    pictograms are of the plainest senses."""
    own = set(tags(record))
    facts = {
        "core vocabulary": "core vocabulary" in own,
        "a letter or sign": own & _SIGN_TAGS,
        "an article or conjunction": own & {"article", "conjunction"},
        "a verb": "verb" in own,
    }
    lateness = (record["_id"] // _FIRST_IDS).bit_length()
    return {name: 1 for name, holds in facts.items() if holds} | {"lateness": lateness}


def preference(record: Record) -> tuple[int, ...]:
    """Sorts twins: the harmless, those meant for communicators, stick figures, and the oldest."""
    return is_sensitive(record), not record.get("aac"), not record.get("schematic"), record["_id"]


def file_name(record: Record) -> str:
    """Its id and its first keyword, such as `2239_bee.arasaac.png`."""
    first = next((text.loose_key(each.words) for each in _keywords(record, "en")), "")
    return f"{record['_id']}_{'-'.join(re.findall('[a-z0-9]+', first))[:40]}.arasaac.png"


def _keywords(record: Record, lang: str) -> Iterator[Keyword]:
    own = set(tags(record))
    tagged = "".join(pos for tag, pos in _TAGS.items() if tag in own)
    for each in _listed(record, "keywords", dict):
        words, plural = (_tidy(each.get(name), lang) for name in ("keyword", "plural"))
        kind = each["type"] if isinstance(each.get("type"), int) else 0
        is_function_word = kind == _SOCIAL or bool(own & _FUNCTION_TAGS)
        pos = _TYPES.get(kind) or tagged or ("" if is_function_word else "n")
        # "can" is one as a verb and not as a tin. "do" is none: its pictogram is of making.
        closed = ["modals"] if "v" in pos else [] if pos == "n" else _CLOSED_CLASSES
        is_function_word |= text.lemma_key(words, lang) in text.kind(lang, *closed)
        if words:
            yield Keyword(words, is_function_word, pos, plural)


def _implied(record: Record, own: list[Keyword], lang: str) -> Iterator[Keyword]:
    """ "lever" for "se lever", as a sentence has it. And "not", which the set lacks, for "no"."""
    reflexive = "|".join(map(re.escape, LANGUAGES[lang].clitics.get("v", "").split()))
    for keyword in own if reflexive else ():
        if found := re.fullmatch(rf"(?:{reflexive})(?:(?<=')| )(\w.*)", keyword.words):
            yield keyword._replace(words=found[1])
    is_no = "adverb of denial" in tags(record) and any(o.endswith("-r") for o in offsets(record))
    if is_no and (negator := LANGUAGES[lang].negator):
        yield Keyword(negator, True, "r")


def _tidy(words: object, lang: str) -> str:
    return text.tidy(words, lang) if isinstance(words, str) else ""


def _listed(record: Record, field: str, kind: type) -> list[Any]:
    """A field may be missing or null, and a list may hold blanks."""
    values = record.get(field)
    return [v for v in values if v and isinstance(v, kind)] if isinstance(values, list) else []

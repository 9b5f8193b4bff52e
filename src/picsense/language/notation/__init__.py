"""Parts a word from the grammar that a list writes beside it, as in "der Apfel, -Ä".

What each language's books write is data, in notation.toml.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from picsense.language import text
from picsense.language.notation import forms, labels
from picsense.language.notation.forms import VERB_OR_ADJECTIVE, is_ending, with_bars_escaped
from picsense.language.notation.government import less_objects
from picsense.language.notation.labels import is_part_of_speech, part_of_speech
from picsense.language.notation.records import NOTATIONS, Parts
from picsense.language.records import LANGUAGES

__all__ = [
    "MOST_PARTS",
    "OPTIONAL",
    "Headword",
    "Parts",
    "beside",
    "grammar_cells",
    "is_ending",
    "is_part_of_speech",
    "part_of_speech",
    "read",
    "with_bars_escaped",
    "without_readings",
]

OPTIONAL = re.compile(r"(?<=[a-zß-ӿ])\(-?[a-zß-ӿ]{1,3}\)")
"""Brackets that belong to a word's spelling, as in "dog(s)", "Lehrer(in)" and "colo(u)r"."""

_LONGEST = 200  # characters
MOST_PARTS = 5  # fahren, fährt, fuhr, führe, ist gefahren
_READINGS = [re.compile(each) for notation in NOTATIONS.values() for each in notation.readings]
_BRACKETS = re.compile(r"\s*[(\[（［【〔<]([^()\[\]（）<>]*(?:>[a-z]+)?)[)\]）］】〕>]")
# The comma within "-Ä, e" parts nothing.
_BETWEEN = re.compile(r"(\s*[,;，、]\s*+(?!(?<=[äöüÄÖÜ¨], )[a-z]{1,2}\b)|\s+/\s+)")


class Headword(NamedTuple):
    word: str
    grammar: str = ""
    """What follows the word; or all that was written, if some of it stood within the word."""
    parts: Parts = ()


@lru_cache(4096)
def read(written: str, lang: str) -> Headword:
    """The word, with its article and its alternatives, and the grammar that stood beside it."""
    if len(written) > _LONGEST or written.isalpha():
        return Headword(written)
    written = unicodedata.normalize("NFC", written)
    plain, told = without_readings(written)[0], list[Parts]()

    def unless_grammar(brackets: re.Match[str]) -> str:
        parts = beside(plain[: brackets.start()], brackets[1], lang)
        if parts is None or OPTIONAL.match(plain, brackets.start()):
            return brackets[0]
        told.append(parts)
        return ""

    pieces = ["", *_BETWEEN.split(_BRACKETS.sub(unless_grammar, plain).strip())]
    items = [*zip(pieces[::2], pieces[1::2], strict=True)]  # Each after its separator.
    word = last = ""
    while items:
        listed = [item for _, item in takewhile(lambda each: "," in each[0], items)]
        if count := forms.principal_parts(last, listed, lang):
            told.append(forms.told_by(listed[count - 1], last, lang) or VERB_OR_ADJECTIVE)
            del items[:count]
            continue
        separator, item = items.pop(0)
        if not last or (parts := beside(last, item, lang)) is None:
            last, parts = _bare(item, lang)
            word += separator + last
        told.append(parts)

    parts = next(filter(None, told), ())
    if word == written or not text.normalise(word):
        return Headword(written, "", parts)
    rest = written.removeprefix(word)
    return Headword(word, rest.lstrip(", ") if rest[:1] in (",", " ") else written, parts)


def beside(word: str, note: str, lang: str) -> Parts | None:
    """What a note tells of the word before it, which may be empty. None if it is no grammar."""
    notation, record, word, note = NOTATIONS[lang], LANGUAGES[lang], word.strip(), note.strip()
    if not note or len(word + note) > _LONGEST:
        return None
    if (parts := labels.told_by(note)) is not None:
        return parts
    if is_ending(note) or (word and note in notation.gender_endings.split()):
        return ("noun",) if record.capitalises_nouns and word[:1].isupper() else ()
    if word and note in record.articles.split():
        return ("noun",)
    if _marks_a_verb(word, note, lang):
        return ("verb",)
    if less_objects(f"{word} {note}", lang) == word:
        return VERB_OR_ADJECTIVE if forms.is_infinitive(word, lang) else ()
    if forms.principal_parts(word, items := _BETWEEN.split(note)[::2], lang) == len(items):
        return forms.told_by(items[-1], word, lang) or VERB_OR_ADJECTIVE
    form, labelled = labels.less_first(note)  # "pl. children"
    if labelled and (is_ending(form) or forms.told_by(form, word, lang) is not None):
        return labelled
    return forms.told_by(note, word, lang)


def grammar_cells(cells: list[str], lang: str) -> int:
    """How many of the cells after a word were its grammar, before a comma parted them from it."""
    word, *others = cells[:MOST_PARTS]

    def is_one(count: int) -> bool:
        whole = read(", ".join([word, *others[:count]]), lang)
        return all(others[:count]) and "," not in whole.word.replace(word, "")

    return next(filter(is_one, range(len(others), 0, -1)), 0) if len(word) < _LONGEST else 0


def without_readings(written: str) -> tuple[str, list[int]]:
    """The text less its furigana or pinyin, and where each of its characters stood."""
    places = list(range(len(written)))
    for pattern in _READINGS if not written.isascii() else ():
        dropped: set[int] = set()
        for found in pattern.finditer(written):
            dropped |= {*range(*found.span())} - {*range(*found.span("word"))}
        places = [was for place, was in enumerate(places) if place not in dropped]
        written = "".join(each for place, each in enumerate(written) if place not in dropped)
    return written, places


def _marks_a_verb(word: str, note: str, lang: str) -> bool:
    """As "to", a reflexive pronoun, an auxiliary and a change of stem do."""
    notation, record = NOTATIONS[lang], LANGUAGES[lang]
    if note in record.infinitive.split():
        return True
    small = f"{notation.auxiliaries} {record.clitics.get('v', '')}".split()
    changes_stem = bool(notation.stem_change and re.fullmatch(notation.stem_change, note))
    may_be_one = not word or forms.is_infinitive(word, lang)
    return may_be_one and (changes_stem or note.lstrip("+ ") in small)


def _bare(item: str, lang: str) -> tuple[str, Parts]:
    """One alternative of a word, less the grammar that is within it or follows it after a space."""
    word, parts = labels.less_last(item, lang)
    if (whole := forms.less_bars(word, lang)) != word:
        word, parts = whole, ("verb",)
    first, _, rest = word.partition("/")
    if first in text.kind(lang, "articles") and forms.has_article(rest, lang) and " " in rest:
        word, parts = f"{first} {rest.partition(' ')[2]}", ("noun",)  # "el/la estudiante"
    word = forms.less_endings(word, lang)
    bare = less_objects(word, lang) or word
    # The article of "den Tisch decken" is its object's.
    has_object = bare.split() != word.split() or forms.has_article(word, lang)
    if has_object and forms.is_infinitive(bare, lang):
        parts = parts or VERB_OR_ADJECTIVE
    return (word if bare.split() == word.split() else bare), parts

"""Reads what a user typed: the word without its article, and its place in the phrase."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import islice

from picsense.errors import InputError
from picsense.language import LANGUAGES, find_language, text
from picsense.language.text import Span
from picsense.lexicon.senses import Lexicon, Sense
from picsense.lexicon.words import occurrences

_BRACKETS = re.compile(r"[(\[【]([^()\[\]【】]*)[)\]】]")
# Kana, bopomofo or pinyin. Anki sets a space before the word that has one.
_READING = re.compile(r" ?([^ (\[【]*)[(\[【][ぁ-ヿㄅ-ㄯA-Za-zÀ-ǜ\d' ]+[)\]】]")
_LOOKED_BACK = 100  # characters
_SENTENCE_START = re.compile(r"(^|[.!?:¿¡“„«(]|\s[\"'‘–—-])\W*$")


@dataclass(frozen=True)
class Usage:
    """A word as it is used in a phrase. Both are normalised."""

    word: str
    """Without its article, "to" or bracketed reading."""
    phrase: str
    """The part round the word. It is the word itself if there is no more to it."""
    lang: str = "en"
    span: Span | None = None
    """Where `phrase` has the occurrence that is meant, inflected or not. A hint has none."""
    pos: str | None = None
    """`n` or `v`, where an article, "to" or a German capital tells."""
    is_name: bool = False
    """Whether its capital stands out inside a sentence, as in "a holiday in Turkey"."""
    asks: bool = False
    """Whether the phrase was typed with a question mark."""


def read_usage(
    word: str,
    phrase: str,
    lang: str,
    lexicon: Lexicon | Callable[[], Lexicon] | None,
    occurrence: int = 0,
) -> Usage:
    """Check and normalise what a user typed.

    `occurrence` counts from 0: the word as it is written first, and then its inflected forms.
    The lexicon is loaded only if the word seems to have an article, or the phrase lacks it as
    it is written. With None, the language's rules do what they can.
    """
    lang = find_language(lang).code
    lexicon = _OnDemand(lexicon) if callable(lexicon) or lexicon is None else lexicon
    if text.checked(phrase, "phrase", lang) == text.checked(word, "word", lang):
        phrase = ""
    typed, note = _without_brackets(text.tidy(word, lang), lang)
    if not typed:
        raise InputError('The word is empty. Give the word to look for, such as "bat".')
    word, pos = _without_article(typed, lang, lexicon)

    cased = text.tidy(phrase, lang)
    asks = "?" in cased
    if not LANGUAGES[lang].has_spaces:
        cased = _READING.sub(r"\1", cased)
    cased = text.trimmed(cased) or note
    phrase = text.normalise(cased, lang)
    told = [each for rest, each, _ in _less_an_article(phrase, lang) if rest == word]
    if told or phrase in ("", word, text.normalise(typed, lang)):
        phrase, cased, pos = word, word, pos or next(iter(told), None)

    if not pos and phrase == word and typed.islower():
        pos = _told_by_lower_case(word, lang, lexicon)
    found = occurrences(word, phrase, lang, lexicon)
    span = next(islice(found, occurrence, None), None) if occurrence >= 0 else None
    if occurrence and not span:
        raise InputError(f"The phrase has no occurrence {occurrence} of {word!r}; the first is 0.")
    stands_out = span is not None and capital_stands_out(cased, span, lang)
    if stands_out and LANGUAGES[lang].capitalises_nouns:
        pos, stands_out = pos or "n", False
    start, end = text.window(phrase, span)
    span = span and (span[0] - start, span[1] - start)
    return Usage(word, phrase[start:end], lang, span, pos, stands_out, asks)


def usage_at(sentence: str, span: Span, lang: str) -> Usage:
    """The usage of the word that stands between two offsets of a sentence as it was typed."""
    start, end = span
    # Normalising changes lengths, so each part is done by itself. An "x" keeps its spaces.
    before = text.normalise(sentence[:start] + "x", lang)[:-1]
    word = text.normalise(sentence[start:end], lang)
    phrase = before + word + text.normalise("x" + sentence[end:], lang)[1:]
    start, end = len(before), len(before) + len(word)
    first, last = text.window(phrase, (start, end))
    stands_out = capital_stands_out(sentence, span, lang)
    is_noun = stands_out and LANGUAGES[lang].capitalises_nouns
    place = start - first, end - first
    return Usage(
        word, phrase[first:last], lang, place, "n" if is_noun else None, stands_out ^ is_noun
    )


def _told_by_lower_case(word: str, lang: str, lexicon: Lexicon) -> str | None:
    """Where nouns have capitals, "arm" is poor and not a limb. Yet "hund" is still a dog."""
    senses = lexicon.senses(word, lang) if LANGUAGES[lang].capitalises_nouns else []
    kinds = {sense.pos for sense in senses if word in sense.local_lemmas}
    others = kinds - {"n"}
    is_also_a_noun = any(word.capitalize() in sense.local_lemmas for sense in senses)
    return min(others) if others and is_also_a_noun and "n" not in kinds else None


def _without_brackets(typed: str, lang: str) -> tuple[str, str]:
    """The word, and the hint in its brackets: "mouse (computer)". A reading is no hint."""
    record = LANGUAGES[lang]
    if not record.has_spaces:
        typed = _READING.sub(r"\1", typed)
    notes = [note.strip() for note in _BRACKETS.findall(typed)]
    word = text.trimmed(" ".join(_BRACKETS.sub("", typed).split())) or text.trimmed(typed)
    if typed.startswith("'t "):
        word = f"'{word}"
    # A dictionary's order: "Katze, die" and "draw (to)".
    head, comma, tail = word.rpartition(",")
    for rest, article in [(head, tail.strip())] * bool(comma) + [(word, note) for note in notes]:
        if any(text.lower(article, lang) == each.strip() for each, _, _ in _articles(lang)):
            return f"{article} {rest}".replace("' ", "'"), ""
    # Nor is a label such as (f), (pl.) or (s).
    return word, " ".join(note for note in notes if len(note) > 2 and not note.endswith("."))


def _without_article(typed: str, lang: str, lexicon: Lexicon) -> tuple[str, str | None]:
    """A wordnet has "the City", yet "the city" is a city. "The Hague" stays whole."""
    word = text.normalise(typed, lang)
    for rest, pos, is_clitic in _less_an_article(text.lower(typed, lang), lang):
        whole = lexicon.senses(word, lang)
        if whole or is_clitic:
            is_spelled_so = typed != word and any(typed in sense.lemmas for sense in whole)
            rest_is_listed = any(sense.pos == pos for sense in lexicon.senses(rest, lang))
            if is_spelled_so or not rest_is_listed or (is_clitic and _has(whole, word, lang)):
                continue
        return rest, pos
    return word, None


def _has(senses: list[Sense], word: str, lang: str) -> bool:
    key = text.lemma_key(word, lang)
    return any(text.lemma_key(lemma, lang) == key for sense in senses for lemma in sense.lemmas)


def _less_an_article(words: str, lang: str) -> list[tuple[str, str, bool]]:
    return [
        (rest, pos, is_clitic)
        for article, pos, is_clitic in _articles(lang)
        if words.startswith(article) and (rest := text.trimmed(words.removeprefix(article)))
    ]


@cache
def _articles(lang: str) -> list[tuple[str, str, bool]]:
    """Each as it begins a word, with its part of speech and whether it is a clitic."""
    record = LANGUAGES[lang]
    kinds = [(record.articles, "n", False), (record.infinitive, "v", False)]
    kinds += [(listed, pos, True) for pos, listed in record.clitics.items()]
    found = [
        (each.replace("_", " ").removesuffix("-") + " " * (each[-1] not in "'-"), pos, is_clitic)
        for listed, pos, is_clitic in kinds
        for each in listed.split()
    ]
    return sorted(found, key=lambda each: -len(each[0]))


def capital_stands_out(cased: str, span: Span, lang: str) -> bool:
    """Whether a word has a capital that neither a sentence's start nor title case calls for."""
    target = cased[span[0] : span[1]]
    before = cased[max(span[0] - _LOOKED_BACK, 0) : span[0]]
    previous = text.lemma_key("".join(before.split()[-1:]), lang)
    is_start = _SENTENCE_START.search(before) and previous not in text.kind(lang, "abbreviations")
    if not target[:1].isupper() or target.isupper() or is_start:
        return False
    record = LANGUAGES[lang]
    # Title case leaves these in lower case, except at the start.
    minor = text.listed(f"{record.articles} {record.prepositions} {record.conjunctions}", lang)
    return any(
        cased[start].islower() and (start == 0 or cased[start:end] not in minor)
        for start, end in text.token_spans(cased)
        if cased[start - 1 : start] not in ("'", "-")
    )


class _OnDemand(Lexicon):
    name = "on demand"

    def __init__(self, load: Callable[[], Lexicon] | None) -> None:
        self._load = load

    def senses(self, word: str, lang: str = "en") -> list[Sense]:
        return self._load().senses(word, lang) if self._load else []

    def sense(self, sense_id: str, lang: str = "en") -> Sense | None:
        return self._load().sense(sense_id, lang) if self._load else None

    def base_forms(self, word: str, lang: str = "en") -> list[str]:
        return self._load().base_forms(word, lang) if self._load else []

    def has(self, word: str, lang: str = "en") -> bool:
        return self._load().has(word, lang) if self._load else False

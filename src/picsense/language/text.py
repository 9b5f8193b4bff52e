"""The one door for words, phrases and language codes."""

import re
import unicodedata
from functools import cache

from picsense.errors import InputError
from picsense.language import records

MAX_CHARACTERS = 10_000
# Some 50 tokens in most scripts, of the 64 that the default encoder reads.
WINDOW_BYTES = 200

LANGUAGES = list(records.LANGUAGES)

Span = tuple[int, int]

_JOINERS = "\u200c\u200d"  # Invisible, but they spell Persian words and emoji.
# Arabic's and Hebrew's, which only dictionaries and children's books write.
_VOWEL_MARKS = re.compile("[\u064b-\u0652\u0670\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7]")
_SPACES = "\\s_/\u200c\u05be\u2010-\u2015\\-"
_WORD_BREAKS = re.compile(f"[{_SPACES}]+")
_BREAKS = _SPACES + r",;:!?¿¡()\[\]\"“”„‘’«»،؛؟۔।'。、「」『』【】《》"
_TOKEN = re.compile(f"[^{_BREAKS}.]+(?:\\.+[^{_BREAKS}.]+)*")
_KATAKANA_TO_HIRAGANA = {letter: letter - 0x60 for letter in range(ord("ァ"), ord("ヶ") + 1)}


def language(code: str) -> str:
    """The primary subtag: `en-US` and `EN` are `en`."""
    return records.find_language(code).code


def normalise(text: str, lang: str = "en") -> str:
    """One spelling for all that differ in case, spacing, Unicode form or outer punctuation."""
    return trimmed(lower(tidy(text, lang), lang))


def tidy(text: str, lang: str = "en") -> str:
    """One spelling for all that differ in spacing or Unicode form."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFKC", "".join(filter(_is_visible, text)))
        text = text.translate(_table(f"’:' {records.LANGUAGES[lang].respelling}"))
    return " ".join(text.split())


def lower(text: str, lang: str = "en") -> str:
    own = text.translate(_table(f"İ:i {records.LANGUAGES[lang].lower_case}"))
    return unicodedata.normalize("NFKC", own.lower())


def trimmed(text: str) -> str:
    return text.strip("".join(filter(_is_trimmed, set(text))))


def _is_visible(character: str) -> bool:
    hidden = unicodedata.category(character) in ("Cc", "Cf", "Cs")
    return not hidden or character.isspace() or character in _JOINERS


def _is_trimmed(character: str) -> bool:
    return unicodedata.category(character)[0] in "PZ" or character in _JOINERS


@cache
def _table(pairs: str) -> dict[int, str]:
    return {ord(old): new for old, new in records.pairs(pairs)}


def limited(text: str, name: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The {name} is longer than {MAX_CHARACTERS:,} characters. Shorten it.")
    return text


def checked(text: str, name: str, lang: str = "en") -> str:
    """Normalise what a user typed, within the limit on length."""
    return normalise(limited(text, name), lang)


def lemma_key(text: str, lang: str = "en") -> str:
    """The spelling under which a lexicon files a lemma: "Ice-cream" is "ice cream"."""
    folded = normalise(text, lang).translate(_table(records.LANGUAGES[lang].folding))
    return _WORD_BREAKS.sub(" ", _VOWEL_MARKS.sub("", folded)).strip()


def loose_key(key: str) -> str:
    """As typed in haste or in capitals: "crêpe" is "crepe", and "Straße" is "strasse"."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", key.casefold()))
    return unicodedata.normalize("NFC", bare).translate(_KATAKANA_TO_HIRAGANA)


def token_spans(text: str) -> list[Span]:
    """Where the words of a tidy text lie. In a script without spaces, its runs of words."""
    return [found.span() for found in _TOKEN.finditer(text)]


def tokens(text: str, lang: str = "en") -> list[str]:
    return _TOKEN.findall(lemma_key(text, lang))


@cache
def listed(words: str, lang: str) -> frozenset[str]:
    """The tokens of a list in a language's record."""
    return frozenset(tokens(words, lang))


@cache
def kind(lang: str, *fields: str) -> frozenset[str]:
    """The entries of these lists of a language's record, each as a `lemma_key`."""
    entries = " ".join(getattr(records.LANGUAGES[lang], each) for each in fields).split()
    return frozenset(lemma_key(entry, lang) for entry in entries)


@cache
def function_words(lang: str) -> frozenset[str]:
    of = records.LANGUAGES[lang]
    kinds = (of.articles, of.determiners, of.prepositions, of.conjunctions, of.clause_words)
    return listed(" ".join([*kinds, of.infinitive]), lang)


def content_words(words: list[str], lang: str = "en") -> list[str]:
    return [word for word in words if word not in function_words(lang)]


def window(phrase: str, span: Span | None) -> Span:
    """The part of a long phrase around the target, so that the encoder does not cut it off."""
    encoded = phrase.encode()
    if len(encoded) <= WINDOW_BYTES:
        return 0, len(phrase)
    first, last = span or (0, 0)
    centre = len(phrase[: (first + last) // 2].encode())
    cut = max(0, min(centre - WINDOW_BYTES // 2, len(encoded) - WINDOW_BYTES))
    end = len(encoded[: cut + WINDOW_BYTES].decode(errors="ignore"))
    start = len(phrase) - len(encoded[cut:].decode(errors="ignore"))
    # Between words, where the script has spaces.
    if start > 0 and (space := phrase.find(" ", start - 1, min(start + 30, first))) >= 0:
        start = space + 1
    if end < len(phrase) and (space := phrase.rfind(" ", max(end - 30, last), end + 1)) >= 0:
        end = space
    return min(start, first) if span else start, max(end, last)

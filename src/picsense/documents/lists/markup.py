"""What people and flash-card programs write in a cell, around the words."""

import html
import re
from collections.abc import Callable

from picsense.language import notation

# Only HTML's own tags, so that "give <sb> a hand" keeps its words.
_BREAK = re.compile(
    r"</?(?:br|div|p|li|ul|ol|hr|tr|td|table|blockquote|h\d)\b[^<>]*>|\n", re.IGNORECASE
)
_TAG = re.compile(
    r"<(style|script|rt|rp)\b[^<]*</\1>|<!--[^<>]*-->"
    r"|</?(?:a|b|i|u|s|em|strong|span|font|sub|sup|mark|small|big|code|cite|ruby|rb|img|audio|center)"
    r"(?:\s[^<>]*)?/?>",
    re.IGNORECASE,
)
# A quotation's source, such as the book in which a Kindle's reader looked a word up.
_SOURCE = re.compile(
    r"<(small|cite|footer)\b[^<>]*+>[^<]*+</\1>(?=\s*+</blockquote>)", re.IGNORECASE
)
_ENTITY = re.compile(r"&#?\w+;")
_SOUND = re.compile(r"\[(?:sound|anki):[^\[\]]*\]")
_CLOZE = re.compile(r"\{\{c\d+::((?:[^{}:]|:(?!:))*+)[^{}]*+\}\}")
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_BULLET = re.compile(r"^(?:[-*+–—·]\s+(?:\[[ x]\]\s+)?|[•◦▪▫●○■□‣⁃►➢→✓☐\uf0b7]\s*)(?=\S)")
_NUMBER = re.compile(r"^(?:[(#]?(\d{1,5})(?:[.)、．]\)?(?!\d)|:\s| ?[-–]\s)|\(?[a-z]\)\s)\s*(?=\S)")
_BARE_NUMBER = re.compile(r"^#?(\d+)\s+(?=\S)")
_BRACKETS = re.compile(r"[(\[（［【]([^()\[\]（）［］【】]*)[)\]）］】]")
_ALTERNATIVES = re.compile(r"[;؛；、]|(?<!\d)[,،/|]|[,،/|](?!\d)")


def plain(cell: str, between_lines: str = "; ") -> str:
    """Without HTML, Markdown's bold, and Anki's cloze marks and sounds."""
    cell = _BOLD.sub(r"\1", _CLOZE.sub(r"\1", _SOUND.sub(" ", _SOURCE.sub("", cell))))
    lines = (_TAG.sub("", line) for line in _BREAK.split(cell))
    lines = (_ENTITY.sub(lambda entity: html.unescape(entity[0]), line) for line in lines)
    return between_lines.join(filter(None, (" ".join(line.split()) for line in lines)))


def cloze(cell: str) -> str:
    """The first gap of "The {{c1::seal}} swam"."""
    return plain(gap[1]) if (gap := _CLOZE.search(cell)) else ""


def unnumbered(words: list[str]) -> list[str]:
    """A column's words without their bullets and numbers."""
    bare = [int(number[1]) if (number := _BARE_NUMBER.match(word)) else -1 for word in words]
    if len(words) > 2 and bare == list(range(1, len(words) + 1)):
        return [_BARE_NUMBER.sub("", word) for word in words]
    numbered = [(place, n[1]) for place, word in enumerate(words, 1) if (n := _NUMBER.match(word))]
    # A number that is alone in its list, and counts nothing, is part of the entry: "3. Oktober".
    if len(numbered) == 1 and int(numbered[0][1] or 1) not in (1, numbered[0][0]):
        return [_BULLET.sub("", word) for word in words]
    return [_NUMBER.sub("", _BULLET.sub("", word)) for word in words]


def without_hints(word: str, lang: str = "en") -> tuple[str, list[str]]:
    """The word with its grammar, and what else stood in brackets.

    A lone part of speech, as in "watch (verb)", is a hint: it tells homonyms apart.
    """
    outside_readings = set(notation.without_readings(word)[1])
    head = without_brackets(word)[0]

    def is_grammar(brackets: re.Match[str]) -> bool:
        if brackets.start() not in outside_readings:
            return True
        parts = notation.beside(head if brackets.start() else "", brackets[1], lang)
        return parts is not None and not notation.is_part_of_speech(brackets[1])

    return without_brackets(word, is_grammar)


def without_brackets(
    word: str, stays: Callable[[re.Match[str]], bool] = lambda brackets: False
) -> tuple[str, list[str]]:
    """The word, and what stood in its brackets. Those of its spelling stay: "dog(s)"."""
    notes = []

    def take(brackets: re.Match[str]) -> str:
        if notation.OPTIONAL.match(word, brackets.start()) or stays(brackets):
            return brackets[0]
        notes.append(brackets[1].strip())
        return " "

    rest = re.sub(" ([,;])", r"\1", " ".join(_BRACKETS.sub(take, word).split()))
    return (rest, notes) if rest and notes else (word, [])


def alternatives(word: str) -> list[str]:
    """What to look for: "il paese; la nazione" is two words, and "Lehrer(in)" is one."""
    parts = [part.strip() for part in _ALTERNATIVES.split(notation.OPTIONAL.sub("", word))]
    words = [part for part in parts[1:] if re.match(r"\w\w|[^\W\x00-\u2fff]", part)]
    return [parts[0], *words] if re.search(r"\w", parts[0]) else [word]

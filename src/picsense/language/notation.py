"""Parts a word from the grammar that a list writes beside it, as in "der Apfel, -Ä".

What each language's books write is data, in notation.toml.
"""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from picsense.language import inflection, text
from picsense.language.records import LANGUAGES

Parts = tuple[str, ...]
"""Parts of speech by their English names, the likeliest first. Empty if grammar tells none."""


@dataclass(frozen=True)
class Notation:
    names: Mapping[str, str] = field(default_factory=dict)
    """By the part of speech that they tell: words that are labels in brackets or after a comma."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Abbreviations, which may also follow the word after a space. There, one that is listed with
    a full stop needs it. Those under `any`, such as levels, tell no part of speech."""
    cases: str = ""
    """What a word may govern, as in "+ Akk."."""
    readings: Sequence[str] = ()
    """Patterns of a `word` with its pronunciation, such as furigana."""
    letters: str = ""
    """Other languages' labels that are mere letters at the end of a word: "the letter m"."""
    placeholders: str = ""
    """What stands for an object, as "sth." does."""
    has_phrasal_verbs: bool = False
    """Whether the preposition before an object belongs to the word: "look after sb."."""
    infinitive_endings: str = ""
    auxiliaries: str = ""
    """Those that begin a verb's last principal part, or stand alone in brackets."""
    gender_endings: str = ""
    """Those that may follow a slash or a comma with no hyphen."""
    stem_change: str = ""
    """A pattern of what follows such a verb in brackets: "poder (ue)"."""


class Headword(NamedTuple):
    word: str
    grammar: str = ""
    """What follows the word; or all that was written, if some of it stood within the word."""
    parts: Parts = ()


_RECORDS = tomllib.loads(Path(__file__).with_name("notation.toml").read_text(encoding="utf-8"))
_NOTATIONS = {code: Notation(**_RECORDS.get(code, {})) for code in LANGUAGES}
_LONGEST = 200  # characters
_MOST_PARTS = 5  # fahren, fährt, fuhr, führe, ist gefahren


def _entries(listed: str) -> list[str]:
    return [each.replace("_", " ") for each in listed.split()]


def _any_of(entries: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(entries, key=len, reverse=True)))


def _key(label: str) -> str:
    return label.lower().replace(". ", " ").strip(". ")


_PART_OF = {
    _key(label): part
    for notation in _NOTATIONS.values()
    for part, listed in (*notation.names.items(), *notation.labels.items())
    for label in _entries(listed)
}
_ABBREVIATIONS = [
    e for n in _NOTATIONS.values() for each in n.labels.values() for e in _entries(each)
]
_LABEL = re.compile(
    rf"(?:{_any_of(_PART_OF)})(?![\w'-])".replace(r"\ ", r"\.? ") + r"\.?", re.IGNORECASE
)
_LABELS = re.compile(rf"(?:[\s,;/・]*+(?>{_LABEL.pattern}))+[\s,;]*", re.IGNORECASE)
_LAST_LABEL = re.compile(
    rf"(?<=\s)(?:(?i:{_any_of(e.rstrip('.') + '.' for e in _ABBREVIATIONS)})"
    rf"|{_any_of(_ABBREVIATIONS)})(?!\w)"
)
_CASE = rf"(?i:{_any_of(c for n in _NOTATIONS.values() for c in _entries(n.cases))})\b\.?"
_GOVERNED = re.compile(rf"\s*\+\s*-?{_CASE}(?:\s*[/+]\s*{_CASE})*")
_READINGS = [re.compile(each) for notation in _NOTATIONS.values() for each in notation.readings]

_LETTERS = r"[^\W\d_]"
# "-en", "¨-e", "-", and the Goethe-Institut's "-Ä, e".
_ENDING = re.compile(
    rf"(?:[¨\"=] ?[-–]?|[-–~⸚]\u0308?[¨\"]?)(?:\({_LETTERS}\))?{_LETTERS}{{0,7}}-?"
    rf"(?:(?<=[äöüÄÖÜ¨]),? ?-?[a-z]{{1,2}})?"
)
_SPACED_ENDING = re.compile(rf"(?<=\w) (?=[¨\"]?[-–]\w|¨){_ENDING.pattern}$")
_JOINED_ENDING = re.compile(rf"(?<={_LETTERS}{{2}})(/-?|[·*:]|\.(?=e))({_LETTERS}{{1,6}})\b")
_BAR = re.compile(rf"\b({_LETTERS}+)([|·/])({_LETTERS}+)\b")
_BRACKETS = re.compile(r"\s*[(\[（［【〔<]([^()\[\]（）<>]*(?:>[a-z]+)?)[)\]）］】〕>]")
OPTIONAL = re.compile(r"(?<=[a-zß-ӿ])\(-?[a-zß-ӿ]{1,3}\)")
"""Brackets that belong to a word's spelling, as in "dog(s)", "Lehrer(in)" and "colo(u)r"."""
_BETWEEN = re.compile(r"(\s*[,;，、]\s*+(?!(?<=[äöüÄÖÜ¨], )[a-z]{1,2}\b)|\s+/\s+)")


def part_of_speech(written: str) -> str | None:
    """The English name of the one that a cell of labels tells, such as "n.f." or "Verb"."""
    return next(iter(_labelled(written.strip(" ()[]")[:_LONGEST]) or ()), None)


def is_part_of_speech(written: str) -> bool:
    """Whether it is the English name of one, in full."""
    return _PART_OF.get(_key(written)) == _key(written)


def grammar_cells(cells: list[str], lang: str) -> int:
    """How many of the cells after a word were its grammar, before a comma parted them from it."""
    word, *others = cells[:_MOST_PARTS]

    def is_one(count: int) -> bool:
        whole = read(", ".join([word, *others[:count]]), lang)
        return all(others[:count]) and "," not in whole.word.replace(word, "")

    return next(filter(is_one, range(len(others), 0, -1)), 0) if len(word) < _LONGEST else 0


@lru_cache(4096)
def read(written: str, lang: str) -> Headword:
    """The word, with its article and its alternatives, and the grammar that stood beside it."""
    if len(written) > _LONGEST or written.isalpha():
        return Headword(written)
    told: list[Parts] = []
    plain = without_readings(written)[0]

    def bracket(found: re.Match[str]) -> str:
        parts = (
            None
            if OPTIONAL.match(plain, found.start())
            else beside(plain[: found.start()], found[1], lang)
        )
        told.append(parts or ())
        return found[0] if parts is None else ""

    kept: list[str] = []
    pieces = ["", *_BETWEEN.split(_BRACKETS.sub(bracket, plain).strip())]
    while pieces:
        if kept and "," in pieces[0] and (forms := _principal_parts(kept[-1], pieces, lang)):
            told.append(("verb", "adjective"))
            del pieces[: 2 * forms]
            continue
        between, piece, *pieces = pieces
        if not kept or (parts := beside(kept[-1], piece, lang)) is None:
            piece, parts = _bare(piece, lang)
            kept += [between, piece]
        told.append(parts)
    word = "".join(kept)
    if word == written or not text.normalise(word):
        return Headword(written)
    rest = written.removeprefix(word)
    grammar = rest.lstrip(", ") if rest[:1] in (",", " ") else written
    return Headword(word, grammar, next(filter(None, told), ()))


def beside(word: str, note: str, lang: str) -> Parts | None:
    """What a note tells of the word that it follows. None if it is no grammar."""
    notation, record, note = _NOTATIONS[lang], LANGUAGES[lang], note.strip()
    if not note or len(note) > _LONGEST:
        return None
    if (parts := _labelled(note)) is not None:
        return parts
    if all(_ENDING.fullmatch(each) for each in re.split(r" ?/ ?|, (?=[-¨])", note)):
        return ("noun",) if record.capitalises_nouns and word[:1].isupper() else ()
    if (label := _LABEL.match(note)) and label.end() < len(note) and (told := _labelled(label[0])):
        rest_of_note = note[label.end() :].strip(": ")  # "pl. children"
        if _ENDING.fullmatch(rest_of_note) or _is_form(rest_of_note, word, lang):
            return told
    if word and note in notation.gender_endings.split():
        return ()
    if note in record.infinitive.split() or (word and note in record.articles.split()):
        return ("verb",) if note in record.infinitive.split() else ("noun",)
    of_verbs = f"{notation.auxiliaries} {record.clitics.get('v', '')}".split()
    changes_stem = notation.stem_change and re.fullmatch(notation.stem_change, note)
    if changes_stem or (note.lstrip("+ ") in of_verbs and (not word or _is_infinitive(word, lang))):
        return ("verb",)
    rest = _without_objects(f"{word} {note}".split(), lang)
    if word and rest == word.split():
        return ("verb", "adjective") if _is_infinitive(word, lang) else ()
    if not word and not _without_objects(note.split(), lang, leaves_a_word=False):
        return ()
    if _principal_parts(word, pieces := [",", *_BETWEEN.split(note)], lang) == len(pieces) // 2:
        return ("verb", "adjective")
    return (
        () if _is_form(note, word, lang) and _content(note, lang) != _content(word, lang) else None
    )


def without_readings(written: str) -> tuple[str, list[int]]:
    """The text less its furigana or pinyin, and where each of its characters stood."""
    places = list(range(len(written)))
    for pattern in _READINGS if not written.isascii() else ():
        dropped = {
            place
            for found in pattern.finditer(written)
            for place in (
                *range(found.start(), found.start("word")),
                *range(found.end("word"), found.end()),
            )
        }
        places = [was for place, was in enumerate(places) if place not in dropped]
        written = "".join(each for place, each in enumerate(written) if place not in dropped)
    return written, places


def with_bars_escaped(content: str, lang: str) -> str:
    """With a backslash before each separable verb's bar, as Markdown would write it."""

    def escaped(found: re.Match[str]) -> str:
        is_verb = found[2] == "|" and _is_separable(found, lang)
        return (
            found[0].replace("|", r"\|")
            if is_verb and inflection.listed_lemmas(found[1] + found[3], lang)
            else found[0]
        )

    return (
        _BAR.sub(escaped, content)
        if LANGUAGES[lang].joins_particles and "|" in content
        else content
    )


def _labelled(note: str) -> Parts | None:
    """What a run of labels tells, such as "v., n. A1". None if there is more to it."""
    if not _LABELS.fullmatch(note):
        return None
    labels = [_key(found[0]) for found in _LABEL.finditer(note)]
    return tuple(dict.fromkeys(p for label in labels if (p := _PART_OF.get(label, "any")) != "any"))


def _bare(piece: str, lang: str) -> tuple[str, Parts]:
    """One alternative of a word, less the grammar that is within it or follows it after a space."""
    notation, parts = _NOTATIONS[lang], tuple[str, ...]()
    for label in _LAST_LABEL.finditer(piece):
        is_a_letter = piece[label.start() :] in notation.letters.split()
        if not is_a_letter and (told := _labelled(piece[label.start() :])) is not None:
            piece, parts = piece[: label.start()].rstrip(), told
            break

    def joined(found: re.Match[str]) -> str:
        return found[1] + found[3] if _is_separable(found, lang) else found[0]

    def ending(found: re.Match[str]) -> str:
        is_ending = found[1] == "/-" or found[2] in notation.gender_endings.split()
        is_article = found[2] in text.kind(lang, "articles") and found.string[found.end() :]
        return "" if is_ending and not is_article else found[0]

    if (whole := _BAR.sub(joined, piece)) != piece:
        piece, parts = whole, ("verb",)
    first, slash, rest = piece.partition("/")  # "el/la estudiante"
    if slash and " " in rest and {first, rest.split()[0]} <= text.kind(lang, "articles"):
        piece, parts = f"{first} {rest.split(maxsplit=1)[-1]}", ("noun",)
    piece = _SPACED_ENDING.sub("", _JOINED_ENDING.sub(ending, piece))
    if (words := _without_objects(piece.split(), lang)) != piece.split():
        piece = " ".join(words)
        parts = parts or (("verb", "adjective") if _is_infinitive(piece, lang) else ())
    return piece, parts


def _without_objects(words: list[str], lang: str, leaves_a_word: bool = True) -> list[str]:
    """Less what a word governs: "warten auf + Akk.", "etw. reparieren" and "soñar con"."""
    notation, prepositions = _NOTATIONS[lang], text.kind(lang, "prepositions")
    placeholders = notation.placeholders.split()

    def are_all(word: str, among: Iterable[str]) -> bool:
        return {*word.lower().replace("./", "/").rstrip(".").split("/")} <= {*among}

    kept: list[str] = []
    # Each case becomes a lone "+", and then counts as a placeholder.
    for word in _GOVERNED.sub(" \0", " ".join(words)).split():
        if word != "\0" and not are_all(word, placeholders):
            kept.append(word)
        elif not notation.has_phrasal_verbs and kept and are_all(kept[-1], prepositions):
            kept = kept[:-1] or (kept if leaves_a_word else [])
    if kept[1:] and are_all(kept[-1], prepositions) and len(_content(" ".join(kept), lang)) == 1:
        kept = kept[:-1] if _is_infinitive(" ".join(kept[:-1]), lang) else kept
    is_a_word = _content(" ".join(kept), lang) or "+" in "".join(words)
    return kept if not leaves_a_word or (kept and is_a_word) else words


def _principal_parts(word: str, pieces: list[str], lang: str) -> int:
    """How many of the pieces after a word are its principal parts. Separators stand between."""
    forms: list[str] = []
    for between, piece in zip(pieces[::2], pieces[1::2], strict=True):
        if "," not in between:
            break
        forms.append(piece)
    auxiliaries = _NOTATIONS[lang].auxiliaries.split()
    for count, form in enumerate(forms, 1):
        first, *others = re.split("[ /]", form)
        if others and first in auxiliaries and _is_infinitive(word, lang):
            return count

    def may_be_a_form(form: str) -> bool:
        """The dictionary has one lemma for a spelling, so "saw" and "gone" are their own."""
        is_alike = form[:1] == "".join(_main_words(word, lang))[:1]
        return _is_form(form, word, lang) or (
            is_alike and bool(inflection.listed_lemmas(form, lang))
        )

    forms = [*takewhile(may_be_a_form, forms)] if forms[1:] else []
    is_sure = len(set(forms)) == 1 or any(_is_form(form, word, lang) for form in forms)
    return len(forms) if forms[1:] and is_sure else 0


def _is_form(form: str, word: str, lang: str) -> bool:
    """Whether it is an inflected form of the word, as "die Äpfel" is of "der Apfel"."""
    wanted, words = _main_words(word, lang), _main_words(form, lang)
    if len(wanted) != 1 or not 0 < len(words) <= form.count("/") + 1:
        return False
    particles = set(text.tokens(form, lang)) & text.kind(lang, "particles", "prepositions")
    lemmas = {words[0], *inflection.listed_lemmas(words[0], lang)}
    return any(wanted[0] == before + lemma for lemma in lemmas for before in ("", *particles))


def _main_words(words: str, lang: str) -> list[str]:
    return _content(words, lang) or text.tokens(words, lang)[-1:]


def _content(words: str, lang: str) -> list[str]:
    return text.content_words(text.tokens(words, lang), lang)


def _is_infinitive(words: str, lang: str) -> bool:
    """By its ending, so it may be mistaken. No article begins it, and it is no German noun."""
    record, endings = LANGUAGES[lang], tuple(_NOTATIONS[lang].infinitive_endings.split())
    first, *_, last = words.split() * 2 or ["", ""]
    verb = last if record.joins_particles else next(iter(_content(words, lang)), "")
    is_noun = first.lower() in text.kind(lang, "articles") or (
        record.capitalises_nouns and verb.istitle()
    )
    return not is_noun and verb.endswith(endings)


def _is_separable(found: re.Match[str], lang: str) -> bool:
    """Whether the mark in a word is a separable verb's, and does not part two words."""
    before, mark, verb = found.groups()
    if not (LANGUAGES[lang].joins_particles and _is_infinitive(verb, lang)):
        return False
    return mark != "/" or before in text.kind(lang, "particles", "prepositions")

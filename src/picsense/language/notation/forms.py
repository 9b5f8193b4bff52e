"""A word's other forms: endings, principal parts, and a separable verb's bar."""

import re
from itertools import takewhile

from picsense.language import inflection, text
from picsense.language.notation.records import NOTATIONS, Parts
from picsense.language.records import LANGUAGES

VERB_OR_ADJECTIVE = ("verb", "adjective")
"""Either may have three forms, govern a case, and end as an infinitive does."""

_NAMES = {"n": "noun", "v": "verb", "a": "adjective"}
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"
# "-en", "¨-e", "-", and the Goethe-Institut's "-Ä, e".
_ENDING = re.compile(
    rf"(?:[¨\"=] ?[-–]?|[-–~⸚]\u0308?[¨\"]?)(?:\({_LETTER}\))?{_LETTER}{{0,7}}-?"
    rf"(?:(?<=[äöüÄÖÜ¨]),? ?-?[a-z]{{1,2}})?"
)
_SPACED_ENDING = re.compile(rf"(?<=\w) (?=[¨\"]?[-–]\w|¨){_ENDING.pattern}$")
_JOINED_ENDING = re.compile(rf"(?<={_LETTER}{{2}})(/-?|[·*:]|\.(?=e))({_LETTER}{{1,6}})\b")
_BAR = re.compile(rf"\b({_LETTER}++)([|·/])({_LETTER}++)\b")


def is_ending(note: str) -> bool:
    """Whether it is one that is marked as such, or several: "-n", "-s/-e"."""
    return all(map(_ENDING.fullmatch, re.split(r" ?/ ?|, (?=[-¨])", note)))


def less_endings(word: str, lang: str) -> str:
    """Without those that no comma parts from it: "cansado/a", "Lehrer*in", "Hund -e"."""

    def dropped(found: re.Match[str]) -> str:
        marks_it = found[1] == "/-" or found[2] in NOTATIONS[lang].gender_endings.split()
        is_article = found[2] in text.kind(lang, "articles") and word[found.end() :]
        return "" if marks_it and not is_article else found[0]

    return _SPACED_ENDING.sub("", _JOINED_ENDING.sub(dropped, word))


def less_bars(word: str, lang: str) -> str:
    return _BAR.sub(lambda m: m[1] + m[3] if _is_separable(m, lang) else m[0], word)


def with_bars_escaped(content: str, lang: str) -> str:
    """With a backslash before each separable verb's bar, as Markdown would write it."""

    def escaped(found: re.Match[str]) -> str:
        whole = text.tidy(found[1] + found[3], lang)
        is_verb = _is_separable(found, lang) and inflection.listed_lemmas(whole, lang)
        return found[0].replace("|", r"\|") if is_verb else found[0]

    may_have_one = LANGUAGES[lang].joins_particles and "|" in content
    return _BAR.sub(escaped, content) if may_have_one else content


def principal_parts(word: str, following: list[str], lang: str) -> int:
    """How many of the items after a word are its principal parts. One alone never is."""
    auxiliaries = NOTATIONS[lang].auxiliaries.split()
    for count, form in enumerate(following, 1):
        first, *others = re.split("[ /]", form)
        if others and first in auxiliaries and is_infinitive(word, lang):
            return count

    def may_be_a_form(form: str) -> bool:
        """The dictionary has one lemma for a spelling, so "saw" and "gone" are their own."""
        is_alike = form[:1] == "".join(_main_words(word, lang))[:1]
        return _is_form(form, word, lang) or bool(is_alike and inflection.listed_lemmas(form, lang))

    forms = [*takewhile(may_be_a_form, following)] if following[1:] else []
    is_sure = len(set(forms)) == 1 or any(_is_form(form, word, lang) for form in forms)
    return len(forms) if forms[1:] and is_sure else 0


def told_by(form: str, word: str, lang: str) -> Parts | None:
    """What another form tells of a word, as "flying" does of "fly". None if it is not one."""
    words, wanted = _main_words(form, lang), _main_words(word, lang)
    if words == wanted or not _is_form(form, word, lang):
        return None
    by_ending = {pos for base, pos in inflection.detach(words[0], lang) if [base] == wanted}
    # A record that lacks the endings of some part of speech cannot rule that out.
    is_telling = len(by_ending) == 1 and LANGUAGES[lang].endings.keys() == _NAMES.keys()
    return (_NAMES[by_ending.pop()],) if is_telling else ()


def is_infinitive(words: str, lang: str) -> bool:
    """By the verb's ending, so it may be mistaken."""
    record, written = LANGUAGES[lang], words.split()
    if record.joins_particles:  # There the verb comes last: "den Tisch decken".
        verb = "".join(written[-1:])
        shows_nouns = record.capitalises_nouns and not words.islower()
        is_noun = verb.istitle() if shows_nouns else has_article(words, lang)
    else:
        verb, is_noun = "".join(content_words(words, lang)[:1]), has_article(words, lang)
    return not is_noun and verb.endswith(tuple(NOTATIONS[lang].infinitive_endings.split()))


def has_article(words: str, lang: str) -> bool:
    return "".join(words.lower().split()[:1]) in text.kind(lang, "articles")


def content_words(words: str, lang: str) -> list[str]:
    return text.content_words(text.tokens(words, lang), lang)


def _main_words(words: str, lang: str) -> list[str]:
    return content_words(words, lang) or text.tokens(words, lang)[-1:]


def _is_form(form: str, word: str, lang: str) -> bool:
    """Whether it is an inflected form of the word, as "die Äpfel" is of "der Apfel"."""
    wanted, words = _main_words(word, lang), _main_words(form, lang)
    if len(wanted) != 1 or not 0 < len(words) <= form.count("/") + 1:
        return False
    particles = set(text.tokens(form, lang)) & text.kind(lang, "particles", "prepositions")
    lemmas = {words[0], *inflection.listed_lemmas(words[0], lang)}
    return any(wanted[0] == before + lemma for lemma in lemmas for before in ("", *particles))


def _is_separable(found: re.Match[str], lang: str) -> bool:
    """Whether the mark in a word is a separable verb's, and does not part two words."""
    before, mark, verb = found.groups()
    if not (LANGUAGES[lang].joins_particles and is_infinitive(verb, lang)):
        return False
    return mark != "/" or before in text.kind(lang, "particles", "prepositions")

"""A sentence as clauses of tokens, each with its roles in the language's `Negation`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from picsense.disambiguation import Meaning, disambiguate
from picsense.disambiguation.tagging import tag
from picsense.language import LANGUAGES, inflection, text
from picsense.language.records import Negation
from picsense.language.text import Span
from picsense.lexicon import Usage, usage_at
from picsense.protocol import Tools

TRIGGERS = frozenset({"before", "around", "narrow"})
"""The roles of the words that deny."""
MAY_DENY = TRIGGERS | {"stopping", "disapproving"}
_CONJUNCTIONS = frozenset({"alternatives", "additions", "ends"})
_INFLECTED = frozenset({"auxiliaries", "passing", "light", "approving", "stopping"})
_ENDINGS = frozenset({"gerund", "infinitives"})
_ACTS = frozenset({"noun.act", "noun.event"})
_PUNCTUATION = re.compile(r"[^\w\s'’-]|\s-|-\s")
_REACH = 12  # Words on each side, within which an entry's partner is looked for.


class _Entry(NamedTuple):
    role: str
    words: list[str]
    partner: str
    marks: list[str]


@dataclass(eq=False)
class Token:
    """A word, or the words of one entry. The sense model reads it only if it is asked about."""

    sentence: str
    span: Span
    lang: str
    tools: Tools
    roles: frozenset[str] = frozenset()

    @cached_property
    def key(self) -> str:
        return text.lemma_key(self.sentence[slice(*self.span)], self.lang)

    @cached_property
    def forms(self) -> set[str]:
        """Itself, and the lemmas that it may be a form of."""
        known = self.tools.lexicon.base_forms(self.key, self.lang)
        return {self.key, *known, *inflection.lemmas(self.key, self.lang)}

    @cached_property
    def pos(self) -> str:
        """n, v, a or r; or nothing, for a function word or a name."""
        usage = usage_at(self.sentence, self.span, self.lang)
        # The tagger also knows the names and the verbs' forms that the lexicon lacks.
        if (tags := tag(usage, self.tools)) and tags.likeliest_class in ("v", "name"):
            return "v" if tags.likeliest_class == "v" else ""
        return "" if self._meaning.no_sense >= 0.5 else _likeliest_pos(self._meaning)

    @cached_property
    def _meaning(self) -> Meaning:
        return disambiguate(usage_at(self.sentence, self.span, self.lang), self.tools)

    @property
    def may_be_a_verb(self) -> bool:
        return self.pos == "v" or any(sense.pos == "v" for sense in self._meaning.senses)

    @property
    def suggests_an_act(self) -> bool:
        """Whether it names one even as a noun, as "punch" does, or is by itself mostly a verb."""
        if any(sense.category in _ACTS for sense in self._meaning.senses[:1]):
            return True
        return _likeliest_pos(disambiguate(Usage(self.key, self.key, self.lang), self.tools)) == "v"

    @property
    def is_lower_case(self) -> bool:
        return self.sentence[slice(*self.span)].islower()

    @property
    def is_gerund(self) -> bool:
        return self.key.endswith(_endings(self.lang, "gerund")) and self.may_be_a_verb

    @property
    def is_infinitive(self) -> bool:
        """By its ending, so never in English."""
        return self.key.endswith(_endings(self.lang, "infinitives")) and self.is_a_verbs_lemma

    @property
    def is_a_verbs_lemma(self) -> bool:
        verbs = (sense for sense in self._meaning.senses if sense.pos == "v")
        is_listed = any(self.key in sense.lemmas for sense in verbs)  # "Feed" is a past of "fee".
        return is_listed or (self.may_be_a_verb and self.forms == {self.key})

    @property
    def is_content(self) -> bool:
        """Whether it can be what is denied. The "como" of "no como" is, though it is listed."""
        if self.roles & {*TRIGGERS, *_CONJUNCTIONS, "auxiliaries", "exceptions", "subjects"}:
            return False
        if self.is_among("articles", "determiners", "clause_words"):
            return False
        return self.key not in text.function_words(self.lang) or self.pos == "v"

    @property
    def is_verb(self) -> bool:
        return self.is_content and self.pos == "v"

    def is_among(self, *lists: str) -> bool:
        """Whether one of these lists of the language's record has it."""
        return self.key in text.kind(self.lang, *lists)


def _likeliest_pos(meaning: Meaning) -> str:
    chances: dict[str, float] = {}
    for sense, chance in zip(meaning.senses, np.exp(meaning.log_chances), strict=True):
        chances[sense.pos] = chances.get(sense.pos, 0) + chance
    return max(chances, key=chances.__getitem__, default="n")


def _endings(lang: str, kind: str) -> tuple[str, ...]:
    return tuple(getattr(LANGUAGES[lang].negation, kind).split())


@dataclass
class Clause:
    """The words between two conjunctions or marks of punctuation. It may be an item of a list."""

    opener: str
    """Its conjunction's role; or else "comma"; or nothing."""
    tokens: list[Token] = field(default_factory=list)


def clauses_of(sentence: str, lang: str, tools: Tools) -> list[Clause]:
    """None at all if no word of the sentence can deny."""
    tokens = list(_tokens(sentence, lang, tools))
    if not any(token.roles & MAY_DENY for token in tokens):
        return []
    clauses, has_trigger = [Clause("")], False
    for place, token in enumerate(tokens):
        previous = tokens[place - 1] if place else None
        marks = _marks_between(previous, token) if previous else []
        if marks:
            clauses.append(Clause("comma" if marks == [","] else ""))
        elif previous and _is_another_word(previous, token, tokens[place + 1 : place + 2]):
            token.roles = frozenset()
        # "Nor" carries a denial on, and makes one only where there is none yet.
        if token.roles & _CONJUNCTIONS and (has_trigger or not token.roles & TRIGGERS):
            clauses.append(Clause(min(token.roles & _CONJUNCTIONS)))
        else:
            clauses[-1].tokens.append(token)
            has_trigger |= bool(token.roles & TRIGGERS)
    return [clause for clause in clauses if clause.tokens]


def _is_another_word(previous: Token, token: Token, following: Sequence[Token]) -> bool:
    """The "pas" of "un pas" denies nothing, and the "so" of "not so big" ends nothing."""
    if "around" in token.roles and previous.is_among("articles", "determiners"):
        return token.pos == "n"
    if "ends" in token.roles and previous.roles & TRIGGERS:
        return any(each.pos in ("a", "r") for each in following)
    return False


def _tokens(sentence: str, lang: str, tools: Tools) -> Iterator[Token]:
    """The longest entry wins, so "not only" is no "not"."""
    words = [Token(sentence, span, lang, tools) for span in text.token_spans(sentence)]
    entries, place = _entries(lang), 0
    while place < len(words):
        listed = (entry for form in words[place].forms for entry in entries.get(form, ()))
        found = [entry for entry in listed if _stands_at(entry, words, place)]
        size = max((len(entry.words) for entry in found), default=1)
        token, end = words[place], words[place + size - 1].span[1]
        if size > 1:
            token = Token(sentence, (token.span[0], end), lang, tools)
        if not re.match(r"-\w", sentence[end : end + 2]):  # "no-go", "sans-abri"
            token.roles = frozenset(entry.role for entry in found if len(entry.words) == size)
        yield token
        place += size


def _stands_at(entry: _Entry, words: list[Token], place: int) -> bool:
    there = words[place : place + len(entry.words)]
    if len(there) < len(entry.words):
        return False
    if there[1:] and _marks_between(there[0], there[-1]) not in ([], entry.marks):
        return False
    for wanted, word in zip(entry.words, there, strict=True):
        if wanted not in (word.forms if entry.role in _INFLECTED else {word.key}):
            return False
    near = words[max(place - _REACH, 0) : place + _REACH]
    partners = (word for word in near if word.key == entry.partner)
    return not entry.partner or any(not _marks_between(words[place], each) for each in partners)


def _marks_between(one: Token, other: Token) -> list[str]:
    (_, start), (end, _) = sorted([one.span, other.span])
    return _PUNCTUATION.findall(one.sentence[start:end])


@cache
def _entries(lang: str) -> dict[str, list[_Entry]]:
    """By their first words."""
    entries: dict[str, list[_Entry]] = {}
    for role in (each.name for each in fields(Negation) if each.name not in _ENDINGS):
        for written in getattr(LANGUAGES[lang].negation, role).split():
            own, _, partner = written.partition("+")
            words = text.tokens(own, lang)
            marks = _PUNCTUATION.findall(own)
            entries.setdefault(words[0], []).append(_Entry(role, words, partner, marks))
    return entries

"""How a picture's keyword or name stands to the words of a question."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from picsense.language import LANGUAGES, inflection, text
from picsense.language.text import Span
from picsense.lexicon import Lexicon, Usage, word_spans
from picsense.matching.evidence import Features
from picsense.protocol import Question

_REACH = 12  # Words on each side of the target, within which a set phrase is looked for.


class Token(NamedTuple):
    span: Span
    key: str
    forms: frozenset[str]
    """Itself, and the lemmas that it may be a form of."""


@dataclass(frozen=True)
class Relation:
    """With no features, the keyword has nothing to do with the question."""

    features: Features = field(default_factory=dict)
    as_noun: Span | None = None
    """Where the phrase has the whole keyword, with the target as its noun: "tomato *soup*"."""
    as_verb: Span | None = None
    """The same, with the target as its verb: "*wash* my hands"."""

    @property
    def is_whole(self) -> bool:
        """Whether the keyword says the word, all of it and no more."""
        return "the word" in self.features

    def span(self, pos: str | None) -> Span | None:
        """The set phrase, if the target has this part of speech. None is a function word."""
        return self.as_noun if pos == "n" else None if pos == "a" else self.as_verb


class Wording:
    """A question's word and its neighbours, to compare with keywords in the same language.

    A file's name is read `loosely`: it may lack its accents, be inflected or be turned round.
    """

    def __init__(
        self, usage: Usage, lexicon: Lexicon, loosely: bool = False, lemmas: Collection[str] = ()
    ) -> None:
        """`lemmas` are others that a single word is known to be a form of."""
        self._usage, self._lexicon, self._loosely = usage, lexicon, loosely
        self._lang = usage.lang
        self._word = self._core(self._tokens(usage.word))
        self._whole = {self._joined(each) for each in (*self._forms(usage.word), *lemmas)}

    @cached_property
    def keys(self) -> set[str]:
        """A keyword that bears on the word has one of these among its words, or run together."""
        small = text.function_words(self._lang)
        content = [token for token in self._word if token.key not in small] or self._word
        return self._whole.union(*(token.forms for token in content))

    @cached_property
    def nearby(self) -> set[str]:
        """The forms of all the words that a keyword may join: its own, its clause's or hint's."""
        left, right = self._sides
        around = left + right if self._usage.span else self._tokens(self._usage.phrase)
        return {form for token in self._word + around for form in token.forms}

    def may_bear(self, keyword: str) -> bool:
        """A quick test of a set's keyword, which spares most of them `relation`."""
        has_key = not self.keys.isdisjoint(_keys(keyword, self._lang))
        return has_key or not LANGUAGES[self._lang].has_spaces

    def relation(self, keyword: str) -> Relation:
        wanted = self._core(_keyword_tokens(keyword, self._lang, self._lexicon, self._loosely))
        if not (wanted and self._word):
            return Relation()
        if self._is_the_word(keyword, wanted):
            is_exact = self._joined(keyword) == self._joined(self._usage.word)
            return Relation({"the word": 1, "as written": is_exact})
        if len(wanted) < len(self._word):
            return Relation(self._within_the_word(wanted))
        own = len(self._word)
        starts = [p for p in range(len(wanted)) if self._same(self._word, wanted[p : p + own])]
        if not starts:
            return Relation()
        before, after = wanted[: starts[0]], wanted[starts[0] + own :]
        is_head = starts[0] <= self._head(wanted) < starts[0] + own
        features: Features = {"in a longer one": 1, "heads a longer one": is_head}
        if isinstance(self._usage, Question) and not self._usage.set_phrases:
            return Relation(features)
        if self._usage.span is None:
            is_hinted = self._gathered(before + after, self._tokens(self._usage.phrase))
            return Relation(features | {"with its hint": bool(is_hinted)})
        is_noun = is_head and not self._has_own_verb(self._word, wanted)
        as_noun = self._noun_phrase(before, after) if is_noun else None
        if self._loosely and len(wanted) == 2 and not is_head:  # "soup tomato"
            as_noun = self._noun_phrase(after, before)
        leads = not before or (not after and LANGUAGES[self._lang].joins_particles)
        return Relation(features, as_noun, self._verb_phrase(before + after) if leads else None)

    def following(self) -> list[Token]:
        """The words after the target, up to the end of its clause."""
        return self._sides[1]

    def _is_the_word(self, keyword: str, wanted: list[Token]) -> bool:
        if self._joined(keyword) in self._whole or self._same(self._word, wanted):
            return True
        if self._loosely and len(wanted) == 2 and self._same(self._word, wanted[::-1]):
            return True
        # "brush your teeth" is "brush teeth".
        found = len(wanted) > 1 and self._gathered(wanted, self._word)
        return bool(found) and found == [self._word[0], self._word[-1]]

    def _within_the_word(self, wanted: list[Token]) -> Features:
        """For a label of several words: "I'm hungry" says "hungry", but "not hungry" does not."""
        size, word = len(wanted), self._word
        start = next((p for p in range(len(word)) if self._same(word[p : p + size], wanted)), None)
        if start is None:
            return {}
        rest = {token.key for token in word[:start] + word[start + size :]}
        if rest & text.kind(self._lang, "negations"):
            return {}
        is_all = rest <= text.kind(self._lang, "clause_words", "prepositions")
        is_head = start <= self._head(word) < start + size
        is_verb = start == 0 and any(
            s.pos == "v" for s in self._lexicon.senses(self._usage.word, self._lang)
        )
        found = {"its head": is_head and not is_verb, "its verb": is_verb} if not is_all else {}
        return {"part of it": 1, "all that it says": is_all, **found}

    def _noun_phrase(self, before: list[Token], after: list[Token]) -> Span | None:
        """The words stand in the keyword's order, with nothing between them but articles."""
        left, right = (self._core(side, keep_one=False) for side in self._sides)
        left, right = left[: len(before)], right[: len(after)]
        is_there = self._same(left[::-1], before) and self._same(right, after)
        is_there = is_there and not self._has_own_verb(left + right, before + after)
        return self._spanning(left + right) if is_there else None

    def _has_own_verb(self, found: list[Token], wanted: list[Token]) -> bool:
        """Whether a word is the keyword's only as a verb's form: "crane flew", "crane fly"."""
        if LANGUAGES[self._lang].joins_particles:  # There a keyword ends in its verb.
            return False
        inflected = {token.key for token in found} - {token.key for token in wanted}
        senses = (self._lexicon.senses(key, self._lang) for key in inflected)
        return any({sense.pos for sense in each} == {"v"} for each in senses)

    def _verb_phrase(self, wanted: list[Token]) -> Span | None:
        """The other words follow in any order: "put my coat on". In German they may lead."""
        left, right = self._sides
        for side in (right, left)[: 1 + LANGUAGES[self._lang].joins_particles]:
            if (found := self._gathered(wanted, side)) and not self._has_own_verb(found, wanted):
                last, rest = found[-1], side[side.index(found[-1]) + 1 :]
                # In "put my coat on the hook", "on" belongs to the hook.
                is_moved = last.key != wanted[-1].key and side is right
                if not (is_moved and any(map(self._is_determiner, rest[:1]))):
                    return self._spanning(found)
        return None

    def _gathered(self, wanted: list[Token], tokens: Sequence[Token]) -> list[Token]:
        """The first and last of `tokens` that are the wanted words, if they begin with them all.

        Determiners, the adjectives after them, and pronouns may stand among them.
        """
        left, found = list(wanted), list[Token]()
        for place, token in enumerate(tokens):
            if match := next((each for each in left if self._same([token], [each])), None):
                left.remove(match)
                found.append(token)
                if not left:
                    return [found[0], found[-1]]
            elif not self._is_filler(token, tokens[place - 1] if place else None):
                break
        return []

    def _is_filler(self, token: Token, previous: Token | None) -> bool:
        if token.key in text.function_words(self._lang):
            return self._is_determiner(token) or token.key in text.kind(self._lang, "clause_words")
        follows = previous is not None and self._is_determiner(previous)
        return follows and any(s.pos == "a" for s in self._lexicon.senses(token.key, self._lang))

    def _is_determiner(self, token: Token) -> bool:
        return token.key in text.kind(self._lang, "articles", "determiners")

    def _head(self, tokens: list[Token]) -> int:
        """The place of a noun phrase's noun: "tomato *soup*", "*cup* of tea", "*sopa* de ajo"."""
        if LANGUAGES[self._lang].adjectives == "after":
            return 0
        prepositions = text.kind(self._lang, "prepositions")
        ends = (p for p, token in enumerate(tokens[1:]) if token.key in prepositions)
        return next(ends, len(tokens) - 1)

    @cached_property
    def _sides(self) -> tuple[list[Token], list[Token]]:
        """The clause's words before the target and after it, the nearest first."""
        phrase, (start, end) = self._usage.phrase, self._usage.span or (0, 0)
        if not self._usage.span:
            return [], []
        cuts = [found.end() for found in re.finditer(r"[^\w\s'\u200c-]", phrase)]
        first = max((cut for cut in cuts if cut <= start), default=0)
        last = min((cut - 1 for cut in cuts if cut > end), default=len(phrase))
        before, after = (
            self._tokens(phrase[first:start], first),
            self._tokens(phrase[end:last], end),
        )
        return before[::-1][:_REACH], after[:_REACH]

    def _spanning(self, tokens: list[Token]) -> Span:
        ends = [*(self._usage.span or ()), *(end for token in tokens for end in token.span)]
        return min(ends), max(ends)

    def _same(self, ours: Sequence[Token], theirs: Sequence[Token]) -> bool:
        """A keyword "glasses" is not for "glass", but a file may be called "cats"."""
        return len(ours) == len(theirs) and all(
            not our.forms.isdisjoint(their.forms if self._loosely else [their.key])
            for our, their in zip(ours, theirs, strict=True)
        )

    def _core(self, tokens: list[Token], keep_one: bool = True) -> list[Token]:
        """Without articles, unless there is nothing else."""
        articles = text.kind(self._lang, "articles")
        return [token for token in tokens if token.key not in articles] or tokens * keep_one

    def _tokens(self, words: str, offset: int = 0) -> list[Token]:
        return _tokens(words, self._lang, self._lexicon, self._loosely, offset)

    def _forms(self, word: str) -> frozenset[str]:
        return _forms(text.lemma_key(word, self._lang), self._lang, self._lexicon, self._loosely)

    def _joined(self, words: str) -> str:
        return _joined(words, self._lang, self._loosely)


def joined(key: str) -> str:
    """One spelling for "ice cream" and "icecream"."""
    return "".join(filter(str.isalnum, key))


@lru_cache(20_000)
def _joined(words: str, lang: str, loosely: bool) -> str:
    key = text.lemma_key(words, lang)
    return joined(text.loose_key(key) if loosely else key)


@lru_cache(50_000)
def _keys(keyword: str, lang: str) -> tuple[str, ...]:
    words = text.tokens(keyword, lang)
    return (*words, joined("".join(words)))


def _tokens(words: str, lang: str, lexicon: Lexicon, loosely: bool, offset: int = 0) -> list[Token]:
    spans = word_spans(words, lang, lexicon)
    keys = (text.lemma_key(words[start:end], lang) for start, end in spans)
    return [
        Token((offset + start, offset + end), key, _forms(key, lang, lexicon, loosely))
        for (start, end), key in zip(spans, keys, strict=True)
    ]


_keyword_tokens = lru_cache(20_000)(_tokens)


@lru_cache(50_000)
def _forms(key: str, lang: str, lexicon: Lexicon, loosely: bool) -> frozenset[str]:
    known = lexicon.base_forms(key, lang)
    if not (known or key in text.function_words(lang)):  # "her" is no comparative of "he".
        known = list(inflection.guesses(key, lang))
    forms = {key, *inflection.lemmas(key, lang), *known}
    return frozenset(forms | set(map(text.loose_key, forms)) if loosely else forms)

"""A sentence's words: where they stand, which are small, and what the others mean there."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from picsense.disambiguation import weigh
from picsense.disambiguation.model import shipped
from picsense.disambiguation.table import UNLISTED
from picsense.language import LANGUAGES, inflection, text
from picsense.language.text import Span
from picsense.lexicon import Lexicon, Sense, Usage, word_spans
from picsense.protocol import Tools
from picsense.support.vectors import Floats

_AROUND = 120  # characters on each side of a word: more than the encoder is given.
_JOIN = re.compile(r"['’_\u2010\u200c-]|(?<=\d)[:,/]\d")
_LIKELY = 0.1
_EVERYDAY = 0.35


@dataclass(frozen=True)
class Word:
    span: Span
    """In the sentence, without punctuation, an elided article or a possessive's ending."""
    key: str
    is_small: bool = False
    has_capital: bool = False
    is_name: bool = False
    ends_clause: bool = False
    """Whether punctuation or nothing follows."""


@dataclass(frozen=True)
class Meaning:
    """What a word, or a group of words, may mean where it stands."""

    word: str
    chances: dict[Sense, float] = field(default_factory=dict)
    """P(sense | sentence), the likeliest first."""
    is_name: bool = False

    @classmethod
    def of(cls, usage: Usage, tools: Tools, nouns: bool | None = None) -> "Meaning":
        """`nouns` says that it is a noun, or is none, where the spelling tells."""
        senses, log_chances = weigh(usage, tools)
        chances = np.exp(log_chances + everyday(senses)) * [
            nouns in (None, each.pos == "n") for each in senses
        ]
        pairs = zip(senses, (chances / (chances.sum() or 1)).tolist(), strict=True)
        ordered = sorted(pairs, key=lambda pair: -pair[1])
        return cls(usage.word, {s: chance for s, chance in ordered if chance}, usage.is_name)

    @property
    def sense(self) -> Sense | None:
        return next(iter(self.chances), None)

    @property
    def likely(self) -> list[Sense]:
        return [s for s, chance in self.chances.items() if chance >= _LIKELY or s is self.sense]

    @property
    def verb(self) -> float:
        """The chance that it is one."""
        return sum(chance for sense, chance in self.chances.items() if sense.pos == "v")


def everyday(senses: Sequence[Sense]) -> Floats:
    """Log-odds. Stories and symbols keep to the senses that many languages have a word for.

    The sentence alone tells the part of speech, so each is measured against the best of its own.
    """
    table = shipped().table
    rows, kinds = table.rows(senses), np.array([each.pos for each in senses])
    odds = np.where(rows == UNLISTED, np.nan, _EVERYDAY * np.log1p(table.languages[rows] * 1.0))
    for each in set(kinds):
        odds[kinds == each] -= np.nanmax(odds[kinds == each], initial=0)
    return np.nan_to_num(odds).astype(np.float32)


@cache
def kind(lang: str, *fields: str) -> frozenset[str]:
    """The words in these lists of the language's record."""
    listed = " ".join(getattr(LANGUAGES[lang], each) for each in fields).split()
    return frozenset(text.lemma_key(word, lang) for word in listed)


def words_of(sentence: str, lang: str, lexicon: Lexicon, names: Collection[str] = ()) -> list[Word]:
    """`names` are known to be such, though they begin the sentence."""
    spans, words = _spans(sentence, lang, lexicon), list[Word]()
    # In capitals and in title case, a capital says nothing.
    tells = not LANGUAGES[lang].capitalises_nouns and any(
        sentence[start].islower() and sentence[start:end] not in text.function_words(lang)
        for start, end in spans
    )
    for (start, end), (following, _) in zip(spans, [*spans[1:], (0, 0)], strict=False):
        gap = sentence[end:following].strip()
        previous = words[-1] if words and not words[-1].ends_clause else None
        key = text.lemma_key(sentence[start:end], lang)
        if key in kind(lang, "modals"):
            is_capital = sentence[start].isupper() and tells and key.isalpha()  # "Will"
            is_small = not (previous and (is_capital or previous.key in kind(lang, "articles")))
        else:
            start, end = _core(sentence, (start, end), lang)
            key = text.lemma_key(sentence[start:end], lang)
            is_small = key in text.function_words(lang)
        has_capital = sentence[start:end].istitle()
        stands_out = key in names or (tells and _goes_on(sentence, words, start, lang))
        is_name, ends_clause = (
            has_capital and stands_out and not is_small,
            bool(gap) or not following,
        )
        words.append(Word((start, end), key, is_small, has_capital, is_name, ends_clause))
    return words


def _goes_on(sentence: str, before: Sequence[Word], start: int, lang: str) -> bool:
    """Whether nothing calls for a capital here, as the start of a quotation would."""
    if not before:
        return False
    gap = sentence[before[-1].span[1] : start].strip()
    return gap in ("", ",") or before[-1].key in kind(lang, "abbreviations")


def _spans(sentence: str, lang: str, lexicon: Lexicon) -> list[Span]:
    """ "Sam's", "T-shirt" and "12:30" are one word each. A sign, such as a bullet, is none."""
    spaced = re.sub("[，！？：；（）…*#~]", " ", sentence)
    spans: list[Span] = []
    for start, end in word_spans(spaced, lang, lexicon):
        if spans and _JOIN.match(sentence, spans[-1][1]) and spans[-1][1] + 1 == start:
            spans[-1] = spans[-1][0], end
        elif any(map(str.isalnum, sentence[start:end])):
            spans.append((start, end))
    return spans


def _core(sentence: str, span: Span, lang: str) -> Span:
    """Of "l'ancora", "Sam's" or "I'm", the part that matters most."""
    parts = [each.span() for each in re.compile("[^'’]+").finditer(sentence, *span)]

    def is_small(part: Span) -> bool:
        key = text.lemma_key(sentence[slice(*part)], lang)
        return key in text.function_words(lang) or (len(key) == 1 and part != parts[0])

    content = [part for part in parts if not is_small(part)] or parts[:1]
    return content[0][0], content[-1][1]


def meaning_of(
    sentence: str, words: Sequence[Word], place: int, lang: str, tools: Tools
) -> Meaning:
    word, previous, lexicon = words[place], words[place - 1], tools.lexicon
    follows = previous.key if place and not previous.ends_clause else None
    is_determined = follows in kind(lang, "articles", "determiners", "prepositions")
    nouns = None
    if LANGUAGES[lang].capitalises_nouns and sentence not in (sentence.lower(), sentence.upper()):
        nouns = False if sentence[word.span[0]].islower() else bool(follows) or None
    elif follows in kind(lang, "before_verbs", "modals") and previous.is_small:
        nouns = False if can_be("v", word.key, lang, lexicon) else None
    elif not word.is_name and (
        follows in kind(lang, "before_adjectives")
        or (is_determined and _leads_a_noun(words[place : place + 2], lang, lexicon))
    ):
        nouns = False if can_be("a", word.key, lang, lexicon) else None

    # A wordnet that lists a form as a word does not say what else it may be.
    lemma = word.key
    if not (nouns or is_determined):
        lemma = next(
            (e for e in inflection.lemmas(lemma, lang) if can_be("v", e, lang, lexicon)), lemma
        )
    if lang != "en" and not word.is_name and all(map(is_proper, lexicon.senses(lemma, lang))):
        bases = (base for base, _ in inflection.detach(lemma, lang) if lexicon.has(base, lang))
        lemma = next(bases, lemma) if lexicon.has(lemma, lang) else lemma
    return Meaning.of(usage_of(sentence, word.span, lemma, lang, word.is_name), tools, nouns)


def _leads_a_noun(pair: Sequence[Word], lang: str, lexicon: Lexicon) -> bool:
    """As in "an orange hat": the first is used as an adjective, and the second mostly as a noun."""
    if pair[0].ends_clause or pair[-1].is_small or LANGUAGES[lang].adjectives != "before":
        return False
    first, second = (lexicon.senses(each.key, lang) for each in pair)
    as_a_noun = sum((each.count + 1) * (1 if each.pos == "n" else -1) for each in second)
    return as_a_noun > 0 and any(each.pos == "a" and each.count for each in first)


def is_proper(sense: Sense) -> bool:
    return any(lemma.istitle() for lemma in sense.english_lemmas[:1])


def can_be(pos: str, word: str, lang: str, lexicon: Lexicon) -> bool:
    return any(sense.pos == pos for sense in lexicon.senses(word, lang))


def usage_of(sentence: str, span: Span, word: str, lang: str, is_name: bool = False) -> Usage:
    """Of this very occurrence. Normalising changes lengths, so each part is done by itself."""
    start, end = span
    before = text.normalise(sentence[max(0, start - _AROUND) : start] + "x", lang)[:-1]
    after = text.normalise("x" + sentence[end : end + _AROUND], lang)[1:]
    phrase = before + text.normalise(sentence[start:end], lang) + after
    start, end = len(before), len(phrase) - len(after)
    first, last = text.window(phrase, (start, end))
    return Usage(word, phrase[first:last], lang, (start - first, end - first), is_name=is_name)

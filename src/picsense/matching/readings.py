"""The senses that a question may mean: the sense model's chances, bound by what the user said."""

import re
from dataclasses import dataclass, replace

import numpy as np

from picsense.disambiguation import Meaning, disambiguate
from picsense.disambiguation.candidates import may_be_apart
from picsense.disambiguation.prior import THINGS
from picsense.language import text
from picsense.lexicon import Sense, Usage, read_usage, translated
from picsense.matching.constants import NAMED_BY_A_HINT
from picsense.protocol import Question, Tools
from picsense.support.vectors import logsumexp


@dataclass(frozen=True)
class Readings:
    chances: dict[Sense, float]
    """log P(sense | context) among the senses that remain possible, the likeliest first."""
    ruled_out: list[Sense]
    """By a chosen sense, a translation, a part of speech or a name's capital. Likeliest first."""
    no_sense: float = 0
    """The chance that it is a function word or a name, and has none of its senses."""
    is_settled: bool = False
    """Whether the user chose among the senses, so that it cannot be one that the lexicon lacks."""

    @classmethod
    def of(cls, question: Question, tools: Tools) -> "Readings":
        if chosen := question.sense:
            # The user's own words may mean any listed sense. An id may be another wordnet's.
            others = [] if in_users_words(chosen) else disambiguate(question, tools).senses
            return cls({chosen: 0}, [s for s in others if s.gloss != chosen.gloss], 0, True)
        meaning = _by_hint(question, _as_an_entry(question, disambiguate(question, tools)), tools)
        if question.translation:
            return _by_translation(question, meaning, tools)
        possible = {sense.id for sense in meaning.senses if _is_written_so(sense, question)}
        # Several words that are asked for together are meant as one.
        no_sense = 0 if question.pos or may_be_apart(question) else meaning.no_sense
        if question.is_name and not possible:
            no_sense = 1
        is_settled = any(in_users_words(sense) for sense in meaning.senses)
        return replace(_among(meaning, possible), no_sense=no_sense, is_settled=is_settled)

    @property
    def likeliest(self) -> Sense | None:
        """None if it likelier has no sense at all."""
        return next(iter(self.chances), None) if self.no_sense < 0.5 else None

    @property
    def thing(self) -> float:
        """The chance that it means something that a photo can plainly show, or plainly not."""
        things = (chance for sense, chance in self.chances.items() if is_thing(sense))
        return float(np.exp([*things]).sum()) * (1 - self.no_sense)


def is_thing(sense: Sense) -> bool:
    """A lexicon with no categories, such as a glossary, is taken to list things."""
    return sense.category in THINGS or (sense.pos == "n" and not sense.category)


def in_users_words(sense: Sense) -> bool:
    return sense.id.startswith(("user:", "glossary:"))


def _among(meaning: Meaning, ids: set[str] | frozenset[str]) -> Readings:
    """The senses with these ids share all of the chance."""
    kept = np.array([sense.id in ids for sense in meaning.senses], bool)
    chances = meaning.log_chances[kept]
    chances = chances - logsumexp(chances) if len(chances) else chances
    possible = [sense for sense in meaning.senses if sense.id in ids]
    ruled_out = [sense for sense in meaning.senses if sense.id not in ids]
    return Readings(dict(zip(possible, chances.tolist(), strict=True)), ruled_out)


def _as_an_entry(question: Question, meaning: Meaning) -> Meaning:
    """In a list or on a board, "I" and "it" are the pronouns, and no letter or school subject."""
    is_entry = question.span is None or question.phrase == question.word
    is_pronoun = question.word in text.kind(question.lang, "clause_words", "articles")
    is_only_that = all(sense.pos != "v" for sense in meaning.senses)
    return replace(meaning, no_sense=1) if is_entry and is_pronoun and is_only_that else meaning


def _by_hint(question: Question, meaning: Meaning, tools: Tools) -> Meaning:
    """Raises the senses that a hint names: what they are kinds of, or a compound of theirs.

    "chicken (bird)" is a kind of bird, in the likeliest sense of "bird" that any chicken is a kind
    of. "bat (baseball)" is what a baseball bat is a kind of.
    """
    word, hint, lang, lexicon = question.word, question.phrase, question.lang, tools.lexicon
    if question.span or hint == word or len(meaning.senses) < 2:
        return meaning
    above = set().union(*map(lexicon.ancestors, meaning.senses))
    hinted = disambiguate(Usage(hint, hint, lang), tools).senses
    genus = set([sense.id for sense in hinted if sense.id in above][:1])
    compounds = lexicon.senses(f"{hint} {word}", lang)
    named = {each for sense in compounds for each in (sense.id, *lexicon.ancestors(sense))}
    is_named = [s.id in named or bool(genus & lexicon.ancestors(s)) for s in meaning.senses]
    odds = meaning.log_chances + NAMED_BY_A_HINT * np.array(is_named, np.float32)
    order = np.argsort(-odds, kind="stable")
    senses = [meaning.senses[place] for place in order]
    return Meaning(senses, odds[order] - logsumexp(odds), meaning.no_sense * (not any(is_named)))


def _by_translation(question: Question, meaning: Meaning, tools: Tools) -> Readings:
    """The senses that both words have; or else an English translation's own; or else a hint."""
    ids = [sense.id for sense in meaning.senses if _is_written_so(sense, question)]
    if shared := translated(question.translation, question.lang, tools.lexicon, ids):
        return replace(_among(meaning, shared), is_settled=True)
    if question.lang != "en":
        parts = re.split("[,;/]", question.translation)
        usage = read_usage(next(filter(text.normalise, parts), parts[0]), "", "en", tools.lexicon)
        hint = usage.word if question.phrase == question.word else question.phrase
        usage = replace(usage, phrase=hint, pos=usage.pos or question.pos)
        english = disambiguate(usage if hint == usage.word else replace(usage, span=None), tools)
        if own := {sense.id for sense in english.senses if usage.pos in (None, sense.pos)}:
            found = _among(english, own)
            others = [sense for sense in meaning.senses if sense.id not in own]
            return replace(found, ruled_out=[*others, *found.ruled_out], is_settled=True)
    hinted = disambiguate(replace(question, phrase=question.translation, span=None), tools)
    return _among(hinted, set(ids))


def _is_written_so(sense: Sense, question: Question) -> bool:
    """Whether it has the part of speech that the user gave, and suits a name's capital.

    "Mum" and "Turkey" have senses, but "Rose" is no flower, nor "Mary" the one in the Bible.
    """
    if in_users_words(sense):
        return True
    if question.is_name:
        is_proper = any(lemma[:1].isupper() for lemma in sense.english_lemmas[:1])
        is_proper = is_proper or question.word.title() in sense.english_lemmas
        is_full_name = is_proper and " " in question.word
        return is_full_name or is_proper != (sense.category == "noun.person")
    return question.pos in (None, sense.pos)

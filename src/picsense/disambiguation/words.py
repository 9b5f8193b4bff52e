"""How the context's own words are tied to each sense, in the lexicon and in the table."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from picsense.disambiguation.table import UNLISTED, Table
from picsense.language import LANGUAGES, text
from picsense.lexicon import Lexicon, Sense, Usage, word_spans
from picsense.support.vectors import Floats, unit

_NEAR = ("holonym", "meronym", "domain", "derivation", "similar")


@dataclass(frozen=True)
class Word:
    senses: list[Sense]
    english: set[str]
    """What an English gloss would call it."""

    @property
    def rarity(self) -> float:
        return float(1 / (1 + np.log1p(sum(sense.count for sense in self.senses))))


@dataclass(frozen=True)
class Context:
    length: int
    """In words, without the target."""
    words: list[Word]
    """Its content words."""
    compounds: list[Sense]
    """Of the lemmas that the target makes with its neighbours."""

    @classmethod
    def of(cls, usage: Usage, lexicon: Lexicon) -> "Context":
        lang, phrase = usage.lang, usage.phrase
        if phrase == usage.word:
            return cls(0, [], [])
        start, end = usage.span or (0, 0)
        before, after = (_words(part, lang, lexicon) for part in (phrase[:start], phrase[end:]))
        content = text.content_words(before + after, lang)
        whole = _joined(before + after, lang)  # "prime minister"
        terms = dict.fromkeys(content + [whole] * (len(content) > 1 and lexicon.has(whole, lang)))
        own = {*lexicon.base_forms(usage.word, lang), *lexicon.base_forms(phrase[start:end], lang)}
        words = [
            _word(term, lang, lexicon)
            for term in terms
            if own.isdisjoint(lexicon.base_forms(term, lang)[:1])
        ]
        compounds = senses_of_whole(usage, lexicon)
        for pair in ([*before[-1:], phrase[start:end]], [phrase[start:end], *after[:1]]):
            if usage.span and len(text.content_words(pair, lang)) == 2:
                compounds += lexicon.senses(_joined(pair, lang), lang)
        return cls(len(before + after), words, compounds)


def senses_of_whole(usage: Usage, lexicon: Lexicon) -> list[Sense]:
    """Of a phrase that is itself a lemma. A hint's senses are never the word's."""
    if not usage.span or usage.span == (0, len(usage.phrase)):
        return []
    return list(lexicon.senses(usage.phrase, usage.lang))


def lineage(senses: Iterable[Sense], lexicon: Lexicon) -> set[str]:
    """The senses and all that they are kinds of."""
    return {each for sense in senses for each in (sense.id, *lexicon.ancestors(sense))}


def is_named(sense: Sense, usage: Usage, lexicon: Lexicon) -> bool:
    """Whether the context names the sense, what it is a kind of, a relative, or a kind of it."""
    context = Context.of(usage, lexicon)
    links = _links(context.words, [sense], lexicon).values()
    return any(map(np.any, links)) or sense.id in lineage(context.compounds, lexicon)


def features(
    context: Context, senses: list[Sense], vectors: Floats, lexicon: Lexicon, table: Table
) -> dict[str, ArrayLike]:
    above = lineage(context.compounds, lexicon)
    return {
        "compound": [sense.id in above for sense in senses],
        **_links(context.words, senses, lexicon),
        **_overlap(context.words, senses, lexicon),
        **_nearness(context.words, vectors, table),
    }


def _links(words: list[Word], senses: list[Sense], lexicon: Lexicon) -> dict[str, ArrayLike]:
    """Whether the context names the sense, what it is a kind of, or one of its relatives."""
    named = {sense.id: word.rarity for word in words for sense in word.senses}

    def best(ids: Iterable[str]) -> float:
        return max((named.get(each, 0) for each in ids), default=0) if named else 0

    def relatives(sense: Sense) -> Iterable[str]:
        for each in (sense, *lexicon.related(sense, "hypernym")):
            yield from (other for kind in _NEAR for other in each.relations.get(kind, ()))

    return {
        "synonym": [best([sense.id]) for sense in senses],
        "kind": [best(lexicon.ancestors(sense)) if named else 0 for sense in senses],
        "relative": [best(relatives(sense)) for sense in senses],
    }


def _overlap(words: list[Word], senses: list[Sense], lexicon: Lexicon) -> dict[str, ArrayLike]:
    """The context's words in a sense's entry and its neighbours' (Banerjee and Pedersen, 2003)."""
    own, near, size = np.zeros((3, len(senses)))
    if forms := {form: word.rarity for word in words for form in word.english}:
        stems = "|".join(map(re.escape, sorted(forms)))
        any_form = re.compile(rf"\b({stems})(?:s|es|d|ed|ing)?\b")
        for place, sense in enumerate(senses):
            around = lexicon.related(sense, *sense.relations)
            found = set(any_form.findall(f"{sense.category} {_entries([sense])}"))
            own[place] = sum(forms[form] for form in found)
            near[place] = sum(forms[form] for form in {*any_form.findall(_entries(around))} - found)
            size[place] = len(around)
    # By chance alone, a sense with many neighbours overlaps more.
    return {"gloss": np.sqrt(own), "neighbours' glosses": np.sqrt(near / (1 + np.log1p(size)))}


def _nearness(words: list[Word], vectors: Floats, table: Table) -> dict[str, ArrayLike]:
    """A word's vector is the mean of its senses', so this needs no encoder, in any language."""
    every, means, rarities = [], [], []
    for word in words:
        rows = table.rows(word.senses)
        if (listed := rows != UNLISTED).any():
            usual = np.array([(sense.count + 1) * sense.agreement for sense in word.senses])[listed]
            every.append(table.vectors(rows[listed]))
            means.append(unit(np.sqrt(usual * (table.languages[rows[listed]] + 1.0)) @ every[-1]))
            rarities.append(word.rarity)
    if not every:
        return dict.fromkeys(("nearest sense", "nearest word", "topic"), np.zeros(len(vectors)))
    return {
        "nearest sense": (np.concatenate(every) @ vectors.T).max(axis=0),
        "nearest word": (np.array(means) @ vectors.T).max(axis=0),
        "topic": vectors @ unit(np.array(rarities) @ np.array(means)),
    }


def _words(part: str, lang: str, lexicon: Lexicon) -> list[str]:
    return [part[start:end] for start, end in word_spans(part, lang, lexicon)]


def _joined(words: list[str], lang: str) -> str:
    return (" " if LANGUAGES[lang].has_spaces else "").join(words)


def _word(written: str, lang: str, lexicon: Lexicon) -> Word:
    senses = lexicon.senses(written, lang)
    if lang == "en":
        return Word(senses, {written, *lexicon.base_forms(written, lang)})
    translated = (name.lower() for sense in senses[:3] for name in sense.english_lemmas[:1])
    return Word(senses, set(translated))


def _entries(senses: list[Sense]) -> str:
    return " ".join(f"{' '.join(each.english_lemmas)} {each.gloss}" for each in senses).lower()

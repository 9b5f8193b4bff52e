"""The evidence of a picture's names: its file's name, its keywords, and a user's tags.

A name can be wrong or mean something else, so a thing's name is checked against the pixels.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import exp, log, sqrt
from typing import TYPE_CHECKING

import numpy as np

from picsense.language import text
from picsense.lexicon import Lexicon, Sense
from picsense.matching.constants import LIKELIEST, UNLIKELY_SENSE, WITH_THE_WORD
from picsense.matching.context import Context
from picsense.matching.evidence import Features, Link, Links, Places
from picsense.matching.readings import is_thing
from picsense.matching.wording import Relation, Wording
from picsense.support.vectors import Floats

if TYPE_CHECKING:
    from picsense.pictures.names import Name, Names


@dataclass(frozen=True)
class Named:
    """A name that bears on the question."""

    place: int
    name: "Name"
    relation: Relation
    senses: dict[str, float]
    """The ids of the name's senses, each with the log of its share of the name's uses."""
    features: Features


@dataclass(frozen=True)
class Seen:
    """What the pixels say of a named picture."""

    log_odds: float
    """That it shows the word."""
    is_photo: float
    """The chance that it is one. The encoder is less sure of drawings."""


class NameEvidence:
    def __init__(self, context: Context) -> None:
        self._context, self._question, self._tools = context, context.question, context.tools
        self._readings, self._lexicon = context.readings, context.tools.lexicon
        self._wording = Wording(self._question, self._lexicon, loosely=True)
        self._ids = {sense.id for sense in self._readings.chances}

    def find(self, names: "Names", scores: Floats | None) -> list[Named]:
        """Among the pictures whose names have the word or a synonym, and the likeliest others."""
        places = names.places_with(self._keys)
        if len(places) > WITH_THE_WORD:  # Half are the shortest names, which say no more.
            half = WITH_THE_WORD // 2
            own = np.zeros(len(places)) if scores is None else scores[places]
            shortest = places[np.lexsort((-own, names.lengths(places)))[:half]]
            places = np.union1d(shortest, places[_best(own, half)])
        if scores is not None:
            places = np.union1d(places, _best(scores, LIKELIEST))
        found = [(place, name) for place in places.tolist() for name in names.of(place)]
        read = {name: self._read(name) for name in {name for _, name in found}}
        return [Named(place, name, *said) for place, name in found if (said := read[name])]

    def links(self, found: Sequence[Named], seen: dict[int, Seen]) -> Links:
        """`seen` is by place. It is empty where the pixels were not read."""
        links = [link for each in found for link in self._links(each, seen.get(each.place))]
        return Links(links, self._context.gates)

    @cached_property
    def _keys(self) -> set[str]:
        likely = [
            s for s, chance in self._readings.chances.items() if exp(chance) >= UNLIKELY_SENSE
        ]
        synonyms = {lemma for sense in likely for lemma in sense.lemmas}
        return self._wording.keys.union(synonyms, *(w.keys for w in self._context.translations))

    def _read(self, name: "Name") -> tuple[Relation, dict[str, float], Features] | None:
        """The rest of a `Named`. None if the name has neither the word nor one of its senses."""
        lang = self._question.lang
        if name.lang not in ("", "en", lang):
            return None
        relation = self._wording.relation(name.words) if name.lang in ("", lang) else Relation()
        english = _senses(name.words, name.is_verb, "en", self._lexicon)
        own = {} if name.lang == "en" else _senses(name.words, name.is_verb, lang, self._lexicon)
        senses = english | own
        is_translation = any(w.relation(name.words).is_whole for w in self._context.translations)
        if not (relation.features or is_translation or self._ids & senses.keys()):
            return None
        is_false_friend = lang != "en" and bool(english) and self._ids.isdisjoint(english)
        features: Features = {
            "the translation": is_translation,
            "may be English": is_false_friend and bool(relation.features),
        }
        return relation, senses, features

    def _links(self, named: Named, seen: Seen | None) -> Iterator[Link]:
        readings, name = self._readings, named.name
        shared = named.features | {"a link": 1} | self._trust(named, seen)
        has_word = bool(named.relation.features or named.features["the translation"])
        weighed: list[Sense | None] = [
            sense
            for sense, chance in readings.chances.items()
            if sense.id in named.senses or (has_word and exp(chance) >= UNLIKELY_SENSE)
        ]
        if has_word and not readings.is_settled:
            weighed.append(None)
        for sense in weighed:
            pos = sense.pos if sense else self._question.pos
            if pos and name.is_verb not in (None, pos == "v"):
                continue
            span = named.relation.span(pos or ("n" if named.relation.as_noun else None))
            features = {"set phrase": 1.0} if span else dict(named.relation.features)
            if sense is None:
                features["new sense" if readings.chances else "new word"] = 1
            elif sense.id in named.senses:
                features["has the sense"] = 1
                features["usual sense"] = named.senses[sense.id]
                features["usual sense of a synonym"] = named.senses[sense.id] * (not has_word)
            log_chance = self._context.log_chance(sense)
            yield Link(named.place, sense, log_chance, shared | features, name.words, span)
        if readings.no_sense and named.relation.is_whole and not name.is_verb:
            # "Will.jpg" is for Will and not for "will", as a letter I is not for the pronoun.
            is_small = self._question.word in text.function_words(self._question.lang)
            kind = "function word" if is_small else "a name" if self._may_be_a_name else "no word"
            features = named.relation.features | {kind: 1, "one letter": len(name.words) == 1}
            yield Link(named.place, None, log(readings.no_sense), shared | features, name.words)

    @property
    def _may_be_a_name(self) -> bool:
        question = self._question
        is_modal = question.word in text.kind(question.lang, "modals")
        return question.is_name or not is_modal

    def _trust(self, named: Named, seen: Seen | None) -> Features:
        """Pixels can belie a thing's name, a photo's most. They cannot belie "Anna" or "why"."""
        if seen is None:
            return {}
        thing, is_loose = self._readings.thing, not named.relation.is_whole
        gates = {
            "a thing": thing,
            "a thing in a photo": thing * seen.is_photo,
            "a thing by another name": thing * is_loose,
        }
        return gates | {f"pixels of {gate}": value * seen.log_odds for gate, value in gates.items()}


@lru_cache(20_000)
def _senses(words: str, is_verb: bool | None, lang: str, lexicon: Lexicon) -> dict[str, float]:
    """By id, the log of each sense's share of a name's uses."""
    senses = [s for s in lexicon.senses(words, lang) if is_verb in (None, s.pos == "v")]
    # A picture's name is seldom an abstraction's, so those have their counts damped.
    uses = {
        sense.id: (sense.count + 1 if is_thing(sense) else sqrt(sense.count + 1)) * sense.agreement
        for sense in senses
    }
    return {sense: log(count / sum(uses.values())) for sense, count in uses.items()}


def _best(scores: Floats, count: int) -> Places:
    return np.argpartition(-scores, min(count, len(scores)) - 1)[:count]

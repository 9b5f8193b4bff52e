"""The evidence of a set's table: the senses and keywords that a symbol is labelled with.

No pixels are read: someone has looked at each symbol once, and written down what it shows.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import exp, log

import numpy as np

from picsense.lexicon import Lexicon, Sense, open_lexicon
from picsense.matching import twins
from picsense.matching.constants import NEAREST_NAMES, UNLIKELY_SENSE
from picsense.matching.context import Context
from picsense.matching.evidence import Features, Link, Links
from picsense.matching.keywords import Hit, Keywords, worded
from picsense.matching.objects import Objects
from picsense.matching.readings import is_thing
from picsense.support.vectors import Floats
from picsense.symbols.labels import Labels, Symbol

_LEXICON = "wn30"  # That of the tables.
# These tell a foreign word's usual sense, which must not outweigh what a sentence says.
_USUAL_SENSE = ("the translation is its main one", "is translated so")


class LabelEvidence:
    def __init__(self, context: Context) -> None:
        self._context, self._question, self._tools = context, context.question, context.tools
        self._readings = context.readings
        self._keywords = Keywords(context)
        self._wording = self._keywords.wording
        self._objects = Objects(context, self._wording.following())
        self._ids = {sense: self._id_in_table(sense) for sense in self._readings.chances}
        self._ruled_out = {*map(self._id_in_table, self._readings.ruled_out)}

    def likeness(self, labels: Labels) -> Floats:
        """Of the word to the name of each of `labels.places`."""
        if not labels.has_name_vectors:
            return np.zeros(len(labels.places), np.float32)
        vectors = labels.name_vectors(self._tools.text_encoder, self._tools.embed_sentences)
        return self._context.likeness.to_word(vectors)

    def links(self, labels: Labels, likeness: Floats) -> Links:
        """For the symbols that have one of the word's senses, its words, or a name like it."""
        lang = self._question.lang
        places = labels.with_word(self._wording.keys, lang, self._wording.nearby)
        for translation in self._context.translations:
            places |= labels.with_word(translation.keys, "en", translation.nearby)
        places |= labels.with_sense([*self._ids.values(), *self._parents])
        if labels.has_name_vectors:
            nearest = np.argsort(-likeness, kind="stable")[:NEAREST_NAMES]
            places |= set(labels.places[nearest].tolist())
        behind = likeness - likeness.max()
        found: list[Link] = []
        called = 0  # How many so far have the word for a keyword.
        for place in sorted(places):
            row = np.searchsorted(labels.places, place)
            alike = {"alike": float(likeness[row]), "less alike": float(behind[row])}
            alike["very alike"] = alike["alike"] ** 4
            if labels.is_in_order_of_preference and self._keywords.has_the_word(
                labels.symbols[place]
            ):
                alike |= {"first with the word": not called, "log namesakes ahead": log(1 + called)}
                called += 1
            found += self._links(place, labels.symbols[place], alike)
        gates = self._context.gates | {"no keywords": not labels.has_keywords(lang)}
        return Links(found, gates)

    def usual_twin(self, labels: Labels, fitting: Sequence[int]) -> int:
        """Of the places that fit, best first, the one that the word is to get."""
        gates = self._context.gates  # A hint or a chosen sense may be meant to tell twins apart.
        if not labels.is_in_order_of_preference or gates["hint"] or gates["settled"]:
            return fitting[0]

        def is_for_the_word(place: int) -> bool:
            """And not for a set phrase that has it."""
            hits = self._keywords.hits(labels.symbols[place])
            return {each.relation.is_whole for each in hits if each.is_own} == {True}

        if not is_for_the_word(fitting[0]):
            return fitting[0]
        return twins.usual([*filter(is_for_the_word, fitting)], labels.symbols)

    def shows(self, symbol: Symbol, sense: Sense | None) -> bool:
        return sense is not None and sense in self._ids and self._ids[sense] in symbol.senses

    def unlisted_sense(self, symbol: Symbol) -> Sense | None:
        """A symbol's main sense, if it is the word's, though the lexicon does not say so."""
        if self._readings.no_sense >= 0.5 or not self._keywords.has_the_word(symbol):
            return None
        return self._wordnet.sense(symbol.shows[0], self._question.lang) if symbol.shows else None

    def _links(self, place: int, symbol: Symbol, alike: Features) -> Iterator[Link]:
        """One for each sense that the symbol may show, one for an unlisted sense, one for none."""
        hits, translated = self._keywords.hits(symbol), self._keywords.of_translation(symbol)
        is_listed = not set(self._ids.values()).isdisjoint(symbol.senses)
        pos = "".join(each.keyword.pos for each in hits if each.relation.is_whole)
        if not is_listed and self._is_ruled_out(symbol, pos, bool(translated)):
            return
        if symbol.is_sensitive and not any(each.is_own for each in hits):
            return
        has_word = bool(translated) or any(each.says_it for each in hits)
        shared = alike | translated | self._of_symbol(symbol, hits, is_listed or has_word)
        if is_listed and self._question.span and not self._context.gates["bare"]:
            shared = {name: value for name, value in shared.items() if name not in _USUAL_SENSE}
        # The table says outright which objects a symbol suits, so this chance is not weighed.
        suited = log(1 - shared.pop("another object", 0) + UNLIKELY_SENSE)

        def link(sense: Sense | None, log_chance: float, features: Features) -> Link:
            return Link(place, sense, log_chance + suited, {"a link": 1, **features, **shared})

        weighed = self._weighed(symbol, has_word)
        senses = self._senses_of(symbol) if weighed or has_word else []
        nearness = self._nearness(senses) if weighed else {}
        doubts = self._doubts(symbol, nearness)
        for sense in weighed:
            features = self._of_sense(sense, symbol, senses, nearness.get(sense, 0)) | doubts
            features["not its keyword's part of speech"] = bool(pos) and sense.pos not in pos
            kind = "shown" if "shown" in features else "not shown"
            yield worded(
                link(sense, self._context.log_chance(sense), features), hits, sense.pos, kind
            )

        if not self._readings.is_settled:
            # The lexicon may lack the word, or only the sense that this symbol shows.
            kind = "listed" if is_listed else "new sense" if self._ids else "new word"
            features = {f"{kind}: likely part of speech": self._chance_of(pos)}
            if has_word and senses and not is_listed:
                features["suits the context"] = self._context.likeness.to_context(senses[:1]).item()
            as_noun = "n" if any(each.relation.as_noun for each in hits) else None
            yield worded(link(None, self._context.log_chance(None), features), hits, as_noun, kind)

        small = self._keywords.as_function_word(symbol) if self._readings.no_sense else []
        if any(each.says_it for each in small):
            yield worded(link(None, log(self._readings.no_sense), {}), small, None, "function word")

    def _is_ruled_out(self, symbol: Symbol, pos: str, has_translation: bool) -> bool:
        """By what the user said. `pos` has those of its keywords that are the word."""
        if pos and self._question.pos and self._question.pos not in pos:
            return True
        return not (has_translation or self._ruled_out.isdisjoint(symbol.shows))

    def _weighed(self, symbol: Symbol, has_word: bool) -> list[Sense]:
        """The word's senses that it lists; and the likely ones, if a keyword or a genus ties it."""
        is_strict = symbol.is_sensitive and bool(symbol.senses)
        return [
            sense
            for sense, chance in self._readings.chances.items()
            if self._ids[sense] in symbol.senses
            or (
                not is_strict
                and exp(chance) >= UNLIKELY_SENSE
                and (has_word or self._is_kind(sense, symbol))
            )
        ]

    def _of_symbol(self, symbol: Symbol, hits: list[Hit], is_tied: bool) -> Features:
        """What holds for it in any sense. `is_tied` says that it has the word or a sense of it."""
        rank = min((each.rank for each in hits if each.is_own), default=0)
        whole = [each.keyword for each in hits if each.relation.is_whole]
        features = twins.features(symbol, rank, whole, self._question, self._keywords.hint)
        if hits and not any(each.says_it for each in hits):
            # "hang coat" is a poor picture of hanging the washing.
            features["with another word"] = self._objects.may_be_there
        # A set phrase has its own object.
        if symbol.objects and not any(each.relation.as_verb for each in hits):
            # Reading the objects takes as long as the word, and would not save an untied symbol.
            features |= (
                self._objects.features(symbol.objects) if is_tied else {"needs an object": 1}
            )
        return features | self._keywords.of_name(symbol)

    def _chance_of(self, pos: str) -> float:
        """That the word has one of these parts of speech."""
        return sum(exp(each) for sense, each in self._readings.chances.items() if sense.pos in pos)

    def _nearness(self, senses: list[Sense]) -> dict[Sense, float]:
        """For each likely sense of the word, its cosine to the nearest that the symbol shows."""
        likely = [
            s for s, chance in self._readings.chances.items() if exp(chance) >= UNLIKELY_SENSE
        ]
        if not (likely and senses):
            return dict.fromkeys(likely, 0)
        cosines = self._context.likeness.of_senses(likely, senses).max(axis=1)
        return dict(zip(likely, cosines.tolist(), strict=True))

    def _doubts(self, symbol: Symbol, nearness: dict[Sense, float]) -> Features:
        """The log of the chance of a sense that the symbol does not show, and of a distant one.

        Odds that merely add up would barely tell a sense that is sure from one that is likely.
        """
        others = [
            (exp(self._readings.chances[sense]), near)
            for sense, near in nearness.items()
            if self._ids[sense] not in symbol.senses
        ]
        rest = self._readings.no_sense + UNLIKELY_SENSE
        return {
            "another sense": log(rest + sum(chance for chance, _ in others)),
            "a distant sense": log(rest + sum(chance * (1 - near) ** 2 for chance, near in others)),
        }

    def _of_sense(
        self, sense: Sense, symbol: Symbol, senses: list[Sense], nearness: float
    ) -> Features:
        own, chances = self._ids[sense], self._readings.chances
        features: Features = {"log chance": max(chances[sense], log(1e-4))}
        if own in symbol.senses:
            return features | {
                "shown": 1,
                "stands in": own not in symbol.shows,
                "a thing": is_thing(sense),
                "main sense": symbol.senses[0] == own,
                "named for the sense": any(
                    symbol.name in (name, f"{name}s")
                    for name in map(str.lower, sense.english_lemmas)
                ),
            }
        return features | {
            "a kind of what is shown": self._is_kind(sense, symbol),
            "nearness": nearness,
            "close nearness": max(nearness, 0) ** 3,
            "another part of speech": bool(senses) and all(s.pos != sense.pos for s in senses),
            "labelled with no sense": not senses,
            "in the user's words": not sense.category,
        }

    def _is_kind(self, sense: Sense, symbol: Symbol) -> bool:
        return any(sense in self._parents.get(each, ()) for each in symbol.shows)

    @cached_property
    def _parents(self) -> dict[str, list[Sense]]:
        """By id, what the likely senses are kinds of."""
        parents: dict[str, list[Sense]] = {}
        for sense, chance in self._readings.chances.items():
            if exp(chance) >= UNLIKELY_SENSE:
                for parent in self._tools.lexicon.related(sense, "hypernym"):
                    parents.setdefault(self._id_in_table(parent), []).append(sense)
        return parents

    def _senses_of(self, symbol: Symbol) -> list[Sense]:
        return [sense for each in symbol.senses if (sense := self._wordnet.sense(each))]

    @cached_property
    def _wordnet(self) -> Lexicon:
        return self._tools.once(open_lexicon, _LEXICON)

    def _id_in_table(self, sense: Sense) -> str:
        """Another wordnet's sense is known by its gloss, or by having the same words."""
        if sense.id.startswith(_LEXICON) or not (sense.category and sense.english_lemmas):
            return sense.id
        others = self._wordnet.senses(sense.english_lemmas[0])
        same = [each for each in others if each.gloss == sense.gloss] or [
            each
            for each in others
            if (each.category, {*each.english_lemmas}) == (sense.category, {*sense.english_lemmas})
        ]
        return same[0].id if len(same) == 1 else sense.id

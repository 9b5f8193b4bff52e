"""The evidence of a set's table: the senses and keywords that a symbol is labelled with.

No pixels are read: someone has looked at each symbol once, and written down what it shows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from math import exp, log
from typing import NamedTuple

import numpy as np

from picsense.disambiguation import disambiguate
from picsense.language import LANGUAGES, inflection, text
from picsense.lexicon import Sense, open_lexicon
from picsense.matching import twins
from picsense.matching.constants import LIKELY, NEAREST_NAMES, UNLIKELY_SENSE
from picsense.matching.context import Context
from picsense.matching.evidence import Features, Link, Links
from picsense.matching.readings import is_thing
from picsense.matching.wording import Relation, Token, Wording, joined
from picsense.support.vectors import Floats
from picsense.symbols.labels import Keyword, Labels, Symbol

_LEXICON = "wn30"  # That of the tables.
_BY_KIND = (
    "alike",
    "very alike",
    "less alike",
    "needs an object",
    "its object",
    "is translated so",
)


class _Said(NamedTuple):
    """A keyword of a symbol, and how it stands to the question."""

    keyword: Keyword
    relation: Relation
    rank: int
    """Its place among the symbol's keywords, from 0."""


class LabelEvidence:
    def __init__(self, context: Context) -> None:
        self._context, self._question, self._tools = context, context.question, context.tools
        self._readings = context.readings
        self._wording = Wording(self._question, self._tools.lexicon, lemmas=self._verbs())
        self._relation, self._said = cache(self._wording.relation), cache(self._keywords_of)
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
            if labels.is_in_order_of_preference and self._has_the_word(labels.symbols[place]):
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
            relations = [each.relation for each in self._said(labels.symbols[place])]
            return {each.is_whole for each in relations if _is_own(each)} == {True}

        if not is_for_the_word(fitting[0]):
            return fitting[0]
        return twins.usual([*filter(is_for_the_word, fitting)], labels.symbols)

    def shows(self, symbol: Symbol, sense: Sense | None) -> bool:
        return sense is not None and sense in self._ids and self._ids[sense] in symbol.senses

    def unlisted_sense(self, symbol: Symbol) -> Sense | None:
        """A symbol's main sense, if it is the word's, though the lexicon does not say so."""
        if self._readings.no_sense >= 0.5 or not self._has_the_word(symbol):
            return None
        lexicon = self._tools.once(open_lexicon, _LEXICON)
        return lexicon.sense(symbol.shows[0], self._question.lang) if symbol.shows else None

    def _verbs(self) -> set[str]:
        """The verbs that the context takes it for a form of, though it is a lemma too: "lance"."""
        lang, chances = self._question.lang, self._readings.chances.items()
        likely = (s for s, chance in chances if s.pos == "v" and exp(chance) >= LIKELY)
        lemmas = {text.lemma_key(lemma, lang) for sense in likely for lemma in sense.local_lemmas}
        return lemmas and lemmas.intersection(inflection.verbs(self._question.word, lang))

    def _links(self, place: int, symbol: Symbol, alike: Features) -> Iterator[Link]:
        said, translated = self._said(symbol), self._translated(symbol)
        is_listed = not set(self._ids.values()).isdisjoint(symbol.senses)
        pos = _parts_of_speech(said)
        if pos and self._question.pos and self._question.pos not in pos and not is_listed:
            return
        if not (is_listed or translated or self._ruled_out.isdisjoint(symbol.shows)):
            return
        if symbol.is_sensitive and not any(_is_own(each.relation) for each in said):
            return
        shared = (
            alike
            | translated
            | self._called_so(symbol)
            | {"words in its name": symbol.name.count(" ")}
        )
        if said and not any(self._says_it(each.relation) for each in said):
            # "hang coat" is a poor picture of hanging the washing.
            shared["with another word"] = any(map(self._is_content, self._wording.following()[:2]))
        shared |= self._of_record(symbol, said)
        if symbol.objects:
            shared |= self._of_object(symbol.objects, said)
        has_word = bool(translated) or any(self._says_it(each.relation) for each in said)
        senses = self._senses_of(symbol)
        weighed = [
            sense
            for sense, chance in self._readings.chances.items()
            if self._ids[sense] in symbol.senses
            or (exp(chance) >= UNLIKELY_SENSE and (has_word or self._is_kind(sense, symbol)))
        ]
        if symbol.is_sensitive and senses:
            weighed = [sense for sense in weighed if self._ids[sense] in symbol.senses]
        nearness = self._nearness(senses) if weighed else {}
        doubts = self._doubts(symbol, nearness)
        # The table says outright which objects a symbol suits, so this chance is not weighed.
        suited = log(1 - shared.pop("another object", 0) + UNLIKELY_SENSE)
        for sense in weighed:
            features = self._of_sense(sense, symbol, senses, nearness.get(sense, 0)) | doubts
            features["not its keyword's part of speech"] = bool(pos) and sense.pos not in pos
            link = Link(place, sense, self._context.log_chance(sense) + suited, features | shared)
            yield _worded(link, said, sense.pos, "shown" if "shown" in features else "not shown")

        if not self._readings.is_settled:
            # The lexicon may lack the word, or only the sense that this symbol shows.
            kind = "listed" if is_listed else "new sense" if self._ids else "new word"
            features = {"a link": 1, **shared}
            if pos and self._ids:
                features[f"{kind}: likely part of speech"] = self._chance_of(pos)
            if has_word and senses and not is_listed:
                features["suits the context"] = self._context.likeness.to_context(senses[:1]).item()
            link = Link(place, None, self._context.log_chance(None) + suited, features)
            yield _worded(link, said, "n" if _has_noun_phrase(said) else None, kind)
        if self._readings.no_sense and not self._joins_clauses:
            small = list(filter(self._may_be_function_word, said))
            if self._context.gates["bare"] and self._readings.no_sense >= LIKELY:
                small = [*map(_as_function_word, small)]  # A board's "do" wants its verb's symbol.
            if any(self._says_it(each.relation) for each in small):
                chance = log(self._readings.no_sense) + suited
                link = Link(place, None, chance, {"a link": 1, **shared})
                yield _worded(link, small, None, "function word")

    @property
    def _joins_clauses(self) -> bool:
        """A symbol for "when" asks a question, which "when I am cross" does not."""
        question, gates = self._question, self._context.gates
        is_stated = not (gates["bare"] or gates["hint"] or question.asks)
        return is_stated and question.word in text.kind(question.lang, "conjunctions")

    def _may_be_function_word(self, said: _Said) -> bool:
        """A set that does not mark its auxiliaries still says that they are verbs."""
        is_verb = "v" in said.keyword.pos and not self._question.is_name
        return said.keyword.is_function_word or is_verb or bool(said.relation.as_verb)

    def _of_record(self, symbol: Symbol, said: list[_Said]) -> Features:
        rank = min((each.rank for each in said if _is_own(each.relation)), default=0)
        whole = [each.keyword for each in said if each.relation.is_whole]
        return twins.features(symbol, rank, whole, self._question, self._hint)

    @cached_property
    def _hint(self) -> set[str]:
        """The forms of its content words, if it is in English as the topics are."""
        if not self._context.gates["hint"] or self._question.lang != "en":
            return set()
        return self._wording.nearby - self._wording.keys - text.function_words("en")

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
        features: Features = {"a link": 1, "log chance": max(chances[sense], log(1e-4))}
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

    def _keywords_of(self, symbol: Symbol) -> list[_Said]:
        """Those that bear on the question."""
        keywords = symbol.keywords.get(self._question.lang, ())
        said = (
            _Said(keyword, self._relation(form), number)
            for number, keyword in enumerate(keywords)
            for form in (keyword.words, keyword.plural)
            if form and self._may_bear(form)
        )
        return [each for each in said if each.relation.features]

    def _has_the_word(self, symbol: Symbol) -> bool:
        return any(each.relation.is_whole for each in self._said(symbol))

    def _may_bear(self, keyword: str) -> bool:
        """A quick test, which spares most keywords the parsing."""
        lang, words = self._question.lang, text.tokens(keyword, self._question.lang)
        has_key = not self._wording.keys.isdisjoint([*words, joined("".join(words))])
        return has_key or not LANGUAGES[lang].has_spaces

    def _translated(self, symbol: Symbol) -> Features:
        for number, keyword in enumerate(symbol.keywords.get("en", ())):
            if any(each.relation(keyword.words).is_whole for each in self._context.translations):
                return {"the translation": 1, "the translation is its main one": number == 0}
        return {}

    def _called_so(self, symbol: Symbol) -> Features:
        """Whether the set's own name for it is the word, which is how its users know it."""
        lang = self._question.lang
        if lang == "en":
            return {"is called so": joined(symbol.name) in self._spellings}
        return {"is translated so": joined(symbol.other_names.get(lang, "")) in self._spellings}

    @cached_property
    def _spellings(self) -> set[str]:
        words = text.tokens(self._question.word)
        return {joined("".join(words)), joined("".join(words[::-1]))} - {""}

    @staticmethod
    def _says_it(relation: Relation) -> bool:
        """Whether a keyword is the word, most of it, or the word with its neighbours."""
        is_most = any(
            map(
                relation.features.get, ("with its hint", "all that it says", "its head", "its verb")
            )
        )
        return _is_own(relation) or is_most

    def _is_content(self, token: Token) -> bool:
        return token.key not in text.function_words(self._question.lang)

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

    def _of_object(self, categories: frozenset[str], said: list[_Said]) -> Features:
        """The chances that the word has an object of these categories, and only of others."""
        if any(each.relation.as_verb for each in said):  # A set phrase has its own object.
            return {}
        any_kind = max((sum(each.values()) for each in self._objects), default=0)
        suited = (sum(each.get(category, 0) for category in categories) for each in self._objects)
        right = max(suited, default=0)
        return {"needs an object": 1, "its object": right, "another object": any_kind - right}

    @cached_property
    def _objects(self) -> list[dict[str, float]]:
        """For each word of the noun phrases after the target, its chance of each noun category."""
        lang, found = self._question.lang, []
        for token in self._wording.following():
            if token.key in text.kind(lang, "prepositions", "conjunctions", "clause_words"):
                break
            if token.key not in text.function_words(lang):
                usage = replace(self._context.usage, word=token.key, span=token.span, pos=None)
                meaning, chances = disambiguate(usage, self._tools), dict[str, float]()
                for sense, chance in zip(meaning.senses, np.exp(meaning.log_chances), strict=True):
                    kind, _, category = sense.category.partition(".")
                    if kind == "noun" and category != "Tops":
                        share = float(chance) * (1 - meaning.no_sense)
                        chances[category] = chances.get(category, 0) + share
                found.append(chances)
        return found

    def _senses_of(self, symbol: Symbol) -> list[Sense]:
        lexicon = self._tools.once(open_lexicon, _LEXICON)
        return [sense for each in symbol.senses if (sense := lexicon.sense(each))]

    def _id_in_table(self, sense: Sense) -> str:
        """Another wordnet's sense is known by its gloss, or by having the same words."""
        if sense.id.startswith(_LEXICON) or not (sense.category and sense.english_lemmas):
            return sense.id
        others = self._tools.once(open_lexicon, _LEXICON).senses(sense.english_lemmas[0])
        same = [each for each in others if each.gloss == sense.gloss] or [
            each
            for each in others
            if (each.category, {*each.english_lemmas}) == (sense.category, {*sense.english_lemmas})
        ]
        return same[0].id if len(same) == 1 else sense.id


def _is_own(relation: Relation) -> bool:
    """Whether the question has the whole keyword, as its word or as a set phrase."""
    return bool(relation.is_whole or relation.as_noun or relation.as_verb)


def _as_function_word(said: _Said) -> _Said:
    is_one = said.keyword.is_function_word or "v" in said.keyword.pos
    return said._replace(keyword=said.keyword._replace(is_function_word=is_one))


def _parts_of_speech(said: list[_Said]) -> str:
    """The letters of those that the word has as this symbol's keyword, if the set says."""
    return "".join(each.keyword.pos for each in said if each.relation.is_whole)


def _has_noun_phrase(said: list[_Said]) -> bool:
    return any(each.relation.as_noun for each in said)


def _worded(link: Link, said: list[_Said], pos: str | None, kind: str) -> Link:
    """The link with the features of the keyword that says most. Each `kind` has its own weights."""
    features: Features = {}
    keyword, span = "", None
    if said:
        best = max(said, key=lambda each: _rank(each, pos))
        keyword, span = best.keyword.words, best.relation.span(pos)
        features = {"set phrase": 1} if span else dict(best.relation.features)
        features["main keyword"] = best.rank == 0 and (best.relation.is_whole or bool(span))
        features["function word"] = best.keyword.is_function_word and best.relation.is_whole
    own = {name: link.features[name] for name in _BY_KIND if name in link.features}
    by_kind = {f"{kind}: {name}": value for name, value in (features | own).items()}
    return link._replace(features=link.features | by_kind | {kind: 1}, keyword=keyword, span=span)


def _rank(said: _Said, pos: str | None) -> tuple[float, ...]:
    span, features = said.relation.span(pos), said.relation.features
    telling = ("the word", "with its hint", "all that it says", "as written", "its head")
    return (span[1] - span[0] if span else 0, *(features.get(name, 0) for name in telling))

"""How a name's words stand to a question's: as typed, by sense, or in part."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain, pairwise
from math import log, sqrt
from typing import TYPE_CHECKING

from picsense.disambiguation.prior import THINGS
from picsense.language import LANGUAGES, text
from picsense.lexicon import Lexicon, Sense, description, word_spans
from picsense.matching.readings import Readings
from picsense.protocol import Question

if TYPE_CHECKING:
    from picsense.pictures.names import Name

Features = dict[str, float]

_SENSES_OF_A_PART, _MOST_PARTS, _LONGEST_NAME = 3, 8, 4
# In English, into which other languages' words are put. The "t" is that of "don't".
_NEGATIONS = {"no", "not", "t", "never", "without"}


@dataclass(frozen=True)
class Parsed:
    """A name, as the lexicon reads it."""

    whole: frozenset[str]
    """Its spelling, and the spellings of what it may be a form of."""
    parts: list[frozenset[str]]
    """The same for each word."""
    within: frozenset[str]
    """All of those, and each two words together: "ice cream van" has "ice cream"."""
    senses: dict[str, float]
    """By id, the log of each sense's share of the name's uses."""
    above: frozenset[str]
    """What its senses are kinds of."""
    is_known: bool


def spelling(words: str) -> str:
    """One for "ice cream", "Ice-Cream" and "icecream", and for "café" and "cafe"."""
    return "".join(filter(str.isalnum, text.loose_key(words)))


@lru_cache(20_000)
def parse(name: "Name", lang: str, lexicon: Lexicon) -> Parsed:
    """A name that does not say what language it is in may be in English, or in the question's."""
    languages = [name.lang] if name.lang else list(dict.fromkeys(["en", lang]))
    words = [name.words[a:b] for a, b in word_spans(name.words, languages[-1], lexicon)]

    def forms(written: str) -> frozenset[str]:
        bases = (base for each in languages for base in lexicon.base_forms(written, each))
        return frozenset(map(spelling, [written, *bases]))

    # Catalogues turn a name round to keep like things together: "ball beach", "egg boiled".
    orders = [name.words, " ".join(words[::-1])][: 2 if len(words) == 2 else 1]
    orders = orders if len(words) <= _LONGEST_NAME else []
    found = ([s for each in languages for s in lexicon.senses(order, each)] for order in orders)
    senses = [s for s in next(filter(None, found), []) if name.is_verb in (None, s.pos == "v")]
    uses = {sense.id: _uses(sense) for sense in senses}
    whole = forms(name.words) if orders else frozenset([spelling(name.words)])
    parts = [*map(forms, words)]
    pairs = (a + b for first, second in pairwise(parts) for a in first for b in second)
    return Parsed(
        whole,
        parts,
        whole.union(*parts, pairs),
        {sense: log(count / sum(uses.values())) for sense, count in uses.items()},
        frozenset(parent for sense in senses for parent in sense.relations.get("hypernym", ())),
        any(lexicon.has(word, each) for word in words if len(word) > 2 for each in languages),
    )


def _uses(sense: Sense) -> float:
    """A picture's name is seldom an abstraction's, so those have their counts damped."""
    return (
        sense.count + 1 if sense.category in THINGS else sqrt(sense.count + 1)
    ) * sense.agreement


class Wording:
    """The ways in which a name could put the question's word."""

    def __init__(self, question: Question, readings: Readings, lexicon: Lexicon) -> None:
        self._lang, self._pos, self._lexicon = question.lang, question.pos, lexicon
        self._senses = [reading.sense for reading in readings.each]
        self._possible = {r.sense.id for r in readings.each if r.sense and not r.is_ruled_out}
        self._word, self._forms = spelling(question.word), self._forms_of(question.word)
        translations = [text.tokens(each) for each in re.split("[,;]", question.translation)]
        english = [
            " ".join(w for w in each if w in self._content(each, "en") or self._is_number(w, "en"))
            for each in translations
            if each
        ]
        self._translations = {*map(spelling, english)}
        lemmas = [sense.lemmas if sense else () for sense in self._senses]
        self._names = [self._forms | self._translations | {*map(spelling, s)} for s in lemmas]
        self._any_name = set().union(*self._names)
        first = (n for s in self._senses if s for n in s.english_lemmas[:1] + s.local_lemmas[:1])
        self._usual_names = self._forms | self._translations | {*map(spelling, first)}
        # "Colour" usually means something that "color" does, whichever sense is asked for.
        own = (s for w in english or [question.word] for s in lexicon.senses(w, "en"))
        self._of_the_word = self._possible | {sense.id for sense in own}

        # A label of several words is also looked for word by word: "I'm hungry".
        words = self._words(question.word)
        parts = {word: self._renderings(word) for word in words if len(words) > 1}
        telling = [
            word for word in parts if parts[word] & _NEGATIONS or self._is_number(word, self._lang)
        ]
        self._needed = [parts[w] for w in [*self._content(words, self._lang), *telling] if parts]
        self._telling = [parts[word] for word in telling]
        # One word may hold a whole number, as "einundsechzig" does. Its translation spells it out.
        spelled_out = next((each for each in translations if len(each) > 1), [])
        if any(self._is_number(word, "en") for word in spelled_out):
            self._telling += [{word} for word in spelled_out]
        self._label = set().union(*parts.values())

        beside = self._words(description(question, lexicon))
        if question.span:
            before, after = question.phrase[: question.span[0]], question.phrase[question.span[1] :]
            beside += [*text.tokens(before, self._lang)[-1:], *text.tokens(after, self._lang)[:1]]
        hint = self._words(question.phrase) if question.span is None else []
        self._beside, self._hint = (
            {form for w in others if w not in words for form in self._renderings(w)}
            for others in (beside, hint)
        )
        self.keys = {question.word, *self._forms, *english, *chain(*lemmas, *self._needed)}
        """A name that puts the word in one of these ways has one of these in it."""

    def is_tied(self, name: "Name") -> bool:
        """Whether it shares a word or a sense with the question."""
        parsed = parse(name, self._lang, self._lexicon)
        return self._shares_a_sense(parsed) or self._has(parsed, self._any_name) > 0

    def says_otherwise(self, name: "Name") -> bool:
        """Whether it lacks a label's negation or number, as "ready" does for "not ready".

        Or whether it is a false friend, as "lager" is of the German Lager that means "camp"; or
        a synonym that usually means something else, as "lid" is for "hat".
        """
        parsed = parse(name, self._lang, self._lexicon)
        is_foreign = name.lang not in ("", self._lang)
        if self._translations and is_foreign and not self._forms.isdisjoint(parsed.whole):
            return self._translations.isdisjoint(parsed.whole) and not self._shares_a_sense(parsed)
        if self._shares_a_sense(parsed) and parsed.whole.isdisjoint(self._usual_names):
            usual = max(parsed.senses.values())
            return all(parsed.senses.get(sense) != usual for sense in self._of_the_word)
        is_whole = not parsed.whole.isdisjoint(self._any_name) or self._shares_a_sense(parsed)
        return not is_whole and any(forms.isdisjoint(parsed.within) for forms in self._telling)

    def _shares_a_sense(self, parsed: Parsed) -> bool:
        return not self._possible.isdisjoint(parsed.senses)

    def features(self, name: "Name") -> list[Features]:
        """For each reading."""
        parsed, own = parse(name, self._lang, self._lexicon), spelling(name.words)
        is_foreign = name.lang not in ("", self._lang)
        is_spelled = not self._forms.isdisjoint(parsed.whole)
        is_translation = not self._translations.isdisjoint(parsed.whole)
        shared: Features = {
            "as typed": (own == self._word and not is_foreign) or is_translation,
            "another form": is_spelled and own != self._word and not is_foreign,
            "spelled alike": is_spelled and is_foreign,
            "letters": self._lang != "en" and SequenceMatcher(None, own, self._word).ratio(),
        }
        return [
            shared | self._as_read(sense, names, name, parsed, is_spelled or is_translation)
            for sense, names in zip(self._senses, self._names, strict=True)
        ]

    def _as_read(
        self, sense: Sense | None, names: set[str], name: "Name", parsed: Parsed, is_whole: bool
    ) -> Features:
        has_sense = sense is not None and sense.id in parsed.senses
        has_word = 1.0 if has_sense else self._has(parsed, names)

        def among(*sets: set[str]) -> list[bool]:
            return [any(not each.isdisjoint(forms) for each in sets) for forms in parsed.parts]

        def completes(words: set[str]) -> bool:
            """The name is the word and these, as "baseball bat" is for bat (baseball)."""
            return all(among(names, words)) and any(among(names)) and any(among(words))

        explains = _share(among(names, self._label, self._beside)) * bool(has_word)
        explains = 1.0 if is_whole or has_sense else explains
        is_part = bool(has_word) and explains < 1
        is_listed = sense is not None and bool(sense.category)
        pos = sense.pos if sense and is_listed else self._pos
        first = sense.english_lemmas[:1] if sense else ()
        return {
            "sense": has_sense,
            "usual sense": parsed.senses.get(sense.id, 0) if sense else 0,
            "another sense": is_listed and bool(parsed.senses) and not has_sense,
            "a kind": sense is not None and sense.id in parsed.above,
            "wrong part of speech": bool(pos) and name.is_verb not in (None, pos == "v"),
            "the sense's first name": not parsed.whole.isdisjoint(map(spelling, first)),
            "no sense": not is_listed,
            "no sense, spelled": not is_listed and is_whole,
            "has the word": has_word,
            "explained": explains,
            "says no more": has_word == explains == 1,
            "described": completes(self._beside),
            "hinted": completes(self._hint) and among(names)[-1],  # "Fish food" is no fish.
            "last word": is_part and among(names)[-1],
            "sentence": is_part and len(parsed.parts) > 3,
        }

    def _has(self, parsed: Parsed, names: set[str]) -> float:
        """1 if the name has one of these; or else its share of a label's words."""
        if not names.isdisjoint(parsed.within):
            return 1
        return _share(not forms.isdisjoint(parsed.within) for forms in self._needed)

    def _words(self, words: str) -> list[str]:
        spans = word_spans(words, self._lang, self._lexicon)[:_MOST_PARTS]
        return [words[start:end] for start, end in spans]

    def _is_number(self, word: str, lang: str) -> bool:
        """It is a small word in a sentence, but "eighty-one" is not "eighty"."""
        record = LANGUAGES[lang]
        if word not in text.listed(record.determiners, lang) - text.listed(record.articles, lang):
            return False
        return any(s.category == "noun.quantity" for s in self._lexicon.senses(word, lang))

    def _forms_of(self, word: str) -> set[str]:
        return {*map(spelling, [word, *self._lexicon.base_forms(word, self._lang)])} - {""}

    def _renderings(self, word: str) -> set[str]:
        """A word's forms, and the English for its commonest senses."""
        senses = [] if self._lang == "en" else self._lexicon.senses(word, self._lang)
        english = (lemma for s in senses[:_SENSES_OF_A_PART] for lemma in s.english_lemmas[:2])
        return self._forms_of(word) | {*map(spelling, english)}

    @staticmethod
    def _content(words: list[str], lang: str) -> list[str]:
        """A letter is what an apostrophe leaves. If all are small words, they are what is meant."""
        content = text.content_words(words, lang)
        return [word for word in content if len(word) > 1 or not word.isascii()] or words


def _share(flags: Iterable[bool]) -> float:
    listed = list(flags)
    return sum(listed) / max(len(listed), 1)

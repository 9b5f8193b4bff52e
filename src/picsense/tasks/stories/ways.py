"""The ways from a word to a picture's name: the word itself, a synonym, or a longer name."""

from collections.abc import Iterator
from dataclasses import dataclass

from picsense.lexicon import Lexicon, Sense
from picsense.matching.names.wording import spelling
from picsense.tasks.stories.labels import Label, Labels, is_a_kind, is_a_variant
from picsense.tasks.stories.shows import Viewer
from picsense.tasks.stories.words import Meaning

# What each is worth, beside the word itself.
_SYNONYM, _VARIANT, _KIND = 0.85, 0.85, 0.6
_NEAR = 0.6  # How alike a neighbouring sense must be for its name to count: "settee" for "sofa".


@dataclass(frozen=True)
class Way:
    """A picture, the word by which it was found, and the senses that the word may stand for."""

    label: Label
    word: str
    senses: tuple[Sense, ...]
    worth: float = 1
    through: frozenset[str] | None = None
    """For a synonym, the ids of the senses that it must show. A paw is no hand."""


class Finder:
    def __init__(self, labels: Labels, viewer: Viewer, lang: str, lexicon: Lexicon) -> None:
        self._labels, self._viewer, self._lang, self._lexicon = labels, viewer, lang, lexicon

    def own(self, word: str, meaning: Meaning) -> list[Way]:
        """The form that was written comes first."""
        labels = self._labels.called([word, *self._lexicon.base_forms(word, self._lang)])
        labels.sort(key=lambda each: spelling(each.name.words) != spelling(word))
        return [
            Way(each, each.name.words, tuple(meaning.chances))
            for each in labels
            if self._lang == "en" or not each.is_of_a_set
        ]

    def synonyms(self, meaning: Meaning) -> Iterator[Way]:
        """In another language, the English words for a sense are among these."""
        meant = self._with_neighbours(meaning)
        likely = [each for each in meant if meant[each] in meaning.likely]
        for lemma in dict.fromkeys(each.lower() for sense in likely for each in sense.lemmas):
            called = [each for each in meant if lemma in map(str.lower, each.lemmas)]
            senses = tuple(dict.fromkeys(meant[each] for each in called))
            is_english = any(lemma in _english(each) for each in called)
            for label in self._labels.called([lemma, f"{lemma}s"]):
                name = label.name.words
                if lemma not in (name, *self._lexicon.base_forms(name)):
                    continue
                if any(self._is_the_word(lemma, each, meaning) for each in meaning.likely):
                    yield Way(label, name, senses)
                elif is_english or not label.is_of_a_set:
                    yield Way(label, name, senses, _SYNONYM, frozenset(s.id for s in called))

    def longer(self, meaning: Meaning) -> Iterator[Way]:
        """As "happy lady" is for "happy", and "double bed" for "bed"."""
        for own, sense in self._with_neighbours(meaning).items():
            for word in _english(own) if sense in meaning.likely else ():
                is_the_word = own is sense and (
                    word == _english(own)[0] or self._is_the_word(word, own, meaning)
                )
                senses = tuple(each for each in meaning.chances if word in _english(each))
                through = None if is_the_word else frozenset([own.id])
                for label in self._labels.having(word.split()[:1]):
                    if is_a_variant(label, word, own, self._lexicon, is_the_word):
                        yield Way(label, word, senses or (sense,), _VARIANT, through)
                    elif is_the_word and is_a_kind(label, own, self._lexicon):
                        yield Way(label, word, senses, _KIND)

    def _is_the_word(self, english: str, sense: Sense, meaning: Meaning) -> bool:
        """Whether it is a form of the story's word, or else a usual translation."""
        if self._lang == "en":
            return english in self._lexicon.base_forms(meaning.word)
        return english in _english(sense)[:2]

    def _with_neighbours(self, meaning: Meaning) -> dict[Sense, Sense]:
        """The word's senses and those that are hardly different, each with the one meant."""
        meant = {sense: sense for sense in meaning.chances}
        for best in meaning.likely[:1]:
            near = self._lexicon.related(best, "hyponym", "similar")
            for sense, alike in zip(near, self._viewer.alike([best], near)[0], strict=True):
                if alike >= _NEAR:
                    meant.setdefault(sense, best)
        return meant


def _english(sense: Sense) -> list[str]:
    return [each.lower() for each in sense.english_lemmas]

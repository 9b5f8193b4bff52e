"""From a sentence to its units, each with its picture or none."""

import logging
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from more_itertools import unique_everseen

from picsense.disambiguation.prior import THINGS
from picsense.documents.stories.records import Unit
from picsense.documents.stories.table import Correction
from picsense.errors import InputError
from picsense.indexing.contents import Contents
from picsense.language import LANGUAGES, text
from picsense.lexicon import Sense
from picsense.protocol import Question
from picsense.results import RankedPicture
from picsense.symbols import mulberry
from picsense.tasks import chosen
from picsense.tasks.search import Library
from picsense.tasks.stories.grouping import Grouper
from picsense.tasks.stories.labels import Label, Labels
from picsense.tasks.stories.matching import Match, Matcher
from picsense.tasks.stories.words import Meaning, Word, kind, words_of

log = logging.getLogger(__name__)

_CHOICES = 6


class Teller:
    def __init__(self, library: Library, lang: str) -> None:
        self._library, self._lang, self._tools = library, lang, library.ranker.tools(lang)
        self._folders = library.collection(self._tools).folders
        self._labels = Labels(self._folders if library.names else [])
        self._matcher = Matcher(self._folders, self._labels, lang, self._tools)
        self._by_pixels = lru_cache(None)(self._search)
        self._credit_of = lru_cache(None)(library.credit_of)

    def words(self, sentence: str, names: Collection[str] = ()) -> list[Word]:
        return words_of(sentence, self._lang, self._tools.lexicon, names)

    def units(
        self, sentence: str, names: Collection[str], corrections: Sequence[Correction]
    ) -> list[Unit]:
        words = self.words(sentence, names)
        fixed = {
            inside[0]: (inside[-1] + 1, each)
            for each in corrections
            if (inside := [p for p, w in enumerate(words) if each.start <= w.span[0] < each.end])
        }
        found = list(self._units(sentence, words, names, fixed))
        cuts = [_cut(sentence, words[first - 1], words[first]) for first, _ in found[1:]]
        texts = [sentence[start:end].strip() for start, end in pairwise([0, *cuts, len(sentence)])]
        units = [unit for _, unit in found] or [Unit("")]
        return [self._named(replace(u, text=own)) for u, own in zip(units, texts, strict=True)]

    def _units(
        self,
        sentence: str,
        words: list[Word],
        names: Collection[str],
        fixed: dict[int, tuple[int, Correction]],
    ) -> Iterator[tuple[int, Unit]]:
        """Each with the place of its first word."""
        grouper = Grouper(sentence, words, self._labels, self._lang, self._tools)
        first, particles = 0, dict[int, str]()
        while first < len(words):
            limit = min((place for place in fixed if place > first), default=len(words))
            limit, correction = fixed.get(first, (limit, None))
            if first in particles:
                end, unit = first + 1, Unit("", word=particles[first])
            else:
                end, unit = self._longest(grouper, words, first, limit, particles, names)
            if correction:
                whole = " ".join(each.key for each in words[first:limit])
                unit = unit if end == limit else Unit("", word=whole)
                end, unit = limit, self._corrected(unit, correction)
            yield first, unit
            first = end

    def _longest(
        self,
        grouper: Grouper,
        words: list[Word],
        first: int,
        limit: int,
        particles: dict[int, str],
        names: Collection[str],
    ) -> tuple[int, Unit]:
        for group in grouper.groups(first, limit):
            if group.label and any(self._fixed(w.key, None) for w in words[first : group.end]):
                continue  # The glossary's dog is not lost in "walk the dog".
            labelled = [Match(group.label, group.meaning.sense)] if group.label else None
            unit = self._unit(group.meaning, labelled)
            if group.head and not unit.picture:
                unit = self._unit(group.meaning, self._matcher.matches(group.meaning, group.head))
            if unit.picture or group.is_sure:
                if group.particle:
                    particles[group.particle] = unit.word
                return group.end, unit
        if number := self._number(words[first].key):
            found = [Match(each, number) for each in self._labels.called(number.english_lemmas[:1])]
            return first + 1, self._unit(Meaning(words[first].key, {number: 1}), found)
        if words[first].is_small:
            return first + 1, self._small(grouper, words, first)
        meaning = grouper.meaning(first)
        if not first and words[0].has_capital and self._is_a_name(grouper, words):
            meaning = replace(meaning, is_name=True)
        is_someone = meaning.is_name or not meaning.sense or meaning.sense.category == "noun.person"
        if words[first].key in names and not is_someone:  # Rose's photo is not of her rose.
            found = self._matcher.matches(meaning)
            return first + 1, self._unit(meaning, [m for m in found if m.label.is_of_a_set])
        return first + 1, self._unit(meaning)

    def _is_a_name(self, grouper: Grouper, words: list[Word]) -> bool:
        """Of a sentence's first word. "Daisy runs" is of a girl: the flower has an article."""
        meaning, sense = grouper.meaning(0), grouper.meaning(0).sense
        joining = kind(self._lang, "clause_words", "conjunctions")
        acts = len(words) > 1 and (words[1].key in joining or grouper.meaning(1).verb > 0.5)
        if any(not each.is_of_a_set for each in self._labels.called([words[0].key])):
            return acts or meaning.verb < 0.5
        if not sense or not LANGUAGES[self._lang].articles:
            return False
        is_singular = meaning.word in map(str.lower, sense.lemmas)
        return acts and is_singular and sense.category in ("noun.animal", "noun.plant")

    def _small(self, grouper: Grouper, words: list[Word], place: int) -> Unit:
        """Only a picture of that very name will do. A set's "on" is not that of "on Monday"."""
        word = words[place]
        labels = [
            each
            for each in self._labels.called([word.key])
            if not each.name.is_verb and (self._lang == "en" or not each.is_of_a_set)
        ]
        if word.key in kind(self._lang, "modals"):  # Neither a tin can, nor Will's photo.
            labels = [each for each in labels if word.has_capital and not each.is_of_a_set]
        elif labels and word.key in kind(self._lang, "prepositions") and not word.ends_clause:
            nouns = (grouper.meaning(p) for p in range(place, len(words)) if not words[p].is_small)
            sense = next(nouns, Meaning("")).sense
            if sense and sense.category == "noun.time":
                labels = [each for each in labels if not each.is_of_a_set]
        return self._unit(Meaning(word.key), [Match(each, None) for each in labels])

    def _fixed(self, word: str, sense: Sense | None) -> str | None:
        return chosen.by_glossary(word, self._lang, sense, self._library, self._tools)

    def _number(self, key: str) -> Sense | None:
        """A set has "two", and that will do for "2" and "zwei"."""
        if not (key.isdigit() or (self._lang != "en" and key in kind(self._lang, "determiners"))):
            return None
        senses = self._tools.lexicon.senses(key, self._lang)
        return next((s for s in senses if any(map(str.isdigit, s.english_lemmas))), None)

    def _unit(self, meaning: Meaning, found: list[Match] | None = None) -> Unit:
        """The glossary's picture; or else the best, in the first folder that has one that fits."""
        sense = None if meaning.is_name else meaning.sense
        unit = Unit("", None, sense, meaning.word)
        if fixed := self._fixed(meaning.word, meaning.sense):
            return replace(unit, picture=fixed)
        found = self._matcher.matches(meaning) if found is None else found
        total = sum(each.match for each in found) or 1
        choices = [self._ranked(each.label, each.match, total) for each in found[: _CHOICES * 2]]
        unit = replace(unit, choices=[*unique_everseen(choices, lambda c: c.path)][:_CHOICES])
        best = found[0] if found and found[0].fits else None
        before = best.label.folder if best else len(self._folders)
        if sense and (seen := self._by_pixels(sense, before)):
            return replace(unit, picture=seen.path, choices=[seen, *unit.choices][:_CHOICES])
        return replace(unit, picture=choices[0].path, sense=best.sense) if best else unit

    def _search(self, sense: Sense, before: int) -> RankedPicture | None:
        """A picture that surely shows the thing, whatever it is called, in the first folders.

        A set names its symbols well, so one that is not called so does not show it.
        """
        library = self._library
        folders = [
            each for each in self._folders[:before] if not (library.names and _is_a_set(each))
        ]
        can_be_seen = sense.category in THINGS or (sense.pos == "n" and not sense.category)
        if not (folders and can_be_seen and sense.lemmas):
            return None
        word = text.normalise((sense.english_lemmas or sense.lemmas)[0])
        ranking = library.answer(Question(word, word, sense=sense), _CHOICES, library.ranker)
        fitting = ranking.pictures[: ranking.fitting or 0]
        return next((p for p in fitting if any(f.digest_of(p.path) for f in folders)), None)

    def _asked(self, word: str) -> Unit:
        """The user wants a picture for it, so one that may fit is better than none."""
        ranker = self._library.ranker
        question = ranker.question(word, lang=self._lang)
        called = [each for each in self._labels.called([question.word]) if each.words[1:]]
        unit = self._unit(
            Meaning.of(question, self._tools), [Match(e, None) for e in called] or None
        )
        if unit.picture or (found := self._library.answer(question, _CHOICES, ranker)).none_fits:
            return unit
        return Unit("", found.best.path, found.sense, choices=found.pictures)

    def _corrected(self, unit: Unit, correction: Correction) -> Unit:
        if correction.word:
            unit = self._asked(correction.word)
            unit = replace(unit, word=correction.word, is_asked=True)
        if correction.picture:
            beside, notes = [correction.beside], list[str]()
            try:
                path = chosen.by_user(correction.picture, self._library, self._tools, beside, notes)
            except InputError as error:
                raise InputError(f"{correction.place}: {error}") from error
            for note in notes:
                log.warning("%s: %s.", correction.place, note)
            unit = replace(unit, picture=path, own=True)
        return unit

    def _ranked(self, label: Label, match: float, total: float) -> RankedPicture:
        folder = self._folders[label.folder]
        credit = mulberry.credit(folder.candidates.digests[label.place])
        return RankedPicture(folder.path(label.place), match, match / total, match, credit=credit)

    def _named(self, unit: Unit) -> Unit:
        if not unit.picture:
            return unit
        name, credit = self._library.name_of(unit.picture), self._credit_of(unit.picture)
        return replace(unit, name=name, credit=credit)


def _is_a_set(folder: Contents) -> bool:
    names = folder.named.names
    return names is not None and 2 * len(names.listed) > len(folder.relative_paths)


def _cut(sentence: str, word: Word, following: Word) -> int:
    """Punctuation goes with the word that it touches."""
    start, end = word.span[1], following.span[0]
    if (space := sentence.rfind(" ", start, end)) >= 0:
        end = space
    return start + len(sentence[start:end].rstrip("“„«‹([¿¡「『（【 "))

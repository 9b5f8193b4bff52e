"""From a sentence to its units, each with its picture or none."""

import logging
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from picsense.documents.stories.records import Unit
from picsense.documents.stories.table import Correction
from picsense.errors import InputError
from picsense.indexing.gallery import Gallery
from picsense.language import text
from picsense.language.guessing import notes_on_language
from picsense.language.text import Span
from picsense.matching import LIKELY
from picsense.protocol import Question
from picsense.results import RankedPicture, Ranking
from picsense.tasks import chosen, negation
from picsense.tasks.recall import Recall
from picsense.tasks.stories import people
from picsense.tasks.stories.expressions import Expression, exclamation_at, expression_at
from picsense.tasks.stories.words import Word, Words

log = logging.getLogger(__name__)

_CHOICES = 6


@dataclass(frozen=True)
class _Part:
    """Some words of the sentence, with their unit."""

    places: range
    unit: Unit
    expression: Expression | None = None
    set_phrase: range | None = None
    """The words that its picture shows as one, if they are more than its own."""
    is_users: bool = False
    """Whether the picture is the user's choice, or one of the user's own."""
    ranking: Ranking | None = None


class Teller:
    def __init__(self, gallery: Gallery, lang: str) -> None:
        self._gallery, self._lang = gallery, lang
        self._ranker = gallery.ranker.using(method="sense")
        self._tools = self._ranker.tools(lang)
        gallery.collection(self._tools)  # Once, before the sentences' threads ask for it.
        self._credit_of = lru_cache(None)(gallery.credit_of)
        self._recall = Recall(gallery, self._ranker, lang)

    def words(self, sentence: str) -> list[Word]:
        return Words(sentence, self._lang, self._tools.lexicon).each

    def names(self, sentence: str) -> set[str]:
        """The words that this sentence shows to be names.

        Where a capital says nothing, a word counts only if the user has a picture of that name.
        """
        return self._recall(("names", sentence), lambda: self._names(sentence))

    def _names(self, sentence: str) -> set[str]:
        words = Words(sentence, self._lang, self._tools.lexicon)
        names = {word.key for word in words.each if word.is_name}
        for place, word in enumerate(words.each if self._gallery.own else ()):
            if not word.has_capital and people.is_a_name(words, place, self._tools):
                alone = Expression(place, place + 1, words.name_question(place, place + 1))
                names |= {word.key} if self._part(words, alone).is_users else set()
        return names

    def notes(self, story: str) -> list[str]:
        """What a user must be told of the text before trusting its pictures."""
        has = self._tools.lexicon.has
        return negation.notes_on([self._lang]) + notes_on_language(story, self._lang, has)

    def units(
        self, sentence: str, names: Collection[str], corrections: Sequence[Correction]
    ) -> list[Unit]:
        """`names` are the words that the rest of the story shows to be names."""
        words = Words(sentence, self._lang, self._tools.lexicon, names)
        if pictured := [each for each in corrections if each.picture or each.word]:
            return self._units(words, pictured)  # Their files may change.
        own_names = [word.key for word in words.each if word.key in names]
        return self._recall(("units", sentence, own_names), lambda: self._units(words, []))

    def _units(self, words: Words, pictured: Sequence[Correction]) -> list[Unit]:
        sentence = words.sentence
        parts = self._joined(words, list(self._parts(words, pictured)))
        cuts = [_cut(sentence, *words.each[p.places.start - 1 :][:2]) for p in parts[1:]]
        texts = [sentence[start:end].strip() for start, end in pairwise([0, *cuts, len(sentence)])]
        denied = negation.denied(sentence, self._lang, self._tools)
        units = [replace(p.unit, negated=self._is_negated(p, words, denied)) for p in parts]
        units = units or [Unit("")]
        return [self._named(replace(u, text=own)) for u, own in zip(units, texts, strict=True)]

    def _is_negated(self, part: _Part, words: Words, denied: Sequence[Span]) -> bool:
        own, picture = words.each[part.places.start : part.places.stop], part.unit.picture
        is_denied = any(start < own[-1].span[1] and own[0].span[0] < end for start, end in denied)
        # "Can't" may have been given the picture for "can".
        if picture and own[0].key in text.kind(self._lang, "modals"):
            is_denied |= negation.has_trigger(own[0].key, self._lang)
        return is_denied and not negation.shows_denial(picture, part.ranking, self._lang)

    def _parts(self, words: Words, corrections: Sequence[Correction]) -> Iterator[_Part]:
        """One for each expression of the lexicon, each corrected stretch, and each other word."""
        corrected = {
            inside[0]: (inside[-1] + 1, each)
            for each in corrections
            if (
                inside := [
                    p for p, w in enumerate(words.each) if each.start <= w.span[0] < each.end
                ]
            )
        }
        first, count, particles = 0, len(words.each), dict[int, str]()
        while first < count:
            if first in particles:
                part = _Part(range(first, first + 1), Unit("", word=particles[first]))
            else:
                part = self._part_at(words, first, corrected)
                if part.expression and part.expression.particle:
                    particles[part.expression.particle] = part.unit.word
            if first in corrected:
                end, correction = corrected[first]
                whole = " ".join(word.key for word in words.each[first:end])
                is_same = (part.set_phrase or part.places) == range(first, end)
                unit = part.unit if is_same else Unit("", word=whole)
                part = _Part(range(first, end), self._corrected(unit, correction), is_users=True)
            yield part
            first = part.places.stop

    def _part_at(self, words: Words, first: int, corrected: Collection[int]) -> _Part:
        """The longest that begins there, and takes in no other word that has a correction."""

        def is_free(expression: Expression) -> bool:
            return not any(place in corrected for place in range(first + 1, expression.end))

        # The lexicon lacks these, so they are one only if a picture is called just that.
        named = people.full_names(words, first, self._lang) if self._gallery.own else ()
        for each in filter(is_free, [*named, *exclamation_at(words, first)]):
            part = self._part(words, each)
            keyword = part.ranking.details.get("winner_name", "") if part.ranking else ""
            wanted, found = (text.tokens(t, self._lang) for t in (each.question.word, keyword))
            if part.unit.picture and (found == wanted or not part.ranking):
                return replace(part, set_phrase=None)
        found_at = expression_at(words, first, len(words.each), self._lang, self._tools)
        if not is_free(found_at):
            found_at = Expression(first, first + 1, words.question(first, first + 1))
        return self._part(words, found_at)

    def _part(self, words: Words, expression: Expression) -> _Part:
        """The glossary's picture, or else the matcher's."""
        question, places = expression.question, range(expression.first, expression.end)
        ranking = self._gallery.answer(question, _CHOICES, self._ranker)
        unit = _unit(question, ranking)
        if fixed := self._from_glossary(question, ranking):
            return _Part(places, replace(unit, picture=fixed), expression, is_users=True)
        if unit.picture and self._is_someone_elses(ranking.best, words, places):
            others = (p for p in ranking.pictures if not self._is_someone_elses(p, words, places))
            fitting = (each.path for each in others if (each.match or 0) >= LIKELY)
            return _Part(places, replace(unit, picture=next(fitting, None)), expression)
        span = ranking.details.get("set_phrase") if unit.picture else None
        set_phrase = words.within(places.start, question, span) if span else None
        is_users = bool(unit.picture) and not ranking.best.credit
        return _Part(places, unit, expression, set_phrase, is_users, ranking)

    def _is_someone_elses(self, picture: RankedPicture, words: Words, places: range) -> bool:
        if picture.credit or len(places) > 1:
            return False
        return people.is_someone_elses(picture.path, words, places.start, self._lang, self._ranker)

    def _joined(self, words: Words, parts: list[_Part]) -> list[_Part]:
        """A set phrase takes in its words, the longest first; and a verb its nearby particle."""
        for part in sorted(parts, key=lambda part: -len(part.set_phrase or ())):
            if part not in parts or not part.expression:
                continue
            if part.set_phrase and not _may_join(part, part.set_phrase, parts):
                alone = replace(part.expression.question, set_phrases=False)
                place = parts.index(part)
                part = parts[place] = self._part(words, replace(part.expression, question=alone))
            assert part.expression
            whole, particle = part.set_phrase or part.places, part.expression.particle
            if particle and all(w.is_function_word for w in words.each[whole.stop : particle]):
                longer = range(whole.start, max(whole.stop, particle + 1))
                whole = longer if _may_join(part, longer, parts) else whole
            others = [each for each in parts if each.places.start not in whole]
            is_users = part.is_users or whole != part.places
            joined = _Part(whole, part.unit, is_users=is_users, ranking=part.ranking)
            parts = sorted([*others, joined], key=lambda each: each.places.start)
        return parts

    def _from_glossary(self, question: Question, ranking: Ranking) -> str | None:
        word, tools = question.word, self._tools
        return chosen.by_glossary(word, self._lang, ranking.sense, self._gallery, tools)

    def _corrected(self, unit: Unit, correction: Correction) -> Unit:
        if correction.word:
            # The user wants a picture for it, so one that may fit is better than none.
            question = self._ranker.question(correction.word, lang=self._lang)
            found = self._gallery.answer(question, _CHOICES, self._ranker)
            picture = self._from_glossary(question, found)
            picture = picture or (None if found.none_fits else found.best.path)
            unit = Unit("", picture, found.sense, correction.word, found.pictures, is_asked=True)
        if correction.picture:
            beside, notes = [correction.beside], list[str]()
            try:
                path = chosen.by_user(correction.picture, self._gallery, beside, notes)
            except InputError as error:
                raise InputError(f"{correction.place}: {error}") from error
            for note in notes:
                log.warning("%s: %s.", correction.place, note)
            unit = replace(unit, picture=path, own=True)
        return unit

    def _named(self, unit: Unit) -> Unit:
        if not unit.picture:
            return unit
        name, credit = self._gallery.name_of(unit.picture), self._credit_of(unit.picture)
        return replace(unit, name=name, credit=credit)


def _unit(question: Question, ranking: Ranking) -> Unit:
    """A story cannot flag a picture, so one that is unsure must be likelier right than wrong."""
    is_shown = ranking.fitting or (ranking.unsure and (ranking.best.match or 0) >= LIKELY)
    phrase = ranking.details["winner_name"] if is_shown and "set_phrase" in ranking.details else ""
    picture = ranking.best.path if is_shown else None
    return Unit("", picture, ranking.sense, phrase or question.word, ranking.pictures)


def _may_join(part: _Part, places: range, parts: list[_Part]) -> bool:
    """Not if that would split another part, or lose what the user chose."""
    touched = (each for each in parts if each is not part and {*each.places} & {*places})
    return all({*each.places} <= {*places} and not each.is_users for each in touched)


def _cut(sentence: str, word: Word, following: Word) -> int:
    """Where to part two words. Punctuation goes with the word that it touches."""
    start, end = word.span[1], following.span[0]
    if (space := sentence.rfind(" ", start, end)) >= 0:
        end = space
    return start + len(sentence[start:end].rstrip("“„«‹([¿¡「『（【 "))

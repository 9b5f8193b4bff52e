"""Finds a picture in a folder for each entry of a vocabulary list."""

import logging
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import exp
from pathlib import Path
from typing import Unpack

from picsense.disambiguation import disambiguate
from picsense.documents.cards import SHARED, SURE_OF_SENSE, Card, Cards
from picsense.documents.corrections import YES, warn_of_unplaced
from picsense.documents.lists import Columns, Entry, Vocabulary, markup
from picsense.documents.lists.corrections import corrected
from picsense.errors import InputError
from picsense.indexing.gallery import Folders, Gallery
from picsense.keywords import FolderKeywords
from picsense.language import text
from picsense.pictures.reading import Picture
from picsense.protocol import Question, Tools
from picsense.ranker import Ranker
from picsense.results import Pool, Ranking
from picsense.store.files import StrPath
from picsense.support import blas, progress
from picsense.support.parallel import cores, thread_map
from picsense.support.timing import timed
from picsense.tasks import asking, chosen, negation
from picsense.tasks.listing import listed
from picsense.tasks.negation.entries import denied_acts, notes_on_entries
from picsense.tasks.opening import Opened, opened
from picsense.tasks.recall import Recall
from picsense.tasks.stories import people

__all__ = ["Card", "illustrate"]

log = logging.getLogger(__name__)

_CHOICES = 6
_LONGEST_WORD = 1000  # characters


@dataclass(frozen=True)
class _Task:
    entry: Entry
    questions: list[Question]
    """One for each of the word's alternatives. None at all for an entry such as "?"."""
    own: Pool | None
    """The user's own picture."""
    notes: list[str]


@blas.on_one_thread()
@timed("Illustrating a list")
def illustrate(
    vocabulary: Vocabulary,
    folder: "Folders | Opened" = None,
    *,
    lang: str | None = None,
    columns: Columns | None = None,
    corrections: StrPath | None = None,
    method: str | None = None,
    **settings: Unpack[FolderKeywords],
) -> Cards:
    """A picture for each entry of a vocabulary list. `picsense.library.export` saves the cards.

    The list is a file's path, or holds words, (word, phrase) pairs, dicts or entries.
    `folder` is one, or several in order of preference; with none, the built-in symbols are used.
    `corrections` is the table that was saved for this list before, if there is one yet, or one
    with headings such as `word,picture`. The result's `unplaced` has those that found no entry.
    """
    gallery = opened(folder, settings)
    ranker = gallery.ranker.using(method=method) if method else gallery.ranker
    # English is only what we assume, so a list that names its language is believed.
    lang = lang or (None if ranker.lang == "en" else ranker.lang)
    entries, source, unplaced = listed(vocabulary, lang, columns, gallery)
    entries = [replace(entry, lang=entry.lang or ranker.lang) for entry in entries]
    if corrections and Path(corrections).exists():
        entries, left = corrected(entries, Path(corrections))
        unplaced += left
    warn_of_unplaced(unplaced)
    files = [each for each in (corrections, vocabulary) if isinstance(each, str | os.PathLike)]
    beside = [Path(each).parent for each in files]

    # Every mistake in the list shows before the long work.
    tasks = [_task(entry, gallery, ranker, beside) for entry in entries]
    recalls = {}
    for each in dict.fromkeys(task.entry.lang for task in tasks):
        gallery.collection(ranker.tools(each))
        recalls[each] = Recall(gallery, ranker, each)
    for note in [] if gallery.served else notes_on_entries(entries):  # The API gives them itself.
        log.warning(note)
    made = thread_map(
        lambda t: _recalled(t, gallery, ranker, recalls[t.entry.lang]), tasks, cores()
    )
    cards = Cards(progress.track(made, "Illustrating", len(tasks)), unplaced, source)
    gallery.fetch(card.picture for card in cards)
    _note_repeats(cards)
    return cards


def _task(entry: Entry, gallery: Gallery, ranker: Ranker, beside: list[Path]) -> _Task:
    notes = list(entry.notes)
    try:
        entry = replace(entry, lang=ranker.language(entry.lang))
        own = _users_picture(entry, gallery, ranker, beside, notes)
        if entry.button and entry.button.is_command:
            return _Task(entry, [], own, notes)
        asked = (
            f"{entry.word} ({entry.hint})",
            f"{entry.phrase} ({entry.hint})",
            entry.means,
            entry.translation,
        )
        if max(map(len, asked)) > text.MAX_CHARACTERS or len(entry.word) > _LONGEST_WORD:
            return _Task(entry, [], own, [*notes, "too long to look for"])
        questions = list(asking.questions(entry, ranker))
    except InputError as error:
        raise InputError(f"{entry.place or entry.word}: {error}") from error
    return _Task(entry, questions, own, notes if questions or own else [*notes, "not a word"])


def _users_picture(
    entry: Entry, gallery: Gallery, ranker: Ranker, beside: list[Path], notes: list[str]
) -> Pool | None:
    tools = ranker.tools(entry.lang)
    if (path := chosen.by_user(entry.picture, gallery, beside, notes)) is None:
        return None
    gallery.fetch([path])
    pictures = [Picture(path, Path(path))]
    return Pool.of(pictures, tools.embedder.pictures(pictures), None)


def _recalled(task: _Task, gallery: Gallery, ranker: Ranker, recall: Recall) -> Card:
    if task.own:  # That file may change.
        return _card(task, gallery, ranker)
    request = replace(task.entry, place="", extras={}), task.questions, task.notes
    card = recall(request, lambda: replace(_card(task, gallery, ranker), entry=Entry("")))
    return replace(card, entry=task.entry)


def _card(task: _Task, gallery: Gallery, ranker: Ranker) -> Card:
    entry = task.entry
    card = Card(entry, task.own.path(0) if task.own else None, notes=task.notes)
    if task.questions:
        question, ranking = _search(task.questions, gallery, ranker)
        question, ranking = _as_a_name(entry, question, ranking, gallery, ranker)
        fixed = None if entry.picture else _from_glossary(question, ranking, gallery, ranker)
        word, tools = markup.alternatives(entry.headword.word)[0], ranker.tools(entry.lang)
        if acts := [] if fixed else denied_acts(word, question, ranking, tools):
            question, ranking = _search(acts, gallery, ranker)
            fixed = None if entry.picture else _from_glossary(question, ranking, gallery, ranker)
        elif not (fixed or entry.picture) and (ranking.none_fits or ranking.unsure):
            question, ranking = _by_translation(entry, question, ranking, gallery, ranker)
        # The sense is read off the picture, so it is the user's that is asked.
        seen = ranker.prepare(question)(task.own, None) if task.own else ranking
        sure = seen.sense_probability
        card = replace(card, sense=seen.sense, sense_probability=sure, choices=ranking.pictures)
        if not card.sense and "lexicon" in ranker.method.uses and word.islower():
            card = _with_usual_sense(card, question, tools)
        if fixed:
            card = replace(card, picture=fixed)
        elif not entry.picture:
            card.notes.extend(_doubts(entry, question, ranking, ranker))
            if ranking.is_worth_a_card:
                card = replace(card, picture=ranking.best.path, confidence=ranking.best.match)
        if acts and not negation.shows_denial(card.picture, ranking, entry.lang):
            card = replace(card, negated=True)
    if entry.negated:
        card = replace(card, negated=entry.negated == YES)
    if card.picture:
        name, credit = gallery.name_of(card.picture), gallery.credit_of(card.picture)
        card = replace(card, name=name, credit=credit)
    return replace(card, target=asking.target(entry, task.questions, ranker))


def _with_usual_sense(card: Card, question: Question, tools: Tools) -> Card:
    """A bare "like" may pass for a function word. If the language does not list it, it is none."""
    if question.phrase != question.word or question.word in text.function_words(question.lang):
        return card
    meaning = disambiguate(question, tools)
    if not meaning.senses:
        return card
    chance = (1 - meaning.no_sense) * exp(meaning.log_chances[0])
    return replace(card, sense=meaning.senses[0], sense_probability=chance)


def _search(
    questions: list[Question], gallery: Gallery, ranker: Ranker
) -> tuple[Question, Ranking]:
    """The first that surely has a picture; else the first that may; else the first."""
    tried = []
    for question in questions:
        tried.append((question, ranking := gallery.answer(question, _CHOICES, ranker)))
        if not (ranking.none_fits or ranking.unsure):
            break
    return min(tried, key=_doubt)


def _as_a_name(
    entry: Entry, question: Question, ranking: Ranking, gallery: Gallery, ranker: Ranker
) -> tuple[Question, Ranking]:
    """A photo called "Tom" is for the entry "Tom", though it shows no tomcat.

    A list may give every word a capital, so a word in common use also needs a person in the photo.
    """
    is_bare = question.phrase == question.word and not (question.sense or question.translation)
    has_own = ranking.fitting and not ranking.best.credit
    if has_own or not (gallery.own and is_bare and entry.headword.word.istitle()):
        return question, ranking
    named = replace(question, is_name=True, only_things=True)
    found = gallery.answer(named, _CHOICES, ranker)
    called = text.tokens(found.details.get("winner_name", ""), entry.lang)
    if found.best.credit or not found.fitting or called != text.tokens(named.word, entry.lang):
        return question, ranking
    is_common = ranking.sense is not None and ranking.sense.count > 0
    is_name = not is_common or people.shows_a_person(
        found.best.path, named.word, entry.lang, ranker
    )
    return (named, found) if is_name else (question, ranking)


def _by_translation(
    entry: Entry, question: Question, ranking: Ranking, gallery: Gallery, ranker: Ranker
) -> tuple[Question, Ranking]:
    """The translation's question and ranking if they do better, and otherwise those given."""
    asked = list(asking.by_translation(entry, question, ranker))
    found = [_search(asked, gallery, ranker)] if asked else []
    return min([(question, ranking), *found], key=_doubt)


def _doubt(tried: tuple[Question, Ranking]) -> int:
    """0 for a sure picture, 1 for an unsure one, and 2 for none."""
    _, ranking = tried
    return int(bool(ranking.unsure)) if ranking.is_worth_a_card else 2


def _from_glossary(
    question: Question, ranking: Ranking, gallery: Gallery, ranker: Ranker
) -> str | None:
    tools = ranker.tools(question.lang)
    return chosen.by_glossary(question.word, question.lang, ranking.sense, gallery, tools)


def _doubts(entry: Entry, question: Question, ranking: Ranking, ranker: Ranker) -> Iterator[str]:
    if not ranking.is_worth_a_card:
        yield "no picture fits"
    elif ranking.none_fits is None:
        yield "unchecked: this method or model cannot tell whether a picture fits"
    elif ranking.unsure:
        yield "unsure whether the picture fits"
    elif question.lang != entry.lang:
        if len(ranker.tools(question.lang).lexicon.senses(question.word)) > 1:
            yield "found only by a translation that has several senses"
    elif not question.sense:
        is_bare = question.phrase == question.word and not question.translation
        if (
            (sure := ranking.sense_probability) is None
            and is_bare
            and "lexicon" in ranker.method.uses
        ):
            senses = ranker.tools(entry.lang).lexicon.senses(question.word, entry.lang)
            sure = 1 / max(len(senses), 1)
        # It matters only where another picture fits too.
        if sure is not None and sure < SURE_OF_SENSE and ranking.fitting != 1:
            advice = "add a hint, a phrase or a translation" if is_bare else "check the meaning"
            yield f"ambiguous: {advice}"


def _note_repeats(cards: list[Card]) -> None:
    users: dict[object, dict[str, list[Card]]] = defaultdict(lambda: defaultdict(list))
    for card in cards:
        if card.drawn:
            users[card.drawn][text.normalise(card.phrase or card.word, card.lang)].append(card)
    for sharing in users.values():
        first = [same[0] for same in list(sharing.values())[:4]]
        for same in sharing.values():
            others = [other.phrase or other.word for other in first if other is not same[0]]
            for card in same if others else ():
                card.notes.append(f"{SHARED}: {'; '.join(others[:3])}")

"""Keeps a person's photo for the person: for "Dr. Patel", and not for "a rose" or "Will you?"."""

from collections.abc import Iterator
from pathlib import PurePath

from picsense.disambiguation.prior import THINGS
from picsense.disambiguation.tagging import tag
from picsense.language import LANGUAGES, text
from picsense.protocol import Tools
from picsense.ranker import Ranker
from picsense.tasks.stories.expressions import Expression
from picsense.tasks.stories.words import Words

_LONGEST_NAME = 4  # words
_PEOPLE = ("woman", "man", "child")
_OTHER_THINGS = {*THINGS} - {"noun.person"}


def full_names(words: Words, first: int, lang: str) -> Iterator[Expression]:
    """What a photo may be called, for a name of several words at `first`. The likeliest first."""
    has_title = words.each[first].key in text.kind(lang, "titles")
    if not has_title and (LANGUAGES[lang].capitalises_nouns or not words.is_capitalised(first)):
        return
    start, end = first + has_title, first + 1
    while end < min(len(words.each), first + _LONGEST_NAME) and words.is_capitalised(end):
        if words.each[end - 1].ends_clause and end != start:  # But for a title's full stop.
            break
        end += 1
    for last in range(end, first + 1, -1):
        for own in dict.fromkeys([first, start]):
            yield Expression(first, last, words.name_question(own, last))


def is_someone_elses(picture: str, words: Words, place: int, lang: str, ranker: Ranker) -> bool:
    """Whether a picture is named for a person, while the word at `place` is only spelt the same.

    "Apple.jpg" has a capital too. So the story must have the name, or the word be like "will", or
    the picture show a person in place of the word's thing.
    """
    word, called = words.each[place], PurePath(picture).stem
    if not called[:1].isupper() or word.key not in text.tokens(called, lang):
        return False
    if is_a_name(words, place, ranker.tools(lang)):
        return False
    is_known = word.key in words.names or word.key in text.kind(lang, "modals")
    return is_known or shows_a_person(picture, word.key, lang, ranker)


def shows_a_person(picture: str, word: str, lang: str, ranker: Ranker) -> bool:
    """By its pixels alone. "Run.jpg" may well show one, so the word must name another thing."""
    thing = ranker.rank(word, word, [picture], lang=lang)
    if not (thing.none_fits and thing.sense and thing.sense.category in _OTHER_THINGS):
        return False
    people = (ranker.rank(each, each, [picture], lang="en").best for each in _PEOPLE)
    return any((each.match or 0) > (thing.best.match or 0) for each in people)


def is_a_name(words: Words, place: int, tools: Tools) -> bool:
    word = words.each[place]
    if not words.is_capitalised(place) or words.opens_question(place):
        return False
    if word.has_capital:
        return True
    # At the start of a sentence, or among capitals, only the context can tell.
    tags = tag(words.question(place, place + 1), tools)
    return tags is None or tags.likeliest_class == "name"

"""A list's entry that denies something, such as "no running" or "nicht rennen"."""

from collections.abc import Iterable
from dataclasses import replace

from picsense.documents.lists import Entry
from picsense.language import language_named, text
from picsense.lexicon import usage_at
from picsense.protocol import Question, Tools
from picsense.results import Ranking
from picsense.tasks.negation import denied, notes_on, shows_denial


def notes_on_entries(entries: Iterable[Entry]) -> list[str]:
    """Only an entry of several words can deny, so a list of single words gets no note."""
    named = (language_named(each.lang) for each in entries if text.tokens(each.headword.word)[1:])
    return notes_on(language.code for language in named if language)


def denied_acts(entry: str, question: Question, ranking: Ranking, tools: Tools) -> list[Question]:
    """What to look for and cross out, in place of `question`, which asks for the whole entry.

    Nothing, if a picture shows the whole entry, or it is a thing's name: "no man's land".
    """
    lang = question.lang
    if not (spans := denied(entry, lang, tools)):
        return []
    whole = tools.lexicon.senses(question.word, lang)
    if ranking.is_worth_a_card and (whole or shows_denial(ranking.best.path, ranking, lang)):
        return []
    if any(sense.pos == "n" for sense in whole):
        return []
    # The last says most: "don't want to *go*".
    usages = (usage_at(entry, span, lang) for span in reversed(spans))
    return [replace(question, **vars(usage), translation="") for usage in usages]

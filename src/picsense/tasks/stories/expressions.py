"""Words that are one entry of the lexicon: "ice cream", "pick it up", "ich stehe auf".

The lexicon proposes them, and the sense model says whether they are used as one.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from picsense.disambiguation import disambiguate
from picsense.language import LANGUAGES, text
from picsense.protocol import Question, Tools
from picsense.tasks.stories.words import Words

# In words.
_LONGEST_COMPOUND, _LONGEST_OBJECT, _LONGEST_CLAUSE = 4, 3, 12


@dataclass(frozen=True)
class Expression:
    """The words from `first` up to `end`, which ask one question."""

    first: int
    end: int
    question: Question
    particle: int | None = None
    """The place of a verb's particle that stands apart from it."""


def expression_at(words: Words, first: int, limit: int, lang: str, tools: Tools) -> Expression:
    """The longest that begins at `first` and ends by `limit`; or else the word by itself."""
    reach = range(first, min(first + _LONGEST_CLAUSE, limit))
    limit = next((place + 1 for place in reach if words.each[place].ends_clause), reach.stop)
    proposed = [*_compounds(words, first, limit, lang, tools)]
    proposed += _particle_verbs(words, first, limit, lang, tools)
    used = (each for each in proposed if disambiguate(each.question, tools).no_sense < 0.5)
    return next(used, Expression(first, first + 1, words.question(first, first + 1)))


def _compounds(
    words: Words, first: int, limit: int, lang: str, tools: Tools
) -> Iterator[Expression]:
    for end in range(min(first + _LONGEST_COMPOUND, limit), first + 1, -1):
        whole = " ".join(word.key for word in words.each[first:end])
        # As it is spaced: a lexicon also finds "a way" under "away".
        forms = tools.lexicon.base_forms(whole, lang) if LANGUAGES[lang].has_spaces else []
        is_listed = any(form.count(" ") == whole.count(" ") for form in forms)
        is_listed = is_listed and tools.lexicon.has(whole, lang)
        if is_listed and words.each[first].key not in text.kind(lang, "articles"):
            yield Expression(first, end, words.question(first, end))


def _particle_verbs(
    words: Words, first: int, limit: int, lang: str, tools: Tools
) -> Iterator[Expression]:
    """Those whose particle stands apart, or is joined to the front of the lemma."""
    joins, verb, lexicon = LANGUAGES[lang].joins_particles, words.each[first], tools.lexicon
    places = range(first + 1, limit) if joins else range(first + 2, limit)[:_LONGEST_OBJECT]
    for place in places if not verb.is_function_word else ():
        particle = words.each[place].key
        if particle in text.kind(lang, "conjunctions"):
            return
        # A separable verb's particle ends its clause.
        following = [word.key for word in words.each[place + 1 : limit][:1]]
        is_placed = not joins or set(following) <= text.kind(lang, "conjunctions")
        if is_placed and particle in text.kind(lang, "particles"):
            for base in lexicon.base_forms(verb.key, lang):
                lemma = particle + base if joins else f"{base} {particle}"
                is_listed = lemma in lexicon.base_forms(lemma, lang)
                if is_listed and any(sense.pos == "v" for sense in lexicon.senses(lemma, lang)):
                    question = words.question(first, first + 1, lemma)
                    yield Expression(first, first + 1, question, place)

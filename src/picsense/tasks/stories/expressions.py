"""Words that are one entry of the lexicon: "ice cream", "pick it up", "ich stehe auf".

The lexicon proposes them, and the sense model says whether they are used as one.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from picsense.disambiguation import disambiguate
from picsense.disambiguation.tagging import tag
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
    proposed += _with_an_adjective(words, first, limit, lang, tools)
    proposed += _particle_verbs(words, first, limit, lang, tools)
    if noun := _compound_noun(words, first, limit, lang, tools):
        proposed = [each for each in proposed if each.end > noun.end]
    used = (each for each in proposed if _is_used_as_one(each.question, tools))
    return next(used, noun or Expression(first, first + 1, words.question(first, first + 1)))


def _is_used_as_one(question: Question, tools: Tools) -> bool:
    meaning, words = disambiguate(question, tools), question.word.split()
    # "Take a breath" is listed beside "breathe". Such a verb only serves its noun.
    verbs = (lemma for each in meaning.senses if each.pos == "v" for lemma in each.lemmas)
    has_article = len(words) == 3 and words[1] in text.kind(question.lang, "articles")
    is_light = has_article and any(verb.startswith(words[2]) for verb in verbs)
    return is_light or meaning.no_sense < 0.5


def _compounds(
    words: Words, first: int, limit: int, lang: str, tools: Tools
) -> Iterator[Expression]:
    for end in range(min(first + _LONGEST_COMPOUND, limit), first + 1, -1):
        keys = [word.key for word in words.each[first:end]]
        if _is_listed(keys, lang, tools) and not _ends_in_its_verb(words, first, end, tools):
            yield Expression(first, end, words.question(first, end))


def _compound_noun(
    words: Words, first: int, limit: int, lang: str, tools: Tools
) -> Expression | None:
    """Two words that are one noun by their grammar, though the sense model may doubt it.

    The lexicon may spell it as one word, as it does "lunch time" and "a grown-up".
    """
    is_hyphenated = " " in words.each[first].key
    end = first + 1 if is_hyphenated else first + 2
    if end > limit or words.each[first].is_function_word or not LANGUAGES[lang].has_spaces:
        return None

    def is_noun(place: int) -> bool:
        tags = None if is_hyphenated else tag(words.question(place, place + 1), tools)
        return tags is not None and tags.likeliest_class == "n"

    keys, lexicon = [word.key for word in words.each[first:end]], tools.lexicon
    spaced, has_article = " ".join(keys), words.follows_an_article(first)
    listed = lexicon.senses(spaced, lang) if _is_listed(keys, lang, tools) else []
    if any(sense.pos == "n" for sense in listed):
        # In the title "The Fire Drill", a verb would be inflected, as in "The sun rose".
        is_bare = lexicon.base_forms(keys[-1], lang) == keys[-1:]
        has_no_verb = first == 1 and has_article and is_bare
        is_one = is_noun(first) and (has_no_verb or is_noun(first + 1))
        return Expression(first, end, words.question(first, end)) if is_one else None
    closed = spaced.replace(" ", "")
    if not any(sense.pos == "n" for sense in lexicon.senses(closed, lang)):
        return None
    # The verb "grow up" would have no hyphen and no article.
    is_no_verb = (is_hyphenated or has_article) and {sense.pos for sense in listed} == {"v"}
    is_one = is_no_verb or (is_noun(first) and is_noun(first + 1))
    return Expression(first, end, words.question(first, end, closed)) if is_one else None


def _ends_in_its_verb(words: Words, first: int, end: int, tools: Tools) -> bool:
    """Whether a noun's seeming plural is a subject and its verb: "the cat sleeps", no catnaps."""
    whole = words.question(first, end)
    if whole.word in tools.lexicon.base_forms(whole.word, whole.lang):
        return False
    if any(sense.pos != "n" for sense in tools.lexicon.senses(whole.word, whole.lang)):
        return False
    tags = tag(words.question(end - 1, end), tools)
    return tags is not None and tags.likeliest_class == "v"


def _with_an_adjective(
    words: Words, first: int, limit: int, lang: str, tools: Tools
) -> Iterator[Expression]:
    """A verb, an article and a noun, with one more word: "take a deep breath"."""
    keys = [word.key for word in words.each[first:limit][:4]]
    if len(keys) < 4 or keys[1] not in text.kind(lang, "articles"):
        return
    place = 2 if LANGUAGES[lang].adjectives == "before" else 3
    senses = tools.lexicon.senses(keys.pop(place), lang)
    if any(sense.pos == "a" for sense in senses) and _is_listed(keys, lang, tools):
        yield Expression(first, first + 4, words.question_without(first, first + 4, first + place))


def _is_listed(keys: list[str], lang: str, tools: Tools) -> bool:
    whole = " ".join(keys)
    # As it is spaced: a lexicon also finds "a way" under "away".
    forms = tools.lexicon.base_forms(whole, lang) if LANGUAGES[lang].has_spaces else []
    is_listed = any(form.count(" ") == whole.count(" ") for form in forms)
    return (
        is_listed and tools.lexicon.has(whole, lang) and keys[0] not in text.kind(lang, "articles")
    )


def exclamation_at(words: Words, first: int) -> Iterator[Expression]:
    """A clause so short that it may be a formula, such as "Good job!", if one begins at `first`."""
    if first == 0 or words.each[first - 1].ends_clause:
        end = next(
            place for place in range(first, len(words.each)) if words.each[place].ends_clause
        )
        if first < end < first + _LONGEST_OBJECT:
            # A formula means the same wherever it stands, and the rest would only cast doubt.
            whole = words.question(first, end + 1)
            alone = replace(whole, phrase=whole.word, span=(0, len(whole.word)))
            yield Expression(first, end + 1, alone)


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

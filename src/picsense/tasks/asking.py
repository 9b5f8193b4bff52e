"""What is asked for an entry of a list, and where its example has the word."""

import re
from collections.abc import Iterator
from dataclasses import replace

from picsense.documents.lists import Entry, markup
from picsense.language import LANGUAGES, notation, text
from picsense.language.text import Span
from picsense.lexicon import Lexicon, occurrences, translated
from picsense.protocol import Question
from picsense.ranker import Ranker

_ALTERNATIVES = 3
_NO_BRACKETS = str.maketrans("()[]", "    ")
_POS = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}


def questions(entry: Entry, ranker: Ranker) -> Iterator[Question]:
    """One for each of the word's alternatives. None for an entry such as "?"."""
    first, *others = markup.alternatives(entry.headword.word)
    small = text.function_words(entry.lang)  # As in "der/die".
    words = [first, *(word for word in others if text.normalise(word, entry.lang) not in small)]
    words = [word for word in words[:_ALTERNATIVES] if text.normalise(word, entry.lang)]
    given = "" if notation.part_of_speech(entry.hint) else entry.hint
    for word in words:
        # With no hint, a word's alternatives tell its sense, or else the name of its board does.
        hint = given or ", ".join(other for other in words if other != word)
        if not (hint or entry.phrase) and entry.button:
            hint = str(entry.button.board.get("name") or "")[:100]
        phrase = f"{entry.phrase}; {given}" if entry.phrase and given else entry.phrase
        question = ranker.question(
            f"{word} ({hint.translate(_NO_BRACKETS)})" if hint and not phrase else word,
            phrase,
            entry.lang,
            entry.sense,
            None if entry.sense else entry.means,
            None if entry.sense or entry.means else _translation(entry),
        )
        yield replace(question, pos=_pos(entry, question, ranker), is_example=True)


def by_translation(entry: Entry, question: Question, ranker: Ranker) -> Iterator[Question]:
    """Questions for an English translation, where `question` is the word's own.

    There are none if the lexicon links the two. Then the sense is settled and has been looked for,
    and the translation by itself could only find a picture of another.
    """
    lexicon = _lexicon(entry.lang, ranker)
    if not (lexicon and question.translation) or entry.lang == "en":
        return
    senses = [sense.id for sense in lexicon.senses(question.word, entry.lang)]
    if translated(question.translation, entry.lang, lexicon, senses):
        return
    for each in questions(Entry(_translation(entry), lang="en"), ranker):
        words = text.content_words(tokens := text.tokens(each.word))
        # "No smoking" would find a smoker, whom nothing would cross out.
        is_denial = text.kind("en", "negations").intersection(tokens)
        if words and all(map(lexicon.has, words)) and not is_denial:
            yield replace(each, pos=each.pos or question.pos)


def target(entry: Entry, asked: list[Question], ranker: Ranker) -> Span | None:
    """Where the entry's phrase has the word, in whatever form."""
    phrase, places = notation.without_readings(entry.phrase)
    lexicon = _lexicon(entry.lang, ranker)
    spans = (span for each in asked for span in _spans(each.word, phrase, entry.lang, lexicon))
    if not (phrase and (span := next(spans, None))):
        return None
    return places[span[0]], [*places, len(entry.phrase)][span[1]]


def _spans(word: str, phrase: str, lang: str, lexicon: Lexicon | None) -> Iterator[Span]:
    if not lexicon:
        found = re.finditer(rf"\b{re.escape(word)}\b", phrase, re.IGNORECASE)
        yield from (each.span() for each in found)
        return
    yield from occurrences(word, phrase, lang, lexicon)
    # A set phrase's words may stand in another order: "den Tisch decken", "decken den Tisch".
    words = text.content_words(text.tokens(word, lang), lang)
    spans = [span for each in words for span in [*occurrences(each, phrase, lang, lexicon)][:1]]
    if spans and len(spans) == len(words):
        start, end = min(spans)[0], max(spans)[1]
        if len(text.content_words(text.tokens(phrase[start:end], lang), lang)) == len(words):
            yield start, end
    # Of a separable verb, the part that is inflected: "ziehen" in "Wir ziehen morgen um."
    if LANGUAGES[lang].joins_particles:
        for particle in text.tokens(phrase, lang):
            if word.startswith(particle) and word != particle and " " not in word:
                yield from occurrences(word.removeprefix(particle), phrase, lang, lexicon)


def _pos(entry: Entry, question: Question, ranker: Ranker) -> str | None:
    """The one that the list tells; of several, the first that the word can be."""
    told = [_POS[part] for part in entry.parts_of_speech if part in _POS]
    if told[1:] and (lexicon := _lexicon(entry.lang, ranker)):
        has = {sense.pos for sense in lexicon.senses(question.word, entry.lang)}
        told = [pos for pos in told if pos in has] or told
    return next(iter(told), question.pos)


def _translation(entry: Entry) -> str:
    """Without its own grammar, such as the "sth." of "to repair sth."."""
    if notation.is_ending(entry.translation):
        return ""
    return notation.read(entry.translation, "en").word


def _lexicon(lang: str, ranker: Ranker) -> Lexicon | None:
    return ranker.tools(lang).lexicon if "lexicon" in ranker.method.uses else None

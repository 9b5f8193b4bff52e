"""The words of a phrase, and where a target stands among them, inflected or not."""

import re
from collections.abc import Iterator

from picsense.language import LANGUAGES, inflection, text
from picsense.language.text import Span
from picsense.lexicon.senses import Lexicon

_LONGEST_WORD = 8  # Characters, in a script without spaces.
_AFTER_KATAKANA = re.compile("[ァ-ー][ぁ-ん]$")


def word_spans(phrase: str, lang: str, lexicon: Lexicon) -> list[Span]:
    """The spans of a normalised phrase's words. With no spaces, the longest match is taken."""
    if LANGUAGES[lang].has_spaces:
        return text.token_spans(phrase)

    small = text.function_words(lang)

    def is_word(candidate: str) -> bool:
        if candidate.isascii() or candidate in small:
            return True
        # A look-up takes the two kana for one, but "パンと" is "bread and", not "panto".
        has_particle = _AFTER_KATAKANA.search(candidate) and candidate[-1] in small
        return not has_particle and lexicon.has(candidate, lang)

    spans = []
    for start, last in text.token_spans(phrase):
        while start < last:
            ends = range(min(start + _LONGEST_WORD, last), start + 1, -1)
            end = next((end for end in ends if is_word(phrase[start:end])), start + 1)
            spans.append((start, end))
            start = end
    return spans


def occurrences(word: str, phrase: str, lang: str, lexicon: Lexicon) -> Iterator[Span]:
    """Where a normalised phrase has the word as it is written, and then where it is inflected.

    The lexicon is asked only when the first kind has run out, or is in doubt.
    """
    find = _among_words if LANGUAGES[lang].has_spaces else _in_running_text
    seen = set()
    for span in find(word, phrase, lang, lexicon):
        if span not in seen:
            seen.add(span)
            yield span


def _among_words(word: str, phrase: str, lang: str, lexicon: Lexicon) -> Iterator[Span]:
    target, spans = text.tokens(word, lang), text.token_spans(phrase)
    if not target:
        return
    words = [text.lemma_key(phrase[start:end], lang) for start, end in spans]

    def as_written(token: str) -> set[str]:
        return {token}

    def known_forms(token: str) -> set[str]:
        return {token, *(lexicon.base_forms(token, lang) or inflection.guesses(token, lang))}

    def guessed_forms(token: str) -> set[str]:
        return {token, *inflection.guesses(token, lang)}

    # The forms of the target, and of the phrase's words. Outside English, a lexicon that lists a
    # form as a lemma does not say what else it may be.
    passes = [(as_written, as_written), (known_forms, known_forms)]
    for of_target, forms in passes if lang == "en" else [*passes, (known_forms, guessed_forms)]:
        wanted = [of_target(token) for token in target]
        for first in range(len(words) - len(target) + 1):
            if all(each & forms(words[first + place]) for place, each in enumerate(wanted)):
                yield spans[first][0], spans[first + len(target) - 1][1]


def _in_running_text(word: str, phrase: str, lang: str, lexicon: Lexicon) -> Iterator[Span]:
    def is_whole(start: int, end: int) -> bool:
        """马 is a horse, but not in 马上."""
        first = max(0, start - _LONGEST_WORD)
        around = word_spans(phrase[first : end + _LONGEST_WORD], lang, lexicon)
        return (start - first, end - first) in around

    found = [each.span() for each in re.finditer(re.escape(word), phrase)]
    yield from (span for span in found if len(found) > 1 and is_whole(*span))
    yield from found
    loose = text.loose_key(phrase)
    forms = {text.loose_key(form) for form in inflection.inflect(word, lang)}
    if len(loose) == len(phrase):
        pattern = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))
        yield from (each.span() for each in re.finditer(pattern, loose))


def find_target(
    word: str, phrase: str, lang: str, lexicon: Lexicon
) -> tuple[list[str], slice | None]:
    """The words of the phrase, and where the target stands among them."""
    phrase = text.lemma_key(phrase, lang)
    span = next(occurrences(text.lemma_key(word, lang), phrase, lang, lexicon), None)
    start, end = span or (0, 0)
    before, target, after = (
        [part[first:last] for first, last in word_spans(part, lang, lexicon)]
        for part in (phrase[:start], phrase[start:end], phrase[end:])
    )
    return before + target + after, slice(len(before), len(before + target)) if span else None


def context_words(word: str, phrase: str, lang: str, lexicon: Lexicon) -> list[str]:
    """The words of the phrase without the target."""
    words, span = find_target(word, phrase, lang, lexicon)
    if span:
        del words[span]
    return words

"""Tells when a text is plainly not in the language that was chosen for it."""

from collections.abc import Callable

from picsense.language import inflection, text
from picsense.language.records import LANGUAGES, Language

_SAMPLE = 2000  # characters
_RIVALS = 3  # Each may cost the unpacking of a dictionary.


def notes_on_language(content: str, lang: str, has: Callable[[str, str], bool]) -> list[str]:
    """A warning if the text is plainly in another language. The arguments are as below."""
    if not (other := other_language(content, lang, has)):
        return []
    return [
        f"The text looks {other.name}, but was read as {LANGUAGES[lang].name}, so its pictures "
        f"will be wrong. Set the language to {other.name} ({other.code})."
    ]


def other_language(content: str, lang: str, has: Callable[[str, str], bool]) -> Language | None:
    """The language that the text is plainly in, if that is not `lang`. In doubt, None.

    Function words propose it, and vocabulary decides. `has(word, lang)` is the lexicon's. It is
    asked only about `lang`, as any other might need a download.
    """
    words = [word for word in text.tokens(content[:_SAMPLE], lang) if not word.isdigit()]

    def known(code: str) -> set[str]:
        return {
            word
            for word in set(words)
            if _is_small(word, code)
            or inflection.listed_lemmas(word, code)
            or (code == lang and has(word, code))
        }

    small = {code: sum(_is_small(word, code) for word in words) for code in LANGUAGES}
    ahead = sorted((c for c in small if small[c] > small[lang]), key=lambda code: -small[code])
    if not ahead:
        return None
    rivals = {code: known(code) for code in ahead[:_RIVALS]}
    best = max(rivals, key=lambda code: len(rivals[code]))
    ours, theirs = known(lang), rivals[best]
    has_dictionary = best == "en" or LANGUAGES[best].lemmatiser
    knows_most = 3 * len(theirs) > 2 * len(set(words)) or not has_dictionary
    is_plain = knows_most and len(theirs - ours) > 2 * len(ours - theirs) + 1
    return LANGUAGES[best] if is_plain else None


def _is_small(word: str, lang: str) -> bool:
    """With no spaces, a word here is a run of words, and need only have one."""
    small = text.function_words(lang)
    return word in small if LANGUAGES[lang].has_spaces else any(each in word for each in small)

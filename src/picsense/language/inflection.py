"""What an inflected word may be a form of. A lexicon says which of these exist."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from picsense.language import records, text
from picsense.store.cache import built, cache_dir
from picsense.support import progress

if TYPE_CHECKING:
    from simplemma.strategies import DefaultStrategy, DictionaryFactory


def guesses(word: str, lang: str) -> set[str]:
    return {*lemmas(word, lang), *(base for base, _ in detach(word, lang))}


def lemmas(word: str, lang: str) -> list[str]:
    """By simplemma, which has one answer for each spelling."""
    record = records.LANGUAGES[lang]
    if not record.lemmatiser or not word or " " in word:
        return []
    lemmatiser = _lemmatiser(record.lemmatiser, cache_dir())
    spellings = [word.capitalize(), word] if record.capitalises_nouns else [word]
    found = (lemmatiser.get_lemma(each, record.lemmatiser) for each in spellings)
    return [*dict.fromkeys(text.lemma_key(lemma, lang) for lemma in found if lemma)]


def verbs(word: str, lang: str) -> list[str]:
    """The lemmas of the word with each other verb ending: "como" leads to "comer" by "comes"."""
    endings = records.LANGUAGES[lang].verb_endings.split()
    stems = [word.removesuffix(ending) for ending in endings if word.endswith(ending)]
    forms = [stem + ending for stem in stems if len(stem) > 1 for ending in endings]
    return [*dict.fromkeys(each for form in forms for each in lemmas(form, lang) if each != form)]


def listed_lemmas(word: str, lang: str) -> list[str]:
    """Those that simplemma's dictionary lists, with no guess. For where no lexicon is loaded."""
    record = records.LANGUAGES[lang]
    if not (code := "en" if lang == "en" else record.lemmatiser):
        return []
    dictionary = _dictionaries(code, cache_dir()).get_dictionary(code)
    found = map(dictionary.get, [word, word.capitalize()][: 1 + record.capitalises_nouns])
    return [text.lemma_key(lemma, lang) for lemma in found if lemma]


def fetch(lang: str) -> None:
    if code := records.LANGUAGES[lang].lemmatiser:
        _lemmatiser(code, cache_dir())


@cache
def _lemmatiser(code: str, cache_folder: Path) -> "DefaultStrategy":
    from simplemma.strategies import DefaultStrategy

    return DefaultStrategy(dictionary_factory=_dictionaries(code, cache_folder))


@cache
def _dictionaries(code: str, cache_folder: Path) -> "DictionaryFactory":
    """simplemma takes seconds to unpack a dictionary, and milliseconds to load it as a trie."""
    from simplemma.strategies.dictionaries import TrieDictionaryFactory

    def build(folder: Path) -> None:
        with progress.bar("Unpacking the language's word forms"):
            TrieDictionaryFactory(disk_cache_dir=str(folder)).get_dictionary(code)

    tries = TrieDictionaryFactory(disk_cache_dir=str(built(f"lexicon/forms-{code}-1", build)))
    tries.get_dictionary(code)  # Now: the cache may be cleared while we run.
    return tries


def detach(word: str, lang: str) -> Iterator[tuple[str, str]]:
    """Each (base form, part of speech) that the language's rules of detachment allow."""
    if lang == "en" and word.endswith("ss"):
        return
    record = records.LANGUAGES[lang]
    shortest = 1 if max(word, default="") >= "\u2e80" else 2  # From there on, signs are syllables.
    prefixes = [prefix for prefix in record.prefixes.split() if word.startswith(prefix)]
    stems = [stem for prefix in prefixes if len(stem := word.removeprefix(prefix)) >= shortest]
    yield from ((stem, pos) for stem in stems for pos in "na")
    verbs = (word.removeprefix(p) for p in record.verb_prefixes.split() if word.startswith(p))
    yield from ((stem, "v") for stem in verbs if len(stem) > shortest)
    for stem in (word, *stems):
        for pos, ending, replacement in _rules(lang):
            if stem.endswith(ending):
                base = stem.removesuffix(ending).rstrip() + replacement
                if len(base) >= shortest:
                    yield base, pos


@cache
def _rules(lang: str) -> list[tuple[str, str, str]]:
    endings = records.LANGUAGES[lang].endings
    return [(pos, *pair) for pos, listed in endings.items() for pair in records.pairs(listed)]


def inflect(lemma: str, lang: str) -> set[str]:
    """The lemma, and each form from which the rules lead to it."""
    return {lemma} | {
        lemma.removesuffix(replacement) + ending
        for _, ending, replacement in _rules(lang)
        if replacement and lemma.endswith(replacement) and lemma != replacement
    }

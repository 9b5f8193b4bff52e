"""What a column's cells look like, for where no heading says what they are."""

import re
from collections import Counter
from collections.abc import Callable

from picsense.documents.lists import markup
from picsense.language import LANGUAGES, language_named, text


def are_examples(cells: list[str], words: list[str], is_headed: bool) -> bool:
    """Whether the cells use their rows' words, or else are sentences."""

    def uses(cell: str, word: str) -> bool:
        target = max(words_in(markup.without_hints(word)[0])[::-1], key=len, default="")
        stem = target[: max(3, len(target) - 2)]
        is_longer = len(words_in(cell)) > len(words_in(word)) or len(cell) > 2 * len(word) + 1
        start = r"\b" if stem.isascii() else ""
        return bool(stem and is_longer and re.search(start + re.escape(stem), cell.lower()))

    votes = Counter(uses(cell, word) for cell, word in zip(cells, words, strict=True) if cell)
    if votes[True] >= max(votes[False], 1):
        return True
    return not is_headed and votes[True] > 0 and mostly(is_sentence, cells)


def mostly(test: Callable[[str], object], cells: list[str]) -> bool:
    votes = Counter(bool(test(cell)) for cell in cells if cell)
    return votes[True] > votes[False]


def has_words(cell: str) -> bool:
    """Not a number, a bullet, an address, a file's name or a pronunciation."""
    return bool(re.search(r"[^\W\d]", cell)) and not re.fullmatch(
        r"/.*/|\[.*\]|\w+://\S+|.+\.\w{3,4}", cell
    )


def is_sentence(cell: str) -> bool:
    return bool(re.search(r"(\s.*\s.*[.!?؟]|[。！？])\W?$", cell[-200:]))


def is_in(lang: str, cells: list[str]) -> bool:
    """Whether most of the cells' words are this language's, and fewer of them are English."""
    import simplemma

    words = set(re.findall(r"[^\W\d]{2,}", " ".join(cells)))

    def known(code: str) -> int:
        return sum(simplemma.is_known(word, code) for word in words)

    if lang == "en":
        return 3 * known("en") > 2 * len(words)
    if code := LANGUAGES[lang].lemmatiser:
        return known(code) > max(known("en"), len(words) / 2)
    return not mostly(str.isascii, cells)


def language_in(cell: str) -> str | None:
    """The code of the language that a cell names in full, as "Chinese (Simplified)" does."""
    name = cell.partition("(")[0].strip()
    language = language_named(name) if len(name) > 3 or not name.isascii() else None
    return language.code if language else None


def words_in(cell: str) -> list[str]:
    return re.findall(r"[^\s_:()\[\]/,;.'-]+", text.normalise(cell))

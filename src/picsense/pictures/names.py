"""What a folder's pictures are called: by their files' names, their own keywords, and tables."""

import os
import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsense.language import text
from picsense.support.columns import Texts

# What cameras, phones and programs call a picture before anyone has looked at it.
_DEFAULT_NAME = re.compile(
    r"^(?:img|dsc[a-z]?|pxl|dji|gopr|mvimg|pict?|vid|whatsapp image|screen ?shot|untitled|unnamed"
    r"|(?:image|photo|foto|picture|bild|scan|file|frame|download)(?=[\W_]*\d))(?![^\W\d_])",
    re.IGNORECASE,
)
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_INFINITIVE = re.compile(r"\s*,\s*to\b[\s\d]*$")  # As symbol sets write it: "watch_,_to".
_COUNTED = re.compile(r"^(\D{3,}?)\d{1,4}$")
_CLAUSE_END = re.compile(r"[.,;:!?](?:\s|$)|[\n。、，！？،]")
_MOST_KEYWORDS, _LONGEST_KEYWORD = 100, 200
_SIGNS = {code: " " for code in range(1, 128) if not chr(code).isalpha()}


class Name(NamedTuple):
    words: str
    """In lower case, with no numbers or signs."""
    lang: str = ""
    """Only a set's table tells."""
    is_verb: bool | None = None


@lru_cache(4096)  # A folder's keywords recur.
def read_name(written: str) -> Name:
    """From a file's name less its extension. `IMG_0021` and `e47af1292f` have no words."""
    spaced = _DEFAULT_NAME.sub("", written.replace("_", " ").strip())
    if _is_a_code(spaced):
        return Name("")
    spaced, is_verb = _INFINITIVE.subn("", _HUMP.sub(" ", spaced))
    words = (_COUNTED.sub(r"\1", word) for word in text.tokens(spaced.replace(".", " ")))
    kept = [word for word in words if word[0].isalpha() and not re.search(r"\d", word)]
    return Name(" ".join(kept), is_verb=bool(is_verb) or None)


def as_keywords(found: Iterable[str]) -> list[str]:
    """The distinct ones, each on one line, less any that are too long or too many."""
    # JSON can spell half of a character, which no database would store.
    valid = (each.replace("\0", " ").encode(errors="replace").decode() for each in found)
    tidy = (" ".join(each.split()) for each in valid)
    kept = dict.fromkeys(each for each in tidy if 0 < len(each) <= _LONGEST_KEYWORD)
    return list(islice(kept, _MOST_KEYWORDS))


def clauses(caption: str) -> Iterator[str]:
    """A caption's parts, each short enough to be a keyword."""
    for clause in _CLAUSE_END.split(caption[: _MOST_KEYWORDS * _LONGEST_KEYWORD]):
        is_long = len(clause) > _LONGEST_KEYWORD
        yield from textwrap.wrap(clause, _LONGEST_KEYWORD) if is_long else [clause]


def person(name: str) -> list[str]:
    """The whole name, and each given or family name: "Anna" finds Anna van Dam."""
    return [name, *(word for word in name.split() if word[0].isupper() and word[1:2].isalpha())]


def file_key(path: str) -> str:
    """One spelling for a file's name in any case, and as a Mac stores it."""
    return unicodedata.normalize("NFC", path).lower()


def _is_a_code(name: str) -> bool:
    """A hash or a UUID may spell "face" or "bed" by chance."""
    return bool(re.fullmatch(r"(?=.*\d[a-f-]+\d)[\da-f-]{8,}", name, re.IGNORECASE))


class Spellings(NamedTuple):
    """All that each picture is called, as a folded line. A camera's names all fold to the same."""

    distinct: Texts
    of_place: NDArray[np.int32]

    @classmethod
    def of(cls, paths: Iterable[str], keywords: Iterable[str]) -> "Spellings":
        return cls.folding(map(_line, paths, keywords))

    @classmethod
    def folding(cls, lines: Iterable[str]) -> "Spellings":
        """They are folded as one string, by C code."""
        everything = "".join(f" {line} ".replace("\0", " ") + "\0" for line in lines)
        folded, numbers = _folded(_HUMP.sub(" ", everything)).split("\0")[:-1], dict[str, int]()
        of_place = [numbers.setdefault(line, len(numbers)) for line in folded]
        return cls(Texts.of(numbers), np.array(of_place, np.int32))

    @classmethod
    def joined(cls, parts: Sequence["Spellings"]) -> "Spellings":
        firsts = accumulate((len(part.distinct) for part in parts), initial=0)
        of_place = [part.of_place + first for part, first in zip(parts, firsts, strict=False)]
        data = np.concatenate([part.distinct.data for part in parts])
        return cls(Texts(data), np.concatenate(of_place))


class Names:
    """Finds pictures by the words of their names. Only the names that are found are parsed."""

    def __init__(
        self,
        paths: Sequence[str],
        keywords: Sequence[str] | None = None,
        listed: Mapping[int, Sequence[Name]] | None = None,
        spellings: Spellings | None = None,
    ) -> None:
        """A picture's `keywords` are one a line. `spellings` spare the work of making them."""
        self._paths, self._keywords = paths, keywords or [""] * len(paths)
        self.listed = listed or {}
        """By place, the names that a symbol set's table gives. They replace all others."""
        self._spellings = spellings or Spellings.folding(self._lines())
        self._with_word = lru_cache(4096)(self._search)

    def of(self, place: int) -> Sequence[Name]:
        if place in self.listed:
            return self.listed[place]
        written = [_stem(self._paths[place]), *self._keywords[place].splitlines()]
        return [name for name in dict.fromkeys(map(read_name, written)) if name.words]

    def places_with(self, words: Iterable[str]) -> NDArray[np.intp]:
        """Of the pictures with a name that has one of these words, or a word that so begins."""
        distinct, of_place = self._spellings
        has_one = np.zeros(len(distinct), bool)
        for word in {_folded(each) for each in words}:
            has_one[self._with_word(word)] = True
        return np.flatnonzero(has_one[of_place])

    def lengths(self, places: NDArray[np.intp]) -> NDArray[np.intp]:
        """Of all that each picture is called."""
        distinct, of_place = self._spellings
        return np.diff(distinct.ends, prepend=-1)[of_place[places]]

    def _search(self, word: str) -> NDArray[np.intp]:
        parts = [*map(re.escape, word.split())]
        if not parts:
            return np.zeros(0, np.intp)
        # A short word begins too many others, and a script without spaces marks no beginning.
        is_spaced = ord(word.lstrip()[0]) < 0x0E00
        # The space is looked back for, as a search that starts on a space stops at every word.
        parts[0] += f"(?<= {parts[0]})" * is_spaced
        pattern = " *".join(parts) + " " * (is_spaced and len(word) < 3)
        distinct = self._spellings.distinct
        found = re.finditer(pattern.encode(errors="surrogatepass"), distinct.data.data)
        return np.searchsorted(distinct.ends, [each.start() for each in found])

    def _lines(self) -> Iterator[str]:
        for place, (path, keywords) in enumerate(zip(self._paths, self._keywords, strict=True)):
            if (names := self.listed.get(place)) is None:
                yield _line(path, keywords)
            else:  # Run together too, so that "armchair" finds "arm chair".
                yield " ".join(f"{n.words} {n.words.replace(' ', '')}" for n in names)


def _line(path: str, keywords: str) -> str:
    return f"{_stem(path)} {keywords}" if keywords else _stem(path)


def _stem(path: str) -> str:
    name = path.rpartition(os.sep)[2]
    return name.rpartition(".")[0] or name


def _folded(words: str) -> str:
    return (words.lower() if words.isascii() else text.loose_key(words)).translate(_SIGNS)

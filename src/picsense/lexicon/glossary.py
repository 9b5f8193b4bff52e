"""A user's own words and meanings, laid over a lexicon."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from picsense.errors import InputError
from picsense.language import inflection, text
from picsense.lexicon.finding import find_sense, is_sense_id
from picsense.lexicon.senses import Lexicon, Sense
from picsense.lexicon.usage import read_usage
from picsense.store.files import version

if TYPE_CHECKING:
    from picsense.language.tables import Table

Meanings = Mapping[str, str | Sequence[str]]

THE_REST = ("...", "…")
"""As a meaning: the lexicon's own senses follow the user's."""

_HEADINGS = {
    "word": "word|term|name|entry|lemma|headword",
    "meaning": "meaning|means|definition|gloss|description|explanation|sense",
    "picture": "picture|image|photo|symbol|file",
}
_PICTURE = re.compile(
    r".*\S\.(jpe?g|png|gif|webp|svg|bmp|tiff?|hei[cf]|avif|jxl)", re.IGNORECASE | re.DOTALL
)
_LONGEST_TERM = 4  # Words; inflections of anything longer are not tried.


@dataclass(frozen=True)
class Term:
    word: str
    meaning: str = ""
    """In the user's words, or a sense's id."""
    picture: Path | None = None


class Glossary:
    """From a mapping of each word to its meaning or meanings, or from a file.

    `lang` gives the code page of a file that is not in Unicode.
    """

    def __init__(self, source: "Meanings | str | os.PathLike[str]", lang: str = "en") -> None:
        self.lang = lang
        self.path: Path | None = None
        """Its file, if it has one. A ranker reads that again once it is no longer at `version`."""
        if isinstance(source, str | os.PathLike):
            path = Path(source).expanduser()
            self.path, self.version = path.absolute(), version(path)
            self.terms = tuple(_read(path, lang))
            if not self.terms:
                raise InputError(f"{source} has no entries. Write a line `word: meaning` for each.")
        elif isinstance(source, Mapping):
            self.terms = tuple(_from_mapping(source))
        else:
            kind = type(source).__name__
            raise InputError(f"A glossary is a file's path or a dict of meanings, not {kind}.")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Glossary) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(self.terms)

    def over(self, lexicon: Lexicon) -> "Glossed":
        """A lexicon with these words' senses in place of `lexicon`'s own."""
        return Glossed(self, lexicon)


@dataclass(frozen=True)
class _Entry:
    term: Term
    word: str
    pos: str | None
    """What the term's article or "to" tells. It then hides only senses of that kind."""


class Glossed(Lexicon):
    """A glossary's senses take the place of the lexicon's, for the words that it has."""

    def __init__(self, glossary: Glossary, lexicon: Lexicon) -> None:
        self.glossary, self.beneath = glossary, lexicon
        self.name = f"{lexicon.name}+glossary"
        self.languages, self.has_bare_glosses = lexicon.languages, lexicon.has_bare_glosses
        self._entries = lru_cache(self._index)
        self._own = lru_cache(10_000)(self._senses_of)

    def senses(self, word: str, lang: str = "en") -> list[Sense]:
        forms = self.base_forms(word, lang)
        keys = [form for form in forms if form in self._entries(lang)]
        own = self.own_senses(word, lang)
        hidden = {s.id for key in keys for s in self._hidden(key, lang)} | {s.id for s in own}
        rest = [sense for sense in self.beneath.senses(word, lang) if sense.id not in hidden]
        # "Glasses" is a word of its own before it is a form of the glossary's "glass".
        return own + rest if keys[:1] == forms[:1] else rest + own

    def sense(self, sense_id: str, lang: str = "en") -> Sense | None:
        if named := re.fullmatch(r"glossary:(.+)\.\d+", sense_id):
            own = self._own(named[1].replace("_", " "), lang)
            if found := next((sense for sense in own if sense.id == sense_id), None):
                return found
        return self.beneath.sense(sense_id, lang)

    def base_forms(self, word: str, lang: str = "en") -> list[str]:
        key, entries = text.lemma_key(word, lang), self._entries(lang)
        known = self.beneath.base_forms(word, lang)
        if key in entries:
            return [key, *(form for form in known if form != key)]
        if self.beneath.has(word, lang) or len(words := key.split()) > _LONGEST_TERM:
            return known
        forms = (
            {each, *self.beneath.base_forms(each, lang), *inflection.guesses(each, lang)}
            for each in words
        )
        guessed = {*map(" ".join, product(*forms)), *inflection.guesses(key, lang)}
        return sorted(guessed & entries.keys()) or known

    def own_senses(self, word: str, lang: str = "en") -> list[Sense]:
        """The senses that the glossary itself gives a word, in any of its forms."""
        keys = [form for form in self.base_forms(word, lang) if form in self._entries(lang)]
        return [sense for key in keys for sense in self._own(key, lang)]

    def ancestors(self, sense: Sense) -> frozenset[str]:
        return self.beneath.ancestors(sense)

    def named_by(self, lemmas: Collection[tuple[str, str]]) -> set[str]:
        return self.beneath.named_by(lemmas)

    def fetch(self, lang: str = "en") -> None:
        self.beneath.fetch(lang)

    def picture(self, word: str, lang: str = "en", sense: Sense | None = None) -> Path | None:
        """The picture that the glossary fixes for a word, or for one of its senses.

        It is the file beside the glossary if there is one, and otherwise the name as written.
        """
        for key in self.base_forms(word, lang)[:1]:
            for number, entry in enumerate(self._entries(lang).get(key, ()), 1):
                own = self._sense_of(key, number, lang)
                if entry.term.picture and (not sense or not own or own.id == sense.id):
                    return entry.term.picture
        return None

    def _index(self, lang: str) -> dict[str, list[_Entry]]:
        entries = defaultdict(list)
        for term in self.glossary.terms:
            usage = read_usage(term.word, "", lang, self.beneath)
            entries[text.lemma_key(usage.word, lang)].append(_Entry(term, usage.word, usage.pos))
        return dict(entries)

    def _senses_of(self, key: str, lang: str) -> list[Sense]:
        numbers = range(1, len(self._entries(lang).get(key, ())) + 1)
        return [sense for number in numbers if (sense := self._sense_of(key, number, lang))]

    def _sense_of(self, key: str, number: int, lang: str) -> Sense | None:
        entry, listed = self._entries(lang)[key][number - 1], self.beneath.senses(key, lang)
        meaning = entry.term.meaning
        if meaning in THE_REST or (listed and not meaning):
            return None
        # A user who wrote it down means it more often than any other.
        count = max((sense.count + 1 for sense in listed), default=0)
        if is_sense_id(meaning):
            found = self.beneath.sense(meaning, lang)
            return replace(found or find_sense(meaning, lang, lambda: self.beneath), count=count)
        kinds = [sense.pos for sense in listed]
        return Sense(
            f"glossary:{key.replace(' ', '_')}.{number}",
            (entry.word,) if lang == "en" else (),
            meaning or entry.word,
            entry.pos or ("n" if "n" in kinds or not kinds else kinds[0]),
            local_lemmas=() if lang == "en" else (entry.word,),
            count=count,
        )

    def _hidden(self, key: str, lang: str) -> list[Sense]:
        """The lexicon's senses of a word that the glossary replaces."""
        entries = [entry for entry in self._entries(lang)[key] if entry.term.meaning]
        if any(entry.term.meaning in THE_REST for entry in entries):
            return []
        kinds = {entry.pos for entry in entries}
        return [sense for sense in self.beneath.senses(key, lang) if kinds & {None, sense.pos}]


def _from_mapping(meanings: Meanings) -> Iterator[Term]:
    for word, given in meanings.items():
        listed = given if isinstance(given, list | tuple) and given else [given]
        for meaning in listed:
            if not (isinstance(word, str) and isinstance(meaning, str)):
                raise InputError(
                    f"The glossary's entry {word!r} must be a word with its meaning as a string, "
                    "or with a list of them."
                )
            yield _term(word, meaning, "", Path(), "The glossary")


def _read(path: Path, lang: str) -> Iterator[Term]:
    from picsense.language.tables import read_tables

    for table in read_tables(path, lang, _role):
        for line, cells in _records(table):
            word, meaning, picture = (cells.get(role, "") for role in _HEADINGS)
            yield _term(word, meaning, picture, path.parent, f"{table.name}, line {line}")


def _records(table: "Table") -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its cells by role."""
    rows = [row for row in table.rows if not row.cells[0].startswith("#")]
    for place, row in enumerate(rows[:20]):
        roles = [*map(_role, row.cells)]
        if "word" in roles and len({*roles} - {None}) > 1:
            for line, cells in rows[place + 1 :]:
                if cells != row.cells:
                    named = [(role, cell) for role, cell in zip(roles, cells, strict=False) if role]
                    yield line, dict(reversed(named))
            return
    typed = [(line, _parted(cells)) for line, cells in rows]
    while typed[1:] and len(typed[0][1]) == 1 and len(typed[1][1]) > 1:  # A title.
        del typed[0]
    for line, (word, *rest) in typed:
        picture = rest.pop() if rest and _PICTURE.fullmatch(rest[-1]) else ""
        yield line, {"word": word, "meaning": ", ".join(filter(None, rest)), "picture": picture}


def _parted(cells: list[str]) -> list[str]:
    """Split the first cell of a line such as `word: meaning` at its colon or dash."""
    first = re.sub(r"^([-*•]|\d+[.)])\s+", "", cells[0])
    sign = r":\s|：|\s[-–—=]\s" + ("" if cells[1:] else "|[:=\t]")
    return [part.strip() for part in re.split(sign, first, maxsplit=1)] + cells[1:]


def _role(heading: str) -> str | None:
    wanted = text.normalise(heading)
    return next((r for r, names in _HEADINGS.items() if re.fullmatch(f"({names})s?", wanted)), None)


def _term(word: str, meaning: str, picture: str, folder: Path, place: str) -> Term:
    meaning = " ".join(text.limited(meaning, "meaning").split())
    if not picture and _PICTURE.fullmatch(meaning):
        meaning, picture = "", meaning
    if not text.checked(word, "word"):
        raise InputError(f"{place}: an entry has no word.")
    if not meaning and not picture:
        raise InputError(f"{place}: {word!r} has no meaning. Write `word: meaning`.")
    beside = folder / picture
    found = beside.absolute() if os.path.isfile(beside) else Path(picture)  # noqa: PTH113
    return Term(word.strip(), meaning, found if picture else None)

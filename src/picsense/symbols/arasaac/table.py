"""ARASAAC's lists as SQLite files in the cache, and as the `Labels` that the matcher reads.

The English list says which pictograms there are, and what they show. Another adds its keywords.
"""

import json
import logging
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np

from picsense.language import text
from picsense.lexicon.wordnet import files as wordnets
from picsense.store import files
from picsense.store.cache import built, cache_dir
from picsense.store.database import ReadOnly, Rows, building
from picsense.support.parallel import Lazy
from picsense.symbols.arasaac import records, service
from picsense.symbols.labels import Keyword, Labels, Symbol

log = logging.getLogger(__name__)

LANGUAGES = frozenset(
    "ar bg ca de el en es et eu fa fr gl he hr hu it ko lt lv nl pl pt ro ru sk sr sv uk zh".split()  # noqa: SIM905
)
"""Those of ours in which it has keywords."""

_FILE = "list.sqlite"
_SCHEMA = """
CREATE TABLE keywords (id INTEGER PRIMARY KEY, keywords TEXT);
CREATE TABLE words (word, id, others, PRIMARY KEY (word, id, others)) WITHOUT ROWID;
CREATE TABLE pictograms (place INTEGER PRIMARY KEY, id INTEGER, name TEXT, facts TEXT);
CREATE TABLE senses (sense, place, PRIMARY KEY (sense, place)) WITHOUT ROWID;
"""
_FEW = 16  # A word that is in no more keywords than this is weighed with all of them.


def current() -> "Table":
    """That of today's cache. The English list is fetched if it is not there."""
    return _opened(cache_dir())


def is_fetched() -> bool:
    return (cache_dir() / _folder("en")).is_dir()


def version() -> object:
    """Changes when a list is fetched."""
    return [files.version(path) for path in sorted(cache_dir().glob(f"{_folder('*')}/{_FILE}"))]


class Table(Labels):
    """A record is read only when a question leads to it."""

    weights = "arasaac"
    is_in_order_of_preference, has_name_vectors = True, False

    def __init__(self) -> None:
        self._lists = {lang: Lazy(partial(_open, lang)) for lang in LANGUAGES}
        rows = self._read("en", "SELECT id, name FROM pictograms ORDER BY place")
        self.ids: list[int] = [number for number, _ in rows]
        self.file_names: list[str] = [name for _, name in rows]
        self.place_of = {number: place for place, number in enumerate(self.ids)}
        self.places, self.is_labelled = np.arange(len(rows)), np.ones(len(rows), bool)
        self.symbols = _Symbols(self)

    def fetch(self, lang: str) -> None:
        """Make sure of a language's list, if there is one."""
        if lang in LANGUAGES:
            self._lists[lang]()

    def with_sense(self, ids: Iterable[str]) -> set[int]:
        sql = "SELECT place FROM senses WHERE sense = ?"
        return {place for each in ids for (place,) in self._read("en", sql, each)}

    def with_word(self, keys: Iterable[str], lang: str, beside: Collection[str] = ()) -> set[int]:
        found = set()
        for key in keys if lang in LANGUAGES else ():
            rows = self._read(lang, "SELECT id, others FROM words WHERE word = ?", key)
            found |= {
                number
                for number, others in rows
                if len(rows) <= _FEW or all(word in beside for word in others.split())
            }
        return {self.place_of[number] for number in found if number in self.place_of}

    def has_keywords(self, lang: str) -> bool:
        return lang in LANGUAGES

    def keywords(self, number: int, lang: str) -> list[Keyword]:
        rows = self._read(lang, "SELECT keywords FROM keywords WHERE id = ?", number)
        return [Keyword(*each) for (listed,) in rows for each in json.loads(listed)]

    def symbol(self, place: int) -> Symbol:
        [(facts,)] = self._read("en", "SELECT facts FROM pictograms WHERE place = ?", int(place))
        shows, is_sensitive, traits, topics = json.loads(facts)
        keywords = _Keywords(self, self.ids[place])
        return Symbol(
            next((each.words.lower() for each in keywords["en"]), ""),
            tuple(shows),
            (),
            keywords,
            is_sensitive=is_sensitive,
            traits=traits,
            topics=tuple(topics),
        )

    def _read(self, lang: str, sql: str, *parameters: object) -> Rows:
        return self._lists[lang]().read(sql, parameters)


class _Symbols(Mapping[int, Symbol]):
    def __init__(self, table: Table) -> None:
        self._places, self._symbol = range(len(table.ids)), lru_cache(4096)(table.symbol)

    def __getitem__(self, place: int) -> Symbol:
        return self._symbol(place)

    def __iter__(self) -> Iterator[int]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


class _Keywords(dict[str, Sequence[Keyword]]):
    """By language. A language's list is opened only when it is asked for."""

    def __init__(self, table: Table, number: int) -> None:
        self._table, self._number = table, number

    def __missing__(self, lang: str) -> Sequence[Keyword]:
        self[lang] = self._table.keywords(self._number, lang) if lang in LANGUAGES else []
        return self[lang]

    def get(self, lang: str, default: object = None) -> Sequence[Keyword]:
        return self[lang]


@cache
def _opened(folder: Path) -> Table:
    return Table()


def _folder(lang: str) -> str:
    return f"symbols/arasaac-{lang}-1"


def _open(lang: str) -> ReadOnly:
    return ReadOnly(built(_folder(lang), partial(_build, lang)) / _FILE)


def _build(lang: str, folder: Path) -> None:
    log.info("Downloading ARASAAC's list of pictograms in %r (8 MB), once.", lang)
    listed = {record["_id"]: record for record in service.records(lang)}
    with building(folder / _FILE, _SCHEMA) as db:
        for number, record in listed.items():
            keywords = records.keywords(record, lang)
            db.execute("INSERT INTO keywords VALUES (?, ?)", (number, json.dumps(keywords)))
            rows = ((word, number, others) for word, others in _words(keywords, lang))
            db.executemany("INSERT OR IGNORE INTO words VALUES (?, ?, ?)", rows)
        if lang != "en":
            return
        in_wn30 = wordnets.wn30_ids("wn31")
        for place, record in enumerate(sorted(listed.values(), key=records.preference)):
            ids = (each for offset in records.offsets(record) for each in in_wn30.get(offset, ()))
            shows = list(dict.fromkeys(ids))
            facts = (
                shows,
                records.is_sensitive(record),
                records.traits(record),
                records.tags(record),
            )
            row = place, record["_id"], records.file_name(record), json.dumps(facts)
            db.execute("INSERT INTO pictograms VALUES (?, ?, ?, ?)", row)
            db.executemany("INSERT INTO senses VALUES (?, ?)", ((each, place) for each in shows))


def _words(keywords: Iterable[Keyword], lang: str) -> Iterator[tuple[str, str]]:
    """Each word of the keywords, with the content words that stand beside it there."""
    for form in filter(None, (form for each in keywords for form in (each.words, each.plural))):
        words = text.tokens(form, lang)
        yield "".join(words), ""
        for word in words:
            others = [other for other in words if other != word]
            yield word, " ".join(text.content_words(others, lang))

"""WordNet 3.0, WordNet 3.1 and Open English WordNet 2021, with other languages' words."""

import json
import threading
from collections.abc import Callable, Collection
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from picsense.language import LANGUAGES, inflection
from picsense.language.text import lemma_key, loose_key
from picsense.lexicon.senses import Lexicon, Sense
from picsense.lexicon.wordnet import files
from picsense.lexicon.wordnet.corpora import CORPORA
from picsense.store.database import ReadOnly, Rows

NAMES = tuple(CORPORA)

_LONGEST_COMPOUND = 4  # Words; inflections of anything longer are not tried.


class _Entry(NamedTuple):
    key: str
    synset: str
    tagged: int
    agreement: float = 1.0


class Wordnet(Lexicon):
    languages = tuple(code for code, each in LANGUAGES.items() if each.sources or code == "en")
    has_bare_glosses = True

    def __init__(self, name: str = "wn30") -> None:
        self.name = name
        self._english = ReadOnly(files.english()).read
        self._others: dict[tuple[str, str], ReadOnly] = {}
        self._lock = threading.Lock()
        self._entries = lru_cache(50_000)(self._look_up)
        self._sense = lru_cache(50_000)(self._read_sense)
        self._above = lru_cache(50_000)(super().ancestors)

    def senses(self, word: str, lang: str = "en") -> list[Sense]:
        entries: dict[str, _Entry] = {}
        for entry in self._entries(word, lang):
            entries.setdefault(entry.synset, entry)
        found = (self._sense(e.synset, lang, e.tagged, e.agreement) for e in entries.values())
        return [sense for sense in found if sense]

    def sense(self, sense_id: str, lang: str = "en") -> Sense | None:
        return self._sense(sense_id, lang, 0, 1.0)

    def base_forms(self, word: str, lang: str = "en") -> list[str]:
        return list(dict.fromkeys(entry.key for entry in self._entries(word, lang)))

    def has(self, word: str, lang: str = "en") -> bool:
        return bool(self._entries(word, lang))

    def ancestors(self, sense: Sense) -> frozenset[str]:
        return self._above(sense)

    def named_by(self, lemmas: Collection[tuple[str, str]]) -> set[str]:
        read, sql = (
            self._other(self.name, files.ALL),
            "SELECT lang, synset FROM lemmas WHERE key = ?",
        )
        rows = ((key, *row) for key in {key for _, key in lemmas} for row in read(sql, [key]))
        return {synset for key, lang, synset in rows if (lang, key) in lemmas}

    def fetch(self, lang: str = "en") -> None:
        files.sources()  # Any language can be built from these, with no network.
        if lang != "en" and lang in self.languages:
            self._other(self.name, lang)
            inflection.fetch(lang)

    def sample_of_nouns(self, size: int) -> list[Sense]:
        ids = self._english(
            "SELECT DISTINCT synset FROM lemmas WHERE lexicon = ? AND lang = 'en' AND pos = 'n'",
            (self.name,),
        )
        spaced = sorted(ids)[:: max(1, len(ids) // size)][:size]
        return [sense for (sense_id,) in spaced if (sense := self.sense(sense_id))]

    def _look_up(self, word: str, lang: str) -> list[_Entry]:
        """The entries of a word as it is written, and then of its possible base forms."""
        if lang not in self.languages:
            return []
        key = lemma_key(word, lang)
        entries = self._filed_under(key, lang)
        # Only English rules are sure enough to add to a word that is itself a lemma.
        if lang == "en" or not entries:
            for spelling in self._marked(key, lang):  # "strasse"
                entries += self._filed_under(spelling, lang)
            for base, pos in self._uninflected(key, lang):
                entries += self._filed_under(base, lang, pos)
        words = key.split()
        if not entries and 1 < len(words) <= _LONGEST_COMPOUND:
            forms = [{(w, "%"), *self._uninflected(w, lang)} for w in words]
            for parts in sorted(product(*forms)):  # "attorneys general"
                # An English compound inflects as what it is: "the crane flew" has no crane fly.
                kinds = {pos for _, pos in parts if lang == "en"} - {"%"}
                for pos in sorted(kinds) or "%":
                    entries += self._filed_under(" ".join(base for base, _ in parts), lang, pos)
            entries = entries or self._filed_under("".join(words), lang)  # "rain bow"
        if not entries:  # "crêpe" in English, and "árbòl" in Spanish.
            for spelling in (loose_key(key), *self._marked(loose_key(key), lang)):
                entries += self._filed_under(spelling, lang)
        return entries

    def _uninflected(self, key: str, lang: str) -> list[tuple[str, str]]:
        """Each base form that may exist, with its part of speech as a pattern."""
        if lang != "en":
            plurals = self._other(self.name, lang)("SELECT base FROM plurals WHERE form = ?", [key])
            bases = [base for (base,) in plurals] + inflection.lemmas(key, lang)
            return [*((base, "%") for base in bases), *inflection.detach(key, lang)]
        irregular = self._english(
            "SELECT base, pos FROM irregular WHERE lexicon = ? AND lang = 'en' AND form = ?",
            (self.name, key),
        )
        # An irregular form that is listed as its own base ("gas") keeps the rules off.
        listed = {pos for _, pos in irregular}
        return irregular + [form for form in inflection.detach(key, lang) if form[1] not in listed]

    def _filed_under(self, key: str, lang: str, pos: str = "%") -> list[_Entry]:
        rest = "key = ? AND pos LIKE ? ORDER BY rank"
        if lang == "en":
            sql = f"SELECT key, synset, count FROM lemmas WHERE (lexicon, lang) = (?, ?) AND {rest}"
            rows = self._english(sql, (self.name, lang, key, pos))
        else:
            sql = f"SELECT key, synset, count, agreement FROM lemmas WHERE {rest}"
            rows = self._other(self.name, lang)(sql, (key, pos))
        return [_Entry(*row) for row in rows]

    def _marked(self, loose: str, lang: str) -> list[str]:
        """The keys that differ from `loose` only by accents or spaces. None in English."""
        sql, loose = "SELECT key FROM spellings WHERE loose = ?", loose.replace(" ", "")
        return [] if lang == "en" else [k for (k,) in self._other(self.name, lang)(sql, [loose])]

    def _read_sense(self, sense_id: str, lang: str, count: int, agreement: float) -> Sense | None:
        for (record,) in self._english("SELECT record FROM synsets WHERE id = ?", (sense_id,)):
            pos, category, lemmas, gloss, examples, relations = json.loads(record)[:6]
            local_lemmas, local_gloss = self._local(sense_id, lang)
            return Sense(
                sense_id,
                tuple(lemmas),
                gloss,
                pos,
                tuple(examples),
                local_lemmas,
                local_gloss,
                category,
                count,
                relations,
                agreement,
            )
        return None

    def _local(self, sense_id: str, lang: str) -> tuple[tuple[str, ...], str]:
        """A sense's lemmas and gloss in `lang`. Both are empty for English."""
        if lang != "en" and lang in self.languages:
            read = self._other(sense_id.partition(":")[0], lang)
            for lemmas, gloss in read("SELECT lemmas, gloss FROM synsets WHERE id = ?", [sense_id]):
                return tuple(json.loads(lemmas)), gloss
        return (), ""

    def _other(self, name: str, lang: str) -> Callable[..., Rows]:
        """The function that queries one language's database, which is built on first use."""
        with self._lock:
            if (name, lang) not in self._others:
                self._others[name, lang] = ReadOnly(files.language(name, lang))
            return self._others[name, lang].read

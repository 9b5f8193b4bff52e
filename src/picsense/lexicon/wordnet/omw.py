"""Builds one language's SQLite file from its files in the Open Multilingual Wordnet.

These give words to WordNet 3.0's synsets. Sense keys carry them over to the other wordnets.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from picsense.language import LANGUAGES, Language
from picsense.language.text import lemma_key, loose_key
from picsense.lexicon.wordnet import wndb
from picsense.lexicon.wordnet.corpora import CORPORA
from picsense.store.database import building
from picsense.support import progress

_SCHEMA = """
CREATE TABLE synsets (id TEXT PRIMARY KEY, lemmas TEXT, gloss TEXT) WITHOUT ROWID;
CREATE TABLE lemmas (key, rank, pos, synset, count, agreement,
                     PRIMARY KEY (key, rank)) WITHOUT ROWID;
CREATE TABLE plurals (form, base, PRIMARY KEY (form, base)) WITHOUT ROWID;
CREATE TABLE spellings (loose, key, PRIMARY KEY (loose, key)) WITHOUT ROWID;
"""
_TRANSLATIONS = """
CREATE TABLE lemmas (key, lang, synset, PRIMARY KEY (key, lang, synset)) WITHOUT ROWID;
"""

Read = Callable[[str], str]


def write_database(read: Read, name: str, language: Language, path: Path) -> None:
    """Write a language's database. `read` gives the text of a file of NLTK's corpora."""
    with building(path, _SCHEMA) as db, progress.bar(f"Building the {language.name} lexicon"):
        words = _Words(read, name, language)
        db.executemany(
            "INSERT INTO synsets VALUES (?, ?, ?)",
            (
                (synset, json.dumps([*lemmas.values()], ensure_ascii=False), words.glosses[synset])
                for synset, lemmas in sorted(words.lemmas.items())
            ),
        )
        keys = sorted(words.listed)
        db.executemany(
            "INSERT INTO lemmas VALUES (?, ?, ?, ?, ?, ?)",
            ((key, rank, *row) for key in keys for rank, row in enumerate(words.senses(key))),
        )
        db.executemany("INSERT INTO plurals VALUES (?, ?)", sorted(words.plurals))
        db.executemany(
            "INSERT INTO spellings VALUES (?, ?)",
            ((loose, key) for key in keys if (loose := loose_key(key).replace(" ", "")) != key),
        )


def write_translations(read: Read, name: str, path: Path) -> None:
    """Write one table of every language's everyday words: those from Wiktionary and CLDR."""
    synsets, _, _ = _synsets(read, name)
    languages = progress.track(LANGUAGES.items(), "Indexing translations", len(LANGUAGES))
    rows = {
        (lemma_key(lemma, code), code, synset)
        for code, language in languages
        for source in language.sources[len(language.wordnets) :]
        for offset, kind, value in _rows(read(source.file), source.file, language)
        if kind == "lemma"
        for lemma in _without_marks(value)
        for synset in synsets.get(offset, ())
    }
    with building(path, _TRANSLATIONS) as db:
        db.executemany("INSERT INTO lemmas VALUES (?, ?, ?)", sorted(rows))


class _Words:
    """What a language's sources say of one wordnet's synsets."""

    def __init__(self, read: Read, name: str, language: Language) -> None:
        self.lemmas: dict[str, dict[str, str]] = defaultdict(dict)  # By synset, then key.
        self.glosses: dict[str, str] = defaultdict(str)
        self.plurals: set[tuple[str, str]] = set()
        # The synsets under which a word is listed: by key, then source.
        self.listed: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))

        synsets, self._tagged, self._pos = _synsets(read, name)
        for source in language.sources:
            key = ""
            for offset, kind, value in _rows(read(source.file), source.file, language):
                if kind == "def":
                    for synset in synsets.get(offset, ()):
                        self.glosses.setdefault(synset, value)
                elif kind == "lemma:brokenplural":  # It follows its singular.
                    self.plurals.add((lemma_key(value, language.code), key))
                elif kind == "lemma":
                    for lemma in _without_marks(value):
                        key = lemma_key(lemma, language.code)
                        for synset in synsets.get(offset, ()) if key else ():
                            self.lemmas[synset].setdefault(key, lemma)
                            self.listed[key][source.file].add(synset)

    def senses(self, key: str) -> list[tuple[str, str, int, float]]:
        """A word's part of speech, synset, count and agreement in each sense, the likeliest first.

        No corpus is tagged in these languages. So each source has one vote, which it shares among
        the senses that it lists, and the votes weigh the synsets' counts in English.
        """
        votes: dict[str, float] = defaultdict(float)
        for synsets in self.listed[key].values():
            for synset in synsets:
                votes[synset] += 1 / len(synsets)
        most = max(votes.values())

        def order(synset: str) -> tuple[float, int, int, str]:
            weight = (self._tagged[synset] + 1) * votes[synset]
            return (
                -weight,
                "nvar".index(self._pos[synset]),
                [*self.lemmas[synset]].index(key),
                synset,
            )

        return [
            (self._pos[s], s, round(self._tagged[s] * votes[s] / most), votes[s] / most)
            for s in sorted(votes, key=order)
        ]


def _synsets(read: Read, name: str) -> tuple[dict[str, set[str]], Counter[str], dict[str, str]]:
    """A wordnet's synsets by WordNet 3.0 offset, and each one's tagged count and part of speech.

    A later wordnet may have split a synset, or merged two.
    """
    own = list(wndb.sense_keys(read(f"{CORPORA[name]}/index.sense")))
    wn30 = own if name == "wn30" else wndb.sense_keys(read(f"{CORPORA['wn30']}/index.sense"))
    offsets = {sense.key: sense.offset for sense in wn30}
    ids = wndb.synset_ids(name, own)
    synsets, tagged = defaultdict(set), Counter[str]()
    for sense in own:
        tagged[ids[sense.offset]] += sense.tagged
        if sense.key in offsets:
            synsets[offsets[sense.key]].add(ids[sense.offset])
    return synsets, tagged, {synset: offset[-1] for offset, synset in ids.items()}


def _rows(content: str, file: str, language: Language) -> Iterator[tuple[str, str, str]]:
    """Yield each line's offset, kind and value, unless its kind names another language."""
    own = (Path(file).stem.rpartition("-")[2], language.mislabelled_as)
    for line in content.splitlines():
        if not line.startswith("#") and line.count("\t") >= 2:
            offset, kind, *_, value = line.split("\t")
            code, colon, rest = kind.partition(":")
            if not colon or code in own:
                yield offset.replace("-s", "-a"), rest or kind, value.strip()


def _without_marks(value: str) -> list[str]:
    """The lemmas in a value, less editors' marks: "GAP!", "[se] îneca", "cour|cours", "繁忙+的"."""
    if value.endswith("GAP!"):
        return []
    plain = re.sub(r"\(.*?\)|\[.*?\]|^[!?]+", "", value).replace("_", " ")
    stem, _, particle = plain.partition("+")
    lemmas = [stem, stem + particle] if particle else stem.split("|")
    return [" ".join(lemma.split()) for lemma in lemmas]

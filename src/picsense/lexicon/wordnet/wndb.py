"""Builds the English wordnets' SQLite file from their files in the WNDB format."""

import json
import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from picsense.language.text import lemma_key
from picsense.lexicon.wordnet.corpora import CORPORA
from picsense.store.database import building
from picsense.support import progress

_PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_WNDB = ["index.sense", "lexnames"] + [
    name for part in _PARTS.values() for name in (f"data.{part}", f"{part}.exc")
]
FILES = [f"{corpus}/{name}" for corpus in CORPORA.values() for name in _WNDB]

_RELATIONS = {
    "@": "hypernym",
    "~": "hyponym",
    "%": "meronym",
    "#": "holonym",
    ";": "domain",
    "+": "derivation",
    "\\": "derivation",
    "&": "similar",
}
_SENSE_KEY_POS = dict(zip("12345", "nvara", strict=True))
_SCHEMA = """
CREATE TABLE synsets (id TEXT PRIMARY KEY, record TEXT) WITHOUT ROWID;
CREATE TABLE lemmas (lexicon, lang, key, rank, pos, synset, count,
                     PRIMARY KEY (lexicon, lang, key, rank)) WITHOUT ROWID;
CREATE TABLE irregular (lexicon, lang, form, pos, base,
                        PRIMARY KEY (lexicon, lang, form, pos, base)) WITHOUT ROWID;
"""


class SenseKey(NamedTuple):
    key: str
    offset: str  # With its part of speech: 02139199-n
    number: int
    tagged: int


def write_database(files: Mapping[str, str], path: Path) -> None:
    """Write the database at `path`, from the text of each of FILES."""
    with building(path, _SCHEMA) as db, progress.bar("Building the lexicon"):
        for name, corpus in CORPORA.items():
            _write_wordnet(db, name, {file: files[f"{corpus}/{file}"] for file in _WNDB})


def _write_wordnet(db: sqlite3.Connection, name: str, wndb: dict[str, str]) -> None:
    keys = list(sense_keys(wndb["index.sense"]))
    ids = synset_ids(name, keys)
    db.executemany("INSERT OR IGNORE INTO synsets VALUES (?, ?)", sorted(_synsets(wndb, ids)))

    # Commonest first: by tagged count, then nouns before verbs, then the wordnet's own order.
    ordered = sorted(
        (lemma_key(key.split("%")[0]), -count, "nvar".index(offset[-1]), number, offset)
        for key, offset, number, count in keys
    )
    db.executemany(
        "INSERT INTO lemmas VALUES (?, 'en', ?, ?, ?, ?, ?)",
        (
            (name, key, rank, offset[-1], ids[offset], -count)
            for rank, (key, count, _, _, offset) in enumerate(ordered)
        ),
    )
    db.executemany(
        "INSERT OR IGNORE INTO irregular VALUES (?, 'en', ?, ?, ?)",
        (
            (name, lemma_key(forms[0]), pos, lemma_key(base))
            for pos, part in _PARTS.items()
            for forms in map(str.split, wndb[f"{part}.exc"].splitlines())
            for base in forms[1:]
        ),
    )


def sense_keys(index: str) -> Iterator[SenseKey]:
    for key, offset, number, count in map(str.split, index.splitlines()):
        pos = _SENSE_KEY_POS[key.rpartition("%")[2][0]]
        yield SenseKey(key, f"{offset}-{pos}", int(number), int(count))


def synset_ids(name: str, keys: Sequence[SenseKey]) -> dict[str, str]:
    """Our ids by offset. OEWN's are sense keys, as NLTK's offsets are not that wordnet's ids."""
    return {s.offset: f"{name}:{s.key if name == 'oewn' else s.offset}" for s in reversed(keys)}


def _synsets(wndb: dict[str, str], ids: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Yield each synset's id and JSON record.

    A line of a data file is: offset, category, type, lemmas, pointers | gloss; "examples".
    """
    categories = dict(line.split()[:2] for line in wndb["lexnames"].splitlines())
    for pos, part in _PARTS.items():
        for line in wndb[f"data.{part}"].splitlines():
            head, _, text = line.partition(" | ")
            offset = f"{head[:8]}-{pos}"
            if offset not in ids:  # The licence, at the top of the file.
                continue
            fields = head.split()
            end = 4 + 2 * int(fields[3], 16)
            # An adjective may end in a marker of its position, such as "(a)".
            lemmas = [re.sub(r"\(\w+\)$", "", word).replace("_", " ") for word in fields[4:end:2]]
            relations: dict[str, list[str]] = {}
            for start in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
                symbol, target, target_pos = fields[start : start + 3]
                target_id = ids.get(f"{target}-{target_pos.replace('s', 'a')}")
                if symbol[0] in _RELATIONS and target_id:
                    relations.setdefault(_RELATIONS[symbol[0]], []).append(target_id)
            gloss, *rest = re.split(r'[;:]\s*(?=")', text.strip(), maxsplit=1)
            examples = re.findall(r'"([^"]+)"', "".join(rest))
            record = (pos, categories[fields[1]], lemmas, gloss, examples, relations)
            yield ids[offset], json.dumps(record, ensure_ascii=False, separators=(",", ":"))

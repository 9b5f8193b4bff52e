"""The wordnets' files in the cache. One download gives English, and the other languages' sources.

Each of those is built when it is first used.
"""

import zipfile
from collections.abc import Mapping
from pathlib import Path

from picsense.language import LANGUAGES
from picsense.lexicon.wordnet.corpora import CORPORA
from picsense.store.cache import built, cache_dir

ALL = "all"
"""As a `lang`, the database of every language's everyday words, for looking up translations."""

_ENGLISH = "lexicon/wordnets-2"
# Version 0.1's has the same English tables, so it saves a download and is not left to go stale.
_EARLIER = "lexicon/wordnets-1"
_SOURCES = "lexicon/sources-1"
_DATABASE, _ARCHIVE = "wordnets.sqlite", "sources.zip"

_INDEXES = [f"{corpus}/index.sense" for corpus in CORPORA.values()]
SOURCE_FILES = _INDEXES + sorted({s.file for each in LANGUAGES.values() for s in each.sources})


def english() -> Path:
    """The path of the English wordnets' database, downloaded and built on first use."""

    def make(folder: Path) -> None:
        from picsense.lexicon.wordnet import download, wndb

        texts = download.read_files([*dict.fromkeys(wndb.FILES + SOURCE_FILES)], folder)
        wndb.write_database(texts, folder / _DATABASE)
        built(_SOURCES, lambda beside: _pack(texts, beside))

    return built(_EARLIER if (cache_dir() / _EARLIER).is_dir() else _ENGLISH, make) / _DATABASE


def sources() -> Path:
    """The path of the archive of the other languages' source files, downloaded on first use."""

    def make(folder: Path) -> None:
        from picsense.lexicon.wordnet import download

        _pack(download.read_files(SOURCE_FILES, folder), folder)

    return built(_SOURCES, make) / _ARCHIVE


def language(name: str, lang: str) -> Path:
    """The path of a language's database for the wordnet `name`, built on first use."""

    def make(folder: Path) -> None:
        from picsense.lexicon.wordnet import omw

        with zipfile.ZipFile(sources()) as archive:
            read, path = lambda file: archive.read(file).decode(), folder / _DATABASE
            if lang == ALL:
                omw.write_translations(read, name, path)
            else:
                omw.write_database(read, name, LANGUAGES[lang], path)

    return built(f"lexicon/{name}-{lang}-1", make) / _DATABASE


def wn30_ids(name: str) -> dict[str, list[str]]:
    """For each offset of a later wordnet, such as `02209508-n`, WordNet 3.0's ids of that sense."""
    from picsense.lexicon.wordnet import wndb

    with zipfile.ZipFile(sources()) as archive:
        earlier, later = (archive.read(f"{CORPORA[each]}/index.sense") for each in ("wn30", name))
    offsets = {sense.key: sense.offset for sense in wndb.sense_keys(earlier.decode())}
    ids: dict[str, list[str]] = {}
    for sense in wndb.sense_keys(later.decode()):
        if sense.key in offsets:
            ids.setdefault(sense.offset, []).append(f"wn30:{offsets[sense.key]}")
    return ids


def _pack(texts: Mapping[str, str], folder: Path) -> None:
    with zipfile.ZipFile(folder / _ARCHIVE, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in SOURCE_FILES:
            archive.writestr(name, texts[name])

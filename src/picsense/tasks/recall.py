"""Stores each entry's card and each sentence's units, so a second run costs only what changed.

A result is filed under all that it rests on: the pictures and their names, the settings, and
picsense's own files. Where one of those has no version, as a glossary or a user's model may not,
nothing is stored.
"""

import io
import os
import pickle
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from picsense import methods
from picsense.documents.cards import Card
from picsense.documents.lists import Entry
from picsense.documents.stories.records import Unit
from picsense.indexing.gallery import Gallery
from picsense.lexicon import Sense
from picsense.pictures.credit import Credit
from picsense.ranker import Ranker
from picsense.results import RankedPicture
from picsense.store.cache import cache_dir
from picsense.store.entries import Store, digest
from picsense.store.files import version

T = TypeVar("T")

_MOST = 20_000  # The latest results that are kept: some 60 MB.
_RECORDS = {each.__name__: each for each in (Card, Entry, Unit, RankedPicture, Sense, Credit)}


class Recall:
    def __init__(self, gallery: Gallery, ranker: Ranker, lang: str) -> None:
        self._basis = _basis(gallery, ranker, lang)
        self._store = Store(cache_dir() / "results" / "results.sqlite", _MOST)

    def __call__(self, request: object, compute: Callable[[], T]) -> T:
        """The stored result for the request's `repr`, or else `compute()`, which is then stored."""
        if self._basis is None:
            return compute()
        key = digest(self._basis + ascii(request).encode())
        for _, stored in self._store.get([key]):
            result: T = _RecordReader(io.BytesIO(zlib.decompress(stored))).load()
            return result
        result = compute()
        self._store.put([(key, zlib.compress(pickle.dumps(result), level=1))])
        return result


class _RecordReader(pickle.Unpickler):
    """Makes our own records and nothing else, so that a cache cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        return _RECORDS[name]


def _basis(gallery: Gallery, ranker: Ranker, lang: str) -> bytes | None:
    """None if results are not to be stored. A server keeps no text that it was not asked to."""
    tools = ranker.tools(lang)
    given = [*vars(tools.settings).values(), *vars(tools.options).values()]
    is_plain = all(isinstance(each, str | int | tuple | os.PathLike | None) for each in given)
    if gallery.served or not (tools.settings.cache and is_plain):
        return None
    if ranker.method is not methods.find("sense"):
        return None
    parts = [gallery.version(tools), tools.encoder.fingerprint, tools.text_encoder.fingerprint]
    if None in parts:
        return None
    return digest(ascii([lang, parts, given, [*map(version, ranker.files)], _own_files()]).encode())


@cache
def _own_files() -> list[object]:
    """The code and the tables that it ships with. A user may correct Mulberry's in place."""
    walked = os.walk(Path(__file__).parents[1])
    paths = (f"{top}/{n}" for top, _, names in walked if "__pycache__" not in top for n in names)
    return [version(path) for path in sorted(paths)]

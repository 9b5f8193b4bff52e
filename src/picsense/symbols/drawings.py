"""Reduced pictures for outputs. A Mulberry symbol is drawn once for each size, and then stored.

Drawing an SVG takes longer than finding it. A user's own pictures are never copied to the cache.
"""

from contextlib import suppress
from functools import cache
from pathlib import Path

from picsense.errors import StorageError
from picsense.pictures.reading import DECODING_VERSION, Picture
from picsense.store.cache import cache_dir
from picsense.store.entries import Store, digest
from picsense.symbols import mulberry

_MOST = 10_000  # The latest drawings that are kept: some 250 MB.


def thumbnail(data: bytes, size: int) -> bytes:
    """An upright JPEG of a picture file's bytes, with no metadata, at most `size` pixels a side."""
    content = Picture("", data).read().digest
    if not mulberry.credit(content):
        return _drawn(data, size)
    store, key = _store(cache_dir()), digest(content + f"{size} {DECODING_VERSION}".encode())
    with suppress(StorageError):  # A cache that is read-only or full costs only time.
        for _, jpeg in store.get([key]):
            return jpeg
    jpeg = _drawn(data, size)
    with suppress(StorageError):
        store.put([(key, jpeg)])
    return jpeg


def _drawn(data: bytes, size: int) -> bytes:
    from picsense.pictures import decoding

    return decoding.thumbnail(data, size)


@cache
def _store(folder: Path) -> Store:
    return Store(folder / "symbols" / "drawn.sqlite", _MOST)

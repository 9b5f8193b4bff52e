"""Bytes by key, each with a checksum."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from more_itertools import chunked

from picsense.store.database import Database, Rows

_SCHEMA = "CREATE TABLE entries (key BLOB PRIMARY KEY, checksum INTEGER, value BLOB)"
_KEYS_A_QUERY = 500
DIGEST_BYTES = 16


def digest(data: bytes) -> bytes:
    """The hash that identifies content throughout the cache."""
    return hashlib.sha256(data).digest()[:DIGEST_BYTES]


class Store:
    """Bytes by key, in a file or, with no path, in memory. With `limit`, only the newest stay."""

    def __init__(self, path: Path | None, limit: int | None = None) -> None:
        self._database = Database(path, _SCHEMA)
        self._limit = limit

    def get(self, keys: Iterable[bytes]) -> Iterator[tuple[bytes, bytes]]:
        """Yield the key and value of those that are present. A damaged entry is deleted."""
        for some in chunked(keys, _KEYS_A_QUERY):
            for key, checksum, value in self._select("key, checksum, value", some):
                if isinstance(value, bytes) and zlib.crc32(value) == checksum:
                    yield key, value
                else:
                    self._database.write("DELETE FROM entries WHERE key = ?", [(key,)])

    def missing(self, keys: Iterable[bytes]) -> set[bytes]:
        """Those of the keys that have no entry. Checksums are not verified."""
        absent = set()
        for some in chunked(keys, _KEYS_A_QUERY):
            absent |= set(some) - {key for (key,) in self._select("key", some)}
        return absent

    def _select(self, columns: str, keys: list[bytes]) -> Rows:
        marks = ",".join("?" * len(keys))
        return self._database.read(f"SELECT {columns} FROM entries WHERE key IN ({marks})", keys)

    def put(self, entries: Iterable[tuple[bytes, bytes]]) -> None:
        rows = [(key, zlib.crc32(value), value) for key, value in entries]
        self._database.write("REPLACE INTO entries (key, checksum, value) VALUES (?, ?, ?)", rows)
        if self._limit and rows:
            oldest = "DELETE FROM entries WHERE rowid <= (SELECT max(rowid) FROM entries) - ?"
            self._database.write(oldest, [(self._limit,)])

"""What need not be worked out twice: vectors by content hash and model, and services' answers."""

import hashlib
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from picsense.database import Database, Rows
from picsense.parallel import batched
from picsense.storage import cache_dir
from picsense.vectors import Packed

_SCHEMA = "CREATE TABLE entries (key BLOB PRIMARY KEY, checksum INTEGER, value BLOB)"
_KEYS_A_QUERY = 500


def digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]


class Store:
    """Bytes by key. An entry that fails its checksum counts as absent, and so is made again."""

    def __init__(self, path: Path | None, limit: int | None = None) -> None:
        self._database = Database(path, _SCHEMA)
        self._limit = limit

    def get(self, keys: Iterable[bytes]) -> Iterator[tuple[bytes, bytes]]:
        for some in batched(keys, _KEYS_A_QUERY):
            for key, checksum, value in self._select("*", some):
                if isinstance(value, bytes) and zlib.crc32(value) == checksum:
                    yield key, value
                else:
                    self._database.write("DELETE FROM entries WHERE key = ?", [(key,)])

    def missing(self, keys: Iterable[bytes]) -> set[bytes]:
        absent = set()
        for some in batched(keys, _KEYS_A_QUERY):
            absent |= set(some) - {key for (key,) in self._select("key", some)}
        return absent

    def _select(self, columns: str, keys: list[bytes]) -> Rows:
        marks = ",".join("?" * len(keys))
        return self._database.read(f"SELECT {columns} FROM entries WHERE key IN ({marks})", keys)

    def put(self, entries: Iterable[tuple[bytes, bytes]]) -> None:
        rows = [(key, zlib.crc32(value), value) for key, value in entries]
        self._database.write("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
        if self._limit and rows:
            oldest = "DELETE FROM entries WHERE rowid <= (SELECT max(rowid) FROM entries) - ?"
            self._database.write(oldest, [(self._limit,)])


class VectorCache:
    """One model's vectors. With no fingerprint they stay in memory, the newest `limit` of them."""

    def __init__(self, fingerprint: str | None, limit: int | None = None) -> None:
        path = None
        if fingerprint is not None:
            label = re.sub(r"[^\w-]+", "-", fingerprint.split("@")[0], flags=re.ASCII)[-60:]
            name = f"{label.strip('-')}-{digest(ascii(fingerprint).encode()).hex()[:16]}"
            path = cache_dir() / "vectors" / f"{name}.sqlite"
        self._store = Store(path, limit)

    def get(self, keys: Iterable[bytes]) -> Iterator[tuple[bytes, Packed]]:
        return ((key, np.frombuffer(value, "<i2")) for key, value in self._store.get(keys))

    def missing(self, keys: Iterable[bytes]) -> set[bytes]:
        return self._store.missing(keys)

    def put(self, vectors: dict[bytes, Packed]) -> None:
        self._store.put((key, vector.astype("<i2").tobytes()) for key, vector in vectors.items())


class Answers:
    """A service's answers by request, so that a rerun is free and gives the same result."""

    def __init__(self, service: str | None) -> None:
        """With no name, they stay in memory."""
        self._store = Store(cache_dir() / "answers" / f"{service}.sqlite" if service else None)

    def get(self, request: object, ask: Callable[[], Any]) -> Any:
        key = digest(json.dumps(request, sort_keys=True).encode())
        for _, stored in self._store.get([key]):
            return json.loads(stored)
        answer = ask()
        self._store.put([(key, json.dumps(answer).encode())])
        return answer

"""Vectors by content hash and model."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from more_itertools import partition

from picsense.store import shipped
from picsense.store.cache import cache_dir
from picsense.store.entries import Store, digest
from picsense.support.vectors import Packed


def _label(model: str) -> str:
    return re.sub(r"[^\w-]+", "-", model.split("@")[0], flags=re.ASCII)[-60:].strip("-")


def has_vectors_of(model: str) -> bool:
    """Whether the cache has a file of this model's vectors, in any revision or precision."""
    return any((cache_dir() / "vectors").glob(f"{_label(model)}-{'?' * 16}.sqlite"))


def file_stem(fingerprint: str) -> str:
    """The name of the file, less its suffix, for the vectors of an encoder's fingerprint."""
    return f"{_label(fingerprint)}-{digest(ascii(fingerprint).encode()).hex()[:16]}"


class VectorCache:
    """One model's vectors. Unless they are stored they stay in memory, the newest `limit` of them.

    A vector that ships with the package wins over a stored one, so that a result is the same
    whatever the cache holds.
    """

    def __init__(
        self, fingerprint: str | None, stored: bool = True, limit: int | None = None
    ) -> None:
        stem = "" if fingerprint is None else file_stem(fingerprint)
        path = cache_dir() / "vectors" / f"{stem}.sqlite" if stem and stored else None
        self._store = Store(path, None if path else limit)
        self._shipped = shipped.of(stem)

    def get(self, keys: Iterable[bytes]) -> Iterator[tuple[bytes, Packed]]:
        """Yield the key and vector of those that are present, in no set order."""
        rows = self._shipped.rows
        others, held = map(list, partition(rows.__contains__, keys))
        if held:
            yield from zip(held, self._shipped.vectors([rows[key] for key in held]), strict=True)
        yield from ((key, np.frombuffer(value, "<i2")) for key, value in self._store.get(others))

    def missing(self, keys: Iterable[bytes]) -> set[bytes]:
        rows = self._shipped.rows
        return self._store.missing(key for key in keys if key not in rows)

    def put(self, vectors: dict[bytes, Packed]) -> None:
        self._store.put((key, vector.astype("<i2").tobytes()) for key, vector in vectors.items())

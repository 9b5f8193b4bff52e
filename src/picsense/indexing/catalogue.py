"""A folder's catalogue: each file's stamp, content hash and keywords, and the folder's model.

The vectors themselves are in the vector cache, under the same hashes.
"""

import logging
import os
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from picsense.pictures.reading import DECODING_VERSION
from picsense.store.cache import cache_dir
from picsense.store.database import Database
from picsense.store.entries import digest
from picsense.store.vectors import has_vectors_of

log = logging.getLogger(__name__)

KEYWORDS_VERSION = 2  # Raising it has keywords and sidecars read again, with nothing embedded.
_MIGRATIONS = (
    # Paths are bytes, because a name need not be UTF-8.
    """
    CREATE TABLE files (path BLOB PRIMARY KEY, stamp TEXT, digest BLOB, reason TEXT) WITHOUT ROWID;
    CREATE TABLE encoder (folder BLOB PRIMARY KEY, model TEXT, precision TEXT)
    """,
    # What was skipped is tried again: more formats are read, and no memory had counted as damage.
    """
    ALTER TABLE files ADD COLUMN keywords TEXT;
    ALTER TABLE encoder ADD COLUMN checksum INTEGER;
    DELETE FROM files WHERE digest IS NULL
    """,
)


class File(NamedTuple):
    """A row of the catalogue. An empty `stamp` has the file read again at the next update."""

    stamp: str
    digest: bytes | None = None
    reason: str | None = None
    """Why it has no digest. None for a file that is no picture and does not claim to be."""
    keywords: str | None = ""
    """A picture's or a sidecar's, one a line. None in a row of format 1."""


def stamp(status: os.stat_result) -> str:
    """A file's size and times. The change time catches an edit that restores the other two."""
    times = f"{status.st_mtime_ns}:{status.st_ctime_ns}"
    return f"{status.st_size} {times} {DECODING_VERSION}+{KEYWORDS_VERSION}"


def is_same_file(one: str, other: str) -> bool:
    """Whether two stamps differ in no more than how the file's keywords were read."""
    return one.partition("+")[0] == other.partition("+")[0]


def size_and_mtime(stamp: str) -> str:
    """The part of a stamp that stays the same when its file is moved."""
    return stamp.partition(":")[0]


class Catalogue:
    """An SQLite file in the cache if `stored`, and otherwise in memory."""

    def __init__(self, folder: Path, stored: bool) -> None:
        self._folder = os.fsencode(folder.resolve())
        path = cache_dir() / "indexes" / f"{digest(self._folder).hex()}.sqlite"
        self._database = Database(path if stored else None, *_MIGRATIONS)
        self._encoder: tuple[str, str] | None = None

    def files(self, after: str, last: str) -> dict[str, File]:
        """The files with `after < path <= last`, by relative path. "" is no bound."""
        bounds = [os.fsencode(path) for path in (after, last) if path]
        where = " AND ".join(["1", *["path > ?"] * bool(after), *["path <= ?"] * bool(last)])
        columns = "path, stamp, digest, reason, keywords"
        rows = self._database.read(f"SELECT {columns} FROM files WHERE {where}", bounds)
        return {os.fsdecode(row[0]): File(row[1], row[2], row[3], row[4]) for row in rows}

    def record(self, files: Iterable[tuple[str, File]]) -> None:
        self._database.write(
            "REPLACE INTO files (path, stamp, digest, reason, keywords) VALUES (?, ?, ?, ?, ?)",
            ((os.fsencode(path), *file) for path, file in files),
        )

    def forget(self, paths: Iterable[str]) -> None:
        self._database.write("DELETE FROM files WHERE path = ?", ((os.fsencode(p),) for p in paths))

    def encoder(self) -> tuple[str, str] | None:
        """The folder's model and precision, or None. A damaged record is deleted."""
        columns = "CAST(model AS BLOB), CAST(precision AS BLOB), checksum"
        for *texts, checksum in self._database.read(f"SELECT {columns} FROM encoder"):
            model, precision = (os.fsdecode(text or b"") for text in texts)
            if checksum == _checksum(model, precision):
                self._encoder = model, precision
                return self._encoder
            if checksum is None and _was_used(model, precision):
                self.keep_encoder(model, precision)
                return self._encoder
            log.warning(
                "The index names the model %a, but that record is damaged or has no vectors. It "
                "takes the model of this run; `picsense index --model` chooses another.",
                model[:200],
            )
            self._database.write("DELETE FROM encoder", [()])
        return None

    def keep_encoder(self, model: str, precision: str) -> None:
        self._encoder = model, precision
        self._database.write(
            "REPLACE INTO encoder (folder, model, precision, checksum) VALUES (?, ?, ?, ?)",
            [(self._folder, model, precision, _checksum(model, precision))],
        )

    def restore_encoder(self) -> None:
        """Record the folder's model again, if the cache was cleared since it was read."""
        if self._encoder and self.encoder() is None:
            self.keep_encoder(*self._encoder)


def _checksum(model: str, precision: str) -> int:
    return zlib.crc32(os.fsencode(f"{model} {precision}"))


def _was_used(model: str, precision: str) -> bool:
    """Whether the cache has vectors of this model: the check for format 1, with no checksum."""
    name = "folder" if Path(model).is_absolute() else model
    return precision in ("int8", "float16", "float32") and has_vectors_of(name)

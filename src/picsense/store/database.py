"""SQLite files in the cache, shared by threads and processes."""

import logging
import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from picsense.errors import StorageError
from picsense.store.cache import cache_error, is_read_only, locked
from picsense.store.files import identity

log = logging.getLogger(__name__)

Rows = list[tuple[Any, ...]]


@contextmanager
def building(path: Path, schema: str) -> Iterator[sqlite3.Connection]:
    """A connection to a new database with this schema. It has no journal: nobody reads it yet."""
    try:
        with closing(sqlite3.connect(path)) as db, db:
            db.executescript(f"PRAGMA journal_mode = OFF; {schema}")
            yield db
    except sqlite3.OperationalError as error:
        raise cache_error(error) from error


def uri(path: PurePath) -> str:
    """A path as an SQLite URI. `as_uri` would give a UNC path an authority, which SQLite bars."""
    name = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{name}" if name.startswith("/") else f"file:///{name}"


class ReadOnly:
    """An SQLite file that was built once and never changes. Threads may share it."""

    def __init__(self, path: Path) -> None:
        address = f"{uri(path.absolute())}?immutable=1"
        self._connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._lock = threading.Lock()

    def read(self, sql: str, parameters: Sequence[object] = ()) -> Rows:
        with self._lock:
            return self._connection.execute(sql, parameters).fetchall()


class Database:
    """An SQLite file that is written to. It starts empty again only if corrupt or removed.

    `migrations` are SQL scripts: the first makes the tables, and each later one takes a file to the
    next `user_version`. Add to them; never change one. With no path, the database is in memory.
    """

    def __init__(self, path: Path | None, *migrations: str) -> None:
        self._path = None if is_read_only() else path
        self._migrations = migrations
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None
        self._opened: object = None  # Which file the connection has.

    def __del__(self) -> None:
        # A connection refers to itself, so its files would stay open until garbage is collected.
        self._close()

    def read(self, sql: str, parameters: Sequence[object] = ()) -> Rows:
        return self._run(lambda db: db.execute(sql, parameters).fetchall())

    def write(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """Run a statement for each row, in one transaction."""
        if kept := list(rows):
            self._run(lambda db: db.executemany(sql, kept).fetchall())

    def _run(self, action: Callable[[sqlite3.Connection], Rows]) -> Rows:
        with self._lock:
            try:
                try:
                    with self._connect() as db:
                        return action(db)
                except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                    if not self._was_removed():
                        if not _is_corruption(error):
                            raise
                        self._discard()
                with self._connect() as db:
                    return action(db)
            except sqlite3.Error as error:
                if _code(error) != sqlite3.SQLITE_ERROR:
                    raise cache_error(error) from error
                raise StorageError(
                    f"{self._path} is not as picsense wrote it ({error}), and was left alone. "
                    "Remove it to have it made again."
                ) from error

    def _was_removed(self) -> bool:
        """Whether the open file was deleted or replaced, as by `picsense cache --clear`."""
        return self._path is not None and identity(self._path) != self._opened

    def _connect(self) -> sqlite3.Connection:
        if self._connection is not None and self._was_removed():
            self._close()
        if self._connection is None:
            if self._path is not None:
                if not self._path.exists():
                    self._create(self._path)
                self._opened = identity(self._path)
            db = sqlite3.connect(self._path or ":memory:", timeout=120, check_same_thread=False)
            try:
                # 64 MB of pages hold the keys of two million vectors.
                db.executescript("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -64000")
                if self._path is not None and _version(db) < 1:
                    raise _EmptiedError
                self._migrate(db)
            except BaseException:
                db.close()
                raise
            self._connection = db
        return self._connection

    def _migrate(self, db: sqlite3.Connection) -> None:
        """Run the migrations that the file lacks, each in one transaction."""
        while _version(db) < len(self._migrations):
            with db:
                db.execute("BEGIN IMMEDIATE")
                # Another process may have taken the step while this one waited.
                if (version := _version(db)) < len(self._migrations):
                    for statement in self._migrations[version].split(";"):
                        db.execute(statement)
                    db.execute(f"PRAGMA user_version = {version + 1}")
        if _version(db) > len(self._migrations):
            raise StorageError(f"{self._path} was made by a newer picsense. Upgrade.")

    def _create(self, path: Path) -> None:
        with locked(path, private=True):
            if path.exists():
                return
            partial = Path(f"{path}.partial")
            for leftover in (partial, f"{path}-wal", f"{path}-shm"):
                Path(leftover).unlink(missing_ok=True)
            with building(partial, "PRAGMA page_size = 16384") as db:
                self._migrate(db)
                db.execute("PRAGMA journal_mode = WAL")
            partial.replace(path)

    def _close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _discard(self) -> None:
        self._close()
        if self._path is not None:
            log.warning("%s is damaged. Beginning it again.", self._path)
            with locked(self._path):
                if not self._was_removed():  # Another process may have begun it again already.
                    self._path.unlink(missing_ok=True)


class _EmptiedError(sqlite3.DatabaseError):
    """A file was truncated to nothing, which SQLite would take for a new database."""

    sqlite_errorcode = sqlite3.SQLITE_CORRUPT


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _code(error: Exception) -> int | None:
    code = getattr(error, "sqlite_errorcode", None)
    return code and code & 0xFF


def _is_corruption(error: Exception) -> bool:
    if _code(error) is None:  # Python's own complaint of stored text that is no longer UTF-8.
        return isinstance(error, sqlite3.OperationalError | UnicodeDecodeError)
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

"""The cache folder: its parts, its locks, and the things that are built in it once."""

import json
import logging
import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from platformdirs import user_cache_path

from picsense.errors import StorageError, unknown
from picsense.store.files import write_file

log = logging.getLogger(__name__)

PARTS = {
    "vectors": "embeddings of pictures and texts",
    "indexes": "each folder's list of files",
    "mapped": "each folder's vectors again, in the form that a search reads",
    "results": "the latest cards and sentences, so that a second run does only what changed",
    "answers": "from language models, BabelNet and classifiers",
    "decks": "the text of the decks that the server made, so that the next ones update them",
    "documents": "the pictures and boards of the .picsense files that a command has opened",
    "models": "the encoders' graphs",
    "lexicon": "the wordnets",
    "symbols": "the Mulberry set, and ARASAAC's lists and the pictograms fetched so far",
}
_MANIFEST = "manifest.json"
_OURS = ".picsense"  # An empty file of this suffix stands beside each thing that we make.
_read_only = ContextVar("read_only", default=False)


def cache_dir() -> Path:
    """The folder that PICSENSE_CACHE names, or else the platform's."""
    named = os.environ.get("PICSENSE_CACHE")
    return Path(named).expanduser().absolute() if named else user_cache_path("picsense", False)


@contextmanager
def read_only() -> Iterator[None]:
    """Databases opened in this context stay in memory, and built files are only read.

    It is for a machine that shares the cache with others: SQLite's log works within one machine.
    """
    token = _read_only.set(True)
    try:
        yield
    finally:
        _read_only.reset(token)


def is_read_only() -> bool:
    return _read_only.get()


def sizes() -> dict[str, int]:
    """The size of each part of the cache, in bytes."""
    return {part: sum(map(_size, (cache_dir() / part).rglob("*"))) for part in PARTS}


def _size(path: Path) -> int:
    with suppress(FileNotFoundError):  # A running server's logs come and go.
        return path.stat().st_size if path.is_file() else 0
    return 0


def clear(parts: list[str]) -> None:
    """Delete these parts. Files that picsense did not make stay: the folder may be shared."""
    for part in parts:
        if part not in PARTS:
            raise unknown("part of the cache", part, [*PARTS, "all"])
    copies = ["mapped", "results"] if {"vectors", "indexes"} & {*parts} else []
    for part in [*parts, *copies]:
        for mark in (cache_dir() / part).glob(f"*{_OURS}"):
            made = str(mark).removesuffix(_OURS)
            with locked(Path(made)):
                for path in (Path(made + suffix) for suffix in ("", "-wal", "-shm", ".partial")):
                    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def cache_error(cause: object) -> StorageError:
    return StorageError(
        f"Cannot write to the cache at {cache_dir()}: {cause}. "
        "Free some space, or set PICSENSE_CACHE to a folder that can be written."
    )


@contextmanager
def locked(path: Path, private: bool = False) -> Iterator[None]:
    """Hold a lock on a path in the cache, across threads and processes, while making it."""
    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700 if private else 0o777)
        with FileLock(f"{path}.lock"):
            Path(f"{path}{_OURS}").touch()
            yield
    except OSError as error:
        raise cache_error(error.strerror or error) from error


def built(name: str, build: Callable[[Path], None]) -> Path:
    """The folder `name` in the cache. `build` fills it the first time, and if it is damaged."""
    folder = cache_dir() / name
    if _is_intact(folder):
        return folder
    with locked(folder):
        if _is_intact(folder):
            return folder
        if folder.exists():
            log.warning("%s is damaged. Building it again.", folder)
            shutil.rmtree(folder)
        partial = Path(f"{folder}.partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir()
        try:
            build(partial)
            _write_manifest(partial, {path.name: _checksum(path) for path in partial.iterdir()})
            partial.rename(folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    return folder


def _is_intact(folder: Path) -> bool:
    """Whether a folder matches its manifest. Only files with a new size or time are read."""
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        checksums = manifest["checksums"]
        changed = [
            name for name in checksums if file_stamp(folder / name) != manifest["stamps"][name]
        ]
        if any(_checksum(folder / name) != checksums[name] for name in changed):
            return False
    except (OSError, ValueError, KeyError, TypeError):
        return False
    if changed and not is_read_only():
        with suppress(StorageError):  # A read-only copy is checked at each start.
            _write_manifest(folder, checksums)
    return True


def _write_manifest(folder: Path, checksums: dict[str, int]) -> None:
    stamps = {name: file_stamp(folder / name) for name in checksums}
    write_file(folder / _MANIFEST, json.dumps({"checksums": checksums, "stamps": stamps}))


def file_stamp(path: Path) -> list[int]:
    """A file's size and modification time."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum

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
    "answers": "from language models, BabelNet and classifiers",
    "decks": "the text of the decks that the server made, so that the next ones update them",
    "models": "the encoders' graphs",
    "lexicon": "the wordnets",
    "symbols": "the Mulberry set",
}
_MANIFEST = "manifest.json"
_OURS = ".picsense"  # An empty file of this suffix stands beside each thing that we make.
_left_alone = ContextVar("left_alone", default=False)


def cache_dir() -> Path:
    named = os.environ.get("PICSENSE_CACHE")
    return Path(named).expanduser().absolute() if named else user_cache_path("picsense", False)


@contextmanager
def left_alone() -> Iterator[None]:
    """What is opened meanwhile only reads the built files, and keeps its databases in memory.

    It is for a machine that shares the cache with others: SQLite's log works within one machine.
    """
    token = _left_alone.set(True)
    try:
        yield
    finally:
        _left_alone.reset(token)


def is_left_alone() -> bool:
    return _left_alone.get()


def sizes() -> dict[str, int]:
    """In bytes, by part."""
    return {part: sum(map(_size, (cache_dir() / part).rglob("*"))) for part in PARTS}


def _size(path: Path) -> int:
    with suppress(FileNotFoundError):  # A running server's logs come and go.
        return path.stat().st_size if path.is_file() else 0
    return 0


def clear(parts: list[str]) -> None:
    """Only what picsense made: PICSENSE_CACHE may name a folder that holds other things too."""
    for part in parts:
        if part not in PARTS:
            raise unknown("part of the cache", part, [*PARTS, "all"])
    copies = ["mapped"] if {"vectors", "indexes"} & {*parts} else []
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
    """Keep other threads and processes from making the same thing in the cache at once."""
    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700 if private else 0o777)
        with FileLock(f"{path}.lock"):
            Path(f"{path}{_OURS}").touch()
            yield
    except OSError as error:
        raise cache_error(error.strerror or error) from error


def built(name: str, build: Callable[[Path], None]) -> Path:
    """A folder in the cache that `build` fills once, and again if it is found damaged."""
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
    """Files are read only if their size or time has changed, as after a copy or damage."""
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
    if changed and not is_left_alone():
        with suppress(StorageError):  # A read-only copy is checked at each start.
            _write_manifest(folder, checksums)
    return True


def _write_manifest(folder: Path, checksums: dict[str, int]) -> None:
    stamps = {name: file_stamp(folder / name) for name in checksums}
    write_file(folder / _MANIFEST, json.dumps({"checksums": checksums, "stamps": stamps}))


def file_stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum

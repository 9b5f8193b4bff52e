"""Builds a folder's shards, and keeps them in the cache so that a new process only maps them."""

import json
import logging
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from picsense.errors import StorageError
from picsense.indexing.catalogue import File
from picsense.indexing.shard import VERSION, Shard, build_shard, shard_name
from picsense.models.embedding import Embedder
from picsense.store import mapped
from picsense.store.cache import cache_dir, file_stamp, locked
from picsense.store.entries import digest
from picsense.store.files import write_file
from picsense.store.vectors import VectorCache

log = logging.getLogger(__name__)

_MANIFEST = "manifest.json"
_SHARDS = "stretches"  # The manifest's key for each shard's signature and name.
_EMPTY: Mapping[str, Any] = {"view": None, _SHARDS: [], "stamps": {}}


class ShardStore:
    """One folder's shards for one encoder: a file each, and a manifest that lists them.

    If the embedder stores nothing, the shards and all the folder's vectors stay in memory.
    """

    def __init__(self, folder: Path, embedder: Embedder) -> None:
        key = digest(ascii([VERSION, os.fspath(folder.resolve()), embedder.fingerprint]).encode())
        self._directory = cache_dir() / "mapped" / key.hex() if embedder.is_stored else None
        self.vectors = embedder.cache if embedder.is_stored else VectorCache(None)
        self._manifest = _EMPTY
        self._stamps: dict[str, list[int]] = {}
        self._opened: dict[str, Shard] = {}

    def load(self, exclusions: list[str] | None = None) -> list[tuple[str | None, Shard | None]]:
        """Each signature and shard that was last saved, with None for a lost or damaged shard.

        Given `exclusions`, it is empty unless the shards were saved with the same ones.
        """
        if self._directory:
            self._manifest = _EMPTY
            with suppress(OSError):
                checksum, _, text = (self._directory / _MANIFEST).read_bytes().partition(b"\n")
                if checksum == digest(text).hex().encode():
                    self._manifest = json.loads(text)
                    self._stamps |= self._manifest["stamps"]
        saved = self._manifest[_SHARDS] if exclusions in (None, self._manifest["view"]) else []
        return [(signature, self._open(name)) for signature, name in saved]

    def add(self, files: Mapping[str, File]) -> Shard | None:
        """The shard of these files, built and written if it is new. None if a vector is missing."""
        name = shard_name(files)
        if (shard := self._open(name)) is not None:
            return shard
        if (shard := build_shard(name, files, self.vectors)) is None:
            return None
        if self._directory:
            with self._writing(self._directory):
                mapped.write(path := self._directory / name, shard.arrays)
                self._stamps[name] = file_stamp(path)
                shard = Shard(name, mapped.read(path))
        self._opened[name] = shard
        return shard

    def save(self, exclusions: list[str], shards: Sequence[tuple[str | None, Shard]]) -> None:
        """Record these signatures and shards as the whole folder, and delete any other shard."""
        self._opened = {shard.name: shard for _, shard in shards}
        self._stamps = {name: stamp for name, stamp in self._stamps.items() if name in self._opened}
        listed = [[signature, shard.name] for signature, shard in shards]
        manifest = {"view": exclusions, _SHARDS: listed, "stamps": dict(self._stamps)}
        if (directory := self._directory) and manifest != self._manifest:
            with self._writing(directory):
                text = json.dumps(manifest)
                write_file(directory / _MANIFEST, f"{digest(text.encode()).hex()}\n{text}")
                for name in {*os.listdir(directory)} - {_MANIFEST}:  # noqa: PTH208
                    if name.partition(".")[0] not in self._opened:
                        with suppress(OSError):  # Windows, while another process has it mapped.
                            (directory / name).unlink()
        self._manifest = manifest

    def derived(self, name: str) -> mapped.Arrays | None:
        """What `keep_derived` wrote. None if it is missing or damaged."""
        with suppress(OSError, ValueError, KeyError):
            arrays = {**mapped.read(self._directory / name)} if self._directory else {}
            if bytes(arrays.pop("checksum")) == _checksum(arrays):
                return arrays
        return None

    def keep_derived(self, name: str, arrays: mapped.Arrays) -> None:
        """Store arrays that were worked out from the shards. They go when any shard changes, or if
        `name` begins with a shard's name and a dot, when that one does."""
        if directory := self._directory:
            with self._writing(directory):
                checksum = np.frombuffer(_checksum(arrays), np.uint8)
                mapped.write(directory / name, {**arrays, "checksum": checksum})

    def _open(self, name: str) -> Shard | None:
        """None if its file is missing, has changed since it was written, or cannot be parsed."""
        if self._directory:
            try:
                if file_stamp(self._directory / name) != self._stamps.get(name):
                    return None
                if name not in self._opened:
                    self._opened[name] = Shard(name, mapped.read(self._directory / name))
            except (OSError, ValueError, KeyError):
                return None
        return self._opened.get(name)

    @contextmanager
    def _writing(self, directory: Path) -> Iterator[None]:
        try:
            with locked(directory, private=True):
                directory.mkdir(exist_ok=True)
                yield
        except StorageError as error:
            log.warning("%s Until then, the folder's vectors are loaded for each run.", error)
            self._directory = None


def _checksum(arrays: mapped.Arrays) -> bytes:
    layout = ascii([(name, a.dtype.str, a.shape) for name, a in sorted(arrays.items())])
    return digest(b"".join([layout.encode(), *(arrays[name].tobytes() for name in sorted(arrays))]))


class ShardBuilder:
    """Collects one shard's files as they are indexed. Other threads may take snapshots of it."""

    def __init__(self, store: ShardStore, signature: str | None, shard: Shard | None) -> None:
        self._store, self._snapshot, self._lock = store, shard, threading.Lock()
        self.signature = signature
        """Its listing's. None if a file must be tried again, even if it does not change."""
        self.shard = shard
        """None until no file is awaited."""
        self.awaited, self.pictures = 0, len(shard or ())
        self._files: dict[str, File] = {}

    def add(self, files: Mapping[str, File]) -> None:
        """Take some of the `awaited` files. With the last of them, the shard is stored."""
        with self._lock:
            self._files |= files
            self.pictures += sum(file.digest is not None for file in files.values())
            self.awaited, self._snapshot = self.awaited - len(files), None
            if not all(file.stamp for file in files.values()):
                self.signature = None
            if not self.awaited and (shard := self._store.add(self._files)) is not None:
                self._files, self._snapshot, self.shard = {}, shard, shard

    def snapshot(self) -> Shard | None:
        """A shard of the files so far. None if a vector is missing."""
        with self._lock:
            if self._snapshot is None:
                self._snapshot = build_shard("", self._files, self._store.vectors)
            return self._snapshot

"""A folder's blocks for one encoder, kept in the cache so that a new process only maps them.

All of it can be made again from the catalogue and the stored vectors. A block's file never changes.
"""

import json
import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from picsense.errors import StorageError
from picsense.indexing import blocks
from picsense.indexing.blocks import Block
from picsense.indexing.catalogue import File
from picsense.store import mapped
from picsense.store.cache import cache_dir, file_stamp, locked
from picsense.store.entries import digest
from picsense.store.files import write_file
from picsense.store.vectors import VectorCache

log = logging.getLogger(__name__)

_MANIFEST = "manifest.json"
_EMPTY: Mapping[str, Any] = {"view": None, "stretches": [], "stamps": {}}

Listed = tuple[str | None, Block]
"""A stretch's signature, unless it must be looked at again in any case; and its block."""


class Shelf:
    """With no fingerprint, the blocks are held in memory."""

    def __init__(self, folder: Path, fingerprint: str | None) -> None:
        name = digest(ascii([blocks.VERSION, os.fspath(folder.resolve()), fingerprint]).encode())
        self._home = None if fingerprint is None else cache_dir() / "mapped" / name.hex()
        self._manifest = _EMPTY
        self._stamps: dict[str, list[int]] = {}
        self._open: dict[str, Block] = {}

    def known(self) -> dict[str, Block]:
        """By signature, the blocks of the last whole update that are still sound."""
        return {signature: block for signature, block in self._sound() if signature}

    def whole(self, view: list[str]) -> list[Listed]:
        """The last whole update's; or none, if it left out other files or a block is not sound."""
        listed = self._sound()
        is_whole = len(listed) == len(self._manifest["stretches"])
        return listed if is_whole and self._manifest["view"] == view else []

    def block_of(self, files: Mapping[str, File], cache: VectorCache) -> Block | None:
        """None if the cache lacks a vector."""
        name = blocks.name_of(files)
        if (block := self._get(name)) is not None:
            return block
        if (block := blocks.make(name, files, cache)) is None:
            return None
        if self._home:
            with self._writing(self._home):
                mapped.write(self._home / name, block.arrays)
                self._stamps[name] = file_stamp(self._home / name)
                block = Block(name, mapped.read(self._home / name))
        self._open[name] = block
        return block

    def keep(self, view: list[str], listed: Sequence[Listed]) -> None:
        """These are the whole folder now, and other blocks go."""
        self._open = {block.name: block for _, block in listed}
        self._stamps = {name: stamp for name, stamp in self._stamps.items() if name in self._open}
        stretches = [[signature, block.name] for signature, block in listed]
        manifest = {"view": view, "stretches": stretches, "stamps": dict(self._stamps)}
        if self._home and manifest != self._manifest:
            with self._writing(self._home):
                text = json.dumps(manifest)
                write_file(self._home / _MANIFEST, f"{digest(text.encode()).hex()}\n{text}")
                for name in {path.name for path in self._home.iterdir()} - {_MANIFEST, *self._open}:
                    with suppress(OSError):  # Windows, while another process has it mapped.
                        (self._home / name).unlink()
        self._manifest = manifest

    def _sound(self) -> list[Listed]:
        self._read_manifest()
        stretches = self._manifest["stretches"]
        return [(sign, b) for sign, name in stretches if (b := self._get(name)) is not None]

    def _read_manifest(self) -> None:
        if self._home:
            self._manifest = _EMPTY
            with suppress(OSError):
                checksum, _, text = (self._home / _MANIFEST).read_bytes().partition(b"\n")
                if checksum == digest(text).hex().encode():
                    self._manifest = json.loads(text)
                    self._stamps |= self._manifest["stamps"]

    def _get(self, name: str) -> Block | None:
        """A file that has been touched since it was written is not trusted."""
        if self._home:
            try:
                if file_stamp(self._home / name) != self._stamps.get(name):
                    return None
                if name not in self._open:
                    self._open[name] = Block(name, mapped.read(self._home / name))
            except OSError:
                return None
        return self._open.get(name)

    @contextmanager
    def _writing(self, home: Path) -> Iterator[None]:
        try:
            with locked(home, private=True):
                home.mkdir(exist_ok=True)
                yield
        except StorageError as error:
            log.warning("%s Until then, the folder's vectors are loaded for each run.", error)
            self._home = None

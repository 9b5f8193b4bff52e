"""A stretch of a folder, from its first indexed picture to its block on the shelf."""

import threading
from collections.abc import Mapping

from picsense.indexing import blocks
from picsense.indexing.blocks import Block
from picsense.indexing.catalogue import File
from picsense.indexing.scanning import Scan
from picsense.indexing.shelf import Listed, Shelf
from picsense.store.vectors import VectorCache


class Part:
    """One thread may add to it while others ask for its block."""

    def __init__(self, signature: str | None, block: Block | None = None) -> None:
        self._signature, self._block = signature, block
        self.pictures = 0 if block is None else len(block)
        self._files: dict[str, File] = {}
        self._to_do = 0
        self.listed: Listed | None = None if block is None else (signature, block)
        """None until it is whole."""
        self._lock = threading.Lock()

    def begin(self, scan: Scan, shelf: Shelf, vectors: VectorCache) -> None:
        self._shelf, self._vectors = shelf, vectors
        self._to_do = len(scan.unchanged) + len(scan.changed)
        self.add(scan.unchanged)

    def add(self, files: Mapping[str, File]) -> None:
        with self._lock:
            self._files |= files
            self.pictures += sum(file.digest is not None for file in files.values())
            self._to_do, self._block = self._to_do - len(files), None
            if not all(file.stamp for file in files.values()):  # It is worth another try.
                self._signature = None
            if not self._to_do:
                self._block = self._shelf.block_of(self._files, self._vectors)
                if self._block is not None:
                    self._files, self.listed = {}, (self._signature, self._block)

    def block(self) -> Block | None:
        """Of what is indexed so far. None if the cache lacks a vector."""
        with self._lock:
            if self._block is None:
                self._block = blocks.make("", self._files, self._vectors)
            return self._block

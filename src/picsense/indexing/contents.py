"""What is indexed of a folder: its shards, read as one."""

import os
import threading
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from picsense.indexing.naming import names_of
from picsense.indexing.shard import Shard, column
from picsense.indexing.shard_store import ShardStore
from picsense.pictures.folders import Folder
from picsense.pictures.reading import Picture
from picsense.pictures.tables import tables_beside
from picsense.protocol import Candidates
from picsense.results import Pool, Skipped
from picsense.store import files
from picsense.store.entries import digest
from picsense.support import progress
from picsense.support.columns import Keys, Stacked
from picsense.support.vectors import Floats, Packed
from picsense.symbols import mulberry

if TYPE_CHECKING:
    from PIL.Image import Image


class Contents:
    """A folder's pictures, sorted by path. A `place` is a picture's position in that order."""

    def __init__(self, folder: Folder, shards: Sequence[Shard], store: ShardStore) -> None:
        self._store = store
        self._folder, self.folder, self.shards = folder, folder.path, shards
        self.relative_paths, self.keywords = column(shards, "path"), column(shards, "keywords")
        unread = zip(column(shards, "skipped"), column(shards, "reasons"), strict=True)
        self.skipped = [Skipped(str(self.folder / path), reason) for path, reason in unread]
        self.digests = Keys(np.concatenate([shard.digests for shard in shards]))
        vectors = Stacked([shard.vectors for shard in shards if len(shard)])
        self.candidates = Candidates(
            vectors, self.digests, self._image, picture=self._picture, derived=self._derived
        )
        self._kept: dict[bytes, Floats] = {}
        self._deriving = threading.Lock()

    def path(self, place: int) -> str:
        return str(self.folder / self.relative_paths[place])

    @property
    def pool(self) -> Pool:
        return Pool(self.candidates, self.path, self.skipped)

    @cached_property
    def named(self) -> Candidates:
        """The candidates with their labels and names. Only a search may use them."""
        labels = mulberry.labels(self.digests)
        # Symbols under the set's own names need no more than their labels.
        is_set = labels is not None and mulberry.is_whole_folder(labels, self.relative_paths)
        names = names_of(self.folder, self.shards, self._store, is_set)
        return replace(self.candidates, names=names, labels=labels)

    @property
    def version(self) -> object | None:
        """Changes with its pictures, names and tables. None if a shard is only half built."""
        names, beside = [shard.name for shard in self.shards], tables_beside(self.folder)
        paths = [str(self.folder), str(self.folder.absolute())]
        return (paths, names, [*map(files.version, beside)]) if all(names) else None

    def digest_of(self, path: str) -> bytes | None:
        """The content hash of the picture at a path from a result, or None if it has none."""
        relative, paths = os.path.relpath(path, self.folder), self.relative_paths
        place = bisect_left(paths, relative)
        return self.digests[place] if place < len(paths) and paths[place] == relative else None

    def _derived(self, key: bytes, compute: Callable[[Packed], Floats]) -> Floats:
        """A shard's rows are stored beside it, so a change to the folder leaves the others'."""
        with self._deriving:
            if key not in self._kept:
                names = {s: f"{s.name}.{digest(key).hex()}" for s in self.shards if len(s)}
                found = {shard: self._store.derived(name) for shard, name in names.items()}
                missing = [shard for shard, arrays in found.items() if arrays is None]
                for shard in progress.track(missing, "Preparing for searches", len(missing)):
                    found[shard] = made = {"rows": compute(shard.vectors)}
                    if shard.name:  # A half-built shard has none.
                        self._store.keep_derived(names[shard], made)
                self._kept[key] = np.concatenate([each["rows"] for each in found.values() if each])
            return self._kept[key]

    def _image(self, place: int) -> "Image":
        return self._picture(place).read().pixels(None)

    def _picture(self, place: int) -> Picture:
        return Picture.found(self._folder, self.relative_paths[place])

"""What is indexed of a folder: its blocks, read as one."""

import os
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from picsense.indexing.blocks import Block
from picsense.pictures.folders import Folder
from picsense.pictures.names import Names, Spellings
from picsense.pictures.reading import Picture
from picsense.pictures.tables import Tables
from picsense.protocol import Candidates
from picsense.results import Pool, Skipped
from picsense.support.columns import Joined, Keys, Stacked

if TYPE_CHECKING:
    from PIL.Image import Image


class Contents:
    def __init__(self, folder: Folder, blocks: Sequence[Block]) -> None:
        self._folder, self.folder, self.blocks = folder, folder.path, blocks
        self.relative_paths, self.keywords = self._column("path"), self._column("keywords")
        unread = zip(self._column("skipped"), self._column("reasons"), strict=True)
        self.skipped = [Skipped(str(self.folder / path), reason) for path, reason in unread]
        self.digests = Keys(np.concatenate([block.arrays["digests"] for block in blocks]))
        vectors = Stacked([block.arrays["vectors"] for block in blocks if len(block)])
        self.candidates = Candidates(vectors, self.digests, self._image)

    def path(self, place: int) -> str:
        return str(self.folder / self.relative_paths[place])

    @property
    def pool(self) -> Pool:
        return Pool(self.candidates, self.path, self.skipped)

    @cached_property
    def named(self) -> Candidates:
        """The candidates with their names. Only a search may use them."""
        paths = self.relative_paths
        tables = Tables(self.folder, paths, self._column("tables"))
        if tables.tags or tables.listed:
            keywords = list(self.keywords)
            for place, tags in tables.tags.items():
                keywords[place] = "\n".join([keywords[place], *tags]).strip()
            names = Names(paths, keywords, tables.listed)
        else:
            spellings = Spellings.joined([block.spellings for block in self.blocks])
            names = Names(paths, self.keywords, spellings=spellings)
        return replace(self.candidates, names=names)

    def digest_of(self, path: str) -> bytes | None:
        """For a path as results give it."""
        relative, paths = os.path.relpath(path, self.folder), self.relative_paths
        place = bisect_left(paths, relative)
        return self.digests[place] if place < len(paths) and paths[place] == relative else None

    def _column(self, name: str) -> Sequence[str]:
        return Joined([block.texts(name) for block in self.blocks])

    def _image(self, place: int) -> "Image":
        return Picture.found(self._folder, self.relative_paths[place]).read().pixels(None)

"""A stretch of a folder's pictures as a few arrays: all that a search needs of them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from more_itertools import chunked

from picsense.indexing.catalogue import File
from picsense.pictures.names import Spellings
from picsense.pictures.tables import may_be_a_table
from picsense.store.entries import DIGEST_BYTES, digest
from picsense.store.mapped import Arrays
from picsense.store.vectors import VectorCache
from picsense.support.columns import Texts
from picsense.support.vectors import Packed

VERSION = 1  # Raising it has every block made again, from the catalogue and the stored vectors.
_ROWS_A_READ = 4096


@dataclass(frozen=True, eq=False)
class Block:
    name: str
    """A hash of what it holds."""
    arrays: Arrays

    def __len__(self) -> int:
        return len(self.arrays["digests"])

    def texts(self, column: str) -> Texts:
        """Each picture's `path` and `keywords`; the `skipped` and their `reasons`; `tables`."""
        return Texts(self.arrays[column], self.arrays[f"{column} ends"])

    @property
    def spellings(self) -> Spellings:
        return Spellings(self.texts("spellings"), self.arrays["spelled"])


def name_of(files: Mapping[str, File]) -> str:
    held = sorted((path, *file[1:]) for path, file in files.items() if _is_held(path, file))
    return digest(ascii(held).encode()).hex()


def make(name: str, files: Mapping[str, File], cache: VectorCache) -> Block | None:
    """None if the cache lacks a vector."""
    paths = sorted(path for path, file in files.items() if file.digest)
    digests = [key for path in paths if (key := files[path].digest)]
    if (vectors := _vectors(digests, cache)) is None:
        return None
    keywords = [files[path].keywords or "" for path in paths]
    skipped = sorted(path for path, file in files.items() if file.reason)
    others = (path for path, file in files.items() if not (file.digest or file.reason))
    spellings = Spellings.of(paths, keywords)
    columns = {
        "path": Texts.of(paths),
        "keywords": Texts.of(keywords),
        "skipped": Texts.of(skipped),
        "reasons": Texts.of(str(files[path].reason) for path in skipped),
        "tables": Texts.of(sorted(filter(may_be_a_table, others))),
        "spellings": spellings.distinct,
    }
    arrays: Arrays = {
        "vectors": vectors,
        "digests": np.frombuffer(b"".join(digests), np.uint8).reshape(-1, DIGEST_BYTES),
        "spelled": spellings.of_place,
        **{column: texts.data for column, texts in columns.items()},
        **{f"{column} ends": texts.ends for column, texts in columns.items()},
    }
    return Block(name, arrays)


def _is_held(path: str, file: File) -> bool:
    return bool(file.digest or file.reason) or may_be_a_table(path)


def _vectors(digests: list[bytes], cache: VectorCache) -> Packed | None:
    rows = []
    for some in chunked(digests, _ROWS_A_READ):
        found = dict(cache.get(some))
        rows.append(np.array([found[key] for key in some if key in found], np.int16))
    # All are read even after one is missed, as it is the reading that weeds out the damaged.
    if sum(map(len, rows)) < len(digests):
        return None
    return np.concatenate(rows) if rows else np.zeros((0, 0), np.int16)

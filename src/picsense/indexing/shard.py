"""A shard: the vectors, paths and names of some of a folder's pictures, in a few arrays."""

from collections.abc import Mapping, Sequence

import numpy as np
from more_itertools import chunked

from picsense.indexing.catalogue import File
from picsense.pictures.names import Spellings
from picsense.pictures.sidecars import is_sidecar
from picsense.pictures.tables import may_be_a_table
from picsense.store.entries import DIGEST_BYTES, digest
from picsense.store.mapped import Arrays
from picsense.store.vectors import VectorCache
from picsense.support.columns import Joined, Texts
from picsense.support.vectors import Packed

VERSION = 1  # Raising it has every shard built again, from the catalogue and the stored vectors.
# A stored shard that lacks one of these is built again too.
_TEXT_COLUMNS = (
    *("path", "keywords", "spellings"),  # Of the pictures.
    *("skipped", "reasons"),
    *("tables", "sidecars", "sidecar keywords"),
)
_ROWS_A_READ = 4096


class Shard:
    """A row for each picture, sorted by path. `name` is from `shard_name`.

    Raises KeyError or ValueError if the arrays are not a shard's.
    """

    def __init__(self, name: str, arrays: Arrays) -> None:
        self.name, self.arrays = name, arrays
        self.vectors, self.digests = arrays["vectors"], arrays["digests"]
        self.texts = {each: Texts(arrays[each], arrays[f"{each} ends"]) for each in _TEXT_COLUMNS}
        self.spellings = Spellings(self.texts["spellings"], arrays["spelled"])
        columns = self.vectors, self.texts["path"], self.texts["keywords"], arrays["spelled"]
        if any(len(column) != len(self) for column in columns):
            raise ValueError("its columns differ in length")

    def __len__(self) -> int:
        return len(self.digests)


def column(shards: Sequence[Shard], name: str) -> Sequence[str]:
    """One of the shards' texts, as one list."""
    return Joined([shard.texts[name] for shard in shards])


def shard_name(files: Mapping[str, File]) -> str:
    """A hash of all that the shard of these files holds, and of its tables' stamps."""
    held = (
        (path, *(file if may_be_a_table(path) else file[1:]))
        for path, file in files.items()
        if file.digest or file.reason or may_be_a_table(path) or is_sidecar(path)
    )
    return digest(ascii(sorted(held)).encode()).hex()


def build_shard(name: str, files: Mapping[str, File], cache: VectorCache) -> Shard | None:
    """The shard of these files, in memory. None if `cache` lacks a picture's vector."""
    paths = sorted(path for path, file in files.items() if file.digest)
    digests = [key for path in paths if (key := files[path].digest)]
    if (vectors := _vectors(digests, cache)) is None:
        return None
    keywords = [files[path].keywords or "" for path in paths]
    skipped = sorted(path for path, file in files.items() if file.reason)
    others = sorted(path for path, file in files.items() if not (file.digest or file.reason))
    sidecars = list(filter(is_sidecar, others))
    spellings = Spellings.of(paths, keywords)
    columns = {
        "path": Texts.of(paths),
        "keywords": Texts.of(keywords),
        "skipped": Texts.of(skipped),
        "reasons": Texts.of(str(files[path].reason) for path in skipped),
        "tables": Texts.of(filter(may_be_a_table, others)),
        "sidecars": Texts.of(sidecars),
        "sidecar keywords": Texts.of(files[path].keywords or "" for path in sidecars),
        "spellings": spellings.distinct,
    }
    arrays: Arrays = {
        "vectors": vectors,
        "digests": np.frombuffer(b"".join(digests), np.uint8).reshape(-1, DIGEST_BYTES),
        "spelled": spellings.of_place,
        **{each: texts.data for each, texts in columns.items()},
        **{f"{each} ends": texts.ends for each, texts in columns.items()},
    }
    return Shard(name, arrays)


def _vectors(digests: list[bytes], cache: VectorCache) -> Packed | None:
    rows = []
    for some in chunked(digests, _ROWS_A_READ):
        found = dict(cache.get(some))
        rows.append(np.array([found[key] for key in some if key in found], np.int16))
    # All are read even after one is missed: reading is what removes the damaged ones.
    if sum(map(len, rows)) < len(digests):
        return None
    return np.concatenate(rows) if rows else np.zeros((0, 0), np.int16)

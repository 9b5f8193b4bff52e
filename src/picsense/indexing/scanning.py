"""Lists a folder's files, a shard's worth at a time, and compares them with the catalogue."""

import os
from array import array
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from pathlib import Path

import numpy as np
from more_itertools import chunked

from picsense.indexing.catalogue import (
    KEYWORDS_VERSION,
    Catalogue,
    File,
    is_same_file,
    size_and_mtime,
    stamp,
)
from picsense.pictures.folders import Folder, is_empty
from picsense.pictures.reading import DECODING_VERSION
from picsense.pictures.signatures import JPEG_START
from picsense.store.entries import digest
from picsense.store.vectors import VectorCache
from picsense.support import progress

_ROWS_A_COMMIT = 1000
_FILES_A_SHARD = 2**14  # On average, beyond the quarter of that which each has at least.
_NO_STATUS = -1  # No hash is -1.


@dataclass(frozen=True)
class Listing:
    """One shard's files: the sorted paths with `after < path <= last`, where "" is no bound."""

    after: str
    last: str
    paths: list[str]
    hashes: "array[int]"
    """Of each file's size and times."""

    @property
    def signature(self) -> str:
        """A hash that changes when one of the files does, or one is added or removed."""
        names = "\0".join(
            [f"{DECODING_VERSION}+{KEYWORDS_VERSION}", self.after, self.last, *self.paths]
        )
        return digest(names.encode(errors="surrogatepass") + self.hashes.tobytes()).hex()


def scan(folder: Folder) -> list[Listing]:
    """The folder's files, sorted by path and cut into one listing or more."""
    folder.reopen()
    listed = [
        (path, hash((s.st_size, s.st_mtime_ns, s.st_ctime_ns)) if s else _NO_STATUS)
        for path, s in folder.walk()
    ]
    listed.sort(key=itemgetter(0))
    paths, hashes = [*map(itemgetter(0), listed)], array("q", map(itemgetter(1), listed))
    # The cuts depend on the files' own hashes, so that a new file moves no other shard's bounds.
    cuts = [0]
    for place in np.flatnonzero(np.array(hashes[:-1]) % _FILES_A_SHARD == 0).tolist():
        if place - cuts[-1] >= _FILES_A_SHARD // 4:
            cuts.append(place + 1)
    bounds = ["", *(paths[cut - 1] for cut in cuts[1:]), ""]
    return [
        Listing(after, last, paths[start:end], hashes[start:end])
        for (after, last), (start, end) in zip(
            pairwise(bounds), pairwise([*cuts, len(paths)]), strict=True
        )
    ]


def compare(
    listing: Listing, folder: Folder, catalogue: Catalogue, vectors: VectorCache
) -> tuple[dict[str, File], dict[str, str], set[str]]:
    """Compare a listing with the catalogue, and remove deleted files from the catalogue.

    Returns the unchanged files, the stamp of each file that must be read, and the `size_and_mtime`
    of embedded files that are gone or changed, by which a moved file is recognised.
    """
    known, root = catalogue.files(listing.after, listing.last), os.path.join(folder.path, "")  # noqa: PTH118
    unembedded = vectors.missing(file.digest for file in known.values() if file.digest)
    unchanged, changed, outdated = {}, {}, {}
    for path, hashed in zip(listing.paths, listing.hashes, strict=True):
        file, now = known.get(path), "" if hashed == _NO_STATUS else _stamp_now(root + path)
        if not (file and now and is_same_file(file.stamp, now)) or file.digest in unembedded:
            changed[path] = now
        elif file.keywords is None or file.stamp != now:
            outdated[path] = known.pop(path)._replace(stamp=now)
        else:
            unchanged[path] = known.pop(path)

    for paths in chunked(progress.track(outdated, "Upgrading", len(outdated)), _ROWS_A_COMMIT):
        done = {p: file for p in paths if (file := _upgraded(folder.path / p, outdated[p]))}
        catalogue.record(done.items())
        unchanged |= done
        changed |= {path: outdated[path].stamp for path in paths if path not in done}

    # Not all that went unseen is gone. It may be excluded, or on a drive that is not mounted.
    unseen = (path for path in known if path not in changed)
    gone = [path for path in unseen if not folder.excludes(path) and _is_gone(folder.path / path)]
    folder.check()
    if not is_empty(folder.path):
        catalogue.forget(gone)
    left = (f for f in [*known.values(), *outdated.values()] if f.digest not in unembedded)
    return unchanged, changed, {size_and_mtime(file.stamp) for file in left}


def _stamp_now(path: str) -> str:
    try:
        return stamp(os.stat(path))  # noqa: PTH116 - a Path would take longer than the call
    except OSError:
        return ""


def _upgraded(path: Path, file: File) -> File | None:
    """A JPEG's row with its keywords read again. None for a file that must be read whole."""
    from picsense.pictures.keywords import keywords

    with suppress(OSError), path.open("rb") as opened:
        if opened.read(2) == JPEG_START:
            return file._replace(keywords="\n".join(keywords(opened)))
    return None


def _is_gone(path: Path) -> bool:
    try:
        os.lstat(path)
    except (OSError, ValueError) as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError | ValueError)
    return False

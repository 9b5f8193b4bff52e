"""Looks through a folder, and compares what may have changed with its catalogue.

The listing is cut into stretches, each with a signature of its files' names, sizes and times. Only
a stretch whose signature is new costs more than the listing.
"""

import os
from array import array
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from pathlib import Path

import numpy as np
from more_itertools import chunked

from picsense.indexing.catalogue import Catalogue, File, stamp, survives_a_move
from picsense.pictures.folders import Folder, is_empty
from picsense.pictures.reading import DECODING_VERSION
from picsense.pictures.signatures import JPEG_START
from picsense.store.entries import digest
from picsense.store.vectors import VectorCache
from picsense.support import progress

_ROWS_A_COMMIT = 1000
_STRETCH = 2**14  # Files, on average, beyond the least.
_UNSEEN = -1  # No hash is -1.


@dataclass(frozen=True)
class Stretch:
    """The files whose paths come after one path, up to and with another. "" is no bound."""

    after: str
    last: str
    paths: list[str]
    marks: "array[int]"
    """A hash of each one's size and times."""

    @property
    def signature(self) -> str:
        names = "\0".join([str(DECODING_VERSION), self.after, self.last, *self.paths])
        return digest(names.encode(errors="surrogatepass") + self.marks.tobytes()).hex()


@dataclass(frozen=True)
class Scan:
    unchanged: dict[str, File]
    changed: dict[str, str]
    """The stamp of each file that has to be read."""
    departed: set[str]
    """What a move keeps of the stamps of embedded files that are no longer as they were."""


def look_through(folder: Folder) -> list[Stretch]:
    """In the order of their paths. There is always one."""
    folder.reopen()
    listed = [
        (path, hash((s.st_size, s.st_mtime_ns, s.st_ctime_ns)) if s else _UNSEEN)
        for path, s in folder.walk()
    ]
    listed.sort(key=itemgetter(0))
    paths, marks = [*map(itemgetter(0), listed)], array("q", map(itemgetter(1), listed))
    # A stretch ends where a file's own mark says so. A new file then moves no other stretch's ends.
    cuts = [0]
    for place in np.flatnonzero(np.array(marks[:-1]) % _STRETCH == 0).tolist():
        if place - cuts[-1] >= _STRETCH // 4:
            cuts.append(place + 1)
    bounds = ["", *(paths[cut - 1] for cut in cuts[1:]), ""]
    return [
        Stretch(after, last, paths[start:end], marks[start:end])
        for (after, last), (start, end) in zip(
            pairwise(bounds), pairwise([*cuts, len(paths)]), strict=True
        )
    ]


def compare(stretch: Stretch, folder: Folder, catalogue: Catalogue, vectors: VectorCache) -> Scan:
    """The catalogue forgets the files that are gone."""
    known, root = catalogue.files(stretch.after, stretch.last), os.path.join(folder.path, "")  # noqa: PTH118
    unembedded = vectors.missing(file.digest for file in known.values() if file.digest)
    unchanged, changed, earlier = {}, {}, {}
    for path, mark in zip(stretch.paths, stretch.marks, strict=True):
        file, now = known.get(path), "" if mark == _UNSEEN else _stamp_now(root + path)
        if not (file and now and file.stamp == now and file.digest not in unembedded):
            changed[path] = now
        elif file.keywords is None:
            earlier[path] = known.pop(path)
        else:
            unchanged[path] = known.pop(path)

    for paths in chunked(progress.track(earlier, "Upgrading", len(earlier)), _ROWS_A_COMMIT):
        done = {p: file for p in paths if (file := _upgraded(folder.path / p, earlier[p]))}
        catalogue.record(done.items())
        unchanged |= done
        changed |= {path: earlier[path].stamp for path in paths if path not in done}

    # Not all that went unseen is gone. It may be excluded, or on a drive that is not mounted.
    unseen = (path for path in known if path not in changed)
    gone = [path for path in unseen if not folder.excludes(path) and _is_gone(folder.path / path)]
    folder.check()
    if not is_empty(folder.path):
        catalogue.forget(gone)
    left = (f for f in [*known.values(), *earlier.values()] if f.digest not in unembedded)
    return Scan(unchanged, changed, {survives_a_move(file.stamp) for file in left})


def _stamp_now(path: str) -> str:
    try:
        return stamp(os.stat(path))  # noqa: PTH116 - a Path would take longer than the call
    except OSError:
        return ""


def _upgraded(path: Path, file: File) -> File | None:
    """A JPEG's row of the first format lacks only what its header says. Other files are read."""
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

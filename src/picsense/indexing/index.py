"""Keeps a folder's index up to date: scan, embed what changed, and record it."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from more_itertools import chunked, map_reduce

from picsense.errors import InputError
from picsense.indexing.catalogue import Catalogue, File, survives_a_move
from picsense.indexing.contents import Contents
from picsense.indexing.parts import Part
from picsense.indexing.scanning import Stretch, compare, look_through
from picsense.indexing.shelf import Shelf
from picsense.models.embedding import Embedded, Embedder, Unreadable
from picsense.pictures.folders import Folder
from picsense.pictures.reading import Picture
from picsense.store.vectors import VectorCache
from picsense.support import progress
from picsense.support.parallel import in_background

Cluster = Callable[[Path, Sequence[str], Embedder], Iterator[Embedded | Unreadable]]

_ROWS_A_COMMIT = 16


@dataclass
class _Held:
    """What an index has for one encoder."""

    shelf: Shelf
    vectors: VectorCache
    parts: list[Part] | None = None
    contents: Contents | None = None


class Index:
    """A folder's files and their vectors. One thread may update it while others search."""

    shows_scanning = True

    def __init__(self, folder: Folder, stored: bool, scans: bool = True) -> None:
        """Unless it `scans`, an index that was once whole is taken as it is."""
        self.folder, self._scans = folder, scans
        self.catalogue = Catalogue(folder.path, stored)
        self.progress = (0, 0)
        """Files done and files to do, in the running or the last update."""
        self.parts: list[Part] | None = None
        """What is indexed so far. None before the first scan, and after an update that failed."""
        self._held: dict[Embedder, _Held] = {}
        self._signatures: list[str] = []
        self._ahead: Callable[[], list[Stretch]] | None = None
        self._updating, self._loading = threading.Lock(), threading.Lock()

    def look_ahead(self) -> None:
        """Begin the first scan, while the caller reads the question."""
        if self._scans and not (self._held or self._ahead):
            self._ahead = in_background(lambda: look_through(self.folder))

    def contents(self, embedder: Embedder) -> Contents:
        """As of the last update. The first call makes one."""
        self.folder.reopen()
        with self._loading:
            held = self._held_for(embedder)
            if held.parts is None and not self._scans:
                held.parts = [Part(*each) for each in held.shelf.whole(self.folder.patterns)]
            if (contents := self._contents(held)) is None:
                self.update(embedder, ahead=self._ahead)
                contents = self._contents(held)
        if contents is None:
            raise InputError("The cache was cleared meanwhile. Try again.")
        return contents

    def update(
        self,
        embedder: Embedder,
        cluster: Cluster | None = None,
        stop: threading.Event | None = None,
        ahead: Callable[[], list[Stretch]] | None = None,
    ) -> int:
        """Bring the index up to date, and say how many pictures were new to the cache.

        Each vector is stored as it is made, so a kill loses none.
        """
        with self._updating:
            held, self._ahead, new = self._held_for(embedder), None, 0
            try:
                with (
                    progress.bar("Looking through the folder")
                    if self.shows_scanning
                    else nullcontext()
                ):
                    stretches = ahead() if ahead else look_through(self.folder)
                # A stored vector may turn out to be damaged. The second round embeds it again.
                for _ in range(2):
                    new += self._bring_up_to(stretches, embedder, cluster, stop)
                    listed = [part.listed for part in held.parts or () if part.listed]
                    if len(listed) == len(stretches):
                        held.shelf.keep(self.folder.view, listed)
                        break
                    if self.progress[0] < self.progress[1]:
                        break
            except BaseException:
                self.parts = held.parts = None  # Half a folder must not pass for the whole.
                raise
            return new

    def _bring_up_to(
        self,
        stretches: list[Stretch],
        embedder: Embedder,
        cluster: Cluster | None,
        stop: threading.Event | None,
    ) -> int:
        held, new = self._held_for(embedder), set[bytes]()
        changed, moved = self._compare(stretches, held)
        # A moved file's vector is in this machine's cache, so it is not sent to a cluster.
        sent = [path for path in changed if path not in moved] if cluster else []
        kept = [path for path in changed if path in moved or not cluster]
        results = chain(
            embedder.pictures((Picture.found(self.folder, path) for path in kept), keywords=True),
            cluster(self.folder.path.resolve(), sent, embedder) if cluster and sent else (),
        )
        stream = progress.track(zip(kept + sent, results, strict=True), "Indexing", len(changed))
        for batch in chunked(stream, _ROWS_A_COMMIT):
            embedded = [each for _, each in batch if isinstance(each, Embedded)]
            new.update(each.digest for each in embedded if each.is_new)
            if not embedder.is_stored:
                held.vectors.put({each.digest: each.vector for each in embedded})
            done = {path: _file(changed[path][0], result) for path, result in batch}
            self.catalogue.record(done.items())
            for part, paths in map_reduce(done, lambda path: changed[path][1]).items():
                part.add({path: done[path] for path in paths})
            self.progress = (self.progress[0] + len(batch), len(changed))
            if stop and stop.is_set():
                break
        self.folder.check()
        return len(new)

    def _compare(
        self, stretches: list[Stretch], held: _Held
    ) -> tuple[dict[str, tuple[str, Part]], set[str]]:
        """Makes the parts. Gives each file to be read its stamp and part; and those that moved."""
        known, signatures = held.shelf.known(), [stretch.signature for stretch in stretches]
        parts = [Part(signature, known.get(signature)) for signature in signatures]
        changed, departed = dict[str, tuple[str, Part]](), set[str]()
        with progress.bar("Comparing with the index", sum(not p.listed for p in parts)) as reach:
            unknown = [pair for pair in zip(stretches, parts, strict=True) if not pair[1].listed]
            for done, (stretch, part) in enumerate(unknown):
                reach(done)
                scan = compare(stretch, self.folder, self.catalogue, held.vectors)
                part.begin(scan, held.shelf, held.vectors)
                changed |= {path: (stamp, part) for path, stamp in scan.changed.items()}
                departed |= scan.departed
        self.catalogue.restore_encoder()
        if signatures != self._signatures:
            for other in [each for each in self._held.values() if each is not held]:
                other.parts = None
        self.progress = (0, len(changed))
        self.parts = held.parts = parts
        self._signatures = signatures
        return changed, {
            p for p, (stamp, _) in changed.items() if survives_a_move(stamp) in departed
        }

    def _contents(self, held: _Held) -> Contents | None:
        found = [part.block() for part in held.parts or ()]
        blocks = [block for block in found if block is not None]
        if not blocks or len(blocks) < len(found):
            return None
        if held.contents is None or held.contents.blocks != blocks:
            held.contents = Contents(self.folder, blocks)
        return held.contents

    def _held_for(self, embedder: Embedder) -> _Held:
        if embedder not in self._held:
            # An embedder that stores nothing keeps only its latest vectors, and a folder needs all.
            is_stored = embedder.is_stored
            shelf = Shelf(self.folder.path, embedder.fingerprint if is_stored else None)
            held = _Held(shelf, embedder.cache if is_stored else VectorCache(None))
            self._held.setdefault(embedder, held)
        return self._held[embedder]


def _file(stamp: str, result: Embedded | Unreadable) -> File:
    if isinstance(result, Embedded):
        return File(stamp, result.digest, None, "\n".join(result.keywords))
    return File("" if result.may_pass else stamp, None, result.reason)

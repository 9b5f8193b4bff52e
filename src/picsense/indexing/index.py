"""Keeps a folder's index up to date: scan, embed what changed, and record it."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

from more_itertools import chunked, map_reduce

from picsense.errors import InputError
from picsense.indexing.catalogue import Catalogue, File, size_and_mtime
from picsense.indexing.contents import Contents
from picsense.indexing.scanning import Listing, compare, scan
from picsense.indexing.shard_store import ShardBuilder, ShardStore
from picsense.models.embedding import Embedded, Embedder, Unreadable
from picsense.pictures.folders import Folder
from picsense.pictures.reading import Picture
from picsense.pictures.sidecars import is_sidecar, read_sidecar
from picsense.support import progress
from picsense.support.parallel import in_background

Cluster = Callable[[Path, Sequence[str], Embedder], Iterator[Embedded | Unreadable]]

_ROWS_A_COMMIT = 16


class Index:
    """A folder's files and their vectors. One thread may update it while others search.

    It is kept on disk if `stored`. Unless it `scans`, a complete index is used as it was saved.
    """

    shows_scanning = True

    def __init__(self, folder: Folder, stored: bool, scans: bool = True) -> None:
        self.folder, self._scans = folder, scans
        self.catalogue = Catalogue(folder.path, stored)
        self.progress = (0, 0)
        """Files done and files to do, in the running or the last update."""
        self.builders: list[ShardBuilder] = []
        """That update's, one for each shard. Empty before the first, and after one that failed."""
        self._stores: dict[Embedder, ShardStore] = {}
        self._builders: dict[Embedder, list[ShardBuilder]] = {}
        self._contents: dict[Embedder, Contents] = {}
        self._signatures: list[str] = []
        self._early_scan: Callable[[], list[Listing]] | None = None
        self._updating, self._loading = threading.Lock(), threading.Lock()

    def look_ahead(self) -> None:
        """Start the first scan in the background, for `contents` to use."""
        if self._scans and not (self._stores or self._early_scan):
            self._early_scan = in_background(lambda: scan(self.folder))

    def contents(self, embedder: Embedder) -> Contents:
        """The pictures and vectors as of the last update. If there was none, it runs one."""
        self.folder.reopen()
        with self._loading:
            store = self._store(embedder)
            if embedder not in self._builders and not self._scans:
                saved = store.load(self.folder.patterns)
                if all(shard is not None for _, shard in saved):
                    self._builders[embedder] = [ShardBuilder(store, *each) for each in saved]
            if (contents := self._snapshot(embedder)) is None:
                self.update(embedder, early_scan=self._early_scan)
                contents = self._snapshot(embedder)
        if contents is None:
            raise InputError("The cache was cleared meanwhile. Try again.")
        return contents

    def update(
        self,
        embedder: Embedder,
        cluster: Cluster | None = None,
        stop: threading.Event | None = None,
        early_scan: Callable[[], list[Listing]] | None = None,
    ) -> int:
        """Index new and changed files, and return how many pictures were new to the cache.

        Each vector is stored as it is made, so neither `stop` nor a kill loses any.
        """
        with self._updating:
            store, self._early_scan, new = self._store(embedder), None, 0
            bar = progress.bar("Looking through the folder")
            try:
                with bar if self.shows_scanning else nullcontext():
                    listings = early_scan() if early_scan else scan(self.folder)
                # A stored vector may turn out to be damaged. The second round embeds it again.
                for _ in range(2):
                    changed, moved = self._find_changes(listings, embedder)
                    new += self._embed(changed, moved, embedder, cluster, stop)
                    shards = [(b.signature, b.shard) for b in self.builders if b.shard is not None]
                    if len(shards) == len(listings):
                        store.save(self.folder.exclusions, shards)
                        break
                    if self.progress[0] < self.progress[1]:  # It was stopped.
                        break
            except BaseException:
                self.builders = []  # Half a folder must not pass for the whole.
                self._builders.pop(embedder, None)
                raise
            return new

    def _find_changes(
        self, listings: list[Listing], embedder: Embedder
    ) -> tuple[dict[str, tuple[str, ShardBuilder]], set[str]]:
        """Start a builder for each listing, and compare those that are new with the catalogue.

        Returns the stamp and builder of each file to be read, and the paths that were only moved.
        """
        store, signatures = self._store(embedder), [listing.signature for listing in listings]
        saved = dict(store.load())
        builders = [ShardBuilder(store, each, saved.get(each)) for each in signatures]
        stale = [pair for pair in zip(listings, builders, strict=True) if pair[1].shard is None]
        changed, departed = dict[str, tuple[str, ShardBuilder]](), set[str]()
        for listing, builder in progress.track(stale, "Comparing with the index", len(stale)):
            unchanged, stamps, gone = compare(listing, self.folder, self.catalogue, store.vectors)
            builder.awaited = len(unchanged) + len(stamps)
            builder.add(unchanged)
            changed |= {path: (stamp, builder) for path, stamp in stamps.items()}
            departed |= gone
        self.catalogue.restore_encoder()
        # If the folder has changed, what other encoders have of it is out of date.
        others = self._builders if signatures == self._signatures else {}
        self.progress, self._signatures = (0, len(changed)), signatures
        self._builders, self.builders = others | {embedder: builders}, builders
        moved = {path for path, (stamp, _) in changed.items() if size_and_mtime(stamp) in departed}
        return changed, moved

    def _embed(
        self,
        changed: dict[str, tuple[str, ShardBuilder]],
        moved: set[str],
        embedder: Embedder,
        cluster: Cluster | None,
        stop: threading.Event | None,
    ) -> int:
        """Embed and record what `_find_changes` found. Returns how many pictures were new."""
        # A moved file's vector is in this machine's cache, so it is not sent to a cluster.
        sent = [path for path in changed if path not in moved] if cluster else []
        kept = [path for path in changed if path in moved or not cluster]
        results = chain(
            embedder.pictures((Picture.found(self.folder, path) for path in kept), keywords=True),
            cluster(self.folder.path.resolve(), sent, embedder) if cluster and sent else (),
        )
        stream = progress.track(zip(kept + sent, results, strict=True), "Indexing", len(changed))
        new: set[bytes] = set()
        for batch in chunked(stream, _ROWS_A_COMMIT):
            embedded = [each for _, each in batch if isinstance(each, Embedded)]
            new.update(each.digest for each in embedded if each.is_new)
            if not embedder.is_stored:
                self._store(embedder).vectors.put({each.digest: each.vector for each in embedded})
            done = {path: self._file(path, changed[path][0], result) for path, result in batch}
            self.catalogue.record(done.items())
            for builder, paths in map_reduce(done, lambda path: changed[path][1]).items():
                builder.add({path: done[path] for path in paths})
            self.progress = (self.progress[0] + len(batch), len(changed))
            if stop and stop.is_set():
                break
        self.folder.check()
        return len(new)

    def _snapshot(self, embedder: Embedder) -> Contents | None:
        """What is indexed so far. None before an update, or if a vector is missing."""
        found = [builder.snapshot() for builder in self._builders.get(embedder, ())]
        shards = [shard for shard in found if shard is not None]
        if not shards or len(shards) < len(found):
            return None
        if embedder not in self._contents or self._contents[embedder].shards != shards:
            self._contents[embedder] = Contents(self.folder, shards, self._store(embedder))
        return self._contents[embedder]

    def _store(self, embedder: Embedder) -> ShardStore:
        if embedder not in self._stores:
            self._stores.setdefault(embedder, ShardStore(self.folder.path, embedder))
        return self._stores[embedder]

    def _file(self, path: str, stamp: str, result: Embedded | Unreadable) -> File:
        """The catalogue's row for a file that has just been looked at. A sidecar is read here."""
        if isinstance(result, Embedded):
            return File(stamp, result.digest, None, "\n".join(result.keywords))
        if result.is_transient or result.reason or not is_sidecar(path):
            return File("" if result.is_transient else stamp, None, result.reason)
        try:
            return File(stamp, keywords="\n".join(read_sidecar(self.folder.path / path)))
        except OSError:
            return File("")

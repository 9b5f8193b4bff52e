"""An index that follows its folder, and that answers from what is indexed so far."""

import logging
import os
import threading
import time

import watchfiles

from picsense.errors import InputError, PicsenseError
from picsense.indexing.contents import Contents
from picsense.indexing.index import Index
from picsense.models.embedding import Embedder
from picsense.pictures.folders import Folder
from picsense.store.cache import cache_dir
from picsense.store.files import identity

log = logging.getLogger(__name__)

# In seconds. Network drives send no events, so the folder is also looked through unasked.
_RESCAN, _LONGEST_RESCAN, _RETRY = 10, 600, 1
LONGEST_WAIT = 20


class WatchedIndex(Index):
    shows_scanning = False

    def __init__(self, folder: Folder, stored: bool, patience: float = 2) -> None:
        """A question waits for an update that ends within `patience` seconds of its start."""
        super().__init__(folder, stored)
        self._patience = patience
        self.problem: str | None = None
        self._digest: int | None = None
        """A hash of the shards' names after the last update."""
        self._began, self._scan_seconds = time.monotonic(), 0.0
        self._changed = threading.Event()
        self._recent: tuple[Embedder, Contents, float] | None = None
        self._answering = threading.Lock()

    @property
    def pictures(self) -> int:
        """How many are indexed so far."""
        return sum(builder.pictures for builder in self.builders)

    @property
    def indexing(self) -> bool:
        done, to_do = self.progress
        return self.problem is None and (self._digest is None or done < to_do)

    @property
    def revision(self) -> int:
        """Changes whenever an answer might."""
        return hash((self._digest, self.problem, self.indexing and self.progress))

    def follow(self, embedder: Embedder, stop: threading.Event) -> None:
        """Update the index until `stop` is set. A change in the folder restarts a long update."""
        watcher = threading.Thread(target=self._watch, args=[stop], daemon=True)
        watcher.start()
        while not stop.is_set():
            self._changed.clear()
            # A folder that is moved while we read it fails one update, and that is no news.
            problem = self._update(embedder) and self._update(embedder)
            if problem and problem != self.problem:
                log.warning("%s", problem)
            self.problem = problem
            # A large folder is looked through less often, so that most time is the users'.
            rest = min(max(_RESCAN, 20 * self._scan_seconds), _LONGEST_RESCAN)
            self._changed.wait(rest)
        watcher.join()

    def look_ahead(self) -> None:
        """Do nothing: `follow` is scanning already."""

    def contents(self, embedder: Embedder) -> Contents:
        self.folder.reopen()
        self.wait_for_a_start()
        with self._answering:
            # While pictures stream in, loading them all again must not take over.
            began = time.monotonic()
            if self.indexing and self._recent and self._recent[0] is embedder:  # noqa: SIM102
                if began < self._recent[2]:
                    return self._recent[1]
            self._recent = None
            contents = super().contents(embedder)
            now = time.monotonic()
            self._recent = embedder, contents, now + 10 * (now - began)
            return contents

    def wait_for_a_start(self) -> None:
        """Wait for a short update to end, or for the first pictures of a long one."""
        deadline = time.monotonic() + LONGEST_WAIT
        while not self.builders or self.indexing:
            if self.pictures and time.monotonic() > self._began + self._patience:
                return
            if self.problem or time.monotonic() > deadline:
                raise InputError(
                    self.problem or "The folder is still being indexed. Try again soon."
                )
            time.sleep(0.02)

    def _update(self, embedder: Embedder) -> str | None:
        """Update the index once. Returns a message if that failed."""
        began = time.monotonic()
        if not self.indexing:
            self._began = began
        try:
            self.update(embedder, stop=self._changed)
        except (PicsenseError, MemoryError) as error:
            return str(error) or "There is not enough memory to index the folder."
        if self.progress == (0, 0):
            self._scan_seconds = time.monotonic() - began
        self._digest = hash(tuple(b.shard.name for b in self.builders if b.shard is not None))
        return None

    def _watch(self, stop: threading.Event) -> None:
        root = os.path.realpath(self.folder.path)
        while not stop.is_set():
            try:
                self._pass_on_events(root, stop)
                stop.wait(_RETRY / 10)
            except (OSError, RuntimeError):  # It is gone, or the system has no watches left.
                stop.wait(_LONGEST_RESCAN if os.path.isdir(root) else _RETRY)  # noqa: PTH112
            self._changed.set()
        self._changed.set()

    def _pass_on_events(self, root: str, stop: threading.Event) -> None:
        """Signal each change under `root`, until the folder is removed or replaced."""
        watched, cache = identity(root), os.path.realpath(cache_dir()) + os.sep

        def matters(change: watchfiles.Change, path: str) -> bool:
            return f"{os.sep}." not in path[len(root) :] and not path.startswith(cache)

        for changes in watchfiles.watch(
            root,
            watch_filter=matters,
            stop_event=stop,
            rust_timeout=1000,
            yield_on_timeout=True,
            ignore_permission_denied=True,
            # On WSL it would poll every file three times a second. `follow` rescans in any case.
            force_polling=False,
        ):
            if identity(root) != watched or (watchfiles.Change.deleted, root) in changes:
                return
            if changes:
                self._changed.set()
                stop.wait(5 * self._scan_seconds)

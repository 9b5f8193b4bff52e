"""A folder of pictures, indexed as needed and searched exactly."""

import os
import threading
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from picsense import progress
from picsense.embedding import Embedded, Embedder, Unreadable
from picsense.errors import InputError, require_extra
from picsense.library.catalogue import Catalogue, File, stamp, survives_a_move
from picsense.methods import Candidates
from picsense.models.hub import plain_name
from picsense.parallel import batched
from picsense.ranker import Ranker, default_ranker, nothing_readable
from picsense.results import Ranking, Skipped
from picsense.settings import DEFAULT
from picsense.sources import Picture, walk
from picsense.storage import StrPath
from picsense.toolbox import Toolbox

if TYPE_CHECKING:
    from PIL.Image import Image

_ROWS_A_COMMIT = 16


@dataclass(frozen=True)
class IndexReport:
    pictures: int
    embedded: int
    """How many were new to the cache."""
    skipped: list[Skipped]
    model: str
    precision: str

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Contents:
    """What is indexed, in memory."""

    folder: Path
    relative_paths: list[str]
    candidates: Candidates
    skipped: list[Skipped]

    def path(self, place: int) -> str:
        return str(self.folder / self.relative_paths[place])

    @cached_property
    def place_of_digest(self) -> dict[bytes, int]:
        return {key: place for place, key in enumerate(self.candidates.digests)}

    def digest_of(self, path: str) -> bytes | None:
        """For a path as results give it."""
        relative = os.path.relpath(path, self.folder)
        # They are in the catalogue's order, which is that of their bytes.
        place = bisect_left(self.relative_paths, os.fsencode(relative), key=os.fsencode)
        is_there = self.relative_paths[place : place + 1] == [relative]
        return self.candidates.digests[place] if is_there else None


class Library:
    """Indexes on first use, and keeps the vectors in memory. Call `index` to see later changes.

    With `outside` false, nothing that a link leads to outside the folder is read.
    """

    def __init__(self, folder: StrPath, ranker: Ranker | None = None, outside: bool = True) -> None:
        self.folder, self.outside = Path(folder), outside
        if not os.fspath(folder) or not self.folder.is_dir():
            raise InputError(f"{os.fspath(folder)!r} is not a folder. Name a folder of pictures.")
        ranker = ranker or default_ranker()
        self._catalogue = Catalogue(self.folder, stored=ranker.cache)
        self.ranker = _with_indexed_encoder(ranker, self._catalogue.encoder())
        self.progress = (0, 0)
        """Files done and files to do, in the running or the last update."""
        self._is_scanned = False
        self._changes = 0
        self._loaded: dict[Embedder, tuple[int, Contents]] = {}
        self._updating, self._loading = threading.Lock(), threading.Lock()

    def index(self, cluster: str | None = None, lang: str = "en") -> IndexReport:
        """Embed what is new or changed. The index keeps this library's model from now on."""
        if cluster:
            require_extra("cluster", "Indexing on a cluster")
        embedder = self.ranker.tools(lang).embedder
        self._keep(embedder)
        return self.update(embedder, cluster)

    def search(
        self,
        word: str,
        phrase: str,
        *,
        top: int = 10,
        lang: str = "en",
        sense: str | None = None,
        means: str | None = None,
        method: str | None = None,
    ) -> Ranking:
        """Scores as `Ranker.rank` does. Probabilities are shares of the whole folder."""
        if top < 1:
            raise InputError("top must be at least 1.")
        ranker = self.ranker.using(method=method) if method else self.ranker
        question = ranker.question(word, phrase, lang, sense, means)
        tools = ranker.tools(lang)
        if "classifier" in tools.method.uses and tools.settings.classifier is not None:
            raise InputError(
                "A classifier would have to read every picture in the folder for each search. "
                "Use --classifier none."
            )
        scorer = tools.method.prepare(question, tools)
        contents = self.contents(tools)
        scores = scorer(contents.candidates)
        return Ranking.of(question, scores, contents.path, contents.skipped, tools.record(), top)

    def contents(self, tools: Toolbox) -> Contents:
        """What is indexed so far, if another thread is indexing. Otherwise, everything."""
        embedder = tools.embedder
        if not self._is_scanned:
            self.update(embedder)
        with self._loading:
            if self._loaded.get(embedder, (None,))[0] != self._changes:
                self._loaded.clear()  # A million vectors must not be held twice.
                changes, contents = self._changes, self._load(embedder)
                if contents is None:  # Another encoder's index, or a damaged vector.
                    self.update(embedder)
                    changes, contents = self._changes, self._load(embedder)
                if contents is None:
                    raise InputError("The cache was cleared meanwhile. Try again.")
                self._loaded[embedder] = changes, contents
            contents = self._loaded[embedder][1]
        if not contents.relative_paths:
            if self._updating.locked():
                raise InputError("The first pictures are being indexed. Try again in a moment.")
            raise nothing_readable(contents.skipped)
        return contents

    def update(self, embedder: Embedder, cluster: str | None = None) -> IndexReport:
        """Bring the index up to date. Each vector is stored as it is made, so a kill loses none."""
        with self._updating:
            if self._catalogue.encoder() is None:
                self._keep(embedder)
            files, changed, moved = self._scan(embedder)
            self._is_scanned = True
            self.progress = (0, len(changed))
            # A moved file's vector is in this machine's cache, so it is not sent to a cluster.
            sent = [path for path in changed if path not in moved] if cluster else []
            kept = [path for path in changed if path in moved or not cluster]
            results = chain(
                embedder.pictures(map(self._picture, kept)),
                self._on_cluster(cluster, sent, embedder),
            )
            pairs = progress.track(zip(kept + sent, results, strict=True), "Indexing", len(changed))
            new = set()
            for batch in batched(pairs, _ROWS_A_COMMIT):
                for path, result in batch:
                    files[path] = _file(changed[path], result)
                    if isinstance(result, Embedded) and result.is_new:
                        new.add(result.digest)
                self._catalogue.record((path, files[path]) for path, _ in batch)
                self.progress = (self.progress[0] + len(batch), len(changed))
                self._changes += 1
        pictures = sum(file.digest is not None for file in files.values())
        encoder = embedder.encoder
        return IndexReport(
            pictures, len(new), self._skipped(files), encoder.name, encoder.precision
        )

    def _scan(self, embedder: Embedder) -> tuple[dict[str, File], dict[str, str], set[str]]:
        """The unchanged files; the stamps of the others; and which of those look merely moved."""
        with progress.bar("Looking through the folder"):
            known = self._catalogue.files()
            unembedded = embedder.cache.missing(f.digest for f in known.values() if f.digest)
            unchanged, changed = {}, {}
            for path, status in walk(self.folder, self.outside):
                file, now = known.get(path), stamp(status) if status else ""
                if file and now and file.stamp == now and file.digest not in unembedded:
                    unchanged[path] = known.pop(path)
                else:
                    changed[path] = now
        if known:  # What is left is gone or out of date.
            self._catalogue.forget(known)
            self._changes += 1
        before = {survives_a_move(f.stamp) for f in known.values() if f.digest not in unembedded}
        moved = {path for path, now in changed.items() if survives_a_move(now) in before}
        return unchanged, changed, moved

    def _on_cluster(
        self, address: str | None, paths: Sequence[str], embedder: Embedder
    ) -> Iterator[Embedded | Unreadable]:
        if address and paths:
            from picsense.library.cluster import embed

            yield from embed(address, self.folder.resolve(), paths, embedder, self.ranker)

    def _load(self, embedder: Embedder) -> Contents | None:
        files = self._catalogue.files()
        paths = [path for path, file in files.items() if file.digest]
        digests = [file.digest for file in files.values() if file.digest]
        skipped = self._skipped(files)
        del files
        vectors = np.zeros((len(paths), 0), np.int16)
        places = sorted(range(len(paths)), key=digests.__getitem__)  # The cache's own order.
        for some in batched(places, 4096):
            found = dict(embedder.cache.get(digests[place] for place in some))
            if any(digests[place] not in found for place in some):
                return None
            rows = np.array([found[digests[place]] for place in some])
            vectors = vectors if vectors.size else np.empty((len(paths), rows.shape[1]), np.int16)
            vectors[some] = rows

        def image(place: int) -> "Image":
            return self._picture(paths[place]).read().pixels(None)

        return Contents(self.folder, paths, Candidates(vectors, digests, image), skipped)

    def _keep(self, embedder: Embedder) -> None:
        if model := embedder.encoder.pinned:
            self._catalogue.keep_encoder(model, embedder.encoder.precision)

    def _picture(self, path: str) -> Picture:
        return Picture(path, self.folder / path, in_folder=True)

    def _skipped(self, files: dict[str, File]) -> list[Skipped]:
        reasons = sorted((path, file.reason) for path, file in files.items() if file.reason)
        return [Skipped(str(self.folder / path), reason) for path, reason in reasons]


def _file(stamp: str, result: Embedded | Unreadable) -> File:
    if isinstance(result, Embedded):
        return File(stamp, result.digest)
    return File("" if result.may_pass else stamp, None, result.reason)


def _with_indexed_encoder(ranker: Ranker, indexed: tuple[str, str] | None) -> Ranker:
    """An index keeps its model and precision unless the caller names others."""
    if indexed is None or ranker.paper or not isinstance(ranker.model, str):
        return ranker
    model, precision = indexed
    if ranker.model != DEFAULT and (
        "@" in ranker.model or plain_name(ranker.model) != plain_name(model)
    ):
        return ranker
    return ranker.using(model=model, precision=ranker.precision or precision)

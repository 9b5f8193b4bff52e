"""The pictures that a task chooses from: folders and symbol sets, with their indexes."""

import operator
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from more_itertools import unique_everseen

from picsense.errors import InputError, require_extra
from picsense.indexing.collection import Collection
from picsense.indexing.contents import Contents
from picsense.indexing.index import Index
from picsense.loading import Models
from picsense.models.devices import EIGHT_BITS
from picsense.models.embedding import Embedder
from picsense.models.roles import Encoder
from picsense.pictures.credit import Credit
from picsense.pictures.folders import Folder, Patterns
from picsense.pictures.reading import Picture
from picsense.protocol import Question, Scorer
from picsense.ranker import Ranker, default_ranker
from picsense.results import Ranking, Skipped, nothing_readable
from picsense.store.files import StrPath
from picsense.support import blas, options
from picsense.support.records import Record
from picsense.symbols import mulberry

Folders = StrPath | Iterable[StrPath] | None


@dataclass(frozen=True)
class IndexReport(Record):
    pictures: int
    embedded: int
    """How many were new to the cache."""
    skipped: list[Skipped]
    model: str
    precision: str


class Gallery:
    """Opens the folders and sets, and keeps their indexes. Its arguments are a `Library`'s."""

    served = False
    """Whether it answers strangers, who must learn nothing of files outside the index."""

    def __init__(
        self,
        folder: Folders = None,
        ranker: Ranker | None = None,
        *,
        exclude: Patterns = (),
        symbols: bool = False,
        names: bool = True,
        scan: bool = True,
    ) -> None:
        for name, value in {"symbols": symbols, "names": names, "scan": scan}.items():
            options.check_type(name, value, [bool])
        ranker = ranker or default_ranker()
        stored, self.names = ranker.settings.cache, names
        exclude = list(exclude) if isinstance(exclude, Iterator) else exclude
        opened = [self._open(each, exclude, stored, scan) for each in _listed(folder)]
        self.own = list(unique_everseen(opened, lambda index: index.folder.path.resolve()))
        """The user's folders' indexes."""
        self.indexes = list(self.own)
        if symbols or not self.own:
            self.indexes.append(Index(Folder(mulberry.folder(), exclude), stored, scan))
        self.folders = [index.folder.path for index in self.indexes]
        self.files, self.folder = self.indexes[0], self.folders[0]
        # The symbols keep no model: they are searched with that of any folder beside them.
        self._kept = {index: index.catalogue.encoder() for index in self.own}
        self.ranker = ranker.using(indexed=next(filter(None, self._kept.values()), None))
        self._collection: Collection | None = None

    @property
    def has_symbols(self) -> bool:
        return len(self.indexes) > len(self.own)

    def index(self, cluster: str | None = None) -> IndexReport:
        """Embed what is new or changed. The index keeps this gallery's model from now on."""
        elsewhere = None
        if cluster:
            require_extra("cluster", "Indexing on a cluster")
            from picsense.indexing.cluster import embed

            elsewhere = partial(embed, cluster, self.ranker.settings.paper)
        tools, new, folders = self.ranker.tools(), 0, []
        for index in self.indexes:
            embedder, is_own = self.embedder_of(index, tools), index in self.own
            if is_own:
                self._keep(embedder.encoder, [index])
            new += index.update(embedder, elsewhere if is_own else None)
            folders.append(index.contents(embedder))
        pictures = sum(len(folder.relative_paths) for folder in folders)
        skipped = [each for folder in folders for each in folder.skipped]
        return IndexReport(pictures, new, skipped, tools.encoder.name, tools.encoder.precision)

    @blas.on_one_thread()
    def answer(
        self,
        question: Question,
        top: int,
        ranker: Ranker,
        offset: int = 0,
        unwanted: Sequence[Scorer] = (),
    ) -> Ranking:
        """The best `top` pictures for a question, after the first `offset`."""
        tools = ranker.tools(question.lang)
        if top < 1 or offset < 0:
            raise InputError("top must be at least 1." if top < 1 else "offset must be at least 0.")
        if "classifier" in ranker.method.uses and tools.settings.classifier is not None:
            raise InputError(
                "A classifier would have to read every picture in the folder for each search. "
                "Use --classifier none."
            )
        question = replace(question, expects_pixels=bool(self.own) or not self.names)
        scorer, settings = ranker.method.prepare(question, tools), ranker.record(question.lang)
        page = slice(offset, offset + top)
        return self.collection(tools).search(question, scorer, settings, page, self.names, unwanted)

    def name_of(self, picture: StrPath) -> str:
        """Its path within its folder, which still holds after a move; or else its whole path."""
        path = Path(os.path.abspath(picture))  # noqa: PTH100 - links stay as they are
        for number, folder in enumerate(self.folders):
            if path.is_relative_to(root := os.path.abspath(folder)):  # noqa: PTH100
                name = path.relative_to(root)
                # The name is looked for in each folder in turn, so none before may have it.
                if not any(os.path.lexists(each / name) for each in self.folders[:number]):
                    return name.as_posix()
        return str(path)

    def credit_of(self, picture: StrPath) -> Credit | None:
        """What its licence asks to be said, if it is one of the built-in symbols or a copy."""
        with suppress(InputError):
            return mulberry.credit(Picture(os.fspath(picture), Path(picture)).read().digest)
        return None

    def collection(self, tools: Models) -> Collection:
        """All the folders' pictures."""
        folders, held = self._load(self.indexes, tools), self._collection
        if held is None or not all(map(operator.is_, folders, held.folders)):
            held = self._collection = Collection(folders)
        return held

    def contents(self, tools: Models) -> Contents:
        """For work on one folder: the user's, or else the symbols."""
        if len(self.own) > 1:
            raise InputError("Only a search, cards or a story can take several folders. Name one.")
        [contents] = self._load([self.files], tools)
        if not contents.relative_paths:
            raise nothing_readable(contents.skipped)
        return contents

    def embedder_of(self, index: Index, tools: Models) -> Embedder:
        """A model's 8-bit vectors can stand side by side, so each folder keeps the kind it has."""
        model, precision = self._kept.get(index) or (None, None)
        is_other_kind = {precision, tools.encoder.precision} == set(EIGHT_BITS)
        if is_other_kind and model == tools.encoder.pinned and not self.ranker.settings.precision:
            return self.ranker.using(model=model, precision=precision).tools().embedder
        return tools.embedder

    def _load(self, indexes: list[Index], tools: Models) -> list[Contents]:
        # A model that came with a method or its paper must not become the folder's own.
        is_own = tools.settings.model == self.ranker.settings.filled({}).model
        if is_own and not tools.settings.paper:
            self._keep(tools.encoder, [index for index in self.own if not self._kept[index]])
        return [index.contents(self.embedder_of(index, tools)) for index in indexes]

    def _open(self, folder: StrPath, exclude: Patterns, stored: bool, scan: bool) -> Index:
        return Index(Folder(folder, exclude), stored, scan)

    def _keep(self, encoder: Encoder, indexes: list[Index]) -> None:
        if encoder.pinned:
            for index in indexes:
                self._kept[index] = encoder.pinned, encoder.precision
                index.catalogue.keep_encoder(encoder.pinned, encoder.precision)


def _listed(folder: Folders) -> list[Any]:
    if folder is None:
        return []
    is_one = isinstance(folder, str | bytes) or not isinstance(folder, Iterable)
    return [folder] if is_one else list(folder)  # type: ignore[arg-type]

"""The pictures that a task chooses from: folders and symbol sets, with their indexes."""

import copy
import operator
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from more_itertools import unique_everseen

from picsense.errors import InputError, require_extra
from picsense.indexing.collection import Collection
from picsense.indexing.contents import Contents
from picsense.indexing.index import Index
from picsense.indexing.pictograms import Pictograms, refuse
from picsense.loading import Models
from picsense.matching import prepare_index
from picsense.models.devices import EIGHT_BITS
from picsense.models.embedding import Embedder
from picsense.models.roles import Encoder
from picsense.pictures.credit import Credit
from picsense.pictures.folders import Folder, Patterns
from picsense.protocol import Question, Scorer
from picsense.ranker import Ranker, default_ranker
from picsense.results import Ranking, Skipped, nothing_readable
from picsense.store.files import StrPath
from picsense.support import blas, options
from picsense.support.parallel import Lazy
from picsense.support.records import Record
from picsense.support.timing import timed
from picsense.symbols import arasaac, mulberry, sets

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
        symbol_set: sets.SetNames = None,
        names: bool = True,
        scan: bool = True,
    ) -> None:
        for name, value in {"symbols": symbols, "names": names, "scan": scan}.items():
            options.check_type(name, value, [bool])
        ranker = ranker or default_ranker()
        named, stored, self.names = sets.named(symbol_set), ranker.settings.cache, names
        exclude = list(exclude) if isinstance(exclude, Iterator) else exclude
        opened = [self._open(each, exclude, stored, scan) for each in _listed(folder)]
        self.own = list(unique_everseen(opened, lambda index: index.folder.path.resolve()))
        """The user's folders' indexes."""
        self.sets = named or ([sets.MULBERRY] if symbols or not self.own else [])
        """The symbol sets that are searched after those folders."""
        self._mulberry = Lazy(lambda: Index(Folder(mulberry.folder(), exclude), stored, scan))
        self._pictograms = Lazy(Pictograms)
        if sets.MULBERRY in self.sets:
            self._mulberry()
        # The symbols keep no model: they are searched with that of any folder beside them.
        self._kept = {index: index.catalogue.encoder() for index in self.own}
        self.ranker = ranker.using(indexed=next(filter(None, self._kept.values()), None))
        self._collections: dict[tuple[str, ...], Collection] = {}

    @property
    def indexes(self) -> list[Index]:
        """Those of the user's folders, and Mulberry's if it is open. ARASAAC needs none."""
        return self.own + self._mulberry.made

    @property
    def folders(self) -> list[Path]:
        """Where a picture's name is looked for, in turn."""
        return [index.folder.path for index in self.indexes]

    @property
    def folder(self) -> Path:
        """The user's first, or else the symbols'."""
        return next(iter(self.folders), arasaac.folder())

    def with_sets(self, symbol_set: sets.SetNames) -> Self:
        """A copy that searches these sets after the same folders, and shares their indexes."""
        other = copy.copy(self)
        other.sets = sets.named(symbol_set) or self.sets
        return other

    @timed("Indexing")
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
            folders.append(contents := index.contents(embedder))
            if is_own and contents.relative_paths and self.ranker.method.name == "sense":
                prepare_index(contents.candidates, tools)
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
        if sets.ARASAAC in self.sets and ranker.method.name != "sense":
            refuse()
        question = replace(question, expects_pixels=bool(self.own) or not self.names)
        scorer, settings = ranker.method.prepare(question, tools), ranker.record(question.lang)
        page = slice(offset, offset + top)
        return self.collection(tools).search(question, scorer, settings, page, self.names, unwanted)

    def name_of(self, picture: StrPath) -> str:
        """Its path within its folder, which still holds after a move; or else its whole path."""
        path = Path(os.path.abspath(picture))  # noqa: PTH100 - links stay as they are
        if arasaac.digest_of(path):
            return path.name
        for number, folder in enumerate(self.folders):
            if path.is_relative_to(root := os.path.abspath(folder)):  # noqa: PTH100
                name = path.relative_to(root)
                # The name is looked for in each folder in turn, so none before may have it.
                if not any(os.path.lexists(each / name) for each in self.folders[:number]):
                    return name.as_posix()
        return str(path)

    def credit_of(self, picture: StrPath) -> Credit | None:
        """What its licence asks to be said, if it is one of the built-in symbols or a copy."""
        return sets.credit(os.fspath(picture))

    def fetch(self, paths: Iterable[str | None]) -> None:
        """Call it with the pictures that are to be shown: a pictogram has no file until then."""
        arasaac.fetch(paths)

    def digest_of(self, path: str) -> bytes | None:
        """The hash of an indexed picture or a pictogram, whichever sets are searched."""
        if found := arasaac.digest_of(path):
            return found
        folders = self._load(self.indexes, self.ranker.tools())
        return next(filter(None, (folder.digest_of(path) for folder in folders)), None)

    def path_of(self, digest: bytes) -> str | None:
        """The reverse of `digest_of`."""
        if (found := arasaac.path_of(digest)) or not self.indexes:
            return found
        on_disk = [sets.MULBERRY] if self._mulberry.made else []
        return self._joined(self.ranker.tools(), on_disk).path_of(digest)

    def collection(self, tools: Models) -> Collection:
        """All the pictures that are searched."""
        return self._joined(tools, self.sets)

    def version(self, tools: Models) -> object | None:
        """A value that changes with the pictures that are searched. None while that is unknown."""
        folders = [each.version for each in self.collection(tools).folders]
        kinds = [self.embedder_of(index, tools).fingerprint for index in self.indexes]
        return None if None in folders else (folders, kinds, self.names)

    def contents(self, tools: Models) -> Contents:
        """For work on one folder: the user's, or else the symbols."""
        if len(self.own) > 1:
            raise InputError("Only a search, cards or a story can take several folders. Name one.")
        if not self.own and sets.MULBERRY not in self.sets:
            refuse()
        [contents] = self._load(self.own or [self._mulberry()], tools)
        if not contents.relative_paths:
            raise nothing_readable(contents.skipped)
        return contents

    def embedder_of(self, index: Index, tools: Models) -> Embedder:
        """A model's 8-bit vectors can stand side by side, so each folder keeps the kind it has."""
        model, precision = self._kept.get(index) or (None, None)
        is_other_kind = {precision, tools.encoder.precision} == set(EIGHT_BITS)
        if is_other_kind and model == tools.encoder.pinned and not self.ranker.settings.precision:
            assert model
            return self.ranker.using(model=model, precision=precision).tools().embedder
        return tools.embedder

    def _joined(self, tools: Models, names: list[str]) -> Collection:
        """The user's folders, and then these sets."""
        folders: list[Contents | Pictograms] = [*self._load(self.own, tools)]
        for name in names:
            is_remote = name == sets.ARASAAC
            folders += [self._pictograms()] if is_remote else self._load([self._mulberry()], tools)
        held = self._collections.get(tuple(names))
        if held is None or not all(map(operator.is_, folders, held.folders)):
            held = self._collections[tuple(names)] = Collection(folders)
        return held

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

"""The served pictures: kept indexed in the background, and shown only as thumbnails."""

import copy
import logging
import os
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

from picsense.errors import InputError, PicsenseError
from picsense.indexing.gallery import Folders, Gallery
from picsense.pictures.folders import Folder, Patterns, is_inside
from picsense.pictures.names import read_name
from picsense.pictures.reading import Picture
from picsense.ranker import Ranker
from picsense.store.files import StrPath
from picsense.symbols import arasaac, drawings, sets
from picsense.tasks import chosen
from picsense.tasks.search import search
from picsense.web.watching import LONGEST_WAIT, WatchedIndex

log = logging.getLogger(__name__)

_THUMBNAILS = "/api/thumbnails/"


class ServedGallery(Gallery):
    """It follows no link out of a folder, and searches what is indexed so far."""

    served = True

    def __init__(self, folders: Folders, ranker: Ranker, **options: Any) -> None:
        super().__init__(folders, ranker, **options)
        if opened := self._mulberry.made:  # Their vectors ship, so they are worth a wait.
            opened[0] = WatchedIndex(opened[0].folder, self.ranker.settings.cache, LONGEST_WAIT)
        self.watched = [each for each in self.indexes if isinstance(each, WatchedIndex)]

    def _open(self, folder: StrPath, exclude: Patterns, stored: bool, scan: bool) -> WatchedIndex:
        return WatchedIndex(Folder(folder, exclude, outside=False), stored)


class ServedFolder:
    """One folder, several, or none and so the symbols, which are fetched in the background."""

    def __init__(self, folders: Folders, ranker: Ranker, **options: Any) -> None:
        self._open = partial(ServedGallery, folders, ranker, **options)
        self._gallery = self._open() if folders else None
        self._sets = (
            self._gallery.sets
            if self._gallery
            else sets.named(options.get("symbol_set")) or [sets.MULBERRY]
        )
        self._opened = threading.Event()
        self.ranker = self._gallery.ranker if self._gallery else ranker
        self.unavailable: str | None = None
        """Why the symbols could not be had."""

    @property
    def gallery(self) -> ServedGallery:
        if self._gallery is None:
            self._opened.wait(LONGEST_WAIT)
        if self._gallery is None:
            raise InputError(self.unavailable or "The symbols are being fetched. Try again soon.")
        return self._gallery

    def with_sets(self, names: list[str]) -> Self:
        """The same folders, followed by these symbol sets in place of the server's own."""
        other = copy.copy(self)
        other._sets = names
        if self._gallery:
            other._gallery = self._gallery.with_sets(names)
        elif sets.MULBERRY not in names:  # It is not there yet, and another set need not wait.
            other._gallery, other.unavailable = self._open(symbol_set=names), None
        return other

    def keep_indexed(self, stop: threading.Event) -> None:
        try:
            self._gallery = self._gallery or self._open()
        except PicsenseError as error:
            self.unavailable = str(error)
            log.warning("%s Until then, only uploaded pictures can be ranked.", error)
            return
        finally:
            self._opened.set()
        gallery, tools = self.gallery, self.ranker.tools()
        threads = [
            threading.Thread(target=index.follow, args=[gallery.embedder_of(index, tools), stop])
            for index in gallery.watched
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    def status(self) -> dict[str, Any] | None:
        if self.unavailable:
            return None
        indexes, own = (self._gallery.watched, self._gallery.own) if self._gallery else ([], [])
        folders = [index.folder.path.resolve().name for index in own]
        searched = [index for index in indexes if index in own or sets.MULBERRY in self._sets]
        pictograms = arasaac.count() if sets.ARASAAC in self._sets else 0
        return {
            "name": ", ".join([*folders, *(sets.TITLES[name] for name in self._sets)]),
            "folders": folders,
            "symbols": bool(self._sets),
            "symbol_sets": self._sets,
            "pictures": sum(index.pictures for index in searched) + pictograms,
            "indexing": not self._gallery or any(index.indexing for index in indexes),
            "done": sum(index.progress[0] for index in indexes if index.indexing),
            "to_do": sum(index.progress[1] for index in indexes if index.indexing),
            "problem": next(filter(None, (index.problem for index in indexes)), None),
            "revision": str(hash((*self._sets, *(index.revision for index in indexes)))),
        }

    def is_partial(self) -> bool:
        """Ask before the work, since the index may be whole by its end."""
        for index in self.gallery.watched:
            index.wait_for_a_start()
        return any(index.indexing for index in self.gallery.watched)

    def search(self, **query: Any) -> dict[str, Any]:
        indexing = self.is_partial()
        result = search(folder=self.gallery, **query).to_dict()
        self.describe(result["pictures"])
        return result | {"indexing": indexing}

    def describe(self, results: Iterable[dict[str, Any]]) -> None:
        for result in results:
            result.update(self.described(result["path"]))

    def described(self, path: str) -> dict[str, Any]:
        credit = sets.credit(path, digest) if (digest := self.gallery.digest_of(path)) else None
        return {
            "path": path,
            "name": self.gallery.name_of(path),
            "caption": credit and _caption(path),
            "location": os.path.abspath(path),  # noqa: PTH100 - links stay as the user has them
            "thumbnail": self.thumbnail_address(path),
            "credit": credit and credit.to_dict(),
        }

    def find(self, name: str) -> str | None:
        """An indexed picture, by its path or its name."""
        return chosen.indexed(name, self.gallery)

    def thumbnail_address(self, path: str) -> str | None:
        digest = path and self.gallery.digest_of(path)
        return f"{_THUMBNAILS}{digest.hex()}" if digest else None

    def thumbnail(self, key: str, side: int) -> bytes | None:
        with suppress(ValueError):
            path = self.gallery.path_of(bytes.fromhex(key))
            if path and (data := self.read(path, _THUMBNAILS + key)):
                return drawings.thumbnail(data, side)
        return None

    def read(self, path: str, thumbnail: str) -> bytes | None:
        """An indexed file's bytes, if they are still those that the thumbnail showed."""
        if self.thumbnail_address(path) != thumbnail:
            return None
        if arasaac.digest_of(path):  # Its address holds its id, and not its content.
            self.gallery.fetch([path])
            return Path(path).read_bytes()
        with suppress(InputError):
            self.check_inside([path])
            data = Picture(path, Path(path)).data()
            if thumbnail.endswith(Picture(path, data).read().digest.hex()):
                return data
        return None

    def check_inside(self, paths: Iterable[str | None]) -> None:
        """An indexed file may since have been replaced by a link that leads out."""
        roots = [folder.resolve() for folder in (*self.gallery.folders, arasaac.folder())]
        if not all(any(is_inside(path, root) for root in roots) for path in paths if path):
            raise InputError("A picture has left the folder. Try again in a moment.")


def _caption(path: str) -> str:
    """A symbol's name as words: "to watch" for `watch_,_to_2.svg`."""
    name = read_name(Path(path).name.partition(".")[0])
    return "to " * bool(name.is_verb) + name.words

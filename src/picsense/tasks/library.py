"""Folders that stay open between calls."""

import gc
from collections.abc import Iterable
from typing import Self, Unpack

import numpy as np

from picsense.errors import InputError
from picsense.indexing.gallery import Folders, Gallery, IndexReport
from picsense.indexing.pictograms import Pictograms, refuse
from picsense.keywords import IndexKeywords
from picsense.pictures.folders import Patterns
from picsense.pictures.sources import PictureLike
from picsense.ranker import Ranker
from picsense.results import Ranking, Skipped
from picsense.support.vectors import Floats, unpack
from picsense.symbols.sets import SetNames
from picsense.tasks.opening import opened
from picsense.tasks.search import search


class Library:
    """Indexes on first use, and keeps the index open. Call `index` to see later changes.

    `folder` is one, or several in order of preference. The built-in symbols follow them if
    `symbols` is true or there is none: Mulberry's, or else the set or sets that `symbol_set` names.
    `exclude` has patterns, as in .gitignore, of what to leave out.
    With `names=False`, what the pictures are called does not count. With `scan=False`, a
    folder that has been indexed is not looked through for changes.
    """

    def __init__(
        self,
        folder: Folders = None,
        ranker: Ranker | None = None,
        *,
        exclude: Patterns = (),
        symbols: bool = False,
        symbol_set: SetNames = None,
        names: bool = True,
        scan: bool = True,
    ) -> None:
        self._gallery: Gallery | None = Gallery(
            folder,
            ranker,
            exclude=exclude,
            symbols=symbols,
            symbol_set=symbol_set,
            names=names,
            scan=scan,
        )
        self.ranker, self.folder = self.gallery.ranker, self.gallery.folder

    @property
    def gallery(self) -> Gallery:
        if self._gallery is None:
            raise InputError("This Library is closed. Open a new one.")
        return self._gallery

    def close(self) -> None:
        """Free the indexes and their files. The models are `ranker`'s, which others may share."""
        self._gallery = None
        gc.collect()  # An index's parts refer to one another.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def index(self, cluster: str | None = None) -> IndexReport:
        """Embed what is new or changed. The index keeps this library's model from now on."""
        return self.gallery.index(cluster)

    def skipped(self, lang: str | None = None) -> list[Skipped]:
        """The files that could not be read."""
        return self.gallery.collection(self.ranker.tools(lang)).skipped

    def vectors(self) -> tuple[list[str], Floats]:
        """The pictures' paths, and a row of unit length for each."""
        folders = [
            f for f in self.gallery.collection(self.ranker.tools()).folders if f.relative_paths
        ]
        if any(isinstance(each, Pictograms) for each in folders):
            refuse()
        paths = [str(each.folder / path) for each in folders for path in each.relative_paths]
        return paths, unpack(np.concatenate([each.candidates.vectors[:] for each in folders]))

    def search(
        self,
        word: str = "",
        phrase: str = "",
        *,
        like: "PictureLike | None" = None,
        without: str | Iterable[str] = (),
        top: int = 10,
        offset: int = 0,
        lang: str | None = None,
        sense: str | None = None,
        means: str | None = None,
        translation: str | None = None,
        occurrence: int = 0,
        method: str | None = None,
    ) -> Ranking:
        """The best `top` after the first `offset`. Probabilities are shares of all the folders."""
        return search(
            word,
            phrase,
            self.gallery,
            like=like,
            without=without,
            top=top,
            offset=offset,
            lang=lang,
            sense=sense,
            means=means,
            translation=translation,
            occurrence=occurrence,
            method=method,
        )


def index(
    folder: Folders | Library, *, cluster: str | None = None, **settings: Unpack[IndexKeywords]
) -> IndexReport:
    """Embed what is new or changed in a folder. `settings` are a Ranker's, and `exclude`."""
    return opened(folder, settings).index(cluster)

"""Searches with a picture in place of words."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from picsense.errors import InputError
from picsense.indexing.gallery import Gallery
from picsense.models.embedding import Unreadable
from picsense.pictures.sources import PictureLike, gather
from picsense.protocol import Candidates, Method, Question, Scorer, Scores, Tools
from picsense.ranker import Ranker
from picsense.results import Ranking
from picsense.store.files import identity
from picsense.support.columns import Keys
from picsense.support.vectors import unpack


def search_like(
    gallery: Gallery,
    like: PictureLike,
    top: int,
    offset: int,
    ranker: Ranker,
    unwanted: list[Scorer],
) -> Ranking:
    """The pictures whose vectors are nearest to that of `like`. Its own file is left out."""
    if isinstance(like, str | os.PathLike) and os.path.isdir(like):  # noqa: PTH112 - it never raises
        raise InputError(f"{like} is a folder. Name one picture to look for the like of.")
    [picture] = gather([like])
    [embedded] = ranker.tools().embedder.pictures([picture])
    if isinstance(embedded, Unreadable):
        raise InputError(f"{picture.name} cannot be read: {embedded.reason}.")
    vector, own_paths = unpack(embedded.vector[None]), set[str]()
    own_file = identity(picture.source) if isinstance(picture.source, Path) else None

    def prepare(question: Question, tools: Tools) -> Scorer:
        def score(candidates: Candidates) -> Scores:
            cosines = candidates.similarity(vector)[0]
            for place in _copies(embedded.digest, candidates) if own_file else ():
                assert candidates.picture
                if identity(path := candidates.picture(place).name) == own_file:
                    cosines[place] = -1
                    own_paths.add(path)
            return Scores(tools.logit_scale * cosines, details={"like": picture.name})

        return score

    question = Question("", "", ranker.lang)
    ranker = ranker.using(method=Method("like", prepare))
    found = gallery.answer(question, top, ranker, offset, unwanted)
    return replace(found, pictures=[each for each in found.pictures if each.path not in own_paths])


def _copies(digest: bytes, candidates: Candidates) -> list[int]:
    """The places of a folder's pictures with this content."""
    assert isinstance(candidates.digests, Keys)
    is_same = (candidates.digests.rows == np.frombuffer(digest, np.uint8)).all(axis=1)
    return [*map(int, np.flatnonzero(is_same))]

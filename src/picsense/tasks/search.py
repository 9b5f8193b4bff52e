"""Finds the best pictures for a word in its phrase."""

from typing import Any

from picsense.indexing.gallery import Folders
from picsense.results import Ranking
from picsense.tasks.opening import Opened, opened


def search(
    word: str,
    phrase: str = "",
    folder: "Folders | Opened" = None,
    *,
    top: int = 10,
    offset: int = 0,
    lang: str | None = None,
    sense: str | None = None,
    means: str | None = None,
    translation: str | None = None,
    occurrence: int = 0,
    method: str | None = None,
    **settings: Any,
) -> Ranking:
    """The best pictures for `word` as used in `phrase`, from folders or the built-in symbols."""
    gallery = opened(folder, settings)
    ranker = gallery.ranker.using(method=method) if method else gallery.ranker
    for index in gallery.indexes:
        index.look_ahead()
    question = ranker.question(word, phrase, lang, sense, means, translation, occurrence)
    return gallery.answer(question, top, ranker, offset)

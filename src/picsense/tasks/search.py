"""Finds the best pictures for a word in its phrase, for a query, or for another picture."""

import os
from collections.abc import Iterable
from typing import Any, Unpack

from picsense.disambiguation import pictured_word
from picsense.errors import InputError
from picsense.indexing.gallery import Folders, Gallery
from picsense.keywords import FolderKeywords
from picsense.language import text
from picsense.pictures.sources import PictureLike
from picsense.protocol import Question, Scorer
from picsense.ranker import Ranker
from picsense.results import Ranking
from picsense.support.timing import timed
from picsense.tasks.likeness import search_like
from picsense.tasks.opening import Opened, opened

MAX_UNWANTED = 20


@timed("Searching")
def search(
    word: str = "",
    phrase: "str | Folders | Opened" = "",
    folder: "Folders | Opened" = None,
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
    **settings: Unpack[FolderKeywords],
) -> Ranking:
    """The best pictures for `word` as used in `phrase`, from folders or the built-in symbols.

    With no phrase, `word` may be a whole query, and the folder may come second. `like` is a picture
    that takes the query's place. `without` has one text or several, of what must not be shown.
    """
    if folder is None and _is_folder(phrase):
        phrase, folder = "", phrase
    gallery = opened(folder, settings)
    ranker = gallery.ranker.using(method=method) if method else gallery.ranker
    ranker = ranker.using(lang=ranker.language(lang))
    if like is not None and (word or phrase or sense or means or translation or occurrence):
        raise InputError("Search with words or with a picture, not with both.")
    for index in gallery.indexes:
        index.look_ahead()
    unwanted = [_scorer(each, ranker) for each in _texts(without)]
    if like is not None:
        return search_like(gallery, like, top, offset, ranker, unwanted)

    question = ranker.question(word, phrase, None, sense, means, translation, occurrence)  # type: ignore[arg-type]
    found = gallery.answer(question, top, ranker, offset, unwanted)
    is_query = not (phrase or sense or means or translation) and ranker.method.name == "sense"
    if is_query and not found.fitting:
        pictured = _for_symbols(word, question, gallery, ranker)
        other = gallery.answer(pictured, top, ranker, offset, unwanted) if pictured else found
        found = other if other.fitting or (found.none_fits and other.unsure) else found
    if not gallery.served:  # A server fetches a pictogram when its thumbnail is asked for.
        gallery.fetch(each.path for each in found.pictures if each.fits or each.unsure)
    return found


def _is_folder(phrase: object) -> bool:
    if isinstance(phrase, str):
        return os.path.isdir(phrase)  # noqa: PTH112 - unlike Path.is_dir, it never raises
    return isinstance(phrase, os.PathLike | list | tuple | Gallery) or hasattr(phrase, "gallery")


def _texts(without: str | Iterable[str] | None) -> list[str]:
    is_one = isinstance(without, str) or not isinstance(without, Iterable | None)
    texts: list[Any] = [without] if is_one else list(without or ())
    if not all(isinstance(each, str) and each.strip() for each in texts):
        raise InputError('What must not be shown is a text or several, such as "snow".')
    if len(texts) > MAX_UNWANTED:
        raise InputError(f"A search can rule out {MAX_UNWANTED} things at most.")
    return texts


def _scorer(query: str, ranker: Ranker) -> Scorer:
    return ranker.method.prepare(ranker.question(query), ranker.tools())


def _for_symbols(query: str, whole: Question, gallery: Gallery, ranker: Ranker) -> Question | None:
    """The word that a picture of the query would show, with the query as its phrase.

    Pixels are compared with a whole query, but symbols are labelled word by word. None unless only
    symbols are searched, and the query is several words that are no lexicon entry or denial.
    """
    tools, lang = ranker.tools(), whole.lang
    labels = (each.named.labels for each in gallery.collection(tools).folders)
    if not (gallery.names and all(each and each.is_labelled.all() for each in labels)):
        return None
    is_denial = not text.kind(lang, "negations").isdisjoint(text.tokens(whole.word, lang))
    if is_denial or whole.phrase != whole.word or tools.lexicon.senses(whole.word, lang):
        return None
    query = text.tidy(query, lang)
    question = ranker.question(query[slice(*pictured_word(query, lang, tools))], query)
    return None if question.word == whole.word else question

"""Routes that say where the page's corrections go, once its list or story has changed.

The page sends the earlier versions with the places of their corrections, the latest first. It gets
each correction's new place, or null, and so the server never sees what a correction holds.
"""

from collections.abc import Hashable, Iterable
from typing import TypeVar

from fastapi import APIRouter, Response

from picsense.documents.lists import Entry
from picsense.documents.lists.entries import ROLES
from picsense.documents.lists.following import follow_entries
from picsense.documents.lists.table import cells_of
from picsense.documents.stories.following import Following, Place, Words
from picsense.tasks.stories import check_length, splitter
from picsense.tasks.stories.telling import Teller
from picsense.web import schemas
from picsense.web.work import Shop

router = APIRouter(prefix="/api/placed")

T = TypeVar("T", bound=Hashable)


@router.post("/entries")
async def placed_entries(body: schemas.ListVersions, shop: Shop) -> Response:
    """A place is an entry's number."""

    def cells(entries: list[schemas.ListedEntry]) -> list[dict[str, str]]:
        return [cells_of(Entry(**each.model_dump(include={*ROLES, "extras"}))) for each in entries]

    def work() -> object:
        now = cells(body.now)
        return _answer(map(follow_entries(cells(v.parts), now).get, v.places) for v in body.before)

    return await shop.answer(work)


@router.post("/words")
async def placed_words(body: schemas.StoryVersions, shop: Shop) -> Response:
    """A place is a sentence's number, and the characters there at which the words start and end."""

    def work() -> object:
        lang = shop.ranker.language(body.lang)
        split = splitter(Teller(shop.served.gallery, lang))

        def words(sentences: list[schemas.KeptSentence]) -> Words:
            check_length(sum(len(each.text) for each in sentences))
            return Words(sentences, split, lang)

        now = words(body.now)
        return _answer(
            map(Following(words(each.parts), now), map(Place._make, each.places))
            for each in body.before
        )

    return await shop.answer(work)


def _answer(versions: Iterable[Iterable[T | None]]) -> object:
    """A place that a later correction has taken is not given again."""
    taken: set[T | None] = set()

    def free(place: T | None) -> T | None:
        is_taken = place in taken
        taken.add(place)
        return None if is_taken else place

    return {"places": [[*map(free, places)] for places in versions]}

"""Routes that say where the page's corrections go, once its list or story has changed.

The page sends the earlier versions with the places of their corrections, the latest first. It gets
each correction's new place, or null, and so the server never sees what a correction holds.
"""

from fastapi import APIRouter, Response

from picsense.documents.lists.following import follow_entries
from picsense.documents.saved import each_once
from picsense.documents.stories.following import Following, Words
from picsense.tasks.stories import check_length, splitter
from picsense.tasks.stories.telling import Teller
from picsense.web import schemas
from picsense.web.work import Shop

router = APIRouter(prefix="/api/placed")


@router.post("/entries")
async def placed_entries(body: schemas.ListVersions, shop: Shop) -> Response:
    """A place is an entry's number."""

    def cells(entries: list[schemas.Cells]) -> list[dict[str, str]]:
        return [each.model_dump() for each in entries]

    def work() -> object:
        now = cells(body.now)
        places = (map(follow_entries(cells(v.parts), now).get, v.places) for v in body.before)
        return {"places": each_once(places)}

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
        places = (map(Following(words(each.parts), now), each.places) for each in body.before)
        everywhere = [[*now.wherever(word)] for word in body.everywhere]
        return {"places": each_once(places), "everywhere": everywhere}

    return await shop.answer(work)

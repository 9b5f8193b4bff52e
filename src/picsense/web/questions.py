"""Routes for one word: its senses, and its pictures among uploads or in the folder."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Response

from picsense.disambiguation import pictured_word
from picsense.errors import InputError
from picsense.tasks.sorting import sort
from picsense.web import schemas
from picsense.web.uploads import picture_of
from picsense.web.work import Shop

router = APIRouter(prefix="/api")


@router.post("/rank", response_model=schemas.Ranking)
async def rank(
    form: Annotated[schemas.RankForm, Form(media_type="multipart/form-data")], shop: Shop
) -> Response:
    """Rank uploaded pictures. They are not kept."""

    def work() -> object:
        pictures = list(map(picture_of, form.pictures))
        ranker = shop.ranker.using(method=form.method or shop.ranker.method)
        question = form.model_dump(exclude={"pictures", "method"})
        return ranker.rank(pictures=pictures, **question).to_dict()

    return await shop.answer(work)


@router.get("/senses", response_model=schemas.Senses)
async def senses(query: Annotated[schemas.PhraseQuery, Query()], shop: Shop) -> Response:
    """A word's senses, the likeliest in the phrase first."""

    def work() -> object:
        found = shop.ranker.senses(query.word, query.phrase, lang=query.lang)
        return {"senses": [sense.to_dict() for sense in found]}

    return await shop.answer(work)


@router.get("/search", response_model=schemas.Ranking)
async def search(query: Annotated[schemas.SearchQuery, Query()], shop: Shop) -> Response:
    """Search what is indexed so far."""

    def work() -> object:
        served = shop.served
        like = served.find(query.like) if query.like else None
        if query.like and not like:
            raise InputError(f"{query.like!a} is not one of the indexed pictures.")
        served.check_inside([like])
        return served.search(**query.model_dump(exclude={"like"}), like=like)

    return await shop.answer(work)


@router.post("/search", response_model=schemas.Ranking)
async def search_like(
    form: Annotated[schemas.LikeForm, Form(media_type="multipart/form-data")], shop: Shop
) -> Response:
    """Search for pictures like an uploaded one. It is not kept."""
    given = form.model_dump(exclude={"like"})
    return await shop.answer(lambda: shop.served.search(**given, like=picture_of(form.like)))


@router.get("/sort", response_model=schemas.Sorting)
async def sort_folder(query: Annotated[schemas.SortQuery, Query()], shop: Shop) -> Response:
    """Group what is indexed so far by a word's senses."""

    def work() -> object:
        served = shop.served
        indexing = served.is_partial()
        result = sort(query.word, served.gallery, lang=query.lang, top=query.top).to_dict()
        for group in result["groups"]:
            served.describe(group["pictures"] + group["unsure"])
        return result | {"indexing": indexing}

    return await shop.answer(work)


@router.get("/pictured")
async def pictured(phrase: schemas.Text, shop: Shop, lang: schemas.Name = "en") -> Response:
    """The `span` of the characters of the phrase's word that a picture of it would show."""

    def work() -> object:
        code = shop.ranker.language(lang)
        return {"span": pictured_word(phrase, code, shop.ranker.tools(code))}

    return await shop.answer(work)

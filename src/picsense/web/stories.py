"""Routes for the page's stories: split a text, find symbols, and save what was reviewed."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Form, Response
from pydantic import TypeAdapter

from picsense.documents.corrections import NO_PICTURE
from picsense.documents.export.spreadsheets import SPREADSHEETS
from picsense.documents.saved import archive
from picsense.documents.stories.following import Place, Words
from picsense.documents.stories.output import render
from picsense.documents.stories.records import Sentence, Story, Unit
from picsense.documents.stories.table import Correction
from picsense.errors import InputError
from picsense.language.sentences import paragraphs
from picsense.support.parallel import cores, thread_map
from picsense.tasks import stories
from picsense.tasks.stories.telling import Teller
from picsense.web import schemas
from picsense.web.documents import source_of
from picsense.web.folder import ServedFolder
from picsense.web.reviewing import attachment, reviewed_picture, reviewed_sense
from picsense.web.uploads import parsed
from picsense.web.work import Shop

router = APIRouter(prefix="/api")

_MEDIA_TYPES = {"html": "text/html"} | {k[1:]: each.media_type for k, each in SPREADSHEETS.items()}
_MEDIA_TYPES["picsense"] = archive.MEDIA_TYPE
_REVIEWED = TypeAdapter(list[schemas.ReviewedSentence])


@router.post("/sentences")
async def sentences(body: schemas.StoryBody, shop: Shop) -> Response:
    """A story's sentences, each with those of its words that the whole story shows to be names.

    `notes` say if the text is plainly in another language, or if its negation is not known.
    """

    def work() -> object:
        stories.check_length(len(body.text))
        lang = shop.ranker.language(body.lang)
        teller = Teller(shop.served.gallery, lang)
        found = [
            (number, text, teller.words(text))
            for number, paragraph in enumerate(paragraphs(body.text, lang))
            for text in paragraph
        ]
        if not found:
            raise InputError("The story has no text.")
        names = {name for _, text, _ in found for name in teller.names(text)}
        listed = [
            {"text": text, "paragraph": number, "names": sorted(names & {w.key for w in words})}
            for number, text, words in found
        ]
        return {"sentences": listed, "notes": teller.notes(body.text)}

    return await shop.answer(work)


@router.post("/units")
async def units(body: schemas.UnitsBody, shop: Shop) -> Response:
    """Each sentence's words, with their symbols."""

    def work() -> object:
        served = shop.served
        indexing = served.is_partial()
        teller = Teller(served.gallery, lang := shop.ranker.language(body.lang))

        def shown(asked: schemas.ListedSentence) -> object:
            # The page has the chosen pictures, and needs only to have the units cut to fit them.
            corrections = [
                Correction(c.start, c.end, NO_PICTURE * c.has_picture, c.word, "", "", Path())
                for c in asked.corrections
            ]
            told = Sentence(asked.text, teller.units(asked.text, asked.names, corrections))
            served.gallery.fetch(unit.picture for unit in told.units)
            words = Words([told], stories.splitter(teller), lang)
            places = (words.span(words.within(Place(0, *span))) for span in told.spans())
            return {
                "units": [
                    _to_review(unit, place, served) | _key(place, words, asked.names)
                    for unit, place in zip(told.units, places, strict=True)
                ]
            }

        return {"sentences": [*thread_map(shown, body.sentences, cores())], "indexing": indexing}

    return await shop.answer(work)


@router.post("/strips", responses={200: {"content": {kind: {} for kind in _MEDIA_TYPES.values()}}})
async def strips(
    form: Annotated[schemas.StripsForm, Form(media_type="multipart/form-data")], shop: Shop
) -> Response:
    """A file of the very symbols that were reviewed. Nothing is looked for again."""

    def work() -> object:
        served, lang = shop.served, shop.ranker.language(form.lang)
        source = source_of(form, "story", served)
        with ExitStack() as stack:

            def unit(seen: schemas.ReviewedUnit) -> Unit:
                path, name = reviewed_picture(seen.picture, seen.text, form, served, stack)
                return Unit(
                    seen.text,
                    picture=path,
                    sense=reviewed_sense(seen.found, lang, shop.ranker),
                    word=seen.word,
                    credit=served.gallery.credit_of(path) if path else None,
                    name=name,
                    own=seen.chosen,
                    negated=seen.negated,
                    mark=seen.mark,
                    is_asked=seen.is_asked,
                )

            reviewed = [
                Sentence(each.text, list(map(unit, each.units)), each.paragraph)
                for each in parsed(form.sentences, _REVIEWED)
            ]
            story = Story(reviewed, lang, source=source)
            content = render(story, f".{form.format}", form.title)
        return attachment(content, _MEDIA_TYPES[form.format], f"story.{form.format}")

    return await shop.answer(work)


def _key(place: Place | None, words: Words, names: list[str]) -> dict[str, Any]:
    """What a swap that holds everywhere calls these words. Only a name has a capital."""
    written = words.text(place) if place else ""
    is_name = bool(place and written[0].isupper() and words.keys[words.within(place)[0]] in names)
    return {"key": written if is_name else written.lower(), "is_name": is_name}


def _to_review(unit: Unit, place: Place | None, served: ServedFolder) -> dict[str, Any]:
    return {
        "text": unit.text,
        "span": place and (place.start, place.end),
        "word": unit.word,
        "negated": unit.negated,
        "sense": unit.sense and unit.sense.to_dict(),
        "picture": unit.picture and served.described(unit.picture),
        "choices": [served.described(each.path) for each in unit.choices],
    }

"""Routes for lists. `illustrate` does all at once; the page reads, reviews and saves in steps."""

from collections.abc import Sized
from contextlib import ExitStack
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Form, Response
from pydantic import TypeAdapter

from picsense.documents import export
from picsense.documents.cards import SHARED, Card, Cards
from picsense.documents.corrections import NO_PICTURE, as_cell
from picsense.documents.export import open_board
from picsense.documents.lists import Entry, boards, parse_vocabulary, read_vocabulary
from picsense.documents.lists.boards import BoardSet, Button
from picsense.documents.lists.entries import ROLES
from picsense.documents.lists.table import filled_cells
from picsense.documents.saved import ListDocument
from picsense.errors import InputError
from picsense.language import LANGUAGES
from picsense.language.guessing import notes_on_language
from picsense.language.tables import read_table_text
from picsense.ranker import Ranker
from picsense.tasks.cards import illustrate
from picsense.tasks.negation.entries import notes_on_entries
from picsense.web import buttons, downloads, schemas
from picsense.web.documents import source_of
from picsense.web.folder import ServedFolder
from picsense.web.reviewing import attachment, reviewed_picture, reviewed_sense
from picsense.web.uploads import on_disk, parsed
from picsense.web.work import Shop, noting

router = APIRouter(prefix="/api")

_FILES: dict[int | str, dict[str, Any]] = {
    200: {"content": {each.media_type: {} for each in export.FORMATS.values()}}
}
_MULTIPART = "multipart/form-data"
_REVIEWED = TypeAdapter(list[schemas.ReviewedCard])


@router.post("/illustrate", responses=_FILES)
async def illustrate_list(body: schemas.IllustrateBody, shop: Shop) -> Response:
    """A picture for each entry of a list: as JSON, a table, a board or a deck."""

    def work() -> object:
        served = shop.with_sets(body.symbol_set).served
        with noting() as notes:
            listed = parse_vocabulary(body.vocabulary, lang=body.lang, columns=body.columns)
        _check_length(listed)
        notes += notes_on_entries(listed)
        entries = [
            replace(entry, picture=body.corrections[place], listed=entry)
            if place in body.corrections
            else entry
            for place, entry in enumerate(listed)
        ]
        indexing = served.is_partial()
        cards = illustrate(entries, served.gallery, method=body.method)
        if body.format == "json":
            shown = [_shown(card, served) for card in cards]
            return {"entries": shown, "notes": notes, "indexing": indexing}
        served.check_inside(card.picture for card in cards)
        return _file(cards, body.format, body)

    return await shop.answer(work)


@router.post("/text")
async def text_of(
    form: Annotated[schemas.FileForm, Form(media_type=_MULTIPART)], shop: Shop
) -> Response:
    """A text file's text, whatever its encoding."""

    def work() -> object:
        with on_disk(form.file) as (path, _):
            return {"text": read_table_text(path, form.lang or "en")}

    return await shop.answer(work)


@router.post("/entries")
async def entries_of(
    form: Annotated[schemas.ListForm, Form(media_type=_MULTIPART)], shop: Shop
) -> Response:
    """A list's entries, their cells, a board's pictures, and notes on how it was read."""

    def work() -> object:
        entries, notes = _read(form)
        return {
            "entries": [_listed(entry).model_dump() for entry in entries],
            "cells": [*map(filled_cells, entries)],
            "pictures": buttons.previews(entries),
            "notes": notes + _language_notes(entries, shop.ranker),
        }

    return await shop.answer(work)


@router.post("/cards")
async def cards_of(body: schemas.CardsBody, shop: Shop) -> Response:
    """A card for each entry. What is wrong with an entry is a note on its card."""

    def work() -> object:
        served = shop.served
        indexing = served.is_partial()
        entries = [_usable(_entry(each), served) for each in body.entries]
        cards = illustrate(entries, served.gallery, method=body.method)
        shown = [
            _to_review(card, served, indexing)
            | {"lost": bool(asked.picture and not card.entry.picture)}
            for asked, card in zip(body.entries, cards, strict=True)
        ]
        return {"cards": shown, "indexing": indexing}

    return await shop.answer(work)


@router.post("/deck", responses=_FILES)
async def deck(
    form: Annotated[schemas.DeckForm, Form(media_type=_MULTIPART)], shop: Shop
) -> Response:
    """A file of the very cards that were reviewed. Nothing is looked for again."""

    def work() -> object:
        served, (entries, _), reviewed = shop.served, _read(form), parsed(form.cards, _REVIEWED)
        if len(reviewed) != len(entries):
            raise InputError(f"The list has {len(entries)} entries, and needs a card for each.")
        with ExitStack() as stack:
            cards = Cards(source=_source(form, served))
            for listed, seen in zip(entries, reviewed, strict=True):
                if isinstance(seen.picture, schemas.OfButton):
                    path, name, credit = buttons.on_disk(listed, stack)
                else:
                    path, name = reviewed_picture(seen.picture, listed.word, form, served, stack)
                    credit = served.gallery.credit_of(path) if path else None
                changes = seen.model_dump(include={"sense", "means", "lang"})
                changes["negated"] = as_cell(seen.mark)
                chosen = (name or NO_PICTURE) if seen.chosen else ""
                card = Card(
                    replace(listed, **changes, picture=chosen, listed=listed),
                    picture=path,
                    sense=reviewed_sense(seen.found, seen.lang, shop.ranker),
                    sense_probability=seen.sense_probability,
                    confidence=seen.confidence,
                    notes=seen.notes,
                    credit=credit,
                    name=name,
                    target=seen.target,
                    negated=seen.negated,
                )
                cards.append(card)
            return _file(cards, form.format, form)

    return await shop.answer(work)


def _read(form: schemas.ListForm) -> tuple[list[Entry], list[str]]:
    for lang in (form.lang, form.assumed):
        form.file.file.seek(0)
        with on_disk(form.file) as (path, notes):
            entries = read_vocabulary(path, lang or None, form.columns or None)
        if form.assumed in ("", "en") or any(entry.lang for entry in entries):
            break
    _check_length(entries)
    return entries, notes + notes_on_entries(entries)


def _language_notes(entries: list[Entry], ranker: Ranker) -> list[str]:
    lang, *others = {entry.lang or "en" for entry in entries}
    if others or lang not in LANGUAGES:
        return []
    words = " ".join(f"{entry.word} {entry.phrase}" for entry in entries)
    return notes_on_language(words, lang, lambda *word: ranker.tools(lang).lexicon.has(*word))


def _source(form: schemas.DeckForm, served: ServedFolder) -> ListDocument | None:
    source = source_of(form, "list", served)
    if source and (form.file.filename or "").lower().endswith(boards.SUFFIXES):
        form.file.file.seek(0)
        return replace(source, board=form.file.file.read())
    return source


def _check_length(entries: Sized) -> None:
    if len(entries) > schemas.MAX_ENTRIES:
        raise InputError(
            f"The list has more than {schemas.MAX_ENTRIES:,} entries. "
            "Split it, or use `picsense illustrate`."
        )


def _listed(entry: Entry) -> schemas.ListedEntry:
    return schemas.ListedEntry.model_construct(
        **{role: getattr(entry, role) for role in ROLES},
        extras=dict(entry.extras),
        notes=list(entry.notes),
        board=entry.button and str(entry.button.board.get("name") or ""),
        command=bool(entry.button and entry.button.is_command),
        stays=not open_board.fills(Card(entry)),
    )


def _entry(listed: schemas.ListedEntry) -> Entry:
    entry = Entry(**listed.model_dump(include=set(ROLES)), notes=tuple(listed.notes))
    if listed.board is None:
        return entry
    # All that a search takes from a board is its name, and which buttons are commands.
    board = BoardSet({"": {"name": listed.board, "buttons": [{"action": listed.command}]}}, {}, {})
    return replace(entry, button=Button(board, "", 0))


def _usable(entry: Entry, served: ServedFolder) -> Entry:
    """Less a language, sense or picture that does not exist, and with a note that says so."""

    def without(role: str, note: str) -> Entry:
        return replace(entry, **{role: ""}, notes=(*entry.notes, note))  # type: ignore[arg-type]

    ranker = served.gallery.ranker
    try:
        ranker.language(entry.lang or None)
    except InputError:
        entry = without("lang", f"there is no language “{entry.lang}”")
    try:
        ranker.question("word", lang=entry.lang or None, sense=entry.sense)
    except InputError:
        entry = without("sense", f"there is no sense “{entry.sense}”")
    if entry.picture.lower() in ("", NO_PICTURE):
        return entry
    if path := served.find(entry.picture):
        return replace(entry, picture=path)
    return without("picture", f"your picture {entry.picture} is not in the folder")


def _shown(card: Card, served: ServedFolder) -> dict[str, Any]:
    result = card.to_dict()
    served.describe(result["choices"])
    return result | {"thumbnail": card.picture and served.thumbnail_address(card.picture)}


def _to_review(card: Card, served: ServedFolder, indexing: bool) -> dict[str, Any]:
    """With all that `deck` needs to be told again."""
    # Only the whole list shows which cards share a picture.
    notes = [note for note in card.notes if not note.startswith(SHARED)]
    if indexing and card.choices and not (card.picture or card.entry.picture):
        notes = [*card.entry.notes, "no picture yet: the folder is still being indexed"]
    return _shown(card, served) | {
        "picture": card.picture and served.described(card.picture),
        "chosen": bool(card.entry.picture),
        "marked": bool(card.entry.negated),
        "named_sense": card.entry.sense,
        "means": card.entry.means,
        "target": card.target,
        "notes": notes,
    }


def _file(cards: Cards, suffix: str, design: schemas.Design) -> Response:
    chosen = export.FORMATS[f".{suffix}"]
    options = design.model_dump(include=set(schemas.Design.model_fields))
    options["grid"] = design.grid or None
    content = downloads.written(chosen, cards, **options)
    return attachment(content, chosen.media_type, f"vocabulary.{suffix}")

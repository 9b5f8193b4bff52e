"""The page's documents on their way from a file, and on their way to a `.picsense` file."""

import base64
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Form, Response
from pydantic import TypeAdapter

from picsense.documents.saved import Changes, OwnPicture, archive, is_document, portable
from picsense.documents.stories.saving import from_drafts
from picsense.errors import InputError
from picsense.language.files import read_bytes
from picsense.tasks.saved import with_originals, with_symbols
from picsense.tasks.stories import drafted
from picsense.web import schemas
from picsense.web.folder import ServedFolder
from picsense.web.uploads import on_disk, parsed
from picsense.web.work import Shop

router = APIRouter(prefix="/api")

_SENT = TypeAdapter(schemas.SentDocument)


@router.post("/opened")
async def opened(
    form: Annotated[schemas.FileForm, Form(media_type="multipart/form-data")], shop: Shop
) -> Response:
    """The document in a `.picsense` file or a story's table. Its files are in Base64."""

    def work() -> object:
        shop.served.is_partial()  # It waits for the first pictures.
        gallery, kind = shop.served.gallery, "story"
        document: archive.AnyDocument
        with on_disk(form.file) as (path, _):
            if is_document(path):
                kind, document = archive.decoded(read_bytes(path), str(path))
            else:
                document = from_drafts(*drafted(path, None, gallery))
        document = with_originals(document, gallery)
        used = {each.own: document.pictures[each.own] for each in document.changes if each.own}
        pictures = {key: {"name": p.name, "data": _base64(p.source)} for key, p in used.items()}
        files = {"pictures": pictures, "board": _base64(document.board)}
        return {"kind": kind} | archive.as_json(document) | files

    return await shop.answer(work)


def source_of(
    form: schemas.WithOwnPictures, kind: archive.Kind, served: ServedFolder
) -> archive.AnyDocument | None:
    """The document that came with a download, with the folder's pictures that it names."""
    if form.document is None:
        return None
    sent = parsed(form.document, _SENT)
    try:
        uploads = {key: form.pictures[own.upload] for key, own in sent.pictures.items()}
        pictures = {
            key: OwnPicture(portable(each.filename or "picture"), each.file.read())
            for key, each in uploads.items()
        }
        document = archive.parsed(sent.model_dump(), kind, pictures)
    except (ValueError, IndexError) as error:
        raise InputError("The document is damaged, so nothing was saved.") from error

    def gathered(changes: Changes) -> Changes:
        path = changes.picture and served.find(changes.picture)
        if not path or served.gallery.credit_of(path):
            return changes
        if not (content := served.read(path, served.thumbnail_address(path) or "")):
            return changes
        pictures[path] = OwnPicture(portable(served.gallery.name_of(path)), content)
        return replace(changes, picture=None, own=path)

    settings = with_symbols(document.settings, served.gallery)
    return replace(document.with_changes(gathered), pictures=pictures, settings=settings)


def _base64(content: Any) -> str:
    return base64.b64encode(content).decode()

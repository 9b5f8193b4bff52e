"""From what a user reviewed on the page to a file that holds just that."""

from contextlib import ExitStack

from fastapi import Response

from picsense.documents.saved import portable
from picsense.errors import InputError
from picsense.lexicon import Sense
from picsense.ranker import Ranker
from picsense.web import schemas
from picsense.web.folder import ServedFolder
from picsense.web.uploads import on_disk


def reviewed_picture(
    seen: schemas.Seen | schemas.Own | None,
    word: str,
    form: schemas.WithOwnPictures,
    served: ServedFolder,
    stack: ExitStack,
) -> tuple[str | None, str]:
    """Its path, which for the user's own picture holds while `stack` is open; and its name."""
    if seen is None:
        return None, ""
    if isinstance(seen, schemas.Own):
        if seen.upload >= len(form.pictures):
            raise InputError(f"The picture for “{word}” was not sent.")
        upload = form.pictures[seen.upload]
        upload.file.seek(0)
        path, _ = stack.enter_context(on_disk(upload))
        return str(path), portable(upload.filename or "picture")
    if served.read(seen.path, seen.thumbnail) is None:
        raise InputError(
            f"The picture for “{word}” has moved or changed, so nothing was saved. "
            "Look at it again, and then download."
        )
    return seen.path, served.gallery.name_of(seen.path)


def reviewed_sense(found: schemas.FoundSense | None, lang: str, ranker: Ranker) -> Sense | None:
    if found is None:
        return None
    if found.lemmas:
        return ranker.question("word", lang=lang, sense=found.id).sense
    return Sense(found.id, (), found.gloss)  # The user's own words.


def attachment(content: bytes, media_type: str, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=media_type, headers=headers)

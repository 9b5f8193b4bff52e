"""The pictures that a board's buttons already have."""

import base64
import re
from contextlib import suppress
from typing import NamedTuple

from picsense.documents.lists.boards import Button, Json
from picsense.pictures.credit import Credit


class BoardPicture(NamedTuple):
    content: bytes
    credit: Credit | None


def picture_of(button: Button) -> BoardPicture | None:
    """None unless the file itself holds it: an address is not fetched."""
    if not button.has_picture:
        return None
    source, image_id = button.source, str(button.fields["image_id"])
    boards = (button.board, *source.boards.values())
    images = (image for board in boards for image in board.get("images") or [])
    image: Json = next((each for each in images if str(each.get("id")) == image_id), {})
    listed = (source.manifest.get("paths") or {}).get("images") or {}
    paths = (str(path).lstrip("./") for path in (image.get("path"), listed.get(image_id)))
    content = _inline(image) or next(filter(None, map(source.files.get, paths)), None)
    return BoardPicture(content, _credit(image.get("license"))) if content else None


def _inline(image: Json) -> bytes | None:
    with suppress(ValueError):
        return base64.b64decode(str(image.get("data")).partition(";base64,")[2])
    return None


def _credit(licence: object) -> Credit | None:
    if not isinstance(licence, dict) or licence.get("type") in (None, "", "private"):
        return None

    def address(name: str) -> str:
        return given if re.match("https?://", given := str(licence.get(name))) else ""

    author = str(licence.get("author_name") or "")
    site = address("author_url") or address("source_url")
    return Credit(str(licence["type"]), author, site, address("copyright_notice_url"))

"""The pictures that a board's buttons have, as the page shows them and as a download holds them."""

import base64
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from picsense.documents.lists import Entry
from picsense.documents.lists.board_pictures import picture_of
from picsense.errors import InputError
from picsense.pictures import decoding
from picsense.pictures.credit import Credit
from picsense.support.parallel import cores, thread_map

_NAME = "the board's picture"
_SIDE = 320  # pixels


def previews(entries: Sequence[Entry]) -> list[dict[str, Any] | None]:
    """For each entry that has one that can be read, a JPEG in Base64 with its name and credit."""

    def preview(entry: Entry) -> dict[str, Any] | None:
        with suppress(InputError):
            if picture := entry.button and picture_of(entry.button):
                data = base64.b64encode(decoding.thumbnail(picture.content, _SIDE)).decode()
                credit = picture.credit and picture.credit.to_dict()
                return {"name": _NAME, "data": data, "credit": credit}
        return None

    return list(thread_map(preview, entries, cores()))


def on_disk(entry: Entry, stack: ExitStack) -> tuple[str | None, str, Credit | None]:
    """Its path, which holds while `stack` is open; its name; and its credit."""
    if not (picture := entry.button and picture_of(entry.button)):
        raise InputError(f"The board has no picture for “{entry.word}”.")
    path = Path(stack.enter_context(TemporaryDirectory(prefix="picsense-")), "picture")
    path.write_bytes(picture.content)
    return str(path), _NAME, picture.credit

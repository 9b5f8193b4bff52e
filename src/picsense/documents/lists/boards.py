"""Reads Open Board Format: one board as JSON (.obf), or several and their files as ZIP (.obz)."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from picsense.errors import InputError
from picsense.language.files import MAX_BYTES, read_bytes

SUFFIXES = (".obf", ".obz")
MANIFEST = "manifest.json"
MAX_DEPTH = 100  # lists and objects within each other

Json = dict[str, Any]


@dataclass(frozen=True, eq=False)
class BoardSet:
    """All that a file held, so that it can be written again with nothing lost."""

    boards: dict[str, Json]
    """By path in the package, the root first."""
    manifest: Json
    """Empty if there was none."""
    files: dict[str, bytes]
    """The package's other files."""

    @cached_property
    def image_ids(self) -> set[str]:
        """Of the images that lead to a picture. An id holds throughout a package."""
        ids = {
            str(image.get("id"))
            for board in self.boards.values()
            for image in board.get("images") or []
            if any(image.get(source) for source in ("data", "url", "data_url", "symbol"))
            or str(image.get("path")).lstrip("./") in self.files
        }
        listed = (self.manifest.get("paths") or {}).get("images") or {}
        return ids | {key for key, path in listed.items() if str(path) in self.files}


@dataclass(frozen=True)
class Button:
    source: BoardSet
    path: str
    index: int

    @property
    def board(self) -> Json:
        return self.source.boards[self.path]

    @property
    def fields(self) -> Json:
        return dict(self.board["buttons"][self.index])

    @property
    def has_picture(self) -> bool:
        image_id = self.fields.get("image_id")
        return image_id is not None and str(image_id) in self.source.image_ids

    @property
    def is_command(self) -> bool:
        """Whether it works the app, as `:backspace` does, or adds letters, as `+s` does."""
        # CoughDrop also takes an action from the vocalization.
        is_typed = re.match(r"[:+]\w", self.text("vocalization"))
        is_ending = re.match(r"[-+][^\W\d]", self.text("label"))
        acts = self.fields.get("action") or self.fields.get("actions")
        return bool(acts or is_typed or is_ending or self._leads_home)

    @property
    def _leads_home(self) -> bool:
        """A link to the first board does what `:home` does."""
        link, (path, root) = self.fields.get("load_board"), next(iter(self.source.boards.items()))
        if not isinstance(link, dict):
            return False
        return link.get("path") == path or ("id" in link and link["id"] == root.get("id"))

    def text(self, name: str) -> str:
        """Its label or vocalization, which may be a key to the board's strings."""
        given = self.fields.get(name)
        given = "" if given is None else str(given)
        strings = (self.board.get("strings") or {}).get(str(self.board.get("locale")))
        return str(strings.get(given, given) if isinstance(strings, dict) else given).strip()


def read_buttons(path: Path) -> list[Button]:
    """Those that have a label: board by board, in the order of the grid."""
    data = read_bytes(path)
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            source = _unpacked(data)
        else:
            source = BoardSet({"boards/1.obf": _board(data)}, {}, {})
        source.image_ids  # noqa: B018 - so that a malformed manifest shows here
        buttons = [button for name in source.boards for button in _in_grid_order(source, name)]
        return [button for button in buttons if button.text("label")]
    except (ValueError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} cannot be read as Open Board Format ({error}).") from error
    except (TypeError, AttributeError) as error:
        raise InputError(f"{path} has a field that Open Board Format does not allow.") from error


def _unpacked(data: bytes) -> BoardSet:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_BYTES >> 20} MB")
        files = {m.filename: archive.read(m) for m in archive.infolist() if not m.is_dir()}
    manifest = _parsed(files.pop(MANIFEST, b"{}"))
    listed = [manifest.get("root"), *((manifest.get("paths") or {}).get("boards") or {}).values()]
    # macOS adds a "._" file for each one that it zips.
    named = [name for name in files if name.endswith(".obf") and "/._" not in f"/{name}"]
    names = [name for name in dict.fromkeys(listed + named) if name in files]
    return BoardSet({name: _board(files.pop(name)) for name in names}, manifest, files)


def _parsed(data: bytes) -> Any:
    """JSON that is shallow enough to be copied and written again."""
    level = [value := json.loads(data)]
    for _ in range(MAX_DEPTH):
        nested = (each for each in level if isinstance(each, dict | list))
        level = [v for each in nested for v in (each.values() if isinstance(each, dict) else each)]
    if level:
        raise ValueError(f"it is nested more than {MAX_DEPTH} deep")
    return value


def _board(data: bytes) -> Json:
    board = _parsed(data)
    if not isinstance(board, dict) or not isinstance(board.get("buttons"), list):
        raise ValueError("a board has no list of buttons")
    if not all(isinstance(sound, dict) for sound in board.get("sounds") or []):
        raise ValueError("a board's sounds are not objects")
    return board


def _in_grid_order(source: BoardSet, path: str) -> Iterator[Button]:
    board = source.boards[path]
    order = [
        str(each) for row in (board.get("grid") or {}).get("order") or [] for each in row or []
    ]
    cell = {button_id: place for place, button_id in enumerate(order)}
    places = [cell.get(str(button.get("id")), len(order)) for button in board["buttons"]]
    for index in sorted(range(len(places)), key=places.__getitem__):
        yield Button(source, path, index)

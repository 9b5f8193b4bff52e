"""Reads and writes a `.picsense` file: a ZIP of document.json, its pictures and perhaps a board.

The file may be a stranger's. Its parts are read into memory, and none is ever a path.
"""

import io
import json
import zipfile
import zlib
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from picsense.documents.saved import (
    Changes,
    Document,
    ListDocument,
    OwnPicture,
    Settings,
    StoryDocument,
    is_document,
    portable,
)
from picsense.errors import InputError
from picsense.language.files import MAX_BYTES, read_bytes
from picsense.pictures.reading import Picture
from picsense.store.entries import digest
from picsense.support.parallel import cores, thread_map

if TYPE_CHECKING:
    from pydantic import TypeAdapter

FORMAT = 1
MEDIA_TYPE = "application/zip"
SIDE = 1000  # pixels
MAX_PICTURES = 5000
MAX_JSON_BYTES = 50 * 2**20

Kind = Literal["list", "story"]
AnyDocument = Document[Any, Any]

_JSON, _BOARD = "document.json", "board"
_COMMANDS = {"list": "illustrate", "story": "story"}
_DAMAGE = (ValueError, RuntimeError, EOFError, OSError, zipfile.BadZipFile, zlib.error)


@overload
def read(path: Path, kind: Literal["list"]) -> ListDocument: ...
@overload
def read(path: Path, kind: Literal["story"]) -> StoryDocument: ...
def read(path: Path, kind: Kind) -> AnyDocument:
    found, document = decoded(read_bytes(path), str(path))
    if found != kind:
        raise InputError(f"{path} holds a {found}. Give it to `picsense {_COMMANDS[found]}`.")
    return document


def settings_of(path: Path, kind: Kind) -> Settings:
    """The defaults, if the path is another sort of file's."""
    return read(path, kind).settings if is_document(path) else Settings()


def decoded(content: bytes, name: str) -> tuple[Kind, AnyDocument]:
    """The kind of document in a file's bytes, and the document. `name` is for messages."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return _unzipped(archive)
    except InputError as error:
        raise InputError(f"{name} cannot be opened: {error}") from error
    except (*_DAMAGE, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{name} is damaged, or is not a file that picsense saved.") from error


def _unzipped(archive: zipfile.ZipFile) -> tuple[Kind, AnyDocument]:
    _check_size({each.filename: each.file_size for each in archive.infolist()})

    def part(name: str) -> bytes:
        about = archive.getinfo(name)
        if about.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("the other methods unpack more than they are asked for")
        with archive.open(about) as file:
            return file.read(about.file_size)

    held = json.loads(part(_JSON))
    if held["format"] > FORMAT:
        raise InputError("it was saved by a later picsense. Upgrade this one.")
    pictures = {
        key: OwnPicture(portable(each["name"]), part(_member(key)), str(each.get("original", "")))
        for key, each in held.get("pictures", {}).items()
    }
    for picture in pictures.values():
        _check_picture(picture)
    board = part(_BOARD) if _BOARD in archive.namelist() else b""
    return held["kind"], replace(parsed(held, held["kind"], pictures), board=board)


def parsed(held: Any, kind: Kind, pictures: dict[str, OwnPicture]) -> AnyDocument:
    """From document.json's value, and the pictures by their keys. Raises ValueError."""
    document = _shape(kind).validate_python({**held, "pictures": {}, "board": b""})
    if any(each.own and each.own not in pictures for each in document.changes):
        raise InputError("one of its pictures is missing.")
    if kind == "list" and any("word" not in p for v in document.versions for p in v.parts):
        raise ValueError("an entry has no word")
    return replace(document, pictures=pictures)


@cache
def _shape(kind: Kind) -> "TypeAdapter[AnyDocument]":
    from pydantic import TypeAdapter

    return TypeAdapter({"list": ListDocument, "story": StoryDocument}[kind])


def _check_size(sizes: dict[str, int]) -> None:
    if sum(name not in (_JSON, _BOARD) for name in sizes) > MAX_PICTURES:
        raise InputError(f"it holds more than {MAX_PICTURES:,} pictures.")
    if sum(sizes.values()) > MAX_BYTES:
        raise InputError(f"it holds more than {MAX_BYTES >> 20} MB.")
    if sizes[_JSON] > MAX_JSON_BYTES:
        raise InputError(f"it holds more than {MAX_JSON_BYTES >> 20} MB of text.")


def _check_picture(picture: OwnPicture) -> None:
    """Only its header is read. No other format's decoder gets a stranger's bytes."""
    from PIL import Image

    assert isinstance(picture.source, bytes)
    with (
        suppress(*_DAMAGE, Image.DecompressionBombError),
        Image.open(io.BytesIO(picture.source), formats=["JPEG"]) as image,
    ):
        if max(image.size) <= SIDE:
            return
    raise InputError(f"its picture {picture.name:.80} is not a JPEG of up to {SIDE} pixels.")


def encoded(document: AnyDocument, kind: Kind) -> bytes:
    """The file's bytes, which are the same for the same document."""
    used = list(dict.fromkeys(each.own for each in document.changes if each.own))
    copies = thread_map(_reduced, [document.pictures[key] for key in used], cores())
    reduced = dict(zip(used, copies, strict=True))
    keys = {
        key: digest(ascii(name).encode() + jpeg).hex() for key, (name, jpeg, _) in reduced.items()
    }

    def renamed(changes: Changes) -> Changes:
        picture = changes.picture and portable(changes.picture)
        return replace(changes, picture=picture, own=changes.own and keys[changes.own])

    document = document.with_changes(renamed)
    versions = [each for each in document.versions if each.corrections]
    held = {"format": FORMAT, "kind": kind, **as_json(replace(document, versions=versions))}
    held["pictures"] = {
        keys[key]: {"name": name, "original": original}
        for key, (name, _, original) in reduced.items()
    }
    parts = {_JSON: json.dumps(held, indent=1).encode()}
    parts |= {_member(keys[key]): jpeg for key, (_, jpeg, _) in reduced.items()}
    parts |= {_BOARD: document.board} if document.board else {}
    try:
        _check_size({name: len(data) for name, data in parts.items()})
    except InputError as error:
        raise InputError(f"Split this {kind} to save it: {error}") from error
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in parts.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def as_json(document: AnyDocument) -> dict[str, Any]:
    """All but its pictures and its board."""
    held = asdict(
        replace(document, pictures={}),
        dict_factory=lambda pairs: {name: value for name, value in pairs if value is not None},
    )
    return {name: value for name, value in held.items() if name not in ("pictures", "board")}


def _reduced(picture: OwnPicture) -> tuple[str, bytes, str]:
    """Its name, a JPEG of its pixels alone, and its original's hash."""
    from picsense.pictures.decoding import thumbnail

    try:
        data = Picture(picture.name, picture.source).data()
        original = picture.original or Picture(picture.name, data).read().digest.hex()
        return portable(picture.name), thumbnail(data, SIDE), original
    except InputError as error:
        raise InputError(f"{picture.name} can no longer be read: {error}.") from error


def _member(key: str) -> str:
    return f"pictures/{key}.jpg"


def would_lose(content: bytes, path: Path) -> str | None:
    """What of the user's would go if these bytes replaced that file."""
    try:
        old, new = (_work(*decoded(each, "")) for each in (read_bytes(path), content))
    except InputError:
        return "is not a file that this picsense can open"
    return "has text, pictures or corrections that the new file lacks" if old - new else None


def _work(kind: Kind, document: AnyDocument) -> Counter[object]:
    def told(changes: Changes) -> object:
        return replace(changes, own=changes.own and document.pictures[changes.own].original)

    lines = filter(None, map(str.strip, document.text.splitlines()))
    return Counter([kind, document.board, *lines, *map(told, document.changes)])

"""Reads a picture's bytes and their hash. Its pixels are decoded on demand."""

import os
import stat
from collections.abc import Callable
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from picsense.errors import InputError
from picsense.pictures.errors import FolderGoneError, OtherFileError, TransientError
from picsense.pictures.folders import Folder
from picsense.pictures.signatures import JPEG_START
from picsense.store.entries import digest

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_BYTES = 500 * 2**20
# Raising this embeds every picture again. For a change that touches few, see `Content.old_digest`.
DECODING_VERSION = 1

# A file so named claims to be a picture, and is reported if it is not one.
_SUFFIXES = tuple(
    f".{suffix}"
    for suffix in (  # noqa: SIM905
        "jpg jpeg jpe jfif mpo png apng gif webp bmp tif tiff heic heif hif avif avifs jp2 jxl "
        "ico ppm pgm pbm svg svgz 3fr arw cr2 cr3 crw dcr dng erf iiq kdc mef mos mrw nef nrw orf "
        "pef raf rw2 rwl sr2 srf srw x3f"
    ).split()
)


@dataclass(frozen=True)
class Content:
    """A picture as it was read. The hash, the pixels and the keywords come from the same bytes."""

    digest: bytes
    pixels: Callable[[int | None], "Image"]
    keywords: Callable[[], list[str]] = list
    old_digest: bytes | None = None
    """The digest under which 0.1.0 kept its vector, if that is another."""
    has_changed: Callable[[int | None], bool] = lambda size: True
    """Whether it now decodes to other pixels than that vector was made from."""


@dataclass(frozen=True)
class Picture:
    """A named picture: a file's path, a file's bytes, or an open image."""

    name: str
    source: "Path | bytes | Image"
    in_folder: bool = False
    """It was found in a folder and not named, so it may well be no picture."""
    folder: Folder | None = field(default=None, compare=False)
    """Reading raises FolderGoneError if this has vanished. By default, the file's own folder."""

    def __post_init__(self) -> None:
        if self.folder is None and isinstance(self.source, Path):
            parent = self.source.parent
            object.__setattr__(self, "folder", Folder(parent) if os.path.isdir(parent) else None)  # noqa: PTH112

    @classmethod
    def found(cls, folder: Folder, relative: str) -> "Picture":
        """The picture at a relative path that `folder.walk` gave."""
        path = folder.path / relative
        return cls(str(path), path, in_folder=True, folder=folder)

    def read(self) -> Content:
        """Its content. Raises InputError with the reason if it cannot be read."""
        if not isinstance(self.source, Path | bytes):
            from picsense.pictures.decoding import as_viewed

            image = as_viewed(self.source)
            key = digest(f"{image.size}".encode() + image.tobytes())
            return Content(key, lambda size: as_viewed(image, size))
        return _content(self.data())

    def data(self) -> bytes:
        data = self._read_file(self.source) if isinstance(self.source, Path) else self.source
        if not isinstance(data, bytes):
            raise TypeError("an open image has no file to read")
        if not data:
            raise InputError("the file is empty")
        _check_size(len(data))
        return data

    def _read_file(self, path: Path) -> bytes:
        incidental = self.in_folder and not has_picture_suffix(path.name)
        try:
            status = path.stat()
            if self.in_folder and stat.S_ISDIR(status.st_mode):
                raise TransientError("the folder cannot be listed")
            if not stat.S_ISREG(status.st_mode):
                raise InputError("not an ordinary file")
            with path.open("rb") as file:
                if incidental:
                    from picsense.pictures.decoding import is_picture

                    if not is_picture(file):
                        raise OtherFileError
                    file.seek(0)
                _check_size(status.st_size)
                return file.read()
        except OSError as error:
            if self.folder:
                self.folder.check()
                if not os.path.isdir(path.parent) and isinstance(error, FileNotFoundError):  # noqa: PTH112
                    raise FolderGoneError(path.parent) from error
            kind = OtherFileError if incidental else TransientError
            raise kind(str(error.strerror).lower()) from error


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES >> 20} MB")


def _content(data: bytes) -> Content:
    # Pillow is not loaded while the cache has the answers.
    def pixels(size: int | None) -> "Image":
        from picsense.pictures.decoding import decode

        return decode(data, size)

    def keywords() -> list[str]:
        from picsense.pictures.keywords import keywords

        return keywords(BytesIO(data))

    def has_changed(size: int | None) -> bool:
        from picsense.pictures.decoding import has_changed

        return has_changed(data, size)

    key = digest(data)
    if data.startswith(
        JPEG_START
    ):  # It is never transparent or RAW, so it decodes as it always has.
        return Content(key, pixels, keywords)
    return Content(digest(b"2:" + key), pixels, keywords, key, has_changed)


def has_picture_suffix(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)

"""What callers give as pictures: files, folders, and whatever a program holds in memory."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from picsense.errors import InputError
from picsense.pictures.folders import Folder, Patterns
from picsense.pictures.reading import Picture as Picture
from picsense.store.files import StrPath

if TYPE_CHECKING:
    from PIL.Image import Image

PictureLike: TypeAlias = "StrPath | bytes | IO[bytes] | NDArray[Any] | Image | Picture"
Pictures: TypeAlias = "PictureLike | Iterable[PictureLike] | Mapping[Any, PictureLike]"


def gather(given: Pictures, exclude: Patterns = ()) -> list[Picture]:
    """The pictures that a caller names, with folders opened and each file once.

    A mapping's keys name its pictures, and every one of them is kept.
    """
    if isinstance(given, Mapping):
        return [Picture(str(name), _source(item)) for name, item in given.items()]
    items: Iterable[Any] = [given] if _is_one(given) else given  # type: ignore[assignment]
    found: dict[object, Picture] = {}
    folders: dict[str, str] = {}
    for position, item in enumerate(items):
        for picture in _expand(item, position, exclude):
            source = picture.source
            key: object = id(source)
            if isinstance(source, Path):
                key = _real(str(source), folders) if picture.in_folder else os.path.realpath(source)
            found.setdefault(position if isinstance(source, bytes) else key, picture)
    return list(found.values())


def _real(path: str, folders: dict[str, str]) -> str:
    """As `realpath`, but each folder above is looked at once: `folders` keeps its real path."""
    folder, name = os.path.split(path)
    if os.path.islink(path) or name in ("", os.pardir) or os.name == "nt":  # noqa: PTH114
        return os.path.realpath(path)
    if folder not in folders:
        is_next = os.path.dirname(folder) in folders  # noqa: PTH120
        folders[folder] = _real(folder, folders) if is_next else os.path.realpath(folder)
    return os.path.join(folders[folder], name)  # noqa: PTH118


def _is_one(given: object) -> bool:
    if isinstance(given, np.ndarray):  # Else it is a batch of pictures, or a list of paths.
        return given.ndim < 4 and given.dtype.kind not in "OU"
    is_file = hasattr(given, "read") or isinstance(given, str | bytes | bytearray | memoryview)
    return is_file or not isinstance(given, Iterable)


def _expand(item: PictureLike, position: int, exclude: Patterns) -> Iterator[Picture]:
    if isinstance(item, Picture):
        yield item
    elif not isinstance(item, str | os.PathLike):
        name = getattr(item, "filename", None) or getattr(item, "name", None)
        is_named = name and isinstance(name, str | bytes | os.PathLike)
        yield Picture(os.fsdecode(name) if is_named else f"<image {position}>", _source(item))  # type: ignore[arg-type]
    elif os.path.isdir(item):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        folder = Folder(item, exclude)
        yield from (Picture.found(folder, relative) for relative, _ in folder.walk())
    else:
        yield Picture(os.fsdecode(item), _source(item))


def _source(item: Any) -> "Path | bytes | Image":
    if isinstance(item, str | os.PathLike):
        if "\0" in (name := os.fsdecode(item)):
            raise InputError("A string is a picture's path. Give a file's content as bytes.")
        return Path(name)
    if isinstance(item, bytes | bytearray | memoryview):
        return bytes(item)
    if isinstance(item, np.ndarray):
        return _from_array(item)
    if hasattr(item, "getbands"):
        image: Image = item
        return image
    if hasattr(item, "read") and not isinstance(item, Picture):
        return _from_file(item)
    raise InputError(
        "A picture is a path, bytes, a file opened in binary mode, a NumPy array or a PIL image, "
        f"not a {type(item).__name__}. Give one, a list of them, or a dict from names to them."
    )


def _from_file(file: IO[bytes]) -> bytes:
    """An open file's whole content, whatever its position. The position is restored."""
    try:
        if not isinstance(file.read(0), bytes):
            raise InputError('A picture\'s file must be opened in binary mode: open(path, "rb").')
        if not (hasattr(file, "seekable") and file.seekable()):
            return file.read()
        position = file.tell()
        file.seek(0)
        data = file.read()
        file.seek(position)
    except InputError:
        raise
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"A picture's open file cannot be read: {error}") from error
    return data


def _from_array(array: NDArray[Any]) -> "Image":
    from PIL import Image

    pixels = array[..., 0] if array.shape[2:] == (1,) else array
    is_shaped = pixels.ndim == 2 or pixels.shape[2:] in ((3,), (4,))
    if not (is_shaped and pixels.size and pixels.dtype.kind in "buif"):
        raise InputError(
            "A picture's array has numbers of shape (height, width), or (height, width, 3 or 4) "
            f"in RGB order, not {array.dtype} of shape {array.shape}."
        )
    if pixels.dtype == np.uint16:
        pixels = pixels >> 8
    elif pixels.dtype != np.uint8:
        if not 0 <= pixels.min() <= pixels.max() <= 255:
            raise InputError("A picture's array has values from 0 to 1, or from 0 to 255.")
        is_share = pixels.dtype.kind in "bf" and pixels.max() <= 1
        pixels = np.rint(pixels * 255.0 if is_share else pixels)
    return Image.fromarray(pixels.astype(np.uint8))

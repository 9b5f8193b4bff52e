"""Decodes a picture's bytes to the upright sRGB pixels that a viewer shows."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from typing import IO

import numpy as np
from PIL import Image

from picsense.errors import InputError
from picsense.pictures import jxl, raw, svg
from picsense.pictures.errors import TransientError
from picsense.pictures.limits import MAX_JPEG_PIXELS, MAX_PIXELS, guarded, room_for
from picsense.pictures.signatures import JPEG_START
from picsense.pictures.viewing import needs_dark_background, viewed

MAX_MISSING = 0.25  # The share of a cut-off JPEG's picture that may be absent.

# Not all that Pillow reads: EPS, for one, would run Ghostscript on a stranger's file.
_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM", "WEBP", "TIFF", "AVIF", "HEIF", "JPEG2000", "ICO")
# Asked before Pillow, which would take a RAW file's thumbnail for a TIFF.
_OTHER_FORMATS = {raw.is_raw: raw.develop, jxl.is_jxl: jxl.decode, svg.is_svg: svg.render}
_JPEG_PIXELS, _JPEG_END = b"\xda", b"\xff\xd9"
_JPEG_SEGMENT = re.compile(rb"\xff+(.)(..)", re.DOTALL)  # Its kind and its length.


def decode(data: bytes, size: int | None = None) -> Image.Image:
    """The first frame, in RGB. With `size`, it is reduced to no less than twice that a side."""
    with guarded(), _loaded(data, size) as image:
        return viewed(image, size)


def as_viewed(image: Image.Image, size: int | None = None) -> Image.Image:
    """As `decode`, for an open image. Returns a copy."""
    with guarded():
        return viewed(image, size)


def has_changed(data: bytes, size: int | None) -> bool:
    """Whether a file that 0.1.0 read gives other pixels now. Most are judged by their header."""
    with guarded():
        if _other_decoder(io.BytesIO(data)):
            return True
        with header(io.BytesIO(data)) as image:
            if not image.has_transparency_data:
                return False
        with _loaded(data, size) as image:
            return needs_dark_background(image, size)


def is_picture(file: IO[bytes]) -> bool:
    """Whether a file is a picture. Only its header is read, as it may be a long video."""
    try:
        with guarded():
            return bool(_other_decoder(file) or header(file))
    except TransientError:
        raise
    except InputError:
        return False


def header(file: IO[bytes]) -> Image.Image:
    """A picture of one of Pillow's formats, with its pixels still unread."""
    return Image.open(file, formats=_register_formats())


def thumbnail(data: bytes, size: int) -> bytes:
    """A reduced JPEG of the pixels alone: no EXIF, and so no location."""
    image = decode(data, size)
    image.thumbnail((size, size))
    output = io.BytesIO()
    image.save(output, "JPEG", quality=85)
    return output.getvalue()


def _other_decoder(file: IO[bytes]) -> Callable[[bytes, int | None], Image.Image] | None:
    for recognises, decoder in _OTHER_FORMATS.items():
        file.seek(0)
        if recognises(file):
            return decoder
    return None


@contextmanager
def _loaded(data: bytes, size: int | None) -> Iterator[Image.Image]:
    if decoder := _other_decoder(io.BytesIO(data)):
        yield decoder(data, size)
        return
    # Given an end marker, the decoder paints what is missing grey, where it would give up.
    unended = data.startswith(JPEG_START) and not data.endswith(_JPEG_END)
    image = header(io.BytesIO(data + _JPEG_END if unended else data))
    limit = MAX_JPEG_PIXELS if image.format in ("JPEG", "MPO") else MAX_PIXELS
    # Closing frees the full-size pixels before the next large picture is let in.
    with room_for(image.width * image.height, limit), closing(image):
        if size:
            image.draft(None, (2 * size, 2 * size))
        _match_transparent_colour(image)
        image.load()
        if unended and _is_cut_off(data) and _grey_share(image) > MAX_MISSING:
            raise InputError("the file is cut off, and much of the picture is missing")
        yield image


def _match_transparent_colour(image: Image.Image) -> None:
    """Pillow brings a PNG's pixels to 8 bits, but leaves its transparent colour as stored."""
    colour = image.info.get("transparency")
    if image.format == "PNG" and colour is not None:
        stored = image.tile[0].args  # type: ignore[attr-defined]
        if stored == "RGB;16B":
            image.info["transparency"] = tuple(value >> 8 for value in colour)
        elif stored in ("L;2", "L;4"):
            image.info["transparency"] = colour * 255 // (2 ** int(stored[-1]) - 1)


def _is_cut_off(jpeg: bytes) -> bool:
    """Whether a JPEG lacks an end marker after its header. A motion photo's is mid-file."""
    place = len(JPEG_START)
    while (segment := _JPEG_SEGMENT.match(jpeg, place)) and segment[1] != _JPEG_PIXELS:
        place = segment.start(2) + int.from_bytes(segment[2])
    return jpeg.find(_JPEG_END, place) < 0


def _grey_share(image: Image.Image) -> float:
    """How much of a JPEG, from the bottom up, is the decoder's mid-grey filling."""
    strip = np.asarray(image.resize((16, 256), Image.Resampling.NEAREST), np.int16)
    grey_rows = abs(strip.reshape(256, -1) - 128).max(axis=1) <= 1
    return float(np.logical_and.accumulate(grey_rows[::-1]).mean())


@cache
def _register_formats() -> tuple[str, ...]:
    from PIL import (  # noqa: F401 - each registers itself; Image.init() would import forty more
        AvifImagePlugin,
        IcoImagePlugin,
        Jpeg2KImagePlugin,
        TiffImagePlugin,
        WebPImagePlugin,
    )
    from pillow_heif import register_heif_opener

    register_heif_opener()
    return _FORMATS

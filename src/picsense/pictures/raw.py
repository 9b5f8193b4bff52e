"""Cameras' RAW files, developed by LibRaw."""

import io
import re
from typing import IO

from PIL import Image
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import ImageFileDirectory_v2

from picsense.errors import InputError
from picsense.pictures.limits import room_for

_SIGNATURE = re.compile(
    rb"""....ftypcrx | II\*\0....CR | II\x1a\0\0\0HEAPCCDR  # Canon
    | FUJIFILM | IIR[OS] | MMOR | IIU\0 | \0MRM | FOVb  # Fuji, Olympus, Panasonic, Minolta, Sigma
    | (II\*\0|MM\0\*)....IIII  # Phase One""",
    re.DOTALL | re.VERBOSE,
)
_TIFF = (b"II*\0", b"MM\0*")
_SENSOR_DATA = 32803  # The photometric interpretation of a colour filter array.


def is_raw(file: IO[bytes]) -> bool:
    start = file.read(16)
    if _SIGNATURE.match(start):
        return True
    if not start.startswith(_TIFF):
        return False
    # DNG and most makers' formats are TIFF, with a thumbnail first and the sensor's data below it.
    tags = _first_directory(file, start)
    is_thumbnail = tags.get(Tag.NewSubfileType) == 1 or Tag.ImageWidth not in tags
    return (
        Tag.DNGVersion in tags
        or tags.get(Tag.PhotometricInterpretation) == _SENSOR_DATA
        or (is_thumbnail and Tag.Make in tags and Tag.SubIFDs in tags)
    )


def _first_directory(file: IO[bytes], start: bytes) -> ImageFileDirectory_v2:
    directory = ImageFileDirectory_v2(start[:8])
    file.seek(directory.next)
    directory.load(file)
    return directory


def develop(data: bytes, size: int | None) -> Image.Image:
    """A RAW file as an upright image, with the camera's white balance."""
    import rawpy

    try:
        with rawpy.imread(io.BytesIO(data)) as raw, room_for(raw.sizes.width * raw.sizes.height):
            # Half size needs no demosaicing, which is most of the work.
            half = size is not None and min(raw.sizes.width, raw.sizes.height) >= 2 * size
            return Image.fromarray(raw.postprocess(half_size=half, use_camera_wb=True))
    except rawpy.LibRawUnsufficientMemoryError as error:
        raise MemoryError from error
    except rawpy.LibRawFileUnsupportedError as error:
        raise InputError("a RAW file that is cut off, or of a camera unknown to LibRaw") from error

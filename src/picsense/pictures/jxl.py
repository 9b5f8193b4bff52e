"""JPEG XL, decoded by libjxl."""

from typing import IO

from PIL import Image

from picsense.pictures.limits import room_for

_SIGNATURES = (b"\xff\x0a", b"\0\0\0\x0cJXL \r\n\x87\n")  # A bare stream, and a container.


def is_jxl(file: IO[bytes]) -> bool:
    return file.read(12).startswith(_SIGNATURES)


def decode(data: bytes, size: int | None) -> Image.Image:
    """A JPEG XL file as an image. libjxl turns it upright, and EXIF's orientation is ignored."""
    import pylibjxl

    stated = pylibjxl.probe(data)
    with room_for(stated["width"] * stated["height"]):
        pixels, metadata = pylibjxl.decode(data, metadata=True)
        image = Image.fromarray(pixels)
    image.info["icc_profile"] = metadata.get("icc")
    return image

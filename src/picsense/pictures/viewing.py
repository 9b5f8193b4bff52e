"""Converts stored pixels to what a viewer shows: 8 bits, sRGB, opaque and upright."""

import io
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, ImageOps

_DARK_BACKGROUND = (48, 48, 48)
_LIGHT = 208  # With every channel above this, a colour is lost on white.
_MOSTLY = 0.8
_SAMPLE_SIDE = 512
_STRIP_PIXELS = 2**18


def viewed(image: Image.Image, size: int | None) -> Image.Image:
    """A new RGB image with no metadata. With `size`, it is reduced to at least twice that."""
    pixels, alpha = _layers(image, size)
    if alpha:
        background = _DARK_BACKGROUND if _is_lost_on_white(pixels, alpha) else "white"
        pixels = Image.composite(pixels, Image.new("RGB", pixels.size, background), alpha)
    pixels.info.clear()
    with suppress(Exception):  # A corrupt EXIF block fails in many ways; viewers ignore it.
        orientation = int(image.getexif()[ExifTags.Base.Orientation])
        pixels.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(pixels, in_place=True)
    return pixels


def needs_dark_background(image: Image.Image, size: int | None) -> bool:
    """Whether a transparent picture would be invisible on white."""
    pixels, alpha = _layers(image, size)
    return alpha is not None and _is_lost_on_white(pixels, alpha)


def _layers(image: Image.Image, size: int | None) -> tuple[Image.Image, Image.Image | None]:
    pixels = _eight_bit(image)
    if size:
        pixels = pixels.reduce(max(1, min(pixels.size) // (2 * size)))
    alpha = pixels.getchannel("A") if pixels.mode in ("LA", "RGBA") else None
    return _srgb(pixels.convert(pixels.mode[:-1]) if alpha else pixels, image), alpha


def _is_lost_on_white(pixels: Image.Image, alpha: Image.Image) -> bool:
    """Whether the opaque part and its edge are mostly light. An outline makes it visible."""
    sample = min(pixels.width, _SAMPLE_SIDE), min(pixels.height, _SAMPLE_SIDE)
    cover = np.asarray(alpha.resize(sample, Image.Resampling.NEAREST))
    figure = cover > cover.max() // 2
    edge = figure.copy()
    around = np.pad(figure, 1, mode="edge")
    edge &= ~(around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:])
    if not edge.any():
        return False
    channels = pixels.resize(sample, Image.Resampling.NEAREST).split()
    light = np.minimum.reduce([*map(np.asarray, channels)]) > _LIGHT
    return bool(min(light[figure].mean(), light[edge].mean()) >= _MOSTLY)


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        return _from_deep_grey(image)
    if image.mode in ("CMYK", "LAB"):
        return image
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    mode += "A" if image.has_transparency_data else ""
    return image if image.mode == mode else image.convert(mode)


def _from_deep_grey(image: Image.Image) -> Image.Image:
    """Scale 16-bit, 32-bit or float grey to 8 bits. Pillow's own conversion would clip it."""
    rows = max(1, _STRIP_PIXELS // image.width)
    tops = range(0, image.height, rows)

    def strip(top: int) -> NDArray[Any]:  # Whole copies would take gigabytes.
        return np.asarray(image.crop((0, top, image.width, min(top + rows, image.height))))

    peak = np.fmax.reduce([np.fmax.reduce(strip(top), axis=None) for top in tops])
    grey = np.empty((image.height, image.width), np.uint8)
    for top in tops:
        values = strip(top)
        if image.mode == "F":
            tones = np.nan_to_num(values * (255 if peak <= 1 else 1))
        else:
            tones = values >> (8 if peak < 2**16 else 23)
        if "transparency" in image.info:
            tones[values == image.info["transparency"]] = 255
        grey[top : top + rows] = tones.clip(0, 255)
    return Image.fromarray(grey)


def _srgb(pixels: Image.Image, source: Image.Image) -> Image.Image:
    if profile := source.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError, OSError):  # Viewers ignore a profile that is unfit.
            if transform := _to_srgb(profile, pixels.mode):
                return transform.apply(pixels)
    return pixels.convert("RGB")


def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
    if "sRGB" in ImageCms.getProfileDescription(source):
        return None
    return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")

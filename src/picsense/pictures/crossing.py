"""The mark on a negated picture: a red cross from corner to corner."""

import io
from dataclasses import dataclass

from PIL import Image, ImageDraw

# Each stroke's colour, and its width as a share of the side. The edge sets it off from a photo.
_EDGE, _STROKE = ("white", 0.055), ("rgb(214, 0, 0)", 0.04)
_MARGIN = 0.08
_DRAWN_AT = 1200  # pixels. Reducing it smooths the edges.


@dataclass(frozen=True)
class CrossedOut:
    """A picture that an output shows under the cross."""

    path: str | None
    """None for the cross by itself."""


def cross(side: int) -> Image.Image:
    """The mark in a transparent square."""
    image = Image.new("RGBA", (_DRAWN_AT, _DRAWN_AT), (255, 255, 255, 0))
    draw, near, far = ImageDraw.Draw(image), _MARGIN * _DRAWN_AT, (1 - _MARGIN) * _DRAWN_AT
    for colour, share in (_EDGE, _STROKE):
        for start, end in (((near, near), (far, far)), ((near, far), (far, near))):
            draw.line([start, end], colour, round(share * _DRAWN_AT))
            for centre in (start, end):
                draw.circle(centre, share * _DRAWN_AT / 2, colour)
    return image.resize((side, side), Image.Resampling.LANCZOS)


def crossed_out(jpeg: bytes | None, side: int) -> bytes:
    """A JPEG with the mark over its middle. With none, the mark on a white square of this side."""
    image = Image.open(io.BytesIO(jpeg)) if jpeg else Image.new("RGB", (side, side), "white")
    mark = cross(min(image.size))
    image.paste(mark, ((image.width - mark.width) // 2, (image.height - mark.height) // 2), mark)
    output = io.BytesIO()
    image.save(output, "JPEG", quality=85)
    return output.getvalue()

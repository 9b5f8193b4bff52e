"""Draws the demo's pictures: python tools/draw_demo.py"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

FOLDER = Path(__file__).resolve().parents[1] / "src" / "picsense" / "demo"
SIDE, FINE = 320, 4  # Drawn four times as large, then reduced, for smooth edges.

Point = tuple[float, float]


class Canvas:
    """Coordinates run from 0 to 100."""

    def __init__(self, colour: str) -> None:
        self.image = Image.new("RGB", (SIDE * FINE, SIDE * FINE), colour)
        self.draw = ImageDraw.Draw(self.image)
        self.unit = SIDE * FINE / 100

    def shape(self, points: list[Point], colour: str) -> None:
        self.draw.polygon([(x * self.unit, y * self.unit) for x, y in points], colour)

    def oval(self, x: float, y: float, across: float, down: float, colour: str) -> None:
        box = np.array([x - across, y - down, x + across, y + down]) * self.unit
        self.draw.ellipse(box.tolist(), colour)

    def line(self, points: list[Point], colour: str, width: float) -> None:
        scaled = [(x * self.unit, y * self.unit) for x, y in points]
        self.draw.line(scaled, colour, round(width * self.unit), joint="curve")

    def save(self, name: str) -> None:
        reduced = self.image.resize((SIDE, SIDE), Image.Resampling.LANCZOS)
        reduced.save(FOLDER / f"{name}.png", optimize=True)


def curve(*controls: Point) -> list[Point]:
    """A Bézier curve, by de Casteljau's steps."""
    t = np.linspace(0, 1, 40)[:, None]
    points = [np.array(point, float) for point in controls]
    while len(points) > 1:
        points = [(1 - t) * a + t * b for a, b in zip(points, points[1:], strict=False)]  # noqa: RUF007
    return [(x, y) for x, y in points[0]]


def mirrored(points: list[Point]) -> list[Point]:
    return [(100 - x, y) for x, y in points]


def flying_bat() -> Canvas:
    canvas = Canvas("#cdd6ec")
    canvas.oval(50, 47, 34, 34, "#fbf3d0")
    tips = [(4, 50), (20, 58), (33, 63)]
    wing = curve((46, 46), (36, 44), (28, 30)) + curve((28, 30), (12, 34), tips[0])
    wing += curve(tips[0], (15, 46), tips[1]) + curve(tips[1], (28, 52), tips[2])
    wing += curve(tips[2], (40, 57), (47, 66))
    for side in (list, mirrored):
        canvas.shape(side(wing), "#43343a")
        for tip in tips:
            canvas.line(side(curve((28, 31), (tip[0] + 3, 40), tip)), "#241b20", 0.6)
        canvas.shape(side([(43.5, 40), (42.5, 28), (49, 35)]), "#54402f")
        canvas.line(side([(47, 63), (45, 71)]), "#241b20", 0.9)
    canvas.oval(50, 54, 6.5, 12, "#54402f")
    canvas.oval(50, 41, 7, 6.5, "#614a36")
    for x in (47.2, 52.8):
        canvas.oval(x, 40, 1.1, 1.1, "#120d0d")
        canvas.shape([(x - 0.2, 44), (x + 1, 44), (x + 0.4, 46.4)], "white")
    canvas.oval(50, 42.6, 1.3, 0.9, "#c98f86")
    return canvas


def wooden_bat() -> Canvas:
    canvas = Canvas("#dcebd3")

    def along(length: float, offset: float) -> Point:
        return 14 + 0.707 * (length + offset), 86 - 0.707 * (length - offset)

    def band(start: float, end: float, colour: str, low: float = -1, high: float = 1) -> None:
        lengths = np.linspace(start, end, 60)
        radii = 2 + 3.8 / (1 + np.exp((55 - lengths) / 10))
        edges = [
            [along(n, k * r) for n, r in zip(lengths, radii, strict=True)] for k in (low, high)
        ]
        canvas.shape(edges[0] + edges[1][::-1], colour)

    canvas.oval(*along(96, 0), 5.7, 5.7, "#d09a55")
    band(0, 96, "#d09a55")
    band(30, 96, "#b67f3f", 0.5, 1)
    band(34, 95, "#e6bb7f", -0.65, -0.35)
    band(2, 27, "#33302f")
    canvas.oval(*along(0, 0), 3.6, 3.6, "#b67f3f")
    canvas.oval(70, 72, 10, 10, "#b9bdb4")
    canvas.oval(70, 72, 9.5, 9.5, "white")
    for sign in (-1, 1):
        seam = curve((70 + 6 * sign, 64.8), (70 + 1.5 * sign, 72), (70 + 6 * sign, 79.2))
        canvas.line(seam, "#cf3b32", 0.5)
        for x, y in seam[3::5]:
            canvas.line([(x - 1, y), (x + 1, y)], "#cf3b32", 0.4)
    return canvas


def computer_mouse() -> Canvas:
    canvas = Canvas("#e6e9ec")
    half = curve((50, 17), (30, 17), (30, 30), (29, 55)) + curve(
        (29, 55), (28, 78), (38, 86), (50, 86)
    )
    body = half + mirrored(half)[::-1]
    canvas.shape([(x + 2, y + 2) for x, y in body], "#c4c9ce")
    canvas.shape(body, "#3a414b")
    canvas.line(curve((34, 56), (34, 72), (41, 79)), "#5c6570", 1.6)
    canvas.line(curve((29.5, 47), (50, 53), (70.5, 47)), "#1b1f25", 0.8)
    canvas.line([(50, 17), (50, 50)], "#1b1f25", 0.8)
    canvas.oval(50, 32, 3.4, 7.5, "#1b1f25")
    canvas.oval(50, 32, 2.1, 6, "#9aa5b1")
    return canvas


def field_mouse() -> Canvas:
    canvas = Canvas("#f7ecd9")
    canvas.oval(52, 73, 32, 3, "#e4d5b9")
    canvas.line(curve((76, 65), (100, 66), (94, 36), (80, 34)), "#d99c96", 1.4)
    canvas.oval(56, 57, 23, 15.5, "#93826f")
    canvas.oval(29, 39, 6.5, 7.5, "#7d6d5c")
    canvas.shape(
        curve((44, 44), (26, 40), (12, 59)) + curve((12, 59), (26, 67), (46, 66)), "#9c8b77"
    )
    canvas.oval(39, 39, 8, 9, "#93826f")
    canvas.oval(39, 39.5, 5.4, 6.4, "#e8b4ac")
    canvas.oval(25, 53, 2, 2, "#17120f")
    canvas.oval(24.4, 52.3, 0.6, 0.6, "white")
    canvas.oval(12, 59, 1.9, 1.7, "#d9817c")
    for x in (39, 64):
        canvas.oval(x, 72, 5, 1.6, "#e0a49d")
    for y in (52, 64, 69):
        canvas.line([(17, 59), (6 + abs(y - 60) / 2, y)], "#54483c", 0.3)
    return canvas


if __name__ == "__main__":
    for drawing in (flying_bat, wooden_bat, computer_mouse, field_mouse):
        drawing().save(drawing.__name__.replace("_", "-"))

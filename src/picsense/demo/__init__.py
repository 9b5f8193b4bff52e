"""Four drawings, made by tools/draw_demo.py, and the questions that tell them apart."""

from pathlib import Path

PICTURES = sorted(Path(__file__).parent.glob("*.png"))
QUESTIONS = [
    ("bat", "baseball bat"),
    ("bat", "vampire bat"),
    ("mouse", "computer mouse"),
    ("mouse", "the cat chased a mouse"),
]

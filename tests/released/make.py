"""Made the files beside it, as users of 0.1.0 have them. They are never made by a later version.

git worktree add /tmp/released 8413cab
PYTHONPATH=/tmp/released/src python tests/released/make.py
"""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from picsense.cache import Answers, cache_dir
from PIL import Image, ImageDraw

import picsense
from picsense.demo import PICTURES
from picsense.documents.export import save
from picsense.matching.weights import load_weights

HERE = Path(__file__).resolve().parent
MODEL = "google/siglip-base-patch16-256-multilingual"


def draw():
    os.makedirs("photos/bats")  # noqa: PTH103
    names = ["computer-mouse.webp", "field-mouse.jpg", "bats/flying.jpg", "bats/wooden.png"]
    for source, name in zip(PICTURES, names, strict=True):
        Image.open(source).convert("RGB").resize((128, 128)).save(f"photos/{name}")
    for colour in ("black", "white"):
        icon = Image.new("RGBA", (64, 64))
        ImageDraw.Draw(icon).ellipse((8, 8, 56, 56), outline=colour, width=6)
        icon.save(f"photos/{colour}-icon.png")
    Image.new("RGB", (7, 7), "green").save("photos/short-of-memory.png")
    Path("photos/square.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 3 3"><path d="M1 1h1v1h-1z"/></svg>\n'
    )
    Path("photos/broken.jpg").write_text("not a picture\n")


def store():
    load = Image.Image.load

    def short_of_memory(image):
        if image.size == (7, 7):
            raise MemoryError
        return load(image)

    with patch.object(Image.Image, "load", short_of_memory):
        picsense.index("photos")
    Answers("language-model").get(["http://localhost/v1", {"prompt": "خفاش"}], lambda: "a bat")

    shipped = load_weights(None, MODEL, "en")
    weights = replace(shipped, numbers=shipped.numbers | {"frequency": 1.25})
    Path("weights.json").write_text(weights.to_json())

    words = [("bat", "baseball bat"), ("bat", ""), ("mouse", ""), ("mouse", "pet"), ("ring", "")]
    cards = picsense.illustrate([picsense.library.Entry(*each) for each in words], "photos")
    save(cards, "corrected.csv")
    with Path("corrected.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    rows[1]["sense"] = "wn30:02139199-n"
    rows[2]["means"] = "a device that moves a computer's pointer"
    rows[3]["picture"] = "photos/black-icon.png"
    rows[4]["picture"] = "none"
    with Path("corrected.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    os.chdir(HERE)
    if sys.argv[1:]:
        draw()
        store()
    else:  # A process of its own, whose end folds each write-ahead log into its file.
        with tempfile.TemporaryDirectory() as cache:
            for part in ("models", "lexicon"):
                Path(cache, part).symlink_to(cache_dir() / part)
            environment = os.environ | {"PICSENSE_CACHE": cache}
            subprocess.run([sys.executable, HERE / "make.py", "store"], env=environment, check=True)
            for path in Path(cache).glob("[aiv]*/*.sqlite"):
                assert not Path(f"{path}-wal").exists()
                Path("cache", path.parent.name).mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, Path("cache", path.parent.name, path.name))

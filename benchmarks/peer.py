"""The rows of `speed.py` beside plain transformers, which is `baseline.py`."""

import sys
from pathlib import Path

import numpy as np
from common import DATA, PICSENSE, QUESTIONS, ROUNDS, Run, compare, run
from huggingface_hub import snapshot_download
from PIL import Image

from picsense import score
from picsense.models.onnx.table import DEFAULT, SPECS, EncoderSpec

BASELINE = (sys.executable, Path(__file__).with_name("baseline.py"))
PHOTOS = DATA / "trial" / "images"


def download(row: EncoderSpec) -> None:
    files = ["*.json", "*.model", "*.safetensors"]
    snapshot_download(row.source.name, revision=row.source.revision, allow_patterns=files)
    ours("download", "--model", row.source.name)


def peer(*arguments: object, row: EncoderSpec = DEFAULT) -> Run:
    return run(*BASELINE, row.source.pinned, *arguments, HF_HUB_OFFLINE="1")


def ours(*arguments: object) -> Run:
    return run(PICSENSE, *arguments, "--device", "cpu")


def large_photos(photos: list[Path], folder: Path) -> list[Path]:
    """12 megapixels, with a sensor's noise so that they are as hard to decode as a camera's."""
    noise = np.random.default_rng(0).normal(0, 4, (3000, 4000, 3)).astype(np.int16)
    for photo in photos:
        enlarged = np.asarray(Image.open(photo).convert("RGB").resize((4000, 3000)))
        noisy = Image.fromarray((enlarged + noise).clip(0, 255).astype(np.uint8))
        noisy.save(folder / f"{photo.stem}.jpg", quality=92)
    return [folder / f"{photo.stem}.jpg" for photo in photos]


def rank(scratch: Path) -> None:
    download(DEFAULT)
    photos, rounds = sorted(PHOTOS.iterdir()), []
    for number, (word, phrase) in enumerate(QUESTIONS):
        ten = photos[10 * number : 10 * number + 10]
        command = ("rank", word, phrase, *ten)
        rounds.append([peer("rank", phrase, *ten), ours(*command), ours(*command)])
    theirs, new, again = zip(*rounds, strict=True)
    compare("`rank` of ten new pictures", "transformers", theirs, new)
    compare("The same question again", "transformers", theirs, again)


def rank_large_photos(scratch: Path) -> None:
    download(DEFAULT)
    large = large_photos(sorted(PHOTOS.iterdir())[-10:], scratch)
    rounds = [
        [peer("rank", phrase, *large), ours("rank", word, phrase, *large, "--no-cache")]
        for word, phrase in QUESTIONS
    ]
    work = "`rank --no-cache` of ten 12-megapixel JPEGs"
    compare(work, "transformers", *zip(*rounds, strict=True))


def predict(scratch: Path, row: EncoderSpec = DEFAULT, method: str = "sense") -> None:
    download(row)
    data, photos = DATA / "dev" / "en.data.txt", DATA / "photos"
    command = ("predict", data, "--images", photos, "--no-cache", "--method", method)
    command += ("--model", row.source.name)
    rounds = [[peer("predict", data, photos, row=row), ours(*command)] for _ in range(ROUNDS)]
    hits = []
    for result in rounds[0]:
        (scratch / "predictions").write_text(result.output)
        hits.append(score(scratch / "predictions", DATA / "dev" / "en.gold.txt").hit_at_1)
    work = "`predict --no-cache`" + f", by {method}, {row.label}" * (method != "sense")
    work += f" (HIT@1 {hits[1]:.1f}, against {hits[0]:.1f})"
    compare(work, "transformers", *zip(*rounds, strict=True))


def predict_by_phrase(scratch: Path) -> None:
    for row in SPECS:
        predict(scratch, row, "phrase")


def careful(scratch: Path) -> None:
    """Beside the default, and not beside transformers."""
    ours("download", "--careful")
    data = DATA / "dev" / "en.data.txt"
    command = ("predict", data, "--images", DATA / "photos", "--no-cache")
    rounds = [[ours(*command), ours(*command, "--careful")] for _ in range(ROUNDS)]
    compare("`predict --no-cache --careful`", "the default", *zip(*rounds, strict=True))

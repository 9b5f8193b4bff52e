"""picsense beside plain transformers: whole processes, alternating, in one run.

python benchmarks/speed.py [--quick]     --quick leaves out the runs over dev
"""

import sys
from pathlib import Path

import numpy as np
from common import DATA, PICSENSE, QUESTIONS, Run, compare, run, scratch_cache
from huggingface_hub import snapshot_download
from PIL import Image

from picsense import score
from picsense.models.onnx.table import DEFAULT, SPECS, EncoderSpec

BASELINE = (sys.executable, Path(__file__).with_name("baseline.py"))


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


def one_question(scratch: Path) -> None:
    photos = sorted((DATA / "trial" / "images").iterdir())
    large = large_photos(photos[-10:], scratch)
    rounds = []
    for number, (word, phrase) in enumerate(QUESTIONS):
        ten = photos[10 * number : 10 * number + 10]
        rounds.append(
            [
                peer("rank", phrase, *ten),
                ours("rank", word, phrase, *ten),
                ours("rank", word, phrase, *ten),
                peer("rank", phrase, *large),
                ours("rank", word, phrase, *large, "--no-cache"),
            ]
        )
    theirs, new, again, theirs_large, mine_large = map(list, zip(*rounds, strict=True))
    compare("`rank` of ten new pictures", theirs, new)
    compare("The same question again", theirs, again)
    compare("`rank --no-cache` of ten 12-megapixel JPEGs", theirs_large, mine_large)


def dev(scratch: Path, row: EncoderSpec, methods: list[str]) -> None:
    data, photos = DATA / "dev" / "en.data.txt", DATA / "photos"
    command = ("predict", data, "--images", photos, "--no-cache", "--model", row.source.name)
    ours("download", "--model", row.source.name)
    before = {method: ours(*command, "--method", method) for method in methods}
    theirs = peer("predict", data, photos, row=row)
    for method in methods:
        mine = [before[method], ours(*command, "--method", method)]
        compare(f"`predict --method {method} --no-cache`, {row.label}", [theirs], mine)
    for name, result in {"transformers, by phrase": theirs, **before}.items():
        (scratch / "predictions").write_text(result.output)
        hits = score(scratch / "predictions", DATA / "dev" / "en.gold.txt").hit_at_1
        print(f"HIT@1, {name}: {hits:.1f}")


def others(scratch: Path) -> None:
    for command in (["--help"], ["senses", "bat"], ["senses", "seal", "grey seal"], ["demo"]):
        print(f"picsense {' '.join(command)}: {run(PICSENSE, *command).seconds:.2f} s")
    first = run(PICSENSE, "download", PICSENSE_CACHE=str(scratch / "first"))
    print(
        f"First run, with the lexicon's download: {first.seconds:.0f} s, {first.megabytes:.0f} MB"
    )


if __name__ == "__main__":
    for source in (row.source for row in SPECS):
        files = ["*.json", "*.model", "*.safetensors"]
        snapshot_download(source.name, revision=source.revision, allow_patterns=files)
    with scratch_cache() as folder:
        print("| work | transformers | picsense | times faster | peak memory |")
        one_question(folder)
        if "--quick" not in sys.argv:
            dev(folder, DEFAULT, ["phrase", "sense"])
            for other in SPECS[1:]:
                dev(folder, other, ["phrase"])
        others(folder)

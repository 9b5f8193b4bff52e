"""The cosine between the 8-bit encoders' vectors and those of transformers in float32."""

import numpy as np
from common import DATA

from picsense import Ranker
from picsense.models.devices import EIGHT_BITS
from picsense.models.onnx.table import SPECS
from picsense.pictures.sources import gather
from picsense.semeval.files import read_questions
from picsense.support.vectors import unit

EVERY = 5  # The large encoder takes half a second for a picture in float32.


def vectors(model: str, precision: str) -> dict[str, np.ndarray]:
    """From the encoder itself, and not from the cache or the package."""
    encoder = Ranker(model=model, device="cpu", precision=precision).tools().encoder
    pictures = {
        "photos": sorted((DATA / "photos").iterdir())[::EVERY],
        "symbols": sorted((DATA / "symbols/mulberry/EN").iterdir())[:: 20 * EVERY],
    }
    made = {
        kind: [
            encoder.embed_pictures([encoder.preprocess(each.read().pixels(encoder.picture_size))])
            for each in gather(paths)
        ]
        for kind, paths in pictures.items()
    }
    files = sorted((DATA / "dev").glob("*.data.txt"))
    phrases = [item.phrase for file in files for item in read_questions(file)][::EVERY]
    made["phrases"] = [encoder.embed_texts(phrases)]
    return {kind: unit(np.concatenate(rows)) for kind, rows in made.items()}


if __name__ == "__main__":
    for name in (row.source.name for row in SPECS):
        exact = vectors(name, "float32")
        for precision in EIGHT_BITS:
            for kind, fast in vectors(name, precision).items():
                cosines = (fast * exact[kind]).sum(axis=1)
                figures = f"mean {cosines.mean():.4f}, lowest {cosines.min():.4f}"
                print(f"{name}, {precision}, {len(cosines)} {kind}: {figures}", flush=True)

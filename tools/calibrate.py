"""Records the ranges of an encoder's channels and the salience of its tokens, and checks its row.

    python tools/calibrate.py google/siglip-base-patch16-256-multilingual FOLDER

The encoder is a row of picsense/models/onnx/table.py, and the folder has 64 or more varied photos.
The texts are glosses and lemmas drawn from WordNet. If the encoder has been built with other
ranges, raise its row's version first.
"""

import random
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
import torch
from PIL.Image import Image
from transformers import AutoModel, AutoProcessor

from picsense.lexicon import wordnet
from picsense.models import hub
from picsense.models.devices import EIGHT_BITS
from picsense.models.onnx import table
from picsense.models.onnx.siglip import Siglip
from picsense.pictures.decoding import decode
from picsense.support.vectors import unit

PICTURES, SENSES, LANGUAGES = 64, 600, ("en", "it", "fa")
BATCH, RIDGE = 4, 10


def calibrate(
    row: table.EncoderSpec, images: list[Image], texts: list[str]
) -> dict[str, list[float]]:
    """Writes the row's file. Gives pictures' and texts' mean cosine to float32, by precision."""
    folder = hub.checkpoint(row.source.pinned).folder
    model, processor = AutoModel.from_pretrained(folder), AutoProcessor.from_pretrained(folder)
    logit_scale = model.logit_scale.exp().item()
    if abs(logit_scale - row.logit_scale) > 0.01:
        sys.exit(f"The row's logit_scale should be {logit_scale:.3f}.")
    padded = {"padding": "max_length", "max_length": row.tokens, "truncation": True}
    pixels = processor(images=images, return_tensors="pt").pixel_values
    ids = processor(text=[text.lower() for text in texts], return_tensors="pt", **padded).input_ids

    ranges: dict[str, np.ndarray] = {}

    def record(name: str, _: object, inputs: tuple[torch.Tensor]) -> None:
        rows = np.vstack([inputs[0].detach().flatten(0, 1).numpy(), *ranges.get(name, [])])
        ranges[name] = np.stack([rows.min(axis=0), rows.max(axis=0)])

    for name, module in model.named_modules():
        if ".layers." in name and name.endswith(("q_proj", "out_proj", "fc1", "fc2")):
            module.register_forward_pre_hook(partial(record, name))
    of_images, for_images = salience(model, "vision_model", pixels)
    of_texts, for_texts = salience(model, "text_model", ids)
    arrays = ranges | for_images | for_texts
    np.savez_compressed(row.ranges, **{name: a.astype(np.float16) for name, a in arrays.items()})

    return {
        fast.precision: [
            mean_cosine(fast.embed_pictures([*map(fast.preprocess, images)]), of_images),
            mean_cosine(fast.embed_texts(texts), of_texts),
        ]
        for fast in (Siglip(row, precision) for precision in EIGHT_BITS)
    }


def salience(
    model: torch.nn.Module, name: str, inputs: torch.Tensor
) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """A tower's vectors, and for each layer a probe from a token's state to its log salience.

    That is how far the vector moves for a relative change of the token, beside the mean token.
    """
    tower, chance = getattr(model.requires_grad_(False), name), torch.Generator().manual_seed(0)
    states, tokens, vectors = [], [], []
    tower.embeddings.register_forward_hook(lambda _, __, output: output.requires_grad_())
    for layer in tower.encoder.layers:
        layer.layer_norm1.register_forward_hook(lambda _, __, output: states.append(output))
        layer.layer_norm2.register_forward_pre_hook(lambda _, given: tokens.append(given[0]))

    gram, moments = defaultdict(int), defaultdict(int)
    for batch in inputs.split(BATCH):
        states.clear(), tokens.clear()
        made = torch.nn.functional.normalize(tower(batch).pooler_output)
        vectors.append(made.detach())
        slopes = torch.autograd.grad(made, tokens, torch.randn(made.shape, generator=chance))
        for index, (state, token, slope) in enumerate(zip(states, tokens, slopes, strict=True)):
            moved = slope.norm(dim=-1) * token.detach().norm(dim=-1)
            target = (moved / moved.mean(dim=1, keepdim=True)).clamp(min=1e-3).log().flatten()
            rows = torch.nn.functional.pad(state.detach().flatten(0, 1), (0, 1), value=1)
            gram[index] += (rows.T @ rows).double()
            moments[index] += (rows.T @ target).double()
    ridge = RIDGE * torch.eye(len(gram[0]))
    probes = {
        f"{name}.encoder.layers.{index}.salience": torch.linalg.solve(
            gram[index] + ridge, moments[index]
        ).numpy()
        for index in gram
    }
    return torch.cat(vectors).numpy(), probes


def mean_cosine(ours: np.ndarray, theirs: np.ndarray) -> float:
    return float((unit(ours) * unit(theirs)).sum(axis=1).mean())


def sample_texts() -> list[str]:
    """As a query has them: a word in one of the languages, alone or with its gloss."""
    lexicon, texts = wordnet.Wordnet(), []
    nouns = lexicon.sample_of_nouns(SENSES)
    for lang in LANGUAGES:
        senses = (lexicon.sense(noun.id, lang) for noun in nouns)
        named = [sense for sense in senses if lang == "en" or sense.local_lemmas]
        chosen = random.Random(0).sample(named, 60)
        texts += [sense.lemmas[0] for sense in chosen]
        texts += [f"{sense.lemmas[0]}, {sense.gloss}" for sense in chosen[::2]]
    return texts


def main(model: str, folder: str) -> None:
    row = table.find(model) or sys.exit(f"{model} has no row in {table.__file__}.")
    paths = random.Random(0).sample(sorted(Path(folder).iterdir()), PICTURES)
    cosines = calibrate(row, [decode(path.read_bytes()) for path in paths], sample_texts())
    print("Mean cosine to float32 on these inputs. The first is the row's merged_cosine.")
    for precision, (pictures, texts) in cosines.items():
        print(f"{precision}: pictures {pictures:.4f}, texts {texts:.4f}")


if __name__ == "__main__":
    main(*sys.argv[1:])

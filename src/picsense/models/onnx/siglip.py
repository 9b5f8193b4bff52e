"""A SigLIP encoder of the table, in 8 bits on ONNX Runtime."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from picsense.models.devices import INT8, MERGED
from picsense.models.onnx.runtime import Session
from picsense.models.onnx.table import EncoderSpec
from picsense.models.onnx.token_table import TokenTable
from picsense.models.roles import Encoder
from picsense.store.cache import built
from picsense.support import progress
from picsense.support.parallel import Lazy
from picsense.support.vectors import Floats

if TYPE_CHECKING:
    from PIL.Image import Image


class Siglip(Encoder):
    batch_size = 1

    def __init__(self, spec: EncoderSpec, precision: str = INT8) -> None:
        self._spec, self.precision = spec, precision
        self.name = self.pinned = spec.source.name
        self.fingerprint = f"{spec.source.pinned} {precision} graph {spec.version}"
        self.logit_scale, self.picture_size = spec.logit_scale, spec.side
        name = f"models/{spec.label}-{spec.source.revision[:8]}-{spec.version}"
        towers = folder = built(name, partial(_build, spec))
        if precision == MERGED:
            towers = built(f"{name}-merged", partial(_build_merging, spec))
            # Merging turns a vector a little away from all texts. Then `match` would be too low.
            self.logit_scale /= spec.merged_cosine
        self._pictures = Session(towers / "pictures.onnx", folder / "probe.onnx", one_shape=True)
        self._texts = Session(towers / "texts.onnx", folder / "probe.onnx", one_shape=True)
        self._table = Lazy(lambda: TokenTable(folder / "tokens.npy"))
        self._tokenizer = Lazy(lambda: spec.tokenizer(folder))

    def convert(self) -> None:
        """Make now what this processor would need at the first picture or text."""
        for session in (self._pictures, self._texts):
            session.convert()

    def preprocess(self, image: "Image") -> Floats:
        from PIL.Image import Resampling

        side, patch = self._spec.side, self._spec.patch
        pixels = np.asarray(image.resize((side, side), Resampling[self._spec.resampling]))
        count = side // patch  # 384 pixels hold 27 patches of 14, and the model ignores the rest.
        grid = pixels[: count * patch, : count * patch].reshape(count, patch, count, patch * 3)
        patches = grid.swapaxes(1, 2).reshape(-1, patch * patch * 3)
        return patches.astype(np.float32) / 127.5 - 1

    def embed_pictures(self, pictures: Sequence[Floats]) -> Floats:
        return np.stack([self._pictures.run(patches) for patches in pictures])

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        inputs = (self._table().rows(self.token_ids(text)) for text in texts)
        return np.stack([*map(self._texts.run, inputs)])

    def token_ids(self, text: str) -> list[int]:
        return self._tokenizer().ids(text, self._spec.tokens)


def _build(spec: EncoderSpec, folder: Path) -> None:
    from picsense.models.onnx import siglip_graph
    from picsense.models.onnx.graph import Weights

    weights = Weights(spec.source.fetch("model.safetensors"))
    spec.tokenizer.build(spec.source.fetch(spec.tokenizer.file), folder)
    with progress.bar("Building the encoder"):
        siglip_graph.build(spec, weights, folder)


def _build_merging(spec: EncoderSpec, folder: Path) -> None:
    from picsense.models.onnx import siglip_graph
    from picsense.models.onnx.graph import Weights

    with progress.bar("Building the encoder"):
        siglip_graph.build_merging(spec, Weights(spec.source.fetch("model.safetensors")), folder)

"""Builds SigLIP's two towers as 8-bit ONNX graphs whose vectors stay true to float32.

Plain int8 fails because a few channels carry outliers. Two things tame them, both from the ranges
that tools/calibrate.py records:

- SmoothQuant (Xiao et al., 2023): each channel is centred and scaled, and the next layer's weights
  undo that. Most of it folds into the layer before, and costs nothing.
- As in LLM.int8() (Dettmers et al., 2022), each MLP's outlier neurons stay in float32.
"""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np

from picsense.models.onnx.graph import Affine, Graph, Weights
from picsense.models.onnx.merging import Merging
from picsense.models.onnx.runtime import PROBE_WIDTH
from picsense.models.onnx.table import EncoderSpec
from picsense.support.vectors import Floats

_EPSILON = 1e-6
_FLOAT_NEURONS = 32
# How much of a text is padding varies, so its tokens are merged by their cost and not by number.
_MAX_COST = 0.2


def build(spec: EncoderSpec, weights: Weights, folder: Path) -> None:
    """Write the towers without merging, the token table and the probe into `folder`."""
    _picture_tower(spec, weights, folder / "pictures.onnx", merged=())
    _text_tower(spec, weights, folder / "texts.onnx", merges=False)
    weights.save_table("text_model.embeddings.token_embedding.weight", folder / "tokens.npy")
    probe, ones = Graph(), Affine(np.ones((PROBE_WIDTH, PROBE_WIDTH)), np.zeros(PROBE_WIDTH))
    probe.save(probe.int8_linear("x", ones), folder / "probe.onnx")


def build_merging(spec: EncoderSpec, weights: Weights, folder: Path) -> None:
    """Write the towers with token merging into `folder`."""
    _picture_tower(spec, weights, folder / "pictures.onnx", spec.merged)
    _text_tower(spec, weights, folder / "texts.onnx", merges=True)


def _picture_tower(spec: EncoderSpec, weights: Weights, path: Path, merged: Sequence[int]) -> None:
    """Write the picture tower. Its input has a row of pixels in [-1, 1] for each patch."""
    graph, ranges = Graph(), _ranges(spec)
    patches = weights.layer("vision_model.embeddings.patch_embedding")
    positions = weights["vision_model.embeddings.position_embedding.weight"]
    kernel = patches.weight.transpose(0, 2, 3, 1).reshape(len(patches.bias), -1)
    x = graph.linear("x", Affine(kernel, patches.bias + positions))
    merging = Merging(graph, positions.shape, spec.heads) if merged else None
    for index, count in zip_longest(range(spec.layers), merged, fillvalue=0):
        layer = _Layer(graph, weights, ranges, f"vision_model.encoder.layers.{index}")
        x = layer.attention(x, spec.heads, merging)
        x = merging.merged(x, count) if merging else x
        x = layer.float_mlp(x) if index < spec.float_mlps else layer.mlp(x)
    x = graph.layer_norm(x, weights.layer("vision_model.post_layernorm"), _EPSILON)
    graph.save(_attention_pooling(graph, weights, x, spec.heads, merging), path)


def _text_tower(spec: EncoderSpec, weights: Weights, path: Path, merges: bool) -> None:
    """Write the text tower. Its input is the tokens' vectors; it reads the last position."""
    graph, ranges = Graph(), _ranges(spec)
    positions = weights["text_model.embeddings.position_embedding.weight"]
    x = graph.op("Add", "x", positions)
    merging = Merging(graph, positions.shape, spec.heads) if merges else None
    for index in range(spec.layers):
        layer = _Layer(graph, weights, ranges, f"text_model.encoder.layers.{index}")
        is_last = index == spec.layers - 1
        x = layer.attention(x, spec.heads, merging, last_position=is_last)
        # The first layer's keys know nothing of the text, so all padding looks alike to them.
        if merging and index and not is_last:
            x = merging.merged(x, spec.tokens, _MAX_COST)
        x = layer.mlp(x)
    x = graph.layer_norm(x, weights.layer("text_model.final_layer_norm"), _EPSILON)
    graph.save(graph.linear(x, weights.layer("text_model.head")), path)


def _ranges(spec: EncoderSpec) -> dict[str, Floats]:
    with np.load(spec.ranges) as file:
        return {name: values.astype(np.float32) for name, values in file.items()}


class _Layer:
    def __init__(self, graph: Graph, weights: Weights, ranges: dict[str, Floats], name: str):
        self.graph, self._weights, self._ranges, self._name = graph, weights, ranges, name

    def layer(self, part: str) -> Affine:
        return self._weights.layer(f"{self._name}.{part}")

    def input_range(self, part: str) -> Floats:
        return self._ranges[f"{self._name}.{part}"]

    def attention(
        self, x: str, heads: int, merging: Merging | None, last_position: bool = False
    ) -> str:
        graph = self.graph
        query, key, value, out = (self.layer(f"self_attn.{p}_proj") for p in ("q", "k", "v", "out"))
        readers = np.concatenate([query.weight, key.weight, value.weight])
        before = _smoothing(self.input_range("self_attn.q_proj"), readers)
        # Attention averages the values, so what is done to them is done to its output.
        after = _smoothing(self.input_range("self_attn.out_proj"), out.weight)

        asking = normed = graph.layer_norm(
            x, self.layer("layer_norm1").scaling_output(*before), _EPSILON
        )
        if last_position:
            x, asking = (graph.op("Gather", each, np.array([-1]), axis=1) for each in (x, normed))
        projected = (
            graph.int8_linear(asking, query.unscaling_input(*before)),
            graph.int8_linear(normed, key.unscaling_input(*before)),
            graph.int8_linear(normed, value.unscaling_input(*before).scaling_output(*after)),
        )
        if merging:
            probe = self._ranges[f"{self._name}.salience"][None]
            salience = Affine(probe[:, :-1], probe[:, -1]).unscaling_input(*before)
            attended = merging.attention(*projected, normed, salience)
        else:
            attended = graph.op("MultiHeadAttention", *projected, num_heads=heads)
        return graph.op("Add", x, graph.int8_linear(attended, out.unscaling_input(*after)))

    def float_mlp(self, x: str) -> str:
        return _float_mlp(self.graph, x, *map(self.layer, ("layer_norm2", "mlp.fc1", "mlp.fc2")))

    def mlp(self, x: str) -> str:
        graph = self.graph
        up, down = self.layer("mlp.fc1"), self.layer("mlp.fc2")
        before = _smoothing(self.input_range("mlp.fc1"), up.weight)
        normed = graph.layer_norm(x, self.layer("layer_norm2").scaling_output(*before), _EPSILON)
        up = up.unscaling_input(*before)

        peaks = self.input_range("mlp.fc2")[1]
        outliers, regular = np.split(np.argsort(-peaks, kind="stable"), [_FLOAT_NEURONS])
        hidden = graph.op("FastGelu", graph.linear(normed, up.outputs(outliers)))
        x = graph.op("Add", x, graph.op("MatMul", hidden, down.weight[:, outliers].T))

        # GELU stands between the two layers, so this scaling alone needs a node of its own.
        scale = _scale(np.maximum(peaks[regular], 0.2), down.weight[:, regular])
        hidden = graph.op("FastGelu", graph.int8_linear(normed, up.outputs(regular)))
        hidden = graph.op("Mul", hidden, 1 / scale)
        down = Affine(down.weight[:, regular] * scale, down.bias)
        return graph.op("Add", x, graph.int8_linear(hidden, down))


def _smoothing(input_range: Floats, weight: Floats) -> tuple[Floats, Floats]:
    low, high = input_range
    return (low + high) / 2, _scale(np.maximum((high - low) / 2, 1e-3), weight)


def _scale(half_range: Floats, weight: Floats) -> Floats:
    """SmoothQuant's scale for each channel at α = 0.5, from its input's range and its weights."""
    size = np.maximum(np.sqrt((weight**2).mean(axis=0)), 1e-5)
    scale: Floats = np.sqrt(half_range / size)
    return scale


def _attention_pooling(
    graph: Graph, weights: Weights, x: str, heads: int, merging: Merging | None
) -> str:
    """Add the pooling head. Its query is constant, so patches are pooled before projection."""
    head = "vision_model.head"
    projections = Affine(
        weights[f"{head}.attention.in_proj_weight"], weights[f"{head}.attention.in_proj_bias"]
    )
    width = projections.weight.shape[1]
    query, key, value = map(projections.outputs, np.arange(3 * width).reshape(3, heads, -1))
    probe = query.weight @ weights[f"{head}.probe"].ravel() + query.bias
    scorers = np.einsum("hd,hdw->wh", probe, key.weight) / np.sqrt(width / heads)

    scores = graph.op("Transpose", graph.op("MatMul", x, scorers), perm=[0, 2, 1])
    scores = graph.op("Add", scores, merging.bias()) if merging else scores
    pooled = graph.op("MatMul", graph.op("Softmax", scores), x)
    pooled = graph.op("Reshape", pooled, np.array([heads, 1, width]))
    values = graph.op("MatMul", pooled, value.weight.transpose(0, 2, 1))
    x = graph.op("Add", graph.op("Reshape", values, np.array([1, width])), value.bias.ravel())
    x = graph.linear(x, weights.layer(f"{head}.attention.out_proj"))
    parts = (weights.layer(f"{head}.{part}") for part in ("layernorm", "mlp.fc1", "mlp.fc2"))
    return _float_mlp(graph, x, *parts)


def _float_mlp(graph: Graph, x: str, norm: Affine, up: Affine, down: Affine) -> str:
    hidden = graph.op("FastGelu", graph.linear(graph.layer_norm(x, norm, _EPSILON), up))
    return graph.op("Add", x, graph.linear(hidden, down))

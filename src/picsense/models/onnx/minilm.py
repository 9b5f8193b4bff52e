"""The default text encoder, a multilingual MiniLM sentence model, in float32 on ONNX Runtime.

The sense model's tagger is a fine-tuned copy of it. Only the changes to its weights are shipped.
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from picsense.models.hub import Pinned
from picsense.models.onnx.runtime import Session
from picsense.models.onnx.unigram import Unigram
from picsense.models.roles import TextEncoder
from picsense.store.cache import built
from picsense.support.parallel import Lazy
from picsense.support.vectors import Floats

if TYPE_CHECKING:
    from picsense.models.onnx.graph import Graph, Weights

MODEL = Pinned(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        "sentencepiece.bpe.model": (
            "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865"
        ),
    },
)
_VECTORS_VERSION = 1  # In the fingerprint: raising it has every stored text embedded again.
_GRAPH_VERSION = 3
TUNING = Path(__file__).with_name("tagger.npz")
TAGGED_LAYERS = (6, 9, 12)
_RECENT_TEXTS = 64
_LAYERS, _HEADS, _TOKENS = 12, 12, 128
_START, _END, _UNKNOWN = 0, 2, 3
_EPSILON = 1e-12


class MiniLM(TextEncoder):
    name = MODEL.name
    fingerprint = f"{MODEL.name}@{MODEL.revision} float32 graph {_VECTORS_VERSION}"
    batch_size = 1

    def __init__(self) -> None:
        folder = built(f"models/minilm-{MODEL.revision[:8]}-{_GRAPH_VERSION}", _build)
        self._session = Session(folder / "texts.onnx")
        self._table = Lazy(lambda: np.load(folder / "tokens.npy", mmap_mode="r"))
        self._positions = Lazy(lambda: np.load(folder / "positions.npy"))
        self._tokenizer = Lazy(lambda: Unigram(folder))
        with np.load(TUNING) as tuning:
            self.tagger_version = str(tuning["version"])
        tagger = Session(built(f"models/tagger-{self.tagger_version}", _build_tagger) / "tags.onnx")
        self._tagged = lru_cache(_RECENT_TEXTS)(lambda text: tagger.outputs(self._input(text))[0])

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        return np.stack([self._session.run(self._input(text)) for text in texts])

    def tag(self, text: str, span: tuple[int, int]) -> Floats:
        """The mean of the tagger's outputs for the span's tokens. A text's words share one pass."""
        mean: Floats = self._tagged(text)[token_rows(self._tokenizer().places(text, span))].mean(0)
        return mean

    def token_ids(self, text: str) -> list[int]:
        return input_ids(self._tokenizer().ids(text))

    def _input(self, text: str) -> Floats:
        ids = self.token_ids(text)
        vectors: Floats = self._table()[ids] + self._positions()[: len(ids)]
        return vectors


def input_ids(pieces: list[int]) -> list[int]:
    """XLM-R's input from SentencePiece's ids: each plus one, but 0 is the unknown token."""
    ids = [number + 1 if number else _UNKNOWN for number in pieces]
    return [_START, *ids[: _TOKENS - 2], _END]


def token_rows(pieces: list[int]) -> list[int]:
    """The input rows of the pieces at these positions; the start token's if all were cut off."""
    return [place + 1 for place in pieces if place < _TOKENS - 2] or [0]


def _build(folder: Path) -> None:
    """Write the tokenizer, the embedding tables and the graph: BERT with mean pooling."""
    from picsense.models.onnx.graph import Graph, Weights

    weights = Weights(MODEL.fetch("model.safetensors"))
    Unigram.build(MODEL.fetch("sentencepiece.bpe.model"), folder)
    weights.save_table("embeddings.word_embeddings.weight", folder / "tokens.npy")
    positions = weights["embeddings.position_embeddings.weight"][:_TOKENS]
    np.save(
        folder / "positions.npy", positions + weights["embeddings.token_type_embeddings.weight"][0]
    )
    graph = Graph()
    mean = graph.op("ReduceMean", _layers(graph, weights)[-1], np.array([1]))
    graph.save(mean, folder / "texts.onnx")


def _build_tagger(folder: Path) -> None:
    """BERT's layers as fine-tuned, then a linear layer over each token's states."""
    from picsense.models.onnx.graph import Graph, TunedWeights

    graph, weights = Graph(), TunedWeights(MODEL.fetch("model.safetensors"), TUNING)
    states = _layers(graph, weights)
    joined = graph.op("Concat", *(states[layer - 1] for layer in TAGGED_LAYERS), axis=-1)
    graph.save(graph.linear_of_few(joined, weights.layer("output")), folder / "tags.onnx")


def _layers(graph: "Graph", weights: "Weights") -> list[str]:
    """Adds BERT's layers to a graph, and names the states after each."""

    def add_and_norm(x: str, update: str, block: str) -> str:
        total = graph.op("Add", x, graph.linear_of_few(update, weights.layer(f"{block}.dense")))
        return graph.layer_norm(total, weights.layer(f"{block}.LayerNorm"), _EPSILON)

    x = graph.layer_norm("x", weights.layer("embeddings.LayerNorm"), _EPSILON)
    states = []
    for layer in (f"encoder.layer.{index}" for index in range(_LAYERS)):
        projections = [
            graph.linear_of_few(x, weights.layer(f"{layer}.attention.self.{part}"))
            for part in ("query", "key", "value")
        ]
        attended = graph.op("MultiHeadAttention", *projections, num_heads=_HEADS)
        x = add_and_norm(x, attended, f"{layer}.attention.output")
        hidden = graph.op(
            "Gelu", graph.linear_of_few(x, weights.layer(f"{layer}.intermediate.dense"))
        )
        x = add_and_norm(x, hidden, f"{layer}.output")
        states.append(x)
    return states

"""Text models of BERT's kind on ONNX Runtime: their tokens, and their layers as a graph."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from picsense.models.hub import Pinned
from picsense.models.onnx.pieces import Pieces
from picsense.models.onnx.token_table import TokenTable
from picsense.support.parallel import Lazy
from picsense.support.vectors import Floats

if TYPE_CHECKING:
    from picsense.models.onnx.graph import Affine, Graph, Weights

WEIGHTS = "model.safetensors"
_HEADS, _TOKENS = 12, 128
_START, _END, _UNKNOWN = 0, 2, 3


@dataclass(frozen=True, kw_only=True)
class Bert:
    """What is needed to build one."""

    label: str
    source: Pinned
    pieces: Callable[[Pinned], bytes]
    """Gives its SentencePiece model."""
    layers: int
    epsilon: float
    prefix: str = ""
    """Before the names of its weights."""
    first_position: int = 0

    def save_inputs(self, weights: "Weights", folder: Path) -> None:
        """Write what `Inputs` reads."""
        Pieces.build(self.pieces(self.source), folder)
        weights.save_table("embeddings.word_embeddings.weight", folder / "tokens.npy")
        positions = weights["embeddings.position_embeddings.weight"][self.first_position :]
        kind = weights["embeddings.token_type_embeddings.weight"][0]
        np.save(folder / "positions.npy", positions[:_TOKENS] + kind)

    def states(
        self, graph: "Graph", weights: "Weights", linear: Callable[[str, "Affine"], str]
    ) -> list[str]:
        """Adds the layers to a graph, and names the states after each."""

        def add_and_norm(x: str, update: str, block: str) -> str:
            total = graph.op("Add", x, linear(update, weights.layer(f"{block}.dense")))
            return graph.layer_norm(total, weights.layer(f"{block}.LayerNorm"), self.epsilon)

        x = graph.layer_norm("x", weights.layer("embeddings.LayerNorm"), self.epsilon)
        states = []
        for layer in (f"encoder.layer.{index}" for index in range(self.layers)):
            projections = [
                linear(x, weights.layer(f"{layer}.attention.self.{part}"))
                for part in ("query", "key", "value")
            ]
            attended = graph.op("MultiHeadAttention", *projections, num_heads=_HEADS)
            x = add_and_norm(x, attended, f"{layer}.attention.output")
            hidden = graph.op("Gelu", linear(x, weights.layer(f"{layer}.intermediate.dense")))
            x = add_and_norm(x, hidden, f"{layer}.output")
            states.append(x)
        return states


class Inputs:
    """Turns texts into a graph's input. Nothing is read before the first."""

    def __init__(self, folder: Path) -> None:
        self._table = Lazy(lambda: TokenTable(folder / "tokens.npy"))
        self._positions = Lazy(lambda: np.load(folder / "positions.npy"))
        self._tokenizer = Lazy(lambda: Pieces(folder))

    def __call__(self, text: str) -> Floats:
        """A row for each token."""
        ids = self.ids(text)
        vectors: Floats = self._table().rows(ids) + self._positions()[: len(ids)]
        return vectors

    def ids(self, text: str) -> list[int]:
        return input_ids(self._tokenizer().ids(text))

    def rows(self, text: str, span: tuple[int, int]) -> list[int]:
        """Those of the tokens between two character offsets."""
        return token_rows(self._tokenizer().places(text, span))


def input_ids(pieces: list[int]) -> list[int]:
    """RoBERTa's input from SentencePiece's ids: each plus one, but 0 is the unknown token."""
    ids = [number + 1 if number else _UNKNOWN for number in pieces]
    return [_START, *ids[: _TOKENS - 2], _END]


def token_rows(pieces: list[int]) -> list[int]:
    """The input rows of the pieces at these positions; the start token's if all were cut off."""
    return [place + 1 for place in pieces if place < _TOKENS - 2] or [0]

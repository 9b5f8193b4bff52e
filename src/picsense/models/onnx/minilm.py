"""The default text encoder, a multilingual MiniLM sentence model, in float32 on ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from picsense.models.hub import Pinned
from picsense.models.onnx.bert import WEIGHTS, Bert, Inputs
from picsense.models.onnx.runtime import Session
from picsense.models.roles import TextEncoder
from picsense.store.cache import built
from picsense.support.vectors import Floats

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
BERT = Bert(
    label="minilm",
    source=MODEL,
    pieces=lambda source: source.fetch("sentencepiece.bpe.model").read_bytes(),
    layers=12,
    epsilon=1e-12,
)
_VECTORS_VERSION = 1  # In the fingerprint: raising it has every stored text embedded again.
_GRAPH_VERSION = 3


class MiniLM(TextEncoder):
    name = MODEL.name
    fingerprint = f"{MODEL.name}@{MODEL.revision} float32 graph {_VECTORS_VERSION}"
    batch_size = 1

    def __init__(self) -> None:
        folder = built(f"models/minilm-{MODEL.revision[:8]}-{_GRAPH_VERSION}", _build)
        self._session = Session(folder / "texts.onnx")
        self.inputs = Inputs(folder)

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        return np.stack([self._session.run(self.inputs(text)) for text in texts])


def _build(folder: Path) -> None:
    """Write the tokenizer, the embedding tables and the graph: BERT with mean pooling."""
    from picsense.models.onnx.graph import Graph, Weights

    graph, weights = Graph(), Weights(BERT.source.fetch(WEIGHTS))
    BERT.save_inputs(weights, folder)
    states = BERT.states(graph, weights, graph.linear_of_few)
    graph.save(graph.op("ReduceMean", states[-1], np.array([1])), folder / "texts.onnx")

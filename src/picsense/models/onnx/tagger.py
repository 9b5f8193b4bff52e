"""The sense model's taggers: fine-tuned text models, of which only the changes are shipped.

MiniLM's reads every language. English is also read by RoBERTa's, which knows more of what things
do. Both give the same logits, so their mean is their joint answer.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from picsense.models.onnx import minilm, roberta
from picsense.models.onnx.bert import WEIGHTS, Bert, Inputs
from picsense.models.onnx.runtime import Session
from picsense.models.roles import Tagger
from picsense.store.cache import built
from picsense.support.vectors import Floats

FOLDER = Path(__file__).with_name("taggers")
_GRAPH_VERSION = 2
_RECENT_TEXTS = 64


@dataclass(frozen=True)
class Tuned:
    bert: Bert
    inputs: Callable[[], Inputs]
    read_layers: tuple[int, ...]
    """Those whose states the output layer reads."""
    only_language: str | None = None

    @property
    def changes(self) -> Path:
        return FOLDER / f"{self.bert.label}.npz"

    @property
    def version(self) -> str:
        with np.load(self.changes) as changes:
            return str(changes["version"])

    def reads(self, lang: str) -> bool:
        return self.only_language in (None, lang)


TUNED = (
    Tuned(minilm.BERT, lambda: minilm.MiniLM().inputs, (6, 9, 12)),
    Tuned(roberta.BERT, roberta.inputs, (4, 5, 6), "en"),
)


class Taggers(Tagger):
    def __init__(self) -> None:
        self._each = [_Running(tuned) for tuned in TUNED]
        self.version = " ".join(each.version for each in self._each)

    def tag(self, text: str, span: tuple[int, int], lang: str) -> Floats:
        tags = [each.tag(text, span) for each in self._each if each.tuned.reads(lang)]
        mean: Floats = np.mean(tags, axis=0)
        return mean


class _Running:
    def __init__(self, tuned: Tuned) -> None:
        self.tuned, self.version = tuned, f"{tuned.version}-{_GRAPH_VERSION}"
        self._inputs = inputs = tuned.inputs()
        graph = built(f"models/tagger-{self.version}", partial(_build, tuned)) / "tags.onnx"
        session = Session(graph)
        self._by_token = lru_cache(_RECENT_TEXTS)(lambda text: session.outputs(inputs(text))[0])

    def tag(self, text: str, span: tuple[int, int]) -> Floats:
        """The mean of the outputs for the span's tokens. A text's words share one pass."""
        mean: Floats = self._by_token(text)[self._inputs.rows(text, span)].mean(axis=0)
        return mean


def _build(tuned: Tuned, folder: Path) -> None:
    """The layers as fine-tuned, then a linear layer over each token's states."""
    from picsense.models.onnx.graph import Graph, TunedWeights

    graph, bert = Graph(), tuned.bert
    weights = TunedWeights(bert.source.fetch(WEIGHTS), bert.prefix, tuned.changes)
    states = bert.states(graph, weights, graph.blockwise_linear)
    joined = graph.op("Concat", *(states[layer - 1] for layer in tuned.read_layers), axis=-1)
    graph.save(graph.blockwise_linear(joined, weights.layer("output")), folder / "tags.onnx")

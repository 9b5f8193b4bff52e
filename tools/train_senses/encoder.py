"""The text encoder and the tagger in PyTorch, in batches and bfloat16, with a store on disk."""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import torch
from more_itertools import chunked
from sentencepiece import SentencePieceProcessor
from torch import nn
from torch.nn.functional import gelu

from picsense.disambiguation.tagging import SIZES
from picsense.models.onnx import minilm
from picsense.models.onnx.unigram import overlapping

Place = tuple[str, tuple[int, int]]

WIDTH, _HEADS = 384, 12
_FROZEN = 2  # The lowest layers, and the tokens' vectors, stay as published.
_TOKENS_AT_ONCE = 1024


@cache
def tokenizer() -> SentencePieceProcessor:
    return SentencePieceProcessor(model_file=str(minilm.MODEL.fetch("sentencepiece.bpe.model")))


@cache
def published() -> nn.Module:
    from transformers import AutoModel

    model = AutoModel.from_pretrained(minilm.MODEL.name, revision=minilm.MODEL.revision)
    return model.requires_grad_(False)


class Network(nn.Module):
    """BERT's layers, with no dropout, and a linear layer over the states of some of them."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = pickle.loads(pickle.dumps(published().encoder.layer))
        self.layers[_FROZEN:].requires_grad_(True)
        self.output = nn.Linear(WIDTH * len(minilm.TAGGED_LAYERS), sum(SIZES))
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        states = self.states(*inputs)
        with torch.autocast("cpu", torch.bfloat16):
            joined = torch.cat([states[layer - 1] for layer in minilm.TAGGED_LAYERS], dim=-1)
            return self.output(joined).float()

    def states(
        self, ids: torch.Tensor, positions: torch.Tensor, texts: torch.Tensor
    ) -> list[torch.Tensor]:
        """After each layer. A row may hold several texts; `texts` says which each token is of."""
        x = published().embeddings(ids, torch.zeros_like(ids), positions)
        unseen, states = -1e4 * (texts[:, None, :, None] != texts[:, None, None, :]), []
        with torch.autocast("cpu", torch.bfloat16):
            for layer in self.layers:
                own, half = layer.attention.self, x.bfloat16()
                parts = (each(half) for each in (own.query, own.key, own.value))
                heads = (part.unflatten(-1, (_HEADS, -1)).transpose(1, 2) for part in parts)
                attended = _attention(*heads, unseen).transpose(1, 2).flatten(2)
                x = layer.attention.output.LayerNorm(x + layer.attention.output.dense(attended))
                update = layer.output.dense(gelu(layer.intermediate.dense(x)))
                states.append(x := layer.output.LayerNorm(x + update))
        return states


def _attention(
    query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, unseen: torch.Tensor
) -> torch.Tensor:
    """Written out, as the gradient of PyTorch's own is slow on a processor."""
    with torch.autocast("cpu", enabled=False):
        scores = query.float() @ key.float().mT / query.shape[-1] ** 0.5 + unseen
        return scores.softmax(dim=-1) @ value.float()


class Batched:
    """Results by text or by place, each worked out once."""

    def __init__(self, store: Path, tagger: Network | None = None) -> None:
        self._store, self._tagger = store.with_suffix(".pickle"), tagger
        self.known = pickle.loads(self._store.read_bytes()) if self._store.exists() else {}

    def texts(self, texts: list[str]) -> np.ndarray:
        """As `MiniLM.embed_texts` gives them."""
        for batch, inputs in _batches([text for text in texts if text not in self.known]):
            with torch.inference_mode():
                means = self._encoder.states(*inputs)[-1].mean(dim=1)
            self.known.update(zip(batch, means.half().numpy(), strict=True))
        return self._kept(texts)

    def tags(self, places: list[Place]) -> np.ndarray:
        """As `MiniLM.tag` gives them."""
        spans = defaultdict(set)
        for text, span in (place for place in places if place not in self.known):
            spans[text].add(span)
        for batch, inputs in _batches(list(spans)):
            with torch.inference_mode():
                outputs = self._tagger(*inputs).numpy()
            for text, by_token in zip(batch, outputs, strict=True):
                for span in spans[text]:
                    rows = minilm.token_rows(overlapping(tokenizer(), text, span))
                    self.known[text, span] = by_token[rows].mean(axis=0).astype(np.float16)
        return self._kept(places)

    def _kept(self, keys: list[str] | list[Place]) -> np.ndarray:
        self._store.write_bytes(pickle.dumps(self.known))
        return np.stack([self.known[key] for key in keys])

    @cached_property
    def _encoder(self) -> Network:
        return Network()


def _batches(texts: list[str]) -> Iterator[tuple[list[str], tuple[torch.Tensor, ...]]]:
    """Texts of one length, and so with no padding, with the network's inputs."""
    by_length = defaultdict(list)
    for text in dict.fromkeys(texts):
        ids = minilm.input_ids(tokenizer().encode(text))
        by_length[len(ids)].append((text, ids))
    for length, alike in by_length.items():
        for batch in chunked(alike, _TOKENS_AT_ONCE // length):
            ids = torch.tensor([ids for _, ids in batch])
            yield [text for text, _ in batch], (ids, torch.arange(length)[None], ids * 0)

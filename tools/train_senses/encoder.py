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
from picsense.models.onnx.bert import Bert, input_ids, token_rows
from picsense.models.onnx.pieces import overlapping
from picsense.models.onnx.tagger import TUNED, Tuned

Place = tuple[str, tuple[int, int]]

MINILM, ROBERTA = TUNED
_HEADS = 12
_FROZEN = 2  # The lowest layers, and the tokens' vectors, stay as published.
_TOKENS_AT_ONCE = 1024


@cache
def tokenizer(label: str) -> SentencePieceProcessor:
    [bert] = (each.bert for each in TUNED if each.bert.label == label)
    return SentencePieceProcessor(model_proto=bert.pieces(bert.source))


def ids_of(text: str, bert: Bert) -> list[int]:
    return input_ids(tokenizer(bert.label).encode(text))


def rows_of(text: str, span: tuple[int, int], bert: Bert) -> list[int]:
    return token_rows(overlapping(tokenizer(bert.label), text, span))


@cache
def published(name: str, revision: str) -> nn.Module:
    from transformers import AutoModel

    return AutoModel.from_pretrained(name, revision=revision).requires_grad_(False)


class Network(nn.Module):
    """BERT's layers, with no dropout, and a linear layer over the states of some of them."""

    def __init__(self, tuned: Tuned) -> None:
        super().__init__()
        self.tuned = tuned
        self.layers = pickle.loads(pickle.dumps(self.published.encoder.layer))
        self.layers[_FROZEN:].requires_grad_(True)
        self.output = nn.Linear(
            self.published.config.hidden_size * len(tuned.read_layers), sum(SIZES)
        )
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)

    @property
    def published(self) -> nn.Module:
        return published(self.tuned.bert.source.name, self.tuned.bert.source.revision)

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        states = self.states(*inputs)
        with torch.autocast("cpu", torch.bfloat16):
            joined = torch.cat([states[layer - 1] for layer in self.tuned.read_layers], dim=-1)
            return self.output(joined).float()

    def states(
        self, ids: torch.Tensor, positions: torch.Tensor, texts: torch.Tensor
    ) -> list[torch.Tensor]:
        """After each layer. A row may hold several texts; `texts` says which each token is of."""
        positions = positions + self.tuned.bert.first_position
        x = self.published.embeddings(ids, token_type_ids=ids * 0, position_ids=positions)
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
        for batch, inputs in _batches(
            [each for each in texts if each not in self.known], MINILM.bert
        ):
            with torch.inference_mode():
                means = self._encoder.states(*inputs)[-1].mean(dim=1)
            self.known.update(zip(batch, means.half().numpy(), strict=True))
        return self._kept(texts)

    def tags(self, places: list[Place]) -> np.ndarray:
        """As one of the `Taggers` gives them."""
        spans, bert = defaultdict(set), self._tagger.tuned.bert
        for text, span in (place for place in places if place not in self.known):
            spans[text].add(span)
        for batch, inputs in _batches(list(spans), bert):
            with torch.inference_mode():
                outputs = self._tagger(*inputs).numpy()
            for text, by_token in zip(batch, outputs, strict=True):
                for span in spans[text]:
                    rows = rows_of(text, span, bert)
                    self.known[text, span] = by_token[rows].mean(axis=0).astype(np.float16)
        return self._kept(places)

    def _kept(self, keys: list[str] | list[Place]) -> np.ndarray:
        self._store.write_bytes(pickle.dumps(self.known))
        return np.stack([self.known[key] for key in keys])

    @cached_property
    def _encoder(self) -> Network:
        return Network(MINILM)


class Joint:
    """As `Taggers`: the mean of those that read a language."""

    version = ""

    def __init__(self, work: Path, networks: list[Network]) -> None:
        self._each = {n.tuned.reads: Batched(work / f"tags-{n.tuned.version}", n) for n in networks}

    def prepare(self, places: list[tuple[str, tuple[int, int], str]]) -> None:
        for reads, tagger in self._each.items():
            tagger.tags([(text, span) for text, span, lang in places if reads(lang)])

    def tag(self, text: str, span: tuple[int, int], lang: str) -> np.ndarray:
        tags = [each.known[text, span] for reads, each in self._each.items() if reads(lang)]
        return np.mean(tags, axis=0, dtype=np.float32)


def _batches(texts: list[str], bert: Bert) -> Iterator[tuple[list[str], tuple[torch.Tensor, ...]]]:
    """Texts of one length, and so with no padding, with the network's inputs."""
    by_length = defaultdict(list)
    for text in dict.fromkeys(texts):
        ids = ids_of(text, bert)
        by_length[len(ids)].append((text, ids))
    for length, alike in by_length.items():
        for batch in chunked(alike, _TOKENS_AT_ONCE // length):
            ids = torch.tensor([ids for _, ids in batch])
            yield [text for text, _ in batch], (ids, torch.arange(length)[None], ids * 0)

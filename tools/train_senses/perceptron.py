"""The head: from a word's states, its part of speech, its category and its sense's vector."""

import random
from collections import Counter

import numpy as np
import torch
from corpora import Label
from torch import nn
from torch.nn.functional import cosine_similarity, cross_entropy

from picsense.disambiguation.head import PARTS_OF_SPEECH, Head
from picsense.lexicon import Lexicon, Sense
from picsense.models.onnx.minilm import MiniLM

_HIDDEN, _STEPS, _BATCH, _CANDIDATES = 384, 1200, 512, 16


def train(
    labels: list[Label],
    states: np.ndarray,
    senses: list[Sense],
    vectors: np.ndarray,
    lexicon: Lexicon,
) -> Head:
    torch.manual_seed(0)
    sample = states[::20].astype(np.float32)
    mean, spread = torch.tensor(sample.mean(axis=0)), torch.tensor(sample.std(axis=0))
    inputs = torch.cat([((x - mean) / spread).bfloat16() for x in torch.tensor(states).split(9999)])
    categories = sorted({sense.category for sense in senses})
    category_of = torch.tensor([categories.index(sense.category) for sense in senses])
    pos_of = torch.tensor([PARTS_OF_SPEECH.index(sense.pos) for sense in senses])
    vector_of = torch.tensor(vectors).bfloat16()
    candidates, priors = _candidates(labels, senses, lexicon)

    sizes = [len(PARTS_OF_SPEECH), len(categories), vectors.shape[1], vectors.shape[1]]
    first, last = nn.Linear(inputs.shape[1], _HIDDEN), nn.Linear(_HIDDEN, sum(sizes))
    network = nn.Sequential(first, nn.ReLU(), last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.5, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1.5e-3, _STEPS, pct_start=0.1)
    # A common sense is drawn by the root of its count, or it would be all that is learnt.
    seen = Counter((label.usage.word, label.sense) for label in labels)
    chances = torch.tensor([seen[label.usage.word, label.sense] ** -0.5 for label in labels])
    for batch in torch.multinomial(chances, _STEPS * _BATCH, replacement=True).split(_BATCH):
        with torch.autocast("cpu", torch.bfloat16):
            pos, category, sense, contrast = network(inputs[batch]).split(sizes, dim=1)
        right, rivals = candidates[batch, 0], vector_of[candidates[batch]]
        # With the prior given, the contrast learns only what the context adds to it.
        scores = (rivals @ contrast[..., None])[..., 0].float() + priors[batch]
        loss = (
            cross_entropy(pos.float(), pos_of[right])
            + cross_entropy(category.float(), category_of[right])
            - 5 * cosine_similarity(sense.float(), rivals[:, 0].float()).mean()
            + cross_entropy(scores, torch.zeros_like(right))
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()

    hidden = first.weight / spread
    layers = (hidden.T, first.bias - hidden @ mean, last.weight.T, last.bias)
    arrays = (layer.detach().numpy() for layer in layers)
    return Head(np.array(MiniLM.fingerprint), np.array(categories), *arrays)


def _candidates(
    labels: list[Label], senses: list[Sense], lexicon: Lexicon
) -> tuple[torch.Tensor, torch.Tensor]:
    """For each label, the rows of its sense and then of the word's others, and their log priors."""
    row, shuffled = {sense.id: number for number, sense in enumerate(senses)}, random.Random(0)
    rows = np.zeros((len(labels), _CANDIDATES), int)
    priors = np.full(rows.shape, -np.inf, np.float32)
    counts_of: dict[str, dict[str, int]] = {}
    for number, label in enumerate(labels):
        word = label.usage.word
        if word not in counts_of:
            counts_of[word] = {sense.id: sense.count for sense in lexicon.senses(word)}
        others = dict(counts_of[word])
        own = max(others.pop(label.sense, 0) - (label.source == "semcor"), 0)
        rivals = shuffled.sample(list(others), min(len(others), _CANDIDATES - 1))
        rows[number, : len(rivals) + 1] = [row[each] for each in (label.sense, *rivals)]
        priors[number, : len(rivals) + 1] = np.log1p([own, *map(others.get, rivals)]) / 2
    return torch.tensor(rows), torch.tensor(priors)

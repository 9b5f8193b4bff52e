"""A tagger: a text model, fine-tuned to point at each word's sense in the table.

It is a bi-encoder (Blevins and Zettlemoyer, 2020) whose gloss side is the fixed table.
"""

import random
import re
import time
import zlib
from collections.abc import Iterator

import numpy as np
import torch
from encoder import MINILM, Network
from lessons import LONGEST, RIVALS, UNKNOWN, Lesson, Target
from more_itertools import chunked
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from picsense.disambiguation.table import Table
from picsense.disambiguation.tagging import SIZES
from picsense.models.onnx.bert import WEIGHTS
from picsense.models.onnx.graph import TunedWeights
from picsense.models.onnx.tagger import Tuned

_ROWS = 20  # In a batch, each of LONGEST tokens.
_RATES = {"minilm": (2.5e-4, 1.5e-3), "roberta": (1e-4, 2.5e-3)}  # Of the layers and the output.
_WARM_STEPS = 40
_MASKS, _HIDDEN_SHARE = {"minilm": 250001, "roberta": 50264}, 0.2
_STEP = 0.6  # Between the levels in which a change is saved, in its standard deviations.
_SCALE = 12  # Of the sense's logits at the start.


def start(tuned: Tuned, table: Table) -> Network:
    """The model as published. The text encoder's last layer already lies in the table's space."""
    network = Network(tuned)
    if tuned is not MINILM:
        return network
    with torch.no_grad():
        basis = torch.tensor(table.basis.T)
        # A token's state is about 6 long.
        network.output.weight[-len(basis) :, -basis.shape[1] :] = basis * _SCALE / 6
        network.output.bias[-len(basis) :] = -basis @ torch.tensor(table.centre) * _SCALE
    return network


def train(
    network: Network, lessons: list[Lesson], table: Table, rates: tuple[float, float]
) -> None:
    """One pass over the lessons, in which the share of the full rate goes from one to the other."""
    chooser = random.Random(0)
    vectors = torch.tensor(table.vectors(np.arange(len(table.keys))))
    batches = list(chunked(_packed(lessons), _ROWS))
    rate, output_rate = _RATES[network.tuned.bert.label]
    groups = [
        {"params": [each for each in network.layers.parameters() if each.requires_grad]},
        {"params": network.output.parameters(), "lr": output_rate},
    ]
    optimiser = torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser,
        lambda step: min(1, (step + 1) / _WARM_STEPS) * np.interp(step, [0, len(batches)], rates),
    )
    recent, began = [], time.process_time()
    for step, batch in enumerate(batches, 1):
        losses = _losses(network, batch, vectors, chooser)
        optimiser.zero_grad()
        sum(losses).backward()
        torch.nn.utils.clip_grad_norm_(groups[0]["params"], 1, foreach=True)
        optimiser.step()
        schedule.step()
        recent.append([loss.item() for loss in losses])
        if step % 50 == 0:
            seconds = time.process_time() - began
            print(f"{step}/{len(batches)} {seconds:.0f} s", np.mean(recent, 0).round(3), flush=True)
            recent.clear()


def save(network: Network) -> None:
    """Writes each matrix's change in a few levels, which compress well, and the rest whole."""
    arrays = {
        f"output.{name}": each.half().numpy() for name, each in network.output.state_dict().items()
    }
    before = network.published.encoder.layer.state_dict()
    for name, weights in network.layers.state_dict().items():
        change, full_name = weights - before[name], f"encoder.layer.{name}"
        if change.any() and change.ndim == 1:
            arrays[full_name] = weights.numpy()
        elif change.any():
            size = change.std(dim=1, keepdim=True) * _STEP
            arrays[f"steps {full_name}"] = (change / size).round().clamp(-127, 127).char().numpy()
            arrays[f"size {full_name}"] = size.numpy()
    version = f"{zlib.crc32(arrays['output.weight'].tobytes()):08x}"
    np.savez_compressed(network.tuned.changes, version=version, **arrays)


def load(tuned: Tuned) -> Network:
    """The tagger as it was saved."""
    network, bert = Network(tuned), tuned.bert
    weights = TunedWeights(bert.source.fetch(WEIGHTS), bert.prefix, tuned.changes)
    names = {name: re.sub("^layers", "encoder.layer", name) for name in network.state_dict()}
    network.load_state_dict({name: torch.tensor(weights[saved]) for name, saved in names.items()})
    return network


def _packed(lessons: list[Lesson]) -> Iterator[list[Lesson]]:
    """Several texts share a row, so that little is padding."""
    rows: list[list[Lesson]] = []
    for lesson in lessons:
        room = [LONGEST - sum(len(each.ids) for each in row) for row in rows]
        if fitting := [place for place, free in enumerate(room) if free >= len(lesson.ids)]:
            rows[min(fitting, key=room.__getitem__)].append(lesson)
        else:
            rows.append([lesson])
            if len(rows) > _ROWS:
                yield rows.pop(int(np.argmin(room)))
    yield from rows


def _losses(
    network: Network, batch: list[list[Lesson]], vectors: torch.Tensor, chooser: random.Random
) -> list[torch.Tensor]:
    ids, positions, texts = np.zeros((3, len(batch), LONGEST), int)
    targets: list[Target] = []
    pooling = np.zeros((sum(len(e.targets) for row in batch for e in row), ids.size), np.float32)
    in_text = np.zeros(pooling.shape, bool)
    for number, row in enumerate(batch):
        at = 0
        for place, lesson in enumerate(row, 1):
            where = number, slice(at, at + len(lesson.ids))
            ids[where], positions[where], texts[where] = lesson.ids, range(len(lesson.ids)), place
            first = number * LONGEST + at
            for target in lesson.targets:
                tokens = np.add(target.tokens, first)
                # With the word hidden it learns what the context says, which holds for any word.
                if target.may_hide and chooser.random() < _HIDDEN_SHARE:
                    ids.flat[tokens] = _MASKS[network.tuned.bert.label]
                pooling[len(targets), tokens] = 1 / len(tokens)
                in_text[len(targets), first : first + len(lesson.ids)] = True
                targets.append(target)
            at += len(lesson.ids)
    by_token = network(*map(torch.tensor, (ids, positions, texts))).flatten(0, 1)
    word_class, category, apart, pictured, sense = (torch.tensor(pooling) @ by_token).split(
        SIZES, 1
    )

    def column(name: str) -> torch.Tensor:
        return torch.tensor([getattr(target, name) for target in targets])

    def padded(name: str, filler: float) -> torch.Tensor:
        lists = (getattr(target, name) for target in targets)
        return torch.tensor([[*each, *[filler] * (RIVALS - len(each))] for each in lists])

    rows, right = padded("rows", 0), column("right")
    in_batch, places = rows.unique(return_inverse=True)
    logits = sense @ vectors[in_batch].T
    scores = logits.gather(1, places) + padded("priors", -1e4).float()
    scores = scores + word_class.log_softmax(1).gather(1, padded("classes", 0))
    is_right = torch.arange(RIVALS) < right[:, None].clamp(min=1)
    among_rivals = scores.logsumexp(1) - scores.masked_fill(~is_right, -1e4).logsumexp(1)
    among_all = cross_entropy(logits, places[:, 0], reduction="none")
    is_apart, shown = column("apart"), by_token[:, sum(SIZES[:3])]
    among_tokens = shown.masked_fill(~torch.tensor(in_text), -1e4).logsumexp(1) - pictured[:, 0]
    losses = [
        among_rivals * (right > 0),
        0.25 * among_all * (right > 0),
        0.7 * cross_entropy(word_class, column("word_class"), reduction="none"),
        0.3 * cross_entropy(category, column("category"), reduction="none"),
        binary_cross_entropy_with_logits(apart[:, 0], (is_apart == 1).float(), reduction="none")
        * (is_apart != UNKNOWN),
        0.15 * among_tokens * column("pictured"),
    ]
    weights = column("weight").float()
    return [loss @ weights / weights.sum() for loss in losses]

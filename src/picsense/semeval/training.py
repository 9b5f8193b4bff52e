"""Fits the `sense` method to a question file and its gold file."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from picsense.errors import InputError
from picsense.language import text
from picsense.matching import fitting
from picsense.matching.constants import ONE_IN
from picsense.matching.fitting import Example
from picsense.matching.prompts import Prompts
from picsense.matching.readings import Readings
from picsense.matching.rivals import Rivals
from picsense.matching.terms import Query
from picsense.matching.weights import Weights, shipped
from picsense.models import encoders
from picsense.models.embedding import Embedded
from picsense.ranker import Ranker, default_ranker
from picsense.semeval.files import Item, Row, read_labelled
from picsense.semeval.run import PictureFolder
from picsense.store.entries import digest
from picsense.store.files import StrPath
from picsense.support import progress
from picsense.support.parallel import cores, thread_map
from picsense.support.vectors import unpack

MIN_QUESTIONS = 10
_UNRELATED = 100  # Pictures drawn for each question, to calibrate `match`.


def fit(
    data: StrPath,
    gold: StrPath,
    images: StrPath,
    *,
    lang: str | None = None,
    ranker: Ranker | None = None,
    note: str = "",
) -> Weights:
    """Weights for the ranker's encoder, to give as `weights` or to save with `to_json()`.

    `note` is what `compare` should say about the data.
    """
    ranker = ranker or default_ranker()
    lang = ranker.language(lang)
    items, answers = read_labelled(data, gold, lang)
    folder = PictureFolder(items, images)
    start = _start(ranker)
    ranker = ranker.using(method="sense", weights=start)
    found = list(filter(None, _examples(ranker, start, items, answers, folder, lang)))
    if len(found) < MIN_QUESTIONS:
        raise InputError(
            f"Fitting needs at least {MIN_QUESTIONS} questions with a readable gold picture, about "
            "several words. A few hundred are better."
        )
    record = ranker.record(lang)
    origin = {name: record[name] for name in ("model", "precision", "text_model", "lexicon")} | {
        "data": f"{Path(data).resolve().parent.name}/{Path(data).name}",
        "questions": len(found),
        "languages": [lang],
        "digest": questions_digest(items),
        "note": note,
    }
    return replace(fitting.fit(found, start), origin=origin)


def questions_digest(items: Sequence[Item]) -> str:
    """Tells whether a file holds the questions that some weights were fitted on."""
    return digest(repr(sorted(text.normalise(item.phrase) for item in items)).encode()).hex()


def _start(ranker: Ranker) -> Weights:
    """The shipped weights; for an encoder that has none, the default's, with its own vectors."""
    tools = ranker.using(method="sense").tools()
    if (own := shipped(tools.encoder.name)).rivals:
        return own
    default = shipped(encoders.DEFAULT)
    assert default.rivals
    with progress.bar("Embedding the rivals"):
        vectors = tools.embed_texts(default.rivals.names)
    return Weights(
        default.numbers, rivals=Rivals.of(default.rivals.names, default.rivals.kinds, vectors)
    )


def _examples(
    ranker: Ranker,
    start: Weights,
    items: Sequence[Item],
    gold: Sequence[Row],
    folder: PictureFolder,
    lang: str,
) -> Iterator[Example | None]:
    """None where the gold picture cannot be read, or no other word's can."""
    tools = ranker.tools(lang)
    embedded = folder.embedded(tools.embedder)
    vectors = {name: e.vector for name, e in embedded.items() if isinstance(e, Embedded)}
    everything = sorted(vectors)
    related: dict[str, set[str]] = defaultdict(set)
    for item in items:
        related[text.normalise(item.word)].update(item.candidates)

    def example(place: int) -> Example | None:
        item, right = items[place], gold[place].cells[0]
        wrong = [name for name in item.candidates if name in vectors and name != right]
        drawn = random.Random(place).sample(everything, min(_UNRELATED, len(everything)))
        unrelated = [name for name in drawn if name not in related[text.normalise(item.word)]]
        if right not in vectors or not unrelated:
            return None
        question = ranker.question(item.word, item.phrase, lang)
        prompts = Prompts.of(question, Readings.of(question, tools), tools, start.numbers)
        each = max(ONE_IN - 1 - len(wrong), 1) / len(unrelated)
        pictures = unpack(np.stack([vectors[name] for name in (right, *wrong, *unrelated)]))
        stands_for = np.array([1] * len(wrong) + [each] * len(unrelated))
        query = Query.of(prompts, start.rivals, tools)
        return Example.of(query, pictures[:1], pictures[1:], stands_for)

    found = thread_map(example, range(len(items)), cores())
    return progress.track(found, "Reading the questions", len(items))

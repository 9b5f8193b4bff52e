"""Runs a ranker over a question file.

Unlike `Ranker.rank_many`, it reads a folder once for all the methods that are compared, and gives
a line for each question, even one with no picture that can be read.
"""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from picsense.errors import InputError
from picsense.models.embedding import Embedded, Embedder, Unreadable
from picsense.pictures.reading import Picture
from picsense.ranker import Ranker, default_ranker
from picsense.results import Ranking, Skipped, nothing_readable
from picsense.semeval.files import Item, read_questions
from picsense.store.files import StrPath
from picsense.support import blas, progress
from picsense.support.parallel import cores, thread_map

log = logging.getLogger(__name__)

_NAMED = 20  # Missing pictures that are listed by name.


@dataclass(frozen=True)
class Prediction:
    pictures: list[str]
    """Every candidate's name, best first. Unreadable ones come last."""
    ranking: Ranking | None
    """None if no candidate could be read."""


class PictureFolder:
    """The pictures that a question file names, each embedded once for each encoder."""

    def __init__(self, items: Sequence[Item], folder: StrPath) -> None:
        if not Path(folder).is_dir():
            raise InputError(f"There is no folder {folder}. Give the pictures' folder as --images.")
        names = dict.fromkeys(name for item in items for name in item.candidates)
        self.pictures = {name: Picture(name, Path(folder, name)) for name in names}
        self._embedded: dict[Embedder, dict[str, Embedded | Unreadable]] = {}
        self._missing = {name for name in names if not os.path.isfile(Path(folder, name))}  # noqa: PTH113
        if self._missing:
            listed = ", ".join(sorted(self._missing)[:_NAMED])
            listed += ", …" * (len(self._missing) > _NAMED)
            summary = f"{len(self._missing)} of {len(names)} pictures are not in {folder}: {listed}"
            if 2 * len(self._missing) > len(names):
                raise InputError(f"{summary}. Is that the right --images folder?")
            log.warning("%s. They will be ranked last.", summary)

    def embedded(self, embedder: Embedder) -> dict[str, Embedded | Unreadable]:
        if embedder not in self._embedded:
            stream = embedder.pictures(self.pictures.values())
            results = progress.track(stream, "Embedding pictures", len(self.pictures))
            found = dict(zip(self.pictures, results, strict=True))
            skipped = [
                Skipped(name, str(result.reason))
                for name, result in found.items()
                if isinstance(result, Unreadable)
            ]
            if len(skipped) == len(found):
                raise nothing_readable(skipped)
            for each in skipped:
                if each.path not in self._missing:
                    log.warning("%s is ranked last: %s.", each.path, each.reason)
            self._embedded[embedder] = found
        return self._embedded[embedder]


def run(
    ranker: Ranker, items: Sequence[Item], folder: PictureFolder, lang: str
) -> Iterator[Prediction]:
    """Yield the ranker's prediction for each question, in order."""
    tools = ranker.tools(lang)
    questions = [ranker.question(item.word, item.phrase, lang) for item in items]
    # A model or service that is missing shows before the long work.
    first = ranker.prepare(questions[0])
    embedded = folder.embedded(tools.embedder)

    def answer(place: int) -> Prediction:
        names = items[place].candidates
        results = [embedded[name] for name in names]
        if not any(isinstance(result, Embedded) for result in results):
            log.warning("%s: no candidate could be read.", items[place].row.place)
            return Prediction(list(names), None)
        prepared = ranker.prepare(questions[place]) if place else first
        pictures = [folder.pictures[name] for name in names]
        ranking = prepared(ranker.pool(pictures, results), None)
        ranked = [each.path for each in ranking.pictures] + [each.path for each in ranking.skipped]
        return Prediction(ranked, ranking)

    answers = thread_map(answer, range(len(items)), max(cores(), 4))
    return progress.track(answers, f"Ranking by {ranker.method.name}", len(items))


@blas.on_one_thread()
def predict(
    data: StrPath, images: StrPath, *, lang: str | None = None, ranker: Ranker | None = None
) -> list[Prediction]:
    """Answer each question of an official question file."""
    ranker = ranker or default_ranker()
    lang = ranker.language(lang)
    items = read_questions(data, lang)
    return list(run(ranker, items, PictureFolder(items, images), lang))

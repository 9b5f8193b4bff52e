"""Runs several systems over the same questions, in one language or in several."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from picsense import methods as known_methods
from picsense.errors import InputError
from picsense.models.settings import DEFAULT
from picsense.protocol import Prepare
from picsense.ranker import Ranker, default_ranker
from picsense.semeval.files import Item, Row, gold_ranks, read_labelled, read_predictions
from picsense.semeval.report import Answer, Comparison, Result
from picsense.semeval.run import PictureFolder, Prediction, run
from picsense.semeval.sets import Paths, QuestionSet, prediction_files, question_sets
from picsense.semeval.training import questions_digest
from picsense.store.files import StrPath
from picsense.support import blas

# A method's name with its settings, a function or a Ranker; or predictions, as a file or a folder.
System = str | Prepare | Ranker | Path
_Resolved = Ranker | dict[str, Path]


@blas.on_one_thread()
def compare(
    data: Paths,
    gold: Paths | None = None,
    images: StrPath | None = None,
    methods: Iterable[System] | Mapping[str, System] = ("phrase", "sense"),
    *,
    lang: str | Sequence[str] | None = None,
    ranker: Ranker | None = None,
) -> Comparison:
    """Compare systems, such as "sense" and "opi:lexicon=wn31". A mapping gives them your names.

    `data` and `gold` are files, or lists with a file for each language. `data` alone is a folder
    of the official files. `ranker` has the settings that the methods all start from.
    """
    base = ranker or default_ranker()
    sets = question_sets(data, gold, lang, base.lang)
    systems = dict(_with_papers_baselines(_systems(methods, base, [each.lang for each in sets])))
    # What cannot run, in any language, shows before the long work.
    evaluations = {each.lang: _Evaluation(each, images, systems) for each in sets}
    parts = {lang: evaluation.run() for lang, evaluation in evaluations.items()}
    return Comparison.across(parts) if len(parts) > 1 else parts[sets[0].lang]


class _Evaluation:
    """Runs the systems on one language's questions. Creating it checks that each can run."""

    def __init__(
        self, files: QuestionSet, images: StrPath | None, systems: dict[str, _Resolved]
    ) -> None:
        self._lang, self._title, self._systems = files.lang, files.data.name, systems
        self._items, self._gold = read_labelled(files.data, files.gold, files.lang)
        self._images = None if images is None else Path(images)
        self._folder = None if images is None else PictureFolder(self._items, images)
        self._given: dict[str, list[Row]] = {}
        self._scores: dict[str, list[dict[str, float]]] = {}
        self._embedding_seconds = 0.0
        for name, system in systems.items():
            if not isinstance(system, Ranker):
                self._given[name] = read_predictions(system[files.lang], files.lang)
                gold_ranks(self._given[name], self._gold)
            elif images is None:
                raise InputError(f"{name} needs the pictures. Give their folder as --images.")
            else:
                first = self._items[0]
                system.prepare(system.question(first.word, first.phrase, files.lang))

    def run(self) -> Comparison:
        results = [
            self._ranked(name, system) if isinstance(system, Ranker) else self._read(name, system)
            for name, system in self._systems.items()
        ]
        notes = [_encoders_differ(results), *(_fitted_on(each, self._items) for each in results)]
        notes += [
            f"{a} and {b} are the same in this language: they gave every picture the same score."
            for a, b in combinations(self._scores, 2)
            if self._scores[a] == self._scores[b]
        ]
        return Comparison(
            lang=self._lang,
            methods=results,
            notes=[note for note in notes if note],
            embedding_seconds=self._embedding_seconds,
            languages={},
            title=self._title,
            images=self._images,
        )

    def _ranked(self, name: str, ranker: Ranker) -> Result:
        assert self._folder
        embedder, began = ranker.tools(self._lang).embedder, time.perf_counter()
        self._folder.embedded(embedder)
        embedded = time.perf_counter()
        self._embedding_seconds += embedded - began
        predictions = list(run(ranker, self._items, self._folder, self._lang))
        self._scores[name] = [
            {picture.path: picture.score for picture in each.ranking.pictures}
            for each in predictions
            if each.ranking
        ]
        answers = self._answers(predictions)
        return Result.of(name, [answers], time.perf_counter() - embedded, ranker.record(self._lang))

    def _read(self, name: str, files: dict[str, Path]) -> Result:
        answers = self._answers(Prediction(list(row.cells), None) for row in self._given[name])
        return Result.of(name, [answers], None, {"file": str(files[self._lang])})

    def _answers(self, predictions: Iterable[Prediction]) -> list[Answer]:
        answers = []
        for item, row, prediction in zip(self._items, self._gold, predictions, strict=True):
            gold, ranked = row.cells[0], prediction.pictures
            details: dict[str, Any] = prediction.ranking.details if prediction.ranking else {}
            used = " + ".join(str(details[key]) for key in ("context", "gloss") if key in details)
            answers.append(
                Answer(item, gold, ranked[0], ranked.index(gold) + 1, used, details.get("route"))
            )
        return answers


def _systems(
    given: Iterable[System] | Mapping[str, System], base: Ranker, langs: Sequence[str]
) -> dict[str, _Resolved]:
    named = given.items() if isinstance(given, Mapping) else [("", system) for system in given]
    systems: dict[str, _Resolved] = {}
    for chosen_name, system in named:
        own_name, resolved = _resolve(system, base, langs)
        # A system's three files all name that one system.
        if systems.setdefault(chosen_name or own_name, resolved) != resolved:
            raise InputError(f"Two systems are called {own_name}. Name each system once.")
    if not systems:
        raise InputError("Name the systems to compare: --method A --method B")
    return systems


def _resolve(system: System, base: Ranker, langs: Sequence[str]) -> tuple[str, _Resolved]:
    if isinstance(system, Ranker) or callable(system):
        ranker = system if isinstance(system, Ranker) else base.using(method=system)
        return ranker.method.name, ranker
    is_method = isinstance(system, str) and system.partition(":")[0] in known_methods.names()
    if not is_method and (isinstance(system, Path) or Path(system).exists()):
        return prediction_files(Path(system), langs)
    return str(system), base.using_method(str(system))


def _with_papers_baselines(systems: dict[str, _Resolved]) -> Iterator[tuple[str, _Resolved]]:
    """Yield the systems, with `phrase:paper` once for each encoder of the other papers."""
    papers = {n: s for n, s in systems.items() if isinstance(s, Ranker) and s.settings.paper}
    # In English, as lang-spec's baseline is the English CLIP in every language.
    models = [s.tools("en").settings.model for s in papers.values() if s.method.name != "phrase"]
    encoders = {getattr(model, "name", model): model for model in models}
    for name, system in systems.items():
        ranker = papers.get(name)
        if (
            encoders
            and ranker
            and ranker.method.name == "phrase"
            and ranker.settings.model == DEFAULT
        ):
            for encoder, model in encoders.items():
                yield (
                    f"{name} ({encoder})" if len(encoders) > 1 else name,
                    ranker.using(model=model),
                )
        else:
            yield name, system


def _encoders_differ(results: Sequence[Result]) -> str | None:
    users: dict[str, list[str]] = {}
    for result in results:
        if "model" in result.settings:
            encoder = "{model} in {precision}".format_map(result.settings)
            users.setdefault(encoder, []).append(result.method)
    listed = "; ".join(f"{encoder} for {', '.join(names)}" for encoder, names in users.items())
    return f"The encoders differ: {listed}." if len(users) > 1 else None


def _fitted_on(result: Result, items: Sequence[Item]) -> str | None:
    """A note on the data that a system's weights were fitted on, if it has weights."""
    origin = result.settings.get("weights")
    if not origin:
        return None
    if not origin.get("data"):
        return f"{result.method}: its weights are not fitted for this encoder."
    note = (
        f"{result.method}: its weights were fitted for {origin['model']} on {origin['data']} "
        f"({origin['questions']} questions)."
    )
    if origin.get("digest") == questions_digest(items):
        note += " Those are these questions, so this is no held-out score."
    return f"{note} {origin.get('note', '')}".strip()

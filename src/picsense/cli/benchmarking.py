"""predict, score, compare and fit."""

import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from picsense.cli import show
from picsense.cli.options import ENCODER, Json, Lang, check_output, with_ranker
from picsense.cli.parsing import Argument, Option
from picsense.errors import InputError

if TYPE_CHECKING:
    from picsense.ranker import Ranker
    from picsense.semeval.report import Comparison

log = logging.getLogger(__name__)

Data = Annotated[
    Path, Argument(help="Questions: word, phrase and picture names, between tabs.", metavar="DATA")
]
Gold = Annotated[Path, Argument(help="The right picture's name for each question.", metavar="GOLD")]
Images = Annotated[Path, Option(metavar="DIR", help="The folder of the pictures.")]


@with_ranker()
def predict(
    ranker: "Ranker",
    data: Data,
    images: Images,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="By default, standard output.")
    ] = None,
    lang: Lang = "en",
    json: Json = False,
) -> None:
    """Answer a question file: each line's candidates, best first."""
    from picsense.semeval import files, run
    from picsense.store.files import write_file

    if output:
        check_output(output, data, *ranker.files)
    rankings = [each.pictures for each in run.predict(data, images, lang=lang, ranker=ranker)]
    if output:
        write_file(output, files.format_predictions(rankings))
    if json:
        show.as_json({"predictions": rankings, "settings": ranker.record(lang)})
    elif not output:
        sys.stdout.buffer.write(files.format_predictions(rankings).encode())


def score(
    predictions: Annotated[Path, Argument(help="What `predict` wrote.", metavar="PREDICTIONS")],
    gold: Gold,
    json: Json = False,
) -> None:
    """Score predictions by HIT@1 and mean reciprocal rank."""
    from picsense.semeval import metrics

    result = metrics.score(predictions, gold)
    if json:
        show.as_json(result.to_dict())
    else:
        row = (result.questions, f"{result.hit_at_1:.2f}", f"{result.mrr:.2f}")
        show.table([">questions", ">HIT@1", ">MRR"], [row])


@with_ranker(without=("method",))
def compare(
    ranker: "Ranker",
    files: Annotated[
        list[Path],
        Argument(
            help="A question file and its gold file, and more pairs for more languages; or one "
            "folder of files named as the official ones are (it.test.data.txt, it.test.gold.txt).",
            metavar="DATA GOLD...",
        ),
    ],
    images: Annotated[
        Path | None, Option(metavar="DIR", help="The folder of the pictures. Methods need it.")
    ] = None,
    methods: Annotated[
        list[str] | None,
        Option(
            "--method",
            help="A method, or your package.module:name, perhaps with settings "
            "(opi:lexicon=wn31,classifier=none). Repeat it.",
        ),
    ] = None,
    predictions: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="Another system's predictions. Repeat it. For several languages, the folder of "
            "its files, or any one of them (prediction.en.txt).",
        ),
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write a page with the errors side by side.")
    ] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write the table as CSV.")] = None,
    latex: Annotated[Path | None, Option(metavar="FILE", help="Write the table as LaTeX.")] = None,
    langs: Annotated[
        list[str] | None,
        Option(
            "--lang",
            help="Each pair's language, as in en,de. By default en, or the it. or fa. that begins "
            "its name.",
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Compare methods, in one language or several, and test whether they really differ."""
    from picsense.semeval import comparison, sets
    from picsense.store.files import write_file

    systems: list[str | Path] = [*(methods or []), *(predictions or [])] or ["phrase", "sense"]
    data, gold = files[::2], files[1::2]
    outputs = [path for path in (html, csv, latex) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError("--html, --csv and --latex each need a file of their own.")
    if outputs:
        found = sets.question_sets(data, gold, langs, ranker.lang)
        inputs = [path for each in found for path in (each.data, each.gold)]
        for given in predictions or []:
            inputs += sets.prediction_files(given, [each.lang for each in found])[1].values()
        for output in outputs:
            check_output(output, *inputs, *ranker.files, *systems)
    result = comparison.compare(data, gold, images, systems, lang=langs, ranker=ranker)
    for path, content in ((html, result.to_html), (csv, result.to_csv), (latex, result.to_latex)):
        if path:
            write_file(path, content())
    if json:
        show.as_json(result.to_dict())
    else:
        _show_comparison(result)


def _show_comparison(result: "Comparison") -> None:
    if result.languages:
        columns = [*(part.methods for part in result.languages.values()), result.methods]
        show.table(
            ["HIT@1 / MRR", *(f">{name}" for name in (*result.languages, "mean"))],
            [
                (row[0].method, *(f"{each.hit_at_1:.2f} / {each.mrr:.2f}" for each in row))
                for row in zip(*columns, strict=True)
            ],
        )
        show.line()
    scores = [
        (
            each.method,
            f"{each.hit_at_1:.2f}",
            "{:.1f} to {:.1f}".format(*each.hit_at_1_interval),
            f"{each.mrr:.2f}",
            "{:.1f} to {:.1f}".format(*each.mrr_interval),
            "-" if each.seconds is None else f"{each.seconds:.1f}",
        )
        for each in result.methods
    ]
    pairs = [(p.a, p.b, p.only_a, p.only_b, f"{p.p_value:.2g}") for p in result.pairs]
    routes = [
        (each.method, route, score.questions, f"{score.hit_at_1:.2f}")
        for each in result.methods
        for route, score in each.routes.items()
    ]
    first = "mean of the languages" if result.languages else "method"
    for headings, rows in (
        ([first, ">HIT@1", ">95% interval", ">MRR", ">95% interval", ">seconds"], scores),
        (["A", "B", ">only A right", ">only B right", ">p (McNemar)"], pairs),
        (["method", "route", ">questions", ">HIT@1"], routes),
    ):
        if rows:
            show.table(headings, rows)
            show.line()
    embedding = f"; {result.embedding_seconds:.1f} s more to embed pictures"
    show.line(f"{result.questions} questions{embedding if result.embedding_seconds else ''}.")
    for note in result.notes:
        show.line(note)


@with_ranker(*ENCODER, "lexicon", "text_model")
def fit(
    ranker: "Ranker",
    data: Data,
    gold: Gold,
    images: Images,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="Use it as --weights.")],
    note: Annotated[str, Option(help="What `compare` should say about this data.")] = "",
    lang: Lang = "en",
    json: Json = False,
) -> None:
    """Fit the sense method's weights to your data, or for another encoder."""
    from picsense.semeval import training
    from picsense.store.files import write_file

    check_output(output, data, gold)
    weights = training.fit(data, gold, images, lang=lang, ranker=ranker, note=note)
    write_file(output, weights.to_json())
    if json:
        show.as_json({"numbers": weights.numbers, "origin": weights.origin})
    else:
        show.table(["term", ">weight"], [(k, f"{v:.2f}") for k, v in weights.numbers.items()])
    log.info(
        "Fitted on %d questions. Use it with --weights %s", weights.origin["questions"], output
    )


COMMANDS = [predict, score, compare, fit]

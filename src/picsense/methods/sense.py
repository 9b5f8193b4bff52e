"""The default method. docs/accuracy.md explains it.

Which sense does the context mean? (context/, readings.py.) Which picture shows the word in that
sense, and nothing else better? (evidence.py, rivals.py.) model.py joins the two answers.
"""

from typing import Any

import numpy as np

from picsense.matching import model
from picsense.matching.judging import Judge, Judgement
from picsense.matching.names import Naming
from picsense.matching.readings import Reading
from picsense.matching.verdict import Verdict
from picsense.matching.weights import Options, weights_of
from picsense.protocol import Candidates, Method, Question, Scorer, Scores, Tools
from picsense.support.vectors import Floats, logsumexp, softmax


def prepare(question: Question, tools: Tools[Options]) -> Scorer:
    judge = Judge(question, tools)
    readings, with_names = judge.readings.each, Naming(question, judge, tools)

    def score(candidates: Candidates) -> Scores:
        judged = with_names(candidates)
        best = np.argsort(-judged.scores[judged.places], kind="stable")[:2].tolist()
        after = softmax(judged.evidence[:, best[0]])
        overall = softmax(logsumexp(judged.evidence, axis=1))
        is_rejected = judged.match is not None and Verdict.of(judged.match).none_fits
        if is_rejected:  # Then the picture says nothing of the sense.
            after = overall = softmax(judge.prior)
        taken = _taken(readings, after, is_rejected)
        details = {"context": readings[taken].text, **_explained(judge, judged, after, best)}
        return Scores(
            judged.scores, readings[taken].sense, judged.match, details, float(overall[taken])
        )

    return score


def _taken(readings: list[Reading], chances: Floats, is_rejected: bool) -> int:
    """The likeliest listed sense, unless a picture that fits speaks against them all."""
    listed = [row for row, reading in enumerate(readings) if reading.sense]
    if not listed or (not is_rejected and chances[listed].sum() < 0.5):
        return len(readings) - 1
    return max(listed, key=lambda row: chances[row])


def _explained(judge: Judge, judged: Judgement, after: Floats, best: list[int]) -> dict[str, Any]:
    w, terms = judge.weights.numbers, judged.terms
    described = [term.endswith("description") for term in model.TERMS]
    details: dict[str, Any] = {
        "readings": [
            {
                "sense": reading.sense and reading.sense.to_dict(),
                "text": reading.text,
                "before": float(np.exp(judge.prior[row])),
                "after": float(after[row]),
                "similarity": float(terms[row, best[0], described].sum()),
            }
            for row, reading in enumerate(judge.readings.each)
        ]
    }
    for name, column in zip(("winner", "runner_up"), best, strict=False):
        row = judged.evidence[:, column].argmax()
        values = zip(model.TERMS, terms[row, column].tolist(), strict=True)
        details[name] = {
            term.partition(": ")[2]: w[term] * value for term, value in values if value
        }
        if named := judged.named.get(column):
            details[name]["its name"], details[f"{name}_name"] = named
        rest = judged.scores[judged.places[column]] - sum(details[name].values())
        details[name]["context"] = float(rest)
    return details


METHOD = Method(
    "sense",
    prepare,
    ("lexicon", "text_model"),
    Options,
    record=lambda tools: {"weights": weights_of(tools).origin},
)

"""The default method: it asks the matcher, and says which sense was taken and why."""

from typing import Any

import numpy as np

from picsense.lexicon import Sense
from picsense.matching import Matcher, Matches, Options, weights_of
from picsense.protocol import Candidates, Method, Question, Scorer, Scores, Tools
from picsense.support.vectors import softmax


def prepare(question: Question, tools: Tools[Options]) -> Scorer:
    matcher = Matcher(question, tools)

    def score(candidates: Candidates) -> Scores:
        matches = matcher(candidates)
        places = matches.evidence.places
        best = places[np.argsort(-matches.scores[places], kind="stable")[:2]].tolist()
        sense, probability = matcher.sense_of(matches, candidates)
        details = _explained(matcher, matches, candidates, best, sense)
        return Scores(
            matches.scores, sense, matches.match, details, probability, matches.is_labelled
        )

    return score


def _explained(
    matcher: Matcher, matches: Matches, candidates: Candidates, best: list[int], taken: Sense | None
) -> dict[str, Any]:
    """The senses before and after the winner is seen, and the terms of the two best scores."""
    if not best:
        return {}
    senses, after = matches.evidence.senses, softmax(matches.by_sense(best[0]))
    prompts = {each.sense: each.text for each in matcher.prompts(matches)}
    details: dict[str, Any] = {
        "context": prompts.get(taken, ""),
        "readings": [
            {
                "sense": sense and sense.to_dict(),
                "text": prompts.get(sense, ""),
                "before": matcher.chance(sense),
                "after": float(chance),
            }
            for sense, chance in zip(senses, after, strict=True)
        ],
    }
    for name, place in zip(("winner", "runner_up"), best, strict=False):
        details[name] = matcher.terms(matches, candidates, place)
        if link := matches.link(place):
            details[f"{name}_name"] = link.keyword
    if (link := matches.link(best[0])) and link.span:
        details["set_phrase"] = list(link.span)
    return details


METHOD = Method(
    "sense",
    prepare,
    ("lexicon", "text_model", "careful"),
    Options,
    record=lambda tools: {"weights": weights_of(tools).origin},
)

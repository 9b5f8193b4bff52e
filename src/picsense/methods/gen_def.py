"""UAlberta's Gen+Def: the candidate most like pictures generated from the defined context."""

from dataclasses import dataclass

from picsense.errors import InputError
from picsense.methods._ualberta import LANGUAGE_MODEL, PAPER, augment, translate
from picsense.protocol import Candidates, Method, Question, Scorer, Scores, Tools
from picsense.support.options import option


@dataclass(frozen=True)
class Options:
    generated: int = option(4, "How many pictures to make for each question.")

    def __post_init__(self) -> None:
        if self.generated < 1:
            raise InputError("generated must be at least 1.")


def prepare(question: Question, tools: Tools[Options]) -> Scorer:
    context = translate(question, tools)
    context = f"{context}: {question.sense.gloss}" if question.sense else augment(context, tools)
    seeds = range(tools.options.generated)
    ensemble = tools.embed_pictures([tools.generator().generate(context, seed) for seed in seeds])

    def score(candidates: Candidates) -> Scores:
        logits = tools.logit_scale * candidates.similarity(ensemble).mean(axis=0)
        return Scores(logits, question.sense, details={"context": context})

    return score


METHOD = Method(
    "gen-def", prepare, (*LANGUAGE_MODEL, "generator", "generator_steps"), Options, paper=PAPER
)

"""UAlberta's Tr+Def: the context is translated and given a definition, then scored."""

from picsense.methods._ualberta import (
    LANGUAGE_MODEL,
    PAPER,
    SCORING,
    Weights,
    augment,
    score_images,
    translate,
)
from picsense.protocol import Method, Question, Scorer, Tools


def prepare(question: Question, tools: Tools[Weights]) -> Scorer:
    return score_images(augment(translate(question, tools), tools), question, tools)


METHOD = Method("tr-def", prepare, SCORING + LANGUAGE_MODEL, Weights, paper=PAPER)

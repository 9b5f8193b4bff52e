"""UAlberta's Tr: the context is translated into English, then scored."""

from picsense.methods._ualberta import (
    LANGUAGE_MODEL,
    PAPER,
    SCORING,
    Weights,
    score_images,
    translate,
)
from picsense.protocol import Method, Question, Scorer, Tools


def prepare(question: Question, tools: Tools[Weights]) -> Scorer:
    return score_images(translate(question, tools), question, tools)


METHOD = Method("tr", prepare, SCORING + LANGUAGE_MODEL, Weights, paper=PAPER)

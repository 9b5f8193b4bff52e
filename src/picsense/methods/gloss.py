"""UAlberta's scoring algorithm, on the context as it is."""

from picsense.methods._base import Method, Question, Scorer, Tools
from picsense.methods._ualberta import PAPER, SCORING, score_images


def prepare(question: Question, tools: Tools) -> Scorer:
    return score_images(question.phrase, question, tools)


METHOD = Method("gloss", prepare, SCORING, paper=PAPER)

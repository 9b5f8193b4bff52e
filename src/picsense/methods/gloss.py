"""UAlberta's scoring algorithm, on the context as it is."""

from picsense.methods._ualberta import PAPER, SCORING, Weights, score_images
from picsense.protocol import Method, Question, Scorer, Tools


def prepare(question: Question, tools: Tools[Weights]) -> Scorer:
    return score_images(question.phrase, question, tools)


METHOD = Method("gloss", prepare, SCORING, Weights, paper=PAPER)

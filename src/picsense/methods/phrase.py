"""Both papers' baseline: the picture most like the phrase."""

from picsense.methods import _ualberta
from picsense.protocol import Candidates, Method, Question, Scorer, Scores, Tools


def prepare(question: Question, tools: Tools) -> Scorer:
    named = question.sense
    context = f"{question.phrase}, {named.gloss}" if named else question.phrase
    vector = tools.embed_texts([context])

    def score(candidates: Candidates) -> Scores:
        logits = tools.logit_scale * candidates.similarity(vector)[0]
        return Scores(logits, named, details={"context": context})

    return score


METHOD = Method("phrase", prepare, paper=_ualberta.PAPER)

"""UAlberta's LangSpec: each language's own models, and no translation."""

from picsense.errors import InputError
from picsense.lexicon import Lexicon, Sense
from picsense.methods._ualberta import PAPER, SCORING, Weights, english_gloss, score_images
from picsense.protocol import Method, Question, Scorer, Tools

MODELS = {
    "it": {
        "model": "clip-italian/clip-italian",
        "text_model": "dbmdz/bert-base-italian-xxl-uncased",
    },
    "fa": {
        "model": "SajjadAyoubi/clip-fa-vision+SajjadAyoubi/clip-fa-text",
        "text_model": "HooshvareLab/bert-fa-zwnj-base",
    },
}


def prepare(question: Question, tools: Tools[Weights]) -> Scorer:
    if question.lang not in ("en", *MODELS):
        raise InputError("lang-spec knows en, it and fa. Use --method gloss with your own models.")
    return score_images(question.phrase, question, tools, _in_own_language)


def _in_own_language(sense: Sense, lexicon: Lexicon) -> str:
    """These models read no English, so a sense with no gloss of its own gives its lemmas."""
    return sense.local_gloss or ", ".join(sense.local_lemmas) or english_gloss(sense, lexicon)


METHOD = Method("lang-spec", prepare, SCORING, Weights, paper=PAPER, by_language=MODELS)

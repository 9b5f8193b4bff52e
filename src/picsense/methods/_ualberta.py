"""What UAlberta's variants share (Ogezi, Hauer, Omarov, Shi and Kondrak, SemEval-2023).

The section and line numbers are the poster's.
"""

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass

from picsense.errors import InputError
from picsense.language import LANGUAGES
from picsense.lexicon import Lexicon, Sense
from picsense.protocol import Candidates, Question, Scorer, Scores, Tools
from picsense.support.options import option

log = logging.getLogger(__name__)

PAPER = {
    "model": "openai/clip-vit-base-patch32",
    "text_model": "google-bert/bert-base-uncased",
    "lexicon": "babelnet",
}
SCORING = ("lexicon", "text_model")
LANGUAGE_MODEL = ("llm_url", "llm_model")


@dataclass(frozen=True)
class Weights:
    w_ic: float = option(1.0, "Weight of image-context similarity.")
    w_ig: float = option(1.0, "Weight of image-gloss similarity.")
    w_cg: float = option(1.0, "Weight of context-gloss similarity.")

    def __post_init__(self) -> None:
        if not math.isfinite(self.w_ic + self.w_ig + self.w_cg):
            raise InputError("The weights w_ic, w_ig and w_cg must be finite numbers.")


def translate(question: Question, tools: Tools) -> str:
    """Section 3: gomma per smacchiare → eraser."""
    if question.lang == "en":
        return question.phrase
    # Answers are stored by their prompt, so a change of wording asks, and pays, for all again.
    source = f"the language with the code {question.lang}"
    if question.lang in ("it", "fa"):
        source = LANGUAGES[question.lang].name
    translation = _ask(
        tools,
        f"Translate this phrase from {source} into English. Answer with the translation alone."
        f"\n\n{question.phrase}",
    )
    return translation or question.phrase


def augment(context: str, tools: Tools) -> str:
    """Section 3: baseball bat → A baseball bat is a cylindrical club used to hit a baseball."""
    definition = _ask(tools, f'Define "{context}" in one short sentence.')
    return f"{context}: {definition}" if definition else context


def _ask(tools: Tools, prompt: str) -> str:
    answer = tools.language_model().complete(prompt).strip().partition("\n")[0].strip(' "“”')
    if not answer:
        log.warning("The language model gave no answer to %r. The phrase is used as it is.", prompt)
    return answer


def english_gloss(sense: Sense, lexicon: Lexicon) -> str:
    """The poster's glosses are BabelNet's, which often name their subject. A wordnet's do not."""
    if lexicon.has_bare_glosses and sense.english_lemmas:
        return f"{', '.join(sense.english_lemmas)}: {sense.gloss}"
    return sense.gloss


def score_images(
    context: str,
    question: Question,
    tools: Tools[Weights],
    gloss_of: Callable[[Sense, Lexicon], str] = english_gloss,
) -> Scorer:
    """Section 4. Senses are those of the original word, which a translation may have lost."""
    w = tools.options
    named = question.sense
    senses = [named] if named else tools.lexicon.senses(question.word, question.lang)
    glosses = [gloss_of(sense, tools.lexicon) for sense in senses]  # line 2
    vectors = tools.embed_texts([context, *glosses])
    if glosses:
        sentences = tools.embed_sentences([context, *glosses])
        s_cg = sentences[1:] @ sentences[0]  # line 8

    def score(candidates: Candidates) -> Scores:
        similarity = candidates.similarity(vectors)
        s_ig, s_ic = similarity[1:], similarity[0]  # lines 7 and 10
        if not glosses:
            return Scores(tools.logit_scale * w.w_ic * s_ic, details={"context": context})
        s_g = w.w_ig * s_ig + w.w_cg * s_cg[:, None]  # line 9
        scores = s_g.max(axis=0) + w.w_ic * s_ic  # line 11
        taken = int(s_g[:, scores.argmax()].argmax())
        details = {"context": context, "gloss": glosses[taken]}
        return Scores(tools.logit_scale * scores, senses[taken], details=details)

    return score

"""The formula. Ranking and fitting both call it: any leading axes are a batch of questions."""

from collections.abc import Mapping

import numpy as np

from picsense.support.vectors import Floats, logsumexp

# What is known of a reading before any picture is seen.
CUES = ("context", "likeness", "thing", "unlisted", "unlisted abroad", "unlisted in context")
# What a picture says of a reading. How much each term counts depends on what was asked: a word
# alone (the context only chooses its sense), a phrase that describes it, or the user's own meaning.
_TERMS = {
    "word": (
        *("name", "description", "word", "distinct word", "distinct description"),
        *("rivals", "unlisted", "constant"),
    ),
    "phrase": (
        *("name", "description", "phrase", "word"),
        *("distinct word", "distinct description", "distinct phrase"),
        *("rivals", "hub", "unlisted", "constant"),
    ),
    "meaning": ("description", "word", "distinct description", "rivals", "constant"),
    # These count beside the others: where the user has ruled a sense out, or describes a scene.
    "bound": ("another sense",),
    "scene": ("beyond the word", "beyond the rivals", "constant"),
}
TERMS = tuple(f"{asked}: {term}" for asked, terms in _TERMS.items() for term in terms)

Numbers = Mapping[str, float]


def log_prior(cues: Floats, w: Numbers, absent: Floats | float = 0) -> Floats:
    """log P(reading | context), given that a picture is wanted. `cues` is readings × CUES."""
    scores = cues @ np.array([w[name] for name in CUES], np.float32) - 1e4 * absent
    return scores - logsumexp(scores, axis=-1)[..., None]


def evidence(prior: Floats, terms: Floats, w: Numbers) -> Floats:
    """How strongly each reading speaks for each picture. `terms` is readings × pictures × TERMS."""
    weights = np.array([w[name] for name in TERMS], np.float32)
    return prior[..., None] + (terms.reshape(-1, len(TERMS)) @ weights).reshape(terms.shape[:-1])


def scores(evidence: Floats) -> Floats:
    return logsumexp(evidence, axis=-2)

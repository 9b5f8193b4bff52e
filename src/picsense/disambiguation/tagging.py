"""What the tagger says of a word in its context."""

from dataclasses import dataclass

import numpy as np

from picsense.language.text import Span
from picsense.lexicon import Usage
from picsense.protocol import Tools
from picsense.support.vectors import Floats, logsumexp

WORD_CLASSES = ("n", "v", "a", "r", "function word", "name")
_NOUNS = """Tops act animal artifact attribute body cognition communication event feeling food group
location motive object person phenomenon plant possession process quantity relation shape state
substance time"""
_VERBS = """body change cognition communication competition consumption contact creation emotion
motion perception possession social stative weather"""
CATEGORIES = (
    *("adj.all", "adj.pert", "adj.ppl", "adv.all"),
    *(f"noun.{kind}" for kind in _NOUNS.split()),
    *(f"verb.{kind}" for kind in _VERBS.split()),
)
SIZES = (len(WORD_CLASSES), len(CATEGORIES), 1, 1, 256)
"""Of the parts of the tagger's output, in the order of the fields of `Tags`."""


@dataclass(frozen=True)
class Tags:
    word_class: dict[str, float]
    """Log-probabilities, as are the categories'."""
    category: dict[str, float]
    apart: float
    """The log-odds that the words of a proposed lemma, such as "sit in", don't belong together."""
    pictured: float
    """A logit, against the sentence's other words, that this is the one a picture would show."""
    sense: Floats
    """Its product with a sense's vector in the table is that sense's logit."""

    @property
    def likeliest_class(self) -> str:
        return max(self.word_class, key=self.word_class.__getitem__)

    @classmethod
    def of(cls, outputs: Floats) -> "Tags":
        word_class, category, apart, pictured, sense = np.split(outputs, np.cumsum(SIZES[:-1]))
        return cls(
            dict(zip(WORD_CLASSES, word_class - logsumexp(word_class), strict=True)),
            dict(zip(CATEGORIES, category - logsumexp(category), strict=True)),
            apart.item(),
            pictured.item(),
            sense,
        )


def tag(usage: Usage, tools: Tools) -> Tags | None:
    """None with a user's own text encoder, which has no tagger."""
    if not (tagger := tools.tagger):
        return None
    place = *with_word(usage), usage.lang

    def compute() -> Floats:
        return tagger.tag(*place).astype(np.float64).round(2)  # Fewer digits to store.

    return Tags.of(tools.remember(f"{tagger.version} {place}", compute))


def with_word(usage: Usage) -> tuple[str, Span]:
    """A text that has both the word and its context, and the word's place in it."""
    if usage.span:
        return usage.phrase, usage.span
    context = "" if usage.phrase == usage.word else f" ({usage.phrase})"
    return usage.word + context, (0, len(usage.word))

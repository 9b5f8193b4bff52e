"""Which sense of its name a picture shows, and how far that serves for another sense."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from picsense.disambiguation import weigh
from picsense.disambiguation.model import shipped
from picsense.disambiguation.prior import THINGS
from picsense.disambiguation.table import UNLISTED
from picsense.lexicon import Sense, Usage
from picsense.matching.readings import describe
from picsense.pictures.names import Name
from picsense.protocol import Tools
from picsense.support.vectors import Floats, Packed, cosines
from picsense.tasks.stories.words import everyday

_TAGS, _PIXELS = 0.5, 0.75  # The weights of their log-odds.
# The senses of a name that are compared with the pixels. Each costs a pass of the encoder.
_SEEN, POSSIBLE = 5, 0.05
_GLOSSES = 3
# The cosine up to which two senses share no picture, as a bat's two do not.
_UNRELATED, _UNRELATED_GLOSS = 0.5, 0.35
_BEINGS = {"noun.animal", "noun.person", "noun.plant"}
_HAPPENINGS = {f"noun.{each}" for each in ("act", "event", "phenomenon", "process", "state")}


class Viewer:
    def __init__(self, lang: str, tools: Tools) -> None:
        self._lang, self._tools, self._lexicon = lang, tools, tools.lexicon
        self.by_tags = lru_cache(None)(self._read)

    def _read(self, name: Name, word: str) -> dict[Sense, float]:
        """The senses of a word in a name, with the rest of it and a set's tags for a context.

        Each has its odds against the likeliest, which comes first.
        """
        lang = "en" if name.lang or not self._lexicon.has(word, self._lang) else self._lang
        rest = [each for each in name.words.split() if each not in word.split()]
        hint = " ".join([*rest, *(() if name.is_verb else name.topic.split())])
        senses, odds = weigh(Usage(word, hint or word, lang), self._tools)
        kept = [p for p, each in enumerate(senses) if name.is_verb in (None, each.pos == "v")]
        weight = _TAGS if hint or not name.is_verb else _TAGS / 2  # A verb's only tag is "verb".
        return _relative([senses[p] for p in kept], weight * (odds + everyday(senses))[kept])

    def by_pixels(
        self, name: Name, word: str, picture: Packed, meant: Sense | None
    ) -> dict[Sense, float]:
        """The same, after a look. The sense that is `meant` gets one too."""
        odds = self.by_tags(name, word)
        possible = [each for each in odds if odds[each] >= POSSIBLE]
        senses = [each for each in odds if each in possible[:_SEEN] or each == meant]
        if len(senses) == 1:
            return odds
        before = np.log([odds[each] + 1e-30 for each in senses])
        return _relative(senses, before + _PIXELS * self.logits(senses, word, picture))

    def logits(self, senses: Sequence[Sense], word: str, picture: Packed) -> Floats:
        texts = self._tools.embed_texts([describe(each, word, self._lexicon) for each in senses])
        return self._tools.logit_scale * cosines(picture, texts)[:, 0]

    def alike(
        self, these: Sequence[Sense], those: Sequence[Sense], closely: bool = False
    ) -> Floats:
        """How far a picture of one of `those` serves for one of `these`: 1 if they are the same."""
        if not those:
            return np.zeros((len(these), 0), np.float32)
        table = shipped().table
        rows, columns = table.rows(these), table.rows(those)
        near = _above(table.vectors(rows) @ table.vectors(columns).T, _UNRELATED)
        near *= np.outer(rows != UNLISTED, columns != UNLISTED)
        # The table follows the wordnet's links, and few lead from "south" to "going south".
        if closely:
            glosses = [each.gloss for each in [*these[:_GLOSSES], *those[:_GLOSSES]]]
            ours, theirs = np.split(self._tools.embed_sentences(glosses), [len(these[:_GLOSSES])])
            by_gloss = _above(ours @ theirs.T, _UNRELATED_GLOSS)
            near[:_GLOSSES, :_GLOSSES] = np.maximum(near[:_GLOSSES, :_GLOSSES], by_gloss)
        near *= [[_may_stand_for(other, one) for other in those] for one in these]
        return np.where([[one.id == other.id for other in those] for one in these], 1, near)


def _relative(senses: Sequence[Sense], log_odds: Floats) -> dict[Sense, float]:
    odds = np.exp(log_odds - log_odds.max(initial=-np.inf)).tolist()
    return dict(sorted(zip(senses, odds, strict=True), key=lambda each: -each[1]))


def _above(cosine: Floats, floor: float) -> Floats:
    return ((cosine - floor) / (1 - floor)).clip(0, 0.99)


def _may_stand_for(shown: Sense, meant: Sense) -> bool:
    """To walk shows "a walk", but to stamp does not show a stamp.

    A hammer shows "to hammer", but a fly does not show "to fly".
    """
    if shown.pos == "v" != meant.pos:
        return meant.category in _HAPPENINGS or meant.pos == "a"
    if meant.pos == "v" != shown.pos:
        return shown.id in meant.relations.get("derivation", ()) and shown.category not in _BEINGS
    return meant.pos == "n" or shown.category not in THINGS  # No fruit for "it is orange".

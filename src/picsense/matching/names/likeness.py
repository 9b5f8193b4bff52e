"""What the text encoder makes of names, where the wordnets have no word or no link."""

from collections.abc import Sequence
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from picsense.disambiguation.model import shipped
from picsense.disambiguation.reading import without_word
from picsense.disambiguation.table import UNLISTED
from picsense.lexicon import Sense, description
from picsense.matching.readings import Readings
from picsense.protocol import Question, Tools
from picsense.support.vectors import Floats

if TYPE_CHECKING:
    from picsense.pictures.names import Name, Names


class Likeness:
    def __init__(self, question: Question, readings: Readings, tools: Tools) -> None:
        self._tools, self._is_foreign = tools, question.lang != "en"
        context = without_word(question)
        self._has_context = bool(context)
        texts = [question.word, description(question, tools.lexicon), context or question.word]
        self._word, self._phrase, self._context = tools.embed_sentences(texts)
        self._senses = self._vectors([reading.sense for reading in readings.each])

    def nearest(self, names: "Names", count: int) -> NDArray[np.intp]:
        """The places of a set's symbols whose names are most like the word."""
        if not names.listed:
            return np.zeros(0, np.intp)
        held = self._tools.once(_for_each_set, self._tools.text_encoder)
        if names not in held:
            places = sorted(place for place, called in names.listed.items() if called)
            words = [names.listed[place][0].words for place in places]
            held[names] = np.array(places), self._tools.embed_sentences(words)
        listed, vectors = held[names]
        return listed[np.argsort(-(vectors @ self._word), kind="stable")[:count]]

    def features(self, words: Sequence[str], names: Sequence["Name"]) -> dict[str, Floats]:
        """Each is readings × names, or can be made so. `words` stand for the names."""
        called = self._tools.embed_sentences(words)
        topics = self._tools.embed_sentences([name.topic or words[0] for name in names])
        topics *= np.array([[bool(name.topic)] for name in names])
        alike, has_topic = called @ self._word, topics.any(axis=1)
        return {
            "alike": alike,
            "alike, foreign": alike * self._is_foreign,
            "very alike, foreign": alike**4 * self._is_foreign,
            "like the phrase": called @ self._phrase - alike,
            "topic of the word": topics @ self._word,
            "topic of the context": topics @ self._context * self._has_context,
            "has a topic and a context": has_topic * np.float32(self._has_context),
            "like the sense": self._like(self._senses, called),
            "topic of the sense": self._like(self._senses, topics) * has_topic,
        }

    def nearness(self, senses: Sequence[Sense], topic: str) -> Floats:
        """Of each sense to a topic, in tenths of a cosine."""
        return 10 * self._like(self._vectors(senses), self._tools.embed_sentences([topic]))[:, 0]

    def _vectors(self, senses: Sequence[Sense | None]) -> Floats:
        """Zeros for a sense that the context model's table lacks."""
        table = shipped().table
        rows = np.array([table.rows([sense])[0] if sense else UNLISTED for sense in senses])
        vectors: Floats = table.vectors(rows) * (rows != UNLISTED)[:, None]
        return vectors

    def _like(self, senses: Floats, texts: Floats) -> Floats:
        """Zeros with any text encoder but the one in whose space the senses are."""
        if shipped().head.reads(self._tools.text_encoder):
            return senses @ shipped().table.project(texts).T
        return np.zeros((len(senses), len(texts)), np.float32)


def _for_each_set(encoder: object) -> "WeakKeyDictionary[Names, tuple[NDArray[np.intp], Floats]]":
    return WeakKeyDictionary()

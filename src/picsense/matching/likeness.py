"""How alike senses and texts are, for where the wordnets have no word or no link."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from picsense.disambiguation.model import shipped
from picsense.disambiguation.table import UNLISTED, summary
from picsense.language import text
from picsense.lexicon import Sense
from picsense.protocol import Question, Tools
from picsense.support.vectors import Floats


class Likeness:
    def __init__(self, question: Question, tools: Tools) -> None:
        self._question, self._tools = question, tools

    def to_word(self, vectors: Floats) -> Floats:
        """The cosine of the question's word to each of the text encoder's vectors.

        It is 0 for a foreign word that is spelled as an English one, such as Spanish "red".
        """
        return vectors @ self._word

    def of_senses(self, these: Sequence[Sense], those: Sequence[Sense]) -> Floats:
        """Cosines, these × those."""
        return self._vectors(these) @ self._vectors(those).T

    def to_context(self, senses: Sequence[Sense]) -> Floats:
        """Each sense's cosine to the phrase without the word; 0 if there is no more to it."""
        phrase, (start, end) = self._question.phrase, self._question.span or (0, 0)
        rest = " ".join(f"{phrase[:start]} {phrase[end:]}".split())
        if phrase == self._question.word or not rest:
            return np.zeros(len(senses), np.float32)
        cosines: Floats = self._vectors(senses) @ self._projected([rest])[0]
        return cosines

    @cached_property
    def _word(self) -> Floats:
        word, is_foreign = self._question.word, self._question.lang != "en"
        looks_english = self._tools.lexicon.has(word) or word in text.function_words("en")
        vector: Floats = self._tools.embed_sentences([word])[0] * (
            not (is_foreign and looks_english)
        )
        return vector

    def _vectors(self, senses: Sequence[Sense]) -> Floats:
        table = shipped().table
        rows = table.rows(senses)
        vectors = table.vectors(rows)
        if unlisted := np.flatnonzero(rows == UNLISTED).tolist():
            texts = [summary(senses[place], self._tools.lexicon) for place in unlisted]
            vectors[unlisted] = self._projected(texts)
        return vectors

    def _projected(self, texts: list[str]) -> Floats:
        """In the senses' space. Zeros with any text encoder but the one whose space that is."""
        model = shipped()
        if model.table.projects(self._tools.text_encoder):
            return model.table.project(self._tools.embed_sentences(texts))
        return np.zeros((len(texts), model.table.basis.shape[1]), np.float32)

"""Which picture shows the word in that sense? The terms of the formula, for each reading."""

from dataclasses import dataclass

import numpy as np

from picsense.matching import model
from picsense.matching.readings import Reading, Readings
from picsense.matching.rivals import Rivals
from picsense.protocol import Tools
from picsense.support.vectors import Floats, logsumexp

# A text with no sense has no place in the wordnet, so this many of the rivals that are most like
# it are taken for its own names.
_ALIKE = 5
# A description also suits a thing's near neighbours, so it is trusted only to this many logits.
_LOOSER = 3


@dataclass(frozen=True)
class Search:
    """A question's vectors, and how each of its readings stands to the rivals."""

    readings: Readings
    texts: Floats
    """The word, the phrase, then each reading's text."""
    rivals: Floats
    speaks_for: Floats
    """Readings × rivals: 1 for a kind of that reading."""
    speaks_against: Floats
    logit_scale: float

    @classmethod
    def of(cls, readings: Readings, rivals: Rivals | None, tools: Tools) -> "Search":
        texts = tools.embed_texts(
            [readings.word, readings.phrase, *(r.text for r in readings.each)]
        )
        rivals = rivals or Rivals([""], {}, np.zeros_like(texts[:1]))
        speaks_for = np.zeros((len(readings.each), len(rivals.names)), np.float32)
        speaks_against = np.ones_like(speaks_for)
        for row, reading in enumerate(readings.each if rivals.kinds else ()):
            kinds, namesakes = _relatives(reading, texts[[0, 2 + row]], rivals, tools)
            speaks_for[row, list(kinds)] = 1
            speaks_against[row, list(kinds | namesakes)] = 0
        return cls(readings, texts, rivals.vectors, speaks_for, speaks_against, tools.logit_scale)

    def terms(self, pictures: Floats) -> Floats:
        """Readings × pictures × TERMS."""
        pictures = self.logit_scale * pictures.T
        logits = self.texts @ pictures
        word, phrase, described = logits[0], logits[1], logits[2:]
        rivals = self.rivals @ pictures
        peak, hub = rivals.max(axis=0), rivals.mean(axis=0)
        shares = np.exp(np.subtract(rivals, peak, out=rivals), out=rivals)
        kinds = peak + np.log(self.speaks_for @ shares + 1e-30)
        others = peak + np.log(self.speaks_against @ shares + 1e-30)

        # A name speaks less for a sense where the picture is plainly of another of its senses.
        listed = [row for row, reading in enumerate(self.readings.each) if reading.sense]
        names = np.logaddexp(word, kinds)
        if listed:
            behind = logsumexp(described[listed]) - described[listed]
            names[listed] -= np.maximum(behind - _LOOSER, 0)
        names = np.logaddexp(names, described - _LOOSER)

        terms = np.zeros((len(described), len(word), len(model.TERMS)), np.float32)
        for row, reading in enumerate(self.readings.each):
            values = {
                "name": names[row],
                "description": described[row],
                "phrase": phrase,
                "word": word,
                "rivals": others[row],
                "hub": hub,
                "unlisted": reading.sense is None,
                "constant": 1,
            }
            for term, value in values.items():
                if (name := f"{self._asked(reading)}: {term}") in model.TERMS:
                    terms[row, :, model.TERMS.index(name)] = value
        return terms

    def rough(self, w: model.Numbers) -> Floats:
        """A vector for each reading, whose product with a picture is its terms but the rivals'."""
        word, phrase, *described = self.logit_scale * self.texts
        rows = []
        for reading, text in zip(self.readings.each, described, strict=True):
            vectors = {"name": word, "word": word, "phrase": phrase, "description": text}
            asked = self._asked(reading)
            rows.append(sum(w.get(f"{asked}: {term}", 0) * v for term, v in vectors.items()))
        return np.array(rows)

    def _asked(self, reading: Reading) -> str:
        if reading.is_meaning:
            return "meaning"
        return "word" if self.readings.phrase == self.readings.word else "phrase"


def _relatives(
    reading: Reading, vectors: Floats, rivals: Rivals, tools: Tools
) -> tuple[set[int], set[int]]:
    if reading.sense is None or reading.is_meaning:
        return set(), {place for vector in vectors for place in rivals.nearest(vector, _ALIKE)}
    lexicon = tools.lexicon
    return rivals.kinds_of(reading.sense, lexicon), rivals.namesakes(reading.sense, lexicon)

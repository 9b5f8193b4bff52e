"""The terms of the pixels' formula: a picture's likeness to each prompt and to the rivals."""

from dataclasses import dataclass

import numpy as np

from picsense.matching import model
from picsense.matching.constants import DESCRIPTION_SLACK, NAMESAKES
from picsense.matching.prompts import Prompt, Prompts
from picsense.matching.rivals import Rivals
from picsense.protocol import Tools
from picsense.support.vectors import Floats, logsumexp


@dataclass(frozen=True)
class Query:
    """A question's vectors, and how each of its prompts stands to the rivals."""

    prompts: Prompts
    texts: Floats
    """The word, the phrase, the scene, then each prompt's text."""
    distinct: Floats
    """The same, as `Rivals.distinct` gives them."""
    rivals: Floats
    speaks_for: Floats
    """Prompts × rivals: 1 for a kind of that prompt."""
    speaks_against: Floats
    logit_scale: float

    @classmethod
    def of(cls, prompts: Prompts, rivals: Rivals | None, tools: Tools) -> "Query":
        scene, described = prompts.scene or prompts.word, (each.text for each in prompts.each)
        texts = tools.embed_texts([prompts.word, prompts.phrase, scene, *described])
        rivals = rivals or Rivals([""], {}, np.zeros_like(texts[:1]))
        speaks_for = np.zeros((len(prompts.each), len(rivals.names)), np.float32)
        speaks_against = np.ones_like(speaks_for)
        for row, prompt in enumerate(prompts.each if rivals.kinds else ()):
            kinds, namesakes = _relatives(prompt, texts[[0, 3 + row]], rivals, tools)
            speaks_for[row, list(kinds)] = 1
            speaks_against[row, list(kinds | namesakes)] = 0
        return cls(
            prompts,
            texts,
            rivals.distinct(texts),
            rivals.vectors,
            speaks_for,
            speaks_against,
            tools.logit_scale,
        )

    def terms(self, pictures: Floats) -> Floats:
        """Prompts × pictures × TERMS."""
        pictures = self.logit_scale * pictures.T
        logits, distinct = self.texts @ pictures, self.distinct @ pictures
        word, phrase, scene, described = logits[0], logits[1], logits[2], logits[3:]
        rivals = self.rivals @ pictures
        peak, hub = rivals.max(axis=0), rivals.mean(axis=0)
        shares = np.exp(np.subtract(rivals, peak, out=rivals), out=rivals)
        kinds = peak + np.log(self.speaks_for @ shares + 1e-30)
        others = peak + np.log(self.speaks_against @ shares + 1e-30)

        # A name speaks less for a sense where the picture is plainly of another of its senses.
        listed = [row for row, prompt in enumerate(self.prompts.each) if prompt.sense]
        names = np.logaddexp(word, kinds)
        if listed:
            behind = logsumexp(described[listed]) - described[listed]
            names[listed] -= np.maximum(behind - DESCRIPTION_SLACK, 0)
        # To the encoder a word means its things, so a vaguer sense may not borrow their likeness.
        is_thing = np.array([bool(each.cues.get("thing")) for each in self.prompts.each])
        if is_thing.any() and self.prompts.phrase == self.prompts.word:
            vague = [
                row for row in listed if not (is_thing[row] or self.prompts.each[row].is_meaning)
            ]
            names[vague] = np.minimum(names[vague], described[vague] + DESCRIPTION_SLACK)
        names = np.logaddexp(names, described - DESCRIPTION_SLACK)

        ruled_out = described[[each.is_ruled_out for each in self.prompts.each]]
        another = np.maximum(ruled_out.max(axis=0, initial=-np.inf) - described, 0)

        terms = np.zeros((len(described), len(word), len(model.TERMS)), np.float32)
        for row, prompt in enumerate(self.prompts.each):
            own = {
                "name": names[row],
                "description": described[row],
                "phrase": phrase,
                "word": word,
                "distinct word": distinct[0],
                "distinct phrase": distinct[1],
                "distinct description": distinct[3 + row],
                "rivals": others[row],
                "hub": hub,
                "unlisted": prompt.sense is None,
                "constant": 1,
            }
            values = {f"{self._asked(prompt)}: {term}": value for term, value in own.items()}
            values["bound: another sense"] = another[row]
            if self.prompts.scene:
                # A picture of the scene suits it better than it does any one thing's name. An
                # example's other things do not, so they gain little.
                values["scene: beyond the word"] = scene - word
                values["scene: beyond the rivals"] = np.maximum(scene - np.maximum(peak, word), 0)
                values["scene: constant"] = 1
            for column, name in enumerate(model.TERMS):
                if name in values:
                    terms[row, :, column] = values[name]
        return terms

    def rough(self, w: model.Numbers) -> Floats:
        """A vector for each prompt, whose product with a picture is its terms but the rivals'."""
        word, phrase, scene, *described = self.logit_scale * self.texts
        distinct, rows = self.logit_scale * self.distinct, []
        beyond = w["scene: beyond the word"] + w["scene: beyond the rivals"] / 2
        for row, prompt in enumerate(self.prompts.each):
            vectors = {"name": word, "word": word, "phrase": phrase, "description": described[row]}
            vectors |= {"distinct word": distinct[0], "distinct phrase": distinct[1]}
            vectors["distinct description"] = distinct[3 + row]
            asked = self._asked(prompt)
            own = sum(w.get(f"{asked}: {term}", 0) * vector for term, vector in vectors.items())
            rows.append(own + beyond * (scene - word))
        return np.array(rows)

    def _asked(self, prompt: Prompt) -> str:
        if prompt.is_meaning:
            return "meaning"
        return "word" if self.prompts.phrase == self.prompts.word else "phrase"


def _relatives(
    prompt: Prompt, vectors: Floats, rivals: Rivals, tools: Tools
) -> tuple[set[int], set[int]]:
    if prompt.sense is None or prompt.is_meaning:
        return set(), {place for vector in vectors for place in rivals.nearest(vector, NAMESAKES)}
    lexicon = tools.lexicon
    return rivals.kinds_of(prompt.sense, lexicon), rivals.namesakes(prompt.sense, lexicon)

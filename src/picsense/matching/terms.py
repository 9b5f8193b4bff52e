"""The terms of the pixels' formula: a picture's likeness to each prompt and to the rivals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from picsense.matching import model
from picsense.matching.constants import DESCRIPTION_SLACK, NAMESAKES
from picsense.matching.evidence import Places
from picsense.matching.prompts import Prompt, Prompts
from picsense.matching.rivals import Rivals, shares_of
from picsense.protocol import Tools
from picsense.support.vectors import Floats, logsumexp

_LEAST_LEFT = 0.1  # Of a total. Rounding would swamp a smaller remainder, so that is added up.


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
    hub: Floats
    """The rivals' mean."""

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
            rivals.mean,
        )

    def terms(self, pictures: Floats, totals: Floats | None = None) -> Floats:
        """Prompts × pictures × TERMS. The pictures' `Rivals.totals` save most of the work."""
        # A product with a few vectors costs nearly as much as one with all of them.
        count, products = len(self.texts), self._vectors @ pictures.T
        logits, distinct, [hub], relatives = np.split(products, [count, 2 * count, 2 * count + 1])
        word, phrase, scene, described = logits[0], logits[1], logits[2], logits[3:]
        if totals is None:
            peak, kinds, others = self._from_all(pictures)
        else:
            peak, kinds, others = self._from_totals(pictures, relatives, totals)
        kinds, others = peak + np.log(kinds + 1e-30), peak + np.log(others + 1e-30)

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
            asked = self._asked(prompt)
            values = {f"{asked}: {term}": value for term, value in own.items()}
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

    def _from_all(self, pictures: Floats) -> tuple[Floats, Floats, Floats]:
        """The best rival's logit; and for each prompt, its kinds' and the others' shares."""
        peak, shares = shares_of(self.rivals, self.logit_scale * pictures.T)
        return peak, self.speaks_for @ shares, self.speaks_against @ shares

    def _from_totals(
        self, pictures: Floats, relatives: Floats, totals: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """The same, from the logits of the `_relatives`: the others have the rest of the total."""
        peak, total = totals.T
        shares = np.exp(relatives - peak)
        kinds = self.speaks_for[:, self._relatives] @ shares
        others = total - (1 - self.speaks_against[:, self._relatives]) @ shares
        if (is_lost := (others < _LEAST_LEFT * total).any(axis=0)).any():
            others[:, is_lost] = self._from_all(pictures[is_lost])[2]
        return peak, kinds, others

    @cached_property
    def _relatives(self) -> Places:
        """The rivals that are some prompt's kinds or namesakes."""
        return np.flatnonzero((self.speaks_against == 0).any(axis=0))

    @cached_property
    def _vectors(self) -> Floats:
        rows = self.texts, self.distinct, self.hub, self.rivals[self._relatives]
        return self.logit_scale * np.vstack(rows)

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

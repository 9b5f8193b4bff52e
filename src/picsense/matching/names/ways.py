"""The names that bear on a question, and the features by which each is weighed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsense.disambiguation.prior import THINGS
from picsense.matching import model
from picsense.matching.judging import Judge, Judgement
from picsense.matching.names.likeness import Likeness
from picsense.matching.names.wording import Wording, parse
from picsense.matching.weights import Logistic
from picsense.protocol import Candidates, Question, Tools
from picsense.support.vectors import Floats, cosines, logsumexp, sigmoid, softmax, unpack

if TYPE_CHECKING:
    from picsense.pictures.names import Name, Names

Places = NDArray[np.intp]

# Whose names are read: pictures that have the word, the likeliest by their pixels, and a set's
# symbols whose names are nearest.
_WITH_THE_WORD, _LIKELIEST, _NEAREST = 256, 24, 16
_ALIKE = 0.5  # A name that shares no word and no sense bears on the question from this cosine up.
_OFF_TOPIC = 1  # In tenths of a cosine.
_MEDIA = ("a photo", "a clip art drawing, an icon, a symbol")


@dataclass(frozen=True)
class Ways:
    """A row for each reading, and a column for each name that bears on the question."""

    judged: Judgement
    """By the pixels alone, with the named pictures among those examined."""
    curve: Logistic
    offsets: Floats
    """The part of the log-odds that is not fitted."""
    names: Sequence["Name"] = ()
    columns: Places = field(default_factory=lambda: np.zeros(0, np.intp))
    """Where each name's picture stands among those examined."""
    features: dict[str, Floats] = field(default_factory=dict)


class _Read(NamedTuple):
    place: int
    name: "Name"
    is_tied: bool
    """To the question, by a word or a sense."""


class Finder:
    def __init__(self, question: Question, judge: Judge, tools: Tools) -> None:
        self._question, self._judge, self._tools = question, judge, tools
        self._readings = judge.readings

    def __call__(self, judged: Judgement, candidates: Candidates, names: "Names") -> Ways:
        # With no calibration, the likeliest picture stands for an even chance.
        curve = self._judge.weights.match or Logistic(1, -float(judged.scores.max()))
        read, features = self._bearing(self._read(judged.scores, names), names)
        if not read:
            return Ways(judged, curve, self._chances)

        places = np.array([each.place for each in read])
        judged = self._examined(judged, candidates, places)
        order = np.argsort(judged.places)
        columns = order[np.searchsorted(judged.places, places, sorter=order)]
        seen = judged.evidence[:, columns] - self._judge.prior[:, None]
        pixels = curve.slope * seen + curve.intercept

        worded = [self._wording.features(each.name) for each in read]
        values = np.array([[[*row.values()] for row in rows] for rows in worded], np.float32)
        features |= dict(zip(worded[0][0], values.T, strict=True))
        features["off the topic"] = self._off_topic([each.name for each in read], features["sense"])
        features |= self._of_readings()
        is_listed = np.array([place in names.listed for place in places], np.float32)
        is_photo = self._is_photo(candidates, places)
        features |= self._trust(pixels, is_listed, is_photo, 1 - features["says no more"])
        if is_listed.any():
            best = curve.slope * judged.scores.max() + curve.intercept
            own = curve.slope * judged.scores[places] + curve.intercept
            standing = self._standing(features, own - best)
            features |= {name: value * is_listed for name, value in standing.items()}
        features = {name: np.broadcast_to(value, pixels.shape) for name, value in features.items()}
        return Ways(judged, curve, self._chances, [each.name for each in read], columns, features)

    def _read(self, scores: Floats, names: "Names") -> list[_Read]:
        found = names.places_with(self._wording.keys)
        if len(found) > _WITH_THE_WORD:  # Half for the shortest names, which say no more.
            half = _WITH_THE_WORD // 2
            shortest = found[np.lexsort((-scores[found], names.lengths(found)))[:half]]
            found = np.union1d(shortest, found[_best(scores[found], half)])
        nearest = self._likeness.nearest(names, _NEAREST) if names.listed else found
        places = sorted(set(np.concatenate([found, _best(scores, _LIKELIEST), nearest]).tolist()))
        return [
            _Read(place, name, self._wording.is_tied(name))
            for place in places
            for name in names.of(place)
            if name.lang in ("", "en", self._question.lang)
            and not self._wording.says_otherwise(name)
        ]

    def _bearing(self, read: list[_Read], names: "Names") -> tuple[list[_Read], dict[str, Floats]]:
        """Those that are tied to the question or like it, and the features of their likeness."""
        read = [each for each in read if each.is_tied or self._may_be_alike(each.name)]
        if not read:
            return [], {}
        # A set's English names stand for their translations, which so need no vectors.
        words = [names.listed.get(each.place, [each.name])[0].words for each in read]
        likeness = self._likeness.features(words, [each.name for each in read])
        kept = (likeness["alike"] >= _ALIKE) | [each.is_tied for each in read]
        return [*compress(read, kept)], {name: value[..., kept] for name, value in likeness.items()}

    def _may_be_alike(self, name: "Name") -> bool:
        """Only if it has a real word: the encoder takes any two unknown strings for alike."""
        if name.lang:
            return name.lang == "en" and len(name.words) > 1
        return parse(name, self._question.lang, self._tools.lexicon).is_known

    def _examined(self, judged: Judgement, candidates: Candidates, places: Places) -> Judgement:
        """A name may speak for a picture that was passed over as hopeless."""
        judge, new = self._judge, np.setdiff1d(places, judged.places)
        if not len(new):
            return judged
        terms = judge.search.terms(unpack(candidates.vectors[new]))
        evidence = model.evidence(judge.prior, terms, judge.weights.numbers)
        scores = judged.scores.copy()
        scores[new] = model.scores(evidence)
        return replace(
            judged,
            scores=scores,
            places=np.concatenate([judged.places, new]),
            terms=np.concatenate([judged.terms, terms], axis=1),
            evidence=np.concatenate([judged.evidence, evidence], axis=1),
        )

    def _off_topic(self, names: list["Name"], has_sense: Floats) -> Floats:
        """How much nearer a symbol's topic is to another of its name's senses than to this one."""
        gaps, lexicon = np.zeros_like(has_sense), self._tools.lexicon
        for column in np.flatnonzero(has_sense.any(axis=0)):
            if (name := names[column]).topic:
                ids = [*parse(name, self._question.lang, lexicon).senses]
                senses = [sense for each in ids if (sense := lexicon.sense(each))]
                nearness = self._likeness.nearness(senses, name.topic)
                near = {sense.id: value for sense, value in zip(senses, nearness, strict=True)}
                for row, reading in enumerate(self._readings.each):
                    if reading.sense and reading.sense.id in near:
                        gaps[row, column] = max(near.values()) - near[reading.sense.id]
        return gaps

    def _of_readings(self) -> dict[str, Floats]:
        senses = [reading.sense for reading in self._readings.each]
        is_bare = np.float32(self._question.phrase == self._question.word)
        is_unlisted = np.array([[sense is None] for sense in senses], np.float32)
        return {
            "the context": self._chances * (1 - is_bare),
            "commonness": self._chances * is_bare,
            "thing": self._is_thing[:, None],
            "passes over senses": is_unlisted * (len(senses) > 1),
        }

    def _standing(self, features: dict[str, Floats], behind: Floats) -> dict[str, Floats]:
        """A set has about one symbol for each thing, so a symbol is judged against the others."""
        lacks_it = np.float32(not features["says no more"].any())
        in_english = lacks_it * (self._question.lang == "en")
        less_alike = features["alike"] - features["alike"].max()
        # The set's "chicken" is food, so for the bird its "chicken live" deserves a look.
        suits = (features["off the topic"] < _OFF_TOPIC) * (1 - features["wrong part of speech"])
        has_reading = (features["says no more"] * suits).any(axis=1, keepdims=True)
        stands_in = (1 - lacks_it) * ~has_reading * features["has the word"] * suits
        return {
            "stands in": stands_in,
            "stands in: behind in pixels": stands_in * behind,
            "stands in: topic of the sense": stands_in * features["topic of the sense"],
            "suits the reading": suits * features["says no more"],
            "behind in pixels": behind,
            "less alike": less_alike,
            "no name says it all": lacks_it * np.ones_like(behind),
            "none says it all, in English": in_english * np.ones_like(behind),
            "none says it all: has the word": in_english * (features["has the word"] == 1),
            "none says it all: last word": in_english * features["last word"],
            "none says it all: behind in pixels": lacks_it * behind,
            "none says it all: first in pixels": lacks_it * (behind == 0),
            "none says it all: less alike": lacks_it * less_alike,
        }

    def _trust(
        self, pixels: Floats, is_listed: Floats, is_photo: Floats, is_loose: Floats
    ) -> dict[str, Floats]:
        """Pixels can belie a thing's name, a photo's most. They cannot belie "Anna" or "why"."""
        has_sense = [reading.sense is not None for reading in self._readings.each]
        chances = self._judge.prior[has_sense]
        thing = softmax(chances) @ self._is_thing[has_sense] if any(has_sense) else 0.0
        gates = {
            "a name": np.ones_like(is_listed),
            "a set's name": is_listed,
            "a thing's file name": thing * (1 - is_listed),
            "a thing's name on a photo": thing * (1 - is_listed) * is_photo,
        }
        return {
            **gates,
            **{f"pixels, with {name}": gate * pixels for name, gate in gates.items()},
            "pixels, with a loose name": is_loose * pixels,
            "a loose name on a photo": is_loose * is_photo,
        }

    def _is_photo(self, candidates: Candidates, places: Places) -> Floats:
        photo, drawing = cosines(candidates.vectors[places], self._tools.embed_texts(_MEDIA))
        return sigmoid(self._tools.logit_scale * (photo - drawing))

    @cached_property
    def _chances(self) -> Floats:
        """log P(reading | context). The judge's prior also favours what a photo can show."""
        told = np.array([each.cues.get("context", 0) for each in self._readings.each], np.float32)
        # Where the user has ruled senses out, the others share what those had.
        if any(has_sense := [each.sense is not None for each in self._readings.each]):
            told[has_sense] -= logsumexp(told[has_sense])
        return told[:, None]

    @cached_property
    def _is_thing(self) -> Floats:
        senses = (reading.sense for reading in self._readings.each)
        return np.array([s is not None and s.category in THINGS for s in senses], np.float32)

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self._question, self._readings, self._tools.lexicon)

    @cached_property
    def _likeness(self) -> Likeness:
        return Likeness(self._question, self._readings, self._tools)


def _best(scores: Floats, count: int) -> Places:
    return np.argpartition(-scores, min(count, len(scores)) - 1)[:count]

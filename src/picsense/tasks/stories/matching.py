"""Which picture shows a word as the sentence means it? docs/stories.md explains it.

Names find the pictures (ways.py), and each is asked what it shows (shows.py). Its match is

    the sum, over the word's senses s, of  P(s | sentence) × shows(picture, s)
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from more_itertools import unique_everseen

from picsense.indexing.contents import Contents
from picsense.lexicon import Sense
from picsense.protocol import Tools
from picsense.support.vectors import Packed
from picsense.tasks.stories.labels import Label, Labels
from picsense.tasks.stories.shows import POSSIBLE, Viewer
from picsense.tasks.stories.ways import Finder, Way
from picsense.tasks.stories.words import Meaning, is_proper

FITS = 0.2
"""The match below which a word stays bare."""
_PLAIN = 0.8  # From here up, neither the pixels nor other names are asked.
_LONGER = 3  # The pictures with a longer name that are weighed.


@dataclass(frozen=True)
class Match:
    label: Label
    sense: Sense | None
    match: float = 1
    merit: float = 1
    """What chooses among those that fit. The likeliest sense has most of the say."""

    @property
    def fits(self) -> bool:
        return self.match >= FITS


class Matcher:
    def __init__(
        self, folders: Sequence[Contents], labels: Labels, lang: str, tools: Tools
    ) -> None:
        self._folders, self._viewer = folders, Viewer(lang, tools)
        self._find = Finder(labels, self._viewer, lang, tools.lexicon)

    def matches(self, meaning: Meaning, head: str = "") -> list[Match]:
        """Best first. A compound may take the picture of its `head`: "sit down" that of "sit"."""
        own = self._find.own(head or meaning.word, meaning)
        if not head and (taken := _on_trust(own, meaning)):
            return taken
        found = self._weighed(own, meaning)
        if not head:
            found += self._by_other_names(found, meaning)
        found = [each for each in found if each.sense and _is_written_so(each.sense, meaning)]
        # Rounded, so that a word keeps one picture through the story.
        best = max((each.merit for each in found), default=1) or 1
        return sorted(found, key=lambda m: (not m.fits, m.label.folder, -round(5 * m.merit / best)))

    def _by_other_names(self, own: list[Match], meaning: Meaning) -> list[Match]:
        found, fitting = list[Match](), [each.label for each in own if each.fits]
        if meaning.verb > 0.5 and fitting:  # No verb is better shown by another.
            return []
        for find in (self._find.synonyms, self._longer):
            # A folder that is preferred may have it under another name.
            if not any(each.merit >= _PLAIN and not each.label.folder for each in own + found):
                tried = {each.label for each in own + found if each.fits}
                found += self._weighed((w for w in find(meaning) if w.label not in tried), meaning)

        def is_a_worse_likeness(label: Label) -> bool:
            """Another name displaces the word's own only by its picture: no USB stick for a dog."""
            rivals = (each for each in fitting if each.folder <= label.folder)
            return any(self._likeness(label, meaning) < self._likeness(e, meaning) for e in rivals)

        return [
            replace(m, merit=0) if m.fits and is_a_worse_likeness(m.label) else m for m in found
        ]

    def _longer(self, meaning: Meaning) -> list[Way]:
        """The most typical."""
        hopeful = (way for way in self._find.longer(meaning) if _at_best(way, meaning) >= FITS)
        ways = list(unique_everseen(hopeful, lambda way: way.label))
        if len(ways) > 1:
            ways.sort(key=lambda w: (w.label.folder, -w.worth, -self._likeness(w.label, meaning)))
        return ways[:_LONGER]

    def _weighed(self, found: Iterable[Way], meaning: Meaning) -> list[Match]:
        hopeful = (way for way in found if _at_best(way, meaning) >= FITS or way.worth == 1)
        ways = [w for w in hopeful if w.senses and self._viewer.by_tags(w.label.name, w.word)]
        closely = len(ways) != 1 or not self._is_plain(ways[0], meaning)
        return [self._match(way, meaning, closely) for way in ways]

    def _is_plain(self, way: Way, meaning: Meaning) -> bool:
        """Whether the picture serves whatever its tags may mean, so that it needs no look."""
        odds = self._viewer.by_tags(way.label.name, way.word)
        possible = [each for each in odds if odds[each] >= POSSIBLE]
        is_ambiguous = not self._viewer.alike(way.senses[:1], possible).all()
        if way.through is not None or (is_ambiguous and not way.label.name.is_verb):
            return False
        return self._match(way, meaning, closely=False).merit >= _PLAIN * way.worth

    def _match(self, way: Way, meaning: Meaning, closely: bool) -> Match:
        name, viewer = way.label.name, self._viewer
        odds = viewer.by_tags(name, way.word)
        # A verb's senses look much alike, so only a synonym is doubted.
        if closely and (way.through is not None or not name.is_verb):
            odds = viewer.by_pixels(name, way.word, self._picture(way.label), meaning.sense)
        counted = [1.0] * len(odds)
        if way.through is not None:  # The tag "clothes" does not make a dress stand for them all.
            usual = viewer.by_tags(name._replace(topic=""), way.word)
            counted = [(each.id in way.through) * usual[each] ** 0.5 for each in odds]
        alike = viewer.alike(way.senses, [*odds], closely and way.through is None)
        shows = way.worth * (alike * [*odds.values()] * counted).max(axis=1)

        chances = np.array([meaning.chances[sense] for sense in way.senses])
        sense = way.senses[(chances * shows).argmax()]
        merit = float(chances**3 @ shows) / sum(each**3 for each in meaning.chances.values())
        return Match(
            way.label, sense, _doubted(min(float(chances @ shows), merit), way, sense), merit
        )

    def _likeness(self, label: Label, meaning: Meaning) -> float:
        return float(self._viewer.logits(meaning.likely[:1], meaning.word, self._picture(label))[0])

    def _picture(self, label: Label) -> Packed:
        return self._folders[label.folder].candidates.vectors[[label.place]]


def _doubted(match: float, way: Way, sense: Sense) -> float:
    """A synonym needs both words to be read rightly, and only nouns have many true ones."""
    if way.through is None:
        return match
    return match ** (2 if sense.pos == "n" and sense.id in way.through else 3)


def _at_best(way: Way, meaning: Meaning) -> float:
    most = way.worth * sum(meaning.chances[each] for each in way.senses)
    return max((_doubted(most, way, each) for each in way.senses), default=0)


def _on_trust(own: list[Way], meaning: Meaning) -> list[Match]:
    """Only the family knows what "Sam" or "Gran" looks like. An unknown word has only its name."""
    sense, labels = meaning.sense, [way.label for way in own]
    if meaning.is_name:
        return [Match(each, None) for each in labels if not each.is_of_a_set]
    if not sense:
        return [Match(each, None) for each in labels]
    is_someone = sense.category == "noun.person"
    return [Match(each, sense) for each in labels if is_someone and not each.is_of_a_set]


def _is_written_so(sense: Sense, meaning: Meaning) -> bool:
    """A name may be "Mum" or "Christmas". "Rose" is no flower, nor "Mary" the one in the Bible."""
    if sense.category == "noun.person":
        return not is_proper(sense) or " " in meaning.word
    return is_proper(sense) or not meaning.is_name

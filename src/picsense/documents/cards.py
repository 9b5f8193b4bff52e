"""An entry of a list, with the picture and the sense that were found for it."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field

from picsense.documents.corrections import Unplaced
from picsense.documents.lists import Entry
from picsense.documents.saved import ListDocument
from picsense.lexicon import Sense
from picsense.pictures.credit import Credit
from picsense.pictures.crossing import CrossedOut
from picsense.results import RankedPicture
from picsense.support.records import HIDDEN, Record, shown

SHARED = "picture also used for"
SURE_OF_SENSE = 0.7
_GLOSS_LENGTH = 90  # characters: two lines on a telephone


@dataclass(frozen=True)
class Card(Record):
    entry: Entry = field(metadata=HIDDEN)
    picture: str | None = None
    sense: Sense | None = None
    confidence: float | None = None
    """The picture's `match`. None for the user's own choice."""
    choices: list[RankedPicture] = field(default_factory=list)
    """The folder's best pictures for the entry, whether or not they fit."""
    notes: list[str] = field(default_factory=list)
    """What deserves a second look."""
    credit: Credit | None = None
    name: str = field(default="", metadata=HIDDEN)
    """The picture's path within its folder, which still holds after the folder has moved."""
    target: tuple[int, int] | None = field(default=None, metadata=HIDDEN)
    """Where the phrase has the word."""
    sense_probability: float | None = None
    """The chance that `sense` is the one meant. None if the method cannot tell."""
    negated: bool = False
    """Whether the picture is crossed out."""

    @shown
    def word(self) -> str:
        return self.entry.headword.word

    @shown
    def grammar(self) -> str:
        """What the list wrote beside the word, such as its plural."""
        return self.entry.headword.grammar

    @shown
    def phrase(self) -> str:
        return self.entry.phrase

    @shown
    def hint(self) -> str:
        return self.entry.hint

    @shown
    def translation(self) -> str:
        return self.entry.translation

    @shown
    def lang(self) -> str:
        return self.entry.lang or "en"

    @shown
    def gloss(self) -> str:
        """The user's own words; or else, of a sure sense, as much as a learner would read."""
        return self.entry.means or (_shortened(self.sure_sense.gloss) if self.sure_sense else "")

    @property
    def sure_sense(self) -> Sense | None:
        is_sure = self.sense_probability is None or self.sense_probability >= SURE_OF_SENSE
        return self.sense if is_sure else None

    @property
    def drawn(self) -> str | CrossedOut | None:
        """What an output shows, as `pages.reduced_pictures` takes it."""
        return CrossedOut(self.picture) if self.picture and self.negated else self.picture

    @property
    def phrase_parts(self) -> tuple[str, str, str]:
        """Before the word, the word, and after it."""
        start, end = self.target or (0, 0)
        return self.phrase[:start], self.phrase[start:end], self.phrase[end:]


class Cards(list[Card]):
    """A card for each entry of a list."""

    def __init__(
        self,
        cards: Iterable[Card] = (),
        unplaced: Iterable[Unplaced] = (),
        source: ListDocument | None = None,
    ) -> None:
        super().__init__(cards)
        self.source = source
        """The list as it was given, for a `.picsense` file."""
        self.unplaced = list(unplaced)
        """The corrections that were applied to no card."""


def _shortened(gloss: str) -> str:
    """WordNet gives the definition first, with asides in brackets and more after a semicolon."""
    first = re.split("[;:] ", re.sub(r"\s*\([^()]*\)", "", gloss))[0].strip(" ;:") or gloss
    return textwrap.shorten(first, _GLOSS_LENGTH, placeholder="…")

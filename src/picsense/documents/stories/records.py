"""A story with its pictures."""

from dataclasses import dataclass, field

from picsense.documents.corrections import Unplaced
from picsense.documents.saved import StoryDocument
from picsense.lexicon import Sense
from picsense.pictures.credit import Credit
from picsense.pictures.crossing import CrossedOut
from picsense.results import RankedPicture
from picsense.support.records import HIDDEN, Record


@dataclass(frozen=True)
class Unit(Record):
    """A word, or words that belong together, as they are written."""

    text: str
    picture: str | None = None
    sense: Sense | None = None
    word: str = ""
    """What was looked for: "put on" for the "put" of "put your shoes on"."""
    choices: list[RankedPicture] = field(default_factory=list)
    """The pictures that were weighed, best first, whether or not they fit."""
    credit: Credit | None = None
    name: str = field(default="", metadata=HIDDEN)
    """The picture's path within its folder, which still holds after the folder has moved."""
    own: bool = False
    """Whether the user chose the picture, or chose to have none."""
    is_asked: bool = field(default=False, metadata=HIDDEN)
    """Whether the user chose `word`."""
    typed: str = field(default="", metadata=HIDDEN)
    """The user's picture, as the table named it."""
    negated: bool = False
    """Whether it is crossed out."""
    mark: bool | None = field(default=None, metadata=HIDDEN)
    """The same, if it was the user who set or cleared it."""

    @property
    def drawn(self) -> str | CrossedOut | None:
        """What the page shows. A denied word with no picture still has the cross."""
        return CrossedOut(self.picture) if self.negated else self.picture


@dataclass(frozen=True)
class Sentence(Record):
    text: str
    units: list[Unit]
    """Their texts, in order, are the whole sentence."""
    paragraph: int = 0

    def spans(self) -> list[tuple[int, int]]:
        """Where each unit stands in the text."""
        spans, end = [], 0
        for unit in self.units:
            start = max(end, self.text.find(unit.text, end))
            spans.append((start, end := start + len(unit.text)))
        return spans


@dataclass(frozen=True)
class Story(Record):
    sentences: list[Sentence]
    lang: str = "en"
    unplaced: list[Unplaced] = field(default_factory=list)
    """The corrections that were applied to no word."""
    source: StoryDocument | None = field(default=None, repr=False, compare=False, metadata=HIDDEN)
    """The story as it was given, for a `.picsense` file."""
    notes: list[str] = field(default_factory=list)
    """What to know before trusting the pictures, such as that the text is in another language."""

    @property
    def units(self) -> list[Unit]:
        return [unit for sentence in self.sentences for unit in sentence.units]

    @property
    def credits(self) -> list[Credit]:
        return list(dict.fromkeys(u.credit for u in self.units if u.picture and u.credit))

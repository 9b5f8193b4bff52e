"""A folder's pictures, grouped by the senses of one word."""

from dataclasses import dataclass, field
from pathlib import Path

from picsense.lexicon import Sense
from picsense.results import RankedPicture, Skipped
from picsense.support.records import HIDDEN, Record


@dataclass(frozen=True)
class Group(Record):
    sense: Sense | None
    """None for the pictures that show none of the senses."""
    pictures: list[RankedPicture]
    """Best first. A picture's probability is that of this group among the word's groups."""
    also: list[Sense]
    """Other senses that no picture could tell from this one."""
    size: int


@dataclass(frozen=True)
class Sorting(Record):
    word: str
    groups: list[Group]
    """The largest first, and "none of these" last."""
    skipped: list[Skipped]
    model: str
    folder: Path = field(metadata=HIDDEN)

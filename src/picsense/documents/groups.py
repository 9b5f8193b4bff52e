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
    """Those that fit, best first. A probability is this group's among the word's groups."""
    also: list[Sense]
    """Other senses that no picture could tell from this one."""
    size: int
    """How many fit, however few are listed."""
    unsure: list[RankedPicture] = field(default_factory=list)
    """Those that may fit and may not, best first."""
    unsure_count: int = 0


@dataclass(frozen=True)
class Sorting(Record):
    word: str
    groups: list[Group]
    """The largest first, and "none of these" last."""
    skipped: list[Skipped]
    model: str
    folder: Path = field(metadata=HIDDEN)

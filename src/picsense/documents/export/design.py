"""What an output format is, and what a user may choose about an output."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import IO, Any, NamedTuple, TypedDict

from picsense.documents.cards import Card
from picsense.documents.lists import Entry
from picsense.errors import InputError, unknown

FRONTS = ("word", "picture", "both")
SHEETS = ("match", "gaps", "flip", "schedule")
_MAX_SIDE = 30  # cells


class Grid(NamedTuple):
    rows: int
    columns: int


@dataclass(frozen=True)
class Design:
    title: str
    front: str = "word"
    """What a deck's cards ask with: the word, the picture, or both in a card each."""
    tags: str | Sequence[str] = ()
    """For each of a deck's notes."""
    grid: str | tuple[int, int] | None = None
    """The rows and columns of a board or of flip cards, as (4, 6) or "4x6"."""
    colours: bool = False
    """Whether a board's cells are coloured by part of speech."""
    sheet: str | None = None
    """The kind of classroom sheet to print in place of a board."""

    def __post_init__(self) -> None:
        if self.sheet and self.sheet not in SHEETS:
            raise unknown("sheet", self.sheet, SHEETS)
        if self.front not in FRONTS:
            raise unknown("front", self.front, FRONTS)
        if not isinstance(self.title, str) or not self.title.strip():
            raise InputError(f"The title must be some text, not {self.title!r}.")
        self.cells()

    def cells(self) -> Grid | None:
        if self.grid is None:
            return None
        size = re.fullmatch(r"\W*(\d\d?)\s*[xX×*,]\s*(\d\d?)\W*", str(self.grid))
        if not size or not all(1 <= int(side) <= _MAX_SIDE for side in size.groups()):
            raise InputError(
                f"The grid is rows by columns, each from 1 to {_MAX_SIDE}, as in 4x6; "
                f"not {self.grid!r}."
            )
        return Grid(int(size[1]), int(size[2]))


class DesignKeywords(TypedDict, total=False):
    """A `Design`'s fields as keywords, for type checkers."""

    front: str
    tags: str | Sequence[str]
    grid: str | tuple[int, int] | None
    colours: bool
    sheet: str | None


@dataclass(frozen=True)
class Format:
    """Each module in `formats/` is named for its suffix, and has one of these as `FORMAT`."""

    suffix: str
    media_type: str
    write: Callable[[list[Card], Design], bytes]
    uses: Callable[[Card], bool] = lambda card: True
    """Whether the picture that was found for a card goes into the output."""
    would_lose: Callable[[Sequence[Entry], Path], str | None] | None = None
    """For a format that users correct: what of theirs an existing file has, and the new lacks."""
    update: Callable[[list[Card], Design, Path | IO[bytes]], bytes] | None = None
    """Takes the place of `write` where there is an earlier output that the new one must follow."""
    remember: Callable[[bytes], bytes] | None = None
    """Cuts an output down to what `update` reads of it."""
    makes_sheets: bool = False

    def design(self, title: str, **options: Any) -> Design:
        """The user's choices, checked for this format."""
        known = [each.name for each in fields(Design)]
        for name in options.keys() - known:
            raise unknown("option", name, known)
        design = Design(title, **options)
        if design.sheet and not self.makes_sheets:
            raise InputError(f"A sheet is printed from an .html file, not from {self.suffix}.")
        return design

    def __call__(
        self, cards: list[Card], title: str, earlier: Path | IO[bytes] | None = None, **design: Any
    ) -> bytes:
        if self.update and earlier:
            return self.update(cards, self.design(title, **design), earlier)
        return self.write(cards, self.design(title, **design))

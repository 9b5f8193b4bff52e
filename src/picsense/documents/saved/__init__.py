"""A list or a story whole, as a `.picsense` file holds it. docs/documents.md has the format.

The page keeps its documents in this shape too. `archive` reads and writes the file.
"""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Generic, Self, TypeVar

from picsense.documents.corrections import Unplaced, as_cell

SUFFIX = ".picsense"
FOLLOWED_VERSIONS = 20
"""The corrections of any older version are kept, and not applied."""

Part = TypeVar("Part")
Where = TypeVar("Where", bound=Hashable)


@dataclass(frozen=True)
class Changes:
    """What was changed about a card or a word. None leaves a thing as it is."""

    picture: str | None = None
    """Its name in the reader's folders or symbols, or "none"."""
    own: str | None = None
    """In place of that, the key of one of the document's pictures."""
    found: bool | None = None
    """picsense found that picture, so it only stands in where its original is missing."""
    sense: str | None = None
    means: str | None = None
    word: str | None = None
    """What to look for in place of a story's word."""
    negated: bool | None = None
    """Whether it is crossed out."""

    def given(self) -> dict[str, str | bool]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def cells(self) -> dict[str, str]:
        """Those that stand in place of an entry's own cells, but for its picture."""
        cells = {"sense": self.sense, "means": self.means, "negated": as_cell(self.negated) or None}
        return {role: cell for role, cell in cells.items() if cell is not None}

    def less_picture(self) -> Self:
        return replace(self, picture=None, own=None, found=None)


@dataclass(frozen=True)
class Correction(Generic[Where]):
    place: Where
    """An entry's number; or a sentence's, and the characters at which the words start and end."""
    text: str
    """What it was made for, to name it by."""
    changes: Changes


@dataclass(frozen=True)
class Version(Generic[Part, Where]):
    """The entries or sentences as they once were, and the corrections that were made in them."""

    parts: list[Part]
    corrections: list[Correction[Where]]


@dataclass(frozen=True)
class Swap:
    """A correction that holds wherever a story has its word."""

    word: str
    changes: Changes


@dataclass(frozen=True)
class Line:
    """A story's sentence."""

    text: str
    paragraph: int


@dataclass(frozen=True)
class OwnPicture:
    name: str
    source: Path | bytes
    original: str = ""
    """The content hash of the file that this is a reduced copy of."""


@dataclass(frozen=True)
class Settings:
    columns: str = ""
    front: str = "word"
    tags: str = ""
    grid: str = ""
    colours: bool = False
    sheet: str = ""
    method: str = ""
    """For the page, which takes it only if its server offers it."""
    symbols: bool = False
    """Whether symbols were among the pictures to choose from."""
    symbol_sets: str = ""
    """Their sets' names in order, with spaces between."""

    def design(self, makes_sheets: bool) -> dict[str, object]:
        """As `export.save` takes them."""
        design = {name: getattr(self, name) for name in ("front", "tags", "grid", "colours")}
        design["sheet"] = self.sheet * makes_sheets
        return {name: value for name, value in design.items() if value}


@dataclass(frozen=True)
class Document(Generic[Part, Where]):
    title: str = ""
    lang: str = ""
    """Empty for a list in several languages, or in one that nobody has named."""
    text: str = ""
    settings: Settings = Settings()
    versions: list[Version[Part, Where]] = field(default_factory=list)
    """The latest first."""
    swaps: list[Swap] = field(default_factory=list)
    pictures: Mapping[str, OwnPicture] = field(default_factory=dict)
    board: bytes = b""
    """An Open Board file, in place of a list's text."""

    @property
    def changes(self) -> list[Changes]:
        corrections = [each for version in self.versions for each in version.corrections]
        return [each.changes for each in corrections] + [each.changes for each in self.swaps]

    def with_changes(self, change: Callable[[Changes], Changes | None]) -> Self:
        """With each correction's changes passed through a function. None drops the correction."""

        def changed(version: Version[Part, Where]) -> Version[Part, Where]:
            pairs = ((each, change(each.changes)) for each in version.corrections)
            return Version(version.parts, [replace(c, changes=new) for c, new in pairs if new])

        swaps = [Swap(each.word, new) for each in self.swaps if (new := change(each.changes))]
        return replace(self, versions=[*map(changed, self.versions)], swaps=swaps)

    def followed(
        self, parts: list[Part], follow: Callable[[list[Part]], Callable[[Where], Where | None]]
    ) -> Self:
        """With `parts` as the latest version, which takes each correction that has a place there.

        `follow` takes an earlier version's parts, and gives a function from old places to new.
        """
        recent = self.versions[:FOLLOWED_VERSIONS]
        places = each_once(map(follow(v.parts), [c.place for c in v.corrections]) for v in recent)
        present, earlier = Version[Part, Where](parts, []), []
        for version, found in zip(recent, places, strict=True):
            pairs = [*zip(version.corrections, found, strict=True)]
            present.corrections.extend(replace(c, place=at) for c, at in pairs if at is not None)
            if left := [each for each, at in pairs if at is None]:
                earlier.append(Version(version.parts, left))
        return replace(self, versions=[present, *earlier, *self.versions[FOLLOWED_VERSIONS:]])

    def unplaced(self, text: str, changes: Changes, file: Path) -> Unplaced:
        picture = self.pictures[changes.own].name if changes.own else changes.picture
        cells = changes.less_picture().given() | changes.cells() | {"picture": picture or ""}
        return Unplaced(text, {name: str(cell) for name, cell in cells.items() if cell}, str(file))

    def waiting(self, file: Path) -> Iterator[Unplaced]:
        """The user's corrections in all versions but the latest."""
        for each in (each for version in self.versions[1:] for each in version.corrections):
            if each.changes.given() and not each.changes.found:
                yield self.unplaced(each.text, each.changes, file)


ListDocument = Document[dict[str, str], int]
StoryDocument = Document[Line, tuple[int, int, int]]


def portable(name: str) -> str:
    """A picture's name within its folder; or, of a path that leads elsewhere, only the end."""
    path = PureWindowsPath(name)  # It takes both kinds of slash.
    return path.name if path.anchor or ".." in path.parts else name


def is_document(given: object) -> bool:
    return isinstance(given, str | os.PathLike) and Path(given).suffix.lower() == SUFFIX


def each_once(versions: Iterable[Iterable[Where | None]]) -> list[Sequence[Where | None]]:
    """New places by version, the latest first. One that a later correction has taken is None."""
    taken: set[Where | None] = set()

    def free(place: Where | None) -> Where | None:
        is_taken = place in taken
        taken.add(place)
        return None if is_taken else place

    return [[*map(free, places)] for places in versions]

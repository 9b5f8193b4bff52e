"""What an audit says, as a result, a table and a contact sheet."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from picsense import pages
from picsense.documents.export.spreadsheets import encoded_csv
from picsense.lexicon import Sense
from picsense.results import Skipped
from picsense.support.records import HIDDEN, Record

_SHOWN = 300  # Strays on a contact sheet.
_HEADINGS = "path", "filed_as", "looks_like", "match", "filed_as_sense", "looks_like_sense"


@dataclass(frozen=True)
class ClassFolder(Record):
    path: str
    sense: Sense | None
    """None where the lexicon lacks what its pictures show, so that its name alone is used."""
    pictures: int
    strays: int


@dataclass(frozen=True)
class Stray(Record):
    path: str
    filed_as: Sense
    looks_like: Sense | None
    match: float
    """The chance that it shows what it is filed as, given what else it looks like."""
    names: tuple[str, str]
    """`filed_as` and `looks_like` in a few words, such as "crane (bird)"."""

    @property
    def percent(self) -> str:
        return f"{self.match:.2%}" if self.match >= 1e-4 else "<0.01%"

    def __str__(self) -> str:
        return "filed as {}, looks like {}".format(*self.names)


@dataclass(frozen=True)
class Audit(Record):
    folders: list[ClassFolder]
    strays: list[Stray]
    """The most suspect first."""
    skipped: list[Skipped]
    """What could not be read, or is in no class's folder."""
    model: str
    root: Path = field(metadata=HIDDEN)

    @property
    def summary(self) -> str:
        pictures, folders = sum(folder.pictures for folder in self.folders), len(self.folders)
        return (
            f"Strays: {len(self.strays):,} of {pictures:,} picture{'s' * (pictures != 1)} "
            f"in {folders:,} folder{'s' * (folders != 1)}."
        )

    def to_csv(self) -> bytes:
        rows: list[Sequence[str]] = [_HEADINGS]
        for stray in self.strays:
            ids = stray.filed_as.id, stray.looks_like.id if stray.looks_like else ""
            rows.append((stray.path, *stray.names, f"{stray.match:.3g}", *ids))
        return encoded_csv(rows)

    def to_html(self) -> bytes:
        """One file, with reduced copies of the strays inside, and no path above the root."""
        return pages.render(
            "audit.html",
            audit=self,
            name=self.root.resolve().name,
            shown=_SHOWN,
            pictures=pages.inline_pictures((stray.path for stray in self.strays[:_SHOWN]), 320),
            within=lambda path: os.path.relpath(path, self.root),
        )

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
_HEADINGS = (
    *("path", "filed_as", "looks_like", "match", "filed_as_sense", "looks_like_sense"),
    *("label", "suggested", "stray"),
)


@dataclass(frozen=True)
class ClassFolder(Record):
    """A class's pictures in one folder or table."""

    path: str
    sense: Sense | None
    """None where the lexicon lacks what its pictures show, so that its name alone is used."""
    pictures: int
    strays: int
    label: str
    """As the set writes it."""

    @property
    def is_folder(self) -> bool:
        """Whether the path says the label, so that it need not be shown too."""
        return Path(self.path).resolve().name == self.label.rpartition("/")[2]


@dataclass(frozen=True)
class Stray(Record):
    path: str
    filed_as: Sense
    looks_like: Sense | None
    match: float
    """The chance that it shows what it is filed as, given what else it looks like."""
    names: tuple[str, str]
    """`filed_as` and `looks_like` in a few words, such as "crane (bird)"."""
    label: str
    """Its own, as the set writes it."""
    suggested: str | None
    """The one of the set's labels that it should have, or None if it fits none of them."""

    @property
    def percent(self) -> str:
        return f"{self.match:.2%}" if self.match >= 1e-4 else "<0.01%"

    def __str__(self) -> str:
        return "filed as {}, looks like {}".format(*self.names)


@dataclass(frozen=True)
class Duplicates(Record):
    """Identical pictures that lie in two classes or two splits."""

    paths: list[str]
    labels: list[str]
    splits: list[str]

    def __str__(self) -> str:
        found = (("labelled", self.labels), ("in", self.splits))
        return "; ".join(f"{how} {' and '.join(names)}" for how, names in found if names[1:])


@dataclass(frozen=True)
class Audit(Record):
    folders: list[ClassFolder]
    strays: list[Stray]
    """The most suspect first."""
    skipped: list[Skipped]
    """What could not be read, or has no label."""
    model: str
    duplicates: list[Duplicates]
    root: Path = field(metadata=HIDDEN)
    others: list[Stray] = field(metadata=HIDDEN, repr=False)
    """The pictures that are no strays, with the same fields, the most suspect first."""

    @property
    def summary(self) -> str:
        pictures, count = sum(folder.pictures for folder in self.folders), len(self.folders)
        one, several = "folder", "folders"
        if not self.has_folders:
            one, several, count = "class", "classes", len({each.label for each in self.folders})
        return (
            f"Strays: {len(self.strays):,} of {pictures:,} picture{'s' * (pictures != 1)} "
            f"in {count:,} {one if count == 1 else several}."
        )

    @property
    def has_folders(self) -> bool:
        """Whether the labels are folders' names."""
        return all(each.is_folder for each in self.folders)

    def to_csv(self, all: bool = False) -> bytes:
        """The strays, or with `all`, every picture."""
        rows: list[Sequence[str]] = [_HEADINGS]
        for number, each in enumerate(self.strays + self.others if all else self.strays):
            ids = each.filed_as.id, each.looks_like.id if each.looks_like else ""
            labels = each.label, each.suggested or "", "yes" if number < len(self.strays) else "no"
            rows.append((each.path, *each.names, f"{each.match:.3g}", *ids, *labels))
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

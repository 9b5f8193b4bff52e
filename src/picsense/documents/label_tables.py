"""Reads a data set's table of files and labels."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from picsense.errors import InputError
from picsense.language.tables import HEADER_WITHIN, Table, read_tables
from picsense.pictures.folders import Folder
from picsense.pictures.reading import has_picture_suffix
from picsense.pictures.tables import FILE_HEADINGS, Tables
from picsense.results import Skipped

# In order of preference. A heading counts if it has one of these words, as `class_name` does.
_LABELS = ("label", "labels", "class", "category", "breed", "species", "target", "name")
_SPLITS = {"split", "set", "subset", "partition"}
_SAMPLE = 50  # rows


class Labelled(NamedTuple):
    file: str
    label: str
    split: str


def read_labels(path: Path, folder: Folder, lang: str) -> tuple[list[Labelled], list[Skipped]]:
    """The rows, with their files' paths as they are found from `folder`; and those of no use."""
    files, rows, skipped = _Files(folder), [], []
    for table in read_tables(path, lang, lambda cell: _words(cell) & {*FILE_HEADINGS, *_LABELS}):
        for written, label, split in _cells(table, files):
            file = files.find(written)
            if folder.excludes(os.path.relpath(file or folder.path / written, folder.path)):
                continue
            if file and label:
                rows.append(Labelled(file, label, split))
            else:
                reason = "its row has no label" if file else "no one file has that name"
                skipped.append(Skipped(file or str(folder.path / written), reason))
    if not rows:
        raise InputError(
            f"{path} names no picture with a label. It needs a column of files, by their paths "
            "from its own folder, and a column of labels."
        )
    return rows, skipped


class _Files:
    """Finds a picture by its path, or by its name anywhere below the folder, suffix or none."""

    def __init__(self, folder: Folder) -> None:
        self._folder = Folder(folder.path)  # What is excluded is found too, and then left out.

    def find(self, written: str) -> str | None:
        path = self._folder.path / written.replace("\\", "/")
        if not written or os.path.isfile(path):  # noqa: PTH113 - it never raises
            return str(path) if written else None
        found = self._tables.find(written, "")
        return str(self._folder.path / self._pictures[found[0]]) if len(found) == 1 else None

    @cached_property
    def _pictures(self) -> list[str]:
        return [path for path, _ in self._folder.walk() if has_picture_suffix(path)]

    @cached_property
    def _tables(self) -> Tables:
        return Tables(self._folder.path, self._pictures, (), with_sets=False)


def _cells(table: Table, files: _Files) -> Iterator[tuple[str, str, str]]:
    """Each row's file, label and split. Nothing if no column names pictures."""
    width = max((len(row.cells) for row in table.rows), default=0)
    rows = [row.cells + [""] * (width - len(row.cells)) for row in table.rows]
    sample = rows[:: max(len(rows) // _SAMPLE, 1)]
    columns = [[row[column] for row in sample] for column in range(width)]
    # Names with a suffix are tried first: finding an id means listing the folder.
    tried = [c for c in range(width) if any(map(has_picture_suffix, columns[c]))] or range(width)
    found = {c: len({*map(files.find, columns[c])} - {None}) for c in tried}
    if not any(found.values()):
        return
    file = max(found, key=found.__getitem__)
    start = next(n for n, row in enumerate(rows) if _names_a_file(row[file], files))
    filled = (n for n in range(min(start, HEADER_WITHIN)) if rows[n][file])
    header = max(filled, key=lambda n: _is_header(rows[n]), default=None)
    headings = [_words(cell) for cell in (rows[header] if header is not None else [""] * width)]
    rows = rows[start if header is None else header + 1 :]
    split = next((c for c in range(width) if c != file and headings[c] & _SPLITS), None)
    label = _label_column(table, headings, rows, {file, split})
    for row in rows:
        if row[file]:
            yield row[file], row[label], "" if split is None else row[split]


def _names_a_file(cell: str, files: _Files) -> bool:
    return has_picture_suffix(cell) or files.find(cell) is not None


def _is_header(row: Sequence[str]) -> bool:
    return any(_words(cell) & {*_LABELS} for cell in row[1:]) or all(row)


def _label_column(
    table: Table, headings: list[set[str]], rows: list[list[str]], taken: set[int | None]
) -> int:
    """The one that is headed as such, words before numbers; or else the only one with words."""
    left = [c for c in range(len(headings)) if c not in taken and any(row[c] for row in rows)]
    worded = [c for c in left if any(re.search(r"[^\W\d_]", row[c]) for row in rows)]
    left_headed = [c for word in _LABELS for c in left if word in headings[c]]
    headed = [c for c in left_headed if c in worded and not has_picture_suffix(rows[0][c])]
    if len(choices := headed[:1] or left_headed[:1] or worded or left) == 1:
        return choices[0]
    raise InputError(
        f"{table.name} has {'several columns that may be' if choices else 'no column of'} labels. "
        "Give it one with the heading “label”."
    )


def _words(heading: str) -> set[str]:
    return set(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading).lower()))

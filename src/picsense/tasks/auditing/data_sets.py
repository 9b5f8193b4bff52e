"""Opens a data set: its pictures, and the class that each is filed in."""

import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePath
from typing import NamedTuple

import numpy as np

from picsense.documents.label_tables import read_labels
from picsense.errors import InputError
from picsense.indexing.contents import Contents
from picsense.matching import MAY_SHOW, SHOWS, ClassMatcher, StrayRule
from picsense.pictures.folders import Folder, Patterns
from picsense.pictures.reading import Picture
from picsense.ranker import Ranker
from picsense.results import Pool, Skipped
from picsense.tasks.auditing import layout
from picsense.tasks.auditing.labels import Class, Meaning, meaning_of

_NO_CLASS = "it is in no folder that is named for a class"
_WAYS = (
    "Name the folder that holds the classes' folders, each called by a word such as dog or an id "
    "such as n02084071; or name a table of files and labels."
)


class _Group(NamedTuple):
    """Pictures that one folder or table files under one label."""

    label: str
    path: Path
    key: str
    """The same for all the groups of a class."""


@dataclass(frozen=True)
class DataSet:
    root: Path
    pool: Pool
    classes: list[Class]
    splits: list[set[str]]
    """For each place, those that it lies in, such as "train"."""
    skipped: list[Skipped]


class Reader:
    def __init__(self, ranker: Ranker, matcher: ClassMatcher) -> None:
        self._ranker, self._matcher, self._meaning = ranker, matcher, cache(self._read)

    def table(self, path: Path, exclude: Patterns) -> DataSet:
        """Only the pictures that it lists are read."""
        rows, skipped = read_labels(path, Folder(path.parent, exclude), self._ranker.lang)
        pictures = [Picture(file, Path(file)) for file in dict.fromkeys(row.file for row in rows)]
        pool = self._ranker.pool(pictures, self._ranker.tools().embedder.pictures(pictures))
        places = {pool.path(place): place for place in range(len(pool.candidates.vectors))}
        groups: dict[_Group, list[int]] = defaultdict(list)
        splits = [set[str]() for _ in places]
        for file, label in dict.fromkeys((row.file, row.label) for row in rows):
            if file in places:
                groups[_Group(label, path, label)].append(places[file])
        for row in (row for row in rows if row.file in places):
            within = os.path.relpath(row.file, path.parent)
            splits[places[row.file]] |= {row.split} - {""} or layout.split_of(within, row.label)
        classes = self._classes(groups, pool, skipped)
        if not classes:
            raise InputError(f"{path} has no label that can be read: {skipped[-1].reason}.")
        return DataSet(path.parent, pool, classes, splits, pool.skipped + skipped)

    def folder(self, contents: Contents) -> DataSet:
        """The labels are its folders' names, or where those are no classes, its files' names."""
        root, pool, paths = contents.folder, contents.pool, list(contents.relative_paths)
        root_name, skipped = root.resolve().name, list(contents.skipped)
        found = layout.class_folders(paths, lambda f, at: self._fits(f.name or root_name, at, pool))
        groups = {
            _Group(f.name or root_name, root / f, layout.across_splits(f).as_posix()): places
            for f, places in found.items()
            if f is not None
        }
        unfiled, reason = found.get(None, []), _NO_CLASS
        is_one = len({group.label for group in groups}) < 2
        if is_one or not self._most_fit(groups, pool):
            named, unnamed = _by_file_name(root, paths)
            # Names that seldom repeat are titles, or end in a hash.
            do_repeat = 1 < len({group.label for group in named}) <= (len(paths) - len(unnamed)) / 2
            if do_repeat and len(unnamed) < len(paths) / 2 and self._most_fit(named, pool):
                groups, unfiled, reason = named, unnamed, "its name has no label before a number"
            elif groups:
                self._refuse_if_no_classes(groups, contents, is_one)
        skipped += [Skipped(pool.path(place), reason) for place in unfiled]
        if not (classes := self._classes(groups, pool, skipped)):
            raise _no_classes(root, paths[0], f"{root} has no folder that is named for a class")
        labels = {place: group.label for group, places in groups.items() for place in places}
        splits = [layout.split_of(path, labels.get(n, "")) for n, path in enumerate(paths)]
        return DataSet(root, pool, classes, splits, skipped)

    def _refuse_if_no_classes(
        self, groups: Mapping[_Group, list[int]], contents: Contents, is_one: bool
    ) -> None:
        """Several unknown names may be private labels, unless the labels are kept elsewhere."""
        label = max(groups, key=lambda group: len(groups[group])).label
        places = [place for group in groups if group.label == label for place in groups[group]]
        meaning, picture = self._meaning(label), contents.relative_paths[places[0]]
        if isinstance(meaning, Meaning) and (meaning.question.sense or meaning.is_negated):
            return
        is_annotated = layout.annotation_format(contents.folder, picture)
        least = SHOWS if is_annotated else MAY_SHOW
        if (is_one or is_annotated) and not self._fits(label, places, contents.pool, least):
            why = f"{contents.folder} has no classes: most of its pictures don't show “{label}”"
            raise _no_classes(contents.folder, picture, why)

    def _classes(
        self, groups: Mapping[_Group, list[int]], pool: Pool, skipped: list[Skipped]
    ) -> list[Class]:
        """Adds to `skipped` the pictures whose label cannot be read."""
        classes: dict[str, Class] = {}
        keys = defaultdict(set)
        for group in groups:
            keys[group.label].add(group.key)
        for group, places in groups.items():
            if isinstance(meaning := self._meaning(group.label), Meaning):
                # Only its path tells `birds/crane` from `machines/crane`.
                label = group.key if len(keys[group.label]) > 1 else group.label
                each = classes.setdefault(group.key, Class(label, *meaning, {}))
                each.parts[str(group.path)] = places
            else:
                reason = f"its label cannot be read ({str(meaning).partition('. ')[0].rstrip('.')})"
                skipped += [Skipped(pool.path(place), reason) for place in places]
        return list(classes.values())

    def _read(self, label: str) -> Meaning | InputError:
        try:
            return meaning_of(label, self._ranker)
        except InputError as error:
            return error

    def _fits(self, label: str, places: list[int], pool: Pool, least: float = SHOWS) -> bool:
        """Whether most of these pictures are what the label says, with log-odds of `least`."""
        if not isinstance(meaning := self._meaning(label), Meaning):
            return False
        sample = np.array(places[:: max(len(places) // StrayRule.SAMPLE, 1)])
        shown = self._matcher.log_odds(meaning.question, pool.candidates, sample) >= least
        return bool((shown != meaning.is_negated).mean() >= 0.5)

    def _most_fit(self, groups: Mapping[_Group, list[int]], pool: Pool) -> bool:
        largest = sorted(groups, key=lambda group: -len(groups[group]))[: StrayRule.LARGEST]
        return 2 * sum(self._fits(g.label, groups[g], pool) for g in largest) >= len(largest)


def _by_file_name(root: Path, paths: list[str]) -> tuple[dict[_Group, list[int]], list[int]]:
    """The places by the label in their names, and those that have none."""
    groups, unnamed = defaultdict(list), []
    for place, path in enumerate(paths):
        if label := layout.label_in_name(path):
            groups[_Group(label, root / PurePath(path).parent, label)].append(place)
        else:
            unnamed.append(place)
    return groups, unnamed


def _no_classes(root: Path, picture: str, why: str) -> InputError:
    if name := layout.annotation_format(root, picture):
        return InputError(
            f"{root} is in {name}'s layout: its labels are in annotation files, which audit does "
            "not read, and its folders are no classes. Write a table of files and labels, and "
            "audit that."
        )
    return InputError(f"{why}. {_WAYS}")

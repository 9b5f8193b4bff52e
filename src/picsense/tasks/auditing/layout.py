"""Where a data set keeps its labels: in which of its folders' names, or in its files'."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path, PurePath

ROOT = PurePath()
# What data sets call their splits, as in `train`, `seg_test` and `val2017`.
SPLIT = re.compile(r"(?<![a-z])((train|test)(ing)?|val(id(ation)?)?|eval|dev)(?![a-z])", re.I)
_NUMBERED = re.compile(r"(.*?[^\W\d_].*?)[\s._-]*\(?\d+\)?")
# Where detection data sets keep their labels: beside the pictures, or in a folder above.
_ANNOTATIONS = {
    "COCO": ("annotations/*.json", "*coco*.json", "*instances*.json"),
    "YOLO": ("labels/*.txt", "labels/*/*.txt", "data.yaml", "obj.names", "classes.txt"),
    "Pascal VOC": ("Annotations/*.xml",),
}

Shows = Callable[[PurePath, list[int]], bool]
"""Whether most of these pictures fit a folder's name."""


def class_folders(paths: Sequence[str], shows: Shows) -> dict[PurePath | None, list[int]]:
    """The places of the pictures, by their class's folder; None for those that are in none.

    Only the pictures can tell `animals/dog` from `dog/outdoors`, or the split from the vehicle.
    """
    directly: dict[PurePath, list[int]] = defaultdict(list)
    for place, path in enumerate(paths):
        directly[PurePath(path).parent].append(place)
    parent_of = cache(lambda folder: folder.parent)  # Each is then made and hashed only once.

    def lineage(folder: PurePath) -> Iterator[PurePath]:
        yield folder
        while folder.name:
            yield (folder := parent_of(folder))

    beneath: dict[PurePath, list[int]] = defaultdict(list)
    for leaf, places in directly.items():
        for folder in lineage(leaf):
            beneath[folder] += places
    children = defaultdict(list)
    for folder in filter(_may_be_a_class, beneath):
        children[folder.parent].append(folder)

    @cache
    def is_shown(folder: PurePath) -> bool:
        return shows(folder, beneath[folder])

    @cache
    def holds_classes(parent: PurePath) -> bool:
        """So that a folder which is wholly wrong is still one of them."""
        return 2 * sum(map(is_shown, children[parent])) >= len(children[parent])

    def class_of(leaf: PurePath) -> PurePath | None:
        inside_out = [folder for folder in lineage(leaf) if _has_letters(folder.name)]
        named = list(filter(_may_be_a_class, inside_out))
        if named and named == inside_out[:1]:
            return named[0]
        for folder in inside_out if named else [*inside_out, ROOT]:
            if is_shown(folder) or (_may_be_a_class(folder) and holds_classes(folder.parent)):
                return folder
        return named[0] if named else None

    found: dict[PurePath | None, list[int]] = defaultdict(list)
    for leaf, places in directly.items():
        found[class_of(leaf)] += places
    return found


def across_splits(folder: PurePath) -> PurePath:
    """The same for `train/crane` and `val/crane`, but not for `birds/crane`."""
    return PurePath(*(part for part in folder.parent.parts if not SPLIT.search(part)), folder.name)


def split_of(path: str, label: str) -> set[str]:
    """The split that a picture's folders name, if any. Its class, which may be `train`, is none."""
    parts = list(PurePath(path).parent.parts)
    if label in parts:
        parts.remove(label)
    return set([*filter(SPLIT.search, parts)][:1])


def label_in_name(path: str) -> str | None:
    """What stands before the number, in `pug_1.jpg`, `cat.12.jpg` or `dog (3).jpg`."""
    found = _NUMBERED.fullmatch(PurePath(path).stem)
    return found[1] if found else None


def annotation_format(root: Path, picture: str) -> str | None:
    """The name of the format in which the set keeps labels for this picture, if it is known."""
    folders = [root / each for each in PurePath(picture).parents]
    for name, patterns in _ANNOTATIONS.items():
        if any(any(folder.glob(pattern)) for folder in folders for pattern in patterns):
            return name
    return "YOLO" if (root / picture).with_suffix(".txt").exists() else None


def _has_letters(name: str) -> bool:
    return any(map(str.isalpha, name))


def _may_be_a_class(folder: PurePath) -> bool:
    return _has_letters(folder.name) and not SPLIT.search(folder.name)

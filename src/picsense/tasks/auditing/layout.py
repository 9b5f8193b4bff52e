"""Which of a data set's folders are its classes, and what their names say."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import PurePath

from picsense.errors import InputError
from picsense.lexicon import Lexicon
from picsense.lexicon.finding import is_sense_id
from picsense.protocol import Question
from picsense.ranker import Ranker

ROOT = PurePath()
# What data sets call their splits, as in `train`, `seg_test` and `val2017`.
_SPLIT = re.compile(r"(?<![a-z])((train|test)(ing)?|val(id(ation)?)?|eval|dev)(?![a-z])", re.I)
_IMAGENET_ID = re.compile(r"(?<![^\W_])n[0-9]{8}(?![0-9])")
# Windows allows no colon in a name.
_OFFSET = re.compile(r"(?:(wn3[01])[\W_])?(?<![0-9])([0-9]{8})[-_]([nvar])(?![^\W_])")
_NLTK_NAME = re.compile(r"(.+)\.([nvar])\.([0-9]{2})")

Shows = Callable[[PurePath, list[int]], bool]
"""Whether most of these pictures fit a folder's name."""


def class_folders(paths: Sequence[str], shows: Shows) -> dict[PurePath | None, list[int]]:
    """The places of the pictures, by their class's folder; None for those that are in none.

    Only the pictures can tell `animals/dog` from `dog/outdoors`, or the split from the vehicle.
    """
    directly: dict[PurePath, list[int]] = defaultdict(list)
    for place, path in enumerate(paths):
        directly[PurePath(path).parent].append(place)
    beneath: dict[PurePath, list[int]] = defaultdict(list)
    for leaf, places in directly.items():
        for folder in (leaf, *leaf.parents):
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
        inside_out = [folder for folder in (leaf, *leaf.parents) if _has_letters(folder.name)]
        named = list(filter(_may_be_a_class, inside_out))
        if named and named == inside_out[:1]:
            return named[0]
        for folder in inside_out if named else [*inside_out, ROOT]:
            if is_shown(folder) or (folder in named and holds_classes(folder.parent)):
                return folder
        return named[0] if named else None

    found: dict[PurePath | None, list[int]] = defaultdict(list)
    for leaf, places in directly.items():
        found[class_of(leaf)] += places
    return found


def across_splits(folder: PurePath) -> PurePath:
    """The same for `train/crane` and `val/crane`, but not for `birds/crane`."""
    return PurePath(*(part for part in folder.parent.parts if not _SPLIT.search(part)), folder.name)


def question_of(name: str, ranker: Ranker) -> Question:
    """What a folder's name asks for."""
    lexicon, lang = ranker.tools().lexicon, ranker.lang
    if sense_id := _sense_id(name, lexicon):
        sense = ranker.question(name, sense=sense_id).sense
        assert sense
        return replace(ranker.question(sense.lemmas[0]), sense=sense)

    words = name.replace("_", " ")
    unnumbered = words if lexicon.has(words, lang) else re.sub(r"^\d+[\s.)-]+", "", words)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unnumbered)
    forms = (unnumbered, spaced, re.sub(r"[\s.-]*\d+$", "", spaced))
    word = next((form for form in forms if lexicon.has(form, lang)), spaced)
    # ImageNet's own names list synonyms: "tench, Tinca tinca".
    word, _, hint = (word, "", "") if "(" in word else word.partition(",")
    return ranker.question(word, hint)


def _sense_id(name: str, lexicon: Lexicon) -> str | None:
    if is_sense_id(name):
        return name
    if found := _IMAGENET_ID.search(name):
        return found[0]
    if found := _OFFSET.search(name):
        return f"{found[1] or 'wn30'}:{found[2]}-{found[3]}"
    if found := _NLTK_NAME.fullmatch(name):
        senses = [
            sense for sense in lexicon.senses(found[1].replace("_", " ")) if sense.pos == found[2]
        ]
        if not 0 < int(found[3]) <= len(senses):
            raise InputError(f"There is no sense {name!r}.")
        return senses[int(found[3]) - 1].id
    return None


def _has_letters(name: str) -> bool:
    return any(map(str.isalpha, name))


def _may_be_a_class(folder: PurePath) -> bool:
    return _has_letters(folder.name) and not _SPLIT.search(folder.name)

"""Finds the pictures that don't belong, in a data set that has one folder for each class."""

import logging
import textwrap
from collections import defaultdict
from functools import cache
from pathlib import PurePath
from typing import Any

import numpy as np

from picsense.documents.audits import Audit, ClassFolder, Stray
from picsense.errors import InputError
from picsense.indexing.gallery import Gallery
from picsense.lexicon import Sense
from picsense.matching.weights import weights_of
from picsense.protocol import Question, Tools
from picsense.results import Skipped
from picsense.store.files import StrPath
from picsense.support import blas
from picsense.tasks.auditing import layout, weighing
from picsense.tasks.opening import Opened, opened

log = logging.getLogger(__name__)


@blas.on_one_thread()
def audit(root: "StrPath | Opened", *, lang: str | None = None, **settings: Any) -> Audit:
    """The pictures that don't show what their folder is named for, the most suspect first.

    A class's folder is named by a word in `lang`, or by a WordNet or ImageNet id.
    """
    if not isinstance(getattr(root, "gallery", root), str | PurePath | Gallery):
        raise InputError(f"The root is a folder's path or a Library, not a {type(root).__name__}.")
    gallery = opened(root, settings)
    ranker = gallery.ranker.using(method="sense", lang=gallery.ranker.language(lang))
    tools = ranker.tools()
    weighing.calibration(tools)  # Before the long work.
    contents = gallery.contents(tools)
    vectors, root_name = contents.candidates.vectors, contents.folder.resolve().name

    @cache
    def read(name: str) -> Question | InputError:
        try:
            return layout.question_of(name or root_name, ranker)
        except InputError as error:
            return error

    def shows(folder: PurePath, places: list[int]) -> bool:
        asked = read(folder.name)
        return isinstance(asked, Question) and weighing.mostly_fit(asked, vectors, places, tools)

    skipped = list(contents.skipped)
    filed: dict[PurePath, dict[PurePath, list[int]]] = defaultdict(dict)
    questions = {}
    for folder, places in layout.class_folders(contents.relative_paths, shows).items():
        if folder and isinstance(question := read(folder.name), Question):
            filed[layout.across_splits(folder)][folder] = places
            questions[layout.across_splits(folder)] = question
        else:
            reason = _reason(folder and read(folder.name))
            skipped += [Skipped(contents.path(place), reason) for place in places]
    if not filed:
        raise InputError(
            f"{contents.folder} has no folder that is named for a class. Name the one that holds "
            "them, each called by a word such as dog, or an id such as n02084071."
        )

    asked = [(questions[key], np.concatenate([*filed[key].values()])) for key in filed]
    classes = weighing.classes(asked, vectors, tools)
    suspects = weighing.suspects(classes, vectors, tools)
    strays = [_stray(contents.path(each.place), each, tools) for each in suspects]
    astray = {suspect.place for suspect in suspects}
    folders = [
        ClassFolder(str(contents.folder / path), each.sense, len(own), len(astray & {*own}))
        for each, splits in zip(classes, filed.values(), strict=True)
        for path, own in splits.items()
    ]
    folders.sort(key=lambda folder: folder.path)
    if wrong := [folder.path for folder in folders if 2 * folder.strays > folder.pictures]:
        more = f" and {len(wrong) - 5} more" if len(wrong) > 5 else ""
        log.warning(
            "Most pictures don't fit the name of %s. Check --lang, or --exclude what is no class.",
            ", ".join(wrong[:5]) + more,
        )
    return Audit(folders, strays, skipped, tools.encoder.name, contents.folder)


def _reason(error: object) -> str:
    if not error:
        return "it is in no folder that is named for a class"
    return f"its folder's name cannot be read ({str(error).partition('. ')[0].rstrip('.')})"


def _stray(path: str, suspect: weighing.Suspect, tools: Tools) -> Stray:
    """Two senses of one word are told apart by what each is a kind of."""
    word, filed = suspect.filed_as
    other_word, other = suspect.looks_like or ("something else", None)
    if other and (word == other_word or {word, other_word} & {*filed.lemmas} & {*other.lemmas}):
        kinds = _kind(filed, tools), _kind(other, tools)
        ours, theirs = kinds if kinds[0] != kinds[1] else (_brief(filed), _brief(other))
        word, other_word = f"{word} ({ours})", f"{other_word} ({theirs})"
    return Stray(path, filed, other, suspect.match, (word, other_word))


def _brief(sense: Sense) -> str:
    return textwrap.shorten(sense.gloss, 40, placeholder="…")


def _kind(sense: Sense, tools: Tools) -> str:
    """The nearest everyday thing that it is a kind of: a bat is a mammal, not a placental."""
    rivals, above = weights_of(tools).rivals, [sense]
    while (parents := tools.lexicon.related(above[-1], "hypernym")) and parents[0] not in above:
        above.append(parents[0])
    names = [each.lemmas[0] for each in above[1:]] or [_brief(sense)]
    return next((name for name in names if rivals and rivals.named([name])), names[0])

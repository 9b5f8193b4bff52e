"""Finds the pictures that don't show what a data set labels them as."""

import logging
import os
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path, PurePath
from typing import Any, Unpack

from picsense.documents.audits import Audit, ClassFolder, Duplicates, Stray
from picsense.errors import InputError
from picsense.indexing.gallery import Gallery
from picsense.keywords import TaskKeywords
from picsense.lexicon import Sense
from picsense.matching import ClassMatcher
from picsense.pictures.folders import Patterns
from picsense.questions import USER_SENSE
from picsense.ranker import Ranker, default_ranker
from picsense.store.files import StrPath
from picsense.support import blas
from picsense.support.timing import timed
from picsense.tasks.auditing.data_sets import DataSet, Reader
from picsense.tasks.auditing.strays import Finding, Findings, judged
from picsense.tasks.opening import Opened, opened

log = logging.getLogger(__name__)

_NAMED = 5  # Classes in a warning.


@blas.on_one_thread()
@timed("Auditing")
def audit(
    root: "StrPath | Opened", *, lang: str | None = None, **settings: Unpack[TaskKeywords]
) -> Audit:
    """The pictures that don't show what they are labelled as, the most suspect first.

    `root` is a folder, whose folders' or files' names are the labels, or a table of files and
    labels. A label is a word in `lang`, or a WordNet or ImageNet id.
    """
    if not isinstance(getattr(root, "gallery", root), str | PurePath | Gallery):
        raise InputError(f"The root is a path or a Library, not a {type(root).__name__}.")
    if isinstance(root, str | PurePath) and os.path.isfile(root):  # noqa: PTH113 - it never raises
        rest: dict[str, Any] = dict(settings)
        exclude = rest.pop("exclude", None) or ()
        rest.pop("scan", None)  # A table's pictures have no index.
        return audit_table(Path(root), default_ranker().using(**rest), lang, exclude)
    gallery = opened(root, settings)
    ranker = gallery.ranker.using(method="sense", lang=gallery.ranker.language(lang))
    matcher = ClassMatcher(ranker.tools())
    return _audit(Reader(ranker, matcher).folder(gallery.contents(ranker.tools())), ranker, matcher)


@blas.on_one_thread()
def audit_table(table: Path, ranker: Ranker, lang: str | None, exclude: Patterns) -> Audit:
    ranker = ranker.using(method="sense", lang=ranker.language(lang))
    matcher = ClassMatcher(ranker.tools())
    return _audit(Reader(ranker, matcher).table(table, exclude), ranker, matcher)


def _audit(data: DataSet, ranker: Ranker, matcher: ClassMatcher) -> Audit:
    found = judged(data.classes, data.pool.candidates, matcher, ranker.settings.careful)
    described = list(map(_Describer(data, found, matcher), found.each))
    astray = {(each.filed_in, each.place) for each in found.each if each.is_stray}
    folders, wrong = [], []
    for number, each in enumerate(data.classes):
        sense = None if each.is_negated else found.senses[number]
        for path, places in each.parts.items():
            strays = sum((number, place) in astray for place in places)
            folders.append(ClassFolder(path, sense, len(places), strays, each.label))
            if 2 * strays > len(places):
                wrong.append(path if folders[-1].is_folder else each.label)
    _warn(
        "Most pictures don't fit the name of %s. Check --lang, or --exclude what is no class.",
        wrong,
    )
    _warn(
        "The name of %s says nothing of its pictures, so they are only compared with the others. "
        "If it is a word, check --lang.",
        [data.classes[number].label for number in found.private],
    )
    return Audit(
        sorted(folders, key=lambda folder: (folder.path, folder.label)),
        described[: len(astray)],
        data.skipped,
        ranker.tools().encoder.name,
        list(_duplicates(data)),
        data.root,
        described[len(astray) :],
    )


def _warn(message: str, names: Sequence[str]) -> None:
    if names:
        more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
        log.warning(message, ", ".join(sorted(names)[:_NAMED]) + more)


def _duplicates(data: DataSet) -> Iterator[Duplicates]:
    """The identical pictures that lie in two classes or two splits."""
    copies = defaultdict(list)
    for each in data.classes:
        for place in each.places.tolist():
            copies[data.pool.candidates.digests[place]].append((place, each.label))
    for own in (own for own in copies.values() if len(own) > 1):
        labels = sorted({label for _, label in own})
        splits = sorted({split for place, _ in own for split in data.splits[place]})
        if len(labels) > 1 or len(splits) > 1:
            yield Duplicates(sorted({data.pool.path(place) for place, _ in own}), labels, splits)


class _Describer:
    """Puts a finding into words."""

    def __init__(self, data: DataSet, found: Findings, matcher: ClassMatcher) -> None:
        self._data, self._senses, self._matcher = data, found.senses, matcher
        self._named, self._kind = cache(self._name), cache(matcher.everyday_kind)

    def __call__(self, finding: Finding) -> Stray:
        classes, pool = self._data.classes, self._data.pool
        word, filed = self._named(finding.filed_in)
        other_word, other = self._looks_like(finding)
        if other and (word == other_word or {word, other_word} & {*filed.lemmas} & {*other.lemmas}):
            # Two senses of one word are told apart by what each is a kind of.
            ours, theirs = (self._kind(sense) or _brief(sense) for sense in (filed, other))
            ours, theirs = (ours, theirs) if ours != theirs else (_brief(filed), _brief(other))
            word, other_word = f"{word} ({ours})", f"{other_word} ({theirs})"
        label = classes[finding.filed_in].label
        suggested = None if finding.suggested is None else classes[finding.suggested].label
        path, names = pool.path(finding.place), (word, other_word)
        return Stray(path, filed, other, finding.match, names, label, suggested)

    def _looks_like(self, finding: Finding) -> tuple[str, Sense | None]:
        """Another class, another sense of its word, or for a stray, an everyday thing."""
        classes, is_stray = self._data.classes, finding.is_stray
        own = classes[finding.filed_in]
        if finding.suggested is not None and not classes[finding.suggested].is_negated:
            return self._named(finding.suggested)
        if finding.shown or (own.is_negated and is_stray):
            return own.question.word, finding.shown
        if not is_stray:
            return "", None
        picture, sense = (
            self._data.pool.candidates.vectors[finding.place],
            self._senses[finding.filed_in],
        )
        thing = self._matcher.everyday_thing(picture, sense, own.question.lang)
        return thing or ("something else", None)

    def _name(self, number: int) -> tuple[str, Sense]:
        each = self._data.classes[number]
        word = each.question.word
        if each.is_negated:
            name = each.label.replace("_", " ")
            return name, Sense(USER_SENSE, (name,), f"anything but {word}")
        unlisted = Sense(USER_SENSE, (word,), "in a sense that the lexicon lacks")
        return word, self._senses[number] or unlisted


def _brief(sense: Sense) -> str:
    return textwrap.shorten(sense.gloss, 40, placeholder="…")

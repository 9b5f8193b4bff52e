"""Finds the picture that a user has named, in a table or in the glossary."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath

from picsense.documents.corrections import NO_PICTURE
from picsense.errors import InputError
from picsense.indexing.gallery import Gallery
from picsense.lexicon import Glossed, Sense
from picsense.loading import Models
from picsense.symbols import arasaac
from picsense.symbols.sets import ARASAAC


def by_user(written: str, gallery: Gallery, beside: Sequence[Path], notes: list[str]) -> str | None:
    """In the gallery's folders, or `beside` the user's files. None if none is wanted."""
    if written.lower() in ("", NO_PICTURE):
        return None
    tried = _paths(written, [*gallery.folders, *beside])
    if gallery.served:  # Only what is indexed, so that the answer says nothing of other files.
        path = next(filter(gallery.digest_of, tried), None)
    else:
        moved = _after_a_move(written, gallery.folders)
        if (path := next(filter(os.path.isfile, [*tried, *moved]), None)) not in (None, *tried):
            notes.append(f"there is no {written}, so {path} stands for it")
    path = path or _pictogram(written, gallery)
    if path is None:
        raise InputError(f"there is no picture {written} in {_where(gallery)}.")
    return path


def indexed(name: str, gallery: Gallery) -> str | None:
    """One of the gallery's pictures, by its path or its name. No other file is looked at."""
    path = next(filter(gallery.digest_of, _paths(name, gallery.folders)), None)
    return path or _pictogram(name, gallery)


def _pictogram(name: str, gallery: Gallery) -> str | None:
    """A bare number could as well be a file that is missing, unless the set is in use."""
    return arasaac.find(name, by_id=ARASAAC in gallery.sets)


def _paths(written: str, folders: Sequence[Path]) -> list[str]:
    spellings = dict.fromkeys([written, written.replace("\\", "/")])
    return [str(base / name) for base in (*folders, Path()) for name in spellings]


def _after_a_move(written: str, folders: Sequence[Path]) -> Iterator[str]:
    """Where a whole path leads now, if one of these folders has moved and kept its name."""
    old = PureWindowsPath(written)  # It takes both kinds of slash.
    for folder in folders if old.root else ():
        if (name := folder.resolve().name) in old.parts:
            yield str(folder.joinpath(*old.parts[old.parts.index(name) + 1 :]))


def by_glossary(
    word: str, lang: str, sense: Sense | None, gallery: Gallery, tools: Models
) -> str | None:
    if not tools.settings.glossary or not isinstance(tools.lexicon, Glossed):
        return None
    named = tools.lexicon.picture(word, lang, sense)
    if not named:
        return None
    if path := next(filter(os.path.isfile, (each / named for each in gallery.folders)), None):
        return str(path)
    if pictogram := _pictogram(os.fspath(named), gallery):
        return pictogram
    raise InputError(f"The glossary's picture {named} is not in {_where(gallery)}.")


def _where(gallery: Gallery) -> str:
    return " or ".join([*map(str, gallery.folders), *["ARASAAC's set"] * (ARASAAC in gallery.sets)])

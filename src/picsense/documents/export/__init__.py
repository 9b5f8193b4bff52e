"""Writes cards as a table, a deck or a board; and sorted pictures as a sheet or as folders."""

import io
import logging
import os
import pkgutil
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import IO, Any, Unpack

from picsense.documents.cards import Card, Cards
from picsense.documents.corrections.rows import name_beside
from picsense.documents.export import formats
from picsense.documents.export.copies import check_copy_target, copy_groups
from picsense.documents.export.design import Design, DesignKeywords, Format
from picsense.documents.export.sheet import contact_sheet
from picsense.documents.export.spreadsheets import additions
from picsense.documents.saved import archive, is_document
from picsense.errors import InputError, StorageError
from picsense.store.files import StrPath, write_file

__all__ = [
    "FORMATS",
    "Design",
    "Format",
    "check_copy_target",
    "contact_sheet",
    "copy_groups",
    "format_of",
    "save",
]

Output = StrPath | IO[bytes]

log = logging.getLogger(__name__)

FORMATS: dict[str, Format] = {
    f".{module.name}": import_module(f"{formats.__name__}.{module.name}").FORMAT
    for module in pkgutil.iter_modules(formats.__path__)
}
"""By suffix."""


def format_of(output: StrPath) -> Format:
    if (suffix := Path(output).suffix.lower()) not in FORMATS:
        raise InputError(f"The output's name must end in one of {', '.join(FORMATS)}: {output}")
    return FORMATS[suffix]


def save(
    cards: Iterable[Card],
    output: Output,
    *,
    title: str | None = None,
    format: str | None = None,
    **options: Unpack[DesignKeywords],
) -> None:
    """The format goes by the file's name, as does the title by default. `Design` has the rest.

    `output` may be a file that is open for bytes. `format`, such as "apkg", then says what it is.
    """
    name = named_as(output, format)
    chosen, path = format_of(name), Path(name)
    design: dict[str, Any] = dict(options)
    source = cards.source if isinstance(cards, Cards) else None
    if source:  # What a `.picsense` file says holds unless the caller says otherwise.
        title, design = title or source.title, source.settings.design(chosen.makes_sheets) | design
    cards = list(cards) if isinstance(cards, Iterable) else []
    if not cards or not all(isinstance(card, Card) for card in cards):
        raise InputError("There are no cards to save. Give what `picsense.illustrate` returned.")
    for picture in dict.fromkeys(card.picture for card in cards):
        if picture and not Path(picture).is_file():
            raise InputError(f"{picture} is gone, so {name} was not written. Try again.")
    if not isinstance(output, str | os.PathLike):
        output.write(chosen(Cards(cards, source=source), title or path.stem, **design))
        return
    named = (replace(c, name=name_beside(path, c.name, c.entry.picture)) for c in cards)
    cards = Cards(named, source=source)
    content = chosen(cards, title or path.stem, path if path.is_file() else None, **design)
    entries = [card.entry for card in cards]
    write_kept(output, content, partial(chosen.would_lose, entries) if chosen.would_lose else None)


def write_kept(
    output: StrPath, content: bytes, would_lose: Callable[[Path], str | None] | None
) -> None:
    """The file that is there is set aside if `would_lose` names something of the user's in it."""
    path = Path(output)
    if is_document(path):
        would_lose = partial(archive.would_lose, content)
    is_there = os.path.isfile(path) and path.stat().st_size  # noqa: PTH113 - it never raises
    if not (would_lose and is_there and (loss := would_lose(path) or additions(path))):
        write_file(output, content)
        return
    names = (path.with_suffix(f".{number}{path.suffix}") for number in count(1))
    copy = next(name for name in names if not os.path.lexists(name))
    with ExitStack() as undo:  # If either cannot be written, all stays as it was.
        try:
            copy.touch(path.stat().st_mode & 0o777, exist_ok=False)  # As private as the original.
            undo.callback(copy.unlink)
            write_file(copy, path.read_bytes())
        except OSError as error:
            raise StorageError(f"Cannot keep a copy of {path}: {error.strerror}.") from error
        write_file(output, content)
        undo.pop_all()
    log.warning("%s %s, so it is kept as %s.", output, loss, copy)


def named_as(output: Output, format: str | None) -> str:
    """The file name whose suffix chooses the format: a path, or an open file's with `format`."""
    if isinstance(output, str | os.PathLike):
        if format:
            raise InputError("A path's format goes by its name. `format` is for an open file.")
        return os.fspath(output)
    if isinstance(output, io.TextIOBase) or not hasattr(output, "write"):
        raise InputError(
            "The output is a path, or a file that is open for bytes ('wb'), "
            f"not the {type(output).__name__} given."
        )
    name = getattr(output, "name", None)
    path = Path(name if isinstance(name, str) else "picsense")
    if not (format or path.suffix):
        raise InputError('Say what to write to this open file, as in format="html".')
    return f"{path.stem}.{format.removeprefix('.')}" if format else path.name

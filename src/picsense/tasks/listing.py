"""From what a caller passes as a list to its entries, and to the document that they came from."""

import os
from dataclasses import replace
from pathlib import Path

from picsense.documents.corrections import Unplaced
from picsense.documents.lists import (
    Columns,
    Entry,
    Vocabulary,
    boards,
    entries_of,
    parse_vocabulary,
    read_vocabulary,
)
from picsense.documents.lists.following import follow_entries
from picsense.documents.lists.table import filled_cells
from picsense.documents.saved import (
    Changes,
    ListDocument,
    Settings,
    Version,
    archive,
    is_document,
)
from picsense.documents.saved.unpacking import unpacked
from picsense.indexing.gallery import Gallery
from picsense.language.files import read_bytes
from picsense.language.tables import WORKBOOKS, read_table_text
from picsense.tasks.saved import Pictures, with_originals, with_symbols

Listed = tuple[list[Entry], ListDocument, list[Unplaced]]
"""The entries, their document, and those of its corrections that were not applied."""


def listed(
    vocabulary: Vocabulary, lang: str | None, columns: Columns | None, gallery: Gallery
) -> Listed:
    path = Path(vocabulary) if isinstance(vocabulary, str | os.PathLike) else None
    if path and is_document(path):
        return _opened(path, lang, columns, gallery)
    entries = entries_of(vocabulary, lang, columns)
    settings = with_symbols(Settings(columns if isinstance(columns, str) else ""), gallery)
    source = ListDocument(settings=settings, versions=[Version([*map(filled_cells, entries)], [])])
    if path and path.suffix.lower() in boards.SUFFIXES:
        source = replace(source, board=read_bytes(path))
    elif path and path.suffix.lower() not in WORKBOOKS and path.is_file():
        is_stated = not columns or isinstance(columns, str)
        source = replace(source, text=read_table_text(path, lang or "en") if is_stated else "")
    return entries, source, []


def _opened(path: Path, lang: str | None, columns: Columns | None, gallery: Gallery) -> Listed:
    source = archive.read(path, "list")
    lang, columns = lang or source.lang or None, columns or source.settings.columns or None
    if source.board:
        entries = read_vocabulary(unpacked(f"{path.stem}.obz", source.board), lang)
    else:
        entries = parse_vocabulary(source.text, str(path), lang, columns)
    parts = [*map(filled_cells, entries)]
    source = source.followed(parts, lambda before: follow_entries(before, parts).get)
    corrections = with_originals(source, gallery).versions[0].corrections
    by_place, pictures = {c.place: c.changes for c in corrections}, Pictures(source, path, gallery)

    def corrected(place: int, entry: Entry) -> Entry:
        changes = by_place.get(place, Changes())
        if not (changes.own or changes.picture):
            changes = replace(changes, picture=entry.picture)
        cells = changes.cells() | {"picture": pictures.of(changes, entry.word)}
        return replace(entry, **cells, listed=entry if place in by_place else None)  # type: ignore[arg-type]

    entries = [corrected(*each) for each in enumerate(entries)]
    return entries, source, [*source.waiting(path), *pictures.missing]

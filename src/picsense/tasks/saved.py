"""Matches a document's pictures with those that a gallery has.

A document may be a stranger's, so a name in it stands only for a picture that is indexed.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from picsense.documents.corrections import NO_PICTURE, Unplaced
from picsense.documents.saved import Changes, Document, Part, Settings, Where
from picsense.documents.saved.unpacking import unpacked
from picsense.indexing.gallery import Gallery
from picsense.tasks import chosen


def with_symbols(settings: Settings, gallery: Gallery) -> Settings:
    """The settings, with the symbol sets that the gallery searches."""
    return replace(settings, symbols=bool(gallery.sets), symbol_sets=" ".join(gallery.sets))


def with_originals(document: Document[Part, Where], gallery: Gallery) -> Document[Part, Where]:
    """Each picture whose original the gallery has is named, or left for picsense to find again."""

    def at_home(changes: Changes) -> Changes | None:
        path = None
        with suppress(ValueError):
            if original := changes.own and document.pictures[changes.own].original:
                path = gallery.path_of(bytes.fromhex(original))
        if not path:
            return changes
        if not changes.found:
            return replace(changes.less_picture(), picture=gallery.name_of(path))
        return changes.less_picture() if changes.less_picture().given() else None

    return document.with_changes(at_home)


class Pictures:
    """Finds the files that an opened document's corrections mean."""

    def __init__(self, document: Document[Part, Where], file: Path, gallery: Gallery) -> None:
        self._own, self._file, self._gallery = document.pictures, file, gallery
        self.missing: list[Unplaced] = []
        """The corrections whose picture is neither in the document nor in the gallery."""

    def of(self, changes: Changes, text: str) -> str:
        """A path, "none", or nothing. `text` is what the changes were made for."""
        if changes.own:
            own = self._own[changes.own]
            assert isinstance(own.source, bytes)
            return str(unpacked(own.name, own.source))
        if (name := changes.picture or "").lower() in ("", NO_PICTURE):
            return name
        if not (path := chosen.indexed(name, self._gallery)):
            self.missing.append(Unplaced(text, {"picture": name}, str(self._file)))
        return path or ""

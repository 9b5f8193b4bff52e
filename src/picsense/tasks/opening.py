"""From what a caller passes as `folder` to the gallery that a task works on."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from picsense.errors import InputError
from picsense.indexing.gallery import Folders, Gallery
from picsense.ranker import default_ranker

if TYPE_CHECKING:
    from picsense.tasks.library import Library

Opened: TypeAlias = "Library | Gallery"

_GALLERY_SETTINGS = ("exclude", "symbols", "symbol_set", "names", "scan")


def opened(folder: "Folders | Opened", settings: Mapping[str, Any]) -> Gallery:
    """Open folders with `settings`, which are a Ranker's and a Library's; or take what is open."""
    given: Any = getattr(folder, "gallery", folder)
    if not isinstance(given, Gallery):
        rest = dict(settings)
        own = {name: rest.pop(name, None) for name in _GALLERY_SETTINGS}
        own = {name: value for name, value in own.items() if value is not None}
        return Gallery(given, default_ranker().using(**rest), **own)
    if settings:
        raise InputError("A Library has its settings and exclusions from when it was opened.")
    return given

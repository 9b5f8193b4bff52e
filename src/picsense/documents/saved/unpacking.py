"""Gives a document's pictures and board a path, in the cache, for the code that needs one."""

import re
from pathlib import Path, PureWindowsPath

from picsense.store.cache import cache_dir, locked
from picsense.store.entries import digest
from picsense.store.files import write_file

_LONGEST_NAME = 60  # characters, of up to four bytes each


def path_for(name: str, content: bytes) -> Path:
    """In a folder of its own, so that it keeps its name, less what no file may be called."""
    safe = re.sub(r'[\0-\x1f\ud800-\udfff<>:"|?*]', "_", PureWindowsPath(name).name)
    safe = safe[-_LONGEST_NAME:].strip(". ") or "picture"
    return cache_dir() / "documents" / digest(content).hex() / safe


def unpacked(name: str, content: bytes) -> Path:
    path = path_for(name, content)
    with locked(path.parent, private=True):
        path.parent.mkdir(exist_ok=True)
        write_file(path, content)
    return path

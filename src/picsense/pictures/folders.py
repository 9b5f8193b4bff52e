"""Lists a folder's files, without hidden ones, recycle bins, previews and exclusions."""

import fnmatch
import os
import re
import stat
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from operator import itemgetter
from pathlib import Path
from typing import Any

from picsense.errors import InputError
from picsense.pictures.errors import FolderGoneError
from picsense.store.files import StrPath, identity

Patterns = StrPath | Iterable[StrPath]

# Where systems and photo programs keep deleted, earlier or reduced copies, besides hidden folders.
_SYSTEM_FOLDERS = {
    "Synology": "#recycle, #snapshot, @eaDir, @sharesnap, @tmp",
    "QNAP": "@Recycle, @Recently-Snapshot, @__thumb, @Transcode",
    "other servers": "~snapshot, @GMT-*, trashbox, Network Trash Folder, lost+found",
    "Windows": "$RECYCLE.BIN, $Recycle.Bin, RECYCLER, System Volume Information",
    "macOS": "__MACOSX, iPod Photo Cache",
    "Lightroom": "*.lrdata, *.lrcat-data",
    "Capture One": "CaptureOne/Cache, *.cocatalog/Cache",
    "Photos": "*.photoslibrary/resources, *.photoslibrary/private, *.photoslibrary/scopes, "
    "*.photoslibrary/Thumbnails, *.photoslibrary/Previews",
    "iPhoto and Aperture": "*.photolibrary/Thumbnails, *.photolibrary/Previews, "
    "*.aplibrary/Thumbnails, *.aplibrary/Previews",
}
_SYSTEM_FOLDER = re.compile(
    "|".join(
        fnmatch.translate(name) for names in _SYSTEM_FOLDERS.values() for name in names.split(", ")
    )
)
# A camera's still of a film, and Windows' small copies of an album's cover.
_THUMBNAILS = (".THM", ".thm", "AlbumArtSmall.jpg", "}_Small.jpg", "}_Large.jpg")


class Folder:
    """A folder of pictures. `exclude` has patterns as in .gitignore.

    Links that lead out of it are followed if `outside`.
    """

    def __init__(self, path: StrPath, exclude: Patterns = (), outside: bool = True) -> None:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"A folder is given by its path, not as a {type(path).__name__}.")
        if not os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it never raises
            raise InputError(f"{os.fspath(path)!r} is not a folder. Name a folder of pictures.")
        self.path, self._outside = Path(path), outside
        self.patterns = _patterns(exclude, self.path)
        self.excludes = _matcher(self.patterns)
        """Whether a relative path is excluded. A subfolder's path ends in a separator."""
        self._identity = identity(path)
        self._skipped_a_link = False

    @property
    def exclusions(self) -> list[str]:
        """The patterns, and a further entry if a walk left out a link that leads outside."""
        return self.patterns + ["links that lead out"] * self._skipped_a_link

    def check(self) -> None:
        """Raise FolderGoneError if the folder was removed or replaced since it was opened."""
        if identity(self.path) != self._identity:
            raise FolderGoneError(self.path)

    def reopen(self) -> None:
        """Accept a folder that was replaced or mounted again. Raises if it is now empty or gone."""
        if (now := identity(self.path)) != self._identity:
            if is_empty(self.path):
                raise FolderGoneError(self.path)
            self._identity = now

    def walk(self) -> Iterator[tuple[str, os.stat_result | None]]:
        """Yield each file's relative path and status. The status is None if it cannot be read."""
        real_root, seen = self.path.resolve(), set()
        folders, linked = [("", str(real_root))], list[tuple[str, str]]()
        # Real folders go first, so that a picture is named by its own path and not a link's.
        while folders or linked:
            folder, real = (folders or linked).pop()
            # Not by its inode: some network drives give the same one to everything.
            if real in seen:
                continue
            seen.add(real)
            try:
                entries = _entries(self.path / folder)
            except OSError as error:
                self.check()
                if isinstance(error, FileNotFoundError):
                    raise FolderGoneError(self.path / folder) from error
                yield folder, None
                continue
            for name, is_link, status in entries:
                path = folder + name
                if is_link and not (self._outside or is_inside(self.path / path, real_root)):
                    self._skipped_a_link = True
                elif status is None or stat.S_ISREG(status.st_mode):
                    if not (self.patterns and self.excludes(path)):
                        yield path, status
                elif stat.S_ISDIR(status.st_mode) and not (
                    _is_system_folder(real, name) or self.excludes(path + os.sep)
                ):
                    below = os.path.join(real, name)  # noqa: PTH118
                    # Resolving looks at every folder above. Windows' junctions pass for folders.
                    below = os.path.realpath(below) if is_link or os.name == "nt" else below
                    (linked if is_link else folders).append((path + os.sep, below))
        self.check()


def _entries(folder: Path) -> list[tuple[str, bool, os.stat_result | None]]:
    """Each name that is not hidden, whether it is a link, and the status of what it names."""
    entries: list[tuple[str, bool, os.stat_result | None]] = []
    with ExitStack() as stack:
        opened: Any = folder
        if os.scandir in os.supports_fd:  # Then no file's whole path has to be followed again.
            opened = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            stack.callback(os.close, opened)
        for entry in stack.enter_context(os.scandir(opened)):
            if (name := entry.name)[0] != "." and not name.endswith(_THUMBNAILS):
                try:
                    entries.append((name, entry.is_symlink(), entry.stat()))
                except OSError:
                    entries.append((name, entry.is_symlink(), None))
    return sorted(entries, key=itemgetter(0))


def is_inside(path: StrPath, real_folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(real_folder)


def is_empty(folder: StrPath) -> bool:
    """Whether a folder is empty or missing, as the mount point of an unmounted drive is."""
    try:
        with os.scandir(folder) as listing:
            return not any(listing)
    except OSError:
        return True


def _is_system_folder(parent: str, name: str) -> bool:
    within = f"{os.path.basename(parent)}/{name}"  # noqa: PTH119
    return bool(_SYSTEM_FOLDER.match(name) or _SYSTEM_FOLDER.match(within))


def _patterns(exclude: Patterns, root: Path) -> list[str]:
    """The .gitignore lines for `exclude`, whose items are patterns or paths."""
    single = isinstance(exclude, str | os.PathLike) or not isinstance(exclude, Iterable)
    lines = []
    for given in [exclude] if single else exclude:  # type: ignore[union-attr]
        if not isinstance(given, str | os.PathLike):
            raise InputError(f"exclude takes patterns or paths, not a {type(given).__name__}.")
        pattern = os.fspath(given).replace(os.sep, "/").removeprefix("./")
        lines.append(re.sub("^#", r"\\#", pattern))
        # A path as a shell completes it means that path, whatever signs it has.
        for path in (Path(os.path.abspath(each)) for each in (given, root / given)):  # noqa: PTH100
            for base in (Path(os.path.abspath(root)), root.resolve()):  # noqa: PTH100
                if base in path.parents:
                    below = path.relative_to(base).as_posix()
                    literal = re.sub(r"[\[\]*?\\]", r"\\\g<0>", below)
                    lines.append(f"/{literal if os.path.lexists(path) else below}")
    return lines


def _matcher(lines: list[str]) -> Callable[[str], bool]:
    if not lines:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(map(_folded, lines))
    except (ValueError, re.error) as error:
        raise InputError(f"A pattern to exclude cannot be read: {error}") from error
    return lambda path: spec.match_file(_folded(path))


def _folded(name: str) -> str:
    """A name in lower case and NFC: a Mac stores é as two characters."""
    return unicodedata.normalize("NFC", name).lower()

"""Copies sorted pictures into a folder for each group, and keeps those folders up to date."""

import json
import os
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from picsense.documents.groups import Group, Sorting
from picsense.errors import InputError, StorageError
from picsense.pictures.folders import is_inside
from picsense.results import RankedPicture
from picsense.store.entries import digest
from picsense.store.files import StrPath, write_file

LEDGER = ".picsense-copies.json"
_UNSURE = "unsure"  # One folder for all the groups' pictures that only may fit.
_NAME_BYTES = 255


@dataclass(frozen=True)
class _Copy:
    """A copy that we made. Two sortings may share one."""

    word: str
    folder: str
    original: str
    group: str
    name: str
    digest: str

    def path(self, target: Path) -> Path:
        return target / self.group / self.name


def check_copy_target(target: StrPath, folder: StrPath) -> None:
    if is_inside(target, Path(folder).resolve()):
        raise InputError(
            f"{target} is inside {folder}, which picsense never changes. Copy elsewhere."
        )


def copy_groups(sorting: Sorting, target: StrPath) -> None:
    """Nothing is overwritten. Of earlier copies, only those go that can be made again."""
    check_copy_target(target, sorting.folder)
    target, folder = Path(target), sorting.folder.resolve()
    try:
        recorded = _read_ledger(target)
        ours = {(copy.group, copy.name, copy.digest) for copy in recorded}
        sorted_into = {_folder_name(group): group.pictures for group in sorting.groups}
        sorted_into[_UNSURE] = [picture for group in sorting.groups for picture in group.unsure]
        wanted = [
            copy
            for name, pictures in sorted_into.items()
            for copy in _plan(sorting, pictures, target / name)
        ]
        missing = [copy for copy in wanted if not os.path.lexists(copy.path(target))]
        present = missing + [c for c in wanted if (c.group, c.name, c.digest) in ours]
        for group in {copy.group for copy in wanted}:
            check_copy_target(target / group, folder)

        target.mkdir(parents=True, exist_ok=True)
        _write_ledger(target, recorded + present)  # First, so that a kill leaves no copy unknown.
        for copy in missing:
            copy.path(target).parent.mkdir(exist_ok=True)
            write_file(copy.path(target), Path(copy.original).read_bytes())
            shutil.copystat(copy.original, copy.path(target))

        others = [c for c in recorded if (c.word, c.folder) != (sorting.word, str(folder))]
        needed = {(copy.group, copy.name) for copy in wanted + others}
        originals = {copy.digest for copy in wanted}
        stale = [copy for copy in recorded if (copy.group, copy.name) not in needed]
        left = [copy for copy in stale if not _remove(copy, target, originals)]
        _write_ledger(target, others + present + left)
    except OSError as error:
        raise StorageError(f"Cannot copy to {target}: {error}") from error


def _plan(sorting: Sorting, pictures: list[RankedPicture], folder: Path) -> Iterator[_Copy]:
    """A name for each picture: that of a copy which is there already, or else a free one."""
    source = str(sorting.folder.resolve())
    there = sorted(folder.iterdir()) if folder.is_dir() else []
    taken = {path.name.casefold() for path in there}  # Some file systems ignore case.
    by_content: dict[str | None, dict[str, None]] = defaultdict(dict)
    for path in there:
        by_content[_digest(path)][path.name] = None
    numbers: Counter[str] = Counter()
    originals = (Path(picture.path).absolute() for picture in pictures)
    # One picture under one name is copied once, in however many subfolders it lies.
    for (name, content), original in {
        (path.name, digest(path.read_bytes()).hex()): path for path in originals
    }.items():
        same = by_content[content]
        chosen = name if name in same else next(iter(same), None)
        same.pop(chosen or "", None)
        while chosen is None:
            numbers[name] += 1
            if (free := _numbered(name, numbers[name])).casefold() not in taken:
                taken.add((chosen := free).casefold())
        yield _Copy(sorting.word, source, str(original), folder.name, chosen, content)


def _remove(copy: _Copy, target: Path, originals: set[str]) -> bool:
    """Whether the record is done with. A copy stays if it was changed, or is the last one."""
    path = copy.path(target)
    if path.parent.is_symlink() or _digest(path) != copy.digest:
        return True
    if is_inside(path, Path(copy.folder)) or is_inside(copy.original, path.resolve()):
        return True
    if copy.digest not in originals and _digest(Path(copy.original)) != copy.digest:
        return False
    path.unlink()
    with suppress(OSError):  # It still has files.
        path.parent.rmdir()
    return True


def _digest(path: Path) -> str | None:
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            return digest(path.read_bytes()).hex()
    return None


def _folder_name(group: Group) -> str:
    if group.sense is None:
        return "none of these"
    words = re.findall(r"\w+", f"{' '.join(group.sense.lemmas[:1])} {group.sense.gloss}")
    identifier = re.sub(r"\W+", "-", group.sense.id)[:60]
    return _fitted(" ".join(words[:7])[:60], f" ({identifier})")


def _numbered(name: str, number: int) -> str:
    return name if number == 1 else _fitted(Path(name).stem, f" ({number}){Path(name).suffix[:20]}")


def _fitted(start: str, end: str) -> str:
    while start and len(os.fsencode(start + end)) > _NAME_BYTES:
        start = start[:-1]
    return start + end


def _read_ledger(target: Path) -> list[_Copy]:
    """With none that we can trust, no copy is known to be ours, and so none is removed."""
    with suppress(FileNotFoundError, ValueError, TypeError, KeyError):
        copies = [_Copy(**each) for each in json.loads((target / LEDGER).read_bytes())["copies"]]
        parts = [part for copy in copies for part in (copy.group, copy.name)]
        if all(part == Path(part).name and part not in ("", "..") for part in parts):
            return copies
    return []


def _write_ledger(target: Path, copies: list[_Copy]) -> None:
    records = [asdict(copy) for copy in dict.fromkeys(copies)]
    write_file(target / LEDGER, json.dumps({"format": 1, "copies": records}))

"""Where a pictogram's file lies, and fetching it. A path is known before its file is there."""

import os
import re
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from picsense.errors import UnavailableError
from picsense.pictures.credit import Credit
from picsense.store.cache import cache_dir, locked
from picsense.store.files import StrPath, write_file
from picsense.support import progress
from picsense.support.parallel import thread_map
from picsense.symbols.arasaac import service, table

CREDIT = Credit(
    "CC BY-NC-SA 4.0",
    "Pictograms by Sergio Palao for ARASAAC, owned by the Government of Aragón",
    "https://arasaac.org",
    "https://creativecommons.org/licenses/by-nc-sa/4.0/",
)
MARK = b"arasaac\0"
"""A pictogram that is not fetched has no content hash. Its id in 8 bytes, then this, serves."""

_OUR_NAME = re.compile(r"([0-9]{1,9})_[a-z0-9-]*\.arasaac\.png")
_ID_ALONE = re.compile(r"([0-9]{1,9})(?:(?:_500)?\.png)?")
_AT_ONCE = 4
_locks = [threading.Lock() for _ in range(64)]  # By id, so that no two threads fetch the same.


def folder() -> Path:
    return cache_dir() / "symbols" / "arasaac"


def count() -> int:
    """How many pictograms there are; 0 until the list has been fetched."""
    return len(table.current().ids) if table.is_fetched() else 0


def find(written: str, by_id: bool) -> str | None:
    """The path of the pictogram that a user has named by its file, or also `by_id` alone."""
    named = _OUR_NAME.fullmatch(PureWindowsPath(written).name)
    named = named or (_ID_ALONE.fullmatch(written) if by_id else None)
    return _path(int(named[1])) if named else None


def digest_of(path: StrPath) -> bytes | None:
    """What stands for the content hash of the pictogram at this path. None for any other path."""
    number = _id_at(path)
    return None if number is None else number.to_bytes(8, "little") + MARK


def path_of(digest: bytes) -> str | None:
    """The reverse of `digest_of`."""
    is_ours = digest[8:] == MARK and table.is_fetched()
    return _path(int.from_bytes(digest[:8], "little")) if is_ours else None


def credit(path: StrPath) -> Credit | None:
    """For a pictogram, and for a copy that has kept its name."""
    return CREDIT if _OUR_NAME.fullmatch(Path(path).name) else None


def fetch(paths: Iterable[str | None]) -> None:
    """Make sure that those of these paths that are pictograms have their files."""
    wanted = {path: number for path in paths if path and (number := _id_at(path)) is not None}
    fetched = thread_map(lambda path: _fetch(path, wanted[path]), wanted, _AT_ONCE)
    list(progress.track(fetched, "Fetching pictograms", len(wanted)))


def fetch_all(lang: str) -> None:
    """All that is needed offline in a language. A second call carries on where one stopped."""
    listed = table.current()
    listed.fetch(lang)

    def is_missing(number: int) -> bool:
        with suppress(service.NotFoundError):
            _fetch(str(_path(number)), number)
            return False
        return True

    done = thread_map(is_missing, listed.ids, _AT_ONCE)
    done = progress.track(done, "Fetching pictograms", len(listed.ids))
    if missing := [number for number, lacks in zip(listed.ids, done, strict=True) if lacks]:
        raise UnavailableError(
            f"ARASAAC lists {len(missing):,} pictograms whose pictures it did not give, such as "
            f"{missing[0]}. The other {len(listed.ids) - len(missing):,} are ready."
        )


def _path(number: int) -> str | None:
    listed = table.current()
    place = listed.place_of.get(number)
    return None if place is None else str(folder() / listed.file_names[place])


def _id_at(path: StrPath) -> int | None:
    named = _OUR_NAME.fullmatch(Path(path).name)
    is_listed = named and table.is_fetched() and _path(int(named[1])) == os.fspath(path)
    return int(named[1]) if named and is_listed else None


def _fetch(path: str, number: int) -> None:
    with _locks[number % len(_locks)]:
        with suppress(OSError):
            if service.is_whole_png(Path(path).read_bytes()):
                return
        data = service.picture(number)
        with locked(folder()):
            folder().mkdir(exist_ok=True)
            write_file(path, data)

"""Atomic writes, and ways to tell that a file has changed."""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from picsense.errors import StorageError

StrPath = str | os.PathLike[str]


def identity(path: StrPath) -> tuple[int, int] | None:
    """The device and inode at a path, or None if nothing is there."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def version(path: StrPath) -> tuple[int, ...] | None:
    """A value that changes when a file is rewritten or replaced. None if `path` is no file."""
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path would take longer than the call
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def write_file(output: StrPath, content: str | bytes, durable: bool = False) -> None:
    """Write all of a file or none of it; if `durable`, even should the power fail."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    path = Path(output)
    try:
        if path.exists() and not path.is_file():  # A pipe or device must not be replaced.
            path.write_bytes(data)
            return
        path = path.resolve()
        partial = path.with_name(f".picsense-{os.urandom(6).hex()}.partial")
        try:
            with partial.open("wb") as file:
                file.write(data)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(path, partial)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"Cannot write {output}: {error.strerror}.") from error

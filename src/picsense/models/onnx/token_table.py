"""A model's token vectors, read from their file a row at a time."""

import threading
import weakref
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


class TokenTable:
    """A mapping would bring in the pages around each row, and in time the whole table."""

    def __init__(self, path: Path) -> None:
        layout = np.load(path, mmap_mode="r")
        self._start, self._size, self._kind = layout.offset, layout.strides[0], layout.dtype
        self._file, self._lock = path.open("rb", buffering=0), threading.Lock()
        weakref.finalize(self, self._file.close)

    def rows(self, ids: list[int]) -> NDArray[np.float16]:
        with self._lock:
            found = {each: self._read(each) for each in set(ids)}
        return np.frombuffer(b"".join(found[each] for each in ids), self._kind).reshape(
            len(ids), -1
        )

    def _read(self, row: int) -> bytes:
        self._file.seek(self._start + row * self._size)
        return self._file.read(self._size)

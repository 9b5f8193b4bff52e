"""The Mulberry symbols' vectors, which come with the package. tools/embed_symbols.py makes them.

A file is named as the cache names its encoder's vectors, and has the same keys: content hashes. A
vector is a byte for each dimension, between that dimension's least and greatest value.
"""

from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from picsense.support.vectors import Floats, Packed, pack

FOLDER = Path(__file__).parent


class Shipped:
    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def rows(self) -> dict[bytes, int]:
        """By key."""
        if not self._path.is_file():
            return {}
        with np.load(self._path) as file:
            return {key.tobytes(): row for row, key in enumerate(file["keys"])}

    def vectors(self, rows: list[int]) -> Packed:
        arrays = self._arrays
        return pack(arrays["least"] + arrays["step"] * arrays["codes"][rows])

    @cached_property
    def _arrays(self) -> dict[str, Floats]:
        with np.load(self._path) as file:
            return dict(file)


@cache
def of(name: str) -> Shipped:
    """Empty for an encoder that has none."""
    return Shipped(FOLDER / f"{name}.npz")


def write(path: Path, vectors: Mapping[bytes, Iterable[float]]) -> None:
    ordered = sorted(vectors)
    rows = np.array([vectors[key] for key in ordered], np.float32)
    least, step = rows.min(axis=0), np.maximum(np.ptp(rows, axis=0) / 255, 1e-12)
    codes = np.rint((rows - least) / step).astype(np.uint8)
    listed = np.array([list(key) for key in ordered], np.uint8)
    np.savez(path, keys=listed, least=least, step=step, codes=codes)

"""Unit vectors, packed as 16-bit integers.

Every vector is packed as it leaves its encoder, so it is the same whether or not it came from the
cache. A cosine moves by about 0.00001. NumPy widens int16 ten times as fast as float16, which is
what keeps an exact search of a million pictures quick.
"""

import numpy as np
from more_itertools import consume
from numpy.typing import ArrayLike, NDArray

from picsense.support.columns import Stacked
from picsense.support.parallel import cores, thread_map

Floats = NDArray[np.floating]
Packed = NDArray[np.int16]
Rows = Packed | Stacked
"""Packed vectors, of which `rows[places]` gives some."""

_SCALE = 32767
_BLOCK = 1024  # Rows widened at once: they stay in the processor's cache.
_FEW = 8  # Blocks, for which threads are not worth starting.


def unit(vectors: ArrayLike) -> Floats:
    """The vectors scaled to length 1, in float32."""
    array = np.asarray(vectors, dtype=np.float32)
    result: Floats = array / np.maximum(np.linalg.norm(array, axis=-1, keepdims=True), 1e-12)
    return result


def pack(vectors: ArrayLike) -> Packed:
    """The vectors scaled to length 1, in int16."""
    return np.rint(unit(vectors) * _SCALE).astype(np.int16)


def unpack(packed: Packed) -> Floats:
    return np.divide(packed, _SCALE, dtype=np.float32)


def cosines(packed: Rows, queries: Floats) -> Floats:
    """The cosine of each unit query (a row) with each packed vector (a column)."""
    parts = packed.parts if isinstance(packed, Stacked) else [packed]
    blocks = [part[at : at + _BLOCK] for part in parts for at in range(0, len(part), _BLOCK)]
    scaled = (queries / _SCALE).astype(np.float32).T
    result = np.empty((len(queries), len(packed)), np.float32)

    def fill(pair: tuple[Packed, Floats]) -> None:
        rows, columns = pair
        columns[:] = (rows.astype(np.float32) @ scaled).T

    pairs = zip(blocks, np.hsplit(result, np.cumsum([*map(len, blocks)])[:-1]), strict=False)
    consume(thread_map(fill, pairs, cores()) if len(blocks) > _FEW else map(fill, pairs))
    return result


def logsumexp(logits: Floats, axis: int = 0) -> Floats:
    peak = logits.max(axis=axis, keepdims=True)
    result: Floats = np.log(np.exp(logits - peak).sum(axis=axis)) + peak.squeeze(axis)
    return result


def softmax(logits: Floats, axis: int = 0) -> Floats:
    weights = np.exp(logits - logits.max(axis=axis, keepdims=True), dtype=np.float64)
    result: Floats = weights / weights.sum(axis=axis, keepdims=True)
    return result


def sigmoid(logits: Floats) -> Floats:
    result: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
    return result

"""Arrays in a file that is mapped into memory and not read. The format is safetensors'."""

import json
import mmap
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from picsense.store.files import write_file

Arrays = Mapping[str, NDArray[Any]]

_TYPES = {"U8": "u1", "I16": "<i2", "I32": "<i4", "I64": "<i8", "F32": "<f4"}
_WORTH_MAPPING = 2**23  # Bytes. A mapped file is held open, and Windows then cannot remove it.


def write(path: Path, arrays: Arrays) -> None:
    """Write arrays of integers or float32, whole or not at all."""
    from safetensors.numpy import save

    write_file(path, save(dict(arrays)), durable=True)


def read(path: Path) -> Arrays:
    """A file's arrays by name, read-only. Raises ValueError if it cannot be parsed."""
    with path.open("rb") as file:
        is_small = os.fstat(file.fileno()).st_size < _WORTH_MAPPING
        data = file.read() if is_small else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    start = 8 + int.from_bytes(data[:8], "little")
    body = np.frombuffer(data, np.uint8)[start:]
    try:
        return {name: _array(body, **each) for name, each in json.loads(data[8:start]).items()}
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"{path} has a damaged header") from error


def _array(body: NDArray[Any], dtype: str, shape: list[int], data_offsets: list[int]) -> Any:
    return body[slice(*data_offsets)].view(_TYPES[dtype]).reshape(shape)

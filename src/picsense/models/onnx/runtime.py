"""Runs a graph on ONNX Runtime: one input at a time, each on one core.

Inputs are quantised by their own range, so a batch would make a vector depend on its neighbours.
Cores that each take a whole input also never wait for one another.
"""

import threading
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from picsense.errors import StorageError
from picsense.store.cache import built, is_read_only
from picsense.support.parallel import Lazy, cores
from picsense.support.timing import timed
from picsense.support.vectors import Floats

PROBE_WIDTH = 64
_WEIGHTS_FILE = "session.optimized_model_external_initializers_file_name"


@cache
def _free(count: int) -> threading.Semaphore:
    return threading.Semaphore(count)


class Session:
    """The graph is loaded when it is first run. An 8-bit graph comes with a `probe` graph.

    `one_shape` says that all its inputs have the same shape.
    """

    def __init__(self, path: Path, probe: Path | None = None, one_shape: bool = False) -> None:
        self._path, self._probe, self._one_shape = path, probe, one_shape
        self._session = Lazy(self._open)

    def convert(self) -> Path | None:
        """The copy of the graph that this processor needs. None if it needs none, or if the cache
        cannot be written. Making it takes three times as long as loading it, so it is kept."""
        if self._saturates and not is_read_only():
            # Inside the graph's folder, so that it goes when that is built again.
            name = str(self._path.with_suffix(".unsigned"))
            with suppress(StorageError):
                return built(name, partial(_save_unsigned, self._path)) / self._path.name
        return None

    def run(self, x: Floats) -> Floats:
        """The first output for one input, flattened."""
        return self.outputs(x)[0].ravel()

    def outputs(self, x: Floats) -> list[Floats]:
        session = self._session()
        with _free(cores()):
            return _run(session, x)

    @cached_property
    def _saturates(self) -> bool:
        return self._probe is not None and saturates(self._probe)

    def _open(self) -> Any:
        converted = self.convert()
        unsigned = not converted and self._saturates
        return _load(converted or self._path, unsigned, self._one_shape)


def saturates(probe: Path) -> bool:
    """Whether this processor's fast 8-bit kernel overflows, as x86's does without VNNI.

    The probe multiplies by a matrix of ones, which makes every product the largest there can be.
    Asking the kernel itself is right for processors that we have never seen.
    """
    ones = np.ones((PROBE_WIDTH, PROBE_WIDTH), np.float32)
    return not np.allclose(_run(_load(probe), ones)[0], PROBE_WIDTH, rtol=1e-3)


def _run(session: Any, x: Floats) -> list[Floats]:
    batch_of_one = x[None].astype(np.float32, copy=False)
    return [output[0] for output in session.run(None, {"x": batch_of_one})]


def _save_unsigned(path: Path, folder: Path) -> None:
    try:
        _load(path, unsigned=True, save_in=folder)
        _load(folder / path.name)  # A full disk may have cut it short without a word.
    except Exception as error:  # ONNX Runtime's errors have no class in common.
        raise StorageError(str(error)) from error


def _load(
    path: Path, unsigned: bool = False, one_shape: bool = False, save_in: Path | None = None
) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # In case the host program imported it before us.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # A pattern gives each run one block of memory, so threads don't trade small ones between their
    # cores' caches, which can cost a tenth of the time. But it keeps a block for each shape.
    options.enable_mem_pattern = one_shape
    # Our graphs are written fused, and looking for more would double the time to load.
    levels = onnxruntime.GraphOptimizationLevel
    options.graph_optimization_level = levels.ORT_DISABLE_ALL
    if unsigned:  # The same sums from a slower kernel, which cannot overflow.
        options.graph_optimization_level = levels.ORT_ENABLE_EXTENDED
        options.add_session_config_entry("session.x64quantprecision", "1")
    if save_in:
        options.optimized_model_filepath = str(save_in / path.name)
        options.add_session_config_entry(_WEIGHTS_FILE, f"{path.stem}.weights")
    with timed(f"Loading {path}"):
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

"""Runs a graph on ONNX Runtime: one input at a time, each on one core.

Inputs are quantised by their own range, so a batch would make a vector depend on its neighbours.
Cores that each take a whole input also never wait for one another.
"""

import threading
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from picsense.support.parallel import Lazy, cores
from picsense.support.timing import timed
from picsense.support.vectors import Floats

PROBE_WIDTH = 64


@cache
def _free(count: int) -> threading.Semaphore:
    return threading.Semaphore(count)


class Session:
    """The graph is loaded when it is first run. An 8-bit graph comes with a `probe` graph."""

    def __init__(self, path: Path, probe: Path | None = None) -> None:
        self._session = Lazy(lambda: _load(path, unsigned=bool(probe and saturates(probe))))

    def run(self, x: Floats) -> Floats:
        """The first output for one input, flattened."""
        return self.outputs(x)[0].ravel()

    def outputs(self, x: Floats) -> list[Floats]:
        session = self._session()
        with _free(cores()):
            return _run(session, x)


def saturates(probe: Path) -> bool:
    """Whether this processor's fast 8-bit kernel overflows, as x86's does without VNNI.

    The probe multiplies by a matrix of ones, which makes every product the largest there can be.
    Asking the kernel itself is right for processors that we have never seen.
    """
    ones = np.ones((PROBE_WIDTH, PROBE_WIDTH), np.float32)
    return not np.allclose(_run(_load(probe, unsigned=False), ones)[0], PROBE_WIDTH, rtol=1e-3)


def _run(session: Any, x: Floats) -> list[Floats]:
    batch_of_one = x[None].astype(np.float32, copy=False)
    return [output[0] for output in session.run(None, {"x": batch_of_one})]


def _load(path: Path, unsigned: bool) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # In case the host program imported it before us.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    if unsigned:  # The same sums from a kernel that cannot overflow, at about half the speed.
        options.add_session_config_entry("session.x64quantprecision", "1")
    else:  # Our graphs are written fused, and looking for more would double the time to load.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    with timed(f"Loading {path}"):
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

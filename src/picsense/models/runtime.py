"""Runs a graph on ONNX Runtime: one input at a time, each on one core.

Inputs are quantised by their own range, so a batch would make a vector depend on its neighbours.
Cores that each take a whole input also never wait for one another.
"""

import threading
from pathlib import Path
from typing import Any

import numpy as np

from picsense.parallel import Lazy, cores
from picsense.vectors import Floats

_free_cores = Lazy(lambda: threading.Semaphore(cores()))


class Session:
    """The graph is loaded when it is first run."""

    def __init__(self, path: Path) -> None:
        self._session = Lazy(lambda: _load(path))

    def run(self, x: Floats) -> Floats:
        session = self._session()
        with _free_cores():
            output: Floats = session.run(None, {"x": x[None].astype(np.float32, copy=False)})[0]
        return output.ravel()


def _load(path: Path) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # In case the host program imported it before us.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # Without VNNI, x86's signed 8-bit products saturate. There, this picks the unsigned kernel.
    options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

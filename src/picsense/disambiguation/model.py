"""The sense model's arrays, as tools/train_senses makes them. The taggers are in models/onnx."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from picsense.disambiguation.everyday import Everyday
from picsense.disambiguation.evidence import Evidence
from picsense.disambiguation.table import Table
from picsense.support.vectors import Floats, logsumexp

FOLDER = Path(__file__).with_name("trained")


@dataclass(frozen=True)
class Mixer:
    """An answer's score is features @ weights @ gates, so each weight suits the question."""

    features: NDArray[np.str_]
    gates: NDArray[np.str_]
    weights: Floats

    def log_chances(self, evidence: Evidence) -> Floats:
        features = np.array([evidence.features[name] for name in self.features], np.float32).T
        gates = np.array([evidence.gates[name] for name in self.gates], np.float32)
        scores: Floats = features @ (self.weights @ gates)
        return scores - logsumexp(scores)


@dataclass(frozen=True)
class Model:
    table: Table
    everyday: Everyday
    mixer: Mixer
    """Chooses among a word's senses."""
    absence: Mixer
    """Chooses between its having a sense and the reasons for having none."""


@cache
def shipped() -> Model:
    mixers = Mixer(**arrays("mixer")), Mixer(**arrays("absence"))
    return Model(Table(**arrays("table")), Everyday(**arrays("everyday")), *mixers)


def arrays(part: str) -> dict[str, Any]:
    """Mapped, as a question reads few rows. Half precision is for the file: NumPy is slow in it."""
    files = {path.suffixes[0][1:]: np.load(path, "r") for path in FOLDER.glob(f"{part}.*.npy")}
    return {
        name: np.asarray(array, np.float32 if array.dtype == np.float16 else None)
        for name, array in files.items()
    }

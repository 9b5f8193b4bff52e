"""The method's fitted numbers and an encoder's rivals, and the file that holds them."""

import base64
import json
import math
import os
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from picsense.errors import InputError
from picsense.language.files import read_text
from picsense.matching import model
from picsense.matching.constants import ONE_IN
from picsense.matching.rivals import Rivals
from picsense.protocol import Tools
from picsense.store.files import StrPath
from picsense.support.options import option
from picsense.support.vectors import Floats, sigmoid

FORMAT = 2
SHARED_FIT = Path(__file__).parent / "fitted" / "shared.json"

Number = TypeVar("Number", float, Floats)

# Where fitting begins and what it is drawn back to. An encoder with no fit of its own uses these.
START = dict.fromkeys((*model.CUES, *model.TERMS), 0.0) | {
    "context": 1.0,
    "thing": 1.0,
    "unlisted": -2.0,
    "word: name": 0.4,
    "word: description": 0.3,
    "phrase: description": 0.4,
    "phrase: phrase": 0.3,
    "phrase: word": -0.1,
    "meaning: description": 0.4,
    "meaning: word": 0.3,
    "bound: another sense": -0.3,
    "scene: beyond the word": 0.3,
}


@dataclass(frozen=True)
class Logistic:
    slope: float
    intercept: float

    def chance(self, x: Floats) -> Floats:
        return sigmoid(self.log_odds(x))

    def log_odds(self, x: Floats) -> Floats:
        return self.slope * x + self.intercept

    def inverse(self, log_odds: Number) -> Number:
        return (log_odds - self.intercept) / self.slope


@dataclass(frozen=True)
class Thresholds:
    sure: Sequence[float]
    possible: Sequence[float]
    card: Sequence[float]
    """For the k-th best of n pictures to fit, perhaps fit or be worth a card, its log-odds must
    reach a + b·log(n / ONE_IN) - c·log k. Each has its a, b and c."""
    beside_a_fit: Sequence[float]
    """Once one fits, so does any with these log-odds, if it is no more than this far behind."""
    labelled: Sequence[float]
    """The `match` from which a labelled picture fits, and from which it may."""


@dataclass(frozen=True)
class SharedFit:
    """What is fitted in log-odds, and so serves every encoder. Weights are by feature and gate."""

    labels: dict[str, dict[str, float]]
    names: dict[str, dict[str, float]]
    thresholds: Thresholds
    careful: dict[str, float]
    """The weights of the first and the second encoder's log-odds, and a constant."""


@cache
def shared_fit() -> SharedFit:
    fields = json.loads(SHARED_FIT.read_bytes())
    return SharedFit(
        fields["labels"], fields["names"], Thresholds(**fields["thresholds"]), fields["careful"]
    )


@cache
def label_weights(name: str) -> dict[str, dict[str, float]]:
    """For a set's table, by feature and gate. One that is unlike Mulberry's has its own file."""
    if name == "labels":
        return shared_fit().labels
    weights: dict[str, dict[str, float]] = json.loads(SHARED_FIT.with_stem(name).read_bytes())
    return weights


@dataclass(frozen=True)
class Weights:
    numbers: dict[str, float] = field(default_factory=START.copy)
    match: Logistic | None = None
    """From a picture's score to the chance that it shows the thing."""
    origin: dict[str, Any] = field(default_factory=lambda: {"data": None})
    """The encoder and the data that it was fitted on."""
    rivals: Rivals | None = field(default=None, repr=False)

    def checked_in(self, lang: str) -> "Weights":
        """With no `match` in a language that it was not calibrated in."""
        return self if lang in self.origin.get("languages", [lang]) else replace(self, match=None)

    def to_json(self) -> str:
        fields = {
            "format": FORMAT,
            "numbers": self.numbers,
            "match": self.match and asdict(self.match),
            "origin": self.origin,
            "rivals": self.rivals and self.rivals.to_json(),
        }
        return _a_line_each(fields)

    @classmethod
    def from_json(cls, content: str | bytes, steps: bytes | None = None) -> "Weights":
        fields = json.loads(content)
        if fields["format"] == 1:
            fields = _from_format_1(fields)
        if fields["format"] != FORMAT:
            raise ValueError(f"format {fields['format']}")
        numbers = {name: float(fields["numbers"].get(name, 0)) for name in START}
        match, rivals = Logistic(**fields["match"]), Rivals.from_json(fields["rivals"], steps)
        if not math.isfinite(sum([*numbers.values(), *astuple(match), rivals.vectors.sum()])):
            raise ValueError("not finite")
        return cls(numbers, match, dict(fields["origin"]), rivals)


def _a_line_each(fields: dict[str, Any]) -> str:
    lines = (f" {json.dumps(name)}: {json.dumps(value)}" for name, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    """Its formula is ours with fewer terms, and with one rival: the mean of many descriptions."""
    was = old["numbers"]
    shared = {"description": was["description"], "rivals": was["hub"]}
    bare = was["phrase"] + was["word"]  # With no phrase, the word stood for it.
    terms = {
        "word": shared | {"name": bare},
        "phrase": shared | {"phrase": was["phrase"], "word": was["word"]},
        "meaning": shared | {"description": was["description"] + bare, "word": 0},
    }
    numbers = {name: START[name] for name in model.CUES}
    numbers |= {f"{asked}: {t}": v for asked in terms for t, v in terms[asked].items()}
    # Its `match` was for one right picture in ten.
    match = old["match"] | {"intercept": old["match"]["intercept"] - math.log((ONE_IN - 1) / 9)}
    rivals = Rivals([""], {}, np.array([old["hub"]], np.float32)).to_json()
    return old | {"format": 2, "numbers": numbers, "match": match, "rivals": rivals}


@dataclass(frozen=True)
class Options:
    weights: StrPath | Weights | None = option(None, "A file made by `fit`.")


def weights_of(tools: Tools[Options]) -> Weights:
    """The named ones; or else the shipped fit for this encoder; or else no fit."""
    given, encoder = tools.options.weights, tools.encoder.name
    if isinstance(given, Weights):
        return given
    return tools.once(shipped, encoder) if given is None else tools.once(_read, given, encoder)


def shipped(encoder: str) -> Weights:
    files = _shipped_files(encoder)
    is_fitted = os.path.isfile(files[0])  # noqa: PTH113 - unlike Path.is_file, it never raises
    return Weights.from_json(*map(Path.read_bytes, files)) if is_fitted else Weights()


def ship(weights: Weights) -> None:
    """The rivals' vectors get a file of their own, which every run reads faster than JSON."""
    fields = json.loads(weights.to_json())
    file, steps = _shipped_files(weights.origin["model"])
    steps.write_bytes(base64.b64decode(fields["rivals"].pop("steps")))
    file.write_text(_a_line_each(fields))


def _shipped_files(encoder: str) -> list[Path]:
    stem = Path(__file__).parent / "fitted" / encoder.replace("/", "--")
    return [Path(f"{stem}.json"), Path(f"{stem}.rivals")]


def _read(path: StrPath, encoder: str) -> Weights:
    content = read_text(Path(path))
    try:
        weights = Weights.from_json(content)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not a weights file. Make one with `picsense fit`.") from error
    if (fitted := weights.origin.get("model")) != encoder:
        raise InputError(
            f"{path} was fitted for {fitted}, not {encoder}. Use that --model, or refit."
        )
    return weights

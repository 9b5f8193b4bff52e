"""From the encoder's states of the target word to what the word must be, there."""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from picsense.models.roles import SpanEncoder, TextEncoder
from picsense.support.vectors import Floats, logsumexp

PARTS_OF_SPEECH = ("n", "v", "a", "r")


@dataclass(frozen=True)
class Guess:
    pos: dict[str, float]
    """Log-probabilities, as are the categories'."""
    category: dict[str, float]
    sense: Floats
    """Points at the sense's vector in the table."""
    contrast: Floats
    """Tells that vector from those of the word's other senses."""


@dataclass(frozen=True)
class Head:
    """A perceptron with one hidden layer."""

    encoder: NDArray[np.str_]
    """The fingerprint of the one encoder whose states it can read."""
    categories: NDArray[np.str_]
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @cached_property
    def version(self) -> str:
        return f"{zlib.crc32(self.output_bias.tobytes()):08x}"

    def reads(self, encoder: TextEncoder) -> bool:
        return encoder.fingerprint == str(self.encoder) and isinstance(encoder, SpanEncoder)

    def outputs(self, states: Floats) -> Floats:
        hidden = np.maximum(states @ self.hidden + self.hidden_bias, 0)
        outputs: Floats = hidden @ self.output + self.output_bias
        return outputs

    def guess(self, outputs: Floats) -> Guess:
        ends = np.cumsum([len(PARTS_OF_SPEECH), len(self.categories)])
        pos, category, vectors = np.split(outputs, ends)
        return Guess(
            dict(zip(PARTS_OF_SPEECH, pos - logsumexp(pos), strict=True)),
            dict(zip(self.categories.tolist(), category - logsumexp(category), strict=True)),
            *np.split(vectors, 2),
        )

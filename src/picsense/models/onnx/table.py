"""The encoders that run in 8 bits without PyTorch.

To add one of the SigLIP family, write its spec from its config.json and preprocessor_config.json,
and run tools/calibrate.py, which records its ranges and checks the spec.
"""

from dataclasses import dataclass
from pathlib import Path

from picsense.models.devices import INT8, MERGED
from picsense.models.hub import Pinned
from picsense.models.onnx.tokenizers import GemmaTokenizer, T5Tokenizer


@dataclass(frozen=True, kw_only=True)
class EncoderSpec:
    """What is needed to build and run one encoder."""

    label: str
    """Names its built folder."""
    source: Pinned
    tokenizer: type[T5Tokenizer | GemmaTokenizer]
    layers: int
    heads: int
    side: int
    """The side of its input picture, in pixels."""
    patch: int
    resampling: str
    """Pillow's name for the filter that it was trained with."""
    tokens: int
    logit_scale: float
    ranges: Path
    """What tools/calibrate.py writes."""
    merged: tuple[int, ...]
    """How many of a picture's tokens are merged in each layer, in the precision int8-merged."""
    merged_cosine: float
    """The mean cosine of a photo's merged and float32 vectors, from tools/calibrate.py."""
    precision: str = INT8
    """Its default on a CPU."""
    float_mlps: int = 0
    """How many of the picture tower's first MLPs have too many outliers for 8 bits."""
    version: int = 1
    """Raise it when the graphs, their calibration or the preprocessing change."""


_RANGES = Path(__file__).with_name("ranges")

SPECS = (
    EncoderSpec(
        label="siglip",
        source=Pinned(
            "google/siglip-base-patch16-256-multilingual",
            "8952a4eafcde3cb7ab46b1dd629b33f8784ca9c6",
            {
                "model.safetensors": (
                    "00df88d823790b34a4d2d0047803ffabd47497ae724fd6659b1533dd793255be"
                ),
                "spiece.model": "ef78f86560d809067d12bac6c09f19a462cb3af3f54d2b8acbba26e1433125d6",
            },
        ),
        tokenizer=T5Tokenizer,
        layers=12,
        heads=12,
        side=256,
        patch=16,
        resampling="BICUBIC",
        tokens=64,
        logit_scale=110.996,
        ranges=_RANGES / "siglip.npz",
        merged=(16, 16, 16, 24, 24, 24, 24, 24, 16, 8),
        merged_cosine=0.975,
        precision=MERGED,
    ),
    EncoderSpec(
        label="siglip2-large",
        source=Pinned(
            "google/siglip2-large-patch16-256",
            "787800c8990e6f058423089178e718139608408c",
            {
                "model.safetensors": (
                    "fa34f822f016dbb167d8d0e3a8af99b5e199aa28573360d4295252b9ec418e2a"
                ),
                "tokenizer.model": (
                    "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2"
                ),
            },
        ),
        tokenizer=GemmaTokenizer,
        layers=24,
        heads=16,
        side=256,
        patch=16,
        resampling="BILINEAR",
        tokens=64,
        logit_scale=108.050,
        ranges=_RANGES / "siglip2-large.npz",
        merged=(8,) * 6 + (12,) * 10 + (8, 8, 4, 4),
        merged_cosine=0.98,
        float_mlps=1,
    ),
)
DEFAULT = SPECS[0]


def find(model: str) -> EncoderSpec | None:
    """The built-in encoder of a hub name, alone or with its pinned revision; or None."""
    return next((spec for spec in SPECS if model in (spec.source.name, spec.source.pinned)), None)

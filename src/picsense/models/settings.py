"""Which model fills each role, and where it runs."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Final, Self

from picsense.errors import InputError
from picsense.lexicon import Glossary, Lexicon
from picsense.models import encoders, hub
from picsense.models.onnx import minilm
from picsense.models.roles import Classifier, Encoder, ImageGenerator, LanguageModel, TextEncoder
from picsense.support.options import option

DEFAULT: Final = "default"
_DEFAULTS = {
    "model": encoders.DEFAULT,
    "text_model": minilm.MODEL.name,
    "lexicon": "wn30",
    "classifier": "google/vit-base-patch16-224",
    "generator": "stabilityai/sd-turbo",
}
# The method by which an object of each role is known.
_REQUIRED_METHODS = {
    "model": "embed_pictures",
    "text_model": "embed_texts",
    "lexicon": "senses",
    "classifier": "classify",
    "llm_model": "complete",
    "generator": "generate",
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What fills each role: a name, a folder, or your own object. "default" asks the method."""

    model: str | Encoder = option(
        DEFAULT, "A CLIP or SigLIP model (a hub name or a folder), or your package.module:Class."
    )
    device: str = option("auto", "cpu, cuda, cuda:N or mps. By default a GPU, if PyTorch has one.")
    precision: str | None = option(
        None, "int8-merged (the fastest on a CPU), int8, float32 or float16 (on a GPU)."
    )
    careful: bool = option(False, "Look again at close calls with the large encoder (3.5 GB).")
    cache: bool = option(True, "Neither read nor write stored embeddings.")
    lexicon: str | Lexicon = option(
        DEFAULT, "wn30, wn31, oewn, or babelnet (for non-commercial research only)."
    )
    glossary: Glossary | None = option(None, "A file of your own words and their meanings.")
    text_model: str | TextEncoder = option(DEFAULT, "Compares a context with a gloss.")
    paper: bool = option(False, "Use the models and lexicon of the method's paper, in float32.")
    classifier: str | Classifier | None = option(DEFAULT, "A picture classifier, or none.")
    llm_url: str | None = option(
        None,
        "An OpenAI-compatible endpoint, ending in /v1. Its key goes in PICSENSE_LLM_KEY.",
        "PICSENSE_LLM_URL",
    )
    llm_model: str | LanguageModel | None = option(
        None, "That endpoint's model.", "PICSENSE_LLM_MODEL"
    )
    generator: str | ImageGenerator = option(DEFAULT, "A diffusers pipeline, to make pictures.")
    generator_steps: int = option(1, "Its denoising steps.")
    indexed: tuple[str, str] | None = None
    """The model and precision of the folder that is searched."""

    def __post_init__(self) -> None:
        for role, required in _REQUIRED_METHODS.items():
            given = getattr(self, role)
            is_absent = given is None and role in ("classifier", "llm_model")
            is_object = hasattr(given, required) and not isinstance(given, type)
            if isinstance(given, os.PathLike):
                object.__setattr__(self, role, os.path.abspath(given))  # noqa: PTH100
            elif not (isinstance(given, str) or is_object or is_absent):
                raise InputError(
                    f"{role} is a name, a folder or an object that has {required}(), "
                    f"not a {type(given).__name__}."
                )
        if self.llm_url and not re.fullmatch(r"https?://[^@?\s]+", self.llm_url):
            # The address is shown in results and messages, so it must hold no secret.
            raise InputError(
                "The language model's address must begin with http:// or https:// and hold no "
                "password or query. Its key goes in PICSENSE_LLM_KEY."
            )
        if self.generator_steps < 1:
            raise InputError("generator_steps must be at least 1.")

    def filled(self, choices: Mapping[str, str]) -> Self:
        """A copy with each "default" replaced by the method's choice, the index's, or ours."""
        changes: dict[str, Any] = {
            role: name for role, name in choices.items() if getattr(self, role) == DEFAULT
        }
        if self.paper:
            changes["precision"] = self.precision or "float32"
        elif self.indexed and _may_be(changes.get("model", self.model), self.indexed[0]):
            changes |= {"model": self.indexed[0], "precision": self.precision or self.indexed[1]}
        if self.classifier == "none":
            changes["classifier"] = None
        left: dict[str, Any] = {
            role: name for role, name in _DEFAULTS.items() if getattr(self, role) == DEFAULT
        }
        return replace(self, **left | changes)


def _may_be(asked: str | Encoder, indexed: str) -> bool:
    """Whether the model that was asked for leaves room for the one that an index has."""
    if not isinstance(asked, str) or "@" in asked:
        return False
    return asked == DEFAULT or hub.plain_name(asked) == hub.plain_name(indexed)

"""Loads the lexicons and models that settings name, once, and again when their files change."""

import gc
import os
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from picsense.errors import InputError, require_extra
from picsense.lexicon import Glossary, Lexicon, open_lexicon
from picsense.models import devices, encoders, hub
from picsense.models.embedding import Embedded, Embedder, TextEmbedder
from picsense.models.onnx import minilm
from picsense.models.onnx.tagger import Taggers
from picsense.models.roles import (
    Classifier,
    Encoder,
    ImageGenerator,
    LanguageModel,
    Tagger,
    TextEncoder,
)
from picsense.models.settings import Settings
from picsense.protocol import Candidates, Tools
from picsense.store.answers import Answers
from picsense.store.cache import cache_dir
from picsense.store.files import version
from picsense.support.parallel import Lazy
from picsense.support.timing import timed
from picsense.support.vectors import Floats, Packed, unit

if TYPE_CHECKING:
    from PIL.Image import Image

T = TypeVar("T")

_KNOWN_BY_VALUE = (str, int, os.PathLike, Glossary, type(None))


@dataclass(frozen=True)
class _Entry:
    value: Lazy[Any]
    arguments: tuple[object, ...]
    """Held so that no other object can take an id that is in the entry's key."""
    versions: list[object]
    """Of the files that it was loaded from."""


class Loaded:
    """What has been loaded so far. Rankers that share this share their models."""

    def __init__(self) -> None:
        self._entries: dict[object, _Entry] = {}
        self._lock = threading.Lock()

    def once(self, make: Callable[..., T], *arguments: object, files: Sequence[Path] = ()) -> T:
        """Return `make(*arguments)`, calling it only the first time and after a file changes.

        The files are those that an argument names, and `files`. An argument that is not a plain
        value is compared by identity.
        """
        names = [a if isinstance(a, _KNOWN_BY_VALUE) else id(a) for a in arguments]
        key = (make, cache_dir(), *names)
        paths = [each for each in (*arguments, *files) if isinstance(each, str | os.PathLike)]
        versions: list[object] = [*map(version, paths)]
        with self._lock:
            if key in self._entries and self._entries[key].versions != versions:
                self._forget(key)
            if key not in self._entries:
                self._entries[key] = _Entry(
                    Lazy(lambda: _load(make, arguments)), arguments, versions
                )
            load: Lazy[T] = self._entries[key].value
        return load()

    def clear(self) -> None:
        """Free all that is loaded. Work that is under way keeps what it has until it ends."""
        with self._lock:
            self._entries.clear()
        gc.collect()  # Models refer to themselves through their lazy parts.

    def _forget(self, key: object) -> None:
        """Drop an entry and all that was made from its value, so that an old model is freed."""
        made = {*map(id, self._entries.pop(key).value.made)}
        for other, entry in list(self._entries.items()):
            if other in self._entries and not made.isdisjoint(map(id, entry.arguments)):
                self._forget(other)


def _load(make: Callable[..., T], arguments: Sequence[object]) -> T:
    kind = getattr(make, "__qualname__", type(make).__name__).strip("_")
    names = [each for each in arguments if isinstance(each, str)]
    with timed(f"Loading {kind}({', '.join(names)})"):
        return make(*arguments)


class Models(Tools):
    """The models and lexicon that `settings` name, each loaded when it is first used."""

    def __init__(self, settings: Settings, options: object, loaded: Loaded) -> None:
        self.settings, self.options, self._loaded = settings, options, loaded

    def once(self, make: Callable[..., T], *arguments: object) -> T:
        return self._loaded.once(make, *arguments)

    @property
    def encoder(self) -> Encoder:
        s = self.settings
        return self._model(_encoder, s.model, s.device, s.precision)

    @property
    def embedder(self) -> Embedder:
        return self.once(Embedder, self.encoder, self.settings.cache, self.settings.paper)

    @property
    def text_encoder(self) -> TextEncoder:
        return self._model(_text_encoder, self.settings.text_model, self.settings.device)

    @property
    def tagger(self) -> Tagger | None:
        return self.once(Taggers) if self.settings.text_model == minilm.MODEL.name else None

    @property
    def lexicon(self) -> Lexicon:
        named, glossary = self.settings.lexicon, self.settings.glossary
        lexicon = self.once(open_lexicon, named) if isinstance(named, str) else named
        if glossary and glossary.path and version(glossary.path) not in (glossary.version, None):
            glossary = self.once(Glossary, glossary.path, glossary.lang)
        return self.once(Glossary.over, glossary, lexicon) if glossary else lexicon

    def classifier(self) -> Classifier | None:
        return self._model(_classifier, self.settings.classifier, self.settings.device)

    def language_model(self) -> LanguageModel:
        return self.once(_language_model, self.settings.llm_url, self.settings.llm_model)

    def generator(self) -> ImageGenerator:
        s = self.settings
        return self._model(_generator, s.generator, s.device, s.generator_steps)

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        return self.embedder.texts(texts)

    def embed_pictures(self, images: Sequence["Image"]) -> Floats:
        return unit(self.encoder.embed_pictures([*map(self.encoder.preprocess, images)]))

    def embed_candidates(self, candidates: Candidates, places: Sequence[int]) -> dict[int, Packed]:
        assert candidates.picture
        vectors = dict(self.embedder.cache.get({candidates.digests[place] for place in places}))
        found = {p: vectors[key] for p in places if (key := candidates.digests[p]) in vectors}
        new = [place for place in places if place not in found]
        embedded = zip(new, self.embedder.pictures(map(candidates.picture, new)), strict=True)
        return found | {p: each.vector for p, each in embedded if isinstance(each, Embedded)}

    def second_encoder(self) -> "Models | None":
        if not self.settings.careful:
            return None
        settings = replace(self.settings, model=encoders.LARGE, precision=None, careful=False)
        return Models(settings, self.options, self._loaded)

    def embed_sentences(self, texts: Sequence[str]) -> Floats:
        return self.once(TextEmbedder, self.text_encoder, self.settings.cache).texts(texts)

    def remember(self, key: str, compute: Callable[[], Floats]) -> Floats:
        kept = self._answer("contexts", self.text_encoder, key, lambda: compute().tolist())
        return np.array(kept, np.float32)

    def classify(self, candidates: Candidates) -> list[list[str]]:
        classifier = self.classifier()
        if classifier is None:
            raise InputError("This method needs a picture classifier. Name one with --classifier.")
        return [
            self._answer(
                "classes",
                classifier,
                key.hex(),
                lambda place=place: classifier.classify(candidates.image(place)),  # type: ignore[misc]
            )
            for place, key in enumerate(candidates.digests)
        ]

    def _model(self, load: Callable[..., T], model: object, *arguments: object) -> T:
        files = hub.local_files(model) if isinstance(model, str) else []
        return self._loaded.once(load, model, *arguments, files=files)

    def _answer(
        self, kind: str, model: TextEncoder | Classifier, key: str, ask: Callable[[], T]
    ) -> T:
        stored = self.settings.cache and model.fingerprint is not None
        answer: T = self.once(_answers, kind, model, stored).get([model.fingerprint, key], ask)
        return answer

    def fetch(self, roles: Sequence[str], lang: str) -> None:
        """Download and build the encoder, and what fills these roles."""
        loaders: dict[str, Callable[[], object]] = {
            "model": lambda: self.embedder,
            "lexicon": lambda: self.lexicon.fetch(lang),
            "text_model": lambda: (self.text_encoder, self.tagger),
            "classifier": self.classifier,
            "generator": self.generator,
        }
        for role in loaders.keys() & {"model", *roles}:
            loaders[role]()
        if isinstance(self.settings.model, str):
            encoders.build(self.settings.model)
        if second := self.second_encoder():
            second.fetch([], lang)


def _answers(kind: str, model: object, stored: bool) -> Answers:
    return Answers(kind if stored else None)


def _encoder(model: str | Encoder, device: str, precision: str | None) -> Encoder:
    if not isinstance(model, str):
        return model
    if re.fullmatch(r"[\w.]+:\w+", model):
        return _users_encoder(model)
    return encoders.load(model, device, precision)


def _users_encoder(name: str) -> Encoder:
    module, _, attribute = name.partition(":")
    try:
        encoder: Encoder = getattr(import_module(module), attribute)()
    except (ImportError, AttributeError, TypeError) as error:
        raise InputError(
            f"Cannot load the encoder {name}: {error}. Install its module, or put the module's "
            "folder on PYTHONPATH."
        ) from error
    if not hasattr(encoder, "embed_pictures"):
        raise InputError(f"{name} is not an encoder. Subclass picsense.Encoder.")
    encoder.pinned = encoder.pinned or name
    return encoder


def _text_encoder(model: str | TextEncoder, device: str) -> TextEncoder:
    if not isinstance(model, str):
        return model
    if model == minilm.MODEL.name:
        return minilm.MiniLM()
    require_extra("torch", f"The text model {model}")
    from picsense.models.torch.pretrained import PretrainedTextEncoder

    return PretrainedTextEncoder(model, devices.device(device))


def _classifier(model: str | Classifier | None, device: str) -> Classifier | None:
    if not isinstance(model, str):
        return model
    require_extra("torch", "The picture classifier", "do without it: --classifier none")
    from picsense.models.torch.pretrained import PretrainedClassifier

    return PretrainedClassifier(model, devices.device(device))


def _language_model(url: str | None, model: str | LanguageModel | None) -> LanguageModel:
    if model is not None and not isinstance(model, str):
        return model
    if not url or not model:
        raise InputError(
            "This method needs a language model. Name an OpenAI-compatible endpoint with "
            "--llm-url and --llm-model; its key, if any, goes in PICSENSE_LLM_KEY."
        )
    from picsense.models.remote.chat import Chat

    return Chat(url, model)


def _generator(model: str | ImageGenerator, device: str, steps: int) -> ImageGenerator:
    if not isinstance(model, str):
        return model
    require_extra("generate", "Generating pictures")
    from picsense.models.torch.diffusion import Diffusion

    return Diffusion(model, devices.device(device), steps)

"""What methods need of models. Subclass a Protocol to bring a model of your own."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

from picsense.support.vectors import Floats

if TYPE_CHECKING:
    from PIL.Image import Image


class TextEncoder(Protocol):
    """Texts to vectors, which need not have unit length. Threads call it at the same time."""

    name: str
    fingerprint: str | None = None
    """Changes whenever the vectors would. Without one, vectors are not stored on disk."""
    precision: str = "float32"
    batch_size: int = 16

    def embed_texts(self, texts: Sequence[str]) -> Floats: ...


class Tagger(Protocol):
    """Reads a word in its sentence, for the sense model."""

    version: str

    def tag(self, text: str, span: tuple[int, int], lang: str) -> Floats:
        """Its outputs for the word between two character offsets."""
        ...


class Encoder(TextEncoder, Protocol):
    """Pictures and texts to vectors in one space."""

    logit_scale: float = 100.0
    """Turns cosines into logits."""
    picture_size: int | None = None
    """The side in pixels that the model sees. Given, large pictures are decoded reduced."""
    pinned: str | None = None
    """What to give as `model` to load this very encoder again."""

    def preprocess(self, image: "Image") -> Any:
        """An upright RGB picture to what `embed_pictures` takes. Runs in the decoding threads."""
        return image

    def embed_pictures(self, pictures: Sequence[Any]) -> Floats: ...


class Classifier(Protocol):
    name: str
    fingerprint: str | None = None

    def classify(self, image: "Image") -> list[str]:
        """The names of the likeliest class: ImageNet's classes have several."""
        ...


class LanguageModel(Protocol):
    name: str

    def complete(self, prompt: str) -> str: ...


class ImageGenerator(Protocol):
    name: str

    def generate(self, prompt: str, seed: int) -> "Image": ...

"""What a method is given, and what it gives back.

A method first prepares a question (senses, texts, vectors), and returns a function that scores
candidates with what it prepared.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from typing_extensions import TypeVar

from picsense.errors import InputError
from picsense.lexicon import Lexicon, Sense, Usage
from picsense.models.roles import Classifier, Encoder, ImageGenerator, LanguageModel, TextEncoder
from picsense.support.vectors import Floats, Rows, cosines

if TYPE_CHECKING:
    from PIL.Image import Image

    from picsense.pictures.names import Names

T = TypeVar("T")
Options = TypeVar("Options", default=Any)


@dataclass(frozen=True)
class Question(Usage):
    """A word in its phrase, and what the user said of its sense."""

    sense: Sense | None = None
    """The sense that the user named, if any."""
    translation: str = ""
    """The word in another language, to settle its sense."""


@dataclass(frozen=True)
class Candidates:
    vectors: Rows = field(repr=False)
    digests: Sequence[bytes]
    """Each picture's content hash."""
    image: Callable[[int], "Image"]
    """The pixels of the picture at a position, decoded on demand."""
    names: "Names | None" = None
    """What the pictures are called. Only a search gives it, and only with names turned on."""

    def similarity(self, queries: Floats) -> Floats:
        """Cosines: a row for each query vector, a column for each candidate."""
        return cosines(self.vectors, queries)


@dataclass(frozen=True)
class Scores:
    logits: Floats
    """One for each candidate. Their softmax is the candidates' probability."""
    sense: Sense | None = None
    match: Floats | None = None
    """For each candidate, the chance that it shows the thing."""
    details: dict[str, Any] = field(default_factory=dict)
    sense_probability: float | None = None


class Tools(Protocol[Options]):
    """Models and the lexicon, each loaded when it is first used. All vectors have unit length."""

    options: Options
    """The method's own."""

    @property
    def lexicon(self) -> Lexicon: ...

    @property
    def encoder(self) -> Encoder: ...

    @property
    def text_encoder(self) -> TextEncoder: ...

    @property
    def logit_scale(self) -> float:
        return self.encoder.logit_scale

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        """In the pictures' space."""
        ...

    def embed_pictures(self, images: Sequence["Image"]) -> Floats: ...

    def embed_sentences(self, texts: Sequence[str]) -> Floats:
        """By the text encoder, to compare with one another."""
        ...

    def remember(self, key: str, compute: Callable[[], Floats]) -> Floats:
        """A small array that is worked out with the text encoder, kept as its vectors are."""
        ...

    def once(self, make: Callable[..., T], *arguments: object) -> T:
        """`make(*arguments)`, kept for as long as the models are."""
        ...

    def classify(self, candidates: Candidates) -> list[list[str]]:
        """The names of each candidate's class."""
        ...

    def classifier(self) -> Classifier | None: ...

    def language_model(self) -> LanguageModel: ...

    def generator(self) -> ImageGenerator: ...


Scorer = Callable[[Candidates], Scores]
Prepare = Callable[[Question, Tools], Scorer]


@dataclass(frozen=True)
class NoOptions:
    """For a method that has none."""


@dataclass(frozen=True)
class Method:
    name: str
    prepare: Prepare
    uses: tuple[str, ...] = ()
    """The settings, besides the encoder's, that its results depend on."""
    options: type[Any] = NoOptions
    """A dataclass of `option` fields."""
    defaults: Mapping[str, str] = field(default_factory=dict)
    paper: Mapping[str, str] | None = None
    """The models and lexicon of its paper."""
    by_language: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    record: Callable[[Tools], dict[str, Any]] = lambda tools: asdict(tools.options)
    """What a result says of the options."""

    def choices(self, lang: str, paper: bool) -> dict[str, str]:
        if paper and self.paper is None:
            raise InputError(f"The method {self.name} has no paper. Leave out --paper.")
        published = self.paper if paper and self.paper else {}
        return {**self.defaults, **published, **self.by_language.get(lang, {})}

"""What a method is given, and what it gives back.

A method first prepares a question (senses, texts, vectors), and returns a function that scores
candidates with what it prepared.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypeVar

from picsense.errors import InputError
from picsense.lexicon import Lexicon, Sense, Usage
from picsense.models.roles import (
    Classifier,
    Encoder,
    ImageGenerator,
    LanguageModel,
    Tagger,
    TextEncoder,
)
from picsense.support.vectors import Floats, Packed, Rows, cosines

if TYPE_CHECKING:
    from PIL.Image import Image

    from picsense.pictures.names import Names
    from picsense.pictures.reading import Picture
    from picsense.symbols.labels import Labels

T = TypeVar("T")
Options = TypeVar("Options", default=Any)


@dataclass(frozen=True)
class Question(Usage):
    """A word in its phrase, and what the user said of its sense."""

    sense: Sense | None = None
    """The sense that the user named, if any."""
    translation: str = ""
    """The word in another language, to settle its sense."""
    is_example: bool = False
    """Whether the phrase only exemplifies the word, as on a card, and describes no picture."""
    expects_pixels: bool = True
    """False if it will be asked only of labelled symbols, so that no text need be embedded."""
    only_things: bool = False
    """Whether pixels count only if the word means a thing. Names and labels always do."""
    set_phrases: bool = True
    """Whether a picture may show the word together with its neighbours: "wash my hands"."""


@dataclass(frozen=True)
class Candidates:
    vectors: Rows = field(repr=False)
    digests: Sequence[bytes]
    """Each picture's content hash."""
    image: Callable[[int], "Image"]
    """The pixels of the picture at a position, decoded on demand."""
    names: "Names | None" = None
    """What the pictures are called. Only a search gives it, and only with names turned on."""
    labels: "Labels | None" = None
    """What a symbol set's table says of them. It is given when the names are."""
    picture: "Callable[[int], Picture] | None" = field(default=None, repr=False)
    """The picture at a position, for another encoder to embed through its cache."""
    derived: Callable[[bytes, Callable[[Packed], Floats]], Floats] | None = field(
        default=None, repr=False
    )
    """Given a key and a function from vectors to rows, it returns the rows. An index keeps them."""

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
    is_labelled: NDArray[np.bool_] | None = None
    """For each candidate, whether its `match` comes from a set's table, and not from its looks."""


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
    def tagger(self) -> Tagger | None:
        """It comes with the default text encoder."""
        ...

    @property
    def logit_scale(self) -> float:
        return self.encoder.logit_scale

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        """In the pictures' space."""
        ...

    def embed_pictures(self, images: Sequence["Image"]) -> Floats: ...

    def embed_candidates(self, candidates: Candidates, places: Sequence[int]) -> dict[int, Packed]:
        """By place, these candidates' vectors from this encoder, less any that are unreadable."""
        ...

    def second_encoder(self) -> "Tools | None":
        """These tools with the large encoder, if the user has asked for a careful look."""
        ...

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

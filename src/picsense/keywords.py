"""The keywords of the public functions, so that a type checker catches a misspelt one.

`Settings` and each method's options say what they mean, and check them when the program runs.
"""

from typing import TYPE_CHECKING, TypedDict

from picsense.lexicon import Glossary, Lexicon
from picsense.lexicon.glossary import Meanings
from picsense.matching.weights import Weights
from picsense.models.roles import Classifier, Encoder, ImageGenerator, LanguageModel, TextEncoder
from picsense.pictures.folders import Patterns
from picsense.protocol import Method, Prepare
from picsense.store.files import StrPath

if TYPE_CHECKING:  # `rank` need not import the symbol sets.
    from picsense.symbols.sets import SetNames


class ModelKeywords(TypedDict, total=False):
    """The models, and the built-in methods' own options."""

    model: StrPath | Encoder
    device: str
    precision: str | None
    careful: bool
    cache: bool
    lexicon: StrPath | Lexicon
    glossary: StrPath | Glossary | Meanings | None
    text_model: StrPath | TextEncoder
    paper: bool
    classifier: StrPath | Classifier | None
    llm_url: str | None
    llm_model: str | LanguageModel | None
    generator: StrPath | ImageGenerator
    generator_steps: int
    indexed: tuple[str, str] | None
    weights: StrPath | Weights | None
    w_ic: float
    w_ig: float
    w_cg: float
    generated: int


class MethodKeywords(ModelKeywords, total=False):
    method: str | Prepare | Method


class RankerKeywords(MethodKeywords, total=False):
    lang: str


class FolderKeywords(ModelKeywords, total=False):
    """With those of a `Library`."""

    exclude: Patterns
    symbols: bool
    symbol_set: "SetNames"
    names: bool
    scan: bool


class TaskKeywords(FolderKeywords, MethodKeywords, total=False):
    pass


class IndexKeywords(FolderKeywords, RankerKeywords, total=False):
    pass

"""Find the picture that shows what a word means in its context.

>>> import picsense
>>> picsense.rank("bat", "baseball bat", ["a.jpg", "b.jpg"]).best.path  # doctest: +SKIP
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from picsense.errors import PicsenseError
    from picsense.lexicon import Lexicon, Sense
    from picsense.library import Library, illustrate, index, search, sort
    from picsense.methods import Scores
    from picsense.models.roles import Encoder
    from picsense.ranker import Ranker, rank, senses
    from picsense.results import Ranking
    from picsense.semeval.comparison import compare
    from picsense.semeval.metrics import score
    from picsense.semeval.run import predict
    from picsense.semeval.training import fit

__version__ = "0.1.0"

# Each is imported when it is first used, so that `picsense --help` need not wait for NumPy.
_HOMES = {
    "errors": "PicsenseError",
    "lexicon": "Lexicon Sense",
    "library": "Library illustrate index search sort",
    "methods": "Scores",
    "models.roles": "Encoder",
    "ranker": "Ranker rank senses",
    "results": "Ranking",
    "semeval.comparison": "compare",
    "semeval.metrics": "score",
    "semeval.run": "predict",
    "semeval.training": "fit",
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names.split()}

__all__ = [
    "Encoder",
    "Lexicon",
    "Library",
    "PicsenseError",
    "Ranker",
    "Ranking",
    "Scores",
    "Sense",
    "compare",
    "fit",
    "illustrate",
    "index",
    "predict",
    "rank",
    "score",
    "search",
    "senses",
    "sort",
]


def __getattr__(name: str) -> object:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'picsense' has no attribute {name!r}")
    return getattr(import_module(f"picsense.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__

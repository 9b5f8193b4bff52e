"""Which picture shows a word in its sense. docs/matching.md explains it.

Every command asks the `Matcher`, or for many words at once the `ClassMatcher`,
and uses only the names that are listed here.
"""

from picsense.matching.classes import ClassMatcher, ClassScores
from picsense.matching.constants import LIKELY, MAY_SHOW, SHOWS, StrayRule
from picsense.matching.matcher import Matcher, Matches
from picsense.matching.pixels import prepare_index
from picsense.matching.unwanted import Judged
from picsense.matching.verdict import Verdict
from picsense.matching.weights import Options, weights_of

__all__ = [
    "LIKELY",
    "MAY_SHOW",
    "SHOWS",
    "ClassMatcher",
    "ClassScores",
    "Judged",
    "Matcher",
    "Matches",
    "Options",
    "StrayRule",
    "Verdict",
    "prepare_index",
    "weights_of",
]

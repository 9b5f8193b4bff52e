"""Which picture shows a word in its sense. docs/matching.md explains it.

Every command asks the `Matcher`, and uses only the names that are listed here.
"""

from picsense.matching.constants import LIKELY
from picsense.matching.matcher import Matcher, Matches
from picsense.matching.verdict import Verdict
from picsense.matching.weights import Options, weights_of

__all__ = ["LIKELY", "Matcher", "Matches", "Options", "Verdict", "weights_of"]

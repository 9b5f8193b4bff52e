"""A second look at the close calls, with the large encoder. Both encoders' log-odds are added."""

from dataclasses import replace

import numpy as np

from picsense.errors import InputError
from picsense.matching import constants, model
from picsense.matching.context import Context
from picsense.matching.evidence import Evidence, Places
from picsense.matching.pixels import Pixels
from picsense.matching.weights import Logistic, Weights, shared_fit, shipped
from picsense.protocol import Candidates, Tools
from picsense.support.parallel import Lazy
from picsense.support.vectors import Floats, sigmoid


class SecondLook:
    def __init__(self, context: Context, curve: Logistic, tools: Tools, each_sense: bool) -> None:
        """`curve` is the first encoder's, and `tools` have the second."""
        self._curve, self._tools, self._each_sense = curve, tools, each_sense
        self._pixels = Lazy(
            lambda: Pixels(context.question, context.readings, tools, _weights(tools), each_sense)
        )

    @classmethod
    def of(cls, context: Context, weights: Weights, each_sense: bool) -> "SecondLook | None":
        """None unless the user has asked for it. Nothing is loaded until there is a close call."""
        if (second := context.tools.second_encoder()) is None:
            return None
        if weights.match is None:
            raise InputError(
                "--careful needs a calibrated first look, which this model lacks in this "
                "language. Leave it out, or use the default model."
            )
        return cls(context, weights.match, second, each_sense)

    def __call__(self, candidates: Candidates, evidence: Evidence) -> Evidence:
        """The evidence, corrected for the pictures that were worth another look."""
        first = self._curve.log_odds(model.scores(evidence.values))
        if labels := candidates.labels:
            first[labels.is_labelled[evidence.places]] = -np.inf
        columns = self._close_calls(first, len(candidates.vectors))
        both = self.corrected(candidates, evidence.places[columns], first[columns])
        values = evidence.values.copy()
        values[:, columns] += np.nan_to_num(both - first[columns]) / self._curve.slope
        return replace(evidence, values=values)

    def corrected(self, candidates: Candidates, places: Places, first: Floats) -> Floats:
        """Both encoders' log-odds together, from the first's. An unreadable picture keeps those."""
        w, second = shared_fit().careful, self.log_odds(candidates, places)
        both = w["first"] * first + w["second"] * second + w["constant"]
        return np.where(np.isnan(second), first, both)

    def log_odds(self, candidates: Candidates, places: Places) -> Floats:
        """By the second encoder alone. NaN for a picture that can no longer be read."""
        found = np.full(len(places), np.nan, np.float32)
        if len(places) and (vectors := self._tools.embed_candidates(candidates, places.tolist())):
            read = np.isin(places, list(vectors))
            own = Candidates(np.stack([vectors[p] for p in places[read]]), [], candidates.image)
            scores = model.scores(self._pixels().of(own, np.arange(len(vectors))).values)
            curve = _weights(self._tools).match
            assert curve
            found[read] = curve.log_odds(scores)
        return found

    def _close_calls(self, log_odds: Floats, count: int) -> Places:
        """Those that vie for the first place, and in a folder those whose verdict is in doubt."""
        order = np.argsort(-log_odds, kind="stable")
        match, (least, most) = sigmoid(log_odds[order]), constants.WORTH_A_LOOK
        if self._each_sense:
            return order[(least < match) & (match < most)][: constants.MOST_LOOKS_TO_SORT]
        close = int((log_odds > log_odds.max() - constants.CLOSE_CALL).sum())
        hopeful = min(int((least < match).sum()), count // constants.ONE_LOOK_IN)
        return order[: min(max(close * (close > 1), hopeful), constants.MOST_LOOKS)]


def _weights(tools: Tools) -> Weights:
    return tools.once(shipped, tools.encoder.name)

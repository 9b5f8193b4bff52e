"""Fits how a careful look adds the two encoders' log-odds, on pictures that would get one."""

from pathlib import Path

import numpy as np
import pixels
from scipy.optimize import minimize

from picsense import Candidates, Library, Ranker
from picsense.matching import Matcher
from picsense.matching.constants import ONE_IN
from picsense.models.encoders import LARGE
from picsense.support import progress
from picsense.support.vectors import Floats, sigmoid

_LOOKED_AT = 30  # Of each question's pictures, the best by the first encoder.


def fit(data: Path, share: float) -> dict[str, float]:
    """By logistic regression, on the questions that the large encoder is fitted on."""
    rankers = Ranker(device="cpu"), Ranker(device="cpu", model=LARGE)
    lexicon, rows = rankers[0].tools().lexicon, []
    for folder, cases in {
        "kinds/photos": pixels.photo_cases(data, pixels.everyday_things(lexicon), lexicon),
        "scenes/photos": pixels.scene_cases(data),
    }.items():
        contents = [Library(data / folder, each).gallery.contents(each.tools()) for each in rankers]
        files = np.array(contents[0].relative_paths)
        cases = [case for case in pixels.sample(cases, share) if case.right and not case.coined]
        for case in progress.track(cases, folder, len(cases)):
            first, second = (
                _log_odds(case, ranker, each.candidates)
                for ranker, each in zip(rankers, contents, strict=True)
            )
            is_right = np.isin(files, [*case.right])
            is_wrong = ~is_right & ~np.isin(files, [*case.doubtful, *case.shows_word])
            weight = is_right / is_right.sum() + is_wrong * (ONE_IN - 1) / is_wrong.sum()
            weight *= pixels.WEIGHTS.get(case.kind, 1)
            looked = np.argsort(-first)[: _LOOKED_AT + is_right.sum()]
            rows.append(np.stack([first, second, np.ones_like(first), is_right, weight])[:, looked])
    first, second, ones, is_right, weight = np.hstack(rows).astype(float)
    both = _regression(np.stack([first, second, ones]), is_right, weight)
    # The verdict's thresholds are for the first encoder, so the sum is put on its scale.
    slope, intercept = _regression(np.stack([first, ones]), is_right, weight)
    w = (both - [0, 0, intercept]) / slope
    return dict(zip(("first", "second", "constant"), w.round(2).tolist(), strict=True))


def _regression(x: Floats, is_right: Floats, weight: Floats) -> Floats:
    def loss(w: Floats) -> tuple[float, Floats]:
        logits = w @ x
        value = weight @ np.logaddexp(0, np.where(is_right, -logits, logits))
        return value, x @ (weight * (sigmoid(logits) - is_right))

    return minimize(loss, np.zeros(len(x)), jac=True).x


def _log_odds(case: pixels.Case, ranker: Ranker, candidates: Candidates) -> Floats:
    question = ranker.question(**case.asked)
    matcher = Matcher(question, ranker.tools(question.lang))
    evidence = matcher.pixels.of(candidates, np.arange(len(candidates.vectors)))
    return matcher.weights.match.log_odds(np.logaddexp.reduce(evidence.values))

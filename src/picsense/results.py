"""What a ranking says."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from picsense.errors import InputError
from picsense.lexicon import Sense
from picsense.matching import Judged, Verdict
from picsense.models.embedding import Embedded, Unreadable
from picsense.pictures.credit import Credit
from picsense.pictures.sources import Picture
from picsense.protocol import Candidates, Question, Scores
from picsense.support.records import HIDDEN, Record
from picsense.support.vectors import Floats, softmax

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RankedPicture(Record):
    path: str
    score: float
    probability: float
    """The chance that it is the right one, given that one of the candidates is."""
    match: float | None
    """The chance that it shows the thing, whatever the other candidates are."""
    copies: tuple[str, ...] = ()
    """In a search, the other paths of the very same picture."""
    credit: Credit | None = None
    """In a search, for one of the built-in symbols."""
    fits: bool | None = None
    """Whether it surely shows the thing. None where there is no `match`."""
    unsure: bool | None = None
    """It may show the thing, and may not. Never true together with `fits`."""


@dataclass(frozen=True)
class Skipped(Record):
    path: str
    reason: str

    def __post_init__(self) -> None:
        # Only at this level: the result lists it, and the command line shows that list.
        log.debug("Skipped %s: %s", self.path, self.reason)


@dataclass(frozen=True)
class Pool:
    """Embedded pictures, with what a result says of them."""

    candidates: Candidates
    path: Callable[[int], str]
    skipped: list[Skipped]

    @classmethod
    def of(
        cls,
        pictures: Sequence[Picture],
        embedded: Iterable[Embedded | Unreadable],
        size: int | None,
    ) -> "Pool":
        """A method that asks for a candidate's pixels gets them reduced for `size`."""
        pairs = list(zip(pictures, embedded, strict=True))
        skipped = [
            Skipped(p.name, e.reason) for p, e in pairs if isinstance(e, Unreadable) and e.reason
        ]
        readable = [(p, e) for p, e in pairs if isinstance(e, Embedded)]
        if not readable:
            raise nothing_readable(skipped)
        # By content, so that neither the order given nor the names can break a tie.
        readable.sort(key=lambda pair: (pair[1].digest, pair[0].name))
        candidates = Candidates(
            np.stack([e.vector for _, e in readable]),
            [e.digest for _, e in readable],
            lambda place: readable[place][0].read().pixels(size),
            picture=lambda place: readable[place][0],
        )
        return cls(candidates, lambda place: readable[place][0].name, skipped)


@dataclass(frozen=True)
class Ranking(Record):
    word: str
    phrase: str
    lang: str
    method: str
    model: str
    sense: Sense | None
    sense_probability: float | None
    none_fits: bool | None
    unsure: bool | None
    """No picture surely fits, but some may. Never true together with `none_fits`."""
    fitting: int | None
    """How many of all the candidates fit."""
    unsure_count: int | None
    """How many more may fit."""
    total: int
    """How many candidates there are. In a search, identical copies count once."""
    pictures: list[RankedPicture]
    """Best first."""
    skipped: list[Skipped]
    details: dict[str, Any]
    """The method's own working."""
    settings: dict[str, Any]
    is_worth_a_card: bool = field(default=True, metadata=HIDDEN)
    """Whether the first picture fits, or is likely enough to be offered alone, with a flag."""

    @property
    def best(self) -> RankedPicture:
        return self.pictures[0]

    @classmethod
    def of(
        cls,
        question: Question,
        scores: Scores,
        pool: Pool,
        settings: dict[str, Any],
        top: int | None = None,
    ) -> "Ranking":
        logits, match = np.asarray(scores.logits), scores.match
        places = np.arange(len(logits))
        if top is not None and top < len(logits):
            places = places[logits >= np.partition(logits, -top)[-top]]
        verdict = Judged.of(scores).verdict
        pictures = best_first(places, pool.path, logits, softmax(logits), match, verdict, top)
        return cls.listing(question, scores, verdict, pictures, pool.skipped, settings)

    @classmethod
    def listing(
        cls,
        question: Question,
        scores: Scores,
        verdict: Verdict | None,
        pictures: list[RankedPicture],
        skipped: list[Skipped],
        settings: dict[str, Any],
    ) -> "Ranking":
        """Of pictures that are already chosen. `scores` and `verdict` cover all the candidates."""
        return cls(
            word=question.word,
            phrase=question.phrase,
            lang=question.lang,
            method=settings["method"],
            model=settings["model"],
            sense=scores.sense,
            sense_probability=scores.sense_probability,
            none_fits=verdict.none_fits if verdict else None,
            unsure=verdict.unsure if verdict else None,
            fitting=int(verdict.fits.sum()) if verdict else None,
            unsure_count=int((verdict.may_fit & ~verdict.fits).sum()) if verdict else None,
            total=len(scores.logits),
            pictures=pictures,
            skipped=skipped,
            details=scores.details,
            settings=settings,
            is_worth_a_card=verdict.is_worth_a_card if verdict else True,
        )


def best_first(
    places: NDArray[np.integer],
    path: Callable[[int], str],
    score: Floats,
    probability: Floats,
    match: Floats | None,
    verdict: Verdict | None,
    top: int | None,
) -> list[RankedPicture]:
    """The best `top` of the candidates at these places. Ties keep their order."""
    return [
        ranked(path(place), place, score, probability, match, verdict)
        for place in places[np.argsort(-score[places], kind="stable")][:top]
    ]


def ranked(
    path: str,
    place: int,
    score: Floats,
    probability: Floats,
    match: Floats | None,
    verdict: Verdict | None,
) -> RankedPicture:
    """The candidate at one place of these arrays."""
    return RankedPicture(
        path,
        float(score[place]),
        float(probability[place]),
        None if match is None else float(match[place]),
        fits=bool(verdict.fits[place]) if verdict else None,
        unsure=bool(verdict.may_fit[place] and not verdict.fits[place]) if verdict else None,
    )


def nothing_readable(skipped: Sequence[Skipped]) -> InputError:
    reasons = "; ".join(f"{each.path}: {each.reason}" for each in skipped[:5])
    more = f"; and {len(skipped) - 5} more" if len(skipped) > 5 else ""
    return InputError(f"No picture could be read ({reasons or 'there are none'}{more}).")

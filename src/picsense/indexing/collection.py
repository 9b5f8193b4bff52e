"""Several folders as one, in order of preference, with identical copies as one picture."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from picsense.indexing.contents import Contents
from picsense.indexing.pictograms import Pictograms
from picsense.matching import Judged
from picsense.protocol import Question, Scorer, Scores
from picsense.results import RankedPicture, Ranking, Skipped, nothing_readable, ranked
from picsense.support.vectors import Floats, softmax
from picsense.symbols import sets

Places = NDArray[np.integer]

_ROUNDING = 1e-3  # Sums come out a little differently at different places in a matrix.


class Collection:
    """A place counts through the folders' pictures, one folder after another."""

    def __init__(self, folders: Sequence[Contents | Pictograms]) -> None:
        self.folders = folders
        self.skipped: list[Skipped] = [each for folder in folders for each in folder.skipped]
        self._filled = [folder for folder in folders if folder.relative_paths]
        if not self._filled:
            raise nothing_readable(self.skipped)
        sizes = [len(folder.relative_paths) for folder in self._filled]
        self._starts = [0, *accumulate(sizes)]
        self._folder_at = np.repeat(np.arange(len(sizes)), sizes)

    def path_of(self, digest: bytes) -> str | None:
        alike = np.flatnonzero(self._halves == int.from_bytes(digest[:8], "little"))
        located = map(self._locate, alike.tolist())
        return next((f.path(place) for f, place in located if f.digests[place] == digest), None)

    def search(
        self,
        question: Question,
        scorer: Scorer,
        settings: dict[str, Any],
        page: slice,
        names: bool,
        unwanted: Sequence[Scorer] = (),
    ) -> Ranking:
        """`unwanted` score what a picture must not show."""
        scores, best, each = self._scored(scorer, names)
        judged = Judged.of(scores)
        for other in unwanted:
            judged = judged.without(self._scored(other, names)[0])
        logits, match, verdict = judged.scores.logits, judged.scores.match, judged.verdict

        # What surely fits comes first, folder by folder; then what may fit; then all the rest.
        tiers = np.full(len(best), len(each) + 1) + judged.is_unwanted
        if verdict:
            tiers[verdict.may_fit] = len(each)
            tiers[verdict.fits] = self._folder_at[self._originals[verdict.fits]]
        order, probability = _best_first(tiers, logits, page.stop), softmax(logits)

        def listed(picture: int) -> RankedPicture:
            shown, *others = self._copies_of(self._originals[picture], best[picture])
            folder, place = self._locate(shown)
            return replace(
                ranked(folder.path(place), picture, logits, probability, match, verdict),
                copies=tuple(each.path(at) for each, at in map(self._locate, others)),
                credit=sets.credit(folder.path(place), folder.digests[place]),
            )

        said = each[self._folder_at[best[order[0]]]]
        said, pictures = replace(said, logits=logits), [*map(listed, order[page])]
        return Ranking.listing(question, said, verdict, pictures, self.skipped, settings)

    def _scored(self, scorer: Scorer, names: bool) -> tuple[Scores, Places, list[Scores]]:
        """Each distinct picture's scores, the place that they come from, and each folder's own."""
        each = [scorer(folder.named if names else folder.candidates) for folder in self._filled]
        # A picture has the score of its best copy, which may owe it to a name.
        logits = np.concatenate([scores.logits for scores in each])
        best, match, labelled = self._best_copies(logits), _match(each), _labelled(each)
        joined = Scores(
            logits[best],
            match=None if match is None else match[best],
            is_labelled=None if labelled is None else labelled[best],
        )
        return joined, best, each

    def _locate(self, place: int) -> tuple[Contents | Pictograms, int]:
        number = self._folder_at[place]
        return self._filled[number], place - self._starts[number]

    @cached_property
    def _halves(self) -> NDArray[np.uint64]:
        """Half of a hash tells pictures apart, and integers sort ten times as fast as bytes."""
        return np.concatenate([each.digests.rows.view("<u8")[:, 0] for each in self._filled])

    @cached_property
    def _original_of(self) -> Places:
        """For each place, the first that has the same content."""
        halves, ordered = self._halves, np.sort(self._halves)
        repeated = np.flatnonzero(np.isin(halves, ordered[1:][ordered[1:] == ordered[:-1]]))
        _, firsts, which = np.unique(halves[repeated], return_index=True, return_inverse=True)
        originals = np.arange(len(halves))
        originals[repeated] = repeated[firsts[which]]
        return originals

    @cached_property
    def _originals(self) -> Places:
        return np.flatnonzero(self._original_of == np.arange(len(self._original_of)))

    @cached_property
    def _copies(self) -> Places:
        return np.flatnonzero(self._original_of != np.arange(len(self._original_of)))

    def _best_copies(self, logits: Floats) -> Places:
        """For each original, the place of its best-scored copy; its own unless one is better."""
        copies, best = self._copies, self._originals.copy()
        better = copies[logits[copies] > logits[self._original_of[copies]] + _ROUNDING]
        better = better[np.argsort(-logits[better], kind="stable")]
        originals, firsts = np.unique(self._original_of[better], return_index=True)
        best[np.searchsorted(self._originals, originals)] = better[firsts]
        return best

    def _copies_of(self, original: int, best: int) -> list[int]:
        """The one to show comes first: it is in the earliest folder, and the best named there."""
        places = [original, *self._copies[self._original_of[self._copies] == original].tolist()]
        return sorted(places, key=lambda place: (self._folder_at[place], place != best))


def _match(each: list[Scores]) -> Floats | None:
    known = [scores.match for scores in each if scores.match is not None]
    return np.concatenate(known) if len(known) == len(each) else None


def _labelled(each: list[Scores]) -> NDArray[np.bool_] | None:
    if all(scores.is_labelled is None for scores in each):
        return None
    masks = (
        np.zeros(len(s.logits), bool) if s.is_labelled is None else s.is_labelled for s in each
    )
    return np.concatenate([*masks])


def _best_first(tiers: Places, logits: Floats, count: int) -> Places:
    """The first `count` by tier and then by score, without sorting all. Ties keep their order."""
    key = tiers * (np.ptp(logits) + 1.0) - logits.astype(np.float64)
    places = np.arange(len(key))
    if count < len(key):
        places = places[key <= np.partition(key, count - 1)[count - 1]]
    return places[np.argsort(key[places], kind="stable")][:count]

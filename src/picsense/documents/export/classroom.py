"""Classroom sheets: which cards go on which page, and in what order. Each kind is a template."""

import logging
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from more_itertools import chunked, divide, padded

from picsense.documents.cards import Card
from picsense.documents.export.design import Design, Grid
from picsense.errors import InputError
from picsense.store.entries import digest

log = logging.getLogger(__name__)

_ROWS = 8  # The templates' rows are as high as lets this many fit both A4 and Letter.
_FLIP_CARDS = Grid(4, 3)


class Sheet(NamedTuple):
    cards: list[Card]
    """Those that are printed."""
    values: dict[str, object]
    """For its template."""


class Exercise(NamedTuple):
    """One page of `match` or `gaps`."""

    first: int
    """The number of its first card."""
    cards: list[Card]
    order: list[int]
    """The places in `cards` of its shuffled words."""


class Leaf(NamedTuple):
    """One piece of paper, as the cells of its two sides. An empty cell is None."""

    front: list[Card | None]
    back: list[Card | None]


def lay_out(cards: list[Card], design: Design) -> Sheet:
    """The sheet that `design.sheet` names."""
    return _KINDS[design.sheet or ""](cards, design)


def _match(cards: list[Card], design: Design) -> Sheet:
    return _exercises(cards, lambda card: "" if card.picture else "no picture")


def _gaps(cards: list[Card], design: Design) -> Sheet:
    def lack(card: Card) -> str:
        if not card.picture:
            return "no picture"
        if not card.phrase:
            return "no example sentence"
        before, word, after = card.phrase_parts
        has_gap = word and any(map(str.isalnum, before + after))
        return "" if has_gap else "no place for a gap in the sentence"

    return _exercises(cards, lack)


def _flip(cards: list[Card], design: Design) -> Sheet:
    grid = design.cells() or _FLIP_CARDS
    size = grid.rows * grid.columns
    fronts = [list(padded(part, None, size)) for part in chunked(cards, size)]
    # Paper that is turned over its long edge has its columns the other way round.
    leaves = [
        Leaf(front, [card for row in chunked(front, grid.columns) for card in reversed(row)])
        for front in fronts
    ]
    return Sheet(cards, {"leaves": leaves, "grid": grid})


def _schedule(cards: list[Card], design: Design) -> Sheet:
    return Sheet(cards, {"pages": list(chunked(enumerate(cards, 1), _ROWS))})


def _exercises(cards: list[Card], lack: Callable[[Card], str]) -> Sheet:
    """Of the cards for which `lack` names nothing. The others are named in a warning."""
    left_off: dict[str, list[str]] = {}
    for card in filter(lack, cards):
        left_off.setdefault(lack(card), []).append(card.word)
    if not (usable := [card for card in cards if not lack(card)]):
        reasons = " or ".join(left_off)
        raise InputError(f"The sheet would be empty, as every entry has {reasons}.")
    for reason, words in left_off.items():
        log.warning("Left off the sheet, with %s (%d): %s", reason, len(words), "; ".join(words))
    pages, first = [], 1
    # Evenly, since a last page of one word would be no exercise.
    for part in map(list, divide(math.ceil(len(usable) / _ROWS), usable)):
        pages.append(Exercise(first, part, _shuffled([card.word for card in part])))
        first += len(part)
    return Sheet(usable, {"pages": pages, "left_off": left_off})


def _shuffled(words: Sequence[str]) -> list[int]:
    """Their places, in an order that the words alone decide, and that leaves none where it was."""
    seed = "\n".join(words).encode(errors="backslashreplace")
    cycle = sorted(range(len(words)), key=lambda place: digest(b"%d %b" % (place, seed)))
    following = dict(zip(cycle, [*cycle[1:], cycle[0]], strict=True))
    return [following[place] for place in range(len(words))]


_KINDS = {"match": _match, "gaps": _gaps, "flip": _flip, "schedule": _schedule}

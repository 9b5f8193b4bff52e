"""Says which item of an old sequence is which of a new one, after edits, moves and copies.

It follows Heckel's diff (1978). An item whose key is unique on both sides is paired wherever it
stands, and becomes an anchor. Twins, which share a key, are told apart by their neighbours and the
anchors around them. A pair is made only if each of the two points to the other alone.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

# Among more twins than this only their surroundings choose, so that the time stays linear.
_MOST_COMPARED = 50

Likeness = Callable[[int, int], float]
"""Of an old and a new item, by their places: 0 if one cannot be the other; the more, the liker."""


class Item(NamedTuple):
    keys: tuple[Hashable, ...]
    """The strictest first. Items that share any but the last are the same but for their places."""
    blocks: tuple[Hashable, ...] = ()
    """What it is part of and moves with, the smallest first: a sentence, then a paragraph."""


def align(old: Sequence[Item], new: Sequence[Item], likeness: Likeness) -> dict[int, int]:
    """By an old item's place, its new one. An item that is gone or in doubt is left out.

    `likeness` is asked only about items that share just their last key.
    """
    pairs: dict[int, int] = {}
    levels = len(old[0].keys) if old and new else 0
    for level in range(levels):
        compare = likeness if level == levels - 1 else lambda i, j: 1
        olds, news = _by_key(old, level, pairs), _by_key(new, level, set(pairs.values()))
        twins = []
        for key, these in olds.items():
            those = news.get(key, [])
            if len(these) * len(those) > 1:
                twins.append((these, those))
            elif those and compare(these[0], those[0]):
                pairs[these[0]] = those[0]
        if twins:
            before = _Surroundings(old, level, {i: i for i in pairs})
            after = _Surroundings(new, level, {j: i for i, j in pairs.items()})
            for these, those in twins:
                pairs |= _told_apart(before.clues(these), after.clues(those), compare)
    return pairs


def _by_key(items: Sequence[Item], level: int, taken: Collection[int]) -> dict[Hashable, list[int]]:
    places = defaultdict(list)
    for place, item in enumerate(items):
        if place not in taken:
            places[item.keys[level]].append(place)
    return places


Clues = Mapping[Hashable, set[int]]
"""By something that is true of a place, such as what stands before it, the twins that have it."""


def _told_apart(old: Clues, new: Clues, likeness: Likeness) -> dict[int, int]:
    forth = _choices(old, new, likeness)
    back = _choices(new, old, lambda j, i: likeness(i, j))
    return {i: j for i, j in forth.items() if back.get(j) == i and likeness(i, j)}


def _choices(own: Clues, other: Clues, likeness: Likeness) -> dict[int, int]:
    """For each twin, the only one of the likest on the other side that fits all of its clues."""
    telling: dict[int, list[Hashable]] = {place: [] for place in set().union(*own.values())}
    for clue, places in own.items():
        if len(places) == 1 and clue in other:  # What twins share cannot tell them apart.
            telling[min(places)].append(clue)
    others: set[int] = set().union(*other.values())

    choices = {}
    for place, clues in telling.items():
        likest = others
        if len(others) <= _MOST_COMPARED:
            scores = {each: likeness(place, each) for each in others}
            best = max(scores.values())
            likest = {each for each in others if scores[each] == best}
        fitting = likest
        for clue in clues:
            if holders := other[clue] & likest:
                fitting = fitting & holders
        if len(fitting) == 1:
            choices[place] = min(fitting)
    return choices


class _Surroundings:
    """What stands around each item of one side. `anchors` names the paired items, by place."""

    def __init__(self, items: Sequence[Item], level: int, anchors: Mapping[int, int]) -> None:
        self._neighbours: list[tuple[Hashable, Hashable]] = []
        for block in _blocks(items, 0):
            runs = [list(run) for _, run in groupby(block, lambda p: items[p].keys[level])]
            befores = [None, *(items[run[-1]].keys[-1] for run in runs)]
            afters = [*(items[run[0]].keys[-1] for run in runs[1:]), None]
            for run, before, after in zip(runs, befores, afters, strict=False):
                self._neighbours += [(before, after)] * len(run)

        # The nearest anchors in the smallest block that has any: those beyond may have moved.
        self._anchors: dict[int, tuple[int, int | None, int | None]] = {}
        for size in reversed(range(whole := len(items[0].blocks) + 1)):
            for block in _blocks(items, size):
                if size == whole - 1 or any(place in anchors for place in block):
                    lefts, rights = _nearest(block, anchors), _nearest(block[::-1], anchors)
                    self._anchors |= {p: (size, lefts[p], rights[p]) for p in block}

    def clues(self, twins: list[int]) -> Clues:
        clues: dict[Hashable, set[int]] = defaultdict(set)
        for (size, left, right), group in groupby(twins, self._anchors.__getitem__):
            between = list(group)
            for rank, place in enumerate(between):
                before, after = self._neighbours[place]
                clues["after", before].add(place)
                clues["before", after].add(place)
                clues["after the anchor", size, left].add(place)
                clues["before the anchor", size, right].add(place)
                clues["between the anchors", size, left, right, rank, len(between)].add(place)
        return clues


def _blocks(items: Sequence[Item], size: int) -> Iterator[list[int]]:
    """The places in each block of that size. Beyond the largest, the whole is one block."""
    for _, places in groupby(range(len(items)), lambda place: items[place].blocks[size:]):
        yield list(places)


def _nearest(places: list[int], anchors: Mapping[int, int]) -> dict[int, int | None]:
    """For each place, the last anchor up to it."""
    last = None
    return {place: (last := anchors.get(place, last)) for place in places}

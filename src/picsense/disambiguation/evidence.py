"""All that speaks for each candidate sense of a usage."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from picsense.disambiguation import prior, reading, words
from picsense.disambiguation.case import Case
from picsense.disambiguation.everyday import Everyday
from picsense.disambiguation.table import UNLISTED, Table
from picsense.protocol import Tools
from picsense.support.vectors import Floats

_PLAIN_WORDS = 12  # The most that a plain sentence has, as the written ones do.


@dataclass(frozen=True)
class Evidence:
    features: dict[str, Floats]
    """A value for each of the answers that are weighed."""
    gates: dict[str, float]
    """What kind of question it is."""


def gather(case: Case, tools: Tools, table: Table, everyday: Everyday) -> Evidence:
    usage, lexicon = case.usage, tools.lexicon
    context = words.Context.of(usage, lexicon)
    read, vectors = reading.features(case, context.length, tools, table, everyday)
    tied = words.features(context, case.senses, vectors, lexicon, table)
    # What can't be known of a sense says nothing in context, and isn't held against it: a
    # glossary's sense is as familiar as the word's most familiar one.
    features = {
        **_filled(prior.features(case, lexicon, table, everyday), np.max),
        **_filled(read | tied, np.mean),
    }
    length, is_everyday = context.length, bool(features["everyday"].any())
    gates = {
        "always": 1,
        "bare": not length,
        "short": length and 1 / length,
        "long": min(length / 20, 1),
        "hint": usage.span is None,
        "foreign": usage.lang != "en",
        "foreign and bare": usage.lang != "en" and not length,
        "everyday": is_everyday,
        "everyday and bare": is_everyday and not length,
        "everyday and plain": is_everyday and bool(usage.span) and 2 <= length <= _PLAIN_WORDS,
        "other encoder": case.tags is None,
        "other lexicon": np.mean(case.rows == UNLISTED),
    }
    return Evidence(features, {name: float(gate) for name, gate in gates.items()})


def _filled(columns: dict[str, ArrayLike], fill: Callable[[Floats], Any]) -> dict[str, Floats]:
    filled = {name: np.array(column, np.float32) for name, column in columns.items()}
    for column in filled.values():
        if (unknown := np.isnan(column)).any():
            column[unknown] = 0 if unknown.all() else fill(column[~unknown])
    return filled

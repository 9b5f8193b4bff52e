"""The candidate senses of a usage, and all that speaks for each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from picsense.disambiguation import prior, reading, words
from picsense.disambiguation.head import Head
from picsense.disambiguation.table import UNLISTED, Table
from picsense.lexicon import Lexicon, Sense, Usage
from picsense.protocol import Tools
from picsense.support.vectors import Floats


@dataclass(frozen=True)
class Evidence:
    features: dict[str, Floats]
    """A value for each sense."""
    gates: dict[str, float]
    """What kind of question it is."""


def candidates(usage: Usage, lexicon: Lexicon) -> list[Sense]:
    """The word's senses. "Sea horse" adds its own, being a kind of no horse."""
    senses = lexicon.senses(usage.word, usage.lang)
    compounds = words.senses_of_whole(usage, lexicon)
    above = words.lineage(compounds, lexicon)
    return senses if any(sense.id in above for sense in senses) else senses + compounds


def gather(usage: Usage, senses: list[Sense], tools: Tools, table: Table, head: Head) -> Evidence:
    lexicon, rows = tools.lexicon, table.rows(senses)
    context = words.Context.of(usage, lexicon)
    read, vectors = reading.features(usage, senses, rows, tools, table, head)
    tied = words.features(context, senses, vectors, lexicon, table)
    # What can't be known of a sense says nothing in context, and isn't held against it: a
    # glossary's sense is as familiar as the word's most familiar one.
    features = {
        **_filled(prior.features(usage, senses, rows, lexicon, table), np.max),
        **_filled(read | tied, np.mean),
    }
    length = context.length
    gates = {
        "always": 1,
        "bare": not length,
        "short": length and 1 / length,
        "hint": usage.span is None,
        "foreign": usage.lang != "en",
        "foreign and bare": usage.lang != "en" and not length,
        "other encoder": not head.reads(tools.text_encoder),
        "other lexicon": np.mean(rows == UNLISTED),
    }
    return Evidence(features, {name: float(gate) for name, gate in gates.items()})


def _filled(columns: dict[str, ArrayLike], fill: Callable[[Floats], Any]) -> dict[str, Floats]:
    filled = {name: np.array(column, np.float32) for name, column in columns.items()}
    for column in filled.values():
        if (unknown := np.isnan(column)).any():
            column[unknown] = 0 if unknown.all() else fill(column[~unknown])
    return filled

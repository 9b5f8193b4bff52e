"""What the text encoder makes of the context, against each sense's vector."""

from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from picsense.disambiguation.head import Head
from picsense.disambiguation.table import UNLISTED, Rows, Table, summary
from picsense.language.text import Span
from picsense.lexicon import Sense, Usage
from picsense.models.roles import SpanEncoder
from picsense.protocol import Tools
from picsense.support.vectors import Floats, unit

_IN_CONTEXT = ("context", "phrase", "part of speech", "category", "sense", "contrast")


def with_word(usage: Usage) -> tuple[str, Span]:
    """A text that has both the word and its context, and the word's place in it."""
    if usage.span:
        return usage.phrase, usage.span
    return f"{usage.word} ({usage.phrase})", (0, len(usage.word))


def without_word(usage: Usage) -> str:
    start, end = usage.span or (0, 0)
    rest = "" if usage.phrase == usage.word else usage.phrase[:start] + usage.phrase[end:]
    return " ".join(rest.split())


def features(
    usage: Usage, senses: list[Sense], rows: Rows, tools: Tools, table: Table, head: Head
) -> tuple[dict[str, ArrayLike], Floats]:
    """The features, and the senses' vectors in the table's space: NaN where there is none."""
    is_ours = head.reads(tools.text_encoder)
    in_table = table.vectors(rows)
    unlisted = rows == UNLISTED

    def embed(texts: list[str]) -> Floats:
        vectors = tools.embed_sentences(texts)
        return table.project(vectors) if is_ours else vectors

    if not is_ours:
        in_table[unlisted] = np.nan
        vectors = embed([summary(sense, tools.lexicon) for sense in senses])
    else:
        vectors = in_table
        if new := [summary(senses[place], tools.lexicon) for place in np.flatnonzero(unlisted)]:
            vectors[unlisted] = embed(new)

    context = without_word(usage)
    word, *others = embed([usage.word, context] if context else [usage.word])
    columns: dict[str, ArrayLike] = dict.fromkeys(_IN_CONTEXT, np.zeros(len(senses)))
    columns["word"] = vectors @ word
    if not context:
        return columns, in_table

    def beyond_word(vectors: Floats) -> Floats:
        """Or else the sense that is most like the word itself would win in any context."""
        return unit(vectors - np.multiply.outer(vectors @ word, word))

    if is_ours:
        phrase, outputs = np.split(_read(usage, tools, table, head), [len(word)])
        guess = head.guess(outputs)
        pos = np.array([guess.pos.get(sense.pos, np.nan) for sense in senses])
        category = np.array([guess.category.get(sense.category, np.nan) for sense in senses])
        columns["part of speech"] = pos
        columns["category"] = category - pos
        columns["sense"] = vectors @ unit(guess.sense)
        columns["contrast"] = vectors @ guess.contrast
    else:
        [phrase] = embed([with_word(usage)[0]])
    columns["context"] = beyond_word(vectors) @ beyond_word(others[0])
    columns["phrase"] = beyond_word(vectors) @ beyond_word(phrase)
    return columns, in_table


def _read(usage: Usage, tools: Tools, table: Table, head: Head) -> Floats:
    """The phrase's vector and the head's outputs, from one pass of the encoder."""
    phrase, span = with_word(usage)

    def compute() -> Floats:
        states = cast(SpanEncoder, tools.text_encoder).embed_span(phrase, span)
        both = [table.project(states[-len(table.centre) :]), head.outputs(states)]
        return np.concatenate(both, dtype=np.float64).round(4)  # Fewer digits to store.

    return tools.remember(f"{head.version} {span} {phrase}", compute)

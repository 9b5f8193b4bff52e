"""What the tagger and the text encoder make of the context, against each sense's vector."""

import numpy as np
from numpy.typing import ArrayLike

from picsense.disambiguation.case import Case
from picsense.disambiguation.everyday import Everyday
from picsense.disambiguation.table import UNLISTED, Table, summary
from picsense.lexicon import Usage
from picsense.protocol import Tools
from picsense.support.vectors import Floats, unit

_FEW_WORDS = 3


def without_word(usage: Usage) -> str:
    start, end = usage.span or (0, 0)
    rest = "" if usage.phrase == usage.word else usage.phrase[:start] + usage.phrase[end:]
    return " ".join(rest.split())


def context_text(usage: Usage, length: int) -> str:
    """A sentence is embedded whole, once for all its words.

    Among a few words the target would outweigh the rest, so there it is left out.
    """
    return usage.phrase if length > _FEW_WORDS else without_word(usage)


def features(
    case: Case, length: int, tools: Tools, table: Table, everyday: Everyday
) -> tuple[dict[str, ArrayLike], Floats]:
    """The features, and the senses' vectors in the table's space: NaN where there is none.

    `length` is the number of the context's words.
    """
    usage, senses, tags = case.usage, case.senses, case.tags
    is_ours = table.projects(tools.text_encoder)
    in_table = table.vectors(case.rows)
    unlisted = case.rows == UNLISTED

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

    names = "word", "context", "sentence", "part of speech", "category", "sense", "prototype"
    columns: dict[str, ArrayLike] = dict.fromkeys(names, np.zeros(len(senses)))
    # Of the senses that the taggers were taught, the encoder adds too little for its memory.
    if not tags or unlisted.any():
        context = context_text(usage, length)
        word, *others = embed([case.form, context] if context else [case.form])
        columns["word"] = vectors @ word
        if context:
            is_whole = usage.span is not None and context == usage.phrase
            fit = _beyond(word, vectors) @ _beyond(word, others[0])
            columns["sentence" if is_whole else "context"] = fit
    if tags:
        columns["part of speech"] = [tags.word_class.get(each.pos, np.nan) for each in senses]
        columns["category"] = [tags.category.get(each.category, np.nan) for each in senses]
        columns["sense"] = vectors @ tags.sense
        likeness = everyday.likeness(tags.sense, case.entries)
        columns["prototype"] = [likeness.get(row, np.nan) for row in case.rows.tolist()]
    return columns, in_table


def _beyond(word: Floats, vectors: Floats) -> Floats:
    """Or else the sense that is most like the word itself would win in any context."""
    return unit(vectors - np.multiply.outer(vectors @ word, word))

"""What tells apart a set's symbols that have the same keyword, other than their senses."""

from collections.abc import Mapping, Sequence
from math import log

from picsense.language import text
from picsense.matching.evidence import Features
from picsense.protocol import Question
from picsense.symbols.labels import Keyword, Symbol


def features(
    symbol: Symbol, rank: int, keywords: Sequence[Keyword], question: Question, hint: set[str]
) -> Features:
    """`keywords` are those of the symbol's that are the word, and `rank` is the first one's."""
    is_small = question.word in text.function_words(question.lang)
    topics = (word for topic in symbol.topics for word in text.tokens(topic))
    return {
        **symbol.traits,
        "sensitive": symbol.is_sensitive,
        "has no senses": not symbol.senses,
        "the hint is its topic": bool(hint) and not hint.isdisjoint(topics),
        "log rank of the keyword": log(1 + rank),
        "an acronym": any(len(each.words) > 1 and each.words.isupper() for each in keywords),
        "a small word's namesake": is_small
        and not any(each.is_function_word or "v" in each.pos for each in keywords),
    }


def usual(fitting: Sequence[int], symbols: Mapping[int, Symbol]) -> int:
    """The earliest of these places that is a twin of the first, which is the best.

    Twins list slightly different senses, so the best of them changes from one sentence to the next,
    and a reader would take it for a new word.
    """
    best = set(symbols[fitting[0]].senses)
    senses = {place: set(symbols[place].senses) for place in fitting}
    return min(place for place, own in senses.items() if own & best or own == best)

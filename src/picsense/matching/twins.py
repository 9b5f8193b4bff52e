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


def usual(best: int, ranks: Mapping[int, int], symbols: Mapping[int, Symbol]) -> int:
    """The place of the symbol that stands for `best` and its twins, whatever the sentence.

    `ranks` has the keyword's rank in each symbol that fits. Twins list slightly different senses,
    so the best of them changes from one sentence to the next, and a reader would see a new word.
    """
    own = set(symbols[best].senses)

    def is_twin(place: int) -> bool:
        return not own.isdisjoint(symbols[place].senses) or not (own or symbols[place].senses)

    def preference(place: int) -> tuple[int, ...]:
        symbol = symbols[place]
        return symbol.is_sensitive, ranks[place], "core vocabulary" not in symbol.traits, place

    return min(filter(is_twin, ranks), key=preference) if best in ranks else best

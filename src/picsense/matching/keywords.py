"""Which of a symbol's keywords bear on a question, and the features that they give a link."""

from functools import cache, cached_property
from itertools import product
from math import exp
from typing import NamedTuple

from picsense.language import inflection, text
from picsense.matching.constants import LIKELY
from picsense.matching.context import Context
from picsense.matching.evidence import Features, Link
from picsense.matching.wording import Relation, Wording, joined
from picsense.symbols.labels import Keyword, Symbol

# The features that have a weight of their own for each kind of link.
_BY_KIND = (
    "alike",
    "very alike",
    "less alike",
    "needs an object",
    "its object",
    "is translated so",
)
_MOST_OF_IT = ("with its hint", "all that it says", "its head", "its verb")
_TELLING = ("the word", "with its hint", "all that it says", "as written", "its head")


class Hit(NamedTuple):
    """A keyword of a symbol, and how it stands to the question."""

    keyword: Keyword
    relation: Relation
    rank: int
    """Its place among the symbol's keywords, from 0."""

    @property
    def is_own(self) -> bool:
        """Whether the question has the whole keyword, as its word or as a set phrase."""
        return bool(self.relation.is_whole or self.relation.as_noun or self.relation.as_verb)

    @property
    def says_it(self) -> bool:
        """Whether the keyword is the word, most of it, or the word with its neighbours."""
        return self.is_own or any(map(self.relation.features.get, _MOST_OF_IT))


class Keywords:
    def __init__(self, context: Context) -> None:
        self._context, self._question = context, context.question
        self.wording = Wording(self._question, context.tools.lexicon, lemmas=self._verbs())
        self._relation = cache(self.wording.relation)
        self.hits = cache(self._hits)
        """A symbol's keywords that bear on the question."""

    def has_the_word(self, symbol: Symbol) -> bool:
        return any(each.relation.is_whole for each in self.hits(symbol))

    def as_function_word(self, symbol: Symbol) -> list[Hit]:
        """The hits that serve the word where it has no sense."""
        question, gates = self._question, self._context.gates
        is_stated = not (gates["bare"] or gates["hint"] or question.asks)
        if is_stated and question.word in text.kind(question.lang, "conjunctions"):
            return []  # A symbol for "when" asks a question, which "when I am cross" does not.
        # A set that does not mark its auxiliaries still says that they are verbs.
        wants_verb = gates["bare"] and self._context.readings.no_sense >= LIKELY
        found = []
        for hit in self.hits(symbol):
            is_verb = "v" in hit.keyword.pos
            if (
                hit.keyword.is_function_word
                or hit.relation.as_verb
                or (is_verb and not question.is_name)
            ):
                marked = hit.keyword._replace(is_function_word=True)
                found.append(hit._replace(keyword=marked) if is_verb and wants_verb else hit)
        return found

    def of_translation(self, symbol: Symbol) -> Features:
        """Empty unless one of its English keywords is the user's translation."""
        translations, keywords = self._context.translations, symbol.keywords.get("en", ())
        for (number, keyword), each in product(enumerate(keywords), translations):
            if each.may_bear(keyword.words) and each.relation(keyword.words).is_whole:
                return {"the translation": 1, "the translation is its main one": number == 0}
        return {}

    def of_name(self, symbol: Symbol) -> Features:
        """Whether the set's own name for it is the word, which is how its users know it."""
        lang, size = self._question.lang, {"words in its name": symbol.name.count(" ")}
        if lang == "en":
            return size | {"is called so": joined(symbol.name) in self._spellings}
        return size | {
            "is translated so": joined(symbol.other_names.get(lang, "")) in self._spellings
        }

    @cached_property
    def hint(self) -> set[str]:
        """The forms of its content words, if it is in English as a set's topics are."""
        if not self._context.gates["hint"] or self._question.lang != "en":
            return set()
        return self.wording.nearby - self.wording.keys - text.function_words("en")

    def _hits(self, symbol: Symbol) -> list[Hit]:
        hits = (
            Hit(keyword, self._relation(form), number)
            for number, keyword in enumerate(symbol.keywords.get(self._question.lang, ()))
            for form in (keyword.words, keyword.plural)
            if form and self.wording.may_bear(form)
        )
        return [each for each in hits if each.relation.features]

    def _verbs(self) -> set[str]:
        """The verbs that the context takes it for a form of, though it is a lemma too: "lance"."""
        lang, chances = self._question.lang, self._context.readings.chances.items()
        likely = (s for s, chance in chances if s.pos == "v" and exp(chance) >= LIKELY)
        lemmas = {text.lemma_key(lemma, lang) for sense in likely for lemma in sense.local_lemmas}
        return lemmas and lemmas.intersection(inflection.verbs(self._question.word, lang))

    @cached_property
    def _spellings(self) -> set[str]:
        words = text.tokens(self._question.word)
        return {joined("".join(words)), joined("".join(words[::-1]))} - {""}


def worded(link: Link, hits: list[Hit], pos: str | None, kind: str) -> Link:
    """The link with the features of the keyword that says most. Each `kind` has its own weights."""

    def telling(hit: Hit) -> tuple[float, ...]:
        span, features = hit.relation.span(pos), hit.relation.features
        return (span[1] - span[0] if span else 0, *(features.get(name, 0) for name in _TELLING))

    features: Features = {}
    keyword, span = "", None
    if hits:
        best = max(hits, key=telling)
        keyword, span = best.keyword.words, best.relation.span(pos)
        features = {"set phrase": 1} if span else dict(best.relation.features)
        features["main keyword"] = best.rank == 0 and (best.relation.is_whole or bool(span))
        features["function word"] = best.keyword.is_function_word and best.relation.is_whole
    own = {name: link.features[name] for name in _BY_KIND if name in link.features}
    by_kind = {f"{kind}: {name}": value for name, value in (features | own).items()}
    return link._replace(features=link.features | by_kind | {kind: 1}, keyword=keyword, span=span)

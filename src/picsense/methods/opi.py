"""OPI PIB (Grębowiec, SemEval-2023): extend the context with a definition, then rank.

The steps are those of the paper's section 3.1. docs/methods.md lists what it leaves open.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache

from picsense.language import text
from picsense.lexicon import Lexicon, Sense, context_words
from picsense.protocol import Candidates, Method, Question, Scorer, Scores, Tools

CLASS_BONUS = 1000
_RELATIONS = ("hypernym", "hyponym", "meronym", "holonym")
_LONGEST_TERM = 4  # words


@dataclass(frozen=True)
class Definition:
    sense: Sense
    occurrences: int
    route: str


def prepare(question: Question, tools: Tools) -> Scorer:
    classifies = tools.classifier() is not None
    found = definitions(question, tools.lexicon)

    def score(candidates: Candidates) -> Scores:
        counted = found
        if classifies and found and found[0].route == "definitions":
            counted = with_class_bonus(found, tools.classify(candidates), tools.lexicon)
        best = max(counted, key=lambda definition: definition.occurrences, default=None)
        context = f"{question.phrase}, {best.sense.gloss}" if best else question.phrase

        # Section 3.2. The ranker takes the softmax.
        logits = tools.logit_scale * candidates.similarity(tools.embed_texts([context]))[0]
        details = {
            "route": best.route if best else "none",
            "context": context,
            "occurrences": {each.sense.id: each.occurrences for each in counted},
        }
        return Scores(logits, best.sense if best else None, details=details)

    return score


def definitions(question: Question, lexicon: Lexicon) -> list[Definition]:
    """Steps 1 to 3, which need no pictures."""
    if question.sense:
        return [Definition(question.sense, 0, "none")]
    target, lang = question.word, question.lang
    context = context_words(target, question.phrase, lang, lexicon)

    # Step 1: the two words together, in either order, are in the wordnet.
    for words in ([target, *context], [*context, target]) if context else ():
        if senses := _entry(" ".join(words), lang, lexicon):
            return [Definition(senses[0], 0, "full-phrase")]

    context = text.content_words(context, lang)
    # Step 2: the context word and its related terms, in the definitions of the target.
    counted = _count(context, [target], lang, lexicon)
    # Step 3: the target and its related terms, in the definitions of the context word.
    counted += _count([target], context, lang, lexicon)
    return [definition for definition in counted if definition.occurrences > 0]


def with_class_bonus(
    counted: list[Definition], classes: Iterable[Iterable[str]], lexicon: Lexicon
) -> list[Definition]:
    """Step 4: a definition whose text or related terms hold a candidate's class gains 1000."""
    names = {_lemmatised(name, lexicon) for names in classes for name in names}
    return [
        Definition(each.sense, each.occurrences + CLASS_BONUS, "image-class")
        if names & _related_terms(each.sense, lexicon) or _occurrences(names, each.sense, lexicon)
        else each
        for each in counted
    ]


def _entry(phrase: str, lang: str, lexicon: Lexicon) -> list[Sense]:
    """As written, or with its last word inflected. "Rain bow" is not the entry "rainbow"."""
    start = text.lemma_key(phrase, lang).split()[:-1]
    is_entry = any(form.split()[:-1] == start for form in lexicon.base_forms(phrase, lang))
    return lexicon.senses(phrase, lang) if is_entry else []


def _count(words: list[str], defined: list[str], lang: str, lexicon: Lexicon) -> list[Definition]:
    terms = {_lemmatised(word, lexicon) for word in words}
    for word in words:
        terms.update(*(_related_terms(sense, lexicon) for sense in lexicon.senses(word, lang)))
    return [
        Definition(sense, _occurrences(terms, sense, lexicon), "definitions")
        for word in defined
        for sense in lexicon.senses(word, lang)
    ]


def _related_terms(sense: Sense, lexicon: Lexicon) -> set[str]:
    relatives = [sense, *lexicon.related(sense, *_RELATIONS)]
    return {_lemmatised(lemma, lexicon) for each in relatives for lemma in each.english_lemmas}


def _occurrences(terms: Collection[str], sense: Sense, lexicon: Lexicon) -> int:
    words = _lemmatised(sense.gloss, lexicon).split()
    return sum(
        " ".join(words[start:end]) in terms
        for start in range(len(words))
        for end in range(start + 1, min(start + _LONGEST_TERM, len(words)) + 1)
    )


@lru_cache(200_000)
def _lemmatised(phrase: str, lexicon: Lexicon) -> str:
    return " ".join(_lemma(word, lexicon) for word in text.tokens(phrase))


@lru_cache(200_000)
def _lemma(word: str, lexicon: Lexicon) -> str:
    """With no tagger, a word that can be a noun is taken as its commonest noun: "roses" is rose,
    and "rose" is not rise. Any other loses as little as it can: "taped" is tape, and not tap.
    """
    forms = lexicon.base_forms(word)
    if word in text.function_words("en") or forms in ([], [word]):
        return word
    nouns: Counter[str] = Counter()
    for sense in lexicon.senses(word):
        for form in forms:
            if sense.pos == "n" and form in map(text.lemma_key, sense.english_lemmas):
                nouns[form] += 1 + sense.count
    if nouns:
        return nouns.most_common(1)[0][0]
    return max((form for form in forms if form != word), key=len)


METHOD = Method(
    "opi",
    prepare,
    ("lexicon", "classifier"),
    defaults={"lexicon": "oewn"},
    paper={
        "model": "laion/CLIP-ViT-H-14-laion2B-s32B-b79K",
        "classifier": "microsoft/beit-base-patch16-224-pt22k-ft22k",
    },
)

"""Finds the words of a phrase that describe the target, such as its adjectives."""

from collections import Counter
from itertools import dropwhile, pairwise

from picsense.language import LANGUAGES, text
from picsense.language.text import Span
from picsense.lexicon.senses import Lexicon
from picsense.lexicon.usage import Usage
from picsense.lexicon.words import word_spans

_LONGEST_PHRASE = 3  # Words, less determiners. More than that is taken for a sentence.
_LONGEST_COMPOUND = 2  # Words besides its head.


def description(usage: Usage, lexicon: Lexicon) -> str:
    """The target's noun phrase, less determiners and numbers, with the word as it was given.

    "I gave the horse two big red apples" gives "big red apple". A short phrase with no verb,
    such as "frame of a painting", is kept whole. In doubt, a word is left out.
    """
    if usage.span is None or usage.phrase == usage.word:
        return usage.word
    phrase, lang, (start, end) = usage.phrase, usage.lang, usage.span
    before = word_spans(phrase[:start], lang, lexicon)
    after = [(end + a, end + b) for a, b in word_spans(phrase[end:], lang, lexicon)]
    reader = _Reader(usage, lexicon)
    if kept := reader.noun_phrase(before, usage.span, after):
        return phrase[kept[0] : start] + usage.word + phrase[end : kept[1]]
    if usage.pos == "v":
        return usage.word

    leads = LANGUAGES[lang].adjectives == "before"
    first, _ = reader.extended(usage.span, before[::-1], is_head_side=leads)
    last = end
    if not leads:
        _, last = reader.extended(usage.span, after, is_head_side=True)
        # A few lead, as in "un gros champignon". But one after a noun belongs to that noun.
        previous = [span for span in before if span[0] < first][-1:]
        first = first if all(map(reader.is_determiner, previous)) else start
    return phrase[first:start] + usage.word + phrase[end:last]


class _Reader:
    """Judges the words of one phrase, each given by its span."""

    def __init__(self, usage: Usage, lexicon: Lexicon) -> None:
        self._phrase, self._lang, self._lexicon = usage.phrase, usage.lang, lexicon
        self._record, self._key = LANGUAGES[usage.lang], text.lemma_key(usage.word, usage.lang)

    def is_determiner(self, span: Span) -> bool:
        is_listed = self._is_in(span, f"{self._record.articles} {self._record.determiners}")
        return is_listed or self._word(span).isdigit()

    def noun_phrase(self, before: list[Span], target: Span, after: list[Span]) -> Span | None:
        """The phrase's span less leading determiners, if it is one short noun phrase; or None."""
        record = self._record
        others = [span for span in before + after if not self._is_ending(span, target)]
        content = [span for span in others if self._is_content(span)]
        clause_words = f"{record.clause_words} {record.conjunctions}"
        is_long = sum(not self.is_determiner(span) for span in others) >= _LONGEST_PHRASE
        if is_long or any(self._is_in(span, clause_words) for span in others):
            return None
        words = list(dropwhile(self.is_determiner, [*before, target, *after])) or [target]
        # "rubber for erasing" and "frame of a painting" are one thing. "A cat on the mat" is two.
        if any(map(self.is_determiner, others)):
            for previous, span in pairwise(words):
                is_genitive = self._is_in(span, record.genitive)
                if self._is_in(span, record.prepositions) and not is_genitive:
                    return None
                is_tied = is_genitive or self._is_in(previous, record.genitive)
                if self.is_determiner(span) and not is_tied:
                    return None
        if self._may_have_verb(content, target):
            return None
        first = next((span for span in words if self._is_content(span)), target)
        return _union(first, target)[0], words[-1][1]

    def _may_have_verb(self, others: list[Span], target: Span) -> bool:
        """Whether the words may be a clause. A verb can look like a noun: "bears fish salmon"."""
        kinds = [pos for span in others if (pos := self._pos(span)) != "a"]
        is_as_given = self._word(target) == self._key
        if kinds in ([], ["n"]) or (len(others) == 1 and is_as_given):
            return False
        words = [self._word(span) for span in others]
        are_lemmas = all(self._lexicon.base_forms(word, self._lang) == [word] for word in words)
        return not (is_as_given and are_lemmas and {*kinds} == {"n"})

    def extended(self, target: Span, outwards: list[Span], is_head_side: bool) -> Span:
        """The target's span, widened on one side by a compound that it heads, then adjectives."""
        taken = 0
        for length, span in enumerate(outwards[: _LONGEST_COMPOUND * is_head_side], 1):
            whole = self._word(_union(target, span))
            if self._is_content(span) and self._is_compound(whole):
                taken = length
        found = _union(target, outwards[taken - 1]) if taken else target
        for span in outwards[taken:]:
            gap = self._phrase[min(found[1], span[1]) : max(found[0], span[0])]
            if gap.strip(" -\u200c") or not self._is_content(span) or self._pos(span) != "a":
                break
            found = _union(found, span)
        return found

    def _is_compound(self, words: str) -> bool:
        """Whether these words are a listed noun with this spacing: "rain bow" is not."""
        forms = self._lexicon.base_forms(words, self._lang)
        is_listed = any(form.count(" ") == words.count(" ") for form in forms)
        return is_listed and self._pos_of(words) == "n"

    def _pos(self, span: Span) -> str | None:
        word, lexicon = self._word(span), self._lexicon
        pos = self._pos_of(word)
        # A wordnet may list a verb under an adjective too, as the Russian for "be afraid".
        if pos == "a" and word not in lexicon.base_forms(word, self._lang):
            return "v" if any(s.pos == "v" for s in lexicon.senses(word, self._lang)) else pos
        return pos

    def _pos_of(self, word: str) -> str | None:
        """The part of speech that it has most often."""
        counts: Counter[str] = Counter()
        for sense in self._lexicon.senses(word, self._lang):
            counts[sense.pos] += sense.count + 1
        return max(counts, key=counts.__getitem__, default=None)

    def _is_ending(self, span: Span, target: Span) -> bool:
        """Whether a span is the target's Persian suffix, after a zero-width non-joiner."""
        return self._phrase[target[1] : span[0]] == "\u200c"

    def _is_content(self, span: Span) -> bool:
        word = self._word(span)
        return word not in text.function_words(self._lang) and not word.isdigit()

    def _is_in(self, span: Span, words: str) -> bool:
        return self._word(span) in text.listed(words, self._lang)

    def _word(self, span: Span) -> str:
        return text.lemma_key(self._phrase[span[0] : span[1]], self._lang)


def _union(one: Span, other: Span) -> Span:
    return min(one[0], other[0]), max(one[1], other[1])

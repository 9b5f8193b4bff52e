"""A sentence's words: where they stand, and the question that each asks."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from picsense.language import LANGUAGES, text
from picsense.language.text import Span
from picsense.lexicon import Lexicon, word_spans
from picsense.lexicon.usage import capital_stands_out
from picsense.protocol import Question

_JOIN = re.compile(r"['’_\u2010\u200c-]|(?<=\d)[:,/]\d")


@dataclass(frozen=True)
class Word:
    span: Span
    """In the sentence, without punctuation, an elided article or a possessive's ending."""
    key: str
    is_function_word: bool
    """By the language's list. The sense model may know better."""
    has_capital: bool
    """One that no start of a sentence calls for: a name's, or a German noun's."""
    is_name: bool
    ends_clause: bool
    """Whether punctuation or nothing follows."""


class Words:
    """The words of a sentence, and their places in its normalised form, which questions have."""

    def __init__(
        self, sentence: str, lang: str, lexicon: Lexicon, names: Collection[str] = ()
    ) -> None:
        """`names` are known to be such, though they begin the sentence."""
        self.sentence, self.names, self._lang = sentence, names, lang
        self.each = _words(sentence, lang, lexicon, names)
        # Normalising changes lengths, so each word and each gap is done by itself.
        cuts = [end for word in self.each for end in word.span]
        pieces = [
            text.normalise(f"x{sentence[start:end]}x", lang)[1:-1] for start, end in pairwise(cuts)
        ]
        ends = [0, *accumulate(map(len, pieces))]
        self._phrase, self._spans = "".join(pieces), list(zip(ends[::2], ends[1::2], strict=False))

    def question(self, first: int, end: int, word: str = "") -> Question:
        """For the words from `first` up to `end`. `word` is their lemma, if it is not them."""
        span, own = (self._spans[first][0], self._spans[end - 1][1]), self.each[first]
        start, stop = text.window(self._phrase, span)
        word = word or self._phrase[slice(*span)]
        is_noun = own.has_capital and not own.is_name and not own.is_function_word
        return Question(
            word,
            self._phrase[start:stop],
            self._lang,
            (span[0] - start, span[1] - start),
            "n" if is_noun else None,
            own.is_name,
            asks="?" in self.sentence,
            is_example=True,
            only_things=True,
        )

    def name_question(self, first: int, end: int) -> Question:
        """The same, for words that are taken to be a name."""
        return replace(self.question(first, end), pos=None, is_name=True, set_phrases=False)

    def question_without(self, first: int, end: int, left_out: int) -> Question:
        """As if the sentence lacked one of those words."""
        whole, (start, stop) = self.question(first, end), self._spans[left_out]
        assert whole.span
        cut = whole.span[0] + start - self._spans[first][0] - 1  # With the space before it.
        size = stop - start + 1
        phrase, span = (
            whole.phrase[:cut] + whole.phrase[cut + size :],
            (whole.span[0], whole.span[1] - size),
        )
        return replace(
            whole, word=phrase[slice(*span)], phrase=phrase, span=span, set_phrases=False
        )

    def is_capitalised(self, place: int) -> bool:
        return self.sentence[self.each[place].span[0]].isupper()

    def follows_an_article(self, place: int) -> bool:
        previous = self.each[max(place - 1, 0) : place]
        return any(word.key in text.kind(self._lang, "articles") for word in previous)

    def opens_question(self, place: int) -> bool:
        """As the verb of "Will Sam come?" does, and not the name of "Will, are you there?"."""
        word, following = self.each[place], self.each[place + 1 : place + 2]
        if place or word.ends_clause or "?" not in self.sentence:
            return False
        is_next = self.sentence[word.span[1]].isspace()
        is_listed = following[0].key in text.kind(self._lang, "conjunctions")
        return word.key in text.kind(self._lang, "modals") and is_next and not is_listed

    def within(self, first: int, question: Question, span: Span) -> range:
        """The places of the words in a span of the phrase of a question about word `first`."""
        assert question.span
        start, end = (self._spans[first][0] - question.span[0] + each for each in span)
        places = [p for p, own in enumerate(self._spans) if own[0] < end and start < own[1]]
        return range(places[0], places[-1] + 1)


def _words(sentence: str, lang: str, lexicon: Lexicon, names: Collection[str]) -> list[Word]:
    spans, words = _spans(sentence, lang, lexicon), list[Word]()
    for span, (following, _) in zip(spans, [*spans[1:], (0, 0)], strict=False):
        ends_clause = bool(sentence[span[1] : following].strip()) or not following
        span = _core(sentence, span, lang)
        written = sentence[slice(*span)]
        key = text.lemma_key(written, lang)
        is_small = key in text.function_words(lang)
        has_capital = capital_stands_out(sentence, span, lang) or (
            key in names and written.istitle()
        )
        # A capital makes a name of "Will", and not of "I" or "The".
        may_be_a_name = not is_small or (key in text.kind(lang, "modals") and bool(words))
        may_be_a_name &= written[1:2] != "-" or not written[1:].islower()  # "T-shirt"
        is_name = has_capital and may_be_a_name and not LANGUAGES[lang].capitalises_nouns
        words.append(Word(span, key, is_small, has_capital, is_name, ends_clause))
    return words


def _spans(sentence: str, lang: str, lexicon: Lexicon) -> list[Span]:
    """ "Sam's", "T-shirt" and "12:30" are one word each. A sign, such as a bullet, is none."""
    spaced = re.sub("[，！？：；（）…*#~]", " ", sentence)
    spans: list[Span] = []
    for start, end in word_spans(spaced, lang, lexicon):
        if spans and _JOIN.match(sentence, spans[-1][1]) and spans[-1][1] + 1 == start:
            spans[-1] = spans[-1][0], end
        elif any(map(str.isalnum, sentence[start:end])):
            spans.append((start, end))
    return spans


def _core(sentence: str, span: Span, lang: str) -> Span:
    """Of "l'ancora", "Sam's" or "I'm", the part that matters most. "Don't" stays whole."""
    if text.lemma_key(sentence[slice(*span)], lang) in text.kind(lang, "modals"):
        return span
    parts = [each.span() for each in re.compile("[^'’]+").finditer(sentence, *span)]

    def is_small(part: Span) -> bool:
        key = text.lemma_key(sentence[slice(*part)], lang)
        return key in text.function_words(lang) or (len(key) == 1 and part != parts[0])

    elides = "'" in LANGUAGES[lang].articles  # Then the whole word is the last: "qu'elle".
    content = [part for part in parts if not is_small(part)] or [parts[-1 if elides else 0]]
    return content[0][0], content[-1][1]

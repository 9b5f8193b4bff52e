"""Which sense does the context mean? The ways to read a question, and a text for each."""

import re
from dataclasses import dataclass, replace

import numpy as np
from more_itertools import consume

from picsense.disambiguation import weigh
from picsense.disambiguation.prior import THINGS
from picsense.language.text import normalise
from picsense.lexicon import Lexicon, Sense, Usage, description, read_usage, translated
from picsense.matching import model
from picsense.protocol import Question, Tools
from picsense.support.parallel import thread_map
from picsense.support.vectors import Floats

# Each sense costs a pass of the text tower, so those far less likely than the first are left out.
# A few stay even so, as what a picture must not show.
MAX_SENSES, _AT_LEAST = 8, 3
_FAR_LESS, _RULED_OUT = 6, -50  # In log odds.


@dataclass(frozen=True)
class Reading:
    sense: Sense | None
    """None for a sense that the lexicon lacks."""
    text: str
    """What the encoder looks for."""
    cues: dict[str, float]

    @property
    def is_ruled_out(self) -> bool:
        """The user has settled on another sense."""
        return self.cues.get("context") == _RULED_OUT

    @property
    def is_meaning(self) -> bool:
        return self.sense is not None and _in_users_words(self.sense)


@dataclass(frozen=True)
class Readings:
    word: str
    phrase: str
    """The text of the word with what describes it. The context's other things are not in it."""
    each: list[Reading]

    @classmethod
    def of(
        cls, question: Question, tools: Tools, w: model.Numbers, most: int = MAX_SENSES
    ) -> "Readings":
        word, lexicon = question.word, tools.lexicon
        # The word is wanted in any case, so its encoder can load while the senses are weighed.
        ahead = thread_map(tools.embed_texts, [[word]], 1)
        chances, meant = _likely_senses(question, tools)
        cues = {
            sense: {"context": chance, "thing": sense.category in THINGS}
            for sense, chance in chances
        }
        odds = {
            sense: sum(w[name] * value for name, value in cues[sense].items()) for sense in cues
        }
        senses = sorted(odds, key=lambda sense: (sense.id not in meant, -odds[sense]))[:most]
        senses[_AT_LEAST:] = [
            s for s in senses[_AT_LEAST:] if odds[s] > odds[senses[0]] - _FAR_LESS
        ]
        each = [
            Reading(
                sense,
                # A description that names the word is like the pictures of all its senses.
                describe(sense, word, lexicon, named=len(senses) == 1),
                cues[sense] | ({"context": _RULED_OUT} if meant and sense.id not in meant else {}),
            )
            for sense in senses
        ]
        is_settled = bool(meant) or any(reading.is_meaning for reading in each)

        described = word if question.sense else description(question, lexicon)
        if question.translation and not is_settled:
            described += f", {question.translation}"
        phrase = word if described == word else f"a photo of {described}"
        if not is_settled:
            unlisted = {
                "unlisted": 1.0,
                "unlisted abroad": question.lang != "en",
                # Its text is then the bare word, which takes no notice of the context.
                "unlisted in context": phrase == word != question.phrase,
            }
            each.append(Reading(None, phrase, unlisted))
        consume(ahead)
        return cls(word, phrase, each).compared(tools)

    def compared(self, tools: Tools) -> "Readings":
        """With one more cue: how like each sense is to what the phrase adds to the word."""
        listed = [reading for reading in self.each if reading.sense]
        if self.phrase == self.word or len(listed) < 2:
            return self
        vectors = tools.embed_texts([self.word, self.phrase, *(each.text for each in listed)])
        likeness = 10 * vectors[2:] @ (vectors[1] - vectors[0])
        listed = [
            replace(reading, cues=reading.cues | {"likeness": value})
            for reading, value in zip(listed, (likeness - likeness.mean()).tolist(), strict=True)
        ]
        return replace(self, each=listed + self.each[len(listed) :])

    @property
    def cues(self) -> Floats:
        rows = [[reading.cues.get(name, 0) for name in model.CUES] for reading in self.each]
        return np.array(rows, np.float32)


def _likely_senses(question: Question, tools: Tools) -> tuple[list[tuple[Sense, float]], set[str]]:
    """Each sense with log P(sense | context), and the ids that the user has narrowed them to."""

    def chances(usage: Usage) -> list[tuple[Sense, float]]:
        senses, log_chances = weigh(usage, tools)
        return list(zip(senses, log_chances.tolist(), strict=True))

    if named := question.sense:
        # The user's own words may mean any listed sense. An id may be another wordnet's.
        others = [] if _in_users_words(named) else chances(question)
        return [(named, 0), *((s, c) for s, c in others if s.gloss != named.gloss)], {named.id}
    found, lexicon = chances(question), tools.lexicon
    if not question.translation:
        return found, set()

    shared = translated(question.translation, question.lang, lexicon, [s.id for s, _ in found])
    if shared:
        return found, set(shared)
    # The wordnet lacks the link. An English translation has senses of its own to choose from.
    first = next(filter(normalise, re.split("[,;/]", question.translation)), question.translation)
    if question.lang != "en":
        english = replace(read_usage(first, "", "en", lexicon), phrase=question.phrase, span=None)
        if own := chances(english):
            return own, {sense.id for sense, _ in own}
    return chances(replace(question, phrase=question.translation, span=None)), set()


def describe(sense: Sense, word: str, lexicon: Lexicon, named: bool = True) -> str:
    """Such as "a photo of bat, chiropteran, placental, mammal, nocturnal mouselike mammal…"."""
    if _in_users_words(sense):
        return f"{word}, {sense.gloss}"
    forms = {word, *lexicon.base_forms(word)}
    lemmas = [lemma for lemma in sense.english_lemmas if named or normalise(lemma) not in forms]
    parents = lexicon.related(sense, "hypernym")[:1]
    parents += [above for parent in parents for above in lexicon.related(parent, "hypernym")[:1]]
    names = [*lemmas[:3], *(name for parent in parents for name in parent.english_lemmas[:1])]
    gloss = re.sub(r"\(.*?\)", "", sense.gloss).partition(";")[0].strip() or sense.gloss
    return f"a photo of {', '.join([*names, gloss])}"


def _in_users_words(sense: Sense) -> bool:
    return sense.id.startswith(("user:", "glossary:"))

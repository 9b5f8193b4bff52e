"""The texts that the encoder compares with the pictures: one for each likely sense."""

import re
from dataclasses import dataclass, replace

import numpy as np

from picsense.disambiguation.prior import THINGS
from picsense.language import text
from picsense.lexicon import Lexicon, Sense, description
from picsense.matching import model
from picsense.matching.constants import (
    FAR_LESS_LIKELY,
    FEWEST_SENSES,
    IN_A_SENTENCE,
    MOST_SENSES,
    UNLIKELY_SENSE,
)
from picsense.matching.readings import Readings, in_users_words
from picsense.protocol import Question, Tools
from picsense.support.vectors import Floats

_RULED_OUT = -50  # A log-probability that stands for none, and keeps sums finite.


@dataclass(frozen=True)
class Prompt:
    sense: Sense | None
    """None for a sense that the lexicon lacks."""
    text: str
    cues: dict[str, float]
    """What is known of the sense before any picture is seen, by the names in `model.CUES`."""

    @property
    def is_ruled_out(self) -> bool:
        return self.cues.get("context") == _RULED_OUT

    @property
    def is_meaning(self) -> bool:
        return self.sense is not None and in_users_words(self.sense)


@dataclass(frozen=True)
class Prompts:
    word: str
    phrase: str
    """The word with what describes it. The context's other things are not in it."""
    each: list[Prompt]
    scene: str = ""
    """The whole phrase, if it may describe the picture and says more than `phrase`."""
    sentence: str = ""
    """The same, even as an example. It then helps to choose the sense, and no more."""

    @classmethod
    def of(
        cls,
        question: Question,
        readings: Readings,
        tools: Tools,
        w: model.Numbers,
        most: int = MOST_SENSES,
    ) -> "Prompts":
        """For at most `most` senses, and for an unlisted one unless the user has settled it."""
        word, lexicon = question.word, tools.lexicon
        described = word if question.sense else description(question, lexicon)
        is_longer = question.span is not None and _says_more(question.phrase, described, question)
        power = IN_A_SENTENCE if is_longer else 1
        # A hint is given to rule senses out, so one that it leaves no chance counts against.
        is_hinted = question.span is None and question.phrase != word
        least = np.log(UNLIKELY_SENSE) if is_hinted else -np.inf
        excluded = {s for s, p in readings.chances.items() if p < least and s.category in THINGS}
        cues = {
            sense: {
                "context": _RULED_OUT if sense in excluded else max(power * chance, _RULED_OUT / 2),
                "thing": sense.category in THINGS,
            }
            for sense, chance in readings.chances.items()
        }
        odds = {s: sum(w[name] * value for name, value in cues[s].items()) for s in cues}
        senses = sorted(odds, key=lambda sense: -odds[sense])[:most]
        senses[FEWEST_SENSES:] = [
            s for s in senses[FEWEST_SENSES:] if odds[s] > odds[senses[0]] - FAR_LESS_LIKELY
        ]
        # An unlikely thing stays too, or its picture would pass for the word in a vaguer sense.
        # So does the lexicon's first, which is often what the encoder takes the word for.
        things = [sense for sense in readings.chances if sense.category in THINGS]
        first = [sense for sense in lexicon.senses(word, question.lang) if sense in things][:1]
        senses += [s for s in dict.fromkeys(things[: FEWEST_SENSES - 1] + first) if s not in senses]
        # Pictures of things are what a ruled-out sense would wrongly bring.
        # A verb's description ("provide with a horse") would speak against the thing itself.
        nouns = (sense for sense in readings.ruled_out if sense.pos == "n")
        ruled_out = sorted(nouns, key=lambda sense: sense.category not in THINGS)
        senses += ruled_out[: FEWEST_SENSES - 1]
        each = [
            Prompt(
                sense,
                # A description that names the word is like the pictures of all its senses.
                describe(sense, word, lexicon, named=len(senses) == 1),
                cues.get(sense, {"context": _RULED_OUT}),
            )
            for sense in senses
        ]

        if question.translation and not readings.is_settled:
            described += f", {question.translation}"
        phrase = word if described == word else f"a photo of {described}"
        scene = question.phrase if is_longer and not (question.is_example or question.sense) else ""
        # The bare word would bring back the things that a hint has ruled out.
        if not (readings.is_settled or excluded):
            unlisted = {
                "unlisted": 1.0,
                "unlisted abroad": question.lang != "en",
                # Its text is then the bare word, which takes no notice of the context.
                "unlisted in context": phrase == word != question.phrase,
            }
            each.append(Prompt(None, phrase, unlisted))
        return cls(word, phrase, each, scene, question.phrase if is_longer else "").compared(tools)

    def compared(self, tools: Tools) -> "Prompts":
        """With one more cue: how like each sense is to what the phrase adds to the word."""
        listed = [prompt for prompt in self.each if prompt.sense]
        context = self.sentence or self.phrase
        if context == self.word or len(listed) < 2:
            return self
        vectors = tools.embed_texts([self.word, context, *(each.text for each in listed)])
        likeness = 10 * vectors[2:] @ (vectors[1] - vectors[0])
        listed = [
            replace(prompt, cues=prompt.cues | {"likeness": value})
            for prompt, value in zip(listed, (likeness - likeness.mean()).tolist(), strict=True)
        ]
        return replace(self, each=listed + self.each[len(listed) :])

    @property
    def cues(self) -> Floats:
        """Prompts × `model.CUES`."""
        rows = [[prompt.cues.get(name, 0) for name in model.CUES] for prompt in self.each]
        return np.array(rows, np.float32)


def _says_more(phrase: str, described: str, question: Question) -> bool:
    """Whether the phrase has more content words than its description of the word."""
    start, end = question.span or (0, 0)
    words = text.content_words(
        text.tokens(f"{phrase[:start]} {phrase[end:]}", question.lang), question.lang
    )
    return not set(words) <= set(text.tokens(described, question.lang))


def describe(sense: Sense, word: str, lexicon: Lexicon, named: bool = True) -> str:
    """Such as "a photo of bat, chiropteran, placental, mammal, nocturnal mouselike mammal…"."""
    if in_users_words(sense):
        return f"{word}, {sense.gloss}"
    forms = {word, *lexicon.base_forms(word)}
    lemmas = [
        lemma for lemma in sense.english_lemmas if named or text.normalise(lemma) not in forms
    ]
    parents = lexicon.related(sense, "hypernym")[:1]
    parents += [above for parent in parents for above in lexicon.related(parent, "hypernym")[:1]]
    names = [*lemmas[:3], *(name for parent in parents for name in parent.english_lemmas[:1])]
    gloss = re.sub(r"\(.*?\)", "", sense.gloss).partition(";")[0].strip() or sense.gloss
    return f"a photo of {', '.join([*names, gloss])}"

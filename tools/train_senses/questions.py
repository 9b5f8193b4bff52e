"""Questions of every kind that people ask, made by rule, with their right senses."""

import csv
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import corpora
from corpora import Label, part_of

from picsense.disambiguation.absence import NAME
from picsense.disambiguation.prior import THINGS
from picsense.disambiguation.words import lineage
from picsense.language import text
from picsense.lexicon import Lexicon, Sense, Usage, occurrences

_LANGUAGES = ("de", "es", "fr", "it", "pt", "nl", "ru", "zh", "ja", "fa", "ar")


@dataclass(frozen=True)
class Question:
    usage: Usage
    right: tuple[str, ...]
    """Senses' ids, the best first, or why the word has none."""
    part: str
    kind: str = ""


class Maker:
    """Makes questions for the tagger from the `train` part, or for the mixer from the others."""

    def __init__(self, lexicon: Lexicon, for_tagger: bool) -> None:
        self.lexicon, self.for_tagger, self.random = lexicon, for_tagger, random.Random(0)

    def own(self, questions: Iterable[Question]) -> list[Question]:
        return [each for each in questions if (each.part == "train") == self.for_tagger]

    def questions(self, labels: list[Label], folder: Path, data: Path) -> Iterator[Question]:
        """Each kind's number is its weight. Things weigh more than in running text."""
        tagged, examples = (
            self.own(question_of(each) for each in labels if each.source == source)
            for source in ("semcor", "example")
        )
        things, others = self.by_thing(self.balanced(tagged))
        thing_examples, other_examples = self.by_thing(self.balanced(examples))
        not_things = self.mixed([*filter(self.may_be_thing, others[:4000])])
        foreign = [] if self.for_tagger else corpora.foreign_examples(folder, self.lexicon)
        foreign_things, foreign_others = self.by_thing(self.balanced(map(question_of, foreign)))
        classes, phrases = self.own(self.classes(data)), self.own(self.train_phrases(data))
        nouns = self.own(self.nouns(folder))
        pictured = self.mixed(classes, phrases, things, others[: len(things)], nouns)
        in_use = self.mixed(things, thing_examples, others[: len(things)])
        in_sentences = self.mixed(things, things, others[: len(things)])
        beside = defaultdict(list)
        for question in tagged:
            beside[question.usage.phrase].append(question)
        frequent, names = self.mixed(tagged), self.mixed(self.own(self.names(labels)))
        common = self.mixed(classes, things, frequent[: len(things)])

        # The numbers for the tagger, which reads the sentences whole, and for the mixer.
        kinds = [
            ("sentence, thing", 0, 800, things, self.as_typed),
            ("sentence, other", 0, 1000, others, self.as_typed),
            ("sentence, not the thing", 0, 500, not_things, self.as_typed),
            ("sentence, name", 0, 300, names, self.as_typed),
            ("example, thing", 0, 400, thing_examples, self.as_typed),
            ("example, other", 0, 700, other_examples, self.as_typed),
            ("bare, class", 500, 200, classes, self.bare),
            ("bare, thing", 1000, 700, things, self.bare),
            ("bare, running word", 1000, 1000, others, self.bare),
            ("train phrase", 6000, 1200, phrases, self.with_own_hint),
            ("word beside it", 0, 600, in_use, self.with_neighbour),
            ("word near it", 2000, 400, in_use, self.with_rarest),
            ("word of the gloss", 7000, 700, pictured, self.with_gloss_word),
            ("relative's name", 7000, 800, self.mixed(pictured), self.with_relative),
            ("word like the gloss's", 5000, 1200, pictured[::-1], self.with_associate),
            ("compound", 1000, 300, pictured, self.compound),
            ("definition", 2000, 600, self.mixed(pictured), self.defined),
            ("foreign, thing", 0, 500, foreign_things, self.as_typed),
            ("foreign, other", 0, 500, foreign_others, self.as_typed),
            ("foreign, word by word", 0, 800, in_sentences, partial(self.translated, beside)),
            ("foreign, bare", 2000, 1000, common, self.abroad),
            ("foreign, hint", 4000, 900, self.mixed(pictured), self.abroad_with_hint),
            ("foreign, definition", 0, 200, pictured, self.abroad_defined),
        ]
        for kind, for_tagger, for_mixer, sources, change in kinds:
            yield from self.some(
                kind, for_tagger if self.for_tagger else for_mixer, sources, change
            )

    def some(
        self,
        kind: str,
        number: int,
        sources: Iterable[Question],
        change: Callable[[Question], Question | None],
    ) -> Iterator[Question]:
        """Up to a number of changed questions in which there is a choice."""
        changed = filter(None, map(change, sources))
        while number and (question := next(changed, None)):
            usage = question.usage
            if any(s.id not in question.right for s in self.lexicon.senses(usage.word, usage.lang)):
                yield replace(question, kind=kind)
                number -= 1

    def mixed(self, *lists: list[Question]) -> list[Question]:
        joined = [question for each in lists for question in each]
        return self.random.sample(joined, len(joined))

    def balanced(self, questions: Iterable[Question]) -> list[Question]:
        """In an order in which a word's rare senses come as early as its common one."""
        seen, turns = Counter(), []
        for question in self.mixed([*questions]):
            seen[question.usage.word, question.right] += 1
            turns.append((seen[question.usage.word, question.right], question))
        return [question for _, question in sorted(turns, key=lambda turn: turn[0])]

    def by_thing(self, questions: list[Question]) -> tuple[list[Question], list[Question]]:
        things, others = [], []
        for question in questions:
            (things if self.sense(question).category in THINGS else others).append(question)
        return things, others

    def may_be_thing(self, question: Question) -> bool:
        return any(sense.category in THINGS for sense in self.lexicon.senses(question.usage.word))

    def sense(self, question: Question, lang: str = "en") -> Sense:
        return self.lexicon.sense(question.right[0], lang)

    def names(self, labels: list[Label]) -> Iterator[Question]:
        """The word's senses that are names of the tagged kind."""
        for label in (each for each in labels if each.source == "name"):
            name = label.usage.word.title()
            senses = self.lexicon.senses(label.usage.word)
            right = [s.id for s in senses if s.category == label.sense and name in s.english_lemmas]
            if right:
                yield Question(label.usage, tuple(sorted(right)), label.part)

    def classes(self, data: Path) -> Iterator[Question]:
        """ImageNet's classes by their names."""
        with (data / "kinds/labels.tsv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                word = text.normalise(row["name"])
                yield Question(bare_usage(word), (f"wn30:{row['synset'][1:]}-n",), part_of(word))

    def nouns(self, folder: Path) -> Iterator[Question]:
        """The senses of ambiguous nouns that some other language has a word for."""
        for sense_id in sorted(corpora.languages(folder)):
            if sense_id.endswith("n") and (sense := self.lexicon.sense(sense_id)):
                for word in map(text.normalise, sense.english_lemmas[:2]):
                    if word.isalpha() and len(self.lexicon.senses(word)) > 1:
                        yield Question(bare_usage(word), (sense_id,), part_of(word))

    def train_phrases(self, data: Path) -> Iterator[Question]:
        """The task's hint is a name of the sense or of a neighbour, which tells the sense."""
        lines = (data / "semeval/train.data.v1.txt").read_text("utf-8").splitlines()
        for word, phrase in self.mixed(sorted({tuple(line.split("\t")[:2]) for line in lines})):
            word, phrase = text.normalise(word), text.normalise(phrase)
            if span := next(occurrences(word, phrase, "en", self.lexicon), None):
                usage = Usage(word, phrase, "en", span)
                hinted = {sense.id for sense in self.lexicon.senses(_rest(usage))}
                right = tuple(
                    sense.id
                    for sense in self.lexicon.senses(word)
                    if sense.pos == "n" and hinted & {each.id for each in self.relatives(sense)}
                )
                if right:
                    yield Question(usage, right, part_of(word))

    def relatives(self, sense: Sense) -> list[Sense]:
        parents = self.lexicon.related(sense, "hypernym")
        above = [each for parent in parents for each in self.lexicon.related(parent, "hypernym")]
        return [sense, *parents, *above, *self.lexicon.related(sense, "holonym", "domain")]

    def as_typed(self, question: Question) -> Question:
        """A story asks for the word as it is written, and a list may give its article."""
        usage = question.usage
        written = usage.phrase[slice(*usage.span)]
        word = written if self.random.random() < 0.3 else usage.word
        return replace(question, usage=replace(usage, word=word, pos=self.article(question)))

    def article(self, question: Question) -> str | None:
        pos = self.sense(question).pos
        return pos if pos in "nv" and self.random.random() < 0.1 else None

    def bare(self, question: Question) -> Question:
        typed = self.as_typed(question).usage
        return replace(question, usage=replace(bare_usage(typed.word), pos=typed.pos))

    def two_words(self, question: Question, hint: str) -> Question | None:
        """The hint after the word, before it, or on its own."""
        word, lang = question.usage.word, question.usage.lang
        plurals = {sense.id for sense in self.lexicon.senses(f"{word}s") if sense.pos == "n"}
        if (
            lang == "en"
            and word[-1] != "s"
            and plurals & {*question.right}
            and self.random.random() < 0.25
        ):
            word += "s"
        hint = text.normalise(hint, lang)
        if not hint or question.usage.word in hint:
            return None
        phrase, start = self.random.choice(
            [(f"{word} {hint}", 0), (f"{hint} {word}", len(hint) + 1), (hint, None)]
        )
        span = None if start is None else (start, start + len(word))
        return replace(question, usage=Usage(word, phrase, lang, span))

    def with_own_hint(self, question: Question) -> Question | None:
        return self.two_words(question, _rest(question.usage))

    def with_neighbour(self, question: Question) -> Question | None:
        usage = question.usage
        start, end = usage.span
        written, before = usage.phrase[start:end], usage.phrase[:start].split(" ")[-2:-1]
        pairs = [(word, f"{word} {written}", len(word) + 1) for word in before]
        pairs += [(word, f"{written} {word}", 0) for word in usage.phrase[end:].split(" ")[1:2]]
        for word, phrase, at in pairs:
            if word.isalpha() and text.content_words([word]) and phrase in usage.phrase:
                span = at, at + len(written)
                return replace(question, usage=replace(usage, phrase=phrase, span=span))
        return None

    def nouns_and_adjectives(self, written: str) -> list[str]:
        words = text.content_words(text.tokens(written))
        return [w for w in words if any(sense.pos in "na" for sense in self.lexicon.senses(w)[:1])]

    def with_rarest(self, question: Question) -> Question | None:
        def count(word: str) -> int:
            return sum(sense.count for sense in self.lexicon.senses(word))

        words = self.nouns_and_adjectives(_rest(question.usage))
        return self.two_words(question, min(words, key=count, default=""))

    def with_gloss_word(self, question: Question) -> Question | None:
        words = self.nouns_and_adjectives(self.sense(question).gloss)
        return self.two_words(question, self.random.choice(words or [""]))

    def with_associate(self, question: Question) -> Question | None:
        """A hint that is to the point, though the sense's own entry lacks it."""
        sense = self.sense(question)
        entry = f"{' '.join(sense.english_lemmas)} {sense.gloss}".lower()
        meant = [self.lexicon.senses(word)[0] for word in self.nouns_and_adjectives(sense.gloss)]
        meant += self.lexicon.related(sense, "hypernym", "holonym", "domain")
        for chosen in self.mixed(meant)[:1]:
            alike = [chosen, *self.lexicon.related(chosen, "hyponym", "derivation", "similar")]
            names = [name.lower() for each in alike for name in each.english_lemmas]
            # A name that mostly means something else would be no hint.
            names = [n for n in names if n.isalpha() and self.lexicon.senses(n)[0] in alike]
            return self.two_words(
                question, self.random.choice([n for n in names if n not in entry] or [""])
            )
        return None

    def kind(self, sense: Sense, lang: str = "en") -> str:
        """The name of something that the sense is a kind of, or is tied to. Common ones sooner."""
        ids = sorted(lineage([sense], self.lexicon) - {sense.id}, key=self.depth, reverse=True)[:6]
        ids += [
            each
            for kind in ("holonym", "domain", "similar")
            for each in sense.relations.get(kind, ())
        ]
        senses = [self.lexicon.sense(each, lang) for each in ids]
        names = [
            n for s in senses for n in (s.english_lemmas if lang == "en" else s.local_lemmas)[:1]
        ]
        return self.random.choice([name for name in names if " " not in name] or [""])

    def depth(self, sense_id: str) -> tuple[int, str]:
        return len(self.lexicon.ancestors(self.lexicon.sense(sense_id))), sense_id

    def with_relative(self, question: Question) -> Question | None:
        return self.two_words(question, self.kind(self.sense(question), question.usage.lang))

    def compound(self, question: Question) -> Question | None:
        """A longer name of the sense, asked of its last word."""
        sense = self.sense(question)
        for phrase in map(text.normalise, sense.english_lemmas):
            first, _, word = phrase.rpartition(" ")
            if first:
                above = lineage(self.lexicon.senses(phrase), self.lexicon)
                right = above & {each.id for each in self.lexicon.senses(word)} or {sense.id}
                usage = Usage(word, phrase, "en", (len(first) + 1, len(phrase)))
                return Question(usage, tuple(sorted(right)), question.part)
        return None

    def defined(self, question: Question) -> Question | None:
        """Loosely: a word of the gloss with the name of a kind, or the gloss of a kind."""
        sense, word = self.sense(question), question.usage.word
        described = self.random.choice(self.nouns_and_adjectives(sense.gloss) or [""])
        glosses = [parent.gloss for parent in self.lexicon.related(sense, "hypernym")[:1]]
        phrase = text.normalise(self.random.choice([f"a {described} {self.kind(sense)}", *glosses]))
        return None if word in phrase else replace(question, usage=Usage(word, phrase))

    def abroad(self, question: Question, lang: str | None = None) -> Question | None:
        """By one of the sense's names in another language, sooner one that its sources back."""
        lang = lang or self.random.choice(_LANGUAGES)
        backing = {
            word: sense.agreement**2
            for word in (
                text.normalise(name, lang) for name in self.sense(question, lang).local_lemmas
            )
            for sense in self.lexicon.senses(word, lang)
            if sense.id in question.right
        }
        if not backing:
            return None
        [word] = self.random.choices([*backing], [*backing.values()])
        return replace(
            question, usage=replace(bare_usage(word), lang=lang, pos=self.article(question))
        )

    def translated(self, beside: dict[str, list[Question]], question: Question) -> Question | None:
        """A sentence's tagged words in another language. The wordnets' examples lack homonyms."""
        lang, start = self.random.choice(_LANGUAGES), question.usage.span[0]
        nearest = sorted(beside[question.usage.phrase], key=lambda q: abs(q.usage.span[0] - start))
        moved = {each.usage.span[0]: self.abroad(each, lang) for each in nearest[:7]}
        words = {at: each.usage.word for at, each in sorted(moved.items()) if each}
        if start not in words or len(words) < 3:
            return None
        offset = sum(len(word) + 1 for at, word in words.items() if at < start)
        span = offset, offset + len(words[start])
        return replace(question, usage=Usage(words[start], " ".join(words.values()), lang, span))

    def abroad_with_hint(self, question: Question) -> Question | None:
        moved = self.abroad(question)
        return moved and self.with_relative(moved)

    def abroad_defined(self, question: Question) -> Question | None:
        lang = self.random.choice(["it", "ja"])  # These have glosses of their own.
        moved = self.abroad(question, lang)
        gloss = text.normalise(self.sense(question, lang).local_gloss, lang)
        if not moved or not gloss or moved.usage.word in gloss:
            return None
        return replace(moved, usage=replace(moved.usage, phrase=gloss, span=None))


def running_words(labels: list[Label]) -> list[Question]:
    """Every labelled word. Of the names, only persons', which have no sense."""
    return [
        replace(question_of(each), right=(NAME,)) if each.source == "name" else question_of(each)
        for each in labels
        if each.source != "name" or each.sense == "noun.person"
    ]


def question_of(label: Label) -> Question:
    return Question(label.usage, (label.sense,), label.part, label.source)


def bare_usage(word: str) -> Usage:
    return Usage(word, word, "en", (0, len(word)))


def _rest(usage: Usage) -> str:
    start, end = usage.span
    return (usage.phrase[:start] + usage.phrase[end:]).strip()

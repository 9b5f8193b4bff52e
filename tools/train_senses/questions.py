"""Questions of every kind that people ask, with their right senses, for the mixer."""

import csv
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import corpora
from corpora import Label, part_of

from picsense.disambiguation.evidence import candidates
from picsense.disambiguation.prior import THINGS
from picsense.disambiguation.words import lineage
from picsense.language import text
from picsense.lexicon import Lexicon, Sense, Usage, occurrences

_LANGUAGES = ("de", "es", "fr", "it", "pt", "nl", "ru", "zh", "ja", "fa", "ar")


@dataclass(frozen=True)
class Question:
    usage: Usage
    right: frozenset[str]
    part: str
    kind: str = ""


def make(labels: list[Label], lexicon: Lexicon, folder: Path, data: Path) -> list[Question]:
    return list(_Maker(lexicon).questions(labels, folder, data))


class _Maker:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.random = lexicon, random.Random(0)

    def questions(self, labels: list[Label], folder: Path, data: Path) -> Iterator[Question]:
        """Each kind's number is its weight. Things weigh more than in running text."""
        held = [label for label in labels if label.part != "train"]
        tagged, examples = (
            [each for each in held if each.source == s] for s in ("semcor", "example")
        )
        things, others = self.by_thing(self.balanced(tagged))
        thing_examples, other_examples = self.by_thing(self.balanced(examples))
        not_things = self.mixed(
            *([*filter(self.may_be_thing, each)][:1000] for each in (others, other_examples))
        )
        foreign = self.balanced(corpora.foreign_examples(folder, self.lexicon))
        foreign_things, foreign_others = self.by_thing(foreign)
        classes, phrases = list(self.classes(data)), list(self.train_phrases(data))
        pictured = self.mixed(classes, phrases, things, others[: len(things)])
        in_use = self.mixed(things, thing_examples, others[: len(things)])
        in_sentences = self.mixed(things, things, others[: len(things)])
        beside = defaultdict(list)
        for label in tagged:
            beside[label.usage.phrase].append(_question(label))
        frequent = self.random.sample([*map(_question, tagged)], len(tagged))

        kinds: list[tuple[str, int, Iterable[Question], Callable[[Question], Question | None]]] = [
            ("sentence, thing", 1500, things, self.as_typed),
            ("sentence, other", 2500, others, self.as_typed),
            ("sentence, not the thing", 1500, not_things, self.as_typed),
            ("sentence, name", 300, self.mixed([*self.names(held)]), self.as_typed),
            ("example, thing", 600, thing_examples, self.as_typed),
            ("example, other", 1500, other_examples, self.as_typed),
            ("bare, class", 700, classes, self.bare),
            ("bare, thing", 700, things, self.bare),
            ("bare, running word", 2000, frequent, self.bare),
            ("train phrase", 1200, phrases, lambda each: self.two_words(each, _rest(each.usage))),
            ("word beside it", 800, in_use, self.with_neighbour),
            ("word near it", 400, in_use, self.with_rarest),
            ("word of the gloss", 700, pictured, self.with_gloss_word),
            ("relative's name", 800, pictured, self.with_relative),
            ("word like the gloss's", 1200, pictured[::-1], self.with_associate),
            ("compound", 300, pictured, self.compound),
            ("definition", 600, pictured, self.defined),
            ("foreign, thing", 600, foreign_things, self.as_typed),
            ("foreign, other", 600, foreign_others, self.as_typed),
            ("foreign, word by word", 2000, in_sentences, partial(self.translated, beside)),
            ("foreign, bare", 1200, self.mixed(classes, things, frequent[:1500]), self.abroad),
            ("foreign, hint", 900, pictured, self.abroad_with_hint),
            ("foreign, definition", 300, pictured, self.abroad_defined),
        ]
        for kind, number, sources, change in kinds:
            made = 0
            for question in filter(None, map(change, sources)):
                ids = {sense.id for sense in candidates(question.usage, self.lexicon)}
                if ids & question.right and ids - question.right:
                    yield replace(question, kind=kind)
                    if (made := made + 1) == number:
                        break

    def mixed(self, *lists: list[Question]) -> list[Question]:
        joined = [question for each in lists for question in each]
        return self.random.sample(joined, len(joined))

    def balanced(self, labels: Iterable[Label]) -> list[Question]:
        """In an order in which a word's rare senses come as early as its common one."""
        seen, turns = Counter(), []
        for question in self.mixed([*map(_question, labels)]):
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
        return self.lexicon.sense(min(question.right), lang)

    def names(self, labels: list[Label]) -> Iterator[Question]:
        """The word's senses that are names of the tagged kind."""
        for label in (each for each in labels if each.source == "name"):
            name = label.usage.word.title()
            senses = self.lexicon.senses(label.usage.word)
            right = [s.id for s in senses if s.category == label.sense and name in s.english_lemmas]
            if right:
                yield Question(label.usage, frozenset(right), label.part)

    def classes(self, data: Path) -> Iterator[Question]:
        """ImageNet's classes by their names."""
        with (data / "kinds/labels.tsv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                word = text.normalise(row["name"])
                yield Question(_bare(word), frozenset([f"wn30:{row['synset'][1:]}-n"]), _part(word))

    def train_phrases(self, data: Path) -> Iterator[Question]:
        """The task's hint is a name of the sense or of a neighbour, which tells the sense."""
        lines = (data / "semeval/train.data.v1.txt").read_text("utf-8").splitlines()
        for word, phrase in self.mixed(sorted({tuple(line.split("\t")[:2]) for line in lines})):
            word, phrase = text.normalise(word), text.normalise(phrase)
            if span := next(occurrences(word, phrase, "en", self.lexicon), None):
                usage = Usage(word, phrase, "en", span)
                hinted = {sense.id for sense in self.lexicon.senses(_rest(usage))}
                right = frozenset(
                    sense.id
                    for sense in self.lexicon.senses(word)
                    if sense.pos == "n" and hinted & {each.id for each in self.relatives(sense)}
                )
                if right:
                    yield Question(usage, right, _part(word))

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
        return replace(question, usage=replace(_bare(typed.word), pos=typed.pos))

    def two_words(self, question: Question, hint: str) -> Question | None:
        """The hint after the word, before it, or on its own."""
        word, lang = question.usage.word, question.usage.lang
        plurals = {sense.id for sense in self.lexicon.senses(f"{word}s") if sense.pos == "n"}
        if lang == "en" and plurals & question.right and self.random.random() < 0.25:
            word += "s"
        hint = text.normalise(hint, lang)
        if not hint or question.usage.word in hint:
            return None
        phrase, start = self.random.choice(
            [(f"{word} {hint}", 0), (f"{hint} {word}", len(hint) + 1), (hint, None)]
        )
        span = None if start is None else (start, start + len(word))
        return replace(question, usage=Usage(word, phrase, lang, span))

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
        return self.two_words(question, self.kind(self.sense(question)))

    def compound(self, question: Question) -> Question | None:
        """A longer name of the sense, asked of its last word."""
        sense = self.sense(question)
        for phrase in map(text.normalise, sense.english_lemmas):
            first, _, word = phrase.rpartition(" ")
            if first:
                above = lineage(self.lexicon.senses(phrase), self.lexicon)
                right = above & {each.id for each in self.lexicon.senses(word)} or {sense.id}
                usage = Usage(word, phrase, "en", (len(first) + 1, len(phrase)))
                return Question(usage, frozenset(right), question.part)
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
        return replace(question, usage=replace(_bare(word), lang=lang, pos=self.article(question)))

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
        return moved and self.two_words(moved, self.kind(self.sense(question), moved.usage.lang))

    def abroad_defined(self, question: Question) -> Question | None:
        lang = self.random.choice(["it", "ja"])  # These have glosses of their own.
        moved = self.abroad(question, lang)
        gloss = text.normalise(self.sense(question, lang).local_gloss, lang)
        if not moved or not gloss or moved.usage.word in gloss:
            return None
        return replace(moved, usage=replace(moved.usage, phrase=gloss, span=None))


def _question(label: Label) -> Question:
    return Question(label.usage, frozenset([label.sense]), label.part)


def _part(word: str) -> str:
    return "test" if part_of(word) == "mix" else "mix"


def _bare(word: str) -> Usage:
    return Usage(word, word, "en", (0, len(word)))


def _rest(usage: Usage) -> str:
    start, end = usage.span
    return (usage.phrase[:start] + usage.phrase[end:]).strip()

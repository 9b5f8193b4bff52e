"""Questions to fit ARASAAC's weights on, over a local stand-in for its service.

They are one half of its stories, the questions of symbols.tsv carried over by their senses, some of
the sense model's sentences, and questions made by rule about no word that the benchmark asks for.
"""

import random
import re
import sys
from collections.abc import Callable, Iterator, Set
from itertools import islice
from pathlib import Path

from questions import Case, Symbols, read

from picsense import Ranker
from picsense.indexing.pictograms import Pictograms
from picsense.language import text
from picsense.matching.wording import Wording
from picsense.protocol import Question
from picsense.symbols.arasaac import table
from picsense.symbols.labels import Keyword
from picsense.tasks.stories.expressions import expression_at
from picsense.tasks.stories.words import Words

sys.path.append(str(Path(__file__).resolve().parents[2] / "benchmarks"))
import arasaac as benchmark

OWN_KEYWORDS, FUNCTION_WORDS, CHOSEN_SENSES, EXAMPLES, SENTENCES = 700, 150, 250, 250, 120
FRAMED, SET_PHRASES, TAGGED, SYNONYMS, MODALS = 100, 150, 250, 150, 60
_MODALS = ("tu peux", "il peut", "nous pouvons", "je dois", "elle doit", "ils veulent")
_SAYINGS = {"a": ("I'm {}", "it's {}", "I am {}"), "v": ("I {}", "{} it", "{} to")}
_AUXILIARIES = (("do", "I do not {}."), ("does", "He does not {}."), ("did", "Did you {}?"))
_USES = {"a": ("It is {}.",), "v": ("We {} every day.",), "n": ("The {} is here.", "I see my {}.")}
_CLUTTER = "an article or conjunction"


class Questions:
    def __init__(self, ranker: Ranker, mulberry: Symbols, data: Path) -> None:
        table.LANGUAGES = frozenset(benchmark.LISTS)  # The others then have no keywords.
        self._ranker, self._mulberry, self._data = ranker, mulberry, data
        self._candidates, self._table = Pictograms().named, table.current()
        self._symbols, self._chance = self._table.symbols, random.Random(0)

    def __iter__(self) -> Iterator[Case]:
        yield from self._stories()
        yield from self._carried_over()
        free = self._free()
        yield from self._own_keywords(free[:OWN_KEYWORDS])
        yield from self._chosen_senses(free[OWN_KEYWORDS:][:CHOSEN_SENSES])
        yield from self._examples(free[OWN_KEYWORDS + CHOSEN_SENSES :][:EXAMPLES])
        yield from self._function_words()
        yield from islice(self._synonyms(free[OWN_KEYWORDS:]), SYNONYMS)
        yield from self._modals()
        for lang in benchmark.LISTS:
            yield from islice(self._tagged(lang), TAGGED)
        yield from self._set_phrases(self._chance.sample(free, len(free)))
        for pos in _USES:
            yield from self._framed(free[OWN_KEYWORDS:], pos)

    def _stories(self) -> Iterator[Case]:
        for sentence, given in benchmark.stories(fitted_on=True):
            same = set().union(*map(self._same_as, given))
            for question in self._words_of(sentence, "fr"):
                called = self._called(question)
                if case := self._function_word(question, same):
                    yield case
                elif right := same & called:
                    shown = {each for place in right for each in self._symbols[place].shows}
                    yield self._case("story", question, right, same | self._akin(called, shown))
                # People passed over many words, so an omission says little against a keyword.
                elif not called or question.word in text.function_words("fr"):
                    yield self._case("story", question, set(), same)

    def _carried_over(self) -> Iterator[Case]:
        """A pictogram is right if it has a sense of the word that the right symbol shows."""
        sentences = []
        for case in self._mulberry.written:
            question, symbols = case.question, case.candidates.labels.symbols
            shown = {each for place in case.right for each in symbols[place].shows}
            near = {each for p in case.right | case.tolerable for each in symbols[p].senses}
            lexicon = self._ranker.tools(question.lang).lexicon
            own = {sense.id for sense in lexicon.senses(question.word, question.lang)}
            called = self._called(question)
            right = self._table.with_sense(shown & own) | self._table.with_sense(shown) & called
            also = self._table.with_sense(near) | self._akin(called, shown)
            if right:
                yield self._case(case.kind, question, right & called or right, right | also)
            if case.kind == "sentence":
                sentences.append(question.phrase)
        for sentence in self._chance.sample(sorted({*sentences}), SENTENCES):
            yield from filter(None, map(self._function_word, self._words_of(sentence, "en")))

    def _own_keywords(self, places: list[int]) -> Iterator[Case]:
        """An entry is a pictogram's first keyword, alone or under a topic or any heading."""
        for place in places:
            symbol, lang = self._symbols[place], self._chance.choice(["en", "en", "fr"])
            other = self._symbols[self._chance.choice(places)]
            topics = [self._chance.choice(each.topics or [""]) for each in (symbol, symbol, other)]
            hint = self._chance.choice(["", "", *topics]) if lang == "en" else ""
            for keyword in [k for k in symbol.keywords[lang][:1] if text.normalise(k.words)]:
                question = self._ranker.question(keyword.words, hint, lang)
                same, called = self._same_as(self._table.ids[place]), self._called(question)
                also = same | self._akin(called, set(symbol.shows))
                is_told = hint in symbol.topics
                yield self._case(
                    "keyword", question, same & called, also if is_told else also | called
                )

    def _framed(self, places: list[int], pos: str) -> Iterator[Case]:
        """A keyword in a button's saying, such as "I'm hungry", or in a plain sentence."""
        own = (p for p in places if self._symbols[p].keywords["en"][0].pos[:1] == pos)
        for place in islice((p for p in own if self._symbols[p].shows), FRAMED):
            word = self._symbols[place].name
            bare = self._ranker.question(word)
            also = self._called(bare, lambda keyword: pos in keyword.pos)
            right = also & self._same_as(self._table.ids[place])
            phrase = self._chance.choice(_USES[pos]).format(word)
            yield self._case("in use", self._ranker.question(word, phrase), right, also)
            if pos in _SAYINGS:
                saying = self._chance.choice(_SAYINGS[pos]).format(word)
                topics = self._symbols[self._chance.choice(places)].topics
                question = self._ranker.question(saying, self._chance.choice(["", *topics[-1:]]))
                yield self._case("saying", question, right, also)
            if pos == "v":
                auxiliary, frame = self._chance.choice(_AUXILIARIES)
                question = self._ranker.question(auxiliary, frame.format(word))
                yield self._case("auxiliary", question, set(), set())

    def _synonyms(self, places: list[int]) -> Iterator[Case]:
        """A word that is no keyword, and whose only sense is a pictogram's main one."""
        lexicon = self._ranker.tools().lexicon
        for sense in (lexicon.sense(each) for p in places for each in self._symbols[p].shows[:1]):
            for lemma in sense.english_lemmas[1:2]:
                question = self._ranker.question(lemma)
                if len(lexicon.senses(lemma)) == 1 and not self._called(question):
                    yield self._of_sense("synonym", question, sense.id)

    def _modals(self) -> Iterator[Case]:
        """French ones, before any verb."""
        keywords = (each for symbol in self._symbols.values() for each in symbol.keywords["fr"])
        verbs = sorted({k.words for k in keywords if k.pos == "v" and k.words.isalpha()})
        for verb in self._chance.sample(verbs, MODALS):
            opening = self._chance.choice(_MODALS)
            question = self._ranker.question(opening.split()[1], f"{opening} {verb}.", "fr")
            yield self._case(
                "modal", question, self._called(question, lambda k: k.pos == "v"), set()
            )

    def _set_phrases(self, places: list[int]) -> Iterator[Case]:
        """A sentence has a short keyword whole, and its verb or its noun is asked for."""
        keywords = ((place, self._symbols[place].keywords["en"][0]) for place in places)
        short = (
            (place, each)
            for place, each in keywords
            if re.fullmatch("[a-z]+( the)? [a-z]+", each.words)
        )
        for place, keyword in islice(
            ((p, k) for p, k in short if k.pos in ("n", "v")), SET_PHRASES
        ):
            word = keyword.words.split()[0 if keyword.pos == "v" else -1]
            phrase = self._chance.choice(_USES[keyword.pos]).format(keyword.words)
            question, same = (
                self._ranker.question(word, phrase),
                self._same_as(self._table.ids[place]),
            )
            if right := same & self._called(question, in_phrases=True):
                alone = self._called(question, lambda each, pos=keyword.pos: pos in each.pos)
                yield self._case("set phrase", question, right, alone)

    def _chosen_senses(self, places: list[int]) -> Iterator[Case]:
        """By its id or in a user's words: a pictogram's sense, or one of another category."""
        for word, sense in self._two_senses(places):
            means = " ".join(sense.gloss.split()[:7])
            said = self._chance.choice([{"sense": sense.id}, {"means": means}])
            yield self._of_sense("chosen sense", self._ranker.question(word, **said), sense.id)

    def _examples(self, places: list[int]) -> Iterator[Case]:
        """The wordnet's own sentences for those senses."""
        for word, sense in self._two_senses(places, lambda sense: bool(sense.examples)):
            if (question := self._ranker.question(word, sense.examples[0])).span:
                yield self._of_sense("example", question, sense.id)

    def _tagged(self, lang: str) -> Iterator[Case]:
        """The sense model's own sentences, where a pictogram with the word has another sense."""
        rows = read(Path(__file__).parents[1] / "train_senses" / "sentences" / f"{lang}.tsv")
        for row in self._chance.sample(rows, len(rows)):
            sentence, first = row["sentences"].split(" | ")[0], row["senses"].partition(" ")[0]
            if first[:1].isdigit() and (word := re.search(r"\[(\w+)\]", sentence)):
                question = self._ranker.question(word[1], re.sub(r"[][]", "", sentence), lang)
                case = self._of_sense(f"tagged, {lang}", question, f"wn30:{first}")
                if self._called(question) - case.tolerable:
                    yield case

    def _two_senses(self, places: list[int], keep: Callable = bool) -> Iterator[tuple]:
        lexicon = self._ranker.tools().lexicon
        for symbol in map(self._symbols.__getitem__, places):
            senses = lexicon.senses(symbol.name)
            own = [sense for sense in senses if sense.id in symbol.shows]
            others = [s for s in senses if s.category not in {each.category for each in own}]
            for group in (own, others) if own else ():
                yield from ((symbol.name, sense) for sense in [*filter(keep, group)][:1])

    def _of_sense(self, kind: str, question: Question, sense: str) -> Case:
        listed, called = self._table.with_sense([sense]), self._called(question)
        also = listed | self._akin(called, {sense})
        return self._case(kind, question, listed & called or listed, also)

    def _function_words(self) -> Iterator[Case]:
        """As a board's entries, in French: the English ones are reported."""
        keywords = (each for symbol in self._symbols.values() for each in symbol.keywords["fr"])
        small = sorted({each.words for each in keywords if each.is_function_word})
        small = [words for words in small if " " not in words and text.normalise(words)]
        for word in self._chance.sample(small, FUNCTION_WORDS):
            question = self._ranker.question(word, "", "fr")
            right = self._called(question, lambda keyword: keyword.is_function_word)
            yield self._case("function word, bare", question, right, set())

    def _function_word(self, question: Question, given: Set[int] = frozenset()) -> Case | None:
        """In a sentence it gets its pictogram, unless it is only an article or a conjunction."""
        lang, key = question.lang, text.lemma_key(question.word, question.lang)
        if key in text.kind(lang, "articles", "conjunctions"):
            return self._case("function word", question, set(), set())
        small = self._called(question, lambda keyword: keyword.is_function_word)
        small = {place for place in small if _CLUTTER not in self._symbols[place].traits}
        is_closed = key in text.function_words(lang) | text.kind(
            lang, "modals", "yes", "no", "social"
        )
        is_closed = is_closed or any("pronoun" in self._symbols[place].topics for place in small)
        if not (small and is_closed):
            return None
        return self._case("function word", question, small & given or small, small)

    def _words_of(self, sentence: str, lang: str) -> Iterator[Question]:
        tools = self._ranker.tools(lang)
        words, first = Words(sentence, lang, tools.lexicon), 0
        while first < len(words.each):
            expression = expression_at(words, first, len(words.each), lang, tools)
            yield expression.question
            first = expression.end

    def _called(
        self, question: Question, keep: Callable[[Keyword], bool] = bool, in_phrases: bool = False
    ) -> set[int]:
        """Those that have the word, or a set phrase of the sentence, for a keyword."""
        lang = question.lang
        wording = Wording(question, self._ranker.tools(lang).lexicon)
        return {
            place
            for place in self._table.with_word(wording.keys, lang, wording.nearby)
            for keyword in filter(keep, self._symbols[place].keywords[lang])
            for form in filter(None, (keyword.words, keyword.plural))
            if (found := wording.relation(form)).as_noun
            or found.as_verb
            or (found.is_whole and not in_phrases)
        }

    def _same_as(self, number: int) -> set[int]:
        words = map(text.tokens, benchmark.keywords(number))
        alike = self._table.with_word(map("".join, words), "en")
        return {place for place in alike if benchmark.is_same(number, self._table.ids[place])}

    def _akin(self, places: set[int], senses: set[str]) -> set[int]:
        """Of these, those with a sense of the same category; or with none, and the same part of
        speech."""
        lexicon = self._ranker.tools().lexicon
        wanted = [*filter(None, map(lexicon.sense, senses))]
        categories, parts = {each.category for each in wanted}, {each.pos for each in wanted}

        def is_akin(place: int) -> bool:
            symbol = self._symbols[place]
            if not symbol.shows:
                return any(parts & set(each.pos) for each in symbol.keywords["en"])
            return any(lexicon.sense(each).category in categories for each in symbol.shows)

        return set(filter(is_akin, places))

    def _case(self, kind: str, question: Question, right: set[int], also: set[int]) -> Case:
        def family(place: int) -> object:
            return self._symbols[place].name, frozenset(self._symbols[place].shows)

        # The labels are of single words, and say nothing against a set phrase that has one.
        also = also | self._called(question, in_phrases=True) if right else also
        return Case(kind, question, self._candidates, right, also, family)

    def _free(self) -> list[int]:
        """One for each first keyword that no benchmark asks for, in a random order."""
        tiles = read(self._data / "arasaac" / "tiles.tsv")
        learners = read(self._data / "lists" / "625_words-base-en_us.csv", ",")
        taken = {row["label"].lower() for row in tiles}
        taken |= {re.sub(r"^(the|to) ", "", row["text:en"].lower()) for row in learners}
        taken |= {*(self._data / "faults/reported/core-words.txt").read_text().lower().split()}
        places = self._chance.sample(range(len(self._symbols)), len(self._symbols))
        free = {self._symbols[place].name: place for place in places}
        free = [place for name, place in free.items() if name not in taken and text.normalise(name)]
        # Most of the set is long phrases, and most entries are single words.
        return sorted(
            free, key=lambda p: self._chance.random() * len(self._symbols[p].name.split())
        )

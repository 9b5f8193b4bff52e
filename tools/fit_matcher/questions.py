"""Questions to fit labels and names on, each with a folder and its right pictures.

Those of symbols.tsv are model-written, and model-labelled by a reader that saw the symbols but not
their table. The others are made by rule, about no symbol or word that a benchmark reports.
"""

import csv
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from picsense import Library, Ranker
from picsense.pictures.names import Names, read_name
from picsense.protocol import Candidates, Question
from picsense.support.vectors import cosines, unpack
from picsense.symbols.labels import Labels
from picsense.tasks.stories.expressions import expression_at
from picsense.tasks.stories.words import Words

# How many questions of each kind are made by rule, or asked again of the files' names.
OWN_NAMES, CHOSEN_SENSES, NO_KEYWORDS, BY_FILES, PHOTOS, PEOPLE = 400, 200, 600, 900, 120, 40
KEYWORDS, FRENCH_NAMES, FUNCTION_WORDS = 700, 250, 200
_SAYINGS = {"en": "I {}", "de": "ich {}", "es": "yo {}", "fr": "je {}"}
BY_RULE = 0.4
"""The weight of a question that is made from the table, and so is easier than people's."""
TRANSLATED = 0.3
MISLEADING = 0.25
"""How often a question meets a drawing that has its word for a name, and shows something else."""
_LOOKALIKES = 50
_CAPTIONS = ("my {}", "the {} at home", "{} in the garden 2019", "Anna with a big {}", "old {} (2)")
_NEAR_MISSES = ("{} museum", "{} shop", "looking for the {}", "{} cover", "before the {} came")
_PEOPLE = "Sam Priya Grandma Rose Daddy Will Mum Oma Jack Auntie Lily Grandpa Noor Dad Hope Teacher"
_MENTIONS = ("", "I play with {}.", "We visit {} on Sunday.", "{} helps me.", "I give {} a hug.")


@dataclass(frozen=True)
class Case:
    kind: str
    question: Question
    candidates: Candidates
    right: set[int]
    tolerable: set[int]
    family: Callable[[int], object] = int
    """The same for twins."""
    weight: float = 1


def read(path: Path, delimiter: str = "\t") -> list[dict[str, str]]:
    quoting = csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter, quoting=quoting))


def family(symbol: str) -> str:
    """Twins differ by a number, or by whether they show a man or a woman."""
    return re.sub(r"_(\d+[a-z]?|man|lady)(?=_|$)", "", symbol.removesuffix(".svg"))


class Symbols:
    def __init__(self, ranker: Ranker, data: Path) -> None:
        self._ranker, self._data, self._chance = ranker, data, random.Random(0)
        contents = Library(None, ranker).gallery.contents(ranker.tools())
        self._candidates, self._labels = contents.named, contents.named.labels
        self._stems = [path.removesuffix(".svg") for path in contents.relative_paths]
        self._families = [*map(family, self._stems)]
        self._places = {stem: place for place, stem in enumerate(self._stems)}

    @cached_property
    def written(self) -> list[Case]:
        return list(self._read_written())

    def by_labels(self) -> Iterator[Case]:
        yield from self.written
        free = self._free()
        yield from self._own_names(free[:OWN_NAMES])
        yield from self._keywords(self._chance.choices(free, k=KEYWORDS))
        yield from self._french_names(self._chance.sample(free, FRENCH_NAMES))
        yield from self._hinted(free)
        yield from self._chosen_senses(free[OWN_NAMES:][:CHOSEN_SENSES])
        # Most languages have no keywords in the table.
        symbols = self._labels.symbols
        english = {p: replace(s, keywords={"en": s.keywords["en"]}) for p, s in symbols.items()}
        bare = replace(self._candidates, labels=Labels(english, len(english)))
        foreign = [case for case in self.written if case.question.lang != "en"]
        for case in self._chance.sample(foreign, min(NO_KEYWORDS, len(foreign))):
            yield replace(case, kind="no keywords", candidates=bare)
        yield from self._function_words(free)

    def by_names(self) -> Iterator[Case]:
        """The set as a user's own drawings, whose files are named in English or as the question."""
        symbols = self._labels.symbols
        for case in self._chance.sample(self.written, min(BY_FILES, len(self.written))):
            lang, stems = case.question.lang, list(self._stems)
            if lang != "en" and self._chance.random() < 0.5:
                keywords = (symbols[place].keywords.get(lang) for place in range(len(stems)))
                stems = [each[0].words if each else "" for each in keywords]
            other = self._chance.randrange(len(stems))
            if case.right and other not in case.right and self._chance.random() < MISLEADING:
                stems[other] = stems[min(case.right)]
            names = Names([f"{stem}.svg" for stem in stems])
            yield replace(case, candidates=replace(self._candidates, labels=None, names=names))

    def _read_written(self) -> Iterator[Case]:
        for row in read(Path(__file__).with_name("symbols.tsv")):
            right, also = ({*map(self._places.get, row[c].split())} for c in ("right", "also"))
            foreign, lang = ", foreign" * (row["lang"] != "en"), row["lang"]
            if row["word"] in row["phrase"] and row["phrase"][-1] in '.!?"”»':
                if question := self._as_in_a_story(row):
                    yield self._case(f"sentence{foreign}", question, right, also)
                continue
            question = self._ranker.question(row["word"], row["phrase"], lang)
            yield self._case(f"entry{foreign}", question, right, also)
            # With a translation, another sense's symbol would be wrong.
            is_plain = len({self._families[place] for place in right}) <= 1
            if row["translation"] and is_plain and self._chance.random() < TRANSLATED:
                question = replace(question, translation=row["translation"].lower())
                yield self._case("translated", question, right, also)

    def _as_in_a_story(self, row: dict[str, str]) -> Question | None:
        """That of the word's expression. None for the later words of one, and for a particle."""
        lang, tools = row["lang"], self._ranker.tools(row["lang"])
        found = re.finditer(rf"(?<!\w){re.escape(row['word'])}(?!\w)", row["phrase"], re.IGNORECASE)
        start, end = [*found][int(row["occurrence"] or 0)].span()
        words, first, particles = Words(row["phrase"], lang, tools.lexicon), 0, set()
        while first < len(words.each):
            expression = expression_at(words, first, len(words.each), lang, tools)
            if start <= words.each[first].span[0] < end and first not in particles:
                return expression.question
            first = expression.end
            particles.add(expression.particle)
        return None

    def _case(self, kind: str, question: Question, right: set[int], also: set[int]) -> Case:
        weight = BY_RULE if kind in ("own name", "keyword", "French name", "function word") else 1
        twins = self._families.__getitem__
        return Case(kind, question, self._candidates, right, also, twins, weight)

    def _own_names(self, places: list[int]) -> Iterator[Case]:
        """A board's button has a symbol's name, and its board is called by a topic or anything."""
        topics = defaultdict(list)
        for row in read(self._data / "symbols/mulberry/symbol-info.csv", ","):
            topics[row["symbol-en"]] = [*row["category-en"].split(), *row["tags"].split()]
        for place in places:
            symbol, other = self._labels.symbols[place], self._chance.choice(self._stems)
            hints = [*[self._chance.choice(topics[self._stems[place]])] * 2, "", topics[other][0]]
            question = self._ranker.question(symbol.name, self._chance.choice(hints))
            right = {p for p, each in enumerate(self._families) if each == self._families[place]}
            alike = self._labels.with_sense(symbol.shows)
            alike |= {p for p, each in self._labels.symbols.items() if each.name == symbol.name}
            yield self._case("own name", question, right, alike)

    def _keywords(self, places: list[int]) -> Iterator[Case]:
        """A button has a keyword, alone or after "I". The plainest symbol that has it is meant."""
        symbols = self._labels.symbols
        for place in places:
            lang = self._chance.choice(list(_SAYINGS))
            main = symbols[place].keywords[lang][:1]
            called = {p for p, each in symbols.items() if main and main[0] in each.keywords[lang]}
            if not called:
                continue
            firsts = (p for p in called if symbols[p].keywords[lang][0] == main[0])
            plainest = min(firsts, key=lambda p: (symbols[p].name.count(" "), p != place))
            right = {p for p in called if self._families[p] == self._families[plainest]}
            is_a_thing = any(each.endswith("-n") for each in symbols[place].shows[:1])
            is_saying = not is_a_thing and self._chance.random() < 0.5
            word = (_SAYINGS[lang] if is_saying else "{}").format(main[0].words)
            also = called | self._labels.with_sense(symbols[place].shows)
            question = self._ranker.question(word, self._board(place, lang), lang)
            yield self._case("keyword", question, right, also)

    def _function_words(self, places: list[int]) -> Iterator[Case]:
        """A button has a function word or a social phrase, which the lexicon may take for more."""
        symbols = self._labels.symbols
        asked = {
            (keyword.words, lang): place
            for place in places
            for lang, keywords in symbols[place].keywords.items()
            for keyword in keywords
            if keyword.is_function_word
        }
        for (words, lang), place in self._chance.sample([*asked.items()], FUNCTION_WORDS):
            called = {
                p for p in symbols if any(k.words == words for k in symbols[p].keywords[lang])
            }
            right = {p for p in called if self._families[p] == self._families[place]}
            question = self._ranker.question(words, self._board(place, lang), lang)
            yield self._case("function word", question, right, called)

    def _french_names(self, places: list[int]) -> Iterator[Case]:
        """The set's own are a machine's, so a single word that means something else is left out."""
        lexicon = self._ranker.tools().lexicon
        for place in places:
            symbol = self._labels.symbols[place]
            name = symbol.other_names["fr"]
            senses = {sense.id for sense in lexicon.senses(name, "fr")}
            if senses & set(symbol.shows) or (" " in name and not senses):
                right = {
                    p for p, each in enumerate(self._families) if each == self._families[place]
                }
                also = self._labels.with_sense([*symbol.shows, *senses])
                question = self._ranker.question(name, self._board(place, "fr"), "fr")
                yield self._case("French name", question, right, also)

    def _hinted(self, places: list[int]) -> Iterator[Case]:
        """An ambiguous word, with the rest of a keyword or what its thing is a kind of."""
        lexicon, symbols = self._ranker.tools().lexicon, self._labels.symbols
        for place in places:
            symbol = symbols[place]
            *rest, word = symbol.keywords["en"][0].words.split()
            senses = [sense for sense in lexicon.senses(word) if sense.pos == "n"]
            own = next((sense for sense in senses if sense.id in symbol.senses), None)
            if own is None or len({sense.category for sense in senses}) < 2:
                continue
            above = [lexicon.sense(each) for each in sorted(lexicon.ancestors(own))]
            kinds = [s.english_lemmas[0] for s in above if self._labels.with_sense([s.id])]
            hints = (
                rest if len(rest) == 1 else [each for each in kinds if each != word] * (not rest)
            )
            if hints:
                right = {
                    p for p, each in enumerate(self._families) if each == self._families[place]
                }
                near = [sense.id for sense in senses if sense.category == own.category]
                question = self._ranker.question(word, self._chance.choice(hints))
                yield self._case("hinted", question, right, self._labels.with_sense(near))

    def _board(self, place: int, lang: str) -> str:
        """A board's name: a word for what the symbol is a kind of, or another's, or none."""
        lexicon = self._ranker.tools().lexicon
        about = self._chance.choice([place, place, self._chance.randrange(len(self._stems))])
        senses = [lexicon.sense(each) for each in self._labels.symbols[about].senses[:1]]
        above = (lexicon.sense(a, lang) for s in senses for a in sorted(lexicon.ancestors(s)))
        names = [
            n for s in above for n in (s.english_lemmas if lang == "en" else s.local_lemmas)[:1]
        ]
        return self._chance.choice([*names, ""])

    def _chosen_senses(self, places: list[int]) -> Iterator[Case]:
        """By its id or in a user's words: the symbol's sense, or one of another category."""
        lexicon = self._ranker.tools().lexicon
        for place in places:
            symbol = self._labels.symbols[place]
            senses = lexicon.senses(symbol.name)
            own = [sense for sense in senses if sense.id in symbol.shows]
            others = [s for s in senses if s.category not in {each.category for each in own}]
            for sense in own[:1] + self._chance.sample(others, min(len(others), 1)) * bool(own):
                means = " ".join(sense.gloss.split()[:7])
                said = self._chance.choice([{"sense": sense.id}, {"means": means}])
                listed = self._labels.with_sense([sense.id])
                right = {p for p in listed if sense.id in self._labels.symbols[p].shows}
                question = self._ranker.question(symbol.name, **said)
                yield self._case("chosen sense", question, right, listed)

    def _free(self) -> list[int]:
        """One of each family that no benchmark asks for, in a random order."""
        tiles, homonyms = (read(self._data / "symbols" / n) for n in ("tiles.tsv", "homonyms.tsv"))
        learners = read(self._data / "lists" / "625_words-base-en_us.csv", ",")
        words = {row["label"].lower() for row in tiles} | {row["word"] for row in homonyms}
        words |= {re.sub(r"^(the|to) ", "", row["text:en"].lower()) for row in learners}
        taken = {family(row["symbol"]) for row in tiles}
        taken |= {family(each) for row in homonyms for each in row["symbols"].split()}
        free = {
            name: place
            for place, name in enumerate(self._families)
            # Flags, maps and football kits are a fifth of the set, and far less of its use.
            if not re.match("flag_|country_|football_kit|.(_|$)", name)
            and name not in taken
            and read_name(name).words not in words
        }
        return self._chance.sample([*free.values()], len(free))


def photo_cases(ranker: Ranker, data: Path) -> Iterator[Case]:
    """One photo of each of a thousand kinds, a few of them under made-up names."""
    contents = Library(data / "kinds" / "photos", ranker).gallery.contents(ranker.tools())
    paths, chance = contents.relative_paths, random.Random(0)

    def case(kind: str, question: Question, right: int, names: dict[int, str]) -> Case:
        renamed = [f"{names[p]}.jpg" if p in names else path for p, path in enumerate(paths)]
        return Case(
            kind, question, replace(contents.candidates, names=Names(renamed)), {right}, set()
        )

    for row in chance.sample(read(data / "kinds" / "labels.tsv"), PHOTOS):
        word, right = row["name"].partition(",")[0].replace("_", " "), paths.index(row["picture"])
        # People misname a picture for what it looks like, as often as by a slip.
        vectors = contents.candidates.vectors
        likest = np.argsort(-cosines(vectors, unpack(vectors[[right]]))[0])[1:_LOOKALIKES].tolist()
        others = [place for place in range(len(paths)) if place != right]
        for called in (word, chance.choice(_CAPTIONS).format(word), "IMG_0021"):
            misnamed, near = chance.sample(chance.choice([likest, others]), 2)
            near_miss = chance.choice(_NEAR_MISSES + _CAPTIONS).format(word)
            names = {right: called, misnamed: word, near: near_miss}
            yield case("photo", ranker.question(word), right, names)
    # Only the family knows what its people look like, so any photo will do for one.
    for name in chance.choices(_PEOPLE.split(), k=PEOPLE):
        right, mention = chance.randrange(len(paths)), chance.choice(_MENTIONS)
        if name in ("Rose", "Will", "Jack", "Lily", "Hope"):  # Elsewhere these may be the word.
            mention = _MENTIONS[1]
        yield case("person", ranker.question(name, mention.format(name)), right, {right: name})

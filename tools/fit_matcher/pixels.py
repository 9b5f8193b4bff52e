"""Fits the weights of the pixels, for one encoder.

The questions are written by rule from the labels of kinds/ and scenes/, and from the names of
Mulberry's symbols; and are people's captions of scenes/. No class of objects/, no symbol of a tile
or a homonym, and no SemEval question is among them. Scenes are cross-validated by class.
"""

import csv
import random
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

import picsense
from picsense import Lexicon, Ranker, Sense
from picsense.disambiguation.prior import THINGS
from picsense.lexicon.wordnet.files import sources
from picsense.matching import fitting, weights
from picsense.matching.constants import ONE_IN
from picsense.matching.prompts import Prompts
from picsense.matching.readings import Readings
from picsense.matching.rivals import Rivals, kinds_among
from picsense.matching.terms import Query
from picsense.models.encoders import DEFAULT
from picsense.support import progress
from picsense.support.parallel import cores, thread_map
from picsense.support.vectors import Floats

RIVALS = 4000
PLAINLY = 0.05  # The share of a photo that a thing covers, if it shows plainly.
SENTENCES = [
    "I saw the {0} next to the {1}.",
    "She has a {0} and a {1}.",
    "The {1} is bigger than my {0}.",
    "We looked for the {0} all day.",
    "This {0} is better than your {1}.",
]
# The share of questions whose right sense is hidden, as the wordnets lack some: English, others.
LACKING = 0.1, 0.25
# Hints written by rule are easier than people's, so for this share the sense model gets none.
UNHELPFUL = 0.5
# Compounds are the only phrases here that people wrote. Those that ask for a rare sense, or for a
# coined one, are far commoner here than in use.
WEIGHTS = {"compound": 4, "coined": 0.3, "phrase": 0.5, "hint": 0.3, "named": 0.3, "own": 0.3}
WEIGHTS |= {"verb": 0.3, "scene": 15, "caption": 1.5}
# The sense model is calibrated already. And photos of things cannot say how much likelier a thing
# is meant than an act or an idea, so that stays where it starts.
FIXED = {name: weights.START[name] for name in ("context", "thing")}
HARD, DRAWN = 24, 10  # The wrong pictures that a question keeps: the likest, and a sample.


@dataclass(frozen=True)
class Case:
    kind: str
    asked: dict[str, str]
    """The arguments of `Ranker.question`."""
    sense: str
    right: set[str]
    other_senses: set[str] = field(default_factory=set)
    """Pictures of the word's other senses."""
    doubtful: set[str] = field(default_factory=set)
    coined: Sense | None = None
    """A sense that the word is given for this question."""
    shows_word: set[str] = field(default_factory=set)
    """For a caption, the other pictures of its word."""


class Coining(Lexicon):
    """The wordnet, with one more sense for one word."""

    def __init__(self, wordnet: Lexicon, coined: Sense) -> None:
        self.name, self.languages = wordnet.name, wordnet.languages
        self.has_bare_glosses, self.sense = wordnet.has_bare_glosses, wordnet.sense
        self.base_forms, self.ancestors = wordnet.base_forms, wordnet.ancestors
        self._wordnet, self._coined = wordnet, coined

    def senses(self, word: str, lang: str = "en") -> list[Sense]:
        return self._wordnet.senses(word, lang) + [self._coined] * (word == self._coined.lemmas[0])


def everyday_things(lexicon: Lexicon) -> list[Sense]:
    """The things that most languages of Wiktionary have a word for, each name once."""
    with zipfile.ZipFile(sources()) as archive:
        tables = (archive.read(name).decode() for name in archive.namelist() if "/wikt/" in name)
        languages = Counter(o for table in tables for o in {row[:10] for row in table.splitlines()})
    things: dict[str, Sense] = {}
    for offset in sorted(languages, key=lambda offset: (-languages[offset], offset)):
        sense = lexicon.sense(f"wn30:{offset}")
        if sense and sense.category in THINGS and sense.english_lemmas[0].islower():
            things.setdefault(sense.english_lemmas[0], sense)
    return list(things.values())[:RIVALS]


def photo_cases(data: Path, things: list[Sense], lexicon: Lexicon) -> Iterator[Case]:
    shows = defaultdict(set)
    for row in table(data / "kinds/labels.tsv"):
        sense = lexicon.sense(f"wn30:{row['synset'][1:]}-n")
        for each in (sense.id, *lexicon.ancestors(sense)):
            shows[each].add(row["picture"])
    reported = {f"wn30:{row['synset'][1:]}-n" for row in table(data / "objects/labels.tsv")}
    # A word as wide as "artefact" is true of far more photos than their labels say.
    known = [lexicon.sense(s) for s in sorted(shows) if s not in reported and len(shows[s]) < 130]
    known = [sense for sense in known if sense.category in THINGS]
    everyday = [sense for sense in known if sense in things]
    ambiguous = [
        (word, sense)
        for sense in known
        for word in sense.english_lemmas[:3]
        if sum(each.pos == "n" for each in lexicon.senses(word)) > 1
    ]
    chance, abroad = random.Random(0), [lang for lang in lexicon.languages if lang != "en"]

    def case(kind: str, sense: Sense, word: str, /, phrase: str = "", **more: str) -> Case:
        others = lexicon.senses(word, more.get("lang", "en"))
        others = {name for each in others for name in shows[each.id]} - shows[sense.id]
        # A photo that is labelled "dog" may well show a beagle.
        above = {n for a in lexicon.ancestors(sense) if len(shows[a]) < 3 for n in shows[a]}
        is_told = kind not in ("bare", "foreign", "sentence")
        asked = {"word": word, "phrase": phrase, **more}
        doubtful = (above | (set() if is_told else others)) - shows[sense.id]
        return Case(kind, asked, sense.id, shows[sense.id], others - doubtful, doubtful)

    def hint(sense: Sense, word: str) -> str:
        """As in the task's phrases: a word for something wider, or one from the gloss."""
        parents = lexicon.related(sense, "hypernym", "holonym", "domain")
        parents += [above for parent in parents for above in lexicon.related(parent, "hypernym")]
        wider = [name.split()[-1] for each in parents for name in each.english_lemmas[:2]]
        glossed = [w for w in re.findall(r"[a-z]{4,}", sense.gloss) if is_mostly_noun(w, lexicon)]
        hints = [each for each in chance.choice([wider, glossed or wider]) if each != word]
        return chance.choice(hints or ["thing"])

    def parent(sense: Sense) -> Sense:
        return lexicon.related(sense, "hypernym")[0]

    def names(sense: Sense, lang: str) -> tuple[str, ...]:
        return sense.english_lemmas if lang == "en" else lexicon.sense(sense.id, lang).local_lemmas

    def phrase(sense: Sense, word: str) -> str:
        return " ".join(chance.sample([word, hint(sense, word)], 2))

    for sense in chance.sample(everyday, 400) + chance.sample(known, 80):
        yield case("bare", sense, sense.english_lemmas[0])
    for sense in chance.sample(everyday, 350):
        word, other = sense.english_lemmas[0], chance.choice(everyday)
        template = chance.choice(SENTENCES)
        made = case("sentence", sense, word, template.format(word, other.english_lemmas[0]))
        yield replace(
            made, other_senses=shows[other.id] - made.right if "{1}" in template else set()
        )
    for word, sense in chance.sample(ambiguous, 400):  # "to crane" is no bird.
        if any(each.pos == "v" for each in lexicon.senses(word)):
            yield Case("verb", {"word": f"to {word}"}, "", set(), shows[sense.id])
    for sense in chance.sample(everyday, 200):
        wider = parent(sense).english_lemmas[0]
        means = chance.choice([f"a kind of {wider}", " ".join(sense.gloss.split()[:7])])
        yield case("meaning", sense, sense.english_lemmas[0], means=means)
    for sense in chance.choices(everyday, k=900):
        lang = chance.choice(abroad)
        if words := lexicon.sense(sense.id, lang).local_lemmas:
            yield case("foreign", sense, words[0], lang=lang)
    for sense in chance.choices(known, k=3500):
        # A name of two words is asked as a phrase, by one of them: "shark" in "tiger shark".
        lang = chance.choice(["en"] * 4 + abroad)
        own, wider = names(sense, lang), names(parent(sense), lang)
        if compounds := [name for name in own if name.count(" ") == 1]:
            word = chance.choice(compounds[0].split())
            yield replace(case("compound", sense, word, compounds[0], lang=lang), sense="")
        elif own and wider and lang != "en" and chance.random() < 0.5:
            word = chance.choice(own)
            yield case("foreign phrase", sense, word, f"{word} {wider[0]}", lang=lang)
    for kind, count in (("phrase", 400), ("hint", 300), ("named", 200), ("own", 100)):
        for word, sense in chance.sample(ambiguous, count):
            # As many ask for another sense of the word, which few photos show.
            others = [s for s in lexicon.senses(word) if s.pos == "n" and s.id != sense.id]
            for meant in (sense, chance.choice(others)):
                told = {
                    "phrase": {"phrase": phrase(meant, word)},
                    "hint": {"phrase": hint(meant, word)},
                    "named": {"sense": meant.id},
                    "own": {"means": " ".join(meant.gloss.split()[:7])},
                }
                if meant.id not in reported and len(shows[meant.id]) < 130:
                    yield case(kind, meant, word, **told[kind])
    # Few words have two senses among the photos, so some are coined: a thing takes another's name.
    for sense, usual in zip(
        chance.sample(known, 500), chance.choices(everyday, k=500), strict=True
    ):
        word = usual.english_lemmas[0]
        if not shows[sense.id] & shows[usual.id] and word.isalpha():
            coined = replace(sense, english_lemmas=(word, *sense.english_lemmas[1:]))
            context = chance.choice([phrase, hint])(sense, word)
            yield replace(case("coined", sense, word, context), coined=coined)


def scene_cases(data: Path) -> Iterator[Case]:
    """Everyday photos, in which a thing is often small, and beside others."""
    shown, plainly = defaultdict(set), defaultdict(set)
    for row in table(data / "scenes/labels.tsv"):
        shown[row["class"]].add(row["file"])
        if float(row["share"]) > PLAINLY:
            plainly[row["class"]].add(row["file"])
    for word, files in plainly.items():
        yield Case("scene", {"word": word}, "", files, doubtful=shown[word] - files)
    for row in table(data / "scenes/captions.tsv"):
        for word, files in shown.items():
            if row["file"] in files and re.search(rf"\b{word}s?\b", row["caption"].lower()):
                asked = {"word": word, "phrase": row["caption"]}
                yield Case("caption", asked, "", {row["file"]}, shows_word=files - {row["file"]})


def symbol_cases(data: Path, lexicon: Lexicon) -> Iterator[Case]:
    """Drawings, which also show actions and qualities."""
    reported = {row["symbol"].removesuffix(".svg") for row in table(data / "symbols/tiles.tsv")}
    for row in table(data / "symbols/homonyms.tsv"):
        reported.update(row["symbols"].split())

    def named(stem: str) -> str:
        word = re.sub(r"_(\d+[a-z]?|man|lady)(?=_|$)", "", stem.removesuffix("_,_to"))
        return "to " * stem.endswith("_,_to") + word.replace("_", " ").lower()

    pictures = defaultdict(set)
    for path in sorted((data / "symbols/mulberry/EN").iterdir()):
        pictures[named(path.stem)].add(path.name)
    left_out = {named(stem).removeprefix("to ") for stem in reported}
    bare = {name: name.removeprefix("to ") for name in pictures}
    names = [n for n in pictures if bare[n] not in left_out and len(n) > 2 and lexicon.has(bare[n])]
    with (data / "symbols/mulberry/symbol-info.csv").open(encoding="utf-8") as file:
        hints = defaultdict(list)
        for row in csv.DictReader(file):
            hints[named(row["symbol-en"])] += [*row["tags"].split(), row["category-en"].split()[-1]]
    chance = random.Random(0)
    for name in chance.sample(names, 500):
        akin = [other for other in pictures if set(bare[name].split()) & set(other.split())]
        doubtful = {file for other in akin for file in pictures[other]} - pictures[name]
        # Half have a context: a hint from the set's table, or a sentence from the wordnet.
        senses = [s for s in lexicon.senses(bare[name]) if (s.pos == "v") == (name != bare[name])]
        sentences = [e for sense in senses[:1] for e in sense.examples if bare[name] in e.split()]
        phrase = chance.choice(["", chance.choice(sentences or hints[name] or [""])])
        yield Case(
            "symbol", {"word": name, "phrase": phrase}, "", pictures[name], doubtful=doubtful
        )


def example(
    case: Case, ranker: Ranker, start: weights.Weights, names: list[str], vectors: Floats
) -> fitting.Example:
    if case.coined:
        ranker = ranker.using(lexicon=Coining(ranker.tools().lexicon, case.coined))
    question = ranker.question(**case.asked)
    question = replace(question, is_example=case.kind == "symbol")
    tools, chance = ranker.tools(question.lang), random.Random(repr(case.asked))
    prompts = Prompts.of(question, Readings.of(question, tools), tools, start.numbers)
    each = prompts.each
    if prompts.phrase != prompts.word and not prompts.scene and chance.random() < UNHELPFUL:
        bare = ranker.question(question.word, "", question.lang)
        alone = Prompts.of(bare, Readings.of(bare, tools), tools, start.numbers)
        each = alone.each[:-1] + each[-1:]
    if not question.sense and chance.random() < LACKING[question.lang != "en"]:
        each = [reading for reading in each if not reading.sense or reading.sense.id != case.sense]
    if case.kind == "compound":  # Few of the phrases that people make up are in a wordnet.
        whole = tools.lexicon.senses(question.phrase, question.lang)
        each = [reading for reading in each if reading.sense not in whole]
    prompts = replace(prompts, each=each).compared(tools)
    query = Query.of(prompts, start.rivals, tools)

    def places(files: set[str]) -> list[int]:
        return [place for place, name in enumerate(names) if name in files]

    right, other_senses = places(case.right), places(case.other_senses)[:5]
    likeness = (query.rough(start.numbers) @ vectors.T).max(axis=0)
    taken = {*right, *other_senses, *places(case.doubtful)}
    wrong = [place for place in np.argsort(-likeness) if place not in taken]
    # A question with no right picture is asked for its other senses' pictures alone.
    share = (ONE_IN - 1) / len(wrong) if right else 0
    # Whoever asks about a word has pictures of its other senses: more than of the right one.
    stands_for = [5 / len(other_senses) for _ in other_senses] + [share] * HARD
    stands_for += [share * (len(wrong) - HARD) / DRAWN] * DRAWN
    kept = other_senses + wrong[:HARD] + chance.sample(wrong[HARD:], DRAWN)
    right = chance.sample(right, min(len(right), 8 if case.kind == "scene" else 5))
    made = fitting.Example.of(query, vectors[right], vectors[kept], np.array(stands_for))
    shows_word = np.isin([*right, *kept], places(case.shows_word))
    made = replace(made, weight=WEIGHTS.get(case.kind, 1), shows_word=shows_word)
    ids = [reading.sense and reading.sense.id for reading in prompts.each]
    meant = case.sense if case.sense in ids else None
    if case.sense and not question.sense and meant in ids:  # A hint may leave no unlisted sense.
        return replace(made, reading=ids.index(meant))
    return made


class Pixels:
    """The examples for one encoder, and the weights that are fitted to them."""

    def __init__(self, data: Path, model: str, share: float) -> None:
        """A slow encoder is fitted on a `share` of the questions, from the default's weights."""
        self._ranker = ranker = Ranker(model=model, device="cpu", weights=weights.Weights())
        tools = ranker.tools()
        things = everyday_things(tools.lexicon)
        names = [sense.english_lemmas[0] for sense in things]
        known = weights.shipped(tools.encoder.name).rivals
        vectors = known.vectors if known and known.names == names else tools.embed_texts(names)
        rivals = Rivals.of(names, kinds_among(things, tools.lexicon), vectors)
        numbers = weights.START if share == 1 else weights.shipped(DEFAULT).numbers
        self._start = weights.Weights(numbers, rivals=Rivals.from_json(rivals.to_json()))
        self.cases, self.examples = list[Case](), list[fitting.Example]()
        for folder, asked in {
            "kinds/photos": list(photo_cases(data, things, tools.lexicon)),
            "symbols/mulberry/EN": list(symbol_cases(data, tools.lexicon)),
            "scenes/photos": list(scene_cases(data)),
        }.items():
            asked = sample(asked, share)
            paths, vectors = picsense.Library(data / folder, ranker).vectors()
            files = [Path(path).name for path in paths]
            make = partial(example, ranker=ranker, start=self._start, names=files, vectors=vectors)
            self.examples += progress.track(thread_map(make, asked, cores()), folder, len(asked))
            self.cases += asked

    def fit(self, without: Callable[[str], bool] = lambda word: False) -> weights.Weights:
        """`without` picks the classes of scenes/ that are held out."""
        used = [
            each
            for case, each in zip(self.cases, self.examples, strict=True)
            if not (case.kind in ("scene", "caption") and without(case.asked["word"]))
        ]
        record = self._ranker.record()
        origin = {name: record[name] for name in ("model", "precision", "text_model", "lexicon")}
        origin |= {"data": "ImageNet and COCO photos, and Mulberry symbols", "questions": len(used)}
        origin["languages"] = list(self._ranker.tools().lexicon.languages)
        return replace(fitting.fit(used, self._start, FIXED), origin=origin)


def sample(cases: Iterable[Case], share: float) -> list[Case]:
    """All of the few questions about scenes' classes, and a share of the others."""
    chance = random.Random(0)
    return [case for case in cases if case.kind == "scene" or chance.random() < share]


def is_mostly_noun(word: str, lexicon: Lexicon) -> bool:
    return [sense.pos for sense in lexicon.senses(word)[:1]] == ["n"]


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

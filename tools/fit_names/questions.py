"""Questions to fit on, each with a folder's names and its right pictures.

None is about a symbol or a word that benchmarks/symbols.py reports. Those of written.tsv, and the
symbols that count as right for them, are model-written.
"""

import csv
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from picsense import Library, Ranker
from picsense.matching.names.wording import parse
from picsense.pictures.names import Names, read_name
from picsense.protocol import Candidates, Question
from picsense.support.vectors import cosines, unpack

OWN_NAMES, SYNONYMS, FRENCH, DESCRIBED, PHOTOS = 140, 70, 240, 30, 120
# How often a question meets a picture that has its word for a name and shows something else.
MISLEADING = 0.25
_LOOKALIKES = 50
_CAPTIONS = ("my {}", "the {} at home", "{} in the garden 2019", "Anna with a big {}", "old {} (2)")
_NEAR_MISSES = ("{} museum", "{} shop", "looking for the {}", "{} cover", "before the {} came")


@dataclass(frozen=True)
class Case:
    kind: str
    question: Question
    candidates: Candidates
    right: set[int]
    unjudged: set[int]
    """Pictures that may be right too, such as a synonym's."""
    misnamed: set[int]


def read(path: Path, delimiter: str = "\t") -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def family(symbol: str) -> str:
    """Twins differ by a number, or by whether they show a man or a woman."""
    return re.sub(r"_(\d+[a-z]?|man|lady)(?=_|$)", "", symbol.removesuffix(".svg"))


def symbol_cases(ranker: Ranker, data: Path) -> Iterator[Case]:
    """Each question twice: with the set's table, and with its files' names alone."""
    library, chance = Library(None, ranker), random.Random(0)
    contents, lexicon = library.contents(ranker.tools()), ranker.tools().lexicon
    paths, table = contents.relative_paths, contents.named.names.listed  # type: ignore[union-attr]
    english = {place: names[:1] for place, names in table.items()}  # The French is asked for.
    with_table = replace(contents.candidates, names=Names(paths, listed=english))
    twins, alike = defaultdict(set), defaultdict(set)
    for place, path in enumerate(paths):
        twins[family(path)].add(place)
        for key in _keys(path, lexicon):
            alike[key].add(place)

    for kind, lang, word, phrase, symbols in _asked(library, data, chance):
        question = ranker.question(word, phrase, lang)
        if kind == "written":
            right, unjudged = {paths.index(f"{each}.svg") for each in symbols}, set()
        else:
            right = twins[family(symbols[0])]
            keys = _keys(f"{symbols[0]}.svg", lexicon) | {question.word}
            unjudged = {place for key in keys for place in alike[key]} - right
        yield Case(kind, question, with_table, right, unjudged, set())

        renamed, misnamed = list(paths), set()
        if right and (other := chance.randrange(len(paths))) not in right | unjudged:
            renamed[other], misnamed = paths[min(right)], {other}
        by_files = replace(contents.candidates, names=Names(renamed))
        yield Case(f"{kind}, no table", question, by_files, right, unjudged, misnamed)


def _keys(path: str, lexicon: object) -> set[str]:
    name = read_name(family(path))
    return {name.words, *parse(name, "en", lexicon).senses}


def _asked(
    library: Library, data: Path, chance: random.Random
) -> Iterator[tuple[str, str, str, str, list[str]]]:
    tiles, homonyms = (read(data / "symbols" / name) for name in ("tiles.tsv", "homonyms.tsv"))
    learners = read(data / "lists" / "625_words-base-en_us.csv", ",")
    words = {row["label"].lower() for row in tiles} | {row["word"] for row in homonyms}
    words |= {re.sub(r"^(the|to) ", "", row["text:en"].lower()) for row in learners}
    symbols = {family(row["symbol"]) for row in tiles}
    symbols |= {family(each) for row in homonyms for each in row["symbols"].split()}

    def is_free(word: str, right: list[str]) -> bool:
        named = {word.lower(), *(read_name(family(each)).words for each in right)}
        return not (named & words or symbols & {*map(family, right)})

    for row in read(Path(__file__).with_name("written.tsv")):
        if is_free(row["word"], right := row["symbols"].split()):
            yield "written", row["lang"], row["word"], row["phrase"], right

    # Flags, maps and football kits are a fifth of the set, and nothing like a fifth of its use.
    rows = read(library.folder / "symbol-info.csv", ",")
    rows = [r for r in rows if not re.match("flag_|country_|football_kit|.(_|$)", r["symbol-en"])]
    rows = [*{family(r["symbol-en"]): r for r in rows if is_free("", [r["symbol-en"]])}.values()]
    chance.shuffle(rows)
    lexicon, left = (
        library.ranker.tools().lexicon,
        {"own": OWN_NAMES, "synonym": SYNONYMS, "fr": FRENCH},
    )
    for row in rows:
        name = read_name(family(row["symbol-en"]))
        shares = parse(name, "en", lexicon).senses
        sense = lexicon.sense(max(shares, key=shares.__getitem__)) if shares else None
        synonyms = (
            [each for each in sense.lemmas[:3] if each.lower() != name.words] if sense else []
        )
        french, to = row["symbol-fr"].strip(), "to " * bool(name.is_verb)
        if left["synonym"] and synonyms:
            kind, lang, word = "synonym", "en", to + synonyms[0]
        elif left["fr"] and french and "_" not in french and chance.random() < 0.7:
            kind, lang, word = "fr", "fr", french
        elif left["own"]:
            kind, lang, word = "own", "en", chance.choice([to, ""]) + name.words
        else:
            continue
        if is_free(word, []):
            left[kind] -= 1
            # A board's name is one word, and only sometimes the category's.
            topics = row[f"category-{lang}"].split() + row["tags"].split() * (lang == "en")
            hint = chance.choice([*[chance.choice(topics)] * 2, "", chance.choice(rows)["tags"]])
            yield kind, lang, word, hint.partition(" ")[0], [row["symbol-en"]]
    # A word and what describes it: "tray" in "baking tray".
    pairs = [(read_name(family(row["symbol-en"])), row["symbol-en"]) for row in reversed(rows)]
    pairs = [(name, symbol) for name, symbol in pairs if name.words.count(" ") == 1]
    nouns = ((name.words, symbol) for name, symbol in pairs if not name.is_verb)
    free = ((phrase, symbol) for phrase, symbol in nouns if is_free(phrase.split()[1], []))
    for phrase, symbol in islice(free, DESCRIBED):
        hint, word = phrase.split()
        yield "described", "en", word, phrase, [symbol]
        yield "hinted", "en", word, hint, [symbol]


def photo_cases(ranker: Ranker, data: Path) -> Iterator[Case]:
    """One photo of each of a thousand kinds, a few of them under made-up names."""
    contents = Library(data / "kinds" / "photos", ranker).contents(ranker.tools())
    paths, chance = contents.relative_paths, random.Random(0)
    for row in chance.sample(read(data / "kinds" / "labels.tsv"), PHOTOS):
        word, right = row["name"].partition(",")[0].replace("_", " "), paths.index(row["picture"])
        # People misname a picture for what it looks like, as often as by a slip.
        vectors = contents.candidates.vectors
        likest = np.argsort(-cosines(vectors, unpack(vectors[[right]]))[0])[1:_LOOKALIKES].tolist()
        others = [place for place in range(len(paths)) if place != right]
        for called in (word, chance.choice(_CAPTIONS).format(word), "IMG_0021"):
            misnamed, near = chance.sample(chance.choice([likest, others]), 2)
            renamed = list(paths)
            renamed[right], renamed[misnamed] = f"{called}.jpg", f"{word}.jpg"
            renamed[near] = f"{chance.choice(_NEAR_MISSES + _CAPTIONS).format(word)}.jpg"
            candidates = replace(contents.candidates, names=Names(renamed))
            yield Case("photo", ranker.question(word), candidates, {right}, set(), {misnamed, near})

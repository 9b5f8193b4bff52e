"""The rows of `speed.py` beside picsense 0.2.0. Each side has a cache of its own.

RELEASED names the environment that has 0.2.0, and RELEASED_CACHE where its models are built.
"""

import json
import os
import shutil
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from tempfile import mkdtemp

from common import DATA, PICSENSE, QUESTIONS, ROUNDS, Run, compare, new_cache, run, table
from lists import entries, write_list
from synthetic import indexed_folder

RELEASED = Path(os.environ.get("RELEASED", Path(__file__).parents[1] / ".released" / "0.2.0"))
RELEASED_CACHE = Path(os.environ.get("RELEASED_CACHE", RELEASED / "cache")).absolute()


@dataclass(frozen=True)
class Side:
    programs: Path
    environment: dict[str, str]

    def __call__(self, *arguments: object, program: str = "picsense") -> Run:
        return run(self.programs / program, *arguments, **self.environment)

    @property
    def cache(self) -> Path:
        return Path(self.environment["PICSENSE_CACHE"])

    def copy(self) -> "Side":
        """With a copy of its cache, so that what it does next is new each time."""
        cache = mkdtemp(dir=self.cache.parent)
        shutil.copytree(self.cache, cache, symlinks=True, dirs_exist_ok=True)
        return replace(self, environment=self.environment | {"PICSENSE_CACHE": cache})


def both(scratch: Path) -> list[Side]:
    """0.2.0, and then this version, with their models built and no vectors."""
    its_cache = new_cache(scratch / "theirs", built=RELEASED_CACHE)
    theirs = {"PICSENSE_CACHE": its_cache, "PYTHONPATH": ""}
    ours = {"PICSENSE_CACHE": new_cache(scratch / "ours")}
    sides = [Side(RELEASED / "bin", theirs), Side(Path(PICSENSE).parent, ours)]
    for side in sides:
        side("download")
    return sides


def row(work: str, rounds: list[list[Run]]) -> None:
    compare(work, "0.2.0", *zip(*rounds, strict=True))


def deck(side: Side, rows: list[tuple[str, str]]) -> Run:
    write_list(words := side.cache / "list.csv", rows)
    (made := side.cache / "deck.apkg").unlink(missing_ok=True)
    return side("illustrate", words, "-o", made)


def new_deck(scratch: Path) -> None:
    sides = both(scratch)
    for side in sides:  # It indexes the symbols, and builds the language's tables.
        deck(side, [("der Igel", "hedgehog")])
    thirds = [entries()[number % 3 :: 3][:200] for number in range(ROUNDS)]
    rounds = [[deck(side.copy(), rows) for side in sides] for rows in thirds]
    row("A deck of 200 new entries over the symbols", rounds)


def deck_again(scratch: Path) -> None:
    sides, rows = both(scratch), entries()
    _, *rounds = ([deck(side, rows) for side in sides] for _ in range(1 + ROUNDS))
    row(f"The {len(rows)}-entry deck again", rounds)


def story(scratch: Path) -> None:
    """Of sentences from Wikipedia. Each round has others."""

    def tell(side: Side, sentences: list[str]) -> Run:
        (text := side.cache / "story.txt").write_text(" ".join(sentences), "utf-8")
        return side("story", text, "-o", side.cache / "story.html")

    sides, new, changed = both(scratch), [], []
    for side in sides:
        tell(side, ["The dog barks."])
    prose = [each["sentence"] for each in table(DATA / "sentences" / "coarse.tsv")]
    for number in range(ROUNDS):
        third, copies = prose[number % 3 :: 3], [side.copy() for side in sides]
        ends = accumulate(len(sentence.split()) for sentence in third)
        sentences = third[: 1 + sum(end < 2000 for end in ends)]
        new.append([tell(side, sentences) for side in copies])
        sentences[len(sentences) // 2] = third[-1]
        changed.append([tell(side, sentences) for side in copies])
    row("A new story of 2,000 words", new)
    row("The same again, with one sentence changed", changed)


def large_folder(scratch: Path, size: int) -> tuple[Path, list[Side]]:
    """A folder of random vectors, and both sides with it indexed."""
    indexed_folder(folder := scratch / "large", size)
    sides = both(scratch)
    for side in sides:
        for part in ("vectors", "indexes"):
            shutil.copytree(scratch / "cache" / part, side.cache / part, dirs_exist_ok=True)
        side("index", folder)
    return folder, sides


def open_library(scratch: Path) -> None:
    """The times are of one call, and the memory is the whole process's."""
    folder, sides = large_folder(scratch, 100_000)
    command = (Path(__file__).with_name("open_library.py"), folder, json.dumps(QUESTIONS))
    rounds = [[side(*command, program="python") for side in sides] for _ in range(ROUNDS)]
    calls = [[replace(each, **json.loads(each.output)) for each in pair] for pair in rounds]
    row("A search of an open `Library` of 100,000", calls)


def index(scratch: Path) -> None:
    sides, folder = both(scratch), DATA / "objects" / "photos"
    rounds = [[side.copy()("index", folder) for side in sides] for _ in range(ROUNDS)]
    row("`index` of 1,000 photos", rounds)


def million(scratch: Path) -> None:
    folder, sides = large_folder(scratch, 1_000_000)
    new, unscanned, added = [], [], []
    for word, phrase in QUESTIONS[:ROUNDS]:
        new.append([side("search", word, phrase, folder) for side in sides])
        command = ("search", word, f"big {phrase}", folder, "--no-scan")
        unscanned.append([side(*command) for side in sides])
        (folder / "500" / f"{word}.jpg").write_bytes(next(folder.glob("0/*")).read_bytes())
        added.append([side("search", word, f"old {phrase}", folder) for side in sides])
    row("A new `search` of a million", new)
    row("The same, after a file was added", added)
    row("The same, with `--no-scan`", unscanned)

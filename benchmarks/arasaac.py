"""ARASAAC's pictograms for lists, boards and stories, from a local stand-in for its service.

python benchmarks/arasaac.py [lists] [core] [tiles] [homonyms] [stories] [--wrong]
"""

import csv
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from common import DATA, new_cache, report, table

import picsense
from picsense.language.text import lemma_key
from picsense.symbols.arasaac.table import current

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from arasaac_service import lists_in, serving

LISTS = lists_in(DATA / "arasaac")
RECORDS = {record["_id"]: record for record in LISTS["fr"] + LISTS["en"]}
SHOWS_WRONG = "--wrong" in sys.argv
_BLOCK = 20  # Sentences. Neighbours are from one text, so they stay in one half.


@contextmanager
def stand_in() -> Iterator[None]:
    """With a cache of its own, so that the user's never has the stand-in's pictures."""
    with TemporaryDirectory() as scratch, serving(LISTS):
        os.environ["PICSENSE_CACHE"] = new_cache(Path(scratch, "cache"), ("models", "lexicon"))
        yield


def stories(fitted_on: bool) -> list[tuple[str, list[int]]]:
    """One half of the sentences, each with the ids that people gave it."""
    return [
        (row["sentence"], [int(each) for each in re.findall(r"\d+", row["ids"])])
        for number, row in enumerate(table(DATA / "arasaac/stories.tsv"))
        if (number // _BLOCK % 2 == 0) == fitted_on
    ]


def keywords(number: int) -> set[str]:
    return {each["keyword"].lower() for each in RECORDS.get(number, {}).get("keywords", ())}


def synsets(number: int) -> set[str]:
    return set(filter(None, RECORDS.get(number, {}).get("synsets", ())))


def is_same(one: int, other: int) -> bool:
    """They share an English keyword, and a synset unless one has none."""
    ours, theirs = synsets(one), synsets(other)
    shares = keywords(one) & keywords(other) and (ours & theirs or not (ours and theirs))
    return one == other or bool(shares)


def _is_alike(one: int, other: int) -> bool:
    """Stricter: a tin can, which has a synset, is not the modal verb, which has none."""
    return is_same(one, other) and bool(synsets(one)) == bool(synsets(other))


def id_of(path: str | None) -> int:
    return int(Path(path).name.partition("_")[0]) if path else 0


def cards_for(entries: list, library: picsense.Library, lang: str = "en") -> list[int]:
    return [id_of(card.picture) for card in picsense.illustrate(entries, library, lang=lang)]


def show(title: str, wrong: Iterator[tuple[object, int]]) -> None:
    if SHOWS_WRONG:
        print(f"{title}:", "; ".join(f"{w} → {n} {sorted(keywords(n))[:3]}" for w, n in wrong))


def lists(library: picsense.Library) -> None:
    for locale in ("en_us", "fr_fr"):
        lines = (DATA / "lists" / f"625_words-base-{locale}.csv").read_text("utf-8").splitlines()
        words = [row[f"text:{locale[:2]}"] for row in csv.DictReader(lines)]
        found = cards_for(words, library, locale[:2])
        report(f"The 625-word list in {locale[:2]}: pictured", list(map(bool, found)))
        show("Empty", (pair for pair in zip(words, found, strict=True) if not pair[1]))


def core(library: picsense.Library) -> None:
    rows = table(Path(__file__).with_name("arasaac-core.tsv"))
    found = cards_for([row["word"] for row in rows], library)
    right = [
        any(_is_alike(number, int(each)) for each in row["ids"].split())
        for row, number in zip(rows, found, strict=True)
    ]
    print(f"core-words.txt: {sum(right)} of {len(rows)} right, {found.count(0)} empty")
    show("Wrong", ((r["word"], n) for r, n, ok in zip(rows, found, right, strict=True) if not ok))


def tiles(library: picsense.Library) -> None:
    rows = table(DATA / "arasaac/tiles.tsv")
    found = cards_for([{"word": row["label"], "hint": row["board"]} for row in rows], library)
    right = [is_same(number, int(row["id"])) for row, number in zip(rows, found, strict=True)]
    report("Tiles: right", right, [row["board"] for row in rows])
    wrong = (each for each in zip(rows, found, right, strict=True) if not each[2])
    show("Wrong", ((f"{row['label']} ({row['board']})", number) for row, number, _ in wrong))


def told(library: picsense.Library) -> None:
    precise, recalled = [], []
    for sentence, given in stories(fitted_on=False):
        units = picsense.story(sentence, library, lang="fr").units
        left = list(filter(synsets, given))
        recalled += [(sentence, False)] * len(left)
        for number in filter(synsets, (id_of(unit.picture) for unit in units)):
            match = next((each for each in left if is_same(number, each)), None)
            precise.append((sentence, match is not None))
            if match is not None:
                left.remove(match)
                recalled[-len(left) - 1] = sentence, True
    for name, outcomes in (("precision", precise), ("recall", recalled)):
        groups, right = zip(*outcomes, strict=True)
        report(f"Stories, the half that is not fitted on: {name}", right, groups)


def homonyms(library: picsense.Library) -> None:
    """French sentences, where the set has a pictogram with the word and a sense that is right."""
    listed, right, words = current(), [], []
    for row in table(DATA / "sentences/plain.tsv"):
        if row["lang"] == "fr":
            called = listed.with_word([lemma_key(row["word"], "fr")], "fr")
            if wanted := listed.with_sense(row["senses"].split()) & called:
                [number] = cards_for([(row["word"], row["sentence"])], library, "fr")
                right.append(any(is_same(number, listed.ids[place]) for place in wanted))
                words.append(row["word"])
                if SHOWS_WRONG and not right[-1]:
                    show("Wrong", iter([(row["sentence"], number)]))
    report("French homonyms in sentences: right", right, words)


def main() -> None:
    parts = {"lists": lists, "core": core, "tiles": tiles, "homonyms": homonyms, "stories": told}
    with stand_in():
        library = picsense.Library(symbol_set="arasaac")
        for name in [name for name in parts if name in sys.argv] or parts:
            parts[name](library)


if __name__ == "__main__":
    main()

"""A real list as a deck: the German and English 625-word lists, joined, over Mulberry's symbols.

Prints the time on a warm cache at one and at ten times its length, and how many cards are flagged.
"""

import csv
import json
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from common import DATA, PICSENSE, run

SYMBOLS = DATA / "symbols" / "mulberry" / "EN"


def words(locale: str) -> dict[str, str]:
    lines = (DATA / "lists" / f"625_words-base-{locale}.csv").read_text("utf-8").splitlines()
    return {row["key"]: row[f"text:{locale[:2]}"] for row in csv.DictReader(lines)}


def entries() -> list[tuple[str, str]]:
    german, english = words("de_de"), words("en_us")
    return [(german[key], english[key]) for key in german if key in english]


def write_list(path: Path, rows: list[tuple[str, str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("German", "English"), *rows])


def main() -> None:
    with TemporaryDirectory() as scratch:
        vocabulary, deck = Path(scratch, "list.csv"), Path(scratch, "deck.apkg")
        for times, name in ((1, "first run"), (1, "warm"), (10, "warm")):
            write_list(vocabulary, entries() * times)
            done = run(PICSENSE, "illustrate", vocabulary, SYMBOLS, "-o", deck, "--json")
            cards = json.loads(done.output)["entries"]
            flags = Counter(note.split(":")[0] for card in cards for note in card["notes"])
            print(
                f"{len(cards)} entries, {name}: {done.seconds:.1f} s, {done.megabytes:.0f} MB; "
                f"{sum(bool(card['picture']) for card in cards)} pictured; {dict(flags)}"
            )


if __name__ == "__main__":
    main()

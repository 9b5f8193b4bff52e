"""Stories over the built-in symbols: are the symbols right, and how many are missing?

python benchmarks/stories.py [--errors]

All texts are model-written and model-labelled. stories/new and second-senses.tsv were written and
labelled by a reader that saw the symbols, and neither the code nor its output. stories/first was
labelled from an earlier version's pages, and was in view while the matcher was made.

A word's `symbols` show it rightly. Those in `also` are of no other sense, but are not demanded.
Any other symbol counts as wrong.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from common import measured, report, table

import picsense
from picsense import Library, Sentence, Unit
from picsense.language import text

STORIES = Path(__file__).with_name("stories")
Row = dict[str, str]


def labelled(sentence: Sentence, rows: list[Row]) -> Iterator[tuple[Unit, list[Row]]]:
    """Each unit with the rows of its words."""
    starts, end = [], 0
    for row in rows:
        pattern = rf"(?<![\w-]){re.escape(row['word'])}(?![\w-])"
        found = list(re.finditer(pattern, sentence.text, re.IGNORECASE))
        starts.append(found[int(row.get("occurrence", 0))].start())
    for unit in sentence.units:
        start = sentence.text.index(unit.text, end)
        end = start + len(unit.text)
        yield unit, [row for row, at in zip(rows, starts, strict=True) if start <= at < end]


def is_allowed(symbol: str, rows: list[Row]) -> bool:
    return any(symbol in f"{row['symbols']} {row['also']}".split() for row in rows)


def stories(folder: Path, library: Library, errors: list[str]) -> None:
    rows = defaultdict(list)
    for row in table(folder / "labels.tsv"):
        rows[row["story"]].append(row)
    wrong, served = [], []
    for path in sorted(folder.glob("*.txt")):
        for sentence in picsense.story(path, library).sentences:
            # The labeller's sentences may be longer than ours, as when one holds a quotation.
            own = [row for row in rows[path.stem] if sentence.text in row["sentence"]]
            own = [row for row in own if row["sentence"] == sentence.text] or [
                row | {"occurrence": "0"}
                for row in own
                if row["word"] in re.findall(r"[\w'-]+", sentence.text)
            ]
            for unit, words in labelled(sentence, own):
                symbol = Path(unit.name).stem
                is_right = is_allowed(symbol, words)
                content = [
                    w for w in words if w["symbols"] and text.content_words([w["word"].lower()])
                ]
                served += [(is_right, path.stem)] * len(content)
                wrong += [(not is_right, path.stem)] * bool(symbol)
                if not is_right and (symbol or content):
                    errors.append(f"{unit.text}: {symbol or '-'} in {sentence.text}")
    print(f"stories/{folder.name}")
    report("  symbols shown that are wrong", *zip(*wrong, strict=True))
    report("  content words that Mulberry has, and that get theirs", *zip(*served, strict=True))


def second_senses(library: Library, errors: list[str]) -> None:
    wrong, served, agreed = [], [], []
    for row in table(STORIES / "second-senses.tsv"):
        [sentence] = picsense.story(row["sentence"], library).sentences
        unit = next(unit for unit, words in labelled(sentence, [row]) if words)
        symbol = Path(unit.name).stem
        wrong.append(bool(symbol) and not is_allowed(symbol, [row]))
        served += [is_allowed(symbol, [row])] * bool(row["symbols"])
        errors += [f"{unit.text}: {symbol} in {sentence.text}"] * wrong[-1]
        if len(unit.text.split()) == 1 and " " not in unit.word:
            [card] = picsense.illustrate([(row["word"], row["sentence"])], library)
            found = library.search(row["word"], row["sentence"])
            agreed.append(
                unit.picture == card.picture == (None if found.none_fits else found.best.path)
            )
    print("Words in their second sense")
    report("  get a wrong symbol", wrong)
    report("  get their own, where Mulberry has it", served)
    report("  get the same from a search, a card and a story, where they are a unit", agreed)


def main() -> None:
    library, errors = Library(None, measured()), []
    stories(STORIES / "new", library, errors)
    second_senses(library, errors)
    stories(STORIES / "first", library, errors)
    print(*errors * ("--errors" in sys.argv), sep="\n")


if __name__ == "__main__":
    main()

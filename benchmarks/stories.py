"""Five everyday stories over the built-in symbols: are the symbols right, and how many are missing?

The stories are model-written, and were fixed before the code was. stories/labels.tsv is
model-labelled from the rendered pages. It has each word for which Mulberry has a right symbol, with
its place in the story. A symbol that it does not list counts as wrong, and is printed.
"""

from itertools import count, islice
from pathlib import Path

from common import measured, report, table

import picsense

STORIES = Path(__file__).with_name("stories")


def main() -> None:
    library, labels = picsense.Library(None, measured()), table(STORIES / "labels.tsv")
    right, served, wrong, bare = [], [], [], []
    for path in sorted(STORIES.glob("*.txt")):
        labelled = {int(row["place"]): row for row in labels if row["story"] == path.stem}
        places = count()
        for unit in picsense.story(path, library).units:
            own = list(islice(places, len(unit.text.split())))
            rows = [labelled[place] for place in own if place in labelled]
            symbol = Path(unit.name).stem
            is_right = any(symbol in row["right"].split() for row in rows)
            content = [row["word"] for row in rows if row["kind"] == "content"]
            served += [is_right] * len(content)
            if symbol:
                right.append(is_right)
                wrong += [f"{unit.text} ({symbol})"] * (not is_right)
            else:
                bare += content
    report("Symbols shown that are right", right)
    report("Content words that Mulberry has, and that get a right symbol", served)
    print(f"Wrong: {', '.join(wrong)}\nBare: {', '.join(bare)}")


if __name__ == "__main__":
    main()

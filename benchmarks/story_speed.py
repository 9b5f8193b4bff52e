"""The time of `picsense story` over the built-in symbols, for a whole process.

A new story is run on a cache that has the models, the lexicon and the symbols' index, and no vector
of any other story. The prose is CoarseWSD-20's sentences from Wikipedia, at two lengths.
"""

import resource
import shutil
from pathlib import Path

from common import DATA, PICSENSE, run, scratch_cache, table


def timed(text: Path, name: str) -> None:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    done = run(PICSENSE, "story", text, "-o", text.with_suffix(".html"))
    print(f"{name}: {done.seconds:.1f} s ({used() - before:.1f} of CPU), {done.megabytes:.0f} MB")


def main() -> None:
    files = sorted(Path(__file__).with_name("stories").glob("first/*.txt"))
    everyday = " ".join(each.read_text("utf-8") for each in files).split()
    rows = table(DATA / "sentences" / "coarse.tsv")
    varied = " ".join(row["sentence"] for row in rows[::3]).split()
    texts = [("story", everyday[:200]), ("prose", varied[:200]), ("prose", varied[:2000])]
    with scratch_cache() as scratch:
        (text := scratch / "story.txt").write_text("The dog barks.", "utf-8")
        timed(text, "three words, with the symbols' first indexing")
        kept = [scratch / "cache" / each for each in ("vectors", "answers")]
        for each in kept:
            shutil.copytree(each, scratch / each.name)
        for kind, words in texts:
            for each in kept:
                shutil.rmtree(each)
                shutil.copytree(scratch / each.name, each)
            text.write_text(" ".join(words), "utf-8")
            timed(text, f"{len(words)} words of {kind}, new")
            timed(text, f"{len(words)} words of {kind}, again")


if __name__ == "__main__":
    main()

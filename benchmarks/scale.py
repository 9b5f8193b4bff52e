"""The other commands, on small and large inputs, with no peer."""

import shutil
import time
from pathlib import Path

from common import DATA, PICSENSE, run, scratch_cache, table
from lists import entries
from synthetic import indexed_folder, write_package

import picsense
from picsense.methods import opi
from picsense.semeval.files import read_questions


def report(label: str, *arguments: object) -> None:
    result = run(PICSENSE, *arguments)
    print(f"{label}: {result.seconds:.1f} s, {result.megabytes:.0f} MB", flush=True)


def train_list(scratch: Path, part: slice) -> Path:
    """A word list of this part of SemEval's train questions."""
    items = read_questions(DATA / "semeval" / "train.data.v1.txt")[part]
    rows = "".join(f"{item.word}\t{item.phrase}\n" for item in items)
    (words := scratch / "list.tsv").write_text(f"word\tphrase\n{rows}")
    return words


def large_folder(scratch: Path) -> None:
    indexed_folder(folder := scratch / "large", 100_000)
    run(PICSENSE, "index", folder)
    report("index of 100,000 unchanged files", "index", folder)
    report("search of 100,000, from process start", "search", "seal", "grey seal", folder)
    report("sort of 100,000, from process start", "sort", "seal", folder)


def real_folder(scratch: Path) -> None:
    photos = DATA / "photos"
    report("index --cluster local, 666 photos", "index", photos, "--cluster", "local", "--no-cache")
    report("index, 666 photos", "index", photos)
    report("search, 666 photos", "search", "bow", "violin bow", photos)
    report("sort --html, 666 photos", "sort", "bow", photos, "--html", scratch / "sheet.html")
    for size, start in ((20, 0), (200, 20)):
        words, deck = train_list(scratch, slice(start, start + size)), scratch / "deck.apkg"
        report(f"illustrate, {size} entries", "illustrate", words, photos, "-o", deck)
    # Copies are read and hashed but not embedded again.
    many = scratch / "many"
    for copy in range(15):
        shutil.copytree(photos, many / str(copy), copy_function=shutil.copyfile)
    report("rank, 9,990 photos", "rank", "bow", "violin bow", many)
    classes = scratch / "classes"
    for row in table(DATA / "objects" / "labels.tsv"):
        (classes / row["name"]).mkdir(parents=True, exist_ok=True)
        shutil.copy(DATA / "objects" / "photos" / row["picture"], classes / row["name"])
    run(PICSENSE, "index", classes)
    report("audit, 89 classes of 5 photos", "audit", classes)


def large_documents(scratch: Path) -> None:
    run(PICSENSE, "search", "apple")  # The symbols are fetched and indexed first.
    words = train_list(scratch, slice(-5000, None))
    report("deck of 5,000 new entries, symbols", "illustrate", words, "-o", scratch / "long.apkg")
    everyday = [english for _, english in entries()]
    for size in (150, 1500):
        package = scratch / f"{size}.obz"
        write_package(package, size, everyday)
        report(f"filling {size} boards", "illustrate", package, "-o", scratch / f"full-{size}.obz")


def deep_folder(scratch: Path) -> None:
    folder = top = scratch / "deep"
    for photo in sorted((DATA / "objects" / "photos").iterdir())[:800]:
        (folder := folder / "a").mkdir(parents=True)
        shutil.copyfile(photo, folder / photo.name)
    report("index, 800 folders deep", "index", top)
    report("search, 800 folders deep", "search", "bow", "violin bow", top)


def opi_steps() -> None:
    items = read_questions(DATA / "semeval" / "train.data.v1.txt")
    for lexicon in ("wn31", "oewn"):
        ranker, began = picsense.Ranker(method="opi", lexicon=lexicon), time.perf_counter()
        wordnet = ranker.tools().lexicon
        found = [
            opi.definitions(ranker.question(each.word, each.phrase), wordnet) for each in items
        ]
        whole = sum(bool(each) and each[0].route == "full-phrase" for each in found)
        seconds = time.perf_counter() - began
        print(f"opi steps 1 to 3, train, {lexicon}: {seconds:.1f} s; step 1 fires {whole} times")


def short_commands(scratch: Path) -> None:
    for command in (["--help"], ["senses", "bat"], ["senses", "seal", "grey seal"], ["demo"]):
        print(f"picsense {' '.join(command)}: {run(PICSENSE, *command).seconds:.2f} s")
    first = run(PICSENSE, "download", PICSENSE_CACHE=str(scratch / "first"))
    print(
        f"First run, with the wordnets' download: {first.seconds:.0f} s, {first.megabytes:.0f} MB"
    )


if __name__ == "__main__":
    with scratch_cache() as scratch:
        short_commands(scratch)
        opi_steps()
        real_folder(scratch)
        large_folder(scratch)
    with scratch_cache() as scratch:  # The audit has embedded many of the deep folder's photos.
        deep_folder(scratch)
        large_documents(scratch)

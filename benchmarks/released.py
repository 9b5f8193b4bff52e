"""Folders, beside picsense 0.1.0: whole processes, alternating, each with a cache of its own."""

import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil
from common import DATA, PICSENSE, QUESTIONS, RELEASED, compare, new_cache, run, scratch_cache
from synthetic import indexed_folder

PROGRAMS = (RELEASED, PICSENSE)


def photos(scratch: Path) -> None:
    folder, indexing, searching = DATA / "objects" / "photos", [], []
    for number in range(2):
        both = {p: new_cache(scratch / f"{number}-{side}") for side, p in enumerate(PROGRAMS)}
        indexing.append([run(p, "index", folder, PICSENSE_CACHE=c) for p, c in both.items()])
        for question in QUESTIONS:
            command = ("search", *question, folder)
            searching.append([run(p, *command, PICSENSE_CACHE=c) for p, c in both.items()])
    compare("`index` of 1,000 photos", *zip(*indexing, strict=True))
    compare("A new `search` of them", *zip(*searching, strict=True))


def own_memory(*command: object) -> float:
    """The peak in MB, without the pages of mapped files, which the system's cache holds anyway."""
    peak = 0
    with psutil.Popen([*map(str, command)], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                memory = process.memory_info()
                peak = max(peak, memory.rss - memory.shared)
            time.sleep(0.002)
    return peak / 2**20


def million(scratch: Path) -> None:
    indexed_folder(folder := scratch / "million", 1_000_000)
    theirs = {"PICSENSE_CACHE": str(shutil.copytree(scratch / "cache", scratch / "old", True))}
    first = run(PICSENSE, "index", folder)
    print(f"Upgrading the index, once: {first.seconds:.0f} s, {first.megabytes:.0f} MB")
    rounds = []
    for (word, phrase), (other, its_phrase) in zip(QUESTIONS[:3], QUESTIONS[2:], strict=True):
        rounds.append(
            [
                run(RELEASED, "search", word, phrase, folder, **theirs),
                run(PICSENSE, "search", word, phrase, folder),
                run(PICSENSE, "search", other, f"big {its_phrase}", folder, "--no-scan"),
            ]
        )
        (folder / "500" / f"{word}.jpg").write_bytes(next(folder.glob("0/*")).read_bytes())
        rounds[-1].append(run(PICSENSE, "search", word, f"old {phrase}", folder))
    old, new, unscanned, changed = zip(*rounds, strict=True)
    compare("A new `search` of a million", old, new)
    compare("The same after a file was added", old, changed)
    compare("The same with `--no-scan`", old, unscanned)
    print(f"Its own memory: {own_memory(PICSENSE, 'search', 'bat', 'fruit bat', folder):.0f} MB")


if __name__ == "__main__":
    with scratch_cache() as scratch:
        run(RELEASED, "download")
        print("| work | 0.1.0 | picsense | times faster | peak memory |")
        photos(scratch)
        million(scratch)

"""What the benchmarks share."""

import compileall
import csv
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, TemporaryFile

import numpy as np

import picsense
from picsense.store.cache import cache_dir

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
PICSENSE = str(Path(sys.executable).with_name("picsense"))
ROUNDS = int(os.environ.get("ROUNDS", "1"))
"""How often each side does the longer work of `speed.py`."""
QUESTIONS = [
    ("crane", "construction crane"),
    ("seal", "wax seal"),
    ("bow", "violin bow"),
    ("spring", "coil spring"),
    ("mole", "burrowing mole"),
]
_BUILT = cache_dir()


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def run(*command: object, **environment: str) -> Run:
    """A whole process, from its start to its exit."""
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
        began = time.perf_counter()
        # GNU time, because a child of this process would inherit its peak memory.
        done = subprocess.run(
            ["/usr/bin/time", "-f", " %U %S %M", *map(str, command)],
            stdout=output,
            stderr=errors,
            env=os.environ | environment,
        )
        seconds = time.perf_counter() - began
        output.seek(0)
        errors.seek(0)
        if done.returncode:
            raise SystemExit(f"{command} failed:\n{errors.read()}")
        user, system, kilobytes = map(float, errors.read().split()[-3:])
        return Run(seconds, user + system, kilobytes / 1024, output.read())


def print_headings() -> None:
    print("| Work | Against | Its time | Ours | Times faster | In CPU time | Its memory | Ours |")
    print("|---|---|--:|--:|--:|--:|--:|--:|", flush=True)


def compare(work: str, against: str, theirs: Sequence[Run], ours: Sequence[Run]) -> None:
    """Print a table's row: both median times, their ratio, that of CPU time, and peak memory."""
    slow, fast = (median(each.seconds for each in runs) for runs in (theirs, ours))
    more, less = (median(each.cpu_seconds for each in runs) for runs in (theirs, ours))
    times = f"{slow:.3g} s", f"{fast:.3g} s", f"{slow / fast:.3g}", f"{more / less:.3g}"
    memory = (f"{max(each.megabytes for each in runs):.0f} MB" for runs in (theirs, ours))
    print(f"| {' | '.join([work, against, *times, *memory])} |", flush=True)


def new_cache(
    folder: Path, shared: Sequence[str] = ("models", "lexicon", "symbols"), built: Path = _BUILT
) -> str:
    """A cache with no vectors, which shares these parts of the cache `built`."""
    folder.mkdir()
    for part in shared:
        (built / part).mkdir(parents=True, exist_ok=True)
        (folder / part).symlink_to(built / part)
    return str(folder)


@contextmanager
def scratch_cache() -> Iterator[Path]:
    """A scratch folder, and in it the new cache that picsense uses meanwhile."""
    compileall.compile_dir(Path(picsense.__file__).parent, quiet=1)  # As pip does for a wheel.
    with TemporaryDirectory() as scratch:
        os.environ["PICSENSE_CACHE"] = new_cache(Path(scratch, "cache"))
        run(PICSENSE, "download")
        yield Path(scratch)


@cache
def measured() -> picsense.Ranker:
    """With the environment's MODEL and PRECISION, whatever a folder's index was made with."""
    model, precision = os.environ.get("MODEL", "default"), os.environ.get("PRECISION")
    encoder = picsense.Ranker(model=model, precision=precision).tools().encoder
    print(f"{encoder.name}, {encoder.precision}")
    return picsense.Ranker(model=encoder.pinned, precision=encoder.precision)


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def report(label: str, outcomes: Sequence[bool], groups: Sequence[object] | None = None) -> None:
    """A share with its 95% interval. Outcomes of one group, such as a class, are drawn together."""
    _, group = np.unique(range(len(outcomes)) if groups is None else groups, return_inverse=True)
    true, size = np.bincount(group, np.array(outcomes, float)), np.bincount(group)
    drawn = np.random.default_rng(0).integers(len(size), size=(2000, len(size)))
    low, high = np.percentile(100 * true[drawn].sum(1) / size[drawn].sum(1), [2.5, 97.5])
    print(f"{label:76} {100 * np.mean(outcomes):5.1f} ({low:.0f} to {high:.0f}), n={len(outcomes)}")


class Objects:
    """The 1,000 photos, and by synset the labelled classes' names and photos."""

    def __init__(self, ranker: picsense.Ranker) -> None:
        self.library = picsense.Library(DATA / "objects/photos", ranker)
        self.names: dict[str, str] = {}
        self.photos: dict[str, set[str]] = defaultdict(set)
        for row in table(DATA / "objects/labels.tsv"):
            self.names[row["synset"]] = row["name"]
            self.photos[row["synset"]].add(str(DATA / "objects/photos" / row["picture"]))

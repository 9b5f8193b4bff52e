"""The HTTP API, on 127.0.0.1: each endpoint's time, and 16 clients at once for a minute."""

import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import httpx
import psutil
from common import DATA, PICSENSE, run, scratch_cache
from synthetic import indexed_folder

from picsense.semeval.files import read_questions

CLIENTS, SECONDS = 16, 60
ITEMS = read_questions(DATA / "dev" / "en.data.txt")
PHOTOS = {path.name: path.read_bytes() for path in (DATA / "photos").iterdir()}


def rank(client: httpx.Client, number: int, names: list[str] | None = None) -> httpx.Response:
    item = ITEMS[number]
    files = [("pictures", (name, PHOTOS[name])) for name in names or item.candidates]
    return client.post("/api/rank", data={"word": item.word, "phrase": item.phrase}, files=files)


def timed(label: str, request: Callable[[], httpx.Response]) -> None:
    times = []
    for _ in range(9):
        began = time.perf_counter()
        request().raise_for_status()
        times.append(1000 * (time.perf_counter() - began))
    print(f"{label}: first {times[0]:.0f} ms, then {median(times[1:]):.1f} ms at the median")


def endpoints(client: httpx.Client) -> None:
    question = {"word": "seal", "phrase": "wax seal"}
    timed("rank, 10 pictures", lambda: rank(client, 0))
    timed("rank, 100 pictures", lambda: rank(client, 1, list(PHOTOS)[:100]))
    timed(
        "senses", lambda: client.get("/api/senses", params={"word": "bow", "phrase": "violin bow"})
    )
    timed("search", lambda: client.get("/api/search", params=question))
    timed("sort", lambda: client.get("/api/sort", params={"word": "crane"}))
    vocabulary = "word\tphrase\n" + "".join(f"{i.word}\t{i.phrase}\n" for i in ITEMS[100:120])
    timed(
        "illustrate, 20 entries",
        lambda: client.post("/api/illustrate", json={"vocabulary": vocabulary}),
    )
    entries = [{"word": item.word, "phrase": item.phrase} for item in ITEMS[120:128]]
    timed("entries, 20", lambda: client.post("/api/entries", files={"file": ("a.tsv", vocabulary)}))
    timed("cards, 8", lambda: client.post("/api/cards", json={"entries": entries}))
    story = {"text": (Path(__file__).with_name("stories") / "first/park.txt").read_text("utf-8")}
    timed("sentences", lambda: client.post("/api/sentences", json=story))
    told = {"sentences": client.post("/api/sentences", json=story).json()["sentences"][:4]}
    timed("units, 4 sentences", lambda: client.post("/api/units", json=told))
    found = client.get("/api/search", params=question | {"top": 100}).json()["pictures"]
    timed("thumbnail", lambda: client.get(found[0]["thumbnail"]))
    timed("gone, 100", lambda: client.post("/api/gone", json={"pictures": found}))
    timed(
        "named, 100", lambda: client.post("/api/named", json={"names": [p["name"] for p in found]})
    )
    timed("status", lambda: client.get("/api/status"))


def crowd(client: httpx.Client, server: psutil.Process) -> None:
    alone = [rank(client, number).json() for number in range(32)]
    end = time.monotonic() + SECONDS

    def ask_until_the_end(first: int) -> tuple[int, int]:
        asked = differing = 0
        with httpx.Client(base_url=client.base_url, timeout=60) as own:
            while time.monotonic() < end:
                number = (first + asked) % len(alone)
                differing += rank(own, number).json() != alone[number]
                asked += 1
        return asked, differing

    with ThreadPoolExecutor(CLIENTS) as pool:
        results, memory = pool.map(ask_until_the_end, range(CLIENTS)), []
        while time.monotonic() < end - 1:
            time.sleep(SECONDS / 6)
            memory.append(f"{server.memory_info().rss / 2**20:.0f}")
        asked, differing = map(sum, zip(*results, strict=True))
    print(f"{CLIENTS} clients: {asked} answers, {differing} unlike those given alone")
    print(f"memory meanwhile: {', '.join(memory)} MB")


@contextmanager
def serving(*folders: Path) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    """With no folder, over the symbols."""
    run(PICSENSE, *(("index", *folders) if folders else ("search", "apple")))
    command = [PICSENSE, "serve", *folders, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(w for w in process.stdout.readline().split() if w.startswith("http"))
            time.sleep(3)  # The models load.
            with httpx.Client(base_url=address, timeout=120) as client:
                yield client, psutil.Process(process.pid)
        finally:
            process.terminate()


if __name__ == "__main__":
    with scratch_cache(), serving(DATA / "photos") as (client, server):
        print("666 photos")
        endpoints(client)
        crowd(client, server)
    with scratch_cache() as scratch:
        indexed_folder(scratch / "large", 100_000)
        with serving(scratch / "large") as (client, _):
            print("100,000 pictures")
            endpoints(client)

"""Each screen in Chromium, from the press of its button until all is shown. All input is new."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from common import DATA, scratch_cache, table
from playwright.sync_api import Page, sync_playwright
from server import serving
from synthetic import indexed_folder

from picsense.semeval.files import read_questions

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browsers import chromium
from pages import button, go, submit_list, tell, visiting

PHOTOS = sorted((DATA / "objects/photos").iterdir())
ENTRIES = [f"{i.word}\t{i.phrase}" for i in read_questions(DATA / "semeval/train.data.v1.txt")]
PROSE = [row["sentence"] for row in table(DATA / "sentences/coarse.tsv")]


def timed(page: Page, label: str, act: Callable[[], object], shown: str) -> None:
    began = time.perf_counter()
    act()
    page.locator(f"body:not(.busy) {shown}").first.wait_for(state="attached")
    print(f"{label}: {time.perf_counter() - began:.2f} s", flush=True)


def rank(page: Page, pictures: list[Path]) -> None:
    go(page, "Rank")
    page.get_by_label("A phrase").fill("grey seal")
    files = page.locator("#files")
    timed(
        page,
        f"Rank, {len(pictures)} uploads",
        lambda: files.set_input_files(pictures),
        "#results .tile",
    )


def search_and_sort(page: Page) -> None:
    go(page, "Search")
    page.get_by_label("A phrase").fill("violin bow")
    timed(page, "Search", button(page, "Search").click, "#results .tile")
    go(page, "Sort")
    page.get_by_label("A word whose").fill("crane")
    timed(page, "Sort", button(page, "Sort").click, "#groups section")


def vocabulary(page: Page, entries: list[str]) -> None:
    go(page, "Vocabulary")
    text = "\n".join(["word\tphrase", *entries])
    timed(page, f"Vocabulary, {len(entries)} entries", lambda: submit_list(page, text), ".card")
    timed(page, "  reloaded", page.reload, ".card")


def story(page: Page, sentences: list[str]) -> None:
    go(page, "Story")
    text, shown = " ".join(sentences), "[aria-label^='Change the symbol']"
    timed(page, f"Story, {len(text.split())} words", lambda: tell(page, text), shown)
    timed(page, "  reloaded", page.reload, shown)


def main() -> None:
    with scratch_cache() as scratch, sync_playwright() as playwright:
        browser = chromium(playwright)

        def visit(address: object, screen: Callable[..., None], *given: object) -> None:
            with visiting(browser, str(address).rstrip("/")) as page:
                screen(page, *given)

        indexed_folder(scratch / "large", 100_000)
        for folder in (DATA / "photos", scratch / "large"):
            with serving(folder) as (client, _):
                print(f"Over {folder.name}")
                visit(client.base_url, search_and_sort)
        with serving() as (client, _):
            print("Over the symbols")
            for screen, given, small, large in (
                (rank, PHOTOS, 10, 100),
                (vocabulary, ENTRIES, 50, 500),
                (story, PROSE, 10, 100),
            ):
                visit(client.base_url, screen, given[:small])
                visit(client.base_url, screen, given[-large:])


if __name__ == "__main__":
    main()

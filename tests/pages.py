"""What the page's tests share."""

import base64
import csv
import io
import mimetypes
import re
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

SECONDS = 90
expect.set_options(timeout=1000 * SECONDS)


@contextmanager
def visiting(browser, address, screen="", **options):
    """A new user's visit, which must raise no error and ask no other host."""
    problems = []
    with browser.new_context(**options) as context:
        context.set_default_timeout(1000 * SECONDS)
        page = context.new_page()
        context.on("weberror", lambda each: problems.append(each.error))
        page.on("request", lambda request: address in request.url or problems.append(request.url))
        page.on("console", lambda line: "Security" in line.text and problems.append(line.text))
        page.goto(f"{address}/{screen}")
        yield page
    assert problems == []


def button(within, name, **options):
    return within.get_by_role("button", name=name, **options)


def go(page, screen):
    page.get_by_role("link", name=screen).click()
    expect(page).to_have_title(f"{screen} · picsense")


def settle(page):
    expect(page.locator("body.busy")).to_have_count(0)


def best(page):
    return page.locator("#results .tile").first


def submit_list(page, text):
    page.get_by_label("A vocabulary list", exact=True).fill(text)
    button(page, "Find pictures").click()


def tell(page, text):
    page.get_by_label("A short story").fill(text)
    button(page, "Add symbols").click()


def word(page, text):
    return button(page, re.compile(f"^Change the symbol for {re.escape(text)}"))


def drop(target, path):
    file = [path.name, mimetypes.guess_type(path)[0] or "", list(path.read_bytes())]
    target.evaluate(
        """(target, [name, type, bytes]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], name, { type }));
            target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        file,
    )


def card(page, word):
    return page.locator(".card", has=page.get_by_role("heading", name=word, exact=True))


def assert_shows(page, word, picture):
    expect(card(page, word).locator(".face img")).to_have_attribute("alt", picture)


def download(page, label):
    with page.expect_download() as waiting:
        button(page, label, exact=True).click()
    return waiting.value.path().read_bytes()


def colours_in(board):
    found = re.findall(rb"data:image/jpeg;base64,([\w+/=]+)", board)
    pixels = [Image.open(io.BytesIO(base64.b64decode(each))).getpixel((9, 9)) for each in found]
    return [tuple(round(value / 255) for value in pixel) for pixel in pixels]


def table(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def assert_accessible(page):
    """By every rule of axe, light and dark."""
    settle(page)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page).response["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []


def assert_fits_the_width(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

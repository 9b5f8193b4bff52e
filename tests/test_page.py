"""The page, in real Chromium, with the real model."""

import io
import os
import re
import shutil
import zipfile

import pytest
from axe_playwright_python.sync_playwright import Axe
from helpers import DEMO, WOODEN_BAT, serving
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def address():
    with serving(WOODEN_BAT.parent) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.fail(
            "Install Chromium (Debian: apt-get install chromium), or set CHROMIUM to its path."
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, address):
    problems = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", problems.append)
        page.on("request", lambda request: address in request.url or problems.append(request.url))
        page.on("console", lambda line: "Security" in line.text and problems.append(line.text))
        page.goto(address)
        expect(page.get_by_role("link", name="Search")).to_be_visible()
        yield page
    assert problems == []


def best(page):
    return page.locator("#pictures .best")


def assert_accessible(page):
    expect(page.locator("body.busy")).to_have_count(0)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page).response["violations"]
        assert [each for each in found if each["impact"] in ("serious", "critical")] == []


def test_upload_rank_and_change_the_sense(page):
    assert_accessible(page)
    uploads = [
        {"name": path.name, "mimeType": "image/png", "buffer": path.read_bytes()} for path in DEMO
    ]
    uploads.append(
        {"name": '<img src=x onerror="alert(1)">.jpg', "mimeType": "image/jpeg", "buffer": b"x"}
    )
    page.locator("#files").set_input_files(uploads)
    page.get_by_label("A phrase").fill("bat for baseball")
    page.locator("#words").get_by_role("button", name="bat", exact=True).click()
    expect(page.locator("#meaning-title")).to_contain_text("“bat”")
    expect(best(page)).to_contain_text("wooden-bat.png")
    expect(page.locator("#skipped")).to_contain_text(uploads[-1]["name"])
    assert_accessible(page)

    animal = page.get_by_role("button", name=re.compile("nocturnal"))
    animal.press("Enter")
    expect(best(page)).to_contain_text("flying-bat.png")
    expect(animal).to_be_focused()
    page.get_by_label("Or say what you mean").fill("a tall tower crane")
    expect(page.get_by_text("None of these fits.").first).to_be_visible()


@pytest.mark.parametrize("event", ["drop", "paste"])
def test_drop_and_paste(page, event):
    page.get_by_label("A phrase").fill("baseball bat")
    page.evaluate(
        """async (kind) => {
            const data = new DataTransfer();
            const picture = await fetch("/api/demo/wooden-bat.png");
            data.items.add(new File([await picture.blob()], "a.png"));
            const Kind = kind === "drop" ? DragEvent : ClipboardEvent;
            document.dispatchEvent(new Kind(kind, { dataTransfer: data, clipboardData: data }));
        }""",
        event,
    )
    expect(best(page)).to_contain_text("a.png")


def test_the_demo_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_role("button", name="Try the demo").click()
    expect(best(page)).to_contain_text("wooden-bat.png")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_search_in_persian(page):
    page.get_by_role("link", name="Search").click()
    page.get_by_label("Language").select_option("fa")
    page.get_by_label("A phrase").fill("خفاش پرنده")
    expect(best(page)).to_contain_text("flying-bat.png")
    expect(page.get_by_label("A phrase")).to_have_css("direction", "rtl")
    expect(best(page).locator("img")).to_have_js_property("naturalWidth", 320)
    assert_accessible(page)


def test_sort(page):
    page.get_by_role("link", name="Sort").click()
    page.get_by_label("A word whose").fill("mouse")
    page.get_by_role("button", name="Sort").click()
    expect(page.locator("#groups section", has_text="rodents")).to_contain_text("field-mouse.png")
    expect(page.locator("#groups section", has_text="None of these")).to_contain_text(
        "wooden-bat.png"
    )
    assert_accessible(page)


def test_correct_a_list_and_download_it(page):
    page.get_by_role("link", name="Vocabulary").click()
    page.get_by_label("A vocabulary list", exact=True).fill(
        "word\tphrase\nbat\tbaseball bat\nmouse\tcomputer mouse"
    )
    page.get_by_role("button", name="Find pictures").click()
    runner_up = page.get_by_role("group", name="Pictures for bat").get_by_label(
        "Use flying-bat.png"
    )
    runner_up.click()
    expect(runner_up).to_have_attribute("aria-pressed", "true")
    assert_accessible(page)

    def download(name):
        with page.expect_download() as waiting:
            page.get_by_role("button", name=name).click()
        return waiting.value.path().read_bytes()

    assert b"flying-bat.png" in download("CSV").splitlines()[1]
    assert download("Printable board").count(b"data:image/jpeg") == 2
    deck = zipfile.ZipFile(io.BytesIO(download("Anki deck")))
    assert (
        deck.read("0")
        == page.request.get(
            page.url.split("/#")[0] + runner_up.locator("img").get_attribute("src")
        ).body()
    )

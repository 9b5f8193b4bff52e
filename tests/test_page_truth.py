"""The page keeps the user's work, and stays true while the folder changes. A stand-in ranks."""

import io
import json
import os
import re
import shutil
import zipfile
from pathlib import Path

import httpx
import pytest
from colours import NAMES, OPTIONS, paint
from helpers import serving, wait_until
from pages import (
    assert_accessible,
    assert_shows,
    best,
    button,
    card,
    colours_in,
    download,
    go,
    settle,
    submit_list,
    table,
    visiting,
)
from playwright.sync_api import expect

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def home(built, tmp_path_factory):
    home = tmp_path_factory.mktemp("page")
    (home / "photos").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
        patch.setenv("COLOURS_SLOW", str(home / "slow"))
        yield home


@pytest.fixture(scope="module")
def address(home):
    with serving(home / "photos", *OPTIONS, "--no-names") as address:
        yield address


@pytest.fixture
def photos(home, address):
    """The served folder, with one picture of each colour."""
    (home / "slow").unlink(missing_ok=True)
    shutil.rmtree(home / "photos", ignore_errors=True)
    for name in NAMES:
        paint(home / "photos" / name / "IMG_0021.jpg", name)
    with (home / "photos" / f"{os.urandom(4).hex()}.jpg").open("wb") as last:
        wait_until(lambda: is_indexed(address, last.name))
    return home / "photos"


def is_indexed(address, skipped):
    answer = httpx.get(f"{address}/api/search?word=x", timeout=60).json()
    return answer.get("total") == len(NAMES) and [skipped] == [s["path"] for s in answer["skipped"]]


@pytest.fixture
def page(browser, address, photos):
    with visiting(browser, address, "#list") as page:
        yield page


def of(colour):
    return f"{colour}/IMG_0021.jpg"


def start_slow_indexing(page, photos, count=400, size=(64, 48)):
    """Grey pictures, and then a dark red one that is indexed last."""
    (photos.parent / "slow").touch()
    for number in range(count - 1):
        paint(photos.parent / "new" / f"{number:03}.jpg", "grey", size)
    paint(photos.parent / "new" / "last.jpg", "#a00000", size)
    shutil.rmtree(photos / "red")
    (photos.parent / "new").rename(photos / "new")
    expect(page.locator("#folder")).to_contain_text("indexing")


def test_corrections_follow_their_entries_and_rerun_only_them(page):
    submit_list(page, "\n".join(NAMES))
    expect(page.locator(".card")).to_have_count(6)
    settle(page)
    asked = []
    page.on("request", lambda r: "/cards" in r.url and asked.extend(r.post_data_json["entries"]))
    swaps = dict(zip(NAMES, NAMES[1:] + NAMES[:1], strict=True))
    for word, other in swaps.items():
        button(card(page, word), f"Use {of(other)}").click()
        assert_shows(page, word, of(other))
    assert [entry["word"] for entry in asked] == list(NAMES)

    submit_list(page, "\n".join(["dark red", *NAMES[:0:-1]]))
    assert_shows(page, "dark red", of("red"))
    submit_list(page, "\n".join(["dark red", *NAMES[::-1]]))  # A line that is pasted back.
    go(page, "Sort")
    page.get_by_label("Language").select_option("de")
    page.go_back()
    page.go_back()
    expect(page.get_by_label("Language")).to_have_value("en")
    for word, other in swaps.items():
        assert_shows(page, word, of(other))
    expect(page.locator("#verdict")).to_contain_text("6 corrected")
    expect(card(page, "dark red")).to_contain_text("Picture also used for: magenta")


def test_a_correction_is_named_until_its_entry_is_back_and_outlasts_a_failed_request(page):
    submit_list(page, "word,pos\nred,noun\nred,verb\nblue,")
    button(card(page, "red").last, f"Use {of('yellow')}").click()
    button(card(page, "blue"), f"Use {of('cyan')}").click()
    page.route("**/api/placed/*", lambda route: route.abort(), times=1)
    submit_list(page, "word,pos\nlime,")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")

    submit_list(page, "word,pos\nto red,verb\nred,noun")
    assert_shows(page, "to red", of("yellow"))
    assert_shows(page, "red", of("red"))
    page.reload()
    expect(page.locator("#unplaced li")).to_have_text([f"blue: {of('cyan')} Forget"])
    submit_list(page, "Blue")
    assert_shows(page, "Blue", of("cyan"))
    button(page, "Forget red").click()
    expect(page.locator("#unplaced")).to_have_count(0)


def test_what_version_0_2_kept_in_the_browser_opens_whole(page):
    def entry(word, nth=0):
        return dict.fromkeys(["phrase", "hint", "translation", "means"], "") | {
            "word": word,
            "nth": nth,
        }

    text, yellow, none = "red\nblue\nred", {"picture": of("yellow")}, {"picture": "none"}
    listed = {"text": text, "submitted": {"text": text, "file": None, "columns": ""}}
    listed["corrections"] = [
        {"entry": entry("red", 1), "changes": yellow},
        {"entry": entry("lime"), "changes": none},
    ]
    sentence = "😀 Red and red."
    story = dict.fromkeys(["text", "submitted"], f"{sentence}\n{sentence}\nSam sleeps.")
    story["swaps"] = [
        {"word": "red", "sentence": sentence, "repeat": 1, "nth": 1, "changes": yellow},
        {"word": "cat", "sentence": "A cat sat.", "repeat": 0, "nth": 0, "changes": none},
        {"word": "sam", "changes": {"picture": of("cyan")}},
    ]
    kept = {"list": json.dumps(listed), "story": json.dumps(story)}
    page.evaluate("(kept) => { Object.assign(sessionStorage, kept); }", kept)
    # The latest work was another tab's, in German and with a photo.
    latest = {"text": "rot", "submitted": {"text": "rot", "file": None, "columns": ""}}
    latest |= {
        "title": "Unit 4",
        "corrections": [{"entry": entry("rot"), "changes": {"own": "1-2-3"}}],
    }
    page.evaluate(
        """async (list) => {
            Object.assign(localStorage, { list, settings: '{"lang": "de", "method": ""}' });
            const blob = await (await fetch("/api/demo/wooden-bat.png")).blob();
            const { large } = await import("/static/lib/kept.js");
            await large.put("1-2-3", { name: "Mum.png", blob });
        }""",
        json.dumps(latest),
    )
    for _ in range(2):
        page.reload()
        expect(page.locator("#unplaced li")).to_have_text(["lime: no picture Forget"])
        settle(page)
        rows = table(download(page, "CSV"))
        assert [row["picture"] for row in rows] == [of("red"), of("blue"), of("yellow")]
    button(page, "My lists").click()
    expect(page.locator("#kept li")).to_have_count(2)
    button(page, re.compile("^Unit 4 German")).click()
    assert_shows(page, "rot", "Mum.png")

    go(page, "Story")
    for _ in range(2):
        expect(page.locator(".unit .own")).to_have_count(2)
        expect(page.locator("#unplaced li")).to_have_text(["cat: no picture Forget"])
        own = [r for r in table(download(page, "CSV")) if r["picture"] != r["suggested"]]
        places = [(row["sentence"], row["text"], row["picture"]) for row in own]
        assert places == [("2", "red.", of("yellow")), ("3", "Sam", of("cyan"))]
        page.reload()


def test_a_dropped_list_shows_its_progress_and_no_card_moves(page):
    held = []
    page.route("**/api/cards", lambda route: held.append(route))
    expect(button(page, "Open a file")).to_be_visible()
    page.evaluate(
        """(text) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "Shades.txt"));
            document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""",
        "\n".join(f"{shade} {name}" for shade in ("dark", "light") for name in NAMES),
    )
    for done in (0, 8):
        expect(page.locator("#review .progress")).to_contain_text(f"{done} of 12 words")
        expect(button(page, "CSV")).to_be_disabled()
        wait_until(lambda: page.evaluate("1") and held)
        before = done and card(page, "dark red").bounding_box()
        answer = held[-1].fetch().json()
        for each in answer["cards"]:
            each |= {"picture": None, "notes": ["doubtful"] * (each["word"] == "light cyan")}
        held.pop().fulfill(json=answer)
    expect(page.locator(".card")).to_have_count(12)
    settle(page)
    assert card(page, "dark red").bounding_box() == before
    page.get_by_label("Doubtful cards first").check()
    expect(page.locator(".card h3").first).to_have_text("light cyan")
    expect(page.get_by_label("Name of the deck")).to_have_value("Shades")


def test_a_picture_beyond_the_six_ones_own_or_none(page, tmp_path):
    submit_list(page, "red\nblue\nlime")
    button(card(page, "red"), "Change").click()
    page.get_by_label("Search for another").fill("yellow")
    expect(page.locator("#picker .choices li").first).to_contain_text(of("yellow"))
    page.locator("#picker .choices button").first.click()
    expect(button(card(page, "red"), "Change")).to_be_focused()

    button(card(page, "blue"), "Change").click()
    (tmp_path / "bad.jpg").write_bytes(b"no")
    page.locator("#own-picture").set_input_files(tmp_path / "bad.jpg")
    expect(page.locator("#picker").get_by_role("alert")).to_contain_text("bad.jpg")
    page.locator("#own-picture").set_input_files(paint(tmp_path / "mum.jpg", "cyan"))
    button(card(page, "lime"), "Change").click()
    button(page.locator("#picker"), "No picture").click()

    page.reload()
    assert_shows(page, "blue", "mum.jpg")
    assert colours_in(download(page, "Printable board")) == [(1, 1, 0), (0, 1, 1)]
    assert [r["picture"] for r in table(download(page, "CSV"))] == [of("yellow"), "mum.jpg", "none"]
    button(card(page, "blue"), "Change").click()
    button(page, "Undo my changes").click()
    assert_shows(page, "blue", of("blue"))


def test_a_download_is_what_was_reviewed(page, photos):
    submit_list(page, "red\nblue")
    assert_shows(page, "red", of("red"))
    page.get_by_label("A vocabulary list", exact=True).fill("lime")
    expect(page.get_by_text("You have changed the list")).to_be_visible()
    paint(photos / "better.jpg", "#ff0000")
    paint(photos / of("blue"), "#000080")  # Another picture under the same name.
    expect(page.get_by_text("The folder has changed")).to_be_visible()
    expect(page.locator("#folder")).to_contain_text("7 pictures")
    settle(page)
    rows = table(download(page, "CSV"))
    assert [(row["word"], row["picture"]) for row in rows] == [(w, of(w)) for w in ("red", "blue")]
    button(page, "Look again").click()
    expect(page.get_by_text("The folder has changed")).to_have_count(0)
    settle(page)
    seen = card(page, "red").locator(".face img").get_attribute("alt")

    # The page has not yet heard of this change when the download is asked for.
    page.route("**/api/status", lambda route: None)
    page.wait_for_event("request", lambda request: "/status" in request.url)
    paint(photos / seen, "lime")
    button(page, "Printable board").click()
    expect(page.get_by_role("alert")).to_contain_text("“red” has moved or changed")


def test_downloads_outlast_each_other_and_a_change_of_tab(page):
    submit_list(page, "red\nblue")
    held, arrived = [], []
    page.route("**/api/deck", lambda route: held.append(route))
    page.on("download", lambda each: arrived.append(each.suggested_filename))
    button(page, "Anki deck").click()
    button(page, "CSV").click()
    go(page, "Search")
    expect(page.locator("#toasts p")).to_have_count(2)
    wait_until(lambda: page.evaluate("1") and len(held) == 2)
    for route in held:
        route.continue_()
    wait_until(lambda: page.evaluate("1") and len(arrived) == 2)
    assert sorted(arrived) == ["red, blue.apkg", "red, blue.csv"]


def test_an_unnamed_deck_keeps_its_name_while_its_list_is_edited(page):
    names = []
    for words in (["red", "blue"], ["lime", "blue", "red"], ["cyan"]):
        submit_list(page, "\n".join(words))
        expect(page.locator(".card")).to_have_count(len(words))
        settle(page)
        with page.expect_download() as waiting:
            button(page, "Anki deck").click()
        names.append(waiting.value.suggested_filename)
    assert names == ["red, blue.apkg", "red, blue.apkg", "cyan.apkg"]


def test_a_boards_commands_get_no_picture(address, photos):
    buttons = [{"id": 1, "label": "red"}, {"id": 2, "label": "blue", "action": ":clear"}]
    file = {"file": ("in.obf", json.dumps({"buttons": buttons}))}
    entries = httpx.post(f"{address}/api/entries", files=file).json()["entries"]
    answer = httpx.post(f"{address}/api/cards", json={"entries": entries}, timeout=60).json()
    assert [bool(each["picture"]) for each in answer["cards"]] == [True, False]


def test_what_is_wrong_with_an_entry_is_said_at_that_entry(page, photos):
    submit_list(page, "word,sense,picture\nlime,,\nred,wn30:0-n,\nblue,,gone.jpg\ncyan,,")
    expect(card(page, "red")).to_contain_text("There is no sense “wn30:0-n”")
    expect(card(page, "blue")).to_contain_text("gone.jpg is not in the folder")
    button(card(page, "cyan"), f"Use {of('yellow')}").click()
    assert_shows(page, "cyan", of("yellow"))
    (photos / "yellow").rename(photos.parent / "yellow")
    expect(card(page, "cyan")).to_contain_text(f"{of('yellow')} is not in the folder")
    assert table(download(page, "CSV"))[3]["suggested"] == of("cyan")
    (photos.parent / "yellow").rename(photos / "yellow")
    assert_shows(page, "cyan", of("yellow"))


def test_columns_that_were_guessed_can_be_named(page):
    submit_list(page, "first,red\nsecond,blue\nthird,lime")
    expect(page.locator("#list-notes")).to_contain_text("The list: took")
    assert_accessible(page)
    page.get_by_label("The columns, in order").fill("-,word")
    button(page, "Read again").click()
    assert_shows(page, "blue", of("blue"))


def test_cells_pasted_from_a_spreadsheet(page):
    """It offers them as text, as a table and as a picture."""
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_label("A vocabulary list", exact=True).click()
    page.evaluate(
        """async (cells) => navigator.clipboard.write([new ClipboardItem({
            "text/plain": new Blob([cells], { type: "text/plain" }),
            "text/html": new Blob(["<table><tr><td>Word"], { type: "text/html" }),
            "image/png": await (await fetch("/api/demo/wooden-bat.png")).blob(),
        })])""",
        'Word\tExample\r\nred\t"A red,\nred rose"\r\nblue\t\r\n',
    )
    page.keyboard.press("ControlOrMeta+V")
    button(page, "Find pictures").click()
    expect(card(page, "red")).to_contain_text("A red, red rose")
    assert_shows(page, "blue", of("blue"))


def test_a_text_file_opens_for_editing_and_a_board_is_filled_in(page, tmp_path):
    (tmp_path / "list.txt").write_text("red café\n", encoding="utf-16")
    page.locator("#file").set_input_files(tmp_path / "list.txt")
    expect(page.get_by_label("A vocabulary list", exact=True)).to_have_value("red café\n")
    assert_shows(page, "red café", of("red"))

    (tmp_path / "broken.xlsx").write_text("no")
    for other in (paint(tmp_path / "photo.jpg", "red"), tmp_path / "broken.xlsx"):
        page.locator("#file").set_input_files(other)
        expect(page.get_by_role("alert")).to_contain_text(other.name)
        assert_shows(page, "red café", of("red"))

    buttons = [{"id": "1", "label": "blue", "ext_mine": 7}]
    grid = {"rows": 1, "columns": 1, "order": [["1"]]}
    board = {"format": "open-board-0.1", "id": "b", "buttons": buttons, "grid": grid}
    (tmp_path / "home.obf").write_text(json.dumps(board))
    page.locator("#file").set_input_files(tmp_path / "home.obf")
    assert_shows(page, "blue", of("blue"))
    package = zipfile.ZipFile(io.BytesIO(download(page, "Open Board (.obz)")))
    [filled] = json.loads(package.read(json.loads(package.read("manifest.json"))["root"]))[
        "buttons"
    ]
    assert (filled["ext_mine"], "image_id" in filled) == (7, True)
    button(page, "Type a list instead").click()
    expect(page.locator("#document h2")).to_have_text("A new list")


def test_a_list_that_is_submitted_during_indexing_updates(page, photos):
    start_slow_indexing(page, photos)
    submit_list(page, "red")
    expect(page.get_by_text("Partial answer")).to_be_visible()
    [row] = table(download(page, "CSV"))
    assert row["picture"] == row["suggested"] != "new/last.jpg"  # It is not the user's choice.
    (photos.parent / "slow").unlink()
    assert_shows(page, "red", "new/last.jpg")
    expect(page.get_by_text("Partial answer")).to_have_count(0)


def test_a_first_index_of_hundreds_of_photos_and_then_changes(page, photos):
    def nothing_fits(route):
        route.fulfill(json=route.fetch().json() | {"none_fits": True, "fitting": 0})

    start_slow_indexing(page, photos, 300, (4000, 3000))
    go(page, "Sort")
    page.get_by_label("A word whose").fill("red")
    button(page, "Sort").click()
    expect(page.get_by_text("Partial answer")).to_be_visible()
    page.route("**/api/search?*", nothing_fits)
    go(page, "Search")
    page.get_by_label("A phrase").fill("blue")
    expect(page.locator("#verdict")).to_contain_text("No fit yet")
    page.unroute_all(behavior="wait")

    (photos / of("blue")).rename(photos / "moved.jpg")
    expect(page.locator("#results")).not_to_contain_text(of("blue"))
    expect(page.get_by_text("Partial answer")).to_be_visible()
    (photos.parent / "slow").unlink()
    expect(page.locator("#verdict")).to_contain_text("305 pictures")
    expect(best(page)).to_contain_text("moved.jpg")
    expect(page.get_by_text("Partial answer")).to_have_count(0)

    (photos / "moved.jpg").unlink()
    for name in "ab":
        paint(photos / "later" / f"{name}.jpg", "blue", (4000, 3000))
    expect(page.locator("#verdict")).to_contain_text("306 pictures")
    expect(best(page)).to_contain_text("later/")


def test_results_show_their_paths_enlarge_and_go_on(page, photos):
    for number in range(30):
        paint(photos / "more" / f"{number}.jpg", (number, 90, 90))
    paint(photos / of("red"), "red", (2000, 1000))
    go(page, "Search")
    page.get_by_label("A phrase").fill("red")
    expect(page.locator(".more")).to_contain_text("24 of 36 shown")
    expect(page.locator("#results > *").first).to_contain_text("1 file skipped")
    button(page, "Show more").click()
    expect(page.locator(".tile")).to_have_count(36)
    assert len(set(page.locator(".tile .path").all_inner_texts())) == 36
    page.locator(".tile").last.scroll_into_view_if_needed()
    page.reload()
    expect(page.locator(".tile").nth(35)).to_be_in_viewport()
    page.locator(".tile button").last.click()
    page.go_back()
    expect(page.locator("#viewer")).to_have_count(0)
    expect(page.locator(".tile").nth(35)).to_be_in_viewport()

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button(page, f"Enlarge {of('red')}").click()
    expect(page.locator("#enlarged")).to_have_js_property("naturalWidth", 1600)
    button(page, "Copy path").click()
    expect(page.get_by_text("The path is copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == str(photos / of("red"))
    button(page, "Copy picture").click()
    expect(page.get_by_text("The picture is copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.read().then(([c]) => c.types)") == ["image/png"]
    assert_accessible(page)


def test_a_failure_shows_its_cause_and_no_old_result(page, photos):
    go(page, "Search")
    phrase, error = page.get_by_label("A phrase"), page.locator("#results").get_by_role("alert")
    phrase.fill("red")
    expect(best(page)).to_contain_text(of("red"))
    page.route("**/api/search?*", lambda route: route.fulfill(status=502, body="<html>"), times=1)
    phrase.fill("blue")
    expect(error).to_contain_text("502")
    expect(page.locator(".tile")).to_have_count(0)

    button(page, "Search").click()
    expect(best(page)).to_contain_text(of("blue"))
    photos.rename(photos.with_name("away"))
    expect(page.get_by_role("alert")).to_contain_text("renamed, removed or unmounted")
    expect(page.locator(".tile")).to_have_count(0)
    expect(page.get_by_text("0 pictures")).to_have_count(0)
    photos.with_name("away").rename(photos)
    expect(best(page)).to_contain_text(of("blue"))
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_wrong_token_gets_a_page_and_uploads_need_no_symbols(
    browser, home, monkeypatch, fresh_cache
):
    monkeypatch.setenv("PICSENSE_SYMBOLS_SOURCE", str(home / "nowhere"))
    with (
        serving(*OPTIONS, "--token", "s3cret") as address,
        visiting(browser, address, "?token=wrong") as page,
    ):
        expect(page.get_by_role("alert")).to_have_text("That token is not this server's.")
        assert_accessible(page)
        page.get_by_label("Token").fill("s3cret")
        button(page, "Open").click()
        expect(page.get_by_text("Only Rank is available")).to_be_visible()
        page.locator("#files").set_input_files([paint(home / f"{n}.jpg", n) for n in NAMES])
        page.get_by_label("A phrase").fill("blue")
        expect(page.locator(".best")).to_contain_text("blue.jpg")
        assert "s3cret" not in page.url

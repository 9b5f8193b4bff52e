"""Many lists and stories, their files, undo and two tabs, in Chromium. A stand-in ranks."""

import base64
import json
import os
import re
from pathlib import Path

import pytest
from colours import NAMES, OPTIONS, Colours, paint
from helpers import serving
from pages import (
    assert_accessible,
    assert_shows,
    button,
    card,
    colours_in,
    download,
    drop,
    go,
    settle,
    submit_list,
    table,
    tell,
    visiting,
    word,
)
from playwright.sync_api import expect

import picsense
from picsense.library import stories

pytestmark = pytest.mark.real
BLUE, CYAN = (0, 0, 1), (0, 1, 1)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    photos = tmp_path_factory.mktemp("photos")
    for name in NAMES:
        paint(photos / f"{name}.jpg", name)
    return photos


@pytest.fixture(scope="module")
def address(built, photos):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
        with serving(photos, *OPTIONS, "--no-names") as address:
            yield address


@pytest.fixture
def page(browser, address):
    with visiting(browser, address, "#list") as page:
        yield page


@pytest.fixture
def mum(tmp_path):
    return paint(tmp_path / "Mum.png", "cyan")


def saved(page, path):
    path.write_bytes(download(page, "Save as a file"))
    return path


def another_tab(page, screen):
    tab = page.context.new_page()
    tab.goto(f"{page.url.partition('#')[0]}#{screen}")
    return tab


def test_documents_keep_apart_and_every_step_can_be_undone(page, tmp_path):
    submit_list(page, "red\nblue")
    button(card(page, "red"), "Use lime.jpg").click()
    page.get_by_label("Name of the deck").fill("Unit 4")
    page.get_by_label("Language").select_option("de")
    button(page, "New list").click()
    expect(page.get_by_label("Language")).to_have_value("en")
    submit_list(page, "red")
    assert_shows(page, "red", "red.jpg")
    expect(page.get_by_label("Name of the deck")).to_have_value("")

    button(page, "My lists").click()
    assert_accessible(page)
    button(page, "Duplicate Unit 4").click()
    assert_shows(page, "red", "lime.jpg")
    expect(page.get_by_label("Language")).to_have_value("de")
    button(card(page, "red"), "Use cyan.jpg").click()
    page.keyboard.press("ControlOrMeta+Z")
    assert_shows(page, "red", "lime.jpg")
    button(page, "Redo the change of “red”").click()
    submit_list(page, "yellow")
    button(page, "Undo the change of the list").click()
    assert_shows(page, "red", "cyan.jpg")

    (tmp_path / "t.csv").write_text("word,picture\nred,yellow.jpg")
    page.locator("#file").set_input_files(tmp_path / "t.csv")
    assert_shows(page, "red", "yellow.jpg")
    button(page, "Undo opening t.csv").click()
    assert_shows(page, "red", "cyan.jpg")

    button(page, "My lists").click()
    button(page, "Rename Unit 4 (copy)").click()
    page.keyboard.type("Unit 5\n")
    button(page, "Delete Unit 5").click()
    expect(page.locator("#kept b")).to_have_text(["red", "Unit 4"])
    page.go_back()
    button(page, "Undo deleting “Unit 5”").click()
    page.reload()
    assert_shows(page, "red", "cyan.jpg")


def test_a_second_tab_destroys_none_of_the_first_tabs_pictures(page, mum):
    submit_list(page, "red")
    drop(card(page, "red"), mum)
    assert_shows(page, "red", "Mum.png")
    go(page, "Story")
    tell(page, "Mum sleeps.")
    drop(word(page, "Mum"), mum)
    expect(word(page, "Mum").locator("img")).to_be_visible()
    go(page, "Rank")
    page.locator("#files").set_input_files(mum)
    expect(page.locator(".tile img")).to_be_visible()

    second = another_tab(page, "rank")
    button(second, "Remove all").click()
    expect(second.locator(".tile")).to_have_count(0)
    go(second, "Story")
    button(second, "New story").click()
    tell(second, "Dad sleeps.")
    go(second, "Vocabulary")
    button(second, "My lists").click()
    button(second, "Delete red").click()
    second.reload()
    expect(button(second, "My lists")).to_be_visible()

    page.reload()
    expect(page.locator(".tile img")).to_have_js_property("naturalWidth", 64)
    go(page, "Story")
    expect(word(page, "Mum").locator("img")).to_have_js_property("naturalWidth", 64)
    go(page, "Vocabulary")
    button(page, "Restore it").click()
    assert colours_in(download(page, "Printable board")) == [CYAN]

    button(second, "My lists").click()
    second.locator("#kept .grow").click()
    button(card(second, "red"), "Use blue.jpg").click()
    assert_shows(page, "red", "blue.jpg")


def test_what_is_deleted_leaves_the_browser_in_the_end(page, mum):
    def stored():
        keys = page.evaluate("import('/static/lib/kept.js').then(({ large }) => large.keys())")
        return sum(key[0].isdigit() for key in keys)

    for name in ("red", "blue"):
        submit_list(page, name)
        drop(card(page, name), mum)
        assert_shows(page, name, "Mum.png")
        button(page, "New list").click()
    go(page, "Rank")
    page.locator("#files").set_input_files(mum)
    button(page, "Remove all").click()
    go(page, "Vocabulary")
    button(page, "My lists").click()
    button(page, "Delete red").click()
    for day, count in {"2100-01-01": 2, "2100-01-09": 1}.items():
        page.clock.set_fixed_time(day)
        page.reload()
        page.wait_for_function("() => localStorage.unused.length > 2")
        expect(button(page, "My lists")).to_be_visible()
        assert stored() == count
    button(page, "My lists").click()
    button(page, "Delete blue").click()
    page.once("dialog", lambda question: question.accept())
    button(page, "Delete for good").click()
    assert stored() == 0


def test_a_saved_list_opens_in_another_browser_and_in_python(page, browser, address, mum, tmp_path):
    submit_list(page, "red\nblue\nlime\nyellow")
    button(card(page, "yellow"), "Use magenta.jpg").click()
    submit_list(page, "red\nblue\nlime")
    drop(card(page, "lime"), mum)
    assert_shows(page, "lime", "Mum.png")
    button(card(page, "lime"), "Change").click()
    page.get_by_text("Meaning:").click()
    page.get_by_label("Or say what you mean").fill("my mother")
    page.keyboard.press("Enter")
    button(page, "Close").click()
    button(card(page, "blue"), "Use red.jpg").click()
    page.get_by_label("Name of the deck").fill("Unit 4")
    page.get_by_text("Options for decks").click()
    page.get_by_label("rows × columns").fill("4 by")
    assert download(page, "Anki deck").startswith(b"PK")
    file = saved(page, tmp_path / "a.picsense")

    with visiting(browser, address, "#search", locale="de-AT") as colleague:
        expect(colleague.get_by_label("Language")).to_have_value("de")
        drop(colleague.locator("main"), file)
        expect(colleague.locator("#document h2")).to_have_text("Unit 4")
        expect(colleague.get_by_label("Language")).to_have_value("en")
        expect(colleague.locator("#unplaced li")).to_have_text(["yellow: magenta.jpg Forget"])
        expect(colleague.locator("#verdict")).to_contain_text("2 corrected")
        assert table(download(colleague, "CSV")) == table(download(page, "CSV"))
        file.write_text("no")
        colleague.locator("#file").set_input_files(file)
        expect(colleague.get_by_role("alert")).to_contain_text("a.picsense is damaged")
        saved(colleague, file)

    elsewhere = paint(tmp_path / "other" / "grey.jpg", "grey").parent
    cards = picsense.illustrate(file, elsewhere, method="phrase", model=Colours())
    assert [Path(each.picture).name for each in cards] == ["red.jpg", "red.jpg", "Mum.png"]
    assert (cards[2].gloss, len(cards.unplaced)) == ("my mother", 1)


def test_a_photo_belongs_to_the_person_and_goes_with_the_story(page, mum, tmp_path):
    def with_photo():
        return page.locator(".unit", has=page.get_by_alt_text("Mum.png")).locator(".word")

    go(page, "Story")
    tell(page, "Sam sleeps. Sam's dog barks. We like Sam.")
    word(page, "Sam's").click()
    page.get_by_label("In all places").uncheck()
    page.locator("#own-picture").set_input_files(mum)
    expect(with_photo()).to_have_text(["Sam's"])
    word(page, "Sam's").click()
    page.get_by_label("In all places").check()
    page.go_back()
    expect(with_photo()).to_have_text(["Sam", "Sam's", "Sam."])
    for key in ("ArrowDown", "End", "Enter"):
        page.keyboard.press(key)
    button(page, "Undo here").click()
    tell(page, "Sam sleeps. Sam's dog barks. We like Sam. SAM runs.")
    expect(with_photo()).to_have_text(["Sam", "Sam's", "SAM"])
    expect(word(page, "SAM")).to_have_accessible_name(re.compile("now Mum.png"))
    expect(page.locator(".unit[tabindex='0']")).to_have_count(1)
    assert_accessible(page)

    elsewhere = paint(tmp_path / "other" / "grey.jpg", "grey").parent
    told = picsense.story(saved(page, tmp_path / "a.picsense"), elsewhere, model=Colours())
    own = [unit.text for unit in told.units if unit.name.endswith("Mum.png")]
    assert own == ["Sam", "Sam's", "SAM"]
    stories.save(told, tmp_path / "b.picsense", title="Back")
    page.locator("#file").set_input_files(tmp_path / "b.picsense")
    expect(page.locator("#document h2")).to_have_text("Back")
    expect(with_photo()).to_have_text(own)


def test_a_storys_table_opens_with_its_joined_units(page, tmp_path):
    rows = "text,picture,word,sentence,suggested,lang\nDer rote Ball,blue.jpg,,1,,de\nrollt."
    (tmp_path / "Ball.csv").write_text(rows)
    go(page, "Story")
    page.locator("#file").set_input_files(tmp_path / "Ball.csv")
    expect(word(page, "Der rote Ball").locator("img")).to_have_attribute("alt", "blue.jpg")
    expect(page.get_by_label("A short story")).to_have_value("Der rote Ball rollt.")
    expect(page.get_by_label("Language")).to_have_value("de")


def test_a_cross_can_be_set_and_cleared_and_a_wrong_language_is_named(page, tmp_path):
    go(page, "Story")
    tell(page, "I do not kick. I run.")
    expect(word(page, "kick").locator(".cross")).to_have_js_property("naturalWidth", 480)
    for text in ("kick", "run"):
        word(page, text).click()
        page.get_by_label("Crossed out, to say").click()
        button(page, "Close").click()
    page.locator("#file").set_input_files(saved(page, tmp_path / "a.picsense"))
    expect(button(page, "Undo opening a.picsense")).to_be_visible()
    expect(page.locator(".unit:has(.cross) .word")).to_have_text(["run."])
    tell(page, "Die Katze trinkt die Milch und der Hund schläft in der Küche.")
    expect(page.get_by_text("The text looks German")).to_be_visible()
    go(page, "Vocabulary")
    submit_list(page, "die Katze\nder Hund\ndas Haus")
    expect(page.get_by_text("The text looks German")).to_be_visible()


def test_a_board_shows_its_pictures_and_prints_them(page, mum, tmp_path):
    data = f"data:image/jpeg;base64,{base64.b64encode(mum.read_bytes()).decode()}"
    board = {
        "buttons": [{"id": 1, "label": "red", "image_id": 1}, {"id": 2, "label": "blue"}],
        "images": [{"id": 1, "data": data, "license": {"type": "CC0", "author_name": "A school"}}],
    }
    (tmp_path / "home.obf").write_text(json.dumps(board))
    page.locator("#file").set_input_files(tmp_path / "home.obf")
    expect(card(page, "red")).to_contain_text("As on the board")
    page.locator("#file").set_input_files(saved(page, tmp_path / "a.picsense"))
    expect(button(page, "Undo opening a.picsense")).to_be_visible()
    settle(page)

    page.add_init_script("window.print = () => { top.printed = document; }")
    button(page, "Print", exact=True).click()
    page.wait_for_function("() => window.printed")
    printed = page.evaluate("printed.documentElement.outerHTML")
    assert (colours_in(printed.encode()), "A school" in printed) == ([CYAN, BLUE], True)
    assert page.evaluate("[printed.styleSheets.length, printed.images[0].naturalWidth]") == [1, 64]


def test_sort_says_why_it_cannot_take_two_folders(page):
    def two_folders(route):
        status = route.fetch().json()
        route.fulfill(json=status | {"folder": status["folder"] | {"folders": ["a", "b"]}})

    page.route("**/api/status*", two_folders)
    go(page, "Sort")
    expect(
        page.get_by_text("Sort takes one folder, and picsense is serving 2: a, b")
    ).to_be_visible()
    page.unroute_all(behavior="ignoreErrors")


def test_a_preview_is_made_once_the_server_is_back(page, mum):
    go(page, "Rank")
    page.route("**/api/**", lambda route: route.abort())
    page.locator("#files").set_input_files(mum)
    expect(page.locator(".tile")).to_contain_text("Cannot be shown")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.unroute_all()
    expect(page.locator(".tile img")).to_have_js_property("naturalWidth", 64)

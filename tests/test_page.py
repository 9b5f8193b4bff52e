"""The page's main paths with the real model, in Chromium."""

import io
import json
import re
import shutil
import zipfile

import openpyxl
import pillow_heif
import pytest
from helpers import DATA, DEMO, FLYING_BAT, WOODEN_BAT, serving
from pages import (
    assert_accessible,
    assert_fits_the_width,
    assert_shows,
    best,
    button,
    card,
    download,
    go,
    settle,
    submit_list,
    table,
    tell,
    visiting,
    word,
)
from PIL import Image
from playwright.sync_api import expect

pytestmark = pytest.mark.real
PHONE = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def address(built):
    with serving(WOODEN_BAT.parent, "--no-names") as address:
        yield address


@pytest.fixture
def page(browser, address):
    with visiting(browser, address) as page:
        yield page


def marked(page):
    return page.locator("#words [aria-pressed=true]")


def test_rank_uploads_change_the_sense_and_reload(page):
    page.locator("#files").set_input_files(list(DEMO))
    page.get_by_label("A phrase").fill("bat for baseball")
    button(page.locator("#words"), "bat").click()
    expect(page.locator("#meaning-title")).to_contain_text("“bat”")
    expect(page.locator(".best")).to_contain_text("wooden-bat.png")
    assert best(page).inner_text().count("%") == 1

    animal = button(page, re.compile("nocturnal"))
    animal.press("Enter")
    expect(best(page)).to_contain_text("flying-bat.png")
    expect(animal).to_be_focused()

    page.reload()
    expect(best(page)).to_contain_text("flying-bat.png")
    expect(animal).to_contain_text("Your choice")
    expect(best(page).locator("img")).to_have_js_property("naturalWidth", 320)
    button(page, "Remove flying-bat.png").click()
    expect(page.locator(".tile")).to_have_count(3)


def test_search_has_an_address_and_a_history(page):
    go(page, "Search")
    for phrase, picture in {"baseball bat": "wooden-bat", "vampire bat": "flying-bat"}.items():
        page.get_by_label("A phrase").fill(phrase)
        button(page, "Search").click()
        expect(best(page)).to_contain_text(picture)
    page.go_back()
    expect(page.get_by_label("A phrase")).to_have_value("baseball bat")
    expect(best(page)).to_contain_text("wooden-bat.png")
    page.go_forward()
    expect(best(page)).to_contain_text("flying-bat.png")
    with visiting(page.context.browser, *page.url.rsplit("/", 1)) as stranger:
        expect(best(stranger)).to_contain_text("flying-bat.png")


def test_correct_a_list_and_download_it(page):
    go(page, "Vocabulary")
    submit_list(page, "word\tphrase\nbat\tbaseball bat\nmouse\tcomputer mouse\nzebra\t")
    assert_shows(page, "bat", "wooden-bat.png")
    expect(page.locator(".card").first).to_contain_text("No picture fits")
    button(card(page, "bat"), "Use flying-bat.png").click()
    expect(card(page, "bat")).to_contain_text("Corrected")
    page.get_by_label("Name of the deck").fill("Unit 3")
    page.reload()
    assert_shows(page, "bat", "flying-bat.png")

    rows = table(download(page, "CSV"))
    assert [(row["picture"], row["suggested"]) for row in rows] == [
        ("flying-bat.png", ""),
        ("computer-mouse.png", "computer-mouse.png"),
        ("", ""),
    ]
    assert all(row["gloss"] in card(page, row["word"]).text_content() for row in rows)
    assert download(page, "Printable board").count(b"data:image/jpeg") == 2
    page.get_by_label("Print as").select_option("match")
    assert b"Left off" in download(page, "Printable sheet")
    deck = zipfile.ZipFile(io.BytesIO(download(page, "Anki deck")))
    assert b"Unit 3" in deck.read("collection.anki2")
    board = json.loads(download(page, "Open Board (.obf)"))
    assert (board["name"], len(board["images"])) == ("Unit 3", 2)


def test_a_cards_sense_and_meaning_can_be_changed(page):
    go(page, "Vocabulary")
    submit_list(page, "word,phrase\nbat,baseball bat\nzebra,")
    button(card(page, "bat"), "Change").click()
    page.get_by_text("Meaning:").click()
    expect(button(page, re.compile("nocturnal"))).to_be_visible()
    assert_accessible(page)
    button(page, re.compile("nocturnal")).click()
    assert_shows(page, "bat", "flying-bat.png")
    page.get_by_text("Meaning:").click()
    page.get_by_label("Or say what you mean").fill("a wooden club for baseball")
    page.keyboard.press("Enter")
    button(page, "Close").click()
    assert_shows(page, "bat", "wooden-bat.png")
    assert table(download(page, "CSV"))[0]["means"] == "a wooden club for baseball"
    page.set_viewport_size(PHONE)
    assert_accessible(page)
    assert_fits_the_width(page)


def test_a_workbook_names_its_language_and_its_translations(page, tmp_path):
    book = openpyxl.Workbook()
    for row in (("Italian", "English", "Level"), ("il pipistrello", "bat", "A2")):
        book.active.append(row)
    book.save(tmp_path / "Animali.xlsx")
    go(page, "Vocabulary")
    page.locator("#file").set_input_files(tmp_path / "Animali.xlsx")
    assert_shows(page, "il pipistrello", "flying-bat.png")
    page.reload()
    expect(page.get_by_label("Language")).to_have_value("it")
    expect(page.locator(".card")).to_contain_text("not used to find the picture: Level")
    expect(page.get_by_label("Name of the deck")).to_have_value("Animali")
    [row] = table(download(page, "CSV"))
    assert (row["translation"], row["lang"], row["Level"]) == ("bat", "it", "A2")


def test_the_mark_and_the_meaning_stay_while_the_word_is_there(page):
    go(page, "Search")
    phrase, means = page.get_by_label("A phrase"), page.get_by_label("Or say what you mean")
    phrase.fill("crane")
    means.fill("a machine for lifting")
    phrase.press("End")
    phrase.press_sequentially(" lifting steel")
    expect(marked(page)).to_have_text("crane")
    expect(page.locator("#verdict")).to_have_text("None of these 4 pictures fits")
    expect(means).to_have_value("a machine for lifting")
    assert_accessible(page)

    for typed, marks in {
        "a bat at work": "bat",
        "I like the mouse & the …": "mouse",
        "the teacher's dog's": "dog",
    }.items():
        phrase.fill(typed)
        expect(marked(page)).to_have_text(marks)
    expect(means).to_have_value("")

    phrase.fill("a crane-operator sees a crane fly")
    button(page.locator("#words"), "crane").first.click()
    expect(page).to_have_url(re.compile("word=crane&lang"))
    button(page.locator("#words"), "crane").last.click()
    expect(page).to_have_url(re.compile("word=crane&occurrence=1"))
    button(page, "+ next word").click()
    expect(page.locator("#meaning-title")).to_contain_text("“crane fly”")

    page.get_by_label("Language", exact=True).select_option(label="Italian · italiano")
    phrase.fill("l'ancora della nave")
    expect(marked(page)).to_have_text("ancora")


def test_a_translation_settles_the_sense(page):
    go(page, "Search")
    page.get_by_label("A phrase").fill("bat")
    for translation, picture in {"pipistrello": "flying-bat", "mazza": "wooden-bat"}.items():
        page.get_by_label("Or give a translation").fill(translation)
        settle(page)
        expect(best(page)).to_contain_text(picture)


def test_every_upload_is_shown_or_named(page, tmp_path):
    pillow_heif.from_pillow(Image.open(FLYING_BAT)).save(tmp_path / "phone.heic")
    symbol = Image.new("RGBA", (40, 40))
    symbol.paste("black", (10, 10, 30, 30))
    symbol.save(tmp_path / "black.png")
    (tmp_path / "<img src=x onerror=alert(1)>.jpg").write_bytes(b"x")
    with (tmp_path / "film.jpg").open("wb") as file:
        file.truncate(52 * 2**20)
    shutil.copy(WOODEN_BAT, tmp_path)
    page.emulate_media(color_scheme="dark")
    page.locator("#files").set_input_files(sorted(tmp_path.iterdir()))
    expect(page.locator(".tile")).to_have_count(4)
    (tmp_path / WOODEN_BAT.name).unlink()  # The page has its own copy by now.
    page.get_by_label("A phrase").fill("baseball bat")

    expect(page.locator(".best")).to_contain_text("wooden-bat.png")
    expect(page.locator("#skipped")).to_contain_text("film.jpg: it is larger than 50 MB")
    expect(page.locator("#skipped")).to_contain_text("<img src=x onerror=alert(1)>.jpg")
    heic, black = (button(page, f"Enlarge {name}").locator("img") for name in ("phone", "black"))
    expect(heic).to_have_js_property("naturalWidth", 320)
    darkest, lightest = Image.open(io.BytesIO(black.screenshot())).convert("L").getextrema()
    assert lightest - darkest > 200
    assert_accessible(page)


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
    expect(page.locator("#fitting")).to_contain_text("a.png")


def test_on_a_phone_the_senses_and_what_a_tap_brings_are_in_view(page):
    page.set_viewport_size(PHONE)
    expect(button(page, "Try the demo")).to_be_visible()
    assert_accessible(page)
    button(page, "Try the demo").click()
    expect(page.locator(".best")).to_contain_text("wooden-bat.png")
    expect(button(page, "Change")).to_be_in_viewport()
    button(page, "Change").click()
    button(page, re.compile("nocturnal")).click()
    expect(best(page)).to_contain_text("flying-bat.png")
    expect(best(page)).to_be_in_viewport(ratio=1)
    assert_fits_the_width(page)


def test_a_method_says_what_it_does(page):
    button(page, "Try the demo").click()
    page.get_by_label("Method").select_option(label="By the phrase alone")
    expect(page.locator("#method-note")).to_contain_text("other things in it attract them")
    expect(page.locator("#results")).to_contain_text("cannot tell whether any of them fits")
    page.go_back()
    expect(page.locator("#method-note")).to_have_count(0)


def test_search_in_persian_which_outlasts_a_new_visit(page, address):
    go(page, "Search")
    page.get_by_label("Language", exact=True).select_option("fa")
    page.get_by_label("A phrase").fill("خفاش پرنده")
    page.goto(address)
    expect(best(page)).to_contain_text("flying-bat.png")
    expect(page.get_by_label("A phrase")).to_have_css("direction", "rtl")


def test_sort(page):
    go(page, "Sort")
    page.get_by_label("A word whose").fill("mouse")
    button(page, "Sort").click()
    page.reload()
    groups = page.locator("#groups section")
    expect(groups.filter(has_text="rodents")).to_contain_text("field-mouse.png")
    expect(groups.filter(has_text="None of these")).to_contain_text("wooden-bat.png")
    assert_accessible(page)


def test_all_that_may_fit_stand_together(page):
    def unsure(route):
        ranking = route.fetch().json()
        for place, picture in enumerate(ranking["pictures"]):
            picture |= {"fits": False, "unsure": place < 2}
        changes = {"unsure": True, "none_fits": False, "fitting": 0, "unsure_count": 2}
        route.fulfill(json=ranking | changes)

    page.route("**/api/rank", unsure)
    button(page, "Try the demo").click()
    expect(page.locator("#verdict")).to_have_text("Unsure: 2 of 4 pictures may fit")
    expect(page.locator(".best")).to_have_count(0)
    expect(page.locator("#unsure .tile")).to_have_count(2)


def test_search_takes_the_models_word_a_whole_sentence_or_a_picture(page):
    button(page, "Photo owners").click()
    for typed, marks in {
        "The crane waded through the marsh.": "crane",
        "A bat flew out of the cave": "bat",
    }.items():
        page.get_by_label("A phrase").fill(typed)
        expect(marked(page)).to_have_text(marks)
    with page.expect_request(re.compile(r"search\?.*word=A\+bat\+flew")):
        button(page, "All of it").click()
    expect(marked(page)).to_have_count(0)
    button(page, "All of it").click()
    page.get_by_label("A phrase").fill("<b>mouse</b>")
    expect(page.locator("#meaning-title")).to_contain_text("“mouse”")

    button(page, "Enlarge field-mouse.png").click()
    button(page, "Find similar").click()
    expect(page.locator("#like")).to_contain_text("field-mouse.png")
    expect(page.locator(".tile")).to_have_count(3)
    page.locator("#example").set_input_files(WOODEN_BAT)
    expect(page.locator("#like")).to_contain_text("wooden-bat.png")
    page.reload()
    expect(best(page)).to_contain_text("wooden-bat.png")
    assert_accessible(page)
    page.go_back()
    page.go_back()
    expect(page.get_by_label("A phrase")).to_have_value("<b>mouse</b>")


@pytest.mark.data
def test_a_story_over_the_symbols_where_a_click_swaps_one(browser, monkeypatch, fresh_cache):
    def symbols(text):
        return word(page, text).locator("img")

    monkeypatch.setenv("PICSENSE_SYMBOLS_SOURCE", str(DATA / "symbols" / "mulberry"))
    with serving() as address, visiting(browser, address, "#story") as page:
        tell(page, "Sam eats an apple. Sam drinks milk.")
        expect(symbols("apple")).to_have_attribute("alt", "apple.svg")
        expect(page.get_by_role("link", name="CC BY-SA")).to_be_visible()
        symbols("apple").click()
        page.get_by_label("Search for another").fill("onion")
        button(page, "Use onion.svg").click()
        button(page, "Change the symbol for Sam").first.click()
        page.get_by_label("In all places").check()
        page.locator("#own-picture").set_input_files(FLYING_BAT)
        expect(symbols("Sam")).to_have_count(2)

        tell(page, "We sleep. Sam drinks milk. Sam eats a big apple.")
        expect(page.locator(".sentence")).to_have_count(3)
        page.reload()
        expect(symbols("apple")).to_have_attribute("alt", "onion.svg")
        expect(symbols("Sam")).to_have_count(2)
        page.set_viewport_size(PHONE)
        assert_accessible(page)
        assert_fits_the_width(page)

        shown = page.locator(".unit img").evaluate_all("all => all.map((img) => img.alt)")
        rows = table(download(page, "CSV"))
        assert [row["picture"] for row in rows if row["picture"]] == shown
        printable = download(page, "Printable page")
        assert printable.count(b"data:image/jpeg") == len(set(shown))
        assert b"CC BY-SA" in printable

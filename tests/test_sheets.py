"""Classroom sheets, as they are written and as they print."""

import html
import re
from dataclasses import replace

import pytest
from helpers import DEMO

import picsense
from picsense import Card, Entry
from picsense.documents import export
from picsense.pictures.credit import Credit

CREDIT = Credit("CC BY-SA 4.0", "The makers", "https://example.org/set")
KINDS = ("match", "gaps", "flip", "schedule")


def cards(count, lang="en", stem="word"):
    def card(number):
        word = f"{stem}{number}"
        entry = Entry(word, f"Say {word} <now>.", translation=f"Wort{number}", lang=lang)
        return Card(entry, str(DEMO[number % len(DEMO)]), credit=CREDIT, target=(4, 4 + len(word)))

    return [*map(card, range(1, count + 1))]


def sheets(made, kind, **design):
    """The text of each printed page."""
    page = export.FORMATS[".html"](made, "Title", sheet=kind, **design).decode()
    sections = re.findall("<section.*?</section>", page, re.DOTALL)
    return [html.unescape(" ".join(re.sub("<[^>]*>", " ", each).split())) for each in sections]


def test_the_key_of_match_gives_each_picture_its_words_letter():
    *pages, key = sheets(cards(9), "match")
    letters = {
        word: letter for page in pages for letter, word in re.findall(r"([A-H]) (word\d)", page)
    }
    assert re.findall(r"(\d) ([A-H]) (word\d)", key) == [
        (str(number), letters[f"word{number}"], f"word{number}") for number in range(1, 10)
    ]
    assert [page.count("word") for page in pages] == [5, 4]
    assert all(letters[f"word{n}"] != letter for n, letter in enumerate("ABCDEABCD", 1))


def test_the_same_list_gives_the_same_shuffle():
    assert re.findall(r"word(\d)", sheets(cards(6), "match")[0]) == list("261345")


def test_gaps():
    page, key = sheets(cards(3), "gaps")
    bank, sentences = page.split("1 Say")
    assert sorted(re.findall(r"word\d", bank)) == ["word1", "word2", "word3"]
    assert sentences.startswith(" <now>. 2 Say <now>. 3 Say <now>. Pictures: The makers")
    assert "3 Say word3 <now>." in key


@pytest.mark.parametrize(
    ("kind", "named"),
    [("match", ["picture (1): word1"]), ("gaps", ["picture (1): word1", "sentence (1): word2"])],
)
def test_what_is_left_off_is_named(kind, named, caplog):
    first, second, *others = cards(4)
    made = [replace(first, picture=None), replace(second, entry=Entry("word2")), *others]
    printed = " ".join(sheets(made, kind))
    assert ("word1" in printed, "word2" in printed) == (False, kind == "match")
    assert all(each in caplog.text for each in named)
    with pytest.raises(picsense.InputError, match="every entry has no picture"):
        sheets(made[:1], kind)


def test_a_schedule_keeps_the_order_and_the_steps_with_no_picture():
    made = [replace(card, picture=None) for card in cards(9)]
    steps = re.findall(r"(\d) word(\d) Wort", " ".join(sheets(made, "schedule")))
    assert steps == [(str(number),) * 2 for number in range(1, 10)]


@pytest.mark.parametrize("kind", ["match", "flip", "schedule", None])
def test_grammar_is_printed(kind):
    made = [replace(cards(1)[0], entry=Entry("der Stuhl, ¨-e", lang="de"))]
    assert "der Stuhl ¨-e" in " ".join(sheets(made, kind))


@pytest.mark.parametrize(
    ("name", "kind", "message"), [("a.html", "quiz", "match"), ("a.apkg", "match", r"\.html")]
)
def test_a_sheet_that_cannot_be_made_writes_nothing(tmp_path, name, kind, message):
    with pytest.raises(picsense.InputError, match=message):
        export.save(cards(2), tmp_path / name, sheet=kind)
    assert not [*tmp_path.iterdir()]


@pytest.fixture
def printed(browser):
    """Opens cards as they are laid out on A4, less its margins."""
    with browser.new_context(viewport={"width": 718, "height": 1046}) as context:
        page = context.new_page()
        page.emulate_media(media="print")

        def opened(made, **design):
            page.set_content(export.FORMATS[".html"](made, "Title " * 30, **design).decode())
            return page

        yield opened


@pytest.mark.real
@pytest.mark.parametrize("lang", ["en", "ar"])
def test_each_sheet_fills_one_page_of_either_paper(printed, lang):
    for design in [*({"sheet": kind} for kind in KINDS), {"grid": "4x3"}]:
        page = printed(cards(16, lang, "Geschwindigkeitsbegrenzung"), **design)
        for paper in ("A4", "Letter"):
            count = len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))
            assert count == page.locator(".sheet").count(), (design, paper)
        assert page.evaluate("document.documentElement.scrollWidth") <= 718


@pytest.mark.real
@pytest.mark.parametrize("lang", ["en", "ar"])
def test_a_flip_cards_back_lies_behind_its_front(printed, lang):
    page = printed(cards(5, lang), sheet="flip")
    tops = [each.bounding_box()["y"] for each in page.locator(".sheet").all()]
    for number, front in enumerate(page.locator(".front figure").all(), 1):
        one = front.bounding_box()
        other = page.locator(".back figure", has_text=f"word{number}").bounding_box()
        assert 718 - other["x"] - other["width"] == pytest.approx(one["x"], abs=0.5)
        assert other["y"] - tops[1] == pytest.approx(one["y"] - tops[0], abs=0.5)


@pytest.mark.real
def test_a_long_word_shrinks_and_leaves_its_picture_room(printed):
    page = printed(cards(1, stem="Regenschirmständer"), grid="9x8")
    lines = """word => {
        const range = new Range();
        range.selectNodeContents(word);
        return range.getClientRects().length;
    }"""
    assert page.locator(".word").evaluate(lines) == 1
    picture, cell = (page.locator(each).bounding_box() for each in (".picture", "figure"))
    assert picture["height"] > 0.4 * cell["height"]

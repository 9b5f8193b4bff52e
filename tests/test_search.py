"""A search by one query, by a picture, and without something."""

import shutil

import pytest
from helpers import (
    DATA,
    FIELD_MOUSE,
    FLYING_BAT,
    WOODEN_BAT,
    Fixed,
    cli,
    cli_error,
    cli_json,
    name_of,
)
from PIL import Image

import picsense

COLOURS = {"red": (255, 0, 0), "orange": (255, 90, 0), "purple": (255, 0, 120), "blue": (0, 0, 255)}


@pytest.fixture
def colours(tmp_path):
    (photos := tmp_path / "photos").mkdir()
    for name, colour in COLOURS.items():
        Image.new("RGB", (2, 2), colour).save(photos / f"{name}.png")
    return photos


def order(*arguments, **options):
    toy = Fixed({"red thing": (1, 0, 0), "green": (0, 1, 0), "blue": (0, 0, 1)})
    found = picsense.search(*arguments, **options, model=toy, method="phrase", cache=False)
    return [name_of(each).removesuffix(".png") for each in found.pictures]


def test_the_phrase_may_be_left_out(colours):
    expected = order("red thing", "", colours)
    assert expected == ["red", "orange", "purple", "blue"]
    assert order("red thing", folder=colours) == expected
    for folder in (colours, str(colours), [colours]):
        assert order("red thing", folder) == expected


def test_what_is_not_wanted_goes_down(colours):
    assert order("red thing", colours, without="green")[:3] == ["red", "purple", "orange"]
    assert order("red thing", colours, without=["green", "blue"])[:2] == ["red", "purple"]


def test_a_picture_finds_its_like_but_not_its_own_file(colours):
    assert order(like=colours / "blue.png", folder=colours)[0] == "purple"
    assert order(like=colours / "red.png", folder=colours) == ["orange", "purple", "blue"]
    assert order(like=colours / "red.png", folder=colours, top=1, offset=1) == ["purple"]
    assert order(like=colours / "red.png", folder=colours, without="green")[0] == "purple"
    assert order(like=(colours / "red.png").read_bytes(), folder=colours)[0] == "red"
    shutil.copyfile(colours / "red.png", colours / "scarlet.png")
    assert order(like=colours / "red.png", folder=colours)[0] == "scarlet"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "The word is empty"),
        ({"word": "red", "like": "red.png"}, "not with both"),
        ({"like": "gone.png"}, "gone.png cannot be read"),
        ({"like": b"no picture"}, "cannot be read"),
        ({"like": "."}, "is a folder"),
        ({"like": ["red.png", "blue.png"]}, "not a list"),
        ({"word": "red", "without": [" "]}, "a text or several"),
        ({"word": "red", "without": 3}, "a text or several"),
        ({"word": "red", "without": ["blue"] * 21}, "20 things at most"),
    ],
)
def test_a_bad_search_is_refused(colours, monkeypatch, given, message):
    monkeypatch.chdir(colours)
    with pytest.raises(picsense.InputError, match=message):
        order(folder=colours, **given)


def test_a_mistyped_folder_is_no_phrase(tmp_path):
    assert "not a folder" in cli_error("search", "bat", tmp_path / "absent")
    assert "takes the place of a query" in cli_error("search", "bat", "--like", FLYING_BAT)


def test_on_the_command_line(built, folder, tmp_path):
    found = cli_json("search", "bat", folder, "--not", "baseball", "--html", tmp_path / "a.html")
    said = [(each["path"], each["fits"] or each["unsure"]) for each in found["pictures"]]
    assert said[0] == (str(folder / FLYING_BAT.name), True)
    assert said[-1] == (str(folder / WOODEN_BAT.name), False)
    assert found["fitting"] == 1
    assert (tmp_path / "a.html").read_text().count("<img") == 4

    _, first, *_ = cli("search", "--like", FIELD_MOUSE, folder).stdout.splitlines()
    assert first.split("\t")[1:3] == ["-", str(folder / FIELD_MOUSE.name)]


@pytest.mark.data
def test_symbols_are_searched_for_the_word_that_a_query_pictures(ranker, monkeypatch):
    monkeypatch.setenv("PICSENSE_SYMBOLS_SOURCE", str(DATA / "symbols" / "mulberry"))
    symbols = picsense.Library(None, ranker)
    found = symbols.search("The giraffe is very tall.")
    assert (found.word, name_of(found.best), found.best.fits) == ("giraffe", "giraffe.svg", True)
    assert "giraffe" in found.sense.lemmas
    for whole in ("wash hands", "sea horse", "no giraffe lives here"):
        assert symbols.search(whole).word == whole

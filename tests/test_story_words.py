"""People's names, set phrases and a text in the wrong language, on the real models and Mulberry."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import DATA, cli

import picsense
from picsense.documents.export.colours import colour_of

pytestmark = pytest.mark.data

PORTRAIT = DATA / "objects" / "photos" / "1b464c09e4.jpg"


@pytest.fixture(scope="module")
def library(ranker, tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    for number, name in enumerate(["Sam", "Dr Patel", "Okafor", "Nana Jo", "Rose", "Will", "Run"]):
        shutil.copy(PORTRAIT, path := folder / f"{name}.jpg")
        path.write_bytes(path.read_bytes() + bytes(number))  # Or they would be one picture.
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PICSENSE_SYMBOLS_SOURCE", str(DATA / "symbols" / "mulberry"))
        yield picsense.Library(folder, ranker, symbols=True)


@pytest.mark.parametrize(
    ("story", "text", "picture"),
    [
        ("This is Sam's ball.", "Sam's", "Sam"),
        ("SAM IS HERE.", "SAM", "Sam"),
        ("I see Dr. Patel today.", "Dr. Patel", "Dr Patel"),
        ("I ask Mr. Okafor.", "Mr. Okafor.", "Okafor"),
        ("I hug Nana Jo.", "Nana Jo.", "Nana Jo"),
        ("Rose is my friend.", "Rose", "Rose"),
        ("I pick a rose.", "rose.", "rose"),
        ("The sun rose.", "rose.", None),
        ("I see Will. Will Sam come?", "Will", None),
        ("Will is late.", "Will", "Will"),
        ("I will go.", "will", None),
        ("I run.", "run.", "Run"),
        ("On Saturday Tom goes home.", "On", None),
        ("The crane flew over the lake.", "flew", None),
        ("I take a deep breath.", "take a deep breath.", "airways"),
        ("Good job, Sam!", "Good job,", "great"),
        ("Well done!", "Well done!", "great"),
        ("Well done, Sam!", "Well done,", "great"),
        ("The Fire Drill", "Fire Drill", None),
        ("I tell a grown-up.", "grown-up.", None),
        ("I ask a grown up.", "grown up.", None),
        ("I have grown up.", "grown up.", "grow_,_to"),
        ("It is lunch time.", "lunch time.", "lunch_time"),
        ("I see a black bird.", "bird.", "bird"),
        ("I wear a T-shirt.", "T-shirt.", "t-shirt"),
        ("I wear my ear defenders.", "ear defenders.", "ear_muffs"),
    ],
)
def test_names_and_set_phrases(library, story, text, picture):
    units = picsense.story(story, library).units
    assert {u.text: u.picture and Path(u.picture).stem for u in units}[text] == picture


@pytest.mark.parametrize(
    ("story", "text", "picture"),
    [
        ("I do not kick my friends.", "kick", "kick_person_,_to"),
        ("I do not kick people.", "kick", "kick_person_,_to"),
        ("The kite landed in a tree.", "landed", None),
        ("Mum puts on a clean nappy.", "clean", None),
        ("Dad is painting the fence.", "painting", "paint"),
        ("Tom cried.", "cried.", None),
        ("I tear up the paper.", "tear up", "tear_,_to"),
        ("Then we go back to class.", "go back", "return_,_to"),
        ("I look at the board.", "board.", "blackboard"),
        ("I put my hand up.", "put my hand up.", "hello"),
    ],
)
def test_a_drawing_stands_only_for_the_everyday_senses_that_it_suits(library, story, text, picture):
    units = picsense.story(story, library).units
    assert {u.text: u.picture and Path(u.picture).stem for u in units}[text] == picture


@pytest.mark.parametrize(
    ("lang", "story", "picture"),
    [
        ("de", "Die Lehrerin singt.", "teacher_2"),
        ("de", "Der Lehrer singt.", "teacher_1"),
        ("es", "Mi maestra canta.", "teacher_2"),
    ],
)
def test_a_feminine_noun_gets_the_woman(library, lang, story, picture):
    assert picsense.story(story, library, lang=lang).units[1].name.startswith(picture)


@pytest.mark.parametrize(
    ("lang", "text", "other"),
    [
        ("en", "Die Katze trinkt die Milch.", "German"),
        ("de", "I keep my hands to myself.", "English"),
        ("en", "Я люблю маму и папу.", "Russian"),
        ("en", "Plants die. Maria de la Cruz eats tacos.", None),
        ("de", "Die Katze trinkt die Milch.", None),
    ],
)
def test_a_text_in_another_language_is_said_to_be(library, lang, text, other):
    notes = picsense.story(text, library, lang=lang).notes
    assert [note.split(",")[0] for note in notes] == [f"The text looks {other}"] * bool(other)


def test_the_command_and_its_page_say_so(library, tmp_path):
    (text := tmp_path / "tag.txt").write_text("Die Sonne scheint.")
    done = cli("story", text, "-o", page := tmp_path / "tag.html", "--json")
    [note] = json.loads(done.stdout)["notes"]
    assert "looks German" in note
    assert note in page.read_text("utf-8")
    assert "looks German" in done.stderr


def test_a_card_with_a_name_gets_that_persons_photo(library):
    cards = picsense.illustrate(["Sam", "Rose", "rose"], library)
    assert [Path(card.picture).name for card in cards] == ["Sam.jpg", "Rose.jpg", "rose.svg"]


def test_like_is_a_verb_on_a_board(library):
    assert colour_of(picsense.illustrate(["like"], library)[0]).name == "verb"

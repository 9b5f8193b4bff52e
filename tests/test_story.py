"""Stories, on the real models, the real lexicon and Mulberry's symbols."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import COMPUTER_MOUSE, DATA, FIELD_MOUSE, FLYING_BAT, WOODEN_BAT, cli, cli_error

import picsense
from picsense.library import stories

pytestmark = pytest.mark.data

MULBERRY = DATA / "symbols" / "mulberry"


@pytest.fixture(scope="module", autouse=True)
def source():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PICSENSE_SYMBOLS_SOURCE", str(MULBERRY))
        yield


@pytest.fixture(scope="module")
def symbols(source, ranker):
    return picsense.Library(None, ranker)


def told(text, library, **options):
    units = picsense.story(text, library, **options).units
    return [(unit.text, unit.picture and Path(unit.picture).stem) for unit in units]


@pytest.mark.parametrize(
    ("sentence", "text", "picture"),
    [
        ("I watch the birds.", "watch", "watch_,_to"),
        ("My watch is broken.", "watch", "watch"),
        ("The bat sleeps in a cave.", "bat", "bat"),
        ("He swings the bat.", "bat.", "baseball_bat"),
        ("The cat chases a mouse.", "mouse.", "mouse"),
        ("My computer needs a new mouse.", "mouse.", "computer_mouse_1"),
        ("I click the mouse.", "click the mouse.", "left_click"),
        ("When is lunch?", "When", "when"),
        ("I shout when I am cross.", "when", None),
        ("I eat an orange.", "orange.", "orange"),
        ("She has an orange balloon.", "orange", "orange_2"),
        ("My socks are orange.", "orange.", "orange_2"),
        ("We swam yesterday.", "swam", "swim_,_to"),
        ("I have 3 cats.", "3", "three"),
        ("We eat at 12:30 today.", "12:30", None),
        ("Two mice ran.", "mice", "mouse"),
        ("My bike is red.", "bike", "bicycle"),
        ("Mum's bag is here.", "Mum's", "mum_parent"),
        ("He sat on the bank of the river.", "bank", None),
        ("Birds fly south in winter.", "fly", None),
        ("I need a stamp for the letter.", "stamp", None),
        ("My aunt flew to Turkey.", "Turkey.", "country_Turkey"),
        ("Daisy runs home.", "Daisy", None),
        ("I play with Mary.", "Mary.", None),
    ],
)
def test_the_sentence_picks_the_symbol(symbols, sentence, text, picture):
    assert dict(told(sentence, symbols))[text] == picture


@pytest.mark.parametrize(
    ("sentence", "text", "picture"),
    [
        ("We eat ice creams.", "ice creams.", "ice_cream"),
        ("She washed her dirty hands.", "washed her dirty hands.", "wash_hands_,_to"),
        ("I put on my coat.", "put on my coat.", "put_on_coat_,_to"),
        ("I put my coat on.", "put my coat on.", "put_on_coat_,_to"),
        ("I put on my socks.", "put on", "get_dressed_,_to"),
        ("Pick it up!", "Pick it up!", "pick_up_,_to"),
        ("I like tomato soup.", "tomato soup.", "soup_tomato"),
        ("We wait at the bus stop.", "bus stop.", None),
        ("I put my coat on the hook.", "coat", "coat"),
        ("The dog chews a bone.", "chews", "chew_,_to"),
        ("I sleep in my bed.", "in", "in"),
        ("I sit in the car.", "sit", "sit_,_to"),
    ],
)
def test_units_stay_together(symbols, sentence, text, picture):
    assert dict(told(sentence, symbols))[text] == picture


def test_a_particle_after_the_object_belongs_to_its_verb(symbols):
    units = picsense.story("Turn the kettle off.", symbols).units
    assert [(unit.word, unit.name) for unit in units] == [
        ("turn off", "turn_off_,_to.svg"),
        ("the", ""),
        ("kettle", "kettle.svg"),
        ("turn off", ""),
    ]


def test_each_occurrence_has_its_own_sense(symbols):
    units = told("I iron my shirt with an iron", symbols)
    assert [picture for text, picture in units if text == "iron"] == ["iron_,_to", "iron"]


def test_a_small_word_needs_a_symbol_of_its_name(symbols):
    units = dict(told("On Monday I can put a cup under the table, but I won't.", symbols))
    assert units["under"] == "under_1"
    assert [units[word] for word in ("On", "I", "can", "a", "the", "but", "won't.")] == [None] * 7


@pytest.mark.parametrize(
    ("lang", "sentence", "expected"),
    [
        ("de", "Ich stehe auf und esse zwei Äpfel.", {"get_up_,_to", "two", "apple"}),
        ("de", "Ich wasche meine Hände.", {"wash_hands_,_to"}),
        ("es", "¿Dónde duerme el gato?", {"cat"}),
        ("ja", "私はパンと卵を食べます。", {"bread", "egg", "eat_,_to"}),
        ("ar", "أشرب الحليب مع الكلب.", {"drink_,_to", "milk", "dog"}),
    ],
)
def test_other_languages(symbols, lang, sentence, expected):
    units = told(sentence, symbols, lang=lang)
    assert expected <= {picture for _, picture in units}
    assert ("" if lang == "ja" else " ").join(text for text, _ in units) == sentence


@pytest.fixture
def family(tmp_path):
    (folder := tmp_path / "family").mkdir()
    for name, picture in {"Sam": WOODEN_BAT, "mum": FLYING_BAT, "IMG_0021": FIELD_MOUSE}.items():
        shutil.copy(picture, folder / f"{name}.png")
    return folder


def test_the_familys_photos_come_before_the_symbols(family, ranker):
    library = picsense.Library(family, ranker, symbols=True)
    units = dict(told("Sam and Mum see a little mouse eat the cheese.", library))
    expected = {"Sam": "Sam", "Mum": "mum", "mouse": "IMG_0021", "cheese.": "cheese"}
    assert {word: units[word] for word in expected} == expected


def test_without_names_only_the_pixels_count(family, ranker):
    library = picsense.Library(family, ranker, names=False)
    units = told("Sam sees a little mouse eat the cheese.", library)
    assert [unit for unit in units if unit[1]] == [("mouse", "IMG_0021")]


def test_the_glossary_fixes_a_picture(family, ranker):
    glossary = {"Nana Jo": "IMG_0021.png", "dog": "Sam.png", "I": "mum.png"}
    library = picsense.Library(family, ranker.using(glossary=glossary), symbols=True)
    units = dict(told("I help Nana Jo to walk the dogs.", library))
    assert [units[word] for word in ("I", "Nana Jo", "dogs.")] == ["mum", "IMG_0021", "Sam"]


def test_the_command(tmp_path, built):
    (text := tmp_path / "s.txt").write_text("The cat sleeps.\nThe dog runs.")
    done = cli("story", text, "-o", tmp_path / "s.html", "--json")
    first, second = json.loads(done.stdout)["sentences"]
    the, cat, _ = first["units"]
    assert (first["text"], second["text"]) == ("The cat sleeps.", "The dog runs.")
    assert (the["picture"], the["sense"]) == (None, None)
    assert Path(cat["picture"]).is_file()
    assert "feline" in cat["sense"]["gloss"]
    assert "Mulberry Symbols" in (tmp_path / "s.html").read_text()
    assert ".html, .csv, .xlsx" in cli_error("story", text, "-o", tmp_path / "s.pdf")


def test_a_name_and_its_homonym_keep_apart(family, ranker):
    (family / "Sam.png").rename(family / "Rose.png")
    shutil.copy(COMPUTER_MOUSE, family / "Will.png")
    library = picsense.Library(family, ranker, symbols=True)
    units = dict(told("Rose picks a rose. Mum will thank Will, Rose and Mr. Brown.", library))
    words = ("Rose", "rose.", "will", "Will,", "Brown.")
    assert [units[word] for word in words] == ["Rose", "rose", None, "Will", None]


def test_a_correction_leaves_the_other_units_as_they_were(symbols, tmp_path):
    before = picsense.story("Turn the kettle off.", symbols)
    stories.save(before, table := tmp_path / "s.csv")
    table.write_text(table.read_text().replace(",turn off,", ",bat (baseball),", 1))
    after = picsense.story(table, symbols)
    assert after.units[0].name == "baseball_bat.svg"
    assert after.units[1:] == before.units[1:]

"""`illustrate` on the real model and lexicon, and from the command line."""

import base64
import csv
import io
import json
import re
from pathlib import Path

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest
from helpers import ANIMAL, WOODEN_BAT, cli, cli_error, cli_json
from PIL import Image

import picsense
from picsense import Entry

pytestmark = pytest.mark.real


def test_what_deserves_a_look_is_flagged(folder):
    entries = [
        Entry("bat", "He bought a wooden bat for the game."),
        Entry("mouse", "computer mouse"),
        Entry("crane", "tower crane"),
        Entry("bat", "baseball bat"),
    ]
    swung, mouse, crane, bat = picsense.illustrate(entries, folder)
    assert Path(bat.picture).name == "wooden-bat.png"
    assert bat.confidence > 0.5
    assert swung.notes == ["picture also used for: baseball bat"]
    assert mouse.notes == []
    assert picsense.illustrate(["bat"], folder)[0].notes[0].startswith("ambiguous")
    assert (crane.picture, crane.notes) == (None, ["no picture fits"])
    assert swung.phrase_parts == ("He bought a wooden ", "bat", " for the game.")


def test_grammar_tells_the_part_of_speech():
    bird, dodge = picsense.illustrate(["duck n. A2", "duck v."])
    assert (bird.word, bird.grammar, Path(bird.name).name) == ("duck", "n. A2", "duck.svg")
    assert dodge.sense.pos == "v"
    assert dodge.picture != bird.picture


def test_a_phrase_that_finds_nothing_is_found_by_its_translation():
    translations = "to lay the table", "not to lay the table", ""
    entries = [Entry("die Tafel richten", translation=each, lang="de") for each in translations]
    entries.append(Entry("den Tisch decken", translation=translations[0], lang="de"))
    found, *others, known = picsense.illustrate(entries)
    assert Path(known.name).stem in ("set_table_,_to", "set_the_table_,_to")
    assert Path(found.name).stem in ("set_table_,_to", "set_the_table_,_to")
    assert (found.lang, found.word) == ("de", "die Tafel richten")
    assert found.picture not in [card.picture for card in others]


def test_a_translation_with_the_same_two_senses_hides_no_doubt():
    entry = Entry("la souris (f)", "Clique avec la souris.", translation="mouse", lang="fr")
    [card] = picsense.illustrate([entry])
    assert "computer" in card.name or card.notes == ["ambiguous: check the meaning"]


def test_the_word_is_found_in_its_example_in_any_form(folder):
    entries = [
        Entry("um|ziehen, zog um, ist umgezogen", "Wir ziehen im Mai um.", lang="de"),
        Entry("den Tisch decken", "Die Kinder decken den Tisch.", lang="de"),
        Entry("den Tisch decken", "Der Tisch ist zu klein, um ihn zu decken.", lang="de"),
        Entry("食[た]べる", "猫[ねこ]が 魚[さかな]を 食[た]べます。", lang="ja"),
    ]
    found = [card.phrase_parts[1] for card in picsense.illustrate(entries, folder)]
    assert found == ["ziehen", "decken den Tisch", "", "食[た]べます"]


def test_a_sheet_from_the_command_line(folder, tmp_path):
    (source := tmp_path / "list.txt").write_text(
        "Unit 3\nbaseball bat, computer mouse, tower crane\n"
    )
    done = cli("illustrate", source, folder, "-o", tmp_path / "a.html", "--sheet", "match")
    assert "Left off the sheet, with no picture (1): tower crane" in done.stderr
    assert (tmp_path / "a.html").read_text().count("<img") == 2
    assert ".html" in cli_error("illustrate", source, "-o", tmp_path / "a.csv", "--sheet", "flip")


def test_the_table_can_be_corrected_and_read_again(folder, tmp_path):
    (tmp_path / "0.csv").write_text(
        "word,phrase\n" + "bat,baseball bat\n" * 5 + "crane,tower crane\n"
    )

    def step(source, output):
        done = cli("illustrate", tmp_path / source, folder, "-o", tmp_path / output)
        assert "no picture fits" in done.stdout, done.stderr
        return list(csv.DictReader((tmp_path / output).read_text("utf-8-sig").splitlines()))

    rows = step("0.csv", "1.csv")
    rows[1]["sense"], rows[2]["means"] = ANIMAL, "a winged animal that flies at night"
    rows[3]["picture"], rows[4]["picture"] = "field-mouse.png", "none"
    with (tmp_path / "1.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    expected = ["wooden-bat.png", "flying-bat.png", "flying-bat.png", "field-mouse.png", "none", ""]
    for files in (("0.csv", "1.csv"), ("1.csv", "2.csv")):
        assert [Path(row["picture"]).name for row in step(*files)] == expected


@pytest.mark.parametrize(
    ("command", "name", "output"),
    [("illustrate", "list.txt", "a.apkg"), ("story", "a.txt", "a.html")],
)
def test_a_correction_that_has_no_place_is_named_whatever_the_output(
    folder, tmp_path, command, name, output
):
    (source := tmp_path / name).write_text("bat\n")
    (table := tmp_path / "mine.csv").write_text("word,picture\nmouse,none\n")
    done = cli(command, source, folder, "-o", tmp_path / output, "--corrections", table, "--json")
    assert json.loads(done.stdout)["unplaced"] == [
        {"text": "mouse", "changes": {"picture": "none"}, "place": f"{table}, line 2"}
    ]
    assert "line 2: your correction of “mouse” (picture: none) was not applied" in done.stderr
    # As the output, it is some other file and no table of corrections.
    assert "not applied" not in cli(command, source, folder, "-o", table).stderr
    assert table.with_suffix(".1.csv").read_text() == "word,picture\nmouse,none\n"


def test_mistakes_show_before_any_work(folder, tmp_path):
    vocabulary = tmp_path / "list.csv"
    vocabulary.write_text("word,picture\nbat,absent.png\n")
    assert "line 2" in cli_error("illustrate", vocabulary, folder, "-o", tmp_path / "out.csv")
    assert ".apkg" in cli_error("illustrate", vocabulary, folder, "-o", tmp_path / "out.pdf")
    assert "inputs" in cli_error("illustrate", vocabulary, folder, "-o", vocabulary)


@pytest.fixture
def holiday(tmp_path):
    """A large photo on its side, with a location."""
    (folder := tmp_path / "holiday").mkdir()
    exif = Image.Exif()
    exif[0x112] = 6
    exif.get_ifd(0x8825)[2] = (51.0, 30.0, 0.0)
    turned = Image.open(WOODEN_BAT).resize((2400, 2000)).transpose(Image.Transpose.ROTATE_90)
    turned.save(folder / "bat.jpg", exif=exif)
    (tmp_path / "list.csv").write_text("word,phrase\nbat,<x>baseball bat [latex]\n")
    return folder


def assert_safe_to_share(data):
    image = Image.open(io.BytesIO(data))
    assert 800 >= image.width > image.height
    assert not image.getexif()


def test_the_board(holiday, tmp_path):
    cli_json("illustrate", tmp_path / "list.csv", holiday, "-o", tmp_path / "board.html")
    page = (tmp_path / "board.html").read_text()
    assert "&lt;x&gt;baseball" in page
    assert str(holiday) not in page
    assert_safe_to_share(base64.b64decode(re.search('base64,([^"]+)', page)[1]))


def test_anki_imports_the_deck_and_updates_it(holiday, tmp_path):
    collection = Collection(str(tmp_path / "anki.anki2"))

    def regenerate():
        cli_json("illustrate", tmp_path / "list.csv", holiday, "-o", tmp_path / "deck.apkg")
        collection.import_anki_package(
            ImportAnkiPackageRequest(package_path=str(tmp_path / "deck.apkg"))
        )
        [note] = map(collection.get_note, collection.find_notes(""))
        return note

    note = regenerate()
    assert note["Phrase"] == "&lt;x&gt;baseball <b>bat</b> &#91;latex&#93;"
    assert_safe_to_share(
        Path(collection.media.dir(), re.search('"(.+)"', note["Picture"])[1]).read_bytes()
    )
    (tmp_path / "list.csv").write_text(
        "word,phrase,means\nbat,<x>baseball bat [latex],a wooden club\n"
    )
    assert regenerate()["Gloss"] == "a wooden club"
    collection.close()

"""What users stored with 0.2.0 opens whole. That version wrote the files in released/0.2.0."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest
from helpers import ANIMAL, name_of
from stored import RELEASED, adopt_index

import picsense
from picsense.library import export, stories


@pytest.fixture(autouse=True)
def desk(fresh_cache, tmp_path, monkeypatch):
    photos = shutil.copytree(RELEASED / "photos", tmp_path / "photos").resolve()
    shutil.copytree(RELEASED / "0.2.0", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    adopt_index(fresh_cache, photos, version=2)


def test_a_table_and_a_deck_whose_grammar_was_misread():
    cards = picsense.illustrate("school.csv", "photos", corrections="school-corrected.csv")
    assert [(card.word, card.hint, card.gloss) for card in cards] == [
        ("der Stuhl", "", "mine 0"),
        ("das Obst", "", "mine 1"),
        ("飲み物", "", "mine 2"),
    ]
    with closing(Collection("anki.anki2")) as anki:
        anki.import_anki_package(ImportAnkiPackageRequest(package_path="school.apkg"))
        export.save(cards, "school.apkg")
        anki.import_anki_package(ImportAnkiPackageRequest(package_path="school.apkg"))
        glosses = [anki.get_note(each)["Gloss"] for each in anki.find_notes("")]
    assert sorted(glosses) == ["mine 0", "mine 1", "mine 2"]


def test_an_index():
    report = picsense.index("photos")
    assert (report.pictures, report.embedded, report.precision) == (8, 0, "int8-merged")
    assert [name_of(each) for each in report.skipped] == ["broken.jpg"]
    assert name_of(picsense.search("bat", "baseball bat", "photos").best) == "wooden.png"


def test_a_weights_file():
    own, shipped = (
        picsense.rank("bat", "baseball bat", "photos/bats", weights=each)
        for each in ("weights.json", None)
    )
    assert (name_of(own.best), own.none_fits) == ("wooden.png", False)
    assert own.best.score != shipped.best.score


def check_cards(cards):
    plain, by_sense, by_meaning, own, noun, verb, none = cards
    assert (plain.phrase, Path(plain.picture).name) == ("baseball bat", "wooden.png")
    assert (by_sense.hint, by_sense.translation) == ("animal", "Fledermaus")
    assert (by_sense.entry.sense, by_sense.entry.extras) == (ANIMAL, {"level": "B2"})
    assert by_meaning.gloss == "a device that moves a computer's pointer"
    assert Path(own.picture).name == "black-icon.png"
    assert (noun.entry.pos, noun.entry.picture) == ("noun", "")
    assert (verb.entry.pos, Path(verb.picture).name) == ("verb", "white-icon.png")
    assert (none.entry.picture, none.picture) == ("none", None)


def test_a_lists_table():
    check_cards(picsense.illustrate("list-corrected.csv", "photos"))
    for _ in range(2):  # As 0.2.0 wrote it, and as it is then written again.
        check_cards(
            cards := picsense.illustrate("list.csv", "photos", corrections="list-corrected.csv")
        )
        export.save(cards, "list-corrected.csv")
    assert not list(Path().glob("*.1.csv"))


def check_story(story):
    assert [(each.paragraph, each.text) for each in story.sentences] == [
        (0, "Sam has a bat."),
        (0, "The mouse sees the bat."),
        (1, "A mouse sleeps."),
    ]
    own = [
        [(unit.text, unit.picture and Path(unit.picture).name) for unit in each.units if unit.own]
        for each in story.sentences
    ]
    assert own == [[("Sam", "black-icon.png")], [("bat.", None)], []]
    assert (story.units[-1].word, Path(story.units[-1].picture).name) == ("flying", "flying.jpg")


def test_a_storys_table():
    check_story(picsense.story("story-corrected.csv", "photos"))
    for _ in range(2):
        check_story(
            story := picsense.story("story.txt", "photos", corrections="story-corrected.csv")
        )
        stories.save(story, "story-corrected.csv")
    assert not list(Path().glob("*.1.csv"))


@pytest.mark.parametrize("output", ["deck.apkg", "elsewhere.apkg"])
def test_a_deck_is_updated_and_not_added_again(output):
    with closing(Collection("anki.anki2")) as anki:

        def imported(path):
            anki.import_anki_package(
                ImportAnkiPackageRequest(package_path=str(Path(path).resolve()))
            )
            notes = map(anki.get_note, anki.find_notes(""))
            return {note.id: (note["Word"], note["Phrase"], note["More"]) for note in notes}

        before = imported("deck.apkg")
        export.save(picsense.illustrate("list-corrected.csv", "photos"), output, title="Unit 1")
        assert len(before) == 7
        assert imported(output) == before

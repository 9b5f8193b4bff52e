"""The table that `illustrate` writes: corrected, written again, and used as a list."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from helpers import Fixed, Miniature
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import picsense
from picsense import Entry
from picsense.documents import export
from picsense.documents.cards import Card
from picsense.documents.lists import parse_vocabulary

COLOURS = {"red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255)}


class Desk:
    """A list, a folder with a picture of each colour, and the table that is made from them."""

    def __init__(self, home):
        self.list, self.folder, self.table = home / "w.csv", home / "pictures", home / "out.csv"
        (self.folder / "sub").mkdir(parents=True)
        for name, colour in COLOURS.items():
            Image.new("RGB", (8, 8), colour).save(self.folder / "sub" / f"{name}.png")

    def cards(self, source, **options):
        return picsense.illustrate(
            source, self.folder, method="phrase", model=Fixed(COLOURS), cache=False, **options
        )

    def run(self, content=None):
        if content:
            self.list.write_text(content)
        export.save(self.cards(self.list, corrections=self.table), self.table)
        return self.rows()

    def rows(self):
        return list(csv.DictReader(self.table.read_text("utf-8-sig").splitlines()))

    def edit(self, place, delimiter=",", **cells):
        rows = self.rows()
        rows[place] |= cells
        with self.table.open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[place], delimiter=delimiter)
            writer.writeheader()
            writer.writerows(reversed(rows))

    def kept(self):
        return [path.read_text("utf-8-sig") for path in self.table.parent.glob("out.*.csv")]


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


def pictures(rows):
    return [(row["word"], Path(row["picture"]).stem) for row in rows]


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize(
    "cells",
    [
        {"picture": "sub/blue.png"},
        {"picture": "none"},
        {"means": "of blood"},
        {"word": "crimson", "phrase": "a crimson rose"},
        {"translation": "", "level": "B2"},
        {"checked": "yes"},
    ],
)
def test_a_correction_outlasts_the_same_command(desk, cells, delimiter):
    desk.run("word,translation,level\nred,rot,A1\ngreen,grün,A1")
    desk.edit(0, delimiter, **cells)
    for _ in range(2):
        red, green = desk.run()
        assert red.items() >= cells.items()
        assert (green["picture"], green["translation"]) == ("sub/green.png", "grün")
    assert not desk.kept()


def test_a_correction_follows_its_entry_through_the_list(desk):
    desk.run("word\nred\ngreen")
    desk.edit(0, picture="sub/blue.png")
    rows = desk.run("word,translation\nblue,blau\nRed,rot")
    assert pictures(rows) == [("blue", "blue"), ("Red", "blue")]
    assert rows[1]["translation"] == "rot"
    assert not desk.kept()


def test_homonyms_keep_their_own_corrections(desk):
    desk.run("word,translation\nred,rot\nred,Rotwein")
    desk.edit(1, picture="none")
    rows = desk.run("word,translation\nred,Rotwein\nred,rot")
    assert pictures(rows) == [("red", "none"), ("red", "red")]


def test_a_change_in_the_list_is_not_taken_for_a_correction(desk):
    desk.run(f"word,means,picture\nred,first,{desk.folder}/sub/blue.png")
    [row] = desk.run("word,means,picture\nred,second,sub/green.png")
    assert (row["means"], row["picture"]) == ("second", "sub/green.png")
    desk.edit(0, means="mine")
    [row] = desk.run("word,means\nred,third")
    assert (row["means"], row["picture"]) == ("mine", row["suggested"])
    assert "now 'third'" in row["notes"]


def test_a_gloss_that_is_rewritten_is_the_meaning(desk):
    desk.run("word\nred")
    desk.edit(0, gloss="of blood")
    assert desk.cards(desk.table)[0].entry.means == "of blood"
    assert [desk.run()[0]["gloss"] for _ in range(2)] == ["of blood"] * 2


def test_what_has_no_place_in_the_new_table_is_set_aside(desk, caplog):
    desk.run("word\nred\ngreen")
    desk.edit(0, means="of blood")
    assert pictures(desk.run("word\ngreen")) == [("green", "green")]
    assert "of blood" in desk.kept()[0]
    assert "out.1.csv" in caplog.text
    desk.edit(0, notes="ask Jo")
    desk.run()
    desk.edit(0, picture="none")
    export.save(desk.cards(desk.list), desk.table)
    assert len(desk.kept()) == 3


def test_a_file_that_is_not_ours_is_set_aside(desk):
    desk.table.write_text("word,picture\nred,none\n")
    assert pictures(desk.run("word\nred")) == [("red", "red")]
    assert desk.kept() == ["word,picture\nred,none\n"]


def test_the_first_releases_table(desk):
    old = "/where/it/was/pictures/sub"
    desk.table.write_text(
        "\ufeffword,phrase,picture,gloss,confidence,notes,sense,means,suggested\n"
        f"red,,{old}/blue.png,a colour,0.90,,,,{old}/red.png\n"
        f"green,,{old}/red.png,a colour,0.50,,,,{old}/red.png\n"
    )
    expected = [("red", "blue"), ("green", "green")]
    assert [(card.word, Path(card.picture).stem) for card in desk.cards(desk.table)] == expected
    assert [pictures(desk.run("red\ngreen")) for _ in range(2)] == [expected] * 2
    assert not desk.kept()


def test_the_table_is_a_list_on_another_day(desk, tmp_path):
    desk.run("German,English,notes,French\nrot (Farbe),red,ask Jo,rouge")
    desk.edit(0, picture="sub\\blue.png")
    desk.folder = desk.folder.rename(tmp_path / "moved")
    [card] = desk.cards(desk.table)
    assert (card.word, card.hint, card.translation, card.lang) == ("rot", "Farbe", "red", "de")
    assert card.entry.extras == {"notes": "ask Jo", "French": "rouge"}
    assert card.picture == str(desk.folder / "sub" / "blue.png")


@pytest.mark.parametrize("suffix", export.FORMATS)
def test_a_picture_that_vanishes_leaves_the_old_output(desk, suffix):
    cards, output = desk.cards(["red"]), desk.table.with_suffix(suffix)
    export.save(cards, output)
    before = output.read_bytes()
    Path(cards[0].picture).unlink()
    with pytest.raises(picsense.PicsenseError, match=r"red\.png"):
        export.save(cards, output)
    assert output.read_bytes() == before


def test_a_table_corrects_the_board_that_it_was_made_from(desk):
    board = desk.list.with_suffix(".obf")
    export.save([Card(Entry("red")), Card(Entry("green"))], board)
    export.save(desk.cards(board), desk.table)
    desk.edit(0, picture="none")
    export.save(desk.cards(board, corrections=desk.table), board)
    assert ["image_id" in each for each in json.loads(board.read_text())["buttons"]] == [
        False,
        True,
    ]


def test_a_glossary_fixes_a_words_picture(desk):
    entries = ["red", {"word": "red", "picture": "sub/green.png"}]
    cards = desk.cards(entries, lexicon=Miniature(), glossary={"red": "sub/blue.png"})
    assert [card.name for card in cards] == ["sub/blue.png", "sub/green.png"]


def test_one_odd_entry_does_not_stop_a_list(desk):
    odd, long, red = desk.cards(["?", "x" * 20_000, "red; crimson"])
    assert (odd.picture, odd.notes) == (None, ["not a word"])
    assert (long.picture, long.notes) == (None, ["too long to look for"])
    assert red.picture


def test_each_question_is_built_once(desk, monkeypatch):
    asked, question = [], picsense.Ranker.question
    monkeypatch.setattr(
        picsense.Ranker, "question", lambda *given: asked.append(question(*given)) or asked[-1]
    )
    green = {"word": "green", "picture": "sub/red.png", "translation": "grün"}
    desk.cards(["1. red (wine)", ("blue (mood)", "I feel blue"), green, "drink (verb)"])
    assert [(each.word, each.phrase, each.translation) for each in asked] == [
        ("red", "wine", ""),
        ("blue", "i feel blue; mood", ""),
        ("green", "green", "grün"),
        ("drink", "drink", ""),
    ]


def test_a_part_of_speech_reaches_the_method(desk):
    asked = []

    def method(question, tools):
        asked.append((question.word, question.pos))
        return lambda candidates: picsense.Scores(np.zeros(len(candidates.digests)))

    entries = ["drink (verb)", {"word": "fly", "Wortart": "Nomen"}, "red"]
    picsense.illustrate(entries, desk.folder, method=method, model=Fixed(), cache=False)
    assert dict(asked) == {"drink": "v", "fly": "n", "red": None}


cell = st.text("ab =+-@',;\"é#", max_size=8).map(lambda value: " ".join(value.split()))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(cell.map(lambda value: value + "a"), cell), min_size=1))
def test_a_table_holds_no_formula_and_reads_back(rows):
    content = export.FORMATS[".csv"]([Card(Entry(*row)) for row in rows], "title").decode()
    cells = [value for row in csv.reader(io.StringIO(content)) for value in row]
    assert not any(value.startswith(tuple("=+-@")) for value in cells)
    assert [(entry.word, entry.phrase) for entry in parse_vocabulary(content)] == rows

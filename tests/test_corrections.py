"""The table that `illustrate` writes: corrected, written again, and used as a list."""

import csv
import io
import json
import re
import resource
from pathlib import Path

import numpy as np
import pytest
from helpers import Fixed, Miniature
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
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
        Image.new("RGB", (8, 8)).save(home / "black.png")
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


def test_grammar_survives_the_table_and_may_change_under_a_correction(desk):
    desk.run("word\nred adj. A1\ngreen (n.)\n")
    desk.edit(0, picture="sub/blue.png")
    cards = desk.cards(desk.table)
    assert [(card.word, card.grammar, card.hint, card.name) for card in cards] == [
        ("green", "(n.)", "", "sub/green.png"),
        ("red", "adj. A1", "", "sub/blue.png"),
    ]
    assert pictures(desk.run("word\nred adj. B2\n")) == [("red adj. B2", "blue")]
    assert pictures(desk.run("word\nred n. B2\n")) == [("red n. B2", "red")]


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


def own(cards):
    """The first letter of each entry's chosen picture, or a dash."""
    return "".join(Path(card.entry.picture).stem[:1] or "-" for card in cards)


@pytest.mark.parametrize(
    ("header", "before", "after", "expected"),
    [
        ("word,pos", "watch,noun|watch,verb", "watch,verb|watch,noun", "-b"),
        ("word,pos", "watch,noun|watch,verb", "to watch,verb|the watch,noun", "-b"),
        ("word,lang", "pain,fr", "pain,en|pain,fr", "-b"),
        ("word,lang", "Hund,|Katze,", "Katze,de|der Hund,de", "-b"),
        ("word,phrase", "bat,The bat flys.", "bat,|bat,The bat flies.", "-b"),
        (
            "word,phrase",
            "bat,Ann has a bat|bat,Jan has a bat",
            "a bat,Jan has a bat|a bat,Ann has a bat",
            "-b",
        ),
        ("word,phrase", "bat,baseball bat", "bat,He has a new baseball bat.", "b"),
        ("word,hint", "teacher,|cat,", "cat,|Teacher,", "-b"),
        ("word,hint", "teacher,|cat,", "cat,|the teacher,school", "-b"),
        ("word,hint", "Essen,|essen,", "essen,x|Essen,x", "-b"),
        ("word,unit", "bat,1|bat,2", "bat,2|bat,1", "-b"),
        ("word,hint", "bat,|cat,|bat,", "dog,|bat,|cat,|bat,", "-b--"),
        ("word,hint,translation", "car,toy,Auto", "car,toy,Wagen", "b"),
        # In doubt.
        ("word,pos", "watch,noun", "watch,verb", "-"),
        ("word,lang", "pain,fr|cat,en", "pain,en|cat,en", "--"),
        ("word,lang", "der See,de", "die See,de", "-"),
        ("word,translation", "Schloss,lock", "Schloss,castle", "-"),
        ("word,phrase", "bat,baseball bat", "bat,vampire bat", "-"),
        ("word,hint", "bat,", "bat,animal|bat,sport", "--"),
        ("word,hint", "bat,|bat,", "bat,", "-"),
        ("word,hint", "house,", "horse,", "-"),
    ],
)
def test_a_correction_goes_to_its_own_entry_or_is_named(
    desk, caplog, header, before, after, expected
):
    desk.run("\n".join([header, *before.split("|")]))
    desk.edit(0, picture="black.png")
    desk.list.write_text("\n".join([header, *after.split("|")]))
    caplog.clear()
    cards = desk.cards(desk.list, corrections=desk.table)
    is_placed = "b" in expected
    assert own(cards) == expected
    assert [each.changes for each in cards.unplaced] == [{"picture": "black.png"}] * (not is_placed)
    assert ("(picture: black.png) was not applied" in caplog.text) != is_placed
    export.save(cards, desk.table)
    assert ["black.png" in each for each in desk.kept()] == [True] * (not is_placed)


def test_a_copied_row_is_a_new_one_and_takes_nothing_from_its_original(desk):
    desk.run("word\nred")
    desk.edit(0, picture="sub/blue.png")
    header, row = desk.table.read_text().splitlines()
    desk.table.write_text("\n".join([header, row.replace("red,", "rose,", 1), row]))
    cards = desk.cards(desk.list, corrections=desk.table)
    assert (own(cards), [each.text for each in cards.unplaced]) == ("b", ["rose"])


def test_a_plain_table_corrects_a_list(desk):
    desk.table.write_text(
        "Word;Picture;Meaning\nThe Red;sub/blue.png;\nbat;none;\ngreen (go);;a light\ncat;none;"
    )
    listed = [
        "green (grass)",
        "bat (animal)",
        "bat (sport)",
        "red",
        {"word": "green (go)", "means": "x"},
    ]
    cards = desk.cards(listed, corrections=desk.table)
    assert (own(cards), [card.entry.means for card in cards]) == ("---b-", [""] * 4 + ["a light"])
    assert [each.text for each in cards.unplaced] == ["bat", "cat"]


@pytest.mark.parametrize(
    "content", [b"Dear Jo,\nhere is the list.\n", b"red\ngreen\n", b"\x89PNG\0\0", b'{"a": 1}', b""]
)
def test_corrections_that_are_no_table_are_an_error(desk, content):
    desk.table.write_bytes(content)
    with pytest.raises(picsense.InputError, match=r"out\.csv is not (a table|text)"):
        desk.cards(["red"], corrections=desk.table)


@pytest.mark.parametrize("content", ["word\nred", "word,picture\nred,sub/blue.png"])
def test_an_emptied_picture_is_none_and_an_emptied_none_is_looked_for_again(desk, content):
    desk.run(content)
    desk.edit(0, picture="")
    assert desk.cards(desk.table)[0].picture is None
    assert [pictures(desk.run()) for _ in range(2)] == [[("red", "none")]] * 2
    desk.edit(0, picture="")
    assert pictures(desk.run("word\nred")) == [("red", "red")]


def test_a_deleted_row_is_named_but_a_new_entry_is_not(desk, caplog):
    desk.run("word\nred")
    desk.run("word\nred\ngreen\nblue")
    assert caplog.messages == []
    desk.table.write_text(re.sub(r"(?m)^green.*\n", "", desk.table.read_text()))
    assert [card.word for card in desk.cards(desk.table)] == ["red", "blue"]
    assert len(desk.run()) == 3
    assert "has no row for: green. To delete a row does not drop it from the list" in caplog.text
    desk.table.write_text(desk.table.read_text().splitlines()[0])
    desk.run()
    assert "has no row for: red; green; blue." in caplog.text


def test_a_namesake_does_not_take_a_chosen_pictures_place(desk):
    for written in ("sub/blue.png", str(desk.folder / "sub" / "blue.png")):
        desk.list.write_text(f"word,picture\nred,{written}")
        (desk.folder / "blue.png").write_bytes((desk.folder / "sub" / "red.png").read_bytes())
        renamed = (desk.folder / "sub").rename(desk.folder / "renamed")
        with pytest.raises(picsense.InputError, match=r"line 2: there is no picture .*blue\.png"):
            desk.run()
        renamed.rename(desk.folder / "sub")


def test_a_picture_beside_the_table_stays_as_typed(tmp_path):
    desk = Desk(tmp_path / "old")
    desk.run("word\nred")
    desk.edit(0, picture="black.png")
    assert [desk.run()[0]["picture"] for _ in range(2)] == ["black.png"] * 2
    export.save(desk.cards(desk.table), elsewhere := tmp_path / "elsewhere.csv")
    assert desk.cards(elsewhere)[0].picture == str(tmp_path / "old" / "black.png")
    new = (tmp_path / "old").rename(tmp_path / "new")
    desk.folder = new / "pictures"
    assert desk.cards(new / "out.csv")[0].picture == str(new / "black.png")


def test_a_cell_of_several_lines_comes_back(desk):
    desk.run('word,comment\nred,"I like it\nand you,too"\ngreen,')
    for source in (desk.list, desk.table):
        comments = [card.entry.extras["comment"] for card in desk.cards(source)]
        assert comments == ["I like it\nand you,too", ""]


def test_a_table_is_read_in_its_own_language(desk):
    desk.run("word,lang\nкот,ru\nсобака,ru")
    desk.edit(0, means="зверь")
    desk.table.write_bytes((desk.table.read_text() + "мышь\n").encode("cp1251"))
    assert [(card.word, card.entry.means, card.lang) for card in desk.cards(desk.table)] == [
        ("собака", "", "ru"),
        ("кот", "зверь", "ru"),
        ("мышь", "", "ru"),
    ]


# What LibreOffice 7.4 saved, with English or German settings, after it had opened our CSV.
SPOILT = [
    *[("1/2", "01/02/27"), ("Jan 2", "01/02/27"), ("March 3", "03/03/27"), ("1.2.3", "02/01/03")],
    *[("3:15", "03:15:00 AM"), ("3:15", "03:15:00"), ("10:30 am", "10:30:00 AM")],
    *[("007", "7"), ("1.50", "1.5"), ("1,000", "1000"), ("1,000", "1"), ("2,5", "2.5")],
    *[("3.", "3"), (".5", "0.5"), ("00", "0"), ("1e5", "1.00E+05"), ("1e5", "100000")],
    *[("10%", "10.00%"), ("50 %", "50.00%"), ("$5", "$5.00"), ("5 €", "5.00 €"), ("(5)", "-5")],
    *[("12345678901234567890", "1.23456789012346E+019"), ("true", "TRUE"), ("False", "FALSE")],
    *[("猫", "?"), ("кот", "???"), ("ő ł", "? ?"), ("😀 x", "? x")],
    *[("猫", "çŒ«"), ("é ü ß", "Ã© Ã¼ ÃŸ"), ("خفاش", "Ø®Ù\uf181Ø§Ø´")],
]
MEANT = [("1/2", "3/4"), ("007", "8"), ("1.5", "15"), ("3. März", "3. Mai"), ("кот", "собака")]
MEANT += [
    ("café", "cafe"),
    ("tv", "TV"),
    ("3 cats", "3 cat"),
    ("1:30", "1:42"),
    ("1/2", "03/04/27"),
]


@pytest.mark.parametrize(("written", "saved"), SPOILT + MEANT)
def test_a_spreadsheets_doing_is_no_correction(desk, caplog, written, saved):
    entries = [Entry("red", translation=written, lang="en")]
    export.save(desk.cards(entries), desk.table)
    desk.edit(0, translation=saved)
    is_spoilt = (written, saved) in SPOILT
    for [card] in (desk.cards(desk.table), desk.cards(entries, corrections=desk.table)):
        assert card.translation == (written if is_spoilt else saved)
    assert (card.entry.listed is None) == is_spoilt == ("a spreadsheet's doing" in caplog.text)


@pytest.mark.parametrize(
    "resaved",
    [
        lambda text: text.removeprefix("\ufeff").encode("cp1252", "replace"),
        lambda text: text.removeprefix("\ufeff").encode("cp932", "replace"),
        lambda text: text.encode().decode("cp1252", "ignore").encode(),
    ],
)
def test_corrections_and_headings_outlast_the_wrong_character_set(desk, resaved):
    desk.run("word,translation,lang,級\n猫,Kätzchen…,ja,一\n犬,Hund,ja,二")
    desk.edit(1, means="いぬ")
    desk.run()
    desk.table.write_bytes(resaved(desk.table.read_text().replace("sub/red.png", "none", 1)))
    for cards in (desk.cards(desk.table), desk.cards(desk.list, corrections=desk.table)):
        assert [(c.word, c.translation, c.entry.means, c.entry.extras) for c in cards] == [
            ("猫", "Kätzchen…", "", {"級": "一"}),
            ("犬", "Hund", "いぬ", {"級": "二"}),
        ]


def test_a_table_with_no_copies_of_its_cells_is_mended_from_the_list(desk):
    desk.run("word\n007\n猫")
    as_before = re.sub(r"v2:\d/\d:([\w-]+):\S+", r"v1:\1", desk.table.read_text("utf-8-sig"))
    desk.table.write_text(as_before.replace("007", "7").replace("猫", "?"))
    assert [row["word"] for row in desk.run()] == ["007", "猫"]


def test_a_workbook_has_text_cells_and_is_corrected_like_csv(desk):
    words, table = (
        ["1/2", "007", "=red", "'=red", "猫", "a_x0041_\x07"],
        desk.table.with_suffix(".xlsx"),
    )
    export.save(desk.cards([Entry(word) for word in words]), table)
    assert [card.word for card in desk.cards(table)] == words
    export.save(desk.cards(words := words[:-1]), table)
    sheet = (book := load_workbook(table)).active
    cells = [cell for row in sheet for cell in row if cell.value]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    assert (sheet["A4"].value, sheet.column_dimensions["B"].number_format) == ("=red", "@")
    sheet["C2"], sheet["A3"] = "black.png", "7"
    book.save(table)
    for _ in range(2):
        export.save(cards := desk.cards(words, corrections=table), table)
        assert (own(cards), cards[1].word) == ("b----", "7")
    assert not table.with_suffix(".1.xlsx").exists()

    book.create_sheet("Mine")
    book.save(table)
    export.save(cards, table)
    assert "Mine" in load_workbook(table.with_suffix(".1.xlsx")).sheetnames
    with pytest.raises(picsense.InputError, match="32,767"):
        export.save([Card(Entry("x" * 40_000))], table)


@pytest.mark.parametrize("room", [0, 100], ids=["for neither", "for the copy"])
def test_a_full_disk_leaves_all_as_it_was(desk, caplog, room):
    desk.table.write_text("mine")
    cards, limits = desk.cards(["red"]), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(picsense.StorageError):
            export.save(cards, desk.table)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (desk.table.read_text(), desk.kept(), caplog.messages) == ("mine", [], [])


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
    export.save(desk.cards(["red"]), desk.table)
    assert pictures(desk.rows()) == [("red", "red")]
    assert desk.kept() == ["word,picture\nred,none\n"]


def test_an_empty_file_is_simply_replaced(desk):
    desk.table.touch()
    export.save(desk.cards(["red"]), desk.table)
    assert (pictures(desk.rows()), desk.kept()) == ([("red", "red")], [])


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

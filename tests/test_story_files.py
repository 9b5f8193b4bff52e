"""A story's text, its page, and its table as the user corrects it."""

import csv
import re

import pytest
from helpers import Fixed, Miniature
from openpyxl import load_workbook
from PIL import Image

import picsense
from picsense.documents.stories import output as stories
from picsense.language.sentences import paragraphs, split_sentences

COLOURS = ("red", "green", "blue")


@pytest.mark.parametrize(
    ("lang", "sentences"),
    [
        ("en", ["Mr. Li is here.", "It costs 2.50 at 3 p.m. today!", "Why?"]),
        ("en", ['"Stop!" she said.', '"No."', "Wait... what?", "i see.", "so do I.", "Go"]),
        ("de", ["Am 3. Mai kommt Dr. Weber.", "„Hallo!“"]),
        ("fr", ["Il dit : « Bonjour ! »", "Ça va ?"]),
        ("ar", ["هل تحب التفاح؟", "نعم."]),
        ("ja", ["「好きです。」と言いました。", "はい！", "猫です。"]),
    ],
)
def test_sentences(lang, sentences):
    assert split_sentences(("" if lang == "ja" else " ").join(sentences), lang) == sentences


def test_a_line_ends_a_sentence_unless_it_was_wrapped():
    long = "On the first day of the long summer holidays we all go to see"
    text = f"My day\r\n1. I get up\r\n2. I eat my\r\ntoast\r\n \r\n\r\n{long}\r\nGrandma.\r\n"
    assert paragraphs(text) == [
        ["My day", "1. I get up", "2. I eat my toast"],
        [f"{long} Grandma."],
    ]


class Desk:
    def __init__(self, home):
        self.text, self.table, self.folder = home / "s.txt", home / "s.csv", home / "pictures"
        self.folder.mkdir()
        for name in COLOURS:
            Image.new("RGB", (8, 8), name).save(self.folder / f"{name}.png")

    def tell(self, text, **options):
        return picsense.story(
            text,
            self.folder,
            model=Fixed(),
            text_model=Fixed(),
            lexicon=Miniature(),
            cache=False,
            **options,
        )

    def run(self, content):
        self.text.write_text(content)
        story = self.tell(self.text, corrections=self.table)
        stories.save(story, self.table)
        return pictured(story)

    def rows(self):
        return list(csv.DictReader(self.table.read_text("utf-8-sig").splitlines()))

    def edit(self, changes, order=list, delimiter=","):
        rows = [row | changes.get(place, {}) for place, row in enumerate(self.rows())]
        with self.table.open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
            writer.writeheader()
            writer.writerows(order(rows))


def pictured(story):
    return " ".join(f"{u.text}={u.name[0]}" if u.picture else u.text for u in story.units)


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


def test_punctuation_stays_with_its_word(desk):
    story = desk.tell('- "Red," (said Al) - green/blue... ?!\n\n***')
    texts = [unit.text for unit in story.units]
    assert texts == ['- "Red,"', "(said", "Al) -", "green/", "blue...", "?!", "***"]


def test_the_page_keeps_text_as_text_and_each_picture_once(desk):
    page = stories.render(desk.tell("red <b> red </b> & green red"), ".html", "<i>").decode()
    assert page.count("data:image") == 2
    assert len(re.findall('class="symbol picture-0"', page)) == 3
    assert "<b>" not in page
    assert "<i>" not in page


def test_a_page_runs_right_to_left(desk):
    page = stories.render(desk.tell("هل تحب", lang="ar"), ".html").decode()
    assert '<html lang="ar">' in page
    assert 'dir="rtl"' in page


CHANGES = {0: {"picture": "blue.png"}, 2: {"picture": ""}, 4: {"word": "green"}}
TEXT, CORRECTED = "red and red. A leaf is blue.", "red=b and red. A leaf=g is blue.=b"


def test_a_corrected_table_is_a_story(desk):
    assert desk.run(TEXT) == "red=r and red.=r A leaf is blue.=b"
    desk.edit(CHANGES | {5: {"text": "is not", "sentence": "2.0"}}, order=reversed, delimiter=";")
    assert pictured(desk.tell(desk.table)) == CORRECTED.replace("is", "is not")


def test_corrections_outlast_new_runs_and_follow_their_words(desk):
    desk.run(TEXT)
    desk.edit(CHANGES)
    assert desk.run(TEXT) == desk.run(TEXT) == CORRECTED
    edited = "green! A big leaf is blue. red and red."
    assert desk.run(edited) == "green!=g A big leaf=g is blue.=b red=b and red."
    assert [*desk.table.parent.glob("*.csv")] == [desk.table]


@pytest.mark.parametrize(
    ("lang", "before", "after"),
    [
        ("en", "I paint* with my brush.", "I get the paint and paint* with my brush."),
        ("en", "I paint* with my brush.", "I get the paint. Then I paint* with my brush."),
        ("en", "The paint and the paint* dry.", "The wet paint and the paint* dry."),
        ("en", "I eat cake and I drink milk.*", "I eat cake. I drink milk.*"),
        ("en", "I see the teacher.*", "I see the Teacher!*"),
        ("en", "Sam* has a ball.", "Sam's* dog has a ball."),
        ("ru", "Это кот.*", "Это котлета и кот.*"),
        (
            "en",
            "Monday. I see my teacher.*\n\nFriday. I see my teacher.",
            "Friday. I see my teacher.\n\nMonday. I see my teacher.*",
        ),
        (
            "en",
            "Monday. I see my teacher.*\n\nFriday. I see my teacher.",
            "Friday. I see my new teacher.\n\nMonday. I see my new teacher.* She waves.",
        ),
        ("en", "Go. Wait.* Go. Wait.", "Look. Go. Wait.* Go. Wait."),
        # In doubt.
        ("en", "I paint* with my brush.", "I get the paint."),
        ("en", "I paint.*", "I paint the paint."),
        ("en", "The bat* flies.", "I swing the bat."),
        ("en", "Wait.* Wait.", "Wait."),
        ("en", "I wear a shirt.*", "I wear a T-shirt."),
        ("ru", "Это кот.*", "Это котлета."),
    ],
)
def test_a_correction_goes_to_its_own_word_or_is_named(desk, caplog, lang, before, after):
    def starred(text):
        return [place for place, word in enumerate(text.split()) if "*" in word]

    stories.save(desk.tell(before.replace("*", ""), lang=lang), desk.table)
    desk.edit({starred(before)[0]: {"picture": "blue.png"}})
    story = desk.tell(after.replace("*", ""), lang=lang, corrections=desk.table)
    assert [place for place, unit in enumerate(story.units) if unit.own] == starred(after)
    lost = [each["changes"] for each in story.to_dict()["unplaced"]]
    assert lost == ([] if "*" in after else [{"picture": "blue.png"}])
    assert ("was not applied" in caplog.text) == bool(lost)
    stories.save(story, desk.table)
    assert desk.table.with_suffix(".1.csv").exists() == bool(lost)


def test_a_plain_table_corrects_every_place_and_no_table_is_an_error(desk):
    desk.table.write_text(
        "word,picture\nsam,blue.png\nice cream,red.png\ncat,red.png\na,none\nA,red.png"
    )
    story = desk.tell("Sam has a big ice cream. Go, Sam!", corrections=desk.table)
    assert pictured(story) == "Sam=b has a big ice cream.=r Go, Sam!=b"
    assert sorted(each.text for each in story.unplaced) == ["A", "a", "cat"]
    desk.table.write_text("Once upon a time")
    with pytest.raises(picsense.InputError, match="not a table of corrections"):
        desk.tell("red", corrections=desk.table)


def test_changes_to_the_text_that_the_story_lacks_are_named(desk, caplog):
    desk.run("I am very big. It is hot.")
    desk.edit({5: {"text": "is not"}}, order=lambda rows: rows[:2] + rows[3:])
    story = desk.tell(desk.text, corrections=desk.table)
    assert [(each.text, each.changes) for each in story.unplaced] == [
        ("is not", {"text": "is not"})
    ]
    assert "has no row for: very. To delete" in caplog.text


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("lang", "text"), [("en", "I love Mum/Dad—and 007 / you."), ("ja", "猫が Big Ben に います。")]
)
def test_a_table_keeps_the_spacing(desk, suffix, lang, text):
    stories.save(desk.tell(text, lang=lang), table := desk.table.with_suffix(suffix))
    assert [each.text for each in desk.tell(table).sentences] == [text]


def test_a_workbook_corrects_a_story_and_a_picture_beside_it_stays_as_typed(desk):
    stories.save(desk.tell("red sky"), table := desk.table.with_suffix(".xlsx"))
    Image.new("RGB", (8, 8)).save(table.with_name("rex.jpg"))
    book = load_workbook(table)
    book.active["B3"] = "rex.jpg"
    book.save(table)
    for _ in range(2):
        stories.save(desk.tell("red sky", corrections=table), table)
        assert load_workbook(table).active["B3"].value == "rex.jpg"
    assert desk.tell(table).units[1].picture == str(table.with_name("rex.jpg"))
    assert not table.with_suffix(".1.xlsx").exists()


def test_a_spreadsheets_doing_does_not_change_the_story(desk):
    stories.save(desk.tell("Кот 007 ест 猫", lang="ru"), desk.table)
    desk.edit({0: {"picture": "blue.png"}, 1: {"text": "7", "word": "7"}})
    desk.table.write_bytes(desk.table.read_text().encode("cp1251", "replace"))
    story = desk.tell(desk.table)
    assert (pictured(story), any(u.is_asked for u in story.units)) == ("Кот=b 007 ест 猫", False)


def test_a_table_that_is_the_text_has_the_last_word(desk):
    desk.run("red and blue")
    desk.edit({0: {"picture": "none"}, 2: {"picture": "none"}})
    stories.save(desk.tell(desk.table), older := desk.table.with_name("older.csv"))
    desk.edit({0: {"picture": "green.png"}})
    assert pictured(desk.tell(desk.table, corrections=older)) == "red=g and blue"


def test_rows_can_be_joined(desk):
    desk.run("a red sky")
    desk.edit({1: {"text": "red sky", "picture": "blue.png"}, 2: {"text": ""}})
    assert pictured(desk.tell(desk.table)) == desk.run("a red sky") == "a red sky=b"


@pytest.mark.parametrize("change", [{"picture": "blue.png"}, {"text": "pink"}, {"gloss": "mine"}])
def test_a_table_whose_changes_would_be_lost_is_set_aside(desk, change):
    desk.run("red")
    desk.edit({0: change})
    before = desk.table.read_bytes()
    desk.run("something else")
    assert desk.table.with_suffix(".1.csv").read_bytes() == before


def test_a_table_keeps_its_language_and_its_formulas_as_text(desk):
    stories.save(desk.tell("=red @blue", lang="it"), desk.table)
    assert [row["text"] for row in desk.rows()] == ["'=red", "'@blue"]
    again = desk.tell(desk.table)
    assert (again.lang, again.sentences[0].text) == ("it", "=red @blue")


def test_a_missing_picture_is_named_with_its_line(desk):
    desk.run("red")
    desk.edit({0: {"picture": "pink.png"}})
    with pytest.raises(picsense.InputError, match=r"s\.csv, line 2: there is no picture pink"):
        desk.tell(desk.table)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("s.txt", " \n", "has no text"),
        ("s.txt", "red " * 20_000, "longer than 50,000 characters"),
        ("s.csv", "word,phrase\nred,a red", "not a table that `picsense story` wrote"),
        ("s.docx", "PK", "Save it as text"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_input(desk, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(picsense.InputError, match=message):
        desk.tell(str(tmp_path / name))

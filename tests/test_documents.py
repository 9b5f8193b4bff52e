"""A `.picsense` file holds a list or a story whole, and opens where its folders are not."""

import io
import json
import os
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from colours import NAMES, OPTIONS, Colours, paint
from helpers import Fixed, Miniature, cli, cli_error, cli_json, encoded
from PIL import Image

import picsense
from picsense.library import export, stories

SETTINGS = {"model": Colours(), "text_model": Fixed(), "lexicon": Miniature(), "cache": False}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, empty_cache):
    """The user's folder of colours, a photo with a location beside it, and a colleague's folder."""
    monkeypatch.chdir(tmp_path)
    for name in NAMES:
        paint(tmp_path / "mine" / name / "IMG_1.jpg", name)
    paint(tmp_path / "theirs" / "grey.jpg", "grey")
    exif = Image.Exif()
    exif[0x010E] = "12 Secret Street"
    Image.new("RGB", (3000, 2000), "cyan").save("Mum.jpg", exif=exif, comment="Secret")
    return tmp_path


def cards(source, folder="mine", **options):
    return picsense.illustrate(source, folder, method="phrase", **SETTINGS, **options)


def tell(text, folder="mine", **options):
    return picsense.story(text, folder, **SETTINGS, **options)


def shown(each):
    """The name and the colour of a card's or a unit's picture."""
    if not each.picture:
        return None
    pixel = Image.open(each.picture).getpixel((0, 0))
    return Path(each.picture).name, tuple(round(value / 255) for value in pixel)


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def held(path):
    return json.loads(parts(path)["document.json"])


def made_by_hand(members=(), **fields):
    with zipfile.ZipFile("theirs.picsense", "w", zipfile.ZIP_DEFLATED) as archive:
        document = {"format": 1, "kind": "list", "text": "red"} | fields
        for name, content in {"document.json": json.dumps(document), **dict(members)}.items():
            archive.writestr(name, content)
    return Path("theirs.picsense")


def corrections(*changes, parts=({"word": "red"},), place=0):
    made = [{"place": place, "text": "it", "changes": each} for each in changes]
    return [{"parts": list(parts), "corrections": made}]


def test_a_list_opens_elsewhere_with_its_pictures_and_no_trace_of_this_machine(home):
    Path("l.csv").write_text(f"word,picture,Level\nred,,A1\nblue,{home}/Mum.jpg,\nlime,none,\n")
    design = {"title": "Unit 4", "grid": (2, 3), "sheet": "match"}
    export.save(cards("l.csv", home / "mine", lang="de"), "l.picsense", **design)
    everything = b"".join(parts("l.picsense").values())
    assert home.name.encode() not in everything
    assert b"Secret" not in everything
    sizes = [Image.open(io.BytesIO(v)).size for k, v in parts("l.picsense").items() if "jpg" in k]
    assert sorted(sizes) == [(64, 48), (1000, 667)]

    shutil.rmtree("mine")
    Path("Mum.jpg").unlink()
    opened = cards("l.picsense", "theirs")
    assert [*map(shown, opened)] == [("IMG_1.jpg", (1, 0, 0)), ("Mum.jpg", (0, 1, 1)), None]
    assert (opened[0].lang, opened[0].entry.extras, opened.unplaced) == ("de", {"Level": "A1"}, [])
    export.save(opened, "board.obf")
    board = json.loads(Path("board.obf").read_text())
    assert (board["name"], board["grid"]["rows"], board["grid"]["columns"]) == ("Unit 4", 2, 3)

    export.save(opened, "saved.html")
    export.save(list(opened), "asked.html", **design)
    assert Path("saved.html").read_text() == Path("asked.html").read_text()

    export.save(opened, "again.picsense")
    for name in ("l.picsense", "again.picsense"):
        pictures = held(name)["pictures"].values()
        assert [each["name"] for each in pictures] == ["red/IMG_1.jpg", "Mum.jpg"]


def test_at_home_the_originals_are_used_and_only_corrections_count_as_such():
    text = "# Week 1\n1. red (bright red)\n2. blue\n"
    Path("l.txt").write_text(text)
    Path("fixes.csv").write_text("word,picture,means\nblue,yellow/IMG_1.jpg,sad\n")
    export.save(cards("l.txt", corrections="fixes.csv"), "l.picsense")
    assert held("l.picsense")["text"] == text
    Path("mine/yellow").rename("mine/sunny")

    red, blue = cards("l.picsense")
    assert (red.name, red.entry.picture, red.hint) == ("red/IMG_1.jpg", "", "bright red")
    assert (blue.name, blue.gloss, blue.confidence) == ("sunny/IMG_1.jpg", "sad", None)


def test_the_paths_in_a_table_of_ours_or_an_earlier_version_are_left_out(home):
    Path("t.csv").write_text(f"word,picture,suggested\nred,{home}/Mum.jpg,{home}/Mum.jpg")
    waiting = corrections({"means": "sad"}, parts=[{"word": "blue", "picture": f"{home}/Mum.jpg"}])
    for source in ("t.csv", made_by_hand(versions=waiting)):
        export.save(cards(source), "l.picsense")
        assert home.name.encode() not in parts("l.picsense")["document.json"]


def test_a_workbook_becomes_text_and_a_board_stays_a_board():
    book = openpyxl.Workbook()
    for row in (("Italian", "English", "Notes"), ("rosso", "red", 'a "b",\nc')):
        book.active.append(row)
    book.save("l.xlsx")
    export.save(cards("l.xlsx"), "l.picsense")
    [card] = cards("l.picsense")
    assert (card.word, card.translation, card.lang) == ("rosso", "red", "it")
    assert card.entry.extras == {"Notes": 'a "b",\nc'}

    Path("in.obf").write_text(json.dumps({"buttons": [{"id": 1, "label": "red", "ext_mine": 7}]}))
    export.save(cards("in.obf"), "b.picsense")
    export.save(cards("b.picsense", "theirs"), "out.obf")
    [button] = json.loads(Path("out.obf").read_text())["buttons"]
    assert (button["ext_mine"], "image_id" in button) == (7, True)


def test_a_story_opens_elsewhere_and_keeps_its_text(home):
    text = "Sam sleeps.  Sam's dog barks.\n\nThe end"
    Path("fixes.csv").write_text(f"word,picture\nSam,{home}/Mum.jpg\nend,red/IMG_1.jpg\n")
    stories.save(tell(text, corrections="fixes.csv"), "s.picsense", title="Night")
    assert held("s.picsense")["text"] == text
    assert home.name.encode() not in b"".join(parts("s.picsense").values())

    shutil.rmtree("mine")
    Path("Mum.jpg").unlink()
    opened = tell("s.picsense", "theirs")
    assert {unit.text: shown(unit) for unit in opened.units if unit.own} == {
        "Sam": ("Mum.jpg", (0, 1, 1)),
        "Sam's": ("Mum.jpg", (0, 1, 1)),
        "end": ("IMG_1.jpg", (1, 0, 0)),
    }
    stories.save(opened, "s.html")
    assert "Night" in Path("s.html").read_text()


def test_a_persons_picture_holds_everywhere_but_where_a_word_has_its_own_correction():
    text = "Rose sleeps. Rose's dog eats a rose. We like Rose."
    exception = corrections({}, parts=[{"text": "We like Rose.", "paragraph": 0}], place=[0, 8, 12])
    swaps = [{"word": word, "changes": {"picture": "red/IMG_1.jpg"}} for word in ("Rose", "Sam")]
    path = made_by_hand(kind="story", text=text, swaps=swaps, versions=exception)
    for _ in range(2):
        story = tell(path)
        assert [unit.text for unit in story.units if unit.own] == ["Rose", "Rose's"]
        assert [each.text for each in story.unplaced] == ["Sam"]
        stories.save(story, path := Path("again.picsense"))
        assert held(path)["swaps"] == swaps


def test_a_correction_that_has_no_entry_is_named_and_saved_again():
    waiting = corrections({"picture": "none"}, parts=[{"word": "blue"}])
    opened = cards(made_by_hand(versions=waiting))
    assert [(each.text, each.changes) for each in opened.unplaced] == [("it", {"picture": "none"})]
    export.save(opened, "again.picsense")
    assert held("again.picsense")["versions"][-1] == waiting[0]


def test_a_file_with_work_in_it_is_set_aside(caplog):
    for _ in range(2):
        export.save(cards(["red"]), "l.picsense")
    export.save(cards(["red", "blue"]), "l.picsense")
    assert list(Path().glob("l.*.picsense")) == []
    before = Path("l.picsense").read_bytes()
    export.save(cards(["lime"]), "l.picsense")
    assert Path("l.1.picsense").read_bytes() == before
    assert "kept as l.1.picsense" in caplog.text


@pytest.mark.parametrize("name", ["{home}/Mum.jpg", "../Mum.jpg", "Mum.jpg"])
def test_a_strangers_file_reads_no_file_that_it_names(home, name):
    name = name.format(home=home)
    as_text = {"text": f"word,picture\nred,{name}"}
    for fields in (as_text, {"versions": corrections({"picture": name})}):
        opened = cards(made_by_hand(**fields))
        assert opened[0].name == "red/IMG_1.jpg"
        assert [each.changes for each in opened.unplaced] == [{"picture": name}]
        export.save(opened, "again.picsense")
        assert all(
            each["name"] != "Mum.jpg" for each in held("again.picsense")["pictures"].values()
        )
    swaps = [{"word": "Sam", "changes": {"picture": name}}]
    story = tell(made_by_hand(kind="story", text="Sam sleeps.", swaps=swaps))
    assert not any(unit.own for unit in story.units)


@pytest.mark.parametrize(
    "name", ["../../out.jpg", "/out.jpg", "..\\..\\out.jpg", "..", "a\0" * 300]
)
def test_a_strangers_file_writes_only_in_the_cache(home, empty_cache, name):
    jpeg = encoded(Image.new("RGB", (8, 8), "blue"), "JPEG")
    path = made_by_hand(
        {"pictures/../../k.jpg": jpeg},
        pictures={"../../k": {"name": name}},
        versions=corrections({"own": "../../k"}),
    )
    before = set(home.iterdir())
    [card] = cards(path)
    assert Path(card.picture).resolve().parents[1] == empty_cache / "documents"
    assert (shown(card)[1], set(home.iterdir())) == ((0, 0, 1), before)


ONE_PICTURE = {"pictures": {"k": {"name": "a.jpg"}}}


@pytest.mark.parametrize(
    ("members", "fields", "message"),
    [
        ({}, {"format": 2}, "saved by a later picsense"),
        ({}, {"kind": "story"}, "holds a story. Give it to `picsense story`"),
        ({}, {"kind": "poem"}, "is damaged"),
        ({}, {"text": 7}, "is damaged"),
        ({}, {"versions": corrections({}, parts=[{}])}, "is damaged"),
        ({}, {"versions": corrections({"own": "k"})}, "one of its pictures is missing"),
        ({"document.json": "[" * 10**5}, {}, "is damaged"),
        ({"document.json": " " * (51 * 2**20)}, {}, "more than 50 MB of text"),
        (dict.fromkeys(map(str, range(5001)), ""), {}, "more than 5,000 pictures"),
        ({"pictures/k.jpg": "<svg/>"}, ONE_PICTURE, "a.jpg is not a JPEG"),
        ({"pictures/k.jpg": encoded(Image.new("L", (9, 1001)), "JPEG")}, ONE_PICTURE, "1000 pix"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_cannot_be_opened_says_why(members, fields, message):
    with pytest.raises(picsense.PicsenseError, match=f"theirs.picsense .*{message}"):
        cards(made_by_hand(members, **fields))


def test_the_command_line_saves_and_opens_one(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    Path("l.txt").write_text("red\nblue")
    saving = cli("illustrate", "l.txt", "mine", "-o", "l.picsense", "--grid", "1x2", *OPTIONS)
    assert saving.returncode == 0, saving.stderr
    answer = cli_json("illustrate", "l.picsense", "theirs", "-o", "b.obf", *OPTIONS)
    assert [Path(each["picture"]).name for each in answer["entries"]] == ["IMG_1.jpg"] * 2
    assert json.loads(Path("b.obf").read_text())["grid"]["columns"] == 2
    assert "holds a list" in cli_error("story", "l.picsense", "theirs", "-o", "s.html")

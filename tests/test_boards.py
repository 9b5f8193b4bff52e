"""The printable board, and Open Board Format in and out."""

import base64
import io
import json
import re
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from helpers import DATA, FLYING_BAT, WOODEN_BAT
from PIL import Image

import picsense
from picsense import Card, Entry, Sense
from picsense.documents import export
from picsense.documents.export.colours import colour_of
from picsense.documents.lists import read_vocabulary
from picsense.pictures.credit import Credit

CREDIT = Credit("CC BY-SA 4.0", "The makers", "https://example.org/set", "https://example.org/l")
VERB, NOUN = Sense("x:1", ("fly",), "to travel", "v"), Sense("x:2", ("iodine",), "an element")


def cards(count):
    entries = (Entry(f"parola {number}", lang="it") for number in range(count))
    return [Card(entry, str(WOODEN_BAT), credit=CREDIT) for entry in entries]


def unpacked(path):
    if path.suffix == ".obf":
        return {"board": json.loads(path.read_bytes())}
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}
    return {n: json.loads(v) if n.endswith((".obf", ".json")) else v for n, v in files.items()}


def picture_of(button, board, files):
    [image] = [image for image in board["images"] if image["id"] == button["image_id"]]
    if "path" in image:
        assert files["manifest.json"]["paths"]["images"][image["id"]] == image["path"]
    data = files[image["path"]] if "path" in image else base64.b64decode(image["data"][23:])
    assert Image.open(io.BytesIO(data)).size == (image["width"], image["height"])
    return image


def assert_nothing_lost(old, new):
    if isinstance(old, dict):
        for key, value in old.items():
            if key == "boards":  # The manifest's, by id.
                assert list(value.values()) == list(new[key].values())
            elif key == "private":
                assert new[key] is True
            elif (key, value) != ("image_id", ""):
                assert_nothing_lost(value, new.get(f"ext_picsense_former_{key}", new[key]))
    elif isinstance(old, list):
        for before, after in zip(old, new[: len(old)], strict=True):
            assert_nothing_lost(before, after)
    else:
        assert (type(old), old) == (type(new), new)


def fill(source, output):
    export.save([Card(entry, str(FLYING_BAT)) for entry in read_vocabulary(source)], output)
    return unpacked(output)


def boards_in(files):
    return {n: each for n, each in files.items() if isinstance(each, dict) and "buttons" in each}


def links_in(files):
    """Where each link leads by its id, as in CoughDrop; and each board that the manifest lists."""
    paths = {board["id"]: path for path, board in boards_in(files).items()}
    buttons = [button for path in sorted(boards_in(files)) for button in files[path]["buttons"]]
    links = [each["load_board"] for each in buttons if each.get("load_board")]
    ids = [link.get("id") or link.get("path") for link in links]
    listed = files.get("manifest.json", {}).get("paths", {}).get("boards", {})
    return [paths.get(each, each) for each in (*ids, *listed)]


def test_the_printable_board():
    page = export.FORMATS[".html"](cards(5), "<Mine>", grid="2x2").decode()
    assert page.count("base64,") == 1, "one picture, on five cards"
    assert (page.count("<figure"), page.count('class="sheet"')) == (5, 2)
    assert "&lt;Mine&gt;" in page
    assert '<html lang="it">' in page
    assert "The makers, CC BY-SA 4.0 (https://example.org/l), https://example.org/set" in page


def test_colours_by_part_of_speech():
    made = [Card(Entry("fly"), None, VERB), Card(Entry("fly", pos="Noun"), None, VERB)]
    made += [Card(Entry("I"), None, NOUN), Card(Entry("blorp"))]
    page = export.FORMATS[".html"](made, "title", colours=True).decode()
    key = dict(re.findall(r'<span style="background: (.+?);.*?>(\w+)', page))
    cells = re.findall(r'<figure(?: style="background: (.+?);)?', page)
    assert [key.get(cell) for cell in cells] == ["verb", "noun", "pronoun", None]
    assert "<figure style" not in export.FORMATS[".html"](made, "title").decode()


@pytest.mark.parametrize(
    ("lang", "colours"),
    [
        ("en", {"yes": "social", "why": "question", "not": "negation", "is": "verb"}),
        ("de", {"bitte": "social", "warum": "question", "nein": "negation", "kann": "verb"}),
        ("pt", {"no": "preposition", "não": "negation"}),
    ],
)
def test_colours_of_small_words(lang, colours):
    found = {word: colour_of(Card(Entry(word, lang=lang), None, NOUN)).name for word in colours}
    assert found == colours


def test_a_new_board(tmp_path):
    export.save([*cards(2), Card(Entry("?"))], tmp_path / "Casa.obf", grid=(2, 2))
    board = unpacked(tmp_path / "Casa.obf")["board"]
    assert (board["format"], board["name"], board["locale"]) == ("open-board-0.1", "Casa", "it")
    first, second, third = (button["id"] for button in board["buttons"])
    assert board["grid"] == {"rows": 2, "columns": 2, "order": [[first, second], [third, None]]}
    assert len(board["images"]) == 1
    assert picture_of(board["buttons"][1], board, {})["license"] == {
        "type": "CC BY-SA 4.0",
        "author_name": "The makers",
        "source_url": "https://example.org/set",
        "copyright_notice_url": "https://example.org/l",
    }


def test_a_package_links_its_boards(tmp_path):
    export.save(cards(7), tmp_path / "a.obz", grid="2x2")
    files = unpacked(tmp_path / "a.obz")
    labels, path = [], files["manifest.json"]["root"]
    for _ in range(3):
        *buttons, link = (board := files[path])["buttons"]
        assert files["manifest.json"]["paths"]["boards"][board["id"]] == path
        assert all(picture_of(button, board, files) for button in buttons)
        labels, path = labels + [button["label"] for button in buttons], link["load_board"]["path"]
    assert labels == [card.word for card in cards(7)]
    assert path == files["manifest.json"]["root"]
    with pytest.raises(picsense.PicsenseError, match=r"an \.obz"):
        export.save(cards(7), tmp_path / "a.obf", grid="2x2")
    with pytest.raises(picsense.PicsenseError, match=r"an \.obz"):
        fill(tmp_path / "a.obz", tmp_path / "b.obf")


@pytest.mark.parametrize("suffix", [".obf", ".obz"])
def test_only_buttons_that_lack_a_picture_get_one(tmp_path, suffix):
    buttons = [
        {"id": 1, "label": ":bat", "vocalization": "A bat!", "sound_id": "s", "ext_x": [1]},
        {"id": 2, "label": "has one", "image_id": 0},
        {"id": 3, "label": "lost its own", "image_id": "gone"},
        {"id": 4, "label": "f", "action": "+f"},
        {"id": 5},
    ]
    given = {"id": "b", "locale": "de_AT", "strings": {"de_AT": {":bat": "Fledermaus"}}}
    given |= {"buttons": buttons, "grid": {"rows": 1, "columns": 3, "order": [[3, None, 1]]}}
    given |= {"images": [{"id": 0, "url": "https://example.org/a.png"}], "sounds": [{"id": "s"}]}
    (tmp_path / "in.obf").write_text(json.dumps(given))
    first, second, *_ = read_vocabulary(tmp_path / "in.obf")
    assert first.word == "lost its own"
    assert replace(second, place="") == Entry("Fledermaus", "A bat!", lang="de")

    files = fill(tmp_path / "in.obf", tmp_path / f"out{suffix}")
    [board] = (each for each in files.values() if isinstance(each, dict) and "buttons" in each)
    assert_nothing_lost(given, board)
    new = board["buttons"]
    assert (new[1], *new[3:]) == (buttons[1], *buttons[3:])
    assert picture_of(new[0], board, files) == picture_of(new[2], board, files)


@pytest.mark.parametrize("suffix", [".obf", ".obz"])
def test_no_app_publishes_a_board(tmp_path, suffix):
    given = {"id": 1, "buttons": [{"id": 1, "label": "Mum"}]}
    given["ext_coughdrop_settings"] = {"private": False, "key": "al/home"}
    (tmp_path / "in.obf").write_text(json.dumps(given))
    [filled] = boards_in(fill(tmp_path / "in.obf", tmp_path / f"out{suffix}")).values()
    assert filled["ext_coughdrop_settings"]["key"] == "al/home"
    export.save(cards(7), new := tmp_path / f"new{suffix}", grid="2x2" if "z" in suffix else None)
    for board in (filled, *boards_in(unpacked(new)).values()):
        for app in ("coughdrop", "sweetsuite", "lingolinq"):
            assert board[f"ext_{app}_settings"]["private"] is True


def test_boards_that_differ_share_no_id(tmp_path):
    def ids(made):
        export.save(made, tmp_path / "a.obz", grid="2x2")
        files = unpacked(tmp_path / "a.obz")
        assert links_in(files)[:3] == [f"boards/{number}.obf" for number in (2, 3, 1)]
        return {board["id"] for board in boards_in(files).values()}

    corrected = [*cards(6), replace(cards(7)[-1], picture=str(FLYING_BAT))]
    first, other_picture, other_words = ids(cards(7)), ids(corrected), ids(cards(8))
    empty = ids([replace(card, picture=None) for card in cards(7)])
    files = fill(tmp_path / "a.obz", tmp_path / "b.obz")
    assert links_in(files) == links_in(unpacked(tmp_path / "a.obz"))
    filled = {board["id"] for board in boards_in(files).values()}
    assert len(first | other_picture | other_words | empty | filled) == 15
    assert ids(cards(7)) == first


@pytest.mark.parametrize(("count", "fits"), [(20, True), (200, True), (900, False)])
@pytest.mark.parametrize("suffix", [".obf", ".obz"])
def test_pictures_are_as_large_as_cboard_has_room_for(tmp_path, caplog, suffix, count, fits):
    noise = np.random.default_rng(0).integers(0, 256, (60, 60, 3), np.uint8)
    Image.fromarray(noise).resize((400, 400)).save(photo := tmp_path / "photo.png")
    made = [replace(card, picture=str(photo)) for card in cards(count)]
    export.save(made, output := tmp_path / f"a{suffix}")
    tiles, widths = [], set()
    for board in boards_in(files := unpacked(output)).values():
        for button in (each for each in board["buttons"] if "image_id" in each):
            widths.add((image := picture_of(button, board, files))["width"])
            data = image.get("data") or base64.b64encode(files[image["path"]]).decode()
            tiles.append(button | {"image": data})
    assert (len(json.dumps(tiles)) <= 4 * 2**20) == fits
    assert ("Cboard refuses" in caplog.text) != fits
    assert widths == {160 if count == 200 else 400}


def test_commands_and_endings_take_only_the_users_own_picture(tmp_path):
    commands = [{"action": ":backspace"}, {"action": "+s"}, {"actions": ["+s", ":space"]}]
    commands += [{"vocalization": ":clear"}, {"label": "-ing"}, {"load_board": {"id": "top"}}]
    words = [{"action": None}, {"load_board": {"id": "food"}}, {"label": "-1"}]
    buttons = [{"id": n, "label": "Back"} | each for n, each in enumerate(commands + words)]
    (tmp_path / "in.obf").write_text(json.dumps({"id": "top", "buttons": buttons}))
    filled = fill(tmp_path / "in.obf", tmp_path / "out.obf")["board"]["buttons"]
    assert ["image_id" in each for each in filled] == [False] * 6 + [True] * 3

    entry = replace(read_vocabulary(tmp_path / "in.obf")[0], picture=str(FLYING_BAT))
    export.save([Card(entry, entry.picture)], tmp_path / "out.obf")
    assert "image_id" in unpacked(tmp_path / "out.obf")["board"]["buttons"][0]


def test_no_picture_is_looked_for_for_a_command(tmp_path, folder, ranker):
    buttons = [{"id": 1, "label": "baseball bat"}]
    buttons += [{"id": 2, "label": "baseball bat", "action": ":speak"}]
    (tmp_path / "in.obf").write_text(json.dumps({"buttons": buttons}))
    word, command = picsense.illustrate(tmp_path / "in.obf", folder)
    assert word.name == "wooden-bat.png"
    assert (command.picture, command.notes) == (None, [])


@pytest.mark.parametrize("member", ["a.obf", "manifest.json"])
@pytest.mark.parametrize("depth", [90, 600])
def test_deep_nesting_is_kept_or_refused(tmp_path, member, depth):
    files = {"a.obf": {"buttons": [{"id": 1, "label": "bat"}]}, "manifest.json": {"root": "a.obf"}}
    files[member]["ext_x"] = json.loads('[{"a":' * (depth // 2) + "0" + "}]" * (depth // 2))
    with zipfile.ZipFile(tmp_path / "in.obz", "w") as archive:
        for name, value in files.items():
            archive.writestr(name, json.dumps(value))
    if depth == 90:
        assert_nothing_lost(files, fill(tmp_path / "in.obz", tmp_path / "out.obz"))
    else:
        with pytest.raises(picsense.InputError, match="nested more than 100 deep"):
            fill(tmp_path / "in.obz", tmp_path / "out.obz")


@pytest.mark.parametrize(
    "content",
    [
        "",
        "[]",
        "{}",
        '{"buttons": [], "sounds": [7]}',
        '{"buttons": [7]}',
        '{"buttons": [], "images": 7}',
        "[" * 100_000,
    ],
    ids=lambda content: content[:30],
)
def test_a_malformed_board_is_an_error(tmp_path, content):
    (tmp_path / "in.obf").write_text(content)
    with pytest.raises(picsense.PicsenseError, match="Open Board Format"):
        read_vocabulary(tmp_path / "in.obf")


@pytest.mark.parametrize("design", [{"grid": "4"}, {"grid": (0, 2)}, {"front": "x"}, {"size": 1}])
def test_a_wrong_option_is_an_error(tmp_path, design):
    with pytest.raises(picsense.PicsenseError, match=r"grid|front"):
        export.save(cards(1), tmp_path / "a.html", **design)


@pytest.mark.data
def test_every_real_board_comes_back_whole(tmp_path):
    sources = sorted((DATA / "boards").glob("*/*.ob[fz]"))
    assert len(sources) == 8
    for source in sources:
        output = tmp_path / source.name
        assert_nothing_lost(unpacked(source), files := fill(source, output))
        assert links_in(files) == links_in(unpacked(source))
        before, after = read_vocabulary(source), read_vocabulary(output)
        assert all(entry.button.has_picture or entry.button.is_command for entry in after)
        for old, new in zip(before, after, strict=True):
            assert not old.button.has_picture or old.button.fields == new.button.fields

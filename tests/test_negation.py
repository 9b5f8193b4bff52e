"""What a story or a list denies is crossed out, in every output."""

import base64
import csv
import io
import json
import re
import zipfile

import httpx
import pytest
from helpers import serving
from PIL import Image

import picsense
from picsense.errors import InputError
from picsense.library import export, stories

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def library(ranker, tmp_path_factory):
    folder = tmp_path_factory.mktemp("acts")
    for shade, name in enumerate(["run", "kick", "thirsty", "rennen", "no smoking"]):
        Image.new("RGB", (200, 150), (0, 160, shade)).save(folder / f"{name}.png")
    return picsense.Library(folder, ranker)


def denied(story):
    return " ".join(unit.text.strip(",.!") for unit in story.units if unit.negated)


def is_crossed(jpeg):
    red, green, _ = (image := Image.open(io.BytesIO(jpeg))).getpixel(
        (image.width // 2, image.height // 2)
    )
    return red > 180 and green < 60


def inline(content):
    found = re.findall(rb"data:image/jpeg;base64,([\w+/=]+)", content)
    return [base64.b64decode(each) for each in found]


def edit(table, column, changes):
    """Sets `negated` in the rows that have these cells in `column`. Returns the cells before."""
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    before = {row[column]: row["negated"] for row in rows if row["negated"]}
    with table.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(r | {"negated": changes.get(r[column], r["negated"])} for r in rows)
    return before


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("en", "I do not bite. No biting. I never run. Don't touch.", "bite biting run touch"),
        ("en", "I can't eat sweets. I am not scared. We have no sweets.", "eat scared sweets"),
        ("en", "I do not kick, shout or run, but I sing.", "kick shout run"),
        ("en", "I will stop kicking. I stop the car. I stop to look.", "kicking"),
        ("en", "Don't run, walk. Don't run or you will fall. No, I sing.", "run run"),
        ("en", "I never cross without looking. I will not stop trying.", "cross stop"),
        ("en", "It is not okay to hit. She not only sings.", "okay hit"),
        ("en", "It is not okay to hit, kick or pinch my friends.", "okay hit kick pinch"),
        ("en", "I must not throw food or spit. I don't eat meat or fish.", "throw spit eat"),
        ("en", "Hitting, kicking and biting are not okay.", "Hitting kicking biting okay"),
        ("en", "It is wrong to steal or lie. It is not wrong to cry.", "steal lie wrong"),
        ("en", "I should not run from Dad or hide in the shop.", "run hide"),
        ("en", "Dogs are not allowed to bark. I never, ever run.", "allowed bark run"),
        ("de", "Es ist verboten, Steine zu werfen oder zu spucken.", "werfen spucken"),
        ("es", "No está bien pegar, morder ni empujar.", "bien pegar morder empujar"),
        ("fr", "Je ne dois pas jeter la nourriture ni cracher.", "jeter cracher"),
        ("de", "Ich haue meine Schwester nicht. Ich habe keine Milch.", "haue Milch"),
        ("de", "Ich trete, beiße oder schlage nicht.", "trete beiße schlage"),
        ("es", "No pego ni muerdo. El pez nada. Dejo de gritar.", "pego muerdo gritar"),
        ("fr", "Je n'écoute pas. Elle ne mange que du pain. Je fais un pas.", "n'écoute"),
        ("it", "Non devo correre o saltare.", "correre saltare"),
        ("pt", "Não grito. Eu brinco no parque.", "grito"),
        ("nl", "Ik sla mijn vrienden niet.", "sla"),
    ],
)
def test_what_a_story_denies(library, lang, text, words):
    assert denied(picsense.story(text, library, lang=lang)) == words


def test_the_page_crosses_out_only_the_denied_occurrence(library, tmp_path):
    story = picsense.story("I run. I do not run. I do not whisper.", library)
    stories.save(story, page := tmp_path / "story.html")
    assert [*map(is_crossed, inline(page.read_bytes()))] == [False, True, True]
    assert [u["negated"] for u in story.to_dict()["sentences"][1]["units"]] == [0, 0, 0, 1]


def test_an_entry_gets_the_act_crossed_out_or_a_picture_of_the_denial(library):
    entries = ["no running", "not thirsty", {"word": "nicht rennen", "lang": "de"}]
    cards = picsense.illustrate([*entries, "no smoking", "run", ("run", "I never run")], library)
    assert [(card.name, card.to_dict()["negated"]) for card in cards] == [
        *(("run.png", True), ("thirsty.png", True), ("rennen.png", True)),
        *(("no smoking.png", False), ("run.png", False), ("run.png", False)),
    ]
    [unit] = picsense.story("No smoking.", library).units
    assert (unit.name, unit.negated) == ("no smoking.png", False)


@pytest.mark.parametrize("suffix", [".html", ".obf", ".obz", ".apkg"])
def test_the_cross_is_in_the_picture_itself(library, tmp_path, suffix):
    export.save(
        picsense.illustrate(["run", "no running"], library), path := tmp_path / f"a{suffix}"
    )
    jpegs = inline(path.read_bytes())
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            jpegs = [d for d in map(archive.read, archive.namelist()) if d.startswith(b"\xff\xd8")]
    assert [*map(is_crossed, jpegs)] == [False, True]


def test_a_mark_in_a_storys_table_is_set_cleared_and_kept(library, tmp_path):
    table, saved, text = tmp_path / "s.csv", tmp_path / "s.picsense", "I do not run. I kick."
    stories.save(picsense.story(text, library), table)
    assert edit(table, "text", {"run.": "", "kick.": "X"}) == {"run.": "yes"}
    for _ in range(2):
        story = picsense.story(f"I never bite. {text}", library, corrections=table)
        stories.save(story, table)
    assert edit(table, "text", {}) == {"bite.": "yes", "run.": "no", "kick.": "yes"}
    assert not list(tmp_path.glob("s.1.*"))
    stories.save(story, saved)
    for told in (story, picsense.story(table, library), picsense.story(saved, library)):
        assert denied(told) == "bite kick"
        assert [unit.name for unit in told.units if unit.picture] == ["run.png", "kick.png"]
    assert [
        each.changes for each in picsense.story("Hi.", library, corrections=table).unplaced
    ] == [
        {"negated": "no"},
        {"negated": "yes"},
    ]
    edit(table, "text", {"kick.": "perhaps"})
    with pytest.raises(InputError, match=r"line 10: negated is yes or no, not “perhaps”"):
        picsense.story(table, library)


def test_a_mark_in_a_lists_table_is_set_cleared_and_kept(library, tmp_path):
    table, saved = tmp_path / "l.csv", tmp_path / "l.picsense"
    words = ["no running", "kick", "not thirsty"]
    export.save(picsense.illustrate(words, library), table)
    before = edit(table, "word", {"no running": "", "kick": "ja"})
    assert before == {"no running": "yes", "not thirsty": "yes"}
    for _ in range(2):
        export.save(cards := picsense.illustrate(words, library, corrections=table), table)
    assert not list(tmp_path.glob("l.1.*"))
    export.save(cards, saved)
    for made in (cards, picsense.illustrate(table, library), picsense.illustrate(saved, library)):
        assert [card.negated for card in made] == [False, True, True]
        assert [card.entry.negated for card in made] == ["no", "yes", ""]


def test_a_language_with_no_data_is_named_once(library, caplog):
    story = picsense.story("Jag springer inte. Jag sparkar inte.", library, lang="sv")
    assert not denied(story)
    assert len(story.notes) == caplog.text.count("how Swedish says “not”") == 1


def test_the_api_gives_and_takes_the_mark(library):
    with serving(library.folder) as address, httpx.Client(base_url=address, timeout=60) as client:
        told = client.post("/api/units", json={"sentences": [{"text": "I never run."}]}).json()
        units = told["sentences"][0]["units"]
        assert [unit["negated"] for unit in units] == [False, False, True]

        reviewed = [unit | {"chosen": False, "found": None} for unit in units]
        sentences = json.dumps([{"text": "I never run.", "paragraph": 0, "units": reviewed}])
        page = client.post("/api/strips", data={"format": "html"}, files={"sentences": sentences})
        assert [*map(is_crossed, inline(page.content))] == [True]

        entries = [{"word": "no running"}, {"word": "no running", "negated": "no"}]
        cards = client.post("/api/cards", json={"entries": entries}).json()["cards"]
        assert [(each["negated"], each["marked"]) for each in cards] == [(1, 0), (0, 1)]

        mark = Image.open(io.BytesIO(client.get("/api/cross", params={"size": 400}).content))
        assert (mark.getpixel((200, 200)), mark.getpixel((200, 20))[3]) == ((214, 0, 0, 255), 0)

        german = client.post("/api/sentences", json={"text": "Die Katze trinkt die Milch."})
        assert "looks German, but was read as English" in german.json()["notes"][0]

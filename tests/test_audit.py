"""`audit`, on the miniature wordnet and an encoder that knows a few things by their colours."""

import csv
import io
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    COMPUTER_MOUSE,
    DATA,
    FIELD_MOUSE,
    FLYING_BAT,
    WOODEN_BAT,
    Fixed,
    cli_error,
    cli_json,
)
from PIL import Image

import picsense
from picsense import PicsenseError
from picsense.cli import auditing
from picsense.lexicon import open_lexicon
from picsense.matching.rivals import Rivals, kinds_among
from picsense.matching.terms import Query
from picsense.matching.weights import START, Logistic
from picsense.support.vectors import unit

# A thing, and the words that the encoder takes for it.
THINGS = {
    "dog": "dog dogs perro animal animals",
    "cat": "cat cats katze animal animals",
    "horse": "horse animal animals",
    "apple": "apple apples",
    "wader": "crane wading",
    "hoist": "crane lifts",
    "ice": "ice",
    "train": "train",
    "wug": "wug",
    "turkey": "turkey",
    "goose": "goose",
}
DOG, BIRD, MACHINE = "wn30:02084071-n", "wn30:02012849-n", "wn30:03126707-n"


class Knowing(picsense.Encoder):
    name, logit_scale = "knowing", 30.0

    def embed_pictures(self, pictures):
        return np.eye(len(THINGS) + 1)[[picture.getpixel((0, 0))[0] for picture in pictures]]

    def embed_texts(self, texts):
        """A description goes by its gloss, where that tells a word's senses apart."""
        rows = []
        for words in (set(text.replace(",", " ").split()) for text in texts):
            if words & {"wading", "lifts"}:
                words -= {"crane"}
            if len(words) > 4:
                words -= {"animal"}
            rows.append([*(bool(words & {*cues.split()}) for cues in THINGS.values()), 1e-3])
        return np.array(rows, float)


@pytest.fixture
def ranker_of_colours():
    lexicon, encoder = open_lexicon("wn30"), Knowing()
    names = ["dog", "cat", "horse", "apple", "bird", "device"]
    kinds = kinds_among([lexicon.senses(name)[0] for name in names], lexicon)
    rivals = Rivals(names, kinds, unit(encoder.embed_texts(names)))
    weights = picsense.Weights(START | {"word: rivals": -0.5}, Logistic(1, -8), rivals=rivals)
    return picsense.Ranker(model=encoder, text_model=Fixed(), weights=weights, cache=False)


@pytest.fixture
def filed(tmp_path, ranker_of_colours):
    """Makes folders of things, and opens them. Equal things are identical files."""

    def make(folders, root="data", **options):
        for folder, things in folders.items():
            (tmp_path / root / folder).mkdir(parents=True, exist_ok=True)
            for number, thing in enumerate(things.split()):
                picture = Image.new("RGB", (2, 2), (list(THINGS).index(thing), 0, 0))
                picture.save(tmp_path / root / folder / f"{number}.png")
        return picsense.Library(tmp_path / root, ranker_of_colours, **options)

    return make


def within(result, each):
    return Path(each.path).relative_to(result.root).as_posix()


def strays(result):
    return {within(result, stray): str(stray) for stray in result.strays}


def senses(result):
    return {within(result, each): each.sense and each.sense.id for each in result.folders}


def test_a_stray_looks_like_a_class_a_sense_or_an_everyday_thing(filed):
    folders = {
        "crane": "hoist hoist hoist wader",
        "dog": "dog dog dog apple ice",
        "ice_cream": "ice",
    }
    result = picsense.audit(filed(folders))
    assert strays(result) == {
        "crane/3.png": "filed as crane (device), looks like crane (bird)",
        "dog/3.png": "filed as dog, looks like apple",
        "dog/4.png": "filed as dog, looks like ice cream",
    }
    assert [(each.pictures, each.strays) for each in result.folders] == [(4, 1), (5, 2), (1, 0)]
    matches = [stray.match for stray in result.strays]
    assert matches == sorted(matches)
    assert matches[0] < matches[-1] < 0.05


@pytest.mark.parametrize(
    ("most", "odd", "sense"), [("wader", "hoist", BIRD), ("hoist", "wader", MACHINE)]
)
def test_most_of_the_pictures_settle_the_sense(filed, most, odd, sense):
    result = picsense.audit(filed({"crane": f"{odd} {most} {most}"}))
    assert (senses(result), list(strays(result))) == ({"crane": sense}, ["crane/0.png"])


@pytest.mark.parametrize(
    "name",
    [
        "n03126707",
        "n03126707-Derrick",
        "wn30:03126707-n",
        "wn30_03126707-n",
        "03126707-n",
        "crane.n.01",
        "crane a machine that lifts (wn30-03126707-n)",
    ],
)
def test_an_id_settles_the_sense_whatever_the_pictures(filed, name):
    result = picsense.audit(filed({name: "hoist wader wader"}))
    assert (senses(result), len(result.strays)) == ({name: MACHINE}, 2)


@pytest.mark.parametrize(
    ("name", "thing", "lang", "sense"),
    [
        *((name, "dog", "en", DOG) for name in ("Dogs", "001.dog", "7 - dog", "12_dog", "dog-101")),
        ("dog (pet)", "dog", "en", DOG),
        ("dog, Canis familiaris", "dog", "en", DOG),
        *((name, "ice", "en", "wn30:07614500-n") for name in ("Ice_Creams", "IceCream")),
        ("die Katze", "cat", "de", "wn30:02121620-n"),
        ("el_perro", "dog", "Spanish", DOG),
        ("wug", "wug", "en", None),
    ],
)
def test_names_as_data_sets_write_them(filed, name, thing, lang, sense):
    result = picsense.audit(filed({name: f"{thing} {thing} apple"}), lang=lang)
    assert (senses(result), list(strays(result))) == ({name: sense}, [f"{name}/2.png"])


@pytest.mark.parametrize(
    ("folders", "classes", "astray"),
    [
        ({"train/dog": "dog cat", "val2017/dog": "dog"}, "train/dog val2017/dog", "train/dog/1"),
        ({"dog/train": "dog dog", "dog/test": "cat"}, "dog", "dog/test/0"),
        ({"train/dog/images": "dog dog cat"}, "train/dog", "train/dog/images/2"),
        ({"dog/2023/01": "dog dog", "dog/outdoors": "cat"}, "dog", "dog/outdoors/0"),
        ({"animals/dog": "dog dog cat"}, "animals/dog", "animals/dog/2"),
        ({"animals/dog": "cat", "animals/cat": "cat"}, "animals/cat animals/dog", "animals/dog/0"),
        ({"train": "train train dog", "dog": "dog"}, "dog train", "train/2"),
        ({"train/train": "train train dog"}, "train/train", "train/train/2"),
        # One sense for all the splits, but not for namesakes that are filed apart.
        (
            {"train/crane": "hoist hoist", "val/crane": "wader"},
            "train/crane val/crane",
            "val/crane/0",
        ),
        ({"a/crane": "hoist hoist", "b/crane": "wader"}, "a/crane b/crane", ""),
        ({"animal": "dog cat", "dog": "dog", "dogs": "dog"}, "animal dog dogs", ""),
    ],
)
def test_splits_and_nested_folders(filed, folders, classes, astray):
    result = picsense.audit(filed(folders))
    assert (list(senses(result)), result.skipped) == (classes.split(), [])
    assert list(strays(result)) == [f"{name}.png" for name in astray.split()]


def test_the_root_may_be_the_one_class(filed):
    result = picsense.audit(filed({"": "dog dog cat"}, "dog"))
    assert (senses(result), list(strays(result))) == ({".": DOG}, ["2.png"])


def test_what_is_not_judged_is_named(filed):
    library = filed({"dog": "dog", "": "cat", "test": "cat", "7": "cat", "n99999999": "cat"})
    (library.folder / "dog" / "broken.jpg").write_text("x")
    result = picsense.audit(library)
    reasons = {within(result, each): each.reason for each in result.skipped}
    assert set(reasons) == {"0.png", "test/0.png", "7/0.png", "n99999999/0.png", "dog/broken.jpg"}
    assert "no sense 'n99999999'" in reasons["n99999999/0.png"]
    assert (list(senses(result)), result.strays) == (["dog"], [])


def test_a_folder_that_is_wholly_wrong_is_pointed_out(filed, caplog):
    assert len(picsense.audit(filed({"dog": "cat cat", "apple": "apple"})).strays) == 2
    assert f"{os.sep}dog. Check --lang" in caplog.text


def test_a_name_that_scores_low_on_all_its_pictures_is_allowed_for(filed):
    """Here a picture's red says how clearly it shows a dog: not at all, faintly, or well."""

    class Faint(Knowing):
        def embed_pictures(self, pictures):
            dogs = np.array([0.17, 0.27, 0.6])[[p.getpixel((0, 0))[0] for p in pictures]]
            rows = np.zeros((len(dogs), len(THINGS) + 1))
            rows[:, 0], rows[:, -2] = dogs, np.sqrt(1 - dogs**2)
            return rows

    library = filed({"faint/dog": "cat cat dog", "clear/dog": "horse horse dog"})
    result = picsense.audit(picsense.Library(library.folder, library.ranker.using(model=Faint())))
    assert list(strays(result)) == ["clear/dog/2.png"]


def test_file_names_never_count(filed):
    library = filed({"dog": "dog dog cat"})
    for old, new in (("0", "cat"), ("2", "dog")):
        (library.folder / "dog" / f"{old}.png").rename(library.folder / "dog" / f"{new}.png")
    assert list(strays(picsense.audit(library))) == ["dog/dog.png"]


def test_errors_name_the_cause(filed, tmp_path):
    with pytest.raises(PicsenseError, match="no folder that is named for a class"):
        picsense.audit(filed({"": "dog", "001": "cat"}))
    with pytest.raises(PicsenseError, match="not calibrated"):
        picsense.audit(tmp_path, model=Fixed())
    with pytest.raises(PicsenseError, match="not a list"):
        picsense.audit([tmp_path])
    assert "same file" in cli_error("audit", tmp_path, "--html", "out", "--csv", "./out")
    assert "is a picture" in cli_error("audit", tmp_path, "--csv", tmp_path / "data" / "0.png")


def test_no_picture_meets_the_rivals_more_than_twice(filed, monkeypatch):
    names = ["dog", "cat", "horse", "apple", "turkey", "goose"]
    library = filed({name: f"{name} " * 9 + names[n - 1] for n, name in enumerate(names)})
    met, terms = [], Query.terms
    monkeypatch.setattr(Query, "terms", lambda self, x: met.append(len(x)) or terms(self, x))
    assert len(picsense.audit(library).strays) == 6
    assert sum(met) == 60 + 6


def test_the_outputs_keep_names_as_text_and_nothing_is_changed(
    filed, tmp_path, monkeypatch, capsys
):
    library = filed({"dog": "dog dog cat", "private": "cat"}, "=data")
    (library.folder / "dog" / "2.png").rename(library.folder / "dog" / "<i>\x1b.png")
    before = {path: path.stat().st_mtime_ns for path in library.folder.rglob("*")}
    monkeypatch.chdir(tmp_path)
    auditing.audit(library.ranker, "=data", Path("a.html"), Path("a.csv"), exclude=["private"])
    assert {path: path.stat().st_mtime_ns for path in library.folder.rglob("*")} == before

    *_, summary, _, row = capsys.readouterr().out.splitlines()
    assert summary == "Strays: 1 of 3 pictures in 1 folder."
    assert row.split("\t")[1:] == [r"=data/dog/<i>\x1b.png", "filed as dog, looks like cat"]
    [row] = csv.DictReader(io.StringIO(Path("a.csv").read_text("utf-8-sig")))
    assert (row["path"], row["looks_like"]) == ("'=data/dog/<i>\x1b.png", "cat")
    assert row["filed_as_sense"] == DOG
    page = Path("a.html").read_text()
    assert (page.count("data:image/jpeg"), "<i>" in page, "&lt;i&gt;" in page) == (1, False, True)
    assert str(tmp_path) not in page


@pytest.mark.real
def test_with_the_real_model(tmp_path):
    for name, most, odd in [
        ("bats", WOODEN_BAT, FLYING_BAT),
        ("mouse", COMPUTER_MOUSE, FIELD_MOUSE),
    ]:
        (home := tmp_path / name).mkdir()
        shutil.copy(odd, home)
        for turn in range(3):
            Image.open(most).rotate(9 * turn, fillcolor="white").save(home / f"{turn}.png")
    result = cli_json("audit", tmp_path)
    (bats, mouse), strays = result["folders"], result["strays"]
    assert "electronic" in mouse["sense"]["gloss"], "though the rodent is by far the commoner sense"
    [stray] = [each for each in strays if Path(each["path"]).parent == Path(bats["path"])]
    assert (Path(stray["path"]).name, stray["filed_as"]) == (FLYING_BAT.name, bats["sense"])
    assert stray["names"] in (["bats (club)", "bats (mammal)"], ["bats", "flying fox"])
    assert (stray["match"] < 0.05, result["skipped"]) == (True, [])


@pytest.mark.data
def test_photos(tmp_path):
    labels = (DATA / "objects" / "labels.tsv").read_text().splitlines()[1:31]
    rows, planted = [line.split("\t") for line in labels], set()
    for number, (picture, _, name) in enumerate(rows):
        (folder := tmp_path / "train" / name / "images").mkdir(parents=True, exist_ok=True)
        shutil.copy(DATA / "objects" / "photos" / picture, folder)
        if number % 5 == 0:
            planted.add(shutil.copy(DATA / "objects" / "photos" / rows[number - 12][0], folder))
    result = picsense.audit(tmp_path)
    assert {Path(folder.path).name for folder in result.folders} == {name for *_, name in rows}
    assert {stray.path for stray in result.strays[:6]} == planted
    assert len(result.strays) <= 8

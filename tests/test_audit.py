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
from picsense.matching.careful import SecondLook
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


def test_a_picture_meets_the_rivals_again_only_for_a_close_call(filed, monkeypatch):
    names = ["dog", "cat", "horse", "apple", "turkey", "goose"]
    met, terms = [], Query.terms
    monkeypatch.setattr(Query, "terms", lambda q, x, *t: met.append(len(x)) or terms(q, x, *t))
    counts = []
    for good in (63, 127):  # The layout is told from as many pictures both times.
        folders = {name: f"{name} " * good + names[n - 1] for n, name in enumerate(names)}
        assert len(picsense.audit(filed(folders, str(good))).strays) == 6
        counts.append(sum(met) - sum(counts))
    assert counts[1] - counts[0] == 6 * 64


def suggestions(result):
    return {within(result, stray): stray.suggested for stray in result.strays}


def test_a_suggestion_is_one_of_the_sets_own_labels_or_none(filed):
    folders = {"01_Dogs": "dog dog dog cat apple hoist", "train/Cats": "cat", "b/crane": "wader"}
    result = picsense.audit(filed(folders | {"m/crane": "hoist"}))
    assert suggestions(result) == {
        "01_Dogs/3.png": "Cats",
        "01_Dogs/4.png": None,
        "01_Dogs/5.png": "m/crane",
    }
    assert {stray["label"] for stray in result.to_dict()["strays"]} == {"01_Dogs"}


@pytest.mark.parametrize("name", ["not_dog", "non-dog", "NoDog", "without dog", "1_not_dog"])
def test_a_negated_class_holds_anything_else(filed, name):
    result = picsense.audit(filed({"dog": "dog dog apple", name: "cat horse apple dog"}))
    assert suggestions(result) == {"dog/2.png": name, f"{name}/3.png": "dog"}
    [stray] = [each for each in result.strays if each.label == name]
    assert stray.looks_like.id == DOG


def test_a_negated_class_needs_no_opposite(filed):
    result = picsense.audit(filed({"not_dog": "cat horse dog"}))
    assert suggestions(result) == {"not_dog/2.png": None}


class Varied(Knowing):
    """A picture's green tells it from the others of its thing."""

    def embed_pictures(self, pictures):
        rows = super().embed_pictures(pictures)
        rows[:, -1] = [picture.getpixel((0, 0))[1] / 1000 for picture in pictures]
        return rows


def test_private_labels_are_judged_by_their_other_pictures(tmp_path, ranker_of_colours, caplog):
    for folder, things in {"xq": "dog " * 6 + "cat", "zv": "cat " * 6}.items():
        (tmp_path / folder).mkdir()
        for n, thing in enumerate(things.split()):
            colour = (list(THINGS).index(thing), n, 0)
            Image.new("RGB", (2, 2), colour).save(tmp_path / folder / f"{n}.png")
    for copy in range(20):  # Copies of the stray are no evidence for it.
        shutil.copy(tmp_path / "xq" / "6.png", tmp_path / "xq" / f"copy{copy}.png")
    result = picsense.audit(picsense.Library(tmp_path, ranker_of_colours.using(model=Varied())))
    wrong = ["6", *(f"copy{copy}" for copy in range(20))]
    assert suggestions(result) == {f"xq/{name}.png": "zv" for name in wrong}
    assert "xq, zv says nothing" in caplog.text


def renamed(library, names):
    for path, name in zip(sorted(library.folder.rglob("*.png")), names.split(), strict=True):
        path.rename(path.with_name(f"{name}.png"))
    return library


@pytest.mark.parametrize("folder", ["images", "", "train", "animals"])
def test_labels_in_file_names(filed, folder):
    library = filed({folder: "dog dog cat cat cat horse"})
    result = picsense.audit(renamed(library, "dog_1 dog_2 dog_30 Cat.0 Cat.1 cover"))
    assert [(Path(s.path).stem, s.label, s.suggested) for s in result.strays] == [
        ("dog_30", "dog", "Cat")
    ]
    assert [(each.label, each.pictures) for each in result.folders] == [("Cat", 2), ("dog", 3)]
    assert [Path(each.path).stem for each in result.skipped] == ["cover"]


@pytest.mark.parametrize("names", ["IMG_1 IMG_2 DSC_1 DSC_2", "dog_a1 dog_b1 dog_c1 cat_a1"])
def test_a_cameras_names_and_titles_are_no_labels(filed, names):
    library = renamed(filed({"dog": "dog dog dog cat"}), names)
    assert list(strays(picsense.audit(library))) == [f"dog/{names.split()[-1]}.png"]


@pytest.mark.parametrize(
    ("folders", "annotation", "reason"),
    [
        ("images/train images/val", "labels/train/0.txt", "YOLO's layout"),
        ("train/images valid/images plots", "train/labels/0.txt", "YOLO's layout"),
        ("train2017 val2017", "annotations/instances_val2017.json", "COCO's layout"),
        ("images", "images/_annotations.coco.json", "COCO's layout"),
        ("images", "notes.md", "no classes: most of its pictures don't show “images”"),
    ],
)
def test_a_layout_with_no_classes_is_refused(filed, folders, annotation, reason):
    library = filed(dict.fromkeys(folders.split(), "dog cat apple") | {"plots": ""})
    (library.folder / annotation).parent.mkdir(parents=True, exist_ok=True)
    (library.folder / annotation).write_text("0 0.5 0.5 1 1")
    with pytest.raises(PicsenseError, match=reason):
        picsense.audit(library)


@pytest.fixture
def listed(filed, ranker_of_colours):
    """Audits a table beside `images/`, whose 0 to 4 are two dogs, two cats and an apple."""
    folder = filed({"images": "dog dog cat cat apple"}).folder

    def run(content, **options):
        (folder / "labels.csv").write_text(content)
        settings = {"model": Knowing(), "text_model": Fixed(), "cache": False}
        weights = ranker_of_colours.options.weights
        return picsense.audit(folder / "labels.csv", weights=weights, **settings, **options)

    return run


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("file,label", "images/{0}.png,{1}"),
        ("", "images\\{0}.png;{1}"),
        ("", "{1}\t{0}.png"),
        ("id,breed", "{0},{1}"),
        ("Image,Animal", "{0}.png,{1}"),
        (",label,class_name,filepath,split", "{0},7,{1},./images/{0}.png,train"),
    ],
)
def test_labels_from_a_table(listed, header, row):
    labels = ["Dogs", "Dogs", "Dogs", "cat"]
    result = listed("\n".join([header, *(row.format(*each) for each in enumerate(labels))]))
    assert (suggestions(result), result.skipped) == ({"images/2.png": "cat"}, [])
    assert [(each.label, each.pictures) for each in result.folders] == [("Dogs", 3), ("cat", 1)]
    assert result.summary == "Strays: 1 of 4 pictures in 2 classes."


def test_a_tables_useless_rows_are_named(listed):
    result = listed("file,label\ngone.png,dog\n0.png,dog\n1.png,\n4.png,dog", exclude="4.png")
    assert {within(result, each): each.reason for each in result.skipped} == {
        "gone.png": "no one file has that name",
        "images/1.png": "its row has no label",
    }
    assert result.strays == []


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "names no picture"),
        ("word,label\nbat,dog", "names no picture"),
        ("file\n0.png", "no column of labels"),
        ("file,dog,cat\n0.png,1,0", "several columns"),
    ],
)
def test_a_table_that_gives_no_labels_is_refused(listed, content, reason):
    with pytest.raises(PicsenseError, match=reason):
        listed(content)


def test_identical_pictures_in_two_splits_or_classes_are_named(filed, listed):
    folders = {"train/dog": "dog", "val/dog": "dog", "val/cat": "cat cat", "val/train": "train"}
    result = picsense.audit(filed(folders | {"val/apple": "apple train"}, "split"))
    assert {str(each): len(each.paths) for each in result.duplicates} == {
        "in train and val": 2,
        "labelled apple and train": 2,
    }
    [copies] = listed("file,label,split\n0.png,dog,a\n1.png,dog,b\n2.png,cat,a").duplicates
    assert ([Path(path).name for path in copies.paths], copies.splits) == (
        ["0.png", "1.png"],
        ["a", "b"],
    )


def test_a_careful_look_goes_to_the_suspects_and_can_clear_one(filed, monkeypatch):
    library, seen = filed({"dog": "dog dog dog apple ice"}), set()

    def large_encoder(self, candidates, places):
        """It sees a dog in the apple, and agrees with the first look about the rest."""
        names = [Path(candidates.picture(place).name).name for place in places]
        seen.update(names)
        return np.array([50.0 if name == "3.png" else -20.0 for name in names])

    monkeypatch.setattr(SecondLook, "log_odds", large_encoder)
    assert sorted(strays(picsense.audit(library))) == ["dog/3.png", "dog/4.png"]
    careful = picsense.Library(library.folder, library.ranker.using(careful=True))
    assert (list(strays(picsense.audit(careful))), seen) == (["dog/4.png"], {"3.png", "4.png"})


def test_the_table_can_list_every_picture(filed, tmp_path):
    library, output = filed({"dog": "dog cat dog", "cat": "cat"}), tmp_path / "all.csv"
    auditing.audit(library.ranker, str(library.folder), csv=output, every=True)
    rows = list(csv.DictReader(io.StringIO(output.read_text("utf-8-sig"))))
    assert [(row["stray"], row["suggested"]) for row in rows] == [("yes", "cat"), *[("no", "")] * 3]
    matches = [float(row["match"]) for row in rows]
    assert matches == sorted(matches)
    assert "Give --csv" in cli_error("audit", tmp_path, "--all")
    assert "one of the inputs" in cli_error("audit", output, "--csv", output)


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

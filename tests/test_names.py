"""What pictures are called, and what that adds to a search."""

import shutil
from pathlib import Path

import pytest
from helpers import DATA, FIELD_MOUSE, FLYING_BAT, WOODEN_BAT, Fixed, cli, name_of, scores
from PIL import Image

import picsense
from picsense.pictures.names import Names, read_name


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("ice_cream_2", "ice cream"),
        ("IceCream", "ice cream"),
        ("doctor_1a", "doctor"),
        ("cat1", "cat"),
        ("2019-07-01 Zwiebel (2)", "zwiebel"),
        ("IMG_0021 zebra", "zebra"),
        ("picture_frame", "picture frame"),
        ("iPhone", "iphone"),
        ("cafe\u0301", "café"),
        ("猫", "猫"),
        ("IMG_0021", ""),
        ("DSCN0042", ""),
        ("photo 3", ""),
        ("PXL_20240101_101010123", ""),
        ("e47af1292f", ""),
        ("bed1234567", ""),
        ("6f1c2a9e-face-4bed-8dad-1f2e3d4c5b6a", ""),
    ],
)
def test_a_files_name_is_read_as_words(written, words):
    assert read_name(written).words == words


def test_a_sets_verb_is_known_by_its_name():
    assert read_name("tie_2_,_to")[::2] == ("tie", True)
    assert read_name("tie").is_verb is None


def test_pictures_are_found_by_the_words_of_their_names():
    paths = ["cat/1.jpg", "Straße.png", "my-Cats.jpg", "scatter.jpg", "IceCream.jpg", "黒猫.jpg"]
    names = Names(paths, ["ice cream", *[""] * 5])
    expected = {"cat": [2], "strasse": [1], "ice cream": [0, 4], "猫": [5], "my": [2], "?": []}
    assert {word: names.places_with([word]).tolist() for word in expected} == expected


@pytest.fixture
def called(tmp_path):
    """What each picture of a folder is called, once the folder has a table."""
    folder = tmp_path / "set" / "EN"
    for path in ("a/1.png", "b/1.png", "2.png", "tie_,_to.png"):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (4, 4), "red").save(folder / path)

    def read(table, content, encoding="utf-8"):
        (folder / table).write_text(content, encoding)
        library = picsense.Library(folder, picsense.Ranker(model=Fixed(), cache=False))
        contents = library.gallery.contents(library.ranker.tools())
        assert contents.candidates.names is None
        names = map(contents.named.names.of, range(4))
        return dict(zip(contents.relative_paths, names, strict=True))

    return read


@pytest.mark.parametrize(
    ("table", "content", "encoding"),
    [
        ("tags.csv", 'file,tags\na/1.png,"Grandma, café"\n1.png,which\ngone.png,x\n', "utf-8-sig"),
        ("Mine.CSV", "File;Keywords\r\nA\\1.PNG;Grandma, café\r\n", "cp1252"),
        ("a/list.tsv", "filename\ttitle\ttags\n1.png\tcafé\tGrandma\n", "utf-16"),
        ("exif.csv", 'SourceFile,Subject\n/old/home/a/1.png,"Grandma;café"\n', "utf-8"),
    ],
)
def test_a_users_table_names_pictures(called, table, content, encoding):
    names = called(table, content, encoding)
    assert [name.words for name in names[str(Path("a/1.png"))]] == ["grandma", "café"]
    assert names[str(Path("b/1.png"))] == names["2.png"] == []


def test_a_vocabulary_list_names_nothing(called):
    assert called("cards.csv", "word,picture,tags\ncat,2.png,lesson\n")["2.png"] == []


def test_a_sets_table_is_found_beside_its_folder(called):
    table = (
        'grammar,tags,symbol-en,category-en,symbol-fr\nVerb,knot,"tie_,_to",Action,"nouer _, _ à"\n'
    )
    assert called("../symbol-info.csv", table)["tie_,_to.png"] == [
        ("tie", "en", True),
        ("nouer", "fr", True),
    ]


def renamed(folder, **sources):
    folder.mkdir()
    for stem, source in sources.items():
        shutil.copyfile(source, folder / f"{stem}{source.suffix}")
    return folder


def test_names_that_tell_nothing_change_no_score(ranker, tmp_path):
    sources = {"IMG_0021": FLYING_BAT, "e47af1292f": WOODEN_BAT, "qzxv_7": FIELD_MOUSE}
    folder = renamed(tmp_path / "plain", **sources)
    for word, lang in (("bat", "en"), ("image", "en"), ("Fledermaus", "de")):
        named, unnamed = (
            picsense.Library(folder, ranker, names=names).search(word, lang=lang)
            for names in (True, False)
        )
        assert named == unnamed


def test_a_name_counts_in_a_search_and_never_in_rank_or_sort(ranker, tmp_path):
    folder = renamed(tmp_path / "pets", Gerald=FIELD_MOUSE, bat=FLYING_BAT, IMG_1=WOODEN_BAT)
    shutil.copyfile(FIELD_MOUSE, folder / "A_0001.png")
    library, blind = (picsense.Library(folder, ranker, names=names) for names in (True, False))
    found = library.search("Gerald")
    assert (name_of(found.best), found.fitting) == ("Gerald.png", 1)
    assert found.best.copies == (str(folder / "A_0001.png"),)
    added = found.best.score - scores(ranker.rank("Gerald", "", folder))["Gerald.png"]
    assert found.details["winner"]["its name"] == pytest.approx(added, abs=1e-3)
    ranked = scores(ranker.rank("bat", "", folder))["bat.png"]
    assert scores(blind.search("bat"))["bat.png"] == pytest.approx(ranked, abs=1e-3)
    assert scores(library.search("bat"))["bat.png"] > ranked
    assert picsense.sort("bat", library) == picsense.sort("bat", blind)
    assert "its name" in cli("search", "Gerald", "", folder, "--explain").stdout
    assert "its name" not in cli("search", "Gerald", "", folder, "--explain", "--no-names").stdout


@pytest.mark.data
def test_a_clear_photo_beats_a_misleading_name(ranker, tmp_path):
    lines = (DATA / "objects" / "labels.tsv").read_text().splitlines()[1:]
    rows = (line.split("\t") for line in lines)
    photos = {name: DATA / "objects" / "photos" / file for file, _, name in rows}
    words = sorted(word for word in photos if word.isalpha())[:12]
    liars = {word: photos[other] for word, other in zip(words[:6], words[6:], strict=True)}
    folder = renamed(
        tmp_path / "photos", **liars, **{f"IMG_{n}": photos[words[n]] for n in range(6)}
    )
    library = picsense.Library(folder, ranker)
    for number, word in enumerate(liars):
        ranking = library.search(word, top=12)
        assert name_of(ranking.best) == f"IMG_{number}.jpg"
        assert next(p.match for p in ranking.pictures if name_of(p) == f"{word}.jpg") < 0.3

"""What users stored with 0.1.0 opens whole. That version wrote the files in released/."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from helpers import ANIMAL, name_of
from PIL import Image
from stored import RELEASED, adopt_index

import picsense
from picsense.pictures.reading import Picture
from picsense.store.answers import Answers

# It saw the first as a blank, and skipped the others.
DECODED_ANEW = ["white-icon.png", "short-of-memory.png", "square.svg"]


@pytest.fixture
def index_file(fresh_cache, tmp_path, monkeypatch):
    photos = shutil.copytree(RELEASED / "photos", tmp_path / "photos").resolve()
    shutil.copytree(RELEASED / "cache", fresh_cache, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return adopt_index(fresh_cache, photos, version=1)


pytestmark = pytest.mark.usefixtures("index_file")


def test_nothing_is_embedded_again_and_no_jpeg_is_even_read_whole(caplog):
    for name in DECODED_ANEW:
        Path("photos", name).unlink()
    with patch.object(Picture, "read", autospec=True, side_effect=Picture.read) as read:
        report = picsense.index("photos")
    assert (report.pictures, report.embedded, caplog.messages) == (5, 0, [])
    assert report.precision == "int8"
    assert sorted(Path(call.args[0].name).name for call in read.mock_calls) == [
        "black-icon.png",
        "broken.jpg",
        "computer-mouse.webp",
        "wooden.png",
    ]
    assert name_of(picsense.search("bat", "baseball bat", "photos").best) == "wooden.png"


def test_only_what_now_decodes_differently_is_embedded():
    library = picsense.Library("photos")
    report = library.index()
    assert (report.pictures, report.embedded) == (8, len(DECODED_ANEW))
    assert [name_of(each) for each in report.skipped] == ["broken.jpg"]
    with patch.object(Picture, "read", side_effect=AssertionError):
        assert picsense.index("photos").pictures == 8
    _, afresh = picsense.Library("photos", picsense.Ranker(cache=False, precision="int8")).vectors()
    # Not equal to the last bit: processors round 8-bit products differently.
    assert np.einsum("ij,ij->i", library.vectors()[1], afresh).min() > 0.99


@pytest.mark.parametrize("order", [1, -1])
def test_beside_a_new_folder_neither_is_embedded_again(folder, order):
    Image.new("RGB", (9, 9), "red").save(folder / "red.png")
    assert [picsense.index(each).precision for each in ("photos", folder)] == [
        "int8",
        "int8-merged",
    ]
    both = picsense.Library(["photos", folder][::order])
    with patch.object(Picture, "read", side_effect=AssertionError):
        assert name_of(both.search("bat", "baseball bat").best).startswith("wooden")
        assert both.index().embedded == 0
    assert picsense.index("photos").precision == "int8"


def test_rank_uses_the_stored_vectors_but_for_a_stale_one():
    pictures = [
        Picture(name, Path("photos", name)) for name in ("black-icon.png", "white-icon.png")
    ]
    embedded = picsense.Ranker(precision="int8").tools().embedder.pictures(pictures)
    assert [each.is_new for each in embedded] == [False, True]


def test_a_damaged_name_of_the_model_is_repaired(index_file):
    with closing(sqlite3.connect(index_file)) as db, db:
        db.execute("UPDATE encoder SET model = replace(model, 'siglip', 'siglix')")
    report = picsense.index("photos", precision="int8")
    assert (report.pictures, report.embedded) == (8, len(DECODED_ANEW))


def test_answers():
    request = ["http://localhost/v1", {"prompt": "خفاش"}]
    assert Answers("language-model").get(request, lambda: "asked again") == "a bat"


def test_a_weights_file():
    file = RELEASED / "weights.json"
    ranking = picsense.rank("bat", "baseball bat", "photos/bats", weights=file)
    assert (name_of(ranking.best), ranking.none_fits) == ("wooden.png", False)
    own, shipped = (picsense.rank("bat", "bat", "photos/bats", weights=w) for w in (file, None))
    assert own.best.score != shipped.best.score


def test_a_corrected_csv():
    plain, by_sense, by_meaning, own, none = picsense.illustrate(
        RELEASED / "corrected.csv", "photos"
    )
    assert Path(plain.picture).name == "wooden.png"
    assert (by_sense.sense.id, Path(by_sense.choices[0].path).name) == (ANIMAL, "flying.jpg")
    assert by_meaning.gloss == "a device that moves a computer's pointer"
    assert (Path(own.picture).name, none.picture) == ("black-icon.png", None)

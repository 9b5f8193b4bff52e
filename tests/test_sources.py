"""What a program may give as pictures."""

import io
import os

import numpy as np
import pytest
from helpers import Fixed, encoded
from PIL import Image

import picsense
from picsense.models import embedding

RED, BLUE = (Image.new("RGB", (6, 4), colour) for colour in ("red", "blue"))
PNG = encoded(RED, "PNG")


class Stored(Fixed):
    fingerprint = "fixed 1"


@pytest.fixture
def rank(tmp_path, monkeypatch):
    monkeypatch.setenv("PICSENSE_CACHE", str(tmp_path / "cache"))
    ranker = picsense.Ranker(model=Stored(other=(1, 0, 0)), method="phrase")
    return lambda pictures: ranker.rank("red", "red", pictures)


def just_saved():
    file = io.BytesIO()
    RED.save(file, "PNG")
    return file


def piped():
    reading, writing = os.pipe()
    os.write(writing, PNG)
    os.close(writing)
    return os.fdopen(reading, "rb")


HELD = {
    "bytes": lambda: PNG,
    "bytearray": lambda: bytearray(PNG),
    "memoryview": lambda: memoryview(PNG),
    "file": just_saved,
    "pipe": piped,
    "array": lambda: np.asarray(RED),
    "floats": lambda: np.asarray(RED) / 255,
    "integers": lambda: np.asarray(RED).astype(int),
    "16 bits": lambda: np.asarray(RED).astype(np.uint16) * 257,
    "with alpha": lambda: np.asarray(RED.convert("RGBA")),
    "view": lambda: np.asarray(BLUE)[..., ::-1],
    "image": lambda: RED,
}


@pytest.mark.parametrize("kind", HELD)
def test_a_picture_in_memory_scores_as_its_file_does(rank, tmp_path, kind):
    (tmp_path / "red.png").write_bytes(PNG)
    expected = rank(tmp_path / "red.png").best.score
    alone, among = rank(HELD[kind]()).best, rank([BLUE, HELD[kind]()]).best
    assert (alone.path, alone.score) == ("<image 0>", expected)
    assert (among.path, among.score) == ("<image 1>", expected)


def test_no_vector_of_a_picture_in_memory_reaches_the_disk(rank, tmp_path):
    def stored():
        return [path.read_bytes() for path in sorted(tmp_path.glob("cache/vectors/*-wal"))]

    (tmp_path / "blue.png").write_bytes(encoded(BLUE, "PNG"))
    rank(tmp_path / "blue.png")
    before = stored()
    assert len(rank([make() for make in HELD.values()]).pictures) == len(HELD)
    assert stored() == before != []


def test_an_open_file_keeps_its_name_and_its_place(rank, tmp_path):
    (path := tmp_path / "red.png").write_bytes(PNG)
    with path.open("rb") as file:
        file.seek(3)
        assert (rank(file).best.path, file.tell()) == (str(path), 3)


def test_a_mapping_names_its_pictures(rank, tmp_path):
    (path := tmp_path / "blue.png").write_bytes(encoded(BLUE, "PNG"))
    ranking = rank({"sky": path, "sea": path, 7: PNG, "torn": PNG[:20], "lost": "absent.png"})
    assert [each.path for each in ranking.pictures] == ["7", "sea", "sky"]
    assert [each.path for each in ranking.skipped] == ["torn", "lost"]


def test_a_batch_or_a_generator_of_arrays(rank):
    batch = np.stack([BLUE, BLUE, RED])
    for given in (batch, (each.copy() for each in batch)):
        ranking = rank(given)
        assert (ranking.best.path, len(ranking.pictures)) == ("<image 2>", 3)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (7, "a path, bytes, a file opened in binary mode, a NumPy array or a PIL image"),
        (None, "not a NoneType"),
        ([[PNG]], "not a list"),
        ({"a": 1.5}, "not a float"),
        (io.StringIO("text"), "binary mode"),
        (PNG.decode("latin-1"), "as bytes"),
        (np.zeros((3, 8, 8)), r"\(height, width, 3 or 4\)"),
        (np.zeros(768), r"shape \(768,\)"),
        (np.full((8, 8, 3), -1.0), "from 0 to 1"),
        (np.full((8, 8), np.nan), "from 0 to 1"),
    ],
    ids=range(10),
)
def test_a_wrong_type_is_told_the_right_ones(rank, given, message):
    with pytest.raises(picsense.PicsenseError, match=message):
        rank(given)


def test_vectors_in_memory_are_bounded_and_a_folder_still_has_all(tmp_path, monkeypatch):
    monkeypatch.setattr(embedding, "_IN_MEMORY", 3)
    for shade in range(10):
        Image.new("RGB", (2, 2), (shade, 9, 0)).save(tmp_path / f"{shade}.png")
    ranker = picsense.Ranker(model=Fixed(), method="phrase", cache=False)
    library = picsense.Library(tmp_path, ranker)
    paths, vectors = library.vectors()
    assert paths == [str(tmp_path / f"{shade}.png") for shade in range(10)]
    assert vectors[0] == pytest.approx([0, 1, 0])
    assert vectors[9] == pytest.approx([0.5**0.5, 0.5**0.5, 0], abs=1e-4)
    assert library.index().embedded == 0
    digests = library.gallery.contents(ranker.tools()).candidates.digests
    assert len(ranker.tools().embedder.cache.missing(digests)) == 7

"""Folders of many shards, which are mapped, and looked at again only where they have changed."""

import os
import random
import shutil
import threading
from unittest.mock import patch

import numpy as np
import pytest
from colours import NAMES, OPTIONS, Colours, paint
from helpers import ROOT, cli_json

import picsense
from picsense.indexing import index as indexing
from picsense.indexing import scanning
from picsense.indexing.catalogue import Catalogue
from picsense.pictures.folders import Folder
from picsense.store import cache, mapped
from picsense.store.vectors import VectorCache
from picsense.support.columns import Joined, Stacked, Texts
from picsense.web.folder import ServedFolder

PICTURES = 120


@pytest.fixture
def photos(tmp_path, empty_cache, monkeypatch):
    monkeypatch.setattr(scanning, "_FILES_A_SHARD", 6)
    monkeypatch.setattr(mapped, "_WORTH_MAPPING", 0)
    for number in range(PICTURES):
        colour = (2 * number, 255 - number, number % 7)
        path = paint(tmp_path / "photos" / f"{number % 5}" / f"é {number}.jpg", colour)
        os.utime(path, (number, number))  # Shards end by files' times, so those must differ.
    assert len(scanning.scan(Folder(tmp_path / "photos"))) > 3
    return tmp_path / "photos"


def library(folder, cache=True, **options):
    ranker = picsense.Ranker(model=Colours(), method="phrase", cache=cache)
    return picsense.Library(folder, ranker, **options)


def found(folder, **options):
    ranking = library(folder, **options).search("red", top=1000)
    return {each.path: round(each.score, 3) for each in ranking.pictures}, ranking.skipped


def ranked(folder):
    """The same with no index."""
    ranking = picsense.rank("red", "", folder, model=Colours(), method="phrase", cache=False)
    scores = {each.path: pytest.approx(each.score, abs=0.002) for each in ranking.pictures}
    return scores, sorted(ranking.skipped, key=lambda each: each.path)


def shard_files():
    return {p for p in cache.cache_dir().glob("mapped/*/*") if p.name != "manifest.json"}


def test_every_kind_of_change_is_seen(photos):
    chance = random.Random(0)
    changes = [
        lambda path: paint(path, chance.choice(NAMES)),
        lambda path: paint(path.with_stem(f"{chance.random()}"), chance.choice(NAMES)),
        lambda path: path.rename(photos / f"{chance.random()}.jpg"),
        lambda path: path.write_text("no picture"),
        os.unlink,
        lambda path: path.parent == photos or shutil.rmtree(path.parent),
    ]
    for change in changes * 3:
        assert found(photos) == ranked(photos)
        change(chance.choice(sorted(photos.rglob("*.jpg"))))
    assert found(photos) == ranked(photos)
    on_disk = {str(path.relative_to(photos)) for path in photos.rglob("*.jpg")}
    assert Catalogue(photos, stored=True).files("", "").keys() == on_disk
    assert len(shard_files()) <= len(scanning.scan(Folder(photos)))


def test_an_unchanged_folder_reads_neither_its_catalogue_nor_the_stored_vectors(photos):
    before = found(photos)
    with (
        patch.object(Catalogue, "files", side_effect=AssertionError),
        patch.object(VectorCache, "missing", side_effect=AssertionError),
    ):
        assert found(photos) == before


def test_a_change_leaves_the_other_shards_alone(photos):
    found(photos)
    before = shard_files()
    paint(photos / "2" / "é 7.jpg", "red")
    with patch.object(indexing, "compare", side_effect=scanning.compare) as compared:
        assert max(found(photos)[0].items(), key=lambda item: item[1])[0].endswith("é 7.jpg")
    assert compared.call_count < len(before) - 1
    assert len(before & shard_files()) >= len(before) - 3


def test_copies_are_one_picture_across_shards(photos):
    shutil.copy(paint(photos / "0" / "a.jpg", "red"), photos / "4" / "ø.jpg")
    result = library(photos).search("red")
    assert (result.total, result.best.copies) == (PICTURES + 1, (str(photos / "4" / "ø.jpg"),))


def test_names_are_found_across_shards(photos):
    paint(photos / "3" / "Straße.jpg", "red")
    opened = library(photos)
    contents = opened.gallery.contents(opened.ranker.tools())
    [place] = contents.named.names.places_with(["strasse"])
    assert contents.path(place) == str(photos / "3" / "Straße.jpg")
    assert len(contents.named.names.places_with(["e"])) == PICTURES


def test_without_a_scan_the_folder_is_as_it_was(photos):
    before = found(photos, scan=False)
    assert len(before[0]) == PICTURES, "a new folder is indexed even so"
    paint(photos / "new.jpg", "red")
    with patch.object(Folder, "walk", side_effect=AssertionError):
        assert found(photos, scan=False) == before
    assert library(photos, scan=False).index().pictures == PICTURES + 1
    assert found(photos, scan=False) == ranked(photos)


def test_exclusions_hold_without_a_scan_and_for_that_run_only(photos):
    whole = found(photos)
    assert len(found(photos, scan=False, exclude="3")[0]) == PICTURES * 4 // 5
    assert found(photos, scan=False) == whole


def test_half_an_index_is_not_taken_as_it_was(photos):
    opened, stop = library(photos), threading.Event()
    stop.set()
    opened.gallery.own[0].update(opened.ranker.tools().embedder, stop=stop)
    assert opened.gallery.own[0].progress[0] < PICTURES
    assert len(found(photos, scan=False)[0]) == PICTURES


def test_what_a_server_shuts_out_is_found_without_a_scan(photos, tmp_path):
    (photos / "link.jpg").symlink_to(paint(tmp_path / "outside.jpg", "red"))
    served = ServedFolder(photos, library(photos).ranker).gallery
    assert served.index().pictures == PICTURES
    assert len(found(photos, scan=False)[0]) == PICTURES + 1


@pytest.mark.parametrize("scan", [True, False])
@pytest.mark.parametrize(
    "damage",
    [
        os.unlink,
        lambda path: os.truncate(path, 0),
        lambda path: path.write_bytes(path.read_bytes()[:-40] + b"1" * 40),
        lambda path: path.write_bytes(path.read_bytes().replace(b"0", b"1")),
    ],
)
@pytest.mark.parametrize("which", ["manifest.json", "[0-9a-f]*"])
def test_damage_is_repaired_with_nothing_embedded(photos, damage, which, scan):
    before = found(photos)
    for path in cache.cache_dir().glob(f"mapped/*/{which}"):
        damage(path)
    with patch.object(Colours, "embed_pictures", side_effect=AssertionError):
        assert found(photos, scan=scan) == before


@pytest.mark.parametrize("scan", [True, False])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: bytes(len(data)),
        lambda data: b"\xff" * len(data),
        lambda data: data.replace(b'"I16"', b'"I61"'),
        lambda data: data.replace(b'"I64"', b'"I32"'),
        lambda data: data.replace(b'"shape"', b'"shope"'),
        lambda data: data.replace(b'"tables"', b'"tablez"'),
    ],
)
def test_a_shard_that_cannot_be_parsed_is_built_again(photos, damage, scan):
    before, shards = found(photos), {path: path.read_bytes() for path in shard_files()}
    for path, data in shards.items():
        status = path.stat()
        path.write_bytes(damage(data))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    with patch.object(Colours, "embed_pictures", side_effect=AssertionError):
        assert found(photos, scan=scan) == before
    assert {path: path.read_bytes() for path in shard_files()} == shards


@pytest.mark.parametrize("part", ["vectors", "indexes", "mapped"])
def test_no_copy_outlives_what_is_cleared(photos, part):
    found(photos)
    cache.clear([part])
    assert cache.sizes()["mapped"] == 0
    assert library(photos).index().embedded == PICTURES * (part == "vectors")


def test_with_no_room_for_the_shards_a_search_still_works(photos, caplog):
    with patch("os.fsync", side_effect=OSError(28, "No space left on device")):
        assert found(photos) == ranked(photos)
    assert ["No space left" in message for message in caplog.messages] == [True]


def test_without_the_cache_nothing_is_kept(photos):
    assert found(photos, cache=False) == ranked(photos)
    assert not list(cache.cache_dir().iterdir())


def test_the_command_line(photos, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=os.pathsep)
    search = ("search", "red", "", photos, *OPTIONS)
    assert cli_json(*search)["total"] == PICTURES
    paint(photos / "new.jpg", "red")
    assert cli_json(*search, "--no-scan")["total"] == PICTURES
    assert cli_json(*search)["total"] == PICTURES + 1


def test_columns():
    parts = [["a", ""], [], ["é\udcff", "b/c"]]
    joined = Joined([*map(Texts.of, parts)])
    assert list(joined) == [joined[place] for place in range(4)] == ["a", "", "é\udcff", "b/c"]
    rows = np.arange(12).reshape(6, 2)
    for places in (3, [5, 0, 2], slice(1, 4), np.zeros(0, int)):
        assert np.array_equal(Stacked([rows[:2], rows[2:]])[places], rows[places])


def test_a_deep_folder_is_not_resolved_again_at_each_level(tmp_path, empty_cache):
    def resolved(depth):
        root = folder = tmp_path / str(depth)
        for _ in range(depth):
            paint((folder := folder / "d") / "a.jpg", "red")
        (root / "again").symlink_to(folder)
        (root / "d" / "b.jpg").symlink_to(folder / "a.jpg")
        with patch("os.path.realpath", side_effect=os.path.realpath) as spy:
            assert len(ranked(root)[0]) == depth
        return spy.call_count

    assert resolved(40) == resolved(20)

"""Folders as people have them, and what may happen to one while it is in use."""

import os
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pytest
from helpers import DATA, Fixed, name_of, wait_until
from PIL import Image

import picsense
from picsense import PicsenseError, pages
from picsense.pictures.folders import Folder
from picsense.pictures.reading import Picture
from picsense.store import cache
from picsense.web import watching
from picsense.web.folder import ServedFolder


class Stored(Fixed):
    fingerprint = "fixed 1"
    batch_size = 1

    def __init__(self, meanwhile=lambda: None):
        super().__init__()
        self.meanwhile, self.lock = [meanwhile], threading.Lock()

    def embed_pictures(self, pictures):
        with self.lock:
            while self.meanwhile:
                self.meanwhile.pop()()
        return super().embed_pictures(pictures)


def ranker_of(encoder=None):
    return picsense.Ranker(model=encoder or Stored(), method="phrase")


def index(folder, **options):
    return picsense.Library(folder, ranker_of(), **options).index()


def add(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shade = len(list(folder.rglob("*")))
        Image.new("RGB", (2, 2), (shade, 9, 0)).save(folder / name, "PNG")


def listed(folder, exclude=()):
    return sorted(path for path, _ in Folder(folder, exclude).walk())


def unread():
    return patch.object(Picture, "read", lambda self: pytest.fail(f"read {self.name}"))


@pytest.fixture
def photos(tmp_path, monkeypatch):
    monkeypatch.setenv("PICSENSE_CACHE", str(tmp_path / "cache"))
    add(tmp_path / "photos", "a.png", "2024/b.png")
    return tmp_path / "photos"


def stored_index():
    [path] = (cache.cache_dir() / "indexes").glob("*.sqlite")
    return closing(sqlite3.connect(path, isolation_level=None))


def test_bins_snapshots_and_previews_are_left_out(photos):
    add(
        photos,
        "#recycle/x.png",
        "2024/@Recycle/x.png",
        "#snapshot/GMT+01_2024/x.png",
        "$RECYCLE.BIN/S-1-5/x.png",
        ".Trash-1000/x.png",
        "Catalog Previews.lrdata/x.png",
        "2024/CaptureOne/Cache/x.png",
        "Mine.photoslibrary/resources/derivatives/x.png",
        "2024/MVI_0001.THM",
    )
    own = ["Cache/x.png", "Mine.photoslibrary/originals/x.png", "recycle/x.png", "resources/x.png"]
    add(photos, *own)
    assert listed(photos) == sorted(["2024/b.png", "a.png", *own])
    assert listed(photos / "#recycle") == ["x.png"], "unless it is the folder that is asked for"


@pytest.mark.parametrize(
    ("exclude", "gone"),
    [
        ("private", ["2024/Private/c.png", "private/d.png"]),
        ("private/", ["2024/Private/c.png", "private/d.png"]),
        ("/private", ["private/d.png"]),
        ("2024/*", ["2024/Private/c.png", "2024/b.png"]),
        (["A.*", "**/c.png"], ["2024/Private/c.png", "a.png"]),
        ("photos/private/", ["private/d.png"]),
        ("photos/2024/*.png", ["2024/b.png"]),
        (Path("photos/#1 [old]"), ["#1 [old]/e.png"]),
        ("#1*", ["#1 [old]/e.png"]),
        ("caf\xe9", ["cafe\u0301/f.png"]),
        ("priv", []),
    ],
)
def test_exclude(photos, monkeypatch, exclude, gone):
    add(photos, "2024/Private/c.png", "private/d.png", "#1 [old]/e.png", "cafe\u0301/f.png")
    monkeypatch.chdir(photos.parent)
    assert sorted({*listed(photos)} - {*listed(photos, exclude)}) == gone


def test_what_is_excluded_is_not_found_and_not_forgotten(photos):
    index(photos)
    with unread():
        found = picsense.search(
            "a", "a", photos, exclude=photos / "2024", model=Stored(), method="phrase"
        )
        assert [name_of(each) for each in found.pictures] == ["a.png"]
        assert index(photos).pictures == 2


def test_a_drive_that_numbers_no_inodes(photos, monkeypatch):
    (photos / "2024" / "loop").symlink_to(photos)
    real = os.stat

    def stat(*arguments, **options):
        mode, _, *rest = real(*arguments, **options)
        return os.stat_result([mode, 0, *rest])

    monkeypatch.setattr(os, "stat", stat)
    assert listed(photos) == ["2024/b.png", "a.png"]


def rename(folder):
    folder.rename(folder.with_name("away"))


def unmount(folder):
    rename(folder)
    folder.mkdir()


def bring_back(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.with_name("away").rename(folder)


def predict(ranker, folder):
    names = "\t".join(listed(folder))
    (folder.parent / "questions.txt").write_text(f"bat\tbaseball bat\t{names}\n")
    picsense.predict(folder.parent / "questions.txt", folder, ranker=ranker)


JOBS = {
    "index": lambda ranker, folder: picsense.Library(folder, ranker).index(),
    "search": lambda ranker, folder: picsense.Library(folder, ranker).search("a"),
    "rank": lambda ranker, folder: ranker.rank("a", "a", folder),
    "rank files": lambda ranker, folder: ranker.rank("a", "a", sorted(folder.rglob("*.png"))),
    "predict": predict,
}


@pytest.mark.parametrize("lose", [rename, unmount])
@pytest.mark.parametrize("job", JOBS)
def test_a_folder_that_goes_meanwhile_is_an_error(photos, job, lose):
    add(photos, *(f"new/{number}.png" for number in range(5 * os.cpu_count())))
    with pytest.raises(PicsenseError, match="renamed, removed or unmounted"):
        JOBS[job](ranker_of(Stored(lambda: lose(photos))), photos)


def test_so_is_a_folder_within_it(photos):
    add(photos, *(f"new/{number}.png" for number in range(5 * os.cpu_count())))
    with pytest.raises(PicsenseError, match="new was renamed"):
        ranker_of(Stored(lambda: rename(photos / "new"))).rank("a", "a", photos)


@pytest.mark.parametrize("lose", [rename, unmount])
def test_nothing_is_made_of_a_folder_that_is_gone_and_its_index_is_intact(photos, lose):
    library = picsense.Library(photos, ranker_of())
    paths, _ = library.vectors()
    lose(photos)
    for job in (
        library.index,
        lambda: library.search("a"),
        lambda: pages.reduced_pictures(paths, 8),
        lambda: pages.inline_pictures(paths, 8, skip_unreadable=True),
    ):
        with pytest.raises(PicsenseError, match="unmounted"):
            job()
    if lose is unmount:
        assert index(photos).pictures == 0
    bring_back(photos)
    with unread():
        assert library.index().pictures == 2


def test_an_output_never_lacks_a_picture_in_silence(photos):
    with pytest.raises(PicsenseError, match=r"deleted\.png can no longer be read"):
        pages.reduced_pictures([str(photos / "a.png"), str(photos / "deleted.png")], 8)


def test_a_deleted_file_is_forgotten(photos):
    index(photos)
    shutil.rmtree(photos / "2024")
    index(photos)
    with stored_index() as db:
        assert db.execute("SELECT path FROM files").fetchall() == [(b"a.png",)]


@pytest.mark.parametrize("step", [(Image.Image, "load"), (Picture, "data"), (Stored, "preprocess")])
def test_a_picture_that_found_no_memory_is_tried_again(photos, step):
    with patch.object(*step, side_effect=MemoryError):
        assert {each.reason for each in index(photos).skipped} == {
            "there was not enough memory to read it"
        }
    assert index(photos).pictures == 2


@pytest.mark.parametrize("damage", ["model = 'fixeb'", "model = x'ff00'", "precision = NULL"])
def test_a_damaged_record_of_the_model_is_made_again(photos, damage):
    encoder = Stored()
    encoder.pinned = "fixed"
    picsense.Library(photos, ranker_of(encoder)).index()
    with stored_index() as db:
        db.execute(f"UPDATE encoder SET {damage}")
    assert picsense.Library(photos).ranker.settings.indexed is None
    with unread():
        picsense.Library(photos, ranker_of(encoder)).search("a")
    assert picsense.Library(photos).ranker.settings.indexed == ("fixed", "float32")


def test_the_index_keeps_each_files_keywords(photos):
    (photos / "c.svg").write_text('<svg><title>Onion</title><circle r="9" fill="red"/></svg>')
    index(photos)
    library = picsense.Library(photos, ranker_of())
    with unread():
        assert list(library.gallery.contents(library.ranker.tools()).keywords) == ["", "", "Onion"]


def test_a_served_folder_outlives_its_cache_and_its_drive(photos, monkeypatch):
    monkeypatch.setattr(watching, "_LONGEST_RESCAN", 0.02)
    encoder = Stored()
    encoder.pinned = "fixed"
    served, stop = ServedFolder(photos, ranker_of(encoder)), threading.Event()
    thread = threading.Thread(target=served.keep_indexed, args=[stop])
    thread.start()
    try:
        assert len(picsense.search("a", "", served.gallery).pictures) == 2
        cache.clear(["vectors", "indexes"])
        add(photos, "c.png")
        wait_until(lambda: served.status()["pictures"] == 3, 20)
        unmount(photos)
        wait_until(lambda: served.status()["problem"], 20)
        bring_back(photos)
        wait_until(lambda: not served.status()["problem"], 20)
        assert len(picsense.search("a", "", served.gallery).pictures) == 3
    finally:
        stop.set()
        thread.join()
    assert picsense.Library(photos).ranker.settings.indexed == ("fixed", "float32")
    with unread():
        assert index(photos).pictures == 3


@pytest.mark.data
@pytest.mark.parametrize(
    ("name", "word", "best", "pictures", "skipped"),
    [
        ("icons-white", "bicycle", "bicycle.png", 5, []),
        ("jxl", "zebra", "zebra.jxl", 2, []),
        ("nas", "zebra", "zebra.jpg", 2, []),
        ("raw", "banana", "banana.jpg", 3, ["DSCF4.RAF", "IMG_3.CR3"]),
    ],
)
def test_real_folders(name, word, best, pictures, skipped):
    found = picsense.search(word, word, DATA / "faults" / "folders" / name)
    assert (name_of(found.best), found.none_fits, len(found.pictures)) == (best, False, pictures)
    assert [name_of(each) for each in found.skipped] == skipped

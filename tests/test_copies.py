"""`sort --copy-to`, on sortings that are made by hand."""

import json
from pathlib import Path

import pytest

from picsense import Group, PicsenseError, RankedPicture, Sense, Sorting
from picsense.documents import export

SENSES = {"animal": Sense("1", (), "animal"), "club": Sense("2", (), "club"), "none": None}
ANIMAL, CLUB, NONE = "animal (1)", "club (2)", "none of these"


@pytest.fixture
def photos(tmp_path):
    (folder := tmp_path / "photos").mkdir()
    for name in "ab":
        (folder / name).write_text(name)
    return folder


def copy(photos, word="bat", **groups):
    """Returns what the target then holds."""
    made = [
        Group(SENSES[key], [RankedPicture(str(photos / n), 0, 0, 0) for n in names], [], len(names))
        for key, names in groups.items()
    ]
    target = photos.with_name("sorted")
    export.copy_groups(Sorting(word, made, [], "model", photos), target)
    return {path.relative_to(target).as_posix(): path.read_text() for path in target.glob("*/*")}


def test_the_folders_show_the_present_result(photos):
    copy(photos, animal="a", club="b")
    assert copy(photos, none="a", club="b") == {f"{NONE}/a": "a", f"{CLUB}/b": "b"}
    assert not (photos.with_name("sorted") / ANIMAL).exists()
    (photos / "a").rename(photos / "c")
    assert copy(photos, club="bc") == {f"{CLUB}/c": "a", f"{CLUB}/b": "b"}


def test_a_changed_copy_stays(photos):
    copy(photos, animal="a")
    (photos.with_name("sorted") / ANIMAL / "a").write_text("my edit")
    assert copy(photos, animal="a") == {f"{ANIMAL}/a": "my edit", f"{ANIMAL}/a (2)": "a"}
    assert copy(photos, club="a") == {f"{ANIMAL}/a": "my edit", f"{CLUB}/a": "a"}


def test_a_copy_whose_original_is_gone_or_changed_stays(photos):
    copy(photos, animal="ab")
    (photos / "a").unlink()
    (photos / "b").write_text("new")
    assert copy(photos, club="b") == {f"{ANIMAL}/a": "a", f"{ANIMAL}/b": "b", f"{CLUB}/b": "new"}


def test_a_copy_that_we_did_not_make_stays(photos):
    (theirs := photos.with_name("sorted") / ANIMAL).mkdir(parents=True)
    (theirs / "a").write_text("a")
    assert copy(photos, animal="a") == {f"{ANIMAL}/a": "a"}
    assert copy(photos, club="a") == {f"{ANIMAL}/a": "a", f"{CLUB}/a": "a"}


def test_another_words_or_folders_copies_stay(photos):
    (more := photos.with_name("more")).mkdir()
    (more / "c").write_text("c")
    copy(more, none="c")
    copy(photos, none="a")
    copy(photos, "seal", none="ab")
    assert set(copy(photos, club="a")) == {f"{NONE}/a", f"{NONE}/b", f"{NONE}/c", f"{CLUB}/a"}


def test_a_record_that_leads_out_of_the_target_is_ignored(photos):
    copy(photos, animal="a")
    (outside := photos.with_name("a")).write_text("a")
    [ledger] = photos.with_name("sorted").glob(".*")
    records = json.loads(ledger.read_text())
    records["copies"][0]["group"] = ".."
    ledger.write_text(json.dumps(records))
    copy(photos, club="a")
    assert outside.exists()


@pytest.mark.parametrize("name", ["a.jpg", "é" * 125 + ".jpg"], ids=["short", "254 bytes"])
def test_many_files_of_one_name(photos, name, monkeypatch):
    names = [f"{number}/{name}" for number in range(60)]
    for number, path in enumerate(names):
        (photos / path).parent.mkdir()
        (photos / path).write_text(str(number))
    first = copy(photos, animal=names)
    assert sorted(map(int, first.values())) == list(range(60))
    reads, read = [], Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: reads.append(path) or read(path))
    assert copy(photos, animal=names[::-1]) == first
    assert len(reads) <= 2 * len(names) + 1


def test_nothing_is_written_into_the_folder(photos):
    with pytest.raises(PicsenseError, match="never changes"):
        export.copy_groups(Sorting("bat", [], [], "model", photos), photos / "sorted")

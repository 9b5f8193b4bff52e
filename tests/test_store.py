import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from picsense import PicsenseError
from picsense.store import cache
from picsense.store.answers import Answers
from picsense.store.database import Database, ReadOnly, building, uri
from picsense.support import parallel

FIRST = "CREATE TABLE notes (text TEXT)"
SECOND = "ALTER TABLE notes ADD COLUMN size INTEGER; UPDATE notes SET size = length(text)"
THIRD = "UPDATE notes SET size = size * 2"


@pytest.fixture
def path(tmp_path, monkeypatch):
    """A file of version 1 with one row, which nothing holds open."""
    monkeypatch.setenv("PICSENSE_CACHE", str(tmp_path))
    path = tmp_path / "vectors" / "notes.sqlite"
    Database(path, FIRST).write("INSERT INTO notes VALUES (?)", [("kept",)])
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return path


def test_each_migration_runs_once_however_many_open_the_file(path):
    def read(_):
        return Database(path, FIRST, SECOND, THIRD).read("SELECT * FROM notes")

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, range(8))) == [[("kept", 8)]] * 8


def test_a_migration_that_fails_is_undone(path):
    with pytest.raises(PicsenseError, match="no such table"):
        Database(path, FIRST, f"{SECOND}; DELETE FROM absent").read("SELECT 1")
    assert Database(path, FIRST).read("SELECT * FROM notes") == [("kept",)]


@pytest.mark.parametrize("sql", ["SELECT absent FROM notes", "SELECT * FROM absent", "SELECT ?"])
def test_an_error_in_sql_deletes_nothing(path, sql):
    with pytest.raises(PicsenseError):
        Database(path, FIRST).read(sql)
    assert Database(path, FIRST).read("SELECT * FROM notes") == [("kept",)]


def test_a_file_of_a_newer_format_is_left_alone(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(PicsenseError, match="newer picsense"):
        Database(path, FIRST).write("DELETE FROM notes", [()])
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [(b"SQLite", b"xxxxxx"), (b"kept", b"k\xff\xfft"), (b"TABLE", b"T\xffBLE")],
)
def test_a_corrupt_file_is_begun_again(path, sound, damaged):
    path.write_bytes(path.read_bytes().replace(sound, damaged))
    assert Database(path, FIRST).read("SELECT * FROM notes") == []


def test_after_clearing_all_who_had_the_file_open_share_a_new_one(path):
    one, other = Database(path, FIRST), Database(path, FIRST)
    assert one.read("SELECT * FROM notes") == other.read("SELECT * FROM notes") == [("kept",)]
    cache.clear(["vectors"])
    one.write("INSERT INTO notes VALUES (?)", [("one",)])
    other.write("INSERT INTO notes VALUES (?)", [("other",)])
    assert Database(path, FIRST).read("SELECT * FROM notes") == [("one",), ("other",)]


def test_a_cache_that_is_left_alone_is_not_written(path):
    built = cache.built("things/one", lambda folder: (folder / "file").write_text("content"))
    os.utime(built / "file", (1, 1))

    def snapshot():
        return {each: each.stat().st_mtime_ns for each in cache.cache_dir().rglob("*")}

    before = snapshot()
    with cache.read_only():
        assert cache.built("things/one", None) == built
        assert Answers("models").get("question", lambda: "answer") == "answer"
    assert snapshot() == before


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (PureWindowsPath(r"\\nas\home\my cache\a.db"), "file:////nas/home/my%20cache/a.db"),
        (PureWindowsPath(r"C:\cache\a.db"), "file:///C:/cache/a.db"),
        (PurePosixPath("/50%?#/a.db"), "file:///50%25%3F%23/a.db"),
    ],
)
def test_a_path_as_sqlite_wants_it(given, expected):
    assert uri(given) == expected


def test_a_built_file_opens_under_an_odd_name(tmp_path):
    path = tmp_path / os.fsdecode(b"50% caf\xe9?#.sqlite")
    with building(path, FIRST) as db:
        db.execute("INSERT INTO notes VALUES ('kept')")
    assert ReadOnly(path).read("SELECT * FROM notes") == [("kept",)]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 16),
        ({"cpu.max": "max 100000\n"}, 16),
        ({"cpu.max": "250000 100000\n"}, 3),
        ({"cpu.max": "6400000 100000\n"}, 16),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 16),
        ({"cpu/cpu.cfs_quota_us": "50000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1),
    ],
)
def test_a_containers_limit_on_cores_is_respected(tmp_path, monkeypatch, files, expected):
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(parallel, "_CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(16)), raising=False)
    assert parallel.cores.__wrapped__() == expected

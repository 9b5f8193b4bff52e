import os
import resource
import shutil
import subprocess

import pytest
from helpers import DEMO, cli, cli_error, cli_json, command, running, wait_until

import picsense
from picsense import pages
from picsense.cli import app
from picsense.store import cache

QUESTION = ("rank", "bat", "baseball bat", *DEMO)


@pytest.fixture
def unbuilt(fresh_cache):
    """A cache that has the lexicon but no graphs."""
    (fresh_cache / "models").unlink()
    yield fresh_cache / "models"
    shutil.rmtree(fresh_cache / "models", ignore_errors=True)


def test_a_killed_build_then_two_first_runs_at_once_then_a_damaged_graph(unbuilt):
    with running(command(*QUESTION)):
        wait_until(lambda: any(unbuilt.glob("*.partial/*")))
    first_runs = [subprocess.Popen(command(*QUESTION), stdout=subprocess.PIPE) for _ in range(2)]
    outputs = [process.communicate()[0] for process in first_runs]
    assert [process.returncode for process in first_runs] == [0, 0]
    assert outputs[0] == outputs[1]
    assert not list(unbuilt.glob("*.partial"))

    [weights] = unbuilt.glob("minilm-*/texts.weights")
    with weights.open("r+b") as file:
        file.seek(10**6)
        file.write(b"\x7f" * 10**5)
    mended = cli(*QUESTION, "--no-cache")
    assert "damaged" in mended.stderr
    assert mended.stdout == outputs[0].decode()


def test_a_copied_build_is_checked_and_not_made_again(empty_cache):
    builds = []

    def build(folder):
        builds.append(folder)
        (folder / "file").write_text("content")

    os.utime(cache.built("things/one", build) / "file", (1, 1))
    cache.built("things/one", build)
    assert len(builds) == 1
    (cache.built("things/one", build) / "manifest.json").write_text("[]")
    cache.built("things/one", build)
    assert len(builds) == 2


@pytest.mark.parametrize("damage", ["header", "cut short", "emptied", "one vector", "half"])
def test_a_damaged_cache_is_noticed(fresh_cache, folder, damage):
    search = ("search", "bat", "baseball bat", folder)
    clean = cli_json(*search)
    files = [*fresh_cache.glob("vectors/*.sqlite"), *fresh_cache.glob("indexes/*.sqlite")]
    assert {path.parent.name for path in files} == {"vectors", "indexes"}
    for path in files:
        data = bytearray(path.read_bytes())
        if damage == "header":
            data[:100] = b"x" * 100
        elif damage == "one vector":
            data[2 * 16384 - 900 : 2 * 16384 - 800] = b"\x55" * 100
        elif damage == "half":
            data[len(data) // 2 :] = b"\xff" * (len(data) // 2)
        else:
            del data[len(data) // 2 if damage == "cut short" else 0 :]
        path.write_bytes(data)
    assert cli_json(*search) == clean


def test_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert "PICSENSE_CACHE" in cli_error(*QUESTION, PICSENSE_CACHE=str(tmp_path / "file" / "cache"))


def on_a_full_disk(*arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

    done = subprocess.run(command(*arguments), capture_output=True, text=True, preexec_fn=limit)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def test_a_full_disk_loses_nothing(fresh_cache, questions, folder, tmp_path):
    assert "Free some space" in on_a_full_disk(*QUESTION)
    output = tmp_path / "predictions"
    output.write_text("earlier")
    assert "Cannot write" in on_a_full_disk(
        "predict", questions[0], "--images", folder, "-o", output, "--no-cache"
    )
    assert output.read_text() == "earlier"
    assert not list(tmp_path.glob(".*"))
    assert cli_json(*QUESTION)["none_fits"] is False


def test_a_first_run_with_no_network_says_what_to_bring(unbuilt, tmp_path):
    message = cli_error(*QUESTION, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path / "hub"))
    assert "siglip" in message
    assert "picsense download" in message


@pytest.mark.real
@pytest.mark.parametrize("output", ["sheet.html", "board.html", "deck.apkg"])
def test_a_folder_that_goes_before_the_output_is_made(folder, tmp_path, monkeypatch, output):
    def renamed_first(*arguments, reduce=pages.reduced_pictures, **options):
        folder.rename(tmp_path / "away")
        return reduce(*arguments, **options)

    (words := tmp_path / "words.txt").write_text("bat\n")
    (path := tmp_path / output).write_text("earlier")
    sorting = ["sort", "bat", folder, "--html", path]
    arguments = sorting if output == "sheet.html" else ["illustrate", words, folder, "-o", path]
    monkeypatch.setattr(pages, "reduced_pictures", renamed_first)
    with pytest.raises(picsense.PicsenseError, match="renamed"):
        app()(list(map(str, arguments)))
    assert path.read_text() == "earlier"


def test_a_file_that_may_not_be_read_is_skipped_and_tried_again(fresh_cache, folder, monkeypatch):
    locked, real_open = folder / "wooden-bat.png", type(folder).open

    def refusing(path, *arguments, **options):  # Permissions don't bind root, as which CI runs.
        if path == locked:
            raise PermissionError(13, "Permission denied")
        return real_open(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(type(folder), "open", refusing)
        assert [each.reason for each in picsense.index(folder).skipped] == ["permission denied"]
    assert picsense.index(folder).pictures == 4

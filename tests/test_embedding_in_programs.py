"""What a program that runs for long needs: open files, closing, few threads and a log."""

import io
import re
import sys
import threading
import time
import weakref
import zipfile
from pathlib import Path

import pytest
from helpers import Fixed, add_noise_pictures

import picsense
from picsense.library import export, stories


def fixed(**settings):
    return picsense.Ranker(**{"method": "phrase", "model": Fixed()} | settings)


@pytest.fixture
def cards(folder):
    return picsense.illustrate(["bat", "mouse"], picsense.Library(folder, fixed()))


@pytest.mark.parametrize("kind", ["csv", "html"])
def test_an_open_file_gets_what_a_path_does(cards, tmp_path, kind):
    export.save(cards, path := tmp_path / f"unit.{kind}")
    export.save(cards, buffer := io.BytesIO(), format=kind, title="unit")
    assert buffer.getvalue() == path.read_bytes()
    with path.open("wb") as file:
        export.save(cards, file)
    assert buffer.getvalue() == path.read_bytes()


@pytest.mark.parametrize("kind", ["apkg", "obz", "xlsx", ".picsense"])
def test_archives_go_to_an_open_file(cards, kind):
    export.save(cards, buffer := io.BytesIO(), format=kind)
    with zipfile.ZipFile(buffer) as archive:
        assert archive.namelist()
        assert archive.testzip() is None


def test_a_story_goes_to_an_open_file(folder, tmp_path):
    story = picsense.story("A bat.", folder, model=Fixed(), text_model=Fixed())
    stories.save(story, tmp_path / "story.html")
    stories.save(story, buffer := io.BytesIO(), format="html")
    assert buffer.getvalue() == (tmp_path / "story.html").read_bytes()


@pytest.mark.parametrize(
    ("output", "kind", "message"),
    [
        (io.BytesIO(), None, "Say what to write"),
        (io.BytesIO(), "doc", "must end in one of"),
        (io.StringIO(), "csv", "open for bytes"),
        ("absent/deck.apkg", "csv", "goes by its name"),
    ],
)
def test_an_unclear_output_is_refused(cards, output, kind, message):
    with pytest.raises(picsense.InputError, match=message):
        export.save(cards, output, format=kind)


class Stored(Fixed):
    fingerprint = "stored"


def test_a_closed_ranker_frees_its_models_and_can_load_them_again(folder):
    with fixed(model=f"{__name__}:Stored") as ranker:
        first = ranker.rank("bat", "bat", folder)
        encoder = weakref.ref(ranker.tools().encoder)
        assert encoder() is not None
    assert encoder() is None
    assert ranker.rank("bat", "bat", folder).pictures == first.pictures


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_closing_leaves_no_file_of_the_cache_open(empty_cache, folder):
    def held():
        files = [str(each.resolve()) for each in Path("/proc/self/fd").iterdir()]
        files += Path("/proc/self/maps").read_text().split()
        return [each for each in files if each.startswith(str(empty_cache))]

    with fixed(model=Stored()) as ranker, picsense.Library(folder, ranker) as library:
        found = library.search("bat")
        assert held()
    assert (held(), len(found.pictures)) == ([], 4)
    library.close()
    for use in (library.index, lambda: picsense.search("bat", "bat", library)):
        with pytest.raises(picsense.InputError, match="is closed"):
            use()


def test_one_thread_does_all_the_embedding_under_a_limit_of_one(tmp_path):
    threads = set()

    class Watched(Fixed):
        batch_size = 1

        def embed_pictures(self, pictures):
            threads.add(threading.get_ident())
            time.sleep(0.01)  # So that a second thread, if there were one, would get work.
            return super().embed_pictures(pictures)

    picsense.limit_threads(1)
    try:
        library = picsense.Library(add_noise_pictures(tmp_path / "p", 9), fixed(model=Watched()))
        assert (library.index().embedded, len(threads)) == (9, 1)
    finally:
        picsense.limit_threads(None)
    with pytest.raises(picsense.InputError, match="at least 1"):
        picsense.limit_threads(0)


def test_loads_skips_and_timings_are_logged_below_what_the_command_line_shows(folder, caplog):
    (folder / "broken.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    ranker = fixed(model=f"{__name__}:Stored")
    with caplog.at_level("DEBUG", "picsense"):
        [skipped] = ranker.rank("bat", "bat", folder).skipped
        picsense.Library(folder, ranker).search("bat")
    records = [each for each in caplog.records if each.name.startswith("picsense")]
    said = [re.sub(r"\d+\.\d+ s", "N s", each.getMessage()) for each in records]
    assert said.count(f"Loading encoder({__name__}:Stored, auto) took N s.") == 1
    assert said.count(f"Skipped {folder / 'broken.png'}: {skipped.reason}") == 2
    assert {"Ranking took N s.", "Searching took N s."} <= set(said)
    assert {each.levelname for each in records} == {"DEBUG"}

"""What a program that runs for long needs: open files, closing, few threads and a log."""

import io
import zipfile

import pytest
from helpers import Fixed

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

"""`--method package.module:name`."""

import os
import sys

import pytest
from helpers import Fixed, cli_json, name_of, serving
from httpx import Client
from PIL import Image

import picsense

SOURCE = """
from dataclasses import dataclass
from pathlib import Path

import picsense

Path(__file__).with_suffix(".imported").touch()


class Colour(picsense.Encoder):
    name = "colour"

    def embed_pictures(self, pictures):
        return [picture.getpixel((0, 0)) for picture in pictures]

    def embed_texts(self, texts):
        return [(1, 1, 1) for _ in texts]


@dataclass(frozen=True)
class Options:
    channel: int = picsense.option(0, "The colour that wins.")


def bluest(question, tools):
    return lambda candidates: picsense.Scores(candidates.vectors[:, 2].astype(float))


def prepare(question, tools):
    channel = tools.options.channel
    return lambda candidates: picsense.Scores(candidates.vectors[:, channel].astype(float))


METHOD = picsense.Method("channel", prepare, options=Options)
NUMBER = 3
"""


@pytest.fixture
def colours(tmp_path, monkeypatch):
    for module in ("my_methods", "unasked"):
        (tmp_path / f"{module}.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    (folder := tmp_path / "colours").mkdir()
    for name in ("red", "lime", "blue"):
        Image.new("RGB", (2, 2), name).save(folder / f"{name}.png")
    yield folder
    sys.modules.pop("my_methods", None)


@pytest.mark.parametrize(
    ("spec", "best"),
    [("bluest", "blue.png"), ("METHOD", "red.png"), ("METHOD:channel=1", "lime.png")],
)
def test_a_function_or_a_method_is_imported_with_its_settings(colours, spec, best):
    ranker = picsense.Ranker(model=Fixed()).using_method(f"my_methods:{spec}")
    assert name_of(ranker.rank("a", "a", colours).best) == best


def test_the_command_line_takes_it(colours):
    options = ("--model", "my_methods:Colour", "--method", "my_methods:METHOD:channel=2")
    found = cli_json("rank", "a", "a", colours, *options)
    assert found["pictures"][0]["path"].endswith("blue.png")
    assert (found["settings"]["method"], found["settings"]["channel"]) == ("channel", 2)


def test_a_built_in_methods_switch_is_no_name_to_import():
    assert picsense.Ranker().using_method("phrase:paper").settings.paper


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("my_methods:absent", "Cannot load the method my_methods:absent"),
        ("opii:paper", "The built-in methods are .*opi"),
        ("my_methods:NUMBER", "is not a method"),
        ("unasked:channel=1", "unasked"),
    ],
)
def test_what_is_no_method_is_refused(colours, spec, message):
    with pytest.raises(picsense.InputError, match=message):
        picsense.Ranker().using_method(spec)
    assert not (colours.parent / "unasked.imported").exists()


def test_a_request_can_name_the_servers_method_and_imports_no_other(colours):
    options = ("--model", "my_methods:Colour", "--method", "my_methods:bluest")
    with serving(colours, *options) as address, Client(base_url=address, timeout=60) as client:

        def ranked(method):
            files = [("pictures", (p.name, p.read_bytes())) for p in colours.iterdir()]
            form = {"word": "a", "phrase": "a", "method": method}
            return client.post("/api/rank", data=form, files=files)

        assert ranked("bluest").json()["pictures"][0]["path"] == "blue.png"
        assert ranked("unasked:bluest").is_client_error
    assert not (colours.parent / "unasked.imported").exists()

"""What the manual promises to those who add to picsense, or bring a part of their own."""

import ast
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
from helpers import ROOT, Fixed, cli, cli_error, cli_json, name_of
from PIL import Image

import picsense
from picsense.pictures.reading import Picture

WITH_METHOD, WITH_OPTIONS, WITH_ENCODER, WITH_LEXICON = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.S
)
MODEL = ("--model", "mine.colours:MeanColour")
FORMAT = """
from picsense.documents.export import Format
FORMAT = Format(".words", "text/plain", lambda cards, _: " ".join(c.word for c in cards).encode())
"""
LANGUAGE = '\n[haw]\nname = "Hawaiian"\nown_name = "ʻōlelo"\narticles = "ka ke nā"\n'


@pytest.fixture
def colours(tmp_path):
    (folder := tmp_path / "colours").mkdir()
    for name in ("red", "green", "blue"):
        Image.new("RGB", (2, 2), name).save(folder / f"{name}.png")
    return folder


@pytest.fixture(scope="module", autouse=True)
def extended(tmp_path_factory):
    """The programs that these tests start run a copy of picsense, with one edit for each addition.

    They can also import the manual's encoder.
    """
    home = tmp_path_factory.mktemp("extended")
    package = shutil.copytree(Path(picsense.__file__).parent, home / "picsense")
    (package / "methods" / "prompted.py").write_text(WITH_OPTIONS.partition("\nranker =")[0])
    (package / "documents" / "export" / "formats" / "words.py").write_text(FORMAT)
    with (package / "language" / "languages.toml").open("a", encoding="utf-8") as file:
        file.write(LANGUAGE)
    results = ast.parse((package / "results.py").read_text())
    [picture] = [node for node in results.body if getattr(node, "name", "") == "RankedPicture"]
    picture.body += ast.parse("stars: int = 5").body
    (package / "results.py").write_text(ast.unparse(results))
    (home / "mine").mkdir()
    (home / "mine" / "colours.py").write_text(WITH_ENCODER)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(home), prepend=os.pathsep)
        yield


def python(script, *arguments):
    return subprocess.check_output([sys.executable, "-c", script, *arguments], text=True)


def example(code):
    exec(code, names := {"__name__": __name__})
    return names


@pytest.mark.parametrize(
    "method", [["prompted:prompt=blue {}"], ["prompted", "--prompt", "blue {}"]]
)
def test_a_methods_option_reaches_the_command_line(colours, method):
    result = cli_json("rank", "red", "red", colours, *MODEL, "--method", *method)
    assert Path(result["pictures"][0]["path"]).name == "blue.png"
    assert result["settings"]["prompt"] == "blue {}"


def test_a_methods_option_reaches_python_and_the_help(colours):
    script = (
        "import sys, picsense; print(picsense.rank('red', 'red', sys.argv[1], model=sys.argv[2],"
        "method='prompted', prompt='green {}').best.path)"
    )
    assert python(script, colours, MODEL[1]).strip() == str(colours / "green.png")
    shown = " ".join(cli("rank", "--help").stdout.split())
    assert re.search(r"--prompt \S+ For prompted\. The text that is set around", shown)


def test_a_format_is_one_file(colours, tmp_path):
    (words := tmp_path / "list.txt").write_text("red\nblue\n")
    output = tmp_path / "out.words"
    cli_json("illustrate", words, colours, "-o", output, *MODEL, "--method", "phrase")
    assert output.read_text() == "red blue"


def test_a_language_is_one_record(colours):
    result = cli_json("rank", "ka pua", "", colours, *MODEL, "--method=phrase", "--lang=Hawaiian")
    assert (result["lang"], result["word"]) == ("haw", "pua")


def test_a_results_field_reaches_the_json_and_the_apis_schema(colours):
    result = cli_json("rank", "red", "red", colours, *MODEL, "--method", "phrase")
    assert result["pictures"][0]["stars"] == 5
    script = (
        "import json, picsense; from picsense.web.api import create_app;"
        "print(json.dumps(create_app(picsense.Ranker()).openapi()))"
    )
    schema = json.loads(python(script))["components"]["schemas"]["RankedPicture"]
    assert schema["properties"]["stars"]["type"] == "integer"


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("mine.absent:MeanColour", "PYTHONPATH"),
        ("mine.colours:Absent", "no attribute 'Absent'"),
        ("collections:Counter", "not an encoder"),
    ],
)
def test_a_class_that_is_no_encoder_is_named(colours, model, message):
    assert message in cli_error("rank", "red", "red", colours, "--method=phrase", "--model", model)


def test_the_manuals_method(questions, folder, tmp_path, monkeypatch, capsys):
    assert len(WITH_METHOD.splitlines()) <= 20
    (script := tmp_path / "script.py").write_text(WITH_METHOD)
    monkeypatch.setattr("picsense.models.encoders.load", lambda *_: Fixed())
    monkeypatch.setattr(sys, "argv", list(map(str, [script, *questions, folder])))
    runpy.run_path(script)
    assert re.findall(r"(?m)^\w+", capsys.readouterr().out) == ["phrase", "first_sense"]


def test_the_manuals_options_encoder_and_lexicon(colours):
    def best(ranker, word, phrase=""):
        return name_of(ranker.rank(word, phrase, colours).best)

    by_colour = example(WITH_ENCODER)["ranker"]
    assert best(by_colour, "sky", "blue sky") == "blue.png"
    model = by_colour.settings.model
    prompted = example(WITH_OPTIONS)["ranker"].using(model=model, prompt="green {}")
    assert best(prompted, "sky", "blue sky") == "green.png"
    signals = example(WITH_LEXICON)["ranker"].using(model=model, text_model=model)
    assert signals.rank("light", "", colours, sense="signals:2").sense.gloss == "green, for go"


def test_every_type_in_a_result_or_a_methods_hands_is_exported():
    def within(kind):
        if isinstance(kind, list) or get_args(kind):
            return {found for each in get_args(kind) or kind for found in within(each)}
        return {kind} if getattr(kind, "__module__", "").startswith("picsense.") else set()

    def shown_by(kind):
        if not is_dataclass(kind) or kind in (picsense.Weights, picsense.Item):  # Only handed on.
            return []
        known = dict(zip(picsense.__all__, exported, strict=True))
        hints = get_type_hints(kind, localns=known | {"Image": Image.Image, "Picture": Picture})
        hidden = [each.name for each in fields(kind) if not each.repr or "hidden" in each.metadata]
        return [hint for name, hint in hints.items() if name not in hidden and name[0] != "_"]

    exported = [getattr(picsense, name) for name in picsense.__all__]
    classes = [each for each in exported if isinstance(each, type)]
    met = within([shown_by(each) for each in classes]) | {
        base for each in classes for base in each.__bases__ if is_dataclass(base)
    }
    assert {each.__name__ for each in met if isinstance(each, type)} - {*picsense.__all__} == set()


def test_no_page_for_users_points_into_the_source():
    pages = {ROOT / "README.md", *ROOT.glob("docs/*.md")} - {ROOT / "docs" / "development.md"}
    for page in pages:
        assert re.findall(r"picsense/[\w/]+\.py\b", page.read_text()) == [], page
        for dotted in re.findall(r"\bpicsense((?:\.\w+)+)", page.read_text()):
            first, *rest = dotted[1:].split(".")
            assert first in picsense.__all__, (page, dotted)
            found = getattr(picsense, first)
            for name in rest:
                found = getattr(found, name)

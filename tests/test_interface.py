"""The Python API's edges, and the names that the manual of 0.1.0 shows."""

import inspect
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import Fixed, cli, name_of
from PIL import Image

import picsense
from picsense import PicsenseError
from picsense.cli import app
from picsense.methods import lang_spec
from picsense.models import encoders

COLOURS = {"red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255)}


@pytest.fixture
def colours(tmp_path):
    (folder := tmp_path / "colours").mkdir()
    for name, colour in COLOURS.items():
        Image.new("RGB", (2, 2), colour).save(folder / f"{name}.png")
    return folder


@pytest.fixture
def by_name(monkeypatch, empty_cache):
    """Any model's name loads a stand-in that bears it."""

    class Named(Fixed):
        """Its vectors are as long as the default encoder's, whose rivals go with that name."""

        def embed_texts(self, texts):
            return np.tile(super().embed_texts(texts), 256)

        def embed_pictures(self, pictures):
            return np.tile(super().embed_pictures(pictures), 256)

    def load(model, device, precision):
        encoder = Named(COLOURS)
        encoder.name = encoder.pinned = encoder.fingerprint = model
        return encoder

    monkeypatch.setattr(encoders, "load", load)


class Counting(Fixed):
    seen = 0

    def embed_pictures(self, pictures):
        self.seen += len(pictures)
        return super().embed_pictures(pictures)


def test_rank_many_ranks_as_rank_does_and_embeds_each_picture_once(colours):
    encoder, two = Counting(COLOURS), [colours / "red.png", str(colours / "blue.png")]
    ranker = picsense.Ranker(model=encoder, method="phrase", cache=False)
    questions = [("red", "red"), ("blue", "blue", two), {"word": "green", "lang": "it"}]
    rankings = ranker.rank_many(iter(questions), sorted(colours.iterdir()))
    assert encoder.seen == 3
    assert [name_of(each.best) for each in rankings] == ["red.png", "blue.png", "green.png"]
    assert rankings == [
        ranker.rank("red", "red", colours),
        ranker.rank("blue", "blue", two),
        ranker.rank("green", "", colours, lang="it"),
    ]
    assert ranker.rank_many([], colours) == []


@pytest.mark.parametrize(
    ("questions", "message"),
    [
        (["red"], r"\(word, phrase\)"),
        ([{"phrase": "red"}], "dict with word"),
        ([{"word": "red", "colour": "red"}], "dict with word"),
        ([("red", "red")], "no pictures"),
        (7, r"\(word, phrase\)"),
    ],
)
def test_rank_many_says_what_a_question_is(questions, message):
    with pytest.raises(PicsenseError, match=message):
        picsense.Ranker(model=Fixed(), method="phrase").rank_many(questions)


def test_a_model_may_be_a_path(by_name, colours, monkeypatch):
    monkeypatch.chdir(colours)
    ranking = picsense.rank("red", "red", colours, method="phrase", model=Path("mine"))
    assert ranking.model == str(colours / "mine")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"model": 7}, "a name, a folder or an object that has embed_pictures"),
        ({"model": None}, "not a NoneType"),
        ({"model": Fixed}, "object"),
        ({"text_model": ["a"]}, "embed_texts"),
        ({"lexicon": {"bat": "a club"}}, "senses"),
        ({"glossary": 7}, "path or a dict"),
        ({"method": 7}, "phrase"),
        ({"lang": 7}, "lang"),
        ({"word": 7}, "string"),
        ({"phrase": ["a"]}, "string"),
        ({"sense": 7}, "string"),
        ({"occurrence": "1"}, "occurrence"),
        ({"method": "gloss", "w_ic": "much"}, "w_ic"),
        ({"generator_steps": "2"}, "generator_steps"),
        ({"cache": "some/folder"}, "True or False.*PICSENSE_CACHE"),
        ({"cache": None}, "cache must be of type bool"),
        ({"paper": "no"}, "paper must be of type bool, not 'no'"),
        ({"device": 0}, "device must be of type str"),
        ({"precision": 8}, "precision must be of type str or None"),
        ({"llm_url": 7}, "llm_url must be of type str or None"),
        ({"method": "sense", "weights": {"a": 1}}, "weights must be of type str or PathLike"),
        ({"modle": "a"}, "model"),
    ],
    ids=str,
)
def test_a_wrong_type_is_told_the_right_ones(colours, given, message):
    usual = {"word": "red", "phrase": "red", "method": "phrase", "model": Fixed()}
    with pytest.raises(PicsenseError, match=message):
        picsense.rank(pictures=colours, **usual | {"text_model": Fixed()} | given)


def search(folder, **settings):
    stand_ins = {"text_model": Fixed(), "lexicon": "wn30", "classifier": None}
    return picsense.search("gatto", "gatto", folder, lang="it", **stand_ins | settings).model


BORROWED = [
    ({"method": "lang-spec"}, lang_spec.MODELS["it"]["model"]),
    ({"method": "gloss", "paper": True}, "openai/clip-vit-base-patch32"),
]


@pytest.mark.parametrize(("settings", "model"), BORROWED)
@pytest.mark.parametrize("own", ["maker/mine", encoders.DEFAULT])
def test_a_methods_model_wins_over_the_folders_for_one_search(
    by_name, colours, own, settings, model
):
    picsense.index(colours, model=own)
    assert search(colours, **settings) == model
    assert search(colours, method="phrase") == own
    assert (picsense.index(colours).model, picsense.index(colours).embedded) == (own, 0)


@pytest.mark.parametrize(("settings", "model"), BORROWED)
def test_nor_does_it_become_a_new_folders_own(by_name, colours, settings, model):
    assert search(colours, **settings) == model
    assert picsense.index(colours).model == encoders.DEFAULT


def test_nor_when_it_is_the_whole_rankers(by_name, colours):
    ranker = picsense.Ranker(method="lang-spec", lang="it", text_model=Fixed())
    assert picsense.Library(colours, ranker).search("gatto").model == BORROWED[0][1]
    assert picsense.index(colours).model == encoders.DEFAULT


def test_a_script_has_its_type_whatever_the_systems_table_says():
    script = """
import mimetypes, re
mimetypes.add_type("text/plain", ".js")
import picsense
from fastapi.testclient import TestClient
from picsense.web.api import create_app
client = TestClient(create_app(picsense.Ranker()), base_url="http://127.0.0.1")
address = re.search('src="([^"]+.js)"', client.get("/").text)[1]
print(client.get(address).headers["content-type"])
"""
    assert subprocess.check_output([sys.executable, "-c", script]).startswith(b"text/javascript")


ENCODER = "model device precision no-cache json"
MODELS = f"{ENCODER} lexicon text-model"
METHODS = (
    f"{MODELS} method paper weights classifier llm-url llm-model generator generator-steps "
    "generated w-ic w-ig w-cg"
)
RELEASED_OPTIONS = {
    "demo": METHODS,
    "rank": f"{METHODS} lang sense means explain",
    "senses": f"{MODELS} lang weights",
    "index": f"{ENCODER} cluster",
    "search": f"{METHODS} lang sense means explain top",
    "sort": f"{MODELS} lang weights html copy-to",
    "illustrate": f"{METHODS} lang output",
    "serve": f"{METHODS.replace(' json', '')} host port token",
    "predict": f"{METHODS} lang images output",
    "score": "json",
    "compare": f"{METHODS} lang images html predictions",
    "fit": f"{MODELS} lang images note output",
    "download": f"{METHODS} lang",
    "cache": "json clear",
}


@pytest.mark.parametrize("name", app().commands)
def test_each_command_has_its_help_and_keeps_its_released_options(name, capsys):
    with pytest.raises(SystemExit):
        app()([name, "--help"])
    offered = {
        line.partition("--")[2].split(" ")[0] for line in capsys.readouterr().out.split("\n")
    }
    assert set(RELEASED_OPTIONS.get(name, "json no-scan").split()) - offered == set()


def test_the_help_lists_them():
    assert set(RELEASED_OPTIONS) <= set(cli("--help").stdout.split())


@pytest.mark.parametrize(
    "call",
    [
        "rank(word, phrase, pictures, lang=, sense=, means=)",
        "senses(word, phrase, lang=)",
        "index(folder, cluster=)",
        "search(word, phrase, folder, top=, lang=, sense=, means=, method=)",
        "sort(word, folder, lang=, top=)",
        "illustrate(vocabulary, folder, lang=, method=)",
        "predict(data, images, lang=, ranker=)",
        "score(predictions, gold)",
        "compare(data, gold, images, methods, lang=, ranker=)",
        "fit(data, gold, images, lang=, ranker=, note=)",
        "Library(folder, ranker)",
        "Scores(logits, sense, match, details)",
        "Sense(id, english_lemmas, gloss, pos)",
    ],
)
def test_the_released_functions_keep_their_arguments(call):
    name, _, listed = call.removesuffix(")").partition("(")
    arguments, taken = (
        listed.split(", "),
        list(inspect.signature(getattr(picsense, name)).parameters),
    )
    in_order = [each for each in arguments if not each.endswith("=")]
    assert taken[: len(in_order)] == in_order
    assert {each.removesuffix("=") for each in arguments} <= set(taken)


def test_a_ranker_takes_the_released_keywords():
    ranker = picsense.Ranker(method="gloss", lang="it", w_ic=2, w_ig=1, w_cg=1, generated=2)
    ranker = ranker.using(weights=None, classifier=None, llm_url=None, llm_model=None, cache=False)
    assert ranker.using(model=Fixed(), text_model=Fixed()).record()["w_ic"] == 2


@pytest.mark.real
def test_the_released_manuals_python(folder, tmp_path):
    pictures = sorted(folder.iterdir())
    ranking = picsense.rank("bat", "baseball bat", pictures)
    assert (name_of(ranking.best), ranking.none_fits) == ("wooden-bat.png", False)
    assert ranking.sense.to_dict().keys() >= {"id", "lemmas", "gloss", "pos"}
    ranker = picsense.Ranker(method="opi", lexicon="wn31", classifier=None)
    assert ranker.rank("bat", "fruit bat", pictures).details["route"] == "full-phrase"
    gum = ranker.using(method="gloss").rank("gomma", "gomma da masticare", pictures, lang="it")
    assert "gomma" in gum.sense.lemmas

    library = picsense.Library(folder)
    assert library.index().pictures == 4
    assert picsense.search("bat", "baseball bat", library).best.path == ranking.best.path
    assert picsense.sort("bat", library).groups[-1].sense is None
    (words := tmp_path / "words.csv").write_text("word,phrase\nbat,baseball bat\n")
    picsense.library.export.save(picsense.illustrate(words, library), tmp_path / "deck.apkg")
    assert (tmp_path / "deck.apkg").read_bytes().startswith(b"PK")


def test_the_released_path_to_save_needs_no_import_of_its_own():
    subprocess.run(
        [sys.executable, "-c", "import picsense; picsense.library.export.save"], check=True
    )

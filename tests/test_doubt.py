"""What may fit is shown as such. To the toy encoder, a redder picture is more like a bat."""

import re
from dataclasses import replace

import pytest
from helpers import Fixed, Miniature, name_of
from PIL import Image

import picsense
from picsense.cli import show
from picsense.documents import export
from picsense.matching import verdict
from picsense.matching.weights import Logistic, Weights, shared_fit

COLOURS = {"a.png": (255, 0, 0), "b.png": (150, 255, 0), "c.png": (0, 255, 0)}


@pytest.fixture
def library(tmp_path, monkeypatch):
    rules = {"sure": (0, 0, 0), "possible": (-6, 0, 0), "beside_a_fit": (0, 0)}
    fit = replace(shared_fit(), thresholds=replace(shared_fit().thresholds, **rules))
    monkeypatch.setattr(verdict, "shared_fit", lambda: fit)
    (photos := tmp_path / "photos").mkdir()
    for name, colour in COLOURS.items():
        Image.new("RGB", (2, 2), colour).save(photos / name)
    bat = picsense.Sense("mini:bat", ("bat",), "a flying mammal")
    ranker = picsense.Ranker(
        model=Fixed(other=(1, 0, 0)),
        lexicon=Miniature(bat),
        text_model=Fixed(),
        weights=Weights(match=Logistic(20, -12.5)),
        cache=False,
    )
    return picsense.Library(photos, ranker, names=False)


def sections(sheet):
    parts = sheet.decode().split("<h2>")[1:]
    return {part.partition("</h2>")[0]: re.findall(r"\w\.png", part) for part in parts}


def test_a_search_says_which_fit_and_which_may(library, capsys):
    found = library.search("bat")
    said = [(name_of(each), each.fits, each.unsure) for each in found.pictures]
    assert said == [("a.png", True, False), ("b.png", False, True), ("c.png", False, False)]
    assert (found.fitting, found.unsure_count, found.unsure) == (1, 1, False)
    assert library.search("bat", top=1).unsure_count == 1

    show.ranking(found, json=False, explain=False, verdicts=True)
    _, counts, _, *rows = capsys.readouterr().out.splitlines()
    assert counts == "1 picture fits, and 1 more may."
    assert [row.split("\t")[3] for row in rows] == ["fits", "unsure", "-"]
    sheet = sections(export.contact_sheet(found))
    assert [*sheet.items()] == [("Fit", ["a.png"]), ("May fit", ["b.png"]), ("The rest", ["c.png"])]


def test_a_group_keeps_its_unsure_pictures_apart(library, tmp_path):
    sorting = picsense.sort("bat", library)
    assert [
        ([*map(name_of, group.pictures)], group.size, [*map(name_of, group.unsure)])
        for group in sorting.groups
    ] == [(["a.png"], 1, ["b.png"]), (["c.png"], 1, [])]
    assert [*sections(export.contact_sheet(sorting)).values()] == [["a.png"], ["b.png"], ["c.png"]]

    export.copy_groups(sorting, tmp_path / "sorted")
    assert {path.name: path.parent.name for path in tmp_path.glob("sorted/*/*")} == {
        "a.png": "bat a flying mammal (mini-bat)",
        "b.png": "unsure",
        "c.png": "none of these",
    }


def test_a_sense_with_only_unsure_pictures_has_a_group(library):
    (library.folder / "a.png").unlink()
    group, rest = picsense.sort("bat", library).groups
    assert (group.sense.id, group.size, group.unsure_count, rest.size) == ("mini:bat", 0, 1, 1)

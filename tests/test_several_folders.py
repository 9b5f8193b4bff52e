"""Folders in order of preference, identical copies, and pages of results."""

import csv
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import Fixed
from PIL import Image

import picsense
from picsense.library import export


def redness(question, tools):
    """A picture's `match` is the share of red in its colour."""

    def score(candidates):
        red = candidates.similarity(np.array([[1.0, 0, 0]]))[0] ** 2
        return picsense.Scores(red, match=red**8, details={"best": float(red.max())})

    return score


RANKER = picsense.Ranker(method=redness, model=Fixed(), cache=False)


@pytest.fixture
def make(tmp_path):
    """A folder of pictures, each as green as it is told."""

    def folder(name, **greens):
        (tmp_path / name).mkdir()
        for stem, green in greens.items():
            Image.new("RGB", (8, 8), (255, green, 0)).save(tmp_path / name / f"{stem}.png")
        return tmp_path / name

    return folder


def found(*folders, **options):
    return picsense.Library(folders, RANKER).search("red", **options)


def stems(ranking):
    return [Path(each.path).stem for each in ranking.pictures]


def test_what_surely_fits_comes_first_folder_by_folder(make):
    family, other = make("family", good=40, poor=255), make("other", best=0, fair=200)
    ranking = found(family, other)
    assert stems(ranking) == ["good", "best", "fair", "poor"]
    assert (ranking.fitting, ranking.total, ranking.none_fits) == (2, 4, False)
    assert sum(each.probability for each in ranking.pictures) == pytest.approx(1)
    assert ranking.details["best"] == ranking.best.score
    assert stems(found(other, family)) == ["best", "good", "fair", "poor"]


def test_pages_make_up_the_whole(make):
    folders = make("a", a=30, b=250, c=251), make("b", d=0, e=10, f=200, g=255)
    pages = [found(*folders, top=3, offset=offset) for offset in (0, 3, 6, 9)]
    assert [stem for page in pages for stem in stems(page)] == stems(found(*folders))
    assert {page.total for page in pages} == {7}
    with pytest.raises(picsense.InputError, match="offset"):
        found(*folders, offset=-1)


def test_copies_are_one_result_and_rank_lists_each(make):
    first, second = make("first", red=0, yellow=255), make("second", same=0)
    shutil.copy(first / "red.png", first / "twin.png")
    ranking = found(first, second, first)
    assert stems(ranking) == ["red", "yellow"]
    assert ranking.best.copies == (str(first / "twin.png"), str(second / "same.png"))
    assert (ranking.fitting, ranking.total) == (1, 2)
    assert len(RANKER.rank("red", "", [first, second]).pictures) == 4


def test_an_empty_folder_is_an_error_only_alone(make):
    empty = make("empty")
    assert stems(found(empty, make("full", red=0))) == ["red"]
    with pytest.raises(picsense.InputError, match="No picture could be read"):
        found(empty)


def test_work_on_one_folder_refuses_several(make):
    library = picsense.Library([make("a", a=0), make("b", b=1)], RANKER)
    assert library.index().pictures == len(library.vectors()[1]) == 2
    with pytest.raises(picsense.InputError, match="Name one"):
        library.gallery.contents(RANKER.tools())


@pytest.mark.parametrize("other", ["red", "else"])
def test_a_table_names_a_picture_so_that_the_same_one_is_found_again(make, tmp_path, other):
    library = picsense.Library([make("a", **{other: 255}), make("b", red=0)], RANKER)
    export.save(picsense.illustrate(["red"], library), table := tmp_path / "cards.csv")
    [row] = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    assert (row["picture"] == "red.png") == (other == "else")
    [card] = picsense.illustrate([{"word": "any", "picture": row["picture"]}], library)
    assert card.picture == str(tmp_path / "b" / "red.png")


@pytest.mark.parametrize("name", ["symbols", "names", "scan"])
def test_a_switch_of_the_wrong_type_is_refused(tmp_path, name):
    with pytest.raises(picsense.InputError, match=f"{name} must be of type bool, not 'no'"):
        picsense.Library(tmp_path, RANKER, **{name: "no"})

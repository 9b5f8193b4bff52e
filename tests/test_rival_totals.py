"""An index keeps each picture's total over the rivals, so that a search need not work it out."""

import os
from unittest.mock import patch

import numpy as np
import pytest
from colours import NAMES, Colours, paint
from helpers import Fixed, Miniature

import picsense
from picsense.indexing import scanning
from picsense.matching import constants, rivals
from picsense.matching.weights import START, Logistic, Weights
from picsense.store.cache import cache_dir
from picsense.support.vectors import unit

PICTURES = 90
RED = picsense.Sense("red", ("red",), "red")


@pytest.fixture
def photos(tmp_path, empty_cache, monkeypatch):
    monkeypatch.setattr(scanning, "_FILES_A_SHARD", 6)
    colours = np.random.default_rng(0).integers(256, size=(PICTURES, 3)).tolist()
    for number, colour in enumerate([(255, 0, 0), *map(tuple, colours[1:])]):
        os.utime(paint(tmp_path / "photos" / f"{number}.jpg", colour), (number, number))
    return tmp_path / "photos"


def ranker(names=NAMES):
    """Red is among the rivals, so a red picture's total is nearly all its own kind's."""
    among = rivals.Rivals([*names], {"red": [0]}, unit(Colours().embed_texts(names)))
    numbers = START | {"word: rivals": -0.5, "scene: beyond the rivals": 0.5}
    weights = Weights(numbers, Logistic(1, -20), rivals=among)
    return picsense.Ranker(
        model=Colours(), text_model=Fixed(), lexicon=Miniature(RED), weights=weights
    )


def scores(ranking):
    return {each.path: each.score for each in ranking.pictures}


def searched(photos, phrase="", names=NAMES, top=1000):
    return scores(picsense.Library(photos, ranker(names)).search("red", phrase, top=top))


def ranked(photos, phrase="", names=NAMES):
    """With no index, each picture is compared with all the rivals."""
    return pytest.approx(scores(ranker(names).rank("red", phrase, photos)), abs=0.002)


def totalled(work):
    """How many pictures' totals it works out."""
    with patch.object(rivals, "shares_of", side_effect=rivals.shares_of) as spy:
        work()
    return sum(call.args[1].shape[1] for call in spy.call_args_list)


@pytest.mark.parametrize("phrase", ["", "red beside the sea"])
def test_a_search_scores_as_if_it_compared_with_all_rivals(photos, phrase):
    assert searched(photos, phrase) == ranked(photos, phrase)


def test_they_are_worked_out_by_index_and_again_only_where_the_folder_changed(photos, monkeypatch):
    assert totalled(picsense.Library(photos, ranker()).index) == 0, "a small folder can wait"
    with monkeypatch.context() as patch:
        patch.setattr(constants, "MOST_SCORED", PICTURES - 1)
        assert totalled(picsense.Library(photos, ranker()).index) == PICTURES
    assert totalled(lambda: searched(photos)) == 0
    paint(photos / "7.jpg", "lime")
    assert 0 < totalled(lambda: searched(photos)) < PICTURES
    assert searched(photos) == ranked(photos)
    assert (
        len([*cache_dir().glob("mapped/*/*.*")]) == len([*cache_dir().glob("mapped/*/*")]) // 2 + 1
    )


def test_other_rivals_have_totals_of_their_own(photos):
    others = (*NAMES[:-1], "white")
    assert searched(photos) != ranked(photos, names=others)
    assert searched(photos, names=others) == ranked(photos, names=others)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-40] + bytes(40),
        lambda data: data.replace(b'"F32"', b'"I32"'),
    ],
)
def test_damaged_ones_are_worked_out_again(photos, damage):
    before = searched(photos)
    for path in cache_dir().glob("mapped/*/*.[0-9a-f]*"):
        path.write_bytes(damage(path.read_bytes()))
    assert totalled(lambda: searched(photos)) == PICTURES
    assert searched(photos) == before


def test_the_best_are_the_same_when_only_the_likeliest_are_scored_in_full(photos, monkeypatch):
    best = searched(photos, top=5)
    monkeypatch.setattr(constants, "MOST_SCORED", PICTURES // 3)
    assert searched(photos, top=5) == pytest.approx(best, abs=0.002)

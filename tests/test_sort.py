from collections import Counter

import pytest
from helpers import ANIMAL, CLUB, DATA, Fixed, Miniature, name_of
from PIL import Image

import picsense
from picsense.matching import constants
from picsense.matching.weights import Logistic, Weights


def test_sort_groups_what_search_says_fits(ranker, folder):
    library = picsense.Library(folder, ranker, names=False)
    *groups, rest = picsense.sort("bat", library).groups
    assert {group.sense.id: [*map(name_of, group.pictures)] for group in groups} == {
        ANIMAL: ["flying-bat.png"],
        CLUB: ["wooden-bat.png"],
    }
    assert (rest.sense, rest.size, library.search("bat").fitting) == (None, 2, 2)


def test_a_word_that_no_picture_shows_has_no_group(ranker, folder):
    [rest] = picsense.sort("crane", picsense.Library(folder, ranker)).groups
    assert (rest.sense, rest.size) == (None, 4)


@pytest.mark.data
def test_kinds_of_dog_are_dogs_and_cranes_are_two_things(ranker, tmp_path):
    rows = [line.split("\t") for line in (DATA / "kinds/labels.tsv").read_text().splitlines()[1:]]
    lexicon = ranker.tools().lexicon
    is_dog = {
        picture: "wn30:02084071-n" in lexicon.ancestors(lexicon.sense(f"wn30:{synset[1:]}-n"))
        for picture, synset, name in rows[::12] + [row for row in rows if "crane" in row[2]]
    }
    for name in is_dog:
        (tmp_path / name).symlink_to(DATA / "kinds/photos" / name)
    library = picsense.Library(tmp_path, ranker)
    [dogs, _] = picsense.sort("dog", library).groups
    found = Counter(is_dog[name_of(picture)] for picture in dogs.pictures)
    assert found[True] >= 0.8 * sum(is_dog.values())
    assert found[False] <= 1
    cranes = picsense.sort("crane", library).groups[:-1]
    assert {group.sense.category for group in cranes} == {"noun.animal", "noun.artifact"}


@pytest.mark.parametrize("is_calibrated", [True, False])
def test_every_picture_is_judged_however_many_fit(tmp_path, monkeypatch, is_calibrated):
    monkeypatch.setattr(constants, "MOST_SCORED", 280)
    for number in range(300):
        Image.new("RGB", (2, 2), (255, number % 20, number // 20)).save(tmp_path / f"{number}.png")
    weights = Weights(match=Logistic(1, 5) if is_calibrated else None)
    ranker = picsense.Ranker(
        model=Fixed(other=(1, 0, 0)),
        text_model=Fixed(),
        lexicon=Miniature(),
        weights=weights,
        cache=False,
    )
    *groups, rest = picsense.sort("bat", picsense.Library(tmp_path, ranker)).groups
    assert (sum(group.size for group in groups), rest.size) == (300, 0)


@pytest.mark.data
def test_two_cranes_alone_are_not_denied(ranker, tmp_path):
    for name in ("3c9f3e07f7.jpg", "cd72fab2f4.jpg"):
        (tmp_path / name).symlink_to(DATA / "kinds/photos" / name)
    *groups, rest = picsense.sort("crane", picsense.Library(tmp_path, ranker)).groups
    assert {g.sense.category: [*map(name_of, g.pictures + g.unsure)] for g in groups} == {
        "noun.animal": ["3c9f3e07f7.jpg"],
        "noun.artifact": ["cd72fab2f4.jpg"],
    }
    assert rest.size == 0

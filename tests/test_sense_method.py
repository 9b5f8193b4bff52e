import json
import math
from pathlib import Path

import numpy as np
import pytest
from helpers import ANIMAL, DATA, DEMO, cli_error, cli_json

import picsense
from picsense.matching import constants, fitting, model
from picsense.matching.prompts import Prompt, Prompts
from picsense.matching.rivals import Rivals
from picsense.matching.terms import Query
from picsense.matching.verdict import Verdict
from picsense.matching.weights import START, Logistic, Thresholds, Weights

DEV = DATA / "dev"


def test_the_formula_worked_out():
    w = dict.fromkeys(START, 0.0) | {
        "context": 1,
        "thing": math.log(3),
        "word: name": 0.5,
        "word: rivals": -1,
    }
    cues, terms = np.zeros((2, len(model.CUES))), np.zeros((2, 1, len(model.TERMS)))
    cues[:, model.CUES.index("context")] = np.log([0.5, 0.5])
    cues[0, model.CUES.index("thing")] = 1
    prior = model.log_prior(cues, w)
    assert np.exp(prior) == pytest.approx([3 / 4, 1 / 4])
    terms[:, 0, model.TERMS.index("word: name")] = 6, 2
    terms[:, 0, model.TERMS.index("word: rivals")] = 1
    expected = math.log(3 / 4 * math.e**2 + 1 / 4)
    assert model.scores(model.evidence(prior, terms, w)) == pytest.approx([expected])


def terms_of(prompts, texts, rivals, picture, speaks_for=None, against=None):
    """Each prompt's terms that are not 0. `texts` and `rivals` are numbers of axes."""
    axes, shape = np.eye(len(picture), dtype=np.float32), (len(prompts.each), len(rivals))
    speaks_for = np.zeros(shape) if speaks_for is None else np.float32(speaks_for)
    against = np.ones(shape) if against is None else np.float32(against)
    query = Query(
        prompts,
        axes[texts],
        0 * axes[texts],
        axes[rivals],
        speaks_for,
        against,
        1,
        axes[rivals].mean(0),
    )
    rows = query.terms(np.float32([picture]))[:, 0]
    return [{t: value for t, value in zip(model.TERMS, row, strict=True) if value} for row in rows]


def prompt(name, **cues):
    return Prompt(picsense.Sense(name, (name,), ""), "", cues)


def test_a_kind_speaks_for_a_reading_and_a_namesake_has_no_say():
    """The axes are the word, a description, and the rivals: a kind, a namesake and a stranger."""
    prompts = Prompts("dog", "dog", [prompt("dog")])
    [terms] = terms_of(prompts, [0, 0, 0, 1], [2, 3, 4], [2, 3, 4, 9, 1], [[1, 0, 0]], [[0, 0, 1]])
    assert terms == pytest.approx(
        {
            "word: name": math.log(math.e**2 + math.e**4 + math.e ** (3 - 3)),
            "word: description": 3,
            "word: word": 2,
            "word: rivals": 1,
            "word: constant": 1,
        }
    )


def test_the_word_counts_less_for_a_sense_that_the_picture_is_plainly_not_of():
    prompts = Prompts("bat", "bat", [prompt("animal"), prompt("club")])
    terms = terms_of(prompts, [0, 0, 0, 1, 2], [3], [30, 9, 0, 0])
    assert [each["word: name"] for each in terms] == pytest.approx([30, 30 - (9 - 3)], abs=1e-3)


def test_a_picture_of_a_sense_that_is_ruled_out_loses():
    prompts = Prompts("nail", "nail", [prompt("horny"), prompt("metal", context=-50)])
    horny, _ = terms_of(prompts, [0, 0, 0, 1, 2], [3], [30, 2, 9, 0])
    assert horny["bound: another sense"] == 9 - 2


def test_a_scene_gains_only_where_it_suits_the_picture_better_than_any_one_thing():
    """The axes are the word, the scene, a description and a rival."""
    prompts = Prompts("dog", "dog", [prompt("dog")], "dog in the snow")
    [snowy], [other] = (
        terms_of(prompts, [0, 0, 1, 2], [3], p) for p in ([5, 12, 4, 6], [1, 7, 1, 9])
    )
    assert (snowy["scene: beyond the word"], snowy["scene: beyond the rivals"]) == (7, 6)
    assert "scene: beyond the rivals" not in other


def test_what_all_things_share_does_not_set_a_text_apart():
    spread = np.random.default_rng(0).normal(size=(2000, 3)) * [10, 1, 0.1]
    distinct = Rivals.of([""] * 2000, {}, spread).distinct(np.eye(3) + spread.mean(axis=0))
    mean = (100 + 1 + 0.01) / 3
    assert np.diag(distinct) == pytest.approx([mean / (100 + mean), mean / (1 + mean), 1], abs=0.02)


def verdict(*match, among, labelled=0):
    """Odds of 1 are needed to fit and of 1/10 to be possible, for the best of a hundred."""
    thresholds = Thresholds((0, 1, 1), (math.log(0.1), 0, 0), (0, 0, 0), (-1, 2), (0.8, 0.5))
    match = np.array([*match, *[0.0] * (among - len(match))])
    found = Verdict.of(match, np.arange(among) < labelled if labelled else None, thresholds)
    return "none" if found.none_fits else "unsure" if found.unsure else int(found.fits.sum())


def test_the_three_answers():
    assert [verdict(match, among=1000) for match in (0.95, 0.6, 0.05)] == [1, "unsure", "none"]
    assert verdict(0.6, among=100) == 1, "one of few does not look right by accident"
    assert verdict(*[0.6] * 20, among=1000) == 20, "nor do many"
    assert verdict(0.92, 0.7, 0.5, among=1000) == 2, "nor one nearly as good as one that fits"
    assert verdict(*[0.6] * 20, among=10**6) == "unsure", "but twenty of a million may"


def test_a_labelled_picture_needs_the_same_in_any_folder():
    for among in (3, 10**5):
        answers = [verdict(match, among=among, labelled=2) for match in (0.85, 0.6, 0.4)]
        assert answers == [1, "unsure", "none"]


def test_fitting_recovers_known_numbers():
    chance = np.random.default_rng(0)
    true = START | {"word: name": 0.2, "phrase: word": -0.3, "context": 2.0}
    examples = []
    for _ in range(800):
        readings, pictures = chance.integers(1, 5), chance.integers(8, 12)
        cues = chance.normal(size=(readings, len(model.CUES)))
        terms = chance.normal(0, 2, (readings, pictures, len(model.TERMS)))
        prior = model.log_prior(cues, true)
        scores = model.scores(model.evidence(prior, terms, true))
        is_right = np.arange(pictures) == (scores + chance.gumbel(size=pictures)).argmax()
        examples.append(fitting.Example(cues, terms, is_right, np.ones(pictures)))
    fitted = fitting.fit(examples, Weights()).numbers
    assert fitted["context"] == pytest.approx(2, abs=0.6)
    for name in ("word: name", "phrase: word", "phrase: phrase"):
        assert fitted[name] == pytest.approx(true[name], abs=0.08)


def test_weights_come_back_from_their_file():
    vectors = np.random.default_rng(0).normal(0, 0.05, (3, 8)).astype(np.float32)
    rivals = Rivals(["ant", "bee", "cup"], {"insect < arthropod": [0, 1]}, vectors)
    read = Weights.from_json(Weights(START, Logistic(1, -2), {"model": "m"}, rivals).to_json())
    assert (read.numbers, read.match, read.rivals.kinds) == (START, Logistic(1, -2), rivals.kinds)
    assert read.rivals.vectors == pytest.approx(vectors, abs=1e-3)


def test_bad_weights_and_too_little_data(ranker, questions, folder, tmp_path):
    with pytest.raises(picsense.PicsenseError, match="picsense fit"):
        ranker.using(weights=questions[0]).rank("bat", "bat", DEMO)
    assert "at least 10" in cli_error("fit", *questions, "--images", folder, "-o", tmp_path / "w")


def test_a_rejected_picture_does_not_choose_the_sense(ranker):
    ranking = ranker.rank("bat", "The bat sleeps upside down in the cave.", DEMO[:1])
    assert (ranking.none_fits, ranking.unsure, ranking.sense.id) == (True, False, ANIMAL)


@pytest.mark.parametrize(
    ("word", "lang", "translation", "sense"),
    [
        ("die Bank", "de", "bench", "wn30:02828884-n"),
        ("bat", "en", "die Fledermaus", ANIMAL),
        ("Flatterviech", "de", "the bat", ANIMAL),
    ],
)
def test_a_translation_settles_the_sense(ranker, word, lang, translation, sense):
    pictures = [path for path in DEMO if "wooden" not in path.name]
    assert ranker.rank(word, "", pictures, lang=lang, translation=translation).sense.id == sense


@pytest.fixture(scope="module")
def objects(ranker, tmp_path_factory):
    """Three photos of each of a few classes. Gives the class of the best, and the ranking."""
    rows = [line.split("\t") for line in (DATA / "objects/labels.tsv").read_text().splitlines()]
    wanted = "banana,horse,train,car,lion,frog,bench,pineapple,monkey,strawberry".split(",")  # noqa: SIM905
    photos = {
        str(DATA / "objects/photos" / picture): name
        for name in wanted
        for picture in [row[0] for row in rows if row[2] == name][:3]
    }

    def search(word, phrase="", **more):
        ranking = ranker.rank(word, phrase, list(photos), **more)
        return photos[ranking.best.path] if ranking.fitting else None

    return search


@pytest.mark.data
@pytest.mark.parametrize(
    ("word", "phrase", "more", "best"),
    [
        ("banana", "I gave the horse a banana.", {}, "banana"),
        ("the horse", "I gave the horse a banana.", {}, "horse"),
        ("apple", "I gave the horse an apple.", {}, None),
        ("train", "vehicle", {}, "train"),
        ("pineapple", "", {"means": "a yellow fruit"}, "pineapple"),
        ("die Banane", "Der Affe frisst zwei Bananen.", {"lang": "de"}, "banana"),
        ("лев", "Лошадь боится львов.", {"lang": "ru"}, "lion"),
        ("苺", "猿が苺を食べています。", {"lang": "ja"}, "strawberry"),
        ("primate", "", {}, "monkey"),
        ("helicopter", "", {}, None),
    ],
)
def test_the_picture_shows_the_word_and_not_its_context(objects, word, phrase, more, best):
    assert objects(word, phrase, **more) == best


@pytest.fixture(scope="module")
def photos(ranker):
    return picsense.Library(DATA / "photos", ranker)


@pytest.mark.data
@pytest.mark.parametrize(
    ("lang", "by_phrase", "gain"), [("en", 68.1, 10), ("it", 91.6, -2), ("fa", 86.3, -2)]
)
def test_dev_does_not_regress(ranker, photos, lang, by_phrase, gain):
    files = DEV / f"{lang}.data.txt", DEV / f"{lang}.gold.txt", DATA / "photos"
    result = picsense.compare(*files, ["phrase", "sense"], lang=lang, ranker=ranker)
    phrase, sense = result.methods
    assert phrase.hit_at_1 == pytest.approx(by_phrase, abs=1.5)
    assert sense.hit_at_1 >= phrase.hit_at_1 + gain
    assert "no held-out score" not in result.notes[0]


@pytest.mark.data
def test_searching_all_photos_is_no_worse_than_by_phrase(photos):
    rows = [line.split("\t") for line in (DEV / "en.data.txt").read_text().splitlines()]
    gold = (DEV / "en.gold.txt").read_text().split()

    def found(method):
        tops = (photos.search(w, phrase, top=5, method=method).pictures for w, phrase, *_ in rows)
        pairs = zip(tops, gold, strict=True)
        return sum(any(p.path.endswith(name) for p in top) for top, name in pairs)

    assert found("sense") >= found("phrase") > 150


@pytest.mark.data
def test_a_large_folder_has_the_same_best_pictures_as_if_all_were_examined(photos, monkeypatch):
    words = ["flower", "bird", "golf club", "violin"]
    examined = [photos.search(word, top=5) for word in words]
    monkeypatch.setattr(constants, "MOST_SCORED", 128)
    for word, whole in zip(words, examined, strict=True):
        ranking = photos.search(word, top=5)
        assert ranking.fitting == whole.fitting
        assert (ranking.best.path, ranking.best.match) == pytest.approx(
            (whole.best.path, whole.best.match), abs=1e-4
        )


@pytest.mark.data
def test_fitted_weights_are_used_and_name_their_data(ranker, tmp_path):
    files = DEV / "en.data.txt", DEV / "en.gold.txt"
    file = tmp_path / "weights.json"
    cli_json("fit", *files, "--images", DATA / "photos", "-o", file)
    result = picsense.compare(
        *files, DATA / "photos", ["sense", f"sense:weights={file}"], ranker=ranker
    )
    assert result.methods[1].hit_at_1 >= result.methods[0].hit_at_1 - 1
    assert "no held-out score" in result.notes[1]

    content = json.loads(file.read_text())
    content["numbers"]["phrase: phrase"] = -5
    file.write_text(json.dumps(content))
    ranking = picsense.Ranker(weights=file).rank("bat", "baseball bat", DEMO)
    assert Path(ranking.best.path).name != "wooden-bat.png"
    content["origin"]["model"] = "another/model"
    file.write_text(json.dumps(content))
    assert "fitted for another/model" in cli_error("rank", "bat", "bat", *DEMO, "--weights", file)

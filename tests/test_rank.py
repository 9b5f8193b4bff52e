import os
import shutil

import pytest
from helpers import ANIMAL, CLUB, DATA, DEMO, FLYING_BAT, WOODEN_BAT, name_of
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import picsense
from picsense import PicsenseError


@pytest.mark.parametrize(
    ("word", "phrase", "lang", "best"),
    [
        ("bat", "baseball bat", "en", "wooden-bat.png"),
        ("bat", "fruit bat", "en", "flying-bat.png"),
        ("bat", "baseball", "en", "wooden-bat.png"),
        ("mouse", "The cat chased two mice.", "en", "field-mouse.png"),
        ("🦇", "🦇 vampire bat", "en", "flying-bat.png"),
        ("mazza", "mazza da baseball", "it", "wooden-bat.png"),
        ("خفاش", "خفاش پرنده", "fa", "flying-bat.png"),
        (
            "bat",
            "It was late, " * 60 + "and he swung the baseball bat" + ", so they say" * 60,
            "en",
            "wooden-bat.png",
        ),
    ],
)
@pytest.mark.parametrize("method", ["sense", "phrase", "gloss"])
def test_the_right_picture(ranker, method, word, phrase, lang, best):
    assert name_of(ranker.using(method=method).rank(word, phrase, DEMO, lang=lang).best) == best


@pytest.mark.parametrize(
    ("word", "sentence", "best"),
    [
        ("bat", "She hit the ball hard with her bat.", "wooden-bat.png"),
        ("bat", "The bat sleeps in the cave.", "flying-bat.png"),
        ("mouse", "Click on it with the mouse.", "computer-mouse.png"),
        ("mouse", "The cat ate a mouse.", "field-mouse.png"),
    ],
)
def test_a_sentence_outweighs_the_words_usual_picture(ranker, word, sentence, best):
    assert name_of(ranker.rank(word, sentence, DEMO).best) == best


@pytest.mark.real
def test_what_a_ranking_holds():
    ranking = picsense.rank("bat", "baseball bat", [str(path) for path in DEMO])
    assert (ranking.best.path, ranking.sense.id, ranking.method) == (str(WOODEN_BAT), CLUB, "sense")
    assert sum(picture.probability for picture in ranking.pictures) == pytest.approx(1)
    assert ranking.best.match > 0.6 > 0.1 > ranking.pictures[-1].match
    assert (ranking.none_fits, ranking.unsure, ranking.fitting) == (False, False, 1)
    assert ranking.settings["weights"]["data"] == "ImageNet and COCO photos, and Mulberry symbols"
    assert sum(ranking.details["winner"].values()) == pytest.approx(ranking.best.score, abs=1e-4)


def test_an_uncalibrated_method_has_no_match(ranker):
    ranking = ranker.using(method="phrase").rank("bat", "baseball bat", DEMO)
    assert (ranking.none_fits, ranking.best.match, ranking.sense) == (None, None, None)


@pytest.mark.parametrize("pictures", [DEMO, DEMO[:1]])
def test_none_fits(ranker, pictures):
    assert ranker.rank("crane", "construction crane", pictures).none_fits is True


def test_match_does_not_depend_on_the_other_candidates(ranker):
    alone, among = (ranker.rank("bat", "fruit bat", p).best.match for p in ([FLYING_BAT], DEMO))
    assert alone == pytest.approx(among, abs=1e-5)


def test_a_sense_that_the_lexicon_lacks_is_not_reported(ranker):
    assert ranker.rank("rat", "wireless computer rat", DEMO[:1]).sense is None


@pytest.mark.data
@pytest.mark.parametrize(
    ("word", "phrase", "gloss"),
    [
        ("cancer", "cancer illness", "malignant"),
        ("ecstasy", "ecstasy feeling", "state of"),
        ("aurora", "morning aurora", "first light"),
    ],
)
def test_a_phrase_that_names_its_sense_keeps_it(ranker, word, phrase, gloss):
    assert gloss in ranker.rank(word, phrase, DATA / "photos").sense.gloss


@pytest.mark.parametrize(
    "named",
    [{"sense": ANIMAL}, {"means": "a flying mammal with wings"}, {"sense": "wn31:02141851-n"}],
)
def test_the_user_names_the_sense(ranker, named):
    ranking = ranker.rank("bat", "baseball bat", DEMO, **named)
    assert ranking.best.path == str(FLYING_BAT)
    assert ranking.sense.id == named.get("sense", "user:means")


@pytest.mark.parametrize(
    ("word", "phrase", "lang"),
    [("zorblat", "wooden zorblat", "en"), ("pekapeka", "pekapeka rere", "mi")],
)
@pytest.mark.real
def test_with_no_senses_the_phrase_alone_ranks(word, phrase, lang, caplog):
    ranker = picsense.Ranker()
    ranking = ranker.rank(word, phrase, DEMO, lang=lang)
    by_phrase = ranker.using(method="phrase").rank(word, phrase, DEMO, lang=lang)
    assert ranking.sense is None
    assert ranking.best.path == by_phrase.best.path
    assert (ranking.best.match is None) == (lang == "mi"), "no curve was fitted in Maori"
    assert ("phrase alone" in caplog.text) == (lang == "mi")


def test_a_ranker_has_a_language(ranker):
    assert "pipistrello" in ranker.using(lang="it").rank("pipistrello", "", DEMO).sense.lemmas


def test_spelling_does_not_change_a_score(ranker):
    clean = ranker.rank("bat", "baseball bat", DEMO)
    assert ranker.rank("BAT", "Baseball\u00a0 Bat.", DEMO, lang="en-US") == clean


@settings(derandomize=True, max_examples=12, deadline=None)
@given(st.permutations(DEMO), st.sampled_from(["sense", "phrase", "gloss"]))
def test_the_order_of_the_candidates_never_changes_a_score(ranker, order, method):
    chosen = ranker.using(method=method)
    assert chosen.rank("bat", "fruit bat", order) == chosen.rank("bat", "fruit bat", DEMO)


def test_open_images_rank_as_their_files_do(ranker):
    exif = Image.Exif()
    exif[0x112] = 6
    turned = Image.open(WOODEN_BAT).transpose(Image.Transpose.ROTATE_90)
    turned.info["exif"] = exif.tobytes()
    ranking = ranker.rank("bat", "baseball bat", [Image.open(FLYING_BAT), turned])
    assert [picture.path for picture in ranking.pictures] == ["<image 1>", str(FLYING_BAT)]
    assert ranking.best.score == pytest.approx(
        ranker.rank("bat", "baseball bat", DEMO).best.score, abs=1e-4
    )
    assert "exif" in turned.info


def test_bad_files_are_named_and_change_nothing(ranker, folder):
    clean = ranker.rank("bat", "baseball bat", folder)
    bad = {
        "empty.jpg": b"",
        "page.jpg": b"<html></html>",
        "art.svg": b"<svg/>",
        "half.png": WOODEN_BAT.read_bytes()[:999],
    }
    for name, data in {
        **bad,
        "._a.jpg": b"x",
        "Thumbs.db": b"x",
        ".DS_Store": b"x",
        "notes.txt": b"",
    }.items():
        (folder / name).write_bytes(data)
    os.mkfifo(folder / "pipe.jpg")
    ranking = ranker.rank("bat", "baseball bat", [folder, "absent.jpg"])
    assert ranking.pictures == clean.pictures
    assert {name_of(each) for each in ranking.skipped} == {*bad, "absent.jpg"}
    assert all(each.reason for each in ranking.skipped)


def test_files_are_read_by_content_and_counted_once(ranker, tmp_path):
    names = ["a.JPG", "no extension", "one/same.png", "two/same.png", "wrong.txt"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(WOODEN_BAT, tmp_path / name)
    ranking = ranker.rank("bat", "baseball bat", [tmp_path, tmp_path / "one" / ".." / "a.JPG"])
    assert sorted(picture.path for picture in ranking.pictures) == [
        str(tmp_path / n) for n in names
    ]


def test_odd_sizes(ranker):
    images = [Image.new("RGB", size, "red") for size in [(1, 1), (3, 3), (20_000, 200)]]
    assert len(ranker.rank("red", "red colour", images).pictures) == 3


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((" ", "x", DEMO), {}, "word is empty"),
        (("bat", "x" * 10_001, DEMO), {}, "10,000 characters"),
        (("bat", "", []), {}, "no pictures"),
        (("bat", "", ["absent.jpg"]), {}, "absent.jpg: no such file"),
        (("bat", "", [42]), {}, "path, bytes.*PIL image"),
        (("bat", "", DEMO), {"sense": "wn30:1"}, "no sense"),
        (("bat", "", DEMO), {"sense": ANIMAL, "means": "x"}, "not both"),
        (("bat", "", DEMO), {"method": "magic"}, "gloss.*opi.*phrase.*sense"),
        (("bat", "", DEMO), {"device": "abacus"}, "cpu"),
        (("bat", "", DEMO), {"device": "cuda:9"}, "--device cpu"),
        (("bat", "", DEMO), {"paper": True}, "no paper"),
    ],
)
@pytest.mark.real
def test_errors_name_the_cause(arguments, options, message):
    with pytest.raises(PicsenseError, match=message):
        picsense.rank(*arguments, **options)


def test_every_public_name_exists():
    assert [name for name in picsense.__all__ if not hasattr(picsense, name)] == []


def test_a_glossary_gives_a_word_its_meaning(ranker, tmp_path):
    (tmp_path / "words.txt").write_text("slugger: a wooden club for baseball\n")
    for glossary in (tmp_path / "words.txt", {"slugger": "a wooden club for baseball"}):
        ranking = ranker.using(glossary=glossary).rank("sluggers", "two sluggers", DEMO)
        assert (ranking.best.path, ranking.sense.id) == (str(WOODEN_BAT), "glossary:slugger.1")


def test_an_imagenet_id_names_a_sense(ranker):
    assert ranker.rank("bat", "", DEMO, sense="n02139199").sense.id == ANIMAL

"""One matcher behind every command, on the real models, the real lexicon and Mulberry's table."""

import csv
import gc
import shutil
import tracemalloc
from pathlib import Path

import psutil
import pytest
from helpers import DATA, DEMO

import picsense
from picsense.pictures.reading import Picture
from picsense.symbols import table

pytestmark = pytest.mark.data

MULBERRY = DATA / "symbols" / "mulberry"
HORNY_PLATE = "wn30:05581693-n"


@pytest.fixture(scope="module")
def symbols(ranker):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PICSENSE_SYMBOLS_SOURCE", str(MULBERRY))
        yield picsense.Library(None, ranker)


def stem(path):
    return path and Path(path).stem


def found(ranking):
    return None if ranking.none_fits else stem(ranking.best.path)


def in_story(word, sentence, library):
    units = picsense.story(sentence, library).units
    return stem(next(unit.picture for unit in units if word in unit.text))


def photo_of(name, folder="objects"):
    rows = (line.split("\t") for line in (DATA / folder / "labels.tsv").read_text().splitlines())
    return next(DATA / folder / "photos" / file for file, _, own in rows if own == name)


def test_the_table_has_every_symbol_and_only_senses_that_exist(ranker):
    lexicon = ranker.tools().lexicon
    with table.TABLE.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert {row["symbol"] for row in rows} == {path.stem for path in MULBERRY.glob("EN/*.svg")}
    for row in rows:
        assert (
            Picture("", MULBERRY / "EN" / f"{row['symbol']}.svg").read().digest.hex() == row["hash"]
        )
        assert row["shows"] or row["stands in"] or row["en"], row["symbol"]
        for word, _, number in (
            s.rpartition("=") for s in f"{row['shows']} {row['stands in']}".split()
        ):
            lemmas = lexicon.sense(f"wn30:{number}").english_lemmas
            assert word.replace("_", " ") in map(str.lower, lemmas), row["symbol"]


def test_a_frog_that_is_called_cat_is_no_cat(ranker, tmp_path):
    shutil.copy(photo_of("frog"), tmp_path / "cat.jpg")
    library = picsense.Library(tmp_path, ranker)
    assert in_story("cat", "The cat sleeps.", library) is None
    assert not library.search("cat", "The cat sleeps.").fitting


@pytest.mark.parametrize(
    ("word", "sentence", "right"),
    [
        ("Mum", "Mum gave me new shoes.", {"mum_parent"}),
        ("gave", "Mum gave me new shoes.", {"give_,_to"}),
        ("shoes", "Mum gave me new shoes.", {"shoe_-_mans", "shoe_-_ladies"}),
        (
            "break",
            "I can take a break.",
            {None, "take_a_work_break_,_to", "break_time", "rest_,_to"},
        ),
        ("second", "We live on the second floor.", {None, "second", "second_3"}),
        ("lift", "I lift my arms.", {None, "pick_up_,_to"}),
        ("student", "The student reads.", {None, "study_,_to"}),
        ("open", "I open my mouth.", {None}),
        ("open", "I open the jar.", {"open_,_to"}),
    ],
)
def test_a_search_a_card_and_a_story_agree(symbols, word, sentence, right):
    [card] = picsense.illustrate([(word, sentence)], symbols)
    assert found(symbols.search(word, sentence)) == stem(card.picture)
    assert stem(card.picture) in right
    units = picsense.story(sentence, symbols).units
    assert all(unit.picture == card.picture for unit in units if unit.text.strip(".") == word)


@pytest.mark.parametrize(
    ("entry", "right"),
    [
        ({"word": "to fly"}, {None, "plane_take_off", "aeroplane"}),
        ({"word": "fly", "pos": "verb"}, {None, "plane_take_off", "aeroplane"}),
        ({"word": "the fly"}, {"fly"}),
        ({"word": "to water"}, {"water_plants_,_to"}),
        ({"word": "orange (colour)"}, {"orange_2"}),
        ({"word": "chicken (bird)"}, {"chicken_live"}),
        ({"word": "nail", "sense": HORNY_PLATE}, {"fingernail"}),
        ({"word": "das Schloss", "lang": "de", "translation": "castle"}, {"castle"}),
        *(
            ({"word": "der Wasserhahn", "lang": "de", "translation": "tap", "phrase": p}, {"tap"})
            for p in ("", "Der Wasserhahn in der Küche tropft.")
        ),
    ],
)
def test_what_the_user_says_binds(symbols, entry, right):
    [card] = picsense.illustrate([entry], symbols)
    assert stem(card.picture) in right


@pytest.mark.parametrize(
    ("word", "lang", "right"),
    [
        ("red", "es", {None}),
        ("pie", "es", {"foot"}),
        ("fin", "es", {None, "finish"}),
        ("pan", "es", {"bread"}),
        ("once", "es", {"eleven"}),
        ("die Hose", "de", {"trousers"}),
        ("elf", "de", {"eleven"}),
        ("arm", "de", {None}),
        ("le pain", "fr", {"bread"}),
        ("list", "pl", {None, "letter"}),
    ],
)
def test_a_word_is_not_the_english_one_that_it_looks_like(symbols, word, lang, right):
    assert found(symbols.search(word, lang=lang)) in right


def test_a_copy_has_its_senses_under_any_name(ranker, tmp_path):
    shutil.copy(MULBERRY / "EN" / "pupil.svg", tmp_path / "0001.svg")
    shutil.copy(MULBERRY / "EN" / "mum_parent.svg", tmp_path / "0002.svg")
    library = picsense.Library(tmp_path, ranker)
    assert [found(library.search(word)) for word in ("mother", "student")] == ["0002", None]


def test_a_labelled_set_needs_no_pass_of_the_text_tower(symbols, monkeypatch):
    monkeypatch.delattr(type(symbols.ranker.tools()), "embed_texts")
    monkeypatch.setattr(picsense.Tools, "embed_texts", None)
    assert found(symbols.search("umbrella", "I need my umbrella in the rain.")) == "umbrella"


@pytest.mark.parametrize("lexicon", ["wn31", "oewn"])
def test_the_table_serves_the_other_wordnets(symbols, lexicon):
    library = picsense.Library(None, symbols.ranker.using(lexicon=lexicon))
    assert found(library.search("bat", "She hit the ball with her bat.")) == "baseball_bat"


def test_a_part_of_speech_binds_on_photos_too(ranker):
    cranes = [DATA / "kinds/photos" / name for name in ("3c9f3e07f7.jpg", "cd72fab2f4.jpg")]
    assert ranker.rank("the crane", "", cranes).fitting
    assert not ranker.rank("to crane", "", cranes).fitting


def test_an_example_attracts_nothing_and_a_description_chooses(ranker):
    scenes = picsense.Library(DATA / "scenes/photos", ranker)
    with (DATA / "scenes/captions.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if " cat " in row["caption"]]
    hits = [Path(scenes.search("cat", r["caption"]).best.path).name == r["file"] for r in rows]
    cards = picsense.illustrate([("cat", row["caption"]) for row in rows], scenes)
    assert len(rows) >= 5
    assert (
        sum(hits)
        >= 0.6 * len(rows)
        > sum(c.name == r["file"] for c, r in zip(cards, rows, strict=True))
    )


@pytest.mark.parametrize(
    ("word", "phrase", "lang", "first", "sense"),
    [
        ("crane", "The crane flew over the lake.", "en", 0, "wn30:02012849-n"),
        ("crane", "The crane laid two eggs.", "en", 0, "wn30:02012849-n"),
        ("crane", "The crane lifted a beam.", "en", 1, "wn30:03126707-n"),
        ("gru", "gru da cantiere", "it", 1, "wn30:03126707-n"),
    ],
)
def test_the_sense_that_is_named_is_the_one_that_is_ranked(
    ranker, word, phrase, lang, first, sense
):
    cranes = [DATA / "kinds/photos" / name for name in ("3c9f3e07f7.jpg", "cd72fab2f4.jpg")]
    ranking = ranker.rank(word, phrase, cranes, lang=lang)
    assert (ranking.best.path, ranking.sense.id) == (str(cranes[first]), sense)


@pytest.mark.parametrize("phrase", ["He swung the bat at the baseball.", "baseball"])
def test_a_vague_sense_does_not_borrow_a_things_likeness(ranker, phrase):
    ranking = ranker.rank("bat", phrase, DEMO)
    assert (stem(ranking.best.path), ranking.fitting) == ("wooden-bat", 1)


def test_where_nothing_fits_the_context_names_the_sense(ranker):
    assert "windstorm" in ranker.rank("tornado", "", DEMO).sense.gloss


@pytest.mark.parametrize(("word", "lang"), [("I", "en"), ("it", "en"), ("je", "fr"), ("es", "de")])
def test_a_pronoun_is_no_letter(symbols, word, lang):
    assert found(symbols.search(word, lang=lang)) is None
    assert found(symbols.search(word, "core", lang=lang)) is None


def test_a_letter_can_still_be_asked_for(symbols):
    assert found(symbols.search("I (letter)")) in {"I", "i_-_lower_case"}


@pytest.mark.parametrize(
    "job",
    [
        lambda library: library.ranker.rank("bat", "fruit bat", DEMO),
        lambda library: library.search("bat", "fruit bat"),
        lambda library: picsense.sort("bat", library),
        lambda library: picsense.illustrate(["bat"], library),
        lambda library: picsense.story("The bat sees a mouse.", library),
    ],
    ids=["rank", "search", "sort", "illustrate", "story"],
)
def test_a_job_leaves_no_vectors_or_open_files_to_the_garbage_collector(ranker, job):
    library, process = picsense.Library(Path(DEMO[0]).parent, ranker), psutil.Process()
    job(library)
    gc.collect()
    gc.disable()
    tracemalloc.start()
    try:
        files = process.num_fds()
        for _ in range(20):
            job(library)
        assert process.num_fds() - files < 20
        assert tracemalloc.get_traced_memory()[0] < 2**19
    finally:
        tracemalloc.stop()
        gc.enable()

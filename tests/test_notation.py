"""Lists as school books and other programs write them. No model is needed."""

import pytest
from helpers import DATA

import picsense
from picsense import Card
from picsense.documents.lists import entries_of, parse_vocabulary, read_vocabulary

NOUN, VERB, ADJECTIVE = "noun", "verb", "adjective"


def read(entries):
    """Each word, with whatever else was understood."""
    cards = map(Card, entries)
    return [
        " | ".join(
            filter(None, (c.word, c.grammar, c.hint, c.translation, c.entry.means, c.phrase))
        )
        for c in cards
    ]


@pytest.mark.parametrize(
    ("lang", "written", "word", "grammar", "part"),
    [
        ("de", "der Vogel, -Ö", "der Vogel", "-Ö", None),
        ("de", "der Stuhl, -ü, e", "der Stuhl", "-ü, e", None),
        ("de", 'das Haus, "-er', "das Haus", '"-er', None),
        ("de", "das Buch (¨-er)", "das Buch", "(¨-er)", None),
        ("de", "Tisch -e", "Tisch", "-e", None),
        ("de", "Löffel, -", "Löffel", "-", NOUN),
        ("de", "das Museum, die Museen", "das Museum", "die Museen", None),
        ("de", "das Obst (nur Sg.)", "das Obst", "(nur Sg.)", NOUN),
        ("de", "Katze, die", "Katze", "die", NOUN),
        ("de", "der Koch, ¨-e / die Köchin, -nen", "der Koch / die Köchin", None, None),
        ("de", "Lehrer*in", "Lehrer", None, None),
        ("de", "ein|kaufen", "einkaufen", None, VERB),
        ("de", "an|rufen, rief an, hat angerufen", "anrufen", None, VERB),
        ("de", "gehen, ging, gegangen", "gehen", "ging, gegangen", VERB),
        ("de", "fragen nach + Dat.", "fragen", "nach + Dat.", VERB),
        ("de", "sich freuen (über + A)", "sich freuen", "(über + A)", VERB),
        ("de", "stolz auf + Akk.", "stolz", "auf + Akk.", None),
        ("de", "mit + Dat.", "mit", "+ Dat.", None),
        ("de", "jdm. etw. geben", "geben", None, VERB),
        ("de", "(sich) waschen", "waschen", None, VERB),
        ("en", "bear n. A2", "bear", "n. A2", NOUN),
        ("en", "dance v., n. A1", "dance", "v., n. A1", VERB),
        ("en", "go (went, gone)", "go", "(went, gone)", VERB),
        ("en", "see, saw, seen", "see", "saw, seen", VERB),
        ("en", "slow, slower, slowest", "slow", "slower, slowest", ADJECTIVE),
        ("en", "fly (flying)", "fly", "(flying)", VERB),
        ("en", "child (pl. children)", "child", "(pl. children)", NOUN),
        ("en", "look after sb", "look after", "sb", None),
        ("es", "cansado/a", "cansado", None, None),
        ("es", "el/la profesor/a", "el profesor", None, NOUN),
        ("es", "dormir (o>ue)", "dormir", "(o>ue)", VERB),
        ("es", "soñar con", "soñar", "con", VERB),
        ("es", "mesa f", "mesa", "f", NOUN),
        ("fr", "heureux, -euse", "heureux", "-euse", None),
        ("fr", "pomme (n.f.)", "pomme", "(n.f.)", NOUN),
        ("fr", "parler à qn de qc", "parler", "à qn de qc", VERB),
        ("ja", "飲[の]み 物[もの]", "飲み物", None, None),
        ("ja", "走る (はしる)", "走る", "(はしる)", None),
        ("ja", "きれい（な）", "きれい", None, ADJECTIVE),
        ("zh", "猫 (māo)", "猫", "(māo)", None),
        ("ru", "книга (ж.)", "книга", "(ж.)", NOUN),
    ],
)
def test_grammar_is_neither_the_word_nor_a_hint(lang, written, word, grammar, part):
    """A `grammar` of None stands for all that was written."""
    for [entry] in (entries_of([written], lang), parse_vocabulary(written, lang=lang)):
        assert read([entry]) == [f"{word} | {grammar or written}"]
        assert (entry.word, next(iter(entry.parts_of_speech), None)) == (written, part)


@pytest.mark.parametrize(
    ("lang", "written"),
    [
        *(("en", each) for each in ("proper noun", "modern art", "the letter m", "yes, please")),
        *(("en", each) for each in ("big, large", "vitamin C.", "C++", "-ing", "T-shirt")),
        *(("de", each) for each in ("gehen/laufen", "Sofa|Couch", "Das ist gut, ist aber teuer")),
        *(("es", each) for each in ("el profesor/la profesora", "al lado de", "algo", "y/o")),
    ],
)
def test_what_only_looks_like_grammar_stays(lang, written):
    assert read(entries_of([written], lang)) == [written]


def test_an_objects_article_makes_no_noun_of_a_verb():
    entries = entries_of(["den Tisch decken", "die Decken", "die decken"], "de")
    assert [entry.parts_of_speech[:1] for entry in entries] == [(VERB,), (), ()]


def test_accents_as_a_mac_may_save_them():
    entries = parse_vocabulary("auf|ra\u0308umen\nder Stuhl, -u\u0308, e", lang="de")
    assert read(entries) == ["aufräumen | auf|räumen", "der Stuhl | -ü, e"]


def test_a_hint_beside_grammar_is_still_a_hint():
    assert read(entries_of(["bank (money) n. A1"])) == ["bank | n. A1 | money"]
    assert read(entries_of(["橋[はし] (bridge)"], "ja")) == ["橋 | 橋[はし] | bridge"]
    assert read(entries_of(["撮ります［しゃしんを～］"], "ja")) == ["撮ります | しゃしんを～"]


PLURALS = ["der Stuhl | -ü, e | chair", "der Löffel | - | spoon", "das Obst | fruit"]


@pytest.mark.parametrize("between", ["\t", ", ", "; ", ";", " - ", " = ", ": ", " | "])
def test_a_comma_before_grammar_parts_no_columns(between):
    rows = ["der Stuhl, -ü, e", "chair"], ["der Löffel, -", "spoon"], ["das Obst", "fruit"]
    assert read(parse_vocabulary("\n".join(map(between.join, rows)), lang="de")) == PLURALS


CALLING = ["anrufen | an|rufen | to phone", "einkaufen | ein|kaufen | to shop"]


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ('der Stuhl,"-ü, e",chair\nder Löffel,-,spoon\ndas Obst,,fruit', {"lang": "de"}, PLURALS),
        ("an|rufen - to phone\nein|kaufen - to shop", {"lang": "de"}, CALLING),
        ("an|rufen|to phone\nein|kaufen|to shop", {"lang": "de"}, CALLING),
        (
            "| Word | Meaning |\n|-|-|\n| an\\|rufen | to phone |\n| ein\\|kaufen | to shop |",
            {"lang": "de"},
            CALLING,
        ),
        ("go - went - gone\nsee - saw - seen", {}, ["go | went, gone", "see | saw, seen"]),
        (
            "der Hund,-e,dog",
            {"lang": "de", "columns": "word,plural,translation"},
            ["der Hund | dog"],
        ),
        (
            "rosa, rose\ncane, dog\ngatto, cat",
            {"lang": "it"},
            ["rosa | rose", "cane | dog", "gatto | cat"],
        ),
        ("Unit 3\ncat\ndog\nUnit 4\nbus", {}, ["cat", "dog", "bus"]),
        ("Animals:\ncat\ndog", {}, ["cat", "dog"]),
        ("Lektion 2 - Tiere\nder Hund - dog", {"lang": "de"}, ["der Hund | dog"]),
        ("第3課\n猫\n犬", {"lang": "ja"}, ["猫", "犬"]),
        ("Formula 1\nfootball", {}, ["Formula 1", "football"]),
        ("week 1\nweek 2", {}, ["week 1", "week 2"]),
        ("cat, dog, horse", {}, ["cat", "dog", "horse"]),
        ("Unit 3\ncat, dog, horse", {}, ["cat", "dog", "horse"]),
        (
            "Unit 3\ncat,dog,ice cream,bat (animal),owl",
            {},
            ["cat", "dog", "ice cream", "bat | animal", "owl"],
        ),
        ("猫、犬、馬", {"lang": "ja"}, ["猫", "犬", "馬"]),
        ("der Hund, dog, Der Hund bellt.", {"lang": "de"}, ["der Hund | dog | Der Hund bellt."]),
        (
            "owl\t<blockquote>An <b>owl</b> flew by.<small>A Book</small></blockquote>",
            {},
            ["owl | An owl flew by."],
        ),
    ],
)
def test_layouts(content, options, expected):
    assert read(parse_vocabulary(content, **options)) == expected


def test_a_title_that_is_left_out_is_named(caplog):
    parse_vocabulary("Unit 3\ncat\ndog")
    assert "left out as a title: line 1, 'Unit 3'" in caplog.text


def test_a_column_of_labels_is_the_part_of_speech():
    entries = parse_vocabulary("watch,schauen,v.\nwatch,die Uhr,n.")
    assert read(entries) == ["watch | schauen", "watch | die Uhr"]
    assert [entry.parts_of_speech for entry in entries] == [(VERB,), (NOUN,)]


def test_a_language_column_counts_if_it_names_the_words_language():
    [entry] = parse_vocabulary("term,parent,translation,language\npie,,,Spanish")
    assert (entry.word, entry.lang) == ("pie", "es")
    for content in ("word,language\nloop,Python", "land,hint,language\nFrance,,French"):
        [entry] = parse_vocabulary(content)
        assert (entry.lang, [*entry.extras]) == ("", ["language"])


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        (None, ["Eule | owl", "Kuh | cow", "Bus | bus"]),
        ("en", ["owl | Eule", "cow | Kuh", "bus | Bus"]),
    ],
)
def test_google_translates_rows_in_both_directions(lang, expected):
    rows = "German,English,Eule,owl\nEnglish,German,cow,Kuh\nGerman,English,Bus,bus,my note"
    entries = parse_vocabulary(rows, lang=lang)
    assert (read(entries), {entry.lang for entry in entries}) == (expected, {lang or "de"})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n".join(f"Klingon,English,{w},{w}" for w in "abcd"), "column 1 repeats 'Klingon'"),
        ("\n".join(f"Pets,{w}" for w in ("cat", "dog", "owl", "rat")), "column 1 repeats 'Pets'"),
        ("\n".join(f"{w},German,English" for w in ("Eule", "Kuh", "Bus")), "repeats 'German'"),
        ("cat, dog, horse\nrabbit, mouse, bird, cow", "line 1 is one entry or several"),
    ],
)
def test_a_list_that_is_in_doubt_is_refused(content, message):
    with pytest.raises(picsense.InputError, match=message):
        parse_vocabulary(content)
    assert parse_vocabulary(content, columns="-,word")


@pytest.mark.data
@pytest.mark.parametrize(
    ("name", "lang", "first"),
    [
        ("goethe-plurals.txt", "de", "der Apfel | -Ä"),
        ("oxford-pos.txt", None, "apple | n. A1"),
        ("separable-bar.md", "de", "aufräumen | auf|räumen | to tidy up"),
        ("furigana.txt", "ja", "食べる | 食[た]べる"),
        ("lute-language.csv", None, "pan"),
        ("google-saved.csv", None, "Igel | hedgehog"),
        (
            "kindle-usage.tsv",
            None,
            "seal | a sea animal that eats fish | Two seals lay on the rocks in the bay.",
        ),
    ],
)
def test_lists_that_were_reported(name, lang, first):
    entries = read_vocabulary(DATA / "faults" / "reported" / name, lang)
    assert read(entries)[0] == first
    assert not any(entry.hint or "," in Card(entry).word for entry in entries)

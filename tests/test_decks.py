"""Decks, as Anki imports and shows them."""

import html
import re
import shutil
import sqlite3
import time
from dataclasses import replace
from itertools import count, permutations

import genanki
import pytest
from anki.collection import Collection, ImportAnkiPackageRequest
from helpers import FLYING_BAT, ROOT, WOODEN_BAT

from picsense import Card, Entry, Sense
from picsense.documents.export import FORMATS
from picsense.library import export
from picsense.pictures.credit import Credit
from picsense.web import downloads

CLUB = Sense("x:1", ("bat",), "(sports) a club (of wood) for hitting a ball; often of willow")


@pytest.fixture
def anki(tmp_path, monkeypatch):
    collection = Collection(str(tmp_path / "anki.anki2"))
    seconds = count(time.time(), 2)  # Anki tells the newer note by whole seconds.

    def add(cards=None, name="deck", merge=False, **design):
        path = tmp_path / f"{name}.apkg"
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", next(seconds).__float__)
            if cards:
                export.save(cards, path, **design)
        request = ImportAnkiPackageRequest(package_path=str(path))
        request.options.merge_notetypes = merge
        collection.import_anki_package(request)
        return [collection.get_card(each) for each in sorted(collection.find_cards(""))]

    yield add
    collection.close()


def sides(card):
    """What is seen on the front, and what the back adds."""
    both = card.question(), card.answer().partition('<hr id="answer">')[2]
    marked = (re.sub(r"<img[^>]*>", " PICTURE ", side) for side in both)
    bare = (re.sub(r"(?s)<style>.*</style>|<[^>]*>", "", side) for side in marked)
    return tuple(" ".join(html.unescape(side).split()) for side in bare)


def test_a_note_belongs_to_its_deck_and_language(anki):
    anki([Card(Entry("ape", means="a primate"))])
    anki([Card(Entry("ape", means="a bee", lang="it"))])
    anki([Card(Entry("ape", means="to mimic"))], "verbs")
    cards = anki([Card(Entry("Ape", means="a great ape"), str(FLYING_BAT))])
    assert [sides(card)[1] for card in cards] == ["PICTURE a great ape", "a bee", "to mimic"]


def test_homonyms_keep_their_notes_in_any_order(anki):
    cards = [Card(Entry("die Bank", translation=each)) for each in ("bank", "bench")]
    before = [(card.id, sides(card)) for card in anki(cards)]
    assert [(card.id, sides(card)) for card in anki(cards[::-1])] == before


def test_grammar_is_on_the_card_and_a_note_outlives_a_change_to_it(anki):
    [before] = anki([Card(Entry("der Stuhl, -e", translation="chair", lang="de"))])
    [after] = anki([Card(Entry("der Stuhl, ¨-e", translation="chair", lang="de"))])
    assert (after.id, sides(after)) == (before.id, ("der Stuhl ¨-e", "chair"))


@pytest.mark.parametrize(("chance", "gloss"), [(0.9, "a club for hitting a ball"), (0.6, "")])
def test_only_a_sure_senses_gloss_is_printed(anki, chance, gloss):
    card = Card(Entry("bat"), str(WOODEN_BAT), CLUB, sense_probability=chance)
    assert [card.gloss] == glosses(anki([card])) == [gloss]


def edit(card, **fields):
    note = card.note()
    for name, value in fields.items():
        note[name] = value
    card.col.update_note(note)


def glosses(cards):
    return [card.note()["Gloss"] for card in cards]


def meaning(word, means):
    return Card(Entry(word, means=means), str(FLYING_BAT))


@pytest.mark.parametrize("merge", [False, True])
@pytest.mark.parametrize("later", ["deck", "elsewhere"])
def test_edits_in_anki_survive_and_our_changes_arrive(anki, later, merge):
    edited, _ = anki([meaning("bat", "ours"), meaning("owl", "old")])
    edit(edited, Gloss="mine")
    models = edited.col.models
    note_type = models.by_name("picsense 2")
    note_type["css"] = ".card { color: red }"
    note_type["tmpls"][0]["afmt"] += "My line"
    models.update_dict(note_type)
    for means in ("new", "new", "newer"):
        made = [meaning("bat", "ours"), meaning("owl", means), meaning("fox", "added")]
        cards = anki(made, later, merge, title="deck")
        assert glosses(cards) == ["mine", means, "added"]
        assert "color: red" in cards[0].answer()
        assert cards[0].answer().endswith("My line")


def test_a_change_replaces_an_edit_but_a_credit_or_flag_does_not(anki):
    made = [meaning(word, "ours") for word in ("bat", "owl", "fox")]
    for card in anki(made)[:2]:
        edit(card, Gloss="mine")
    flagged = [replace(c, credit=Credit("CC0", "Al", ""), notes=["unsure"]) for c in made[1:]]
    cards = anki([meaning("bat", "new"), *flagged])
    assert glosses(cards) == ["new", "mine", "ours"]
    assert (cards[2].note()["Credit"], cards[2].note().tags) == ("Al, CC0", ["picsense::check"])


def test_homonyms_of_the_second_release_keep_their_notes_in_another_order(anki, tmp_path):
    shutil.copy(ROOT / "tests" / "released" / "0.2.0" / "deck.apkg", tmp_path)
    before = anki()
    [noun] = (card for card in before if "noun" in card.note()["More"])
    word = noun.note()["Word"]
    made = [Card(Entry(word, pos=pos, means=f"the {pos}")) for pos in ("verb", "noun")]
    after = anki(made, title="Unit 1")
    assert [card.id for card in after] == [card.id for card in before]
    homonyms = [card for card in after if card.note()["Word"] == word and card.note()["More"]]
    assert glosses(homonyms)[-2:] == ["the noun", "the verb"]


@pytest.mark.parametrize(
    ("role", "values"),
    [
        ("translation", ["Fledermaus", "Schläger", "Keule"]),
        ("pos", ["noun", "verb", "adjective"]),
        ("means", ["an animal", "a club", "a turn"]),
        ("word", ["bat", "Bat", "BAT"]),
    ],
)
def test_a_note_keeps_its_id_as_homonyms_come_move_and_go(anki, role, values):
    made = [Card(replace(Entry("bat"), **{role: value})) for value in values]
    seen = {}
    for some in ([0], [1, 0], *permutations(range(3)), [2], [2]):
        cards = anki([made[place] for place in some])
        assert all(seen.setdefault(card.id, sides(card)) == sides(card) for card in cards)
    assert len(seen) == 3


def test_a_homonym_whose_translation_is_mended_keeps_its_note(anki):
    animal = Card(Entry("bat", translation="Fledermaus"), str(FLYING_BAT))
    anki([animal, Card(Entry("bat", translation="Schlager"), str(WOODEN_BAT))])
    mended = Card(Entry("bat", translation="Schläger"), str(WOODEN_BAT))
    cards = anki([Card(Entry("bat", translation="Keule")), mended, animal])
    assert [card.note()["Translation"] for card in cards] == ["Fledermaus", "Schläger", "Keule"]


def test_a_field_that_the_user_added_is_kept_when_note_types_are_merged(anki):
    [card] = anki([meaning("bat", "old")])
    note_type = (models := card.col.models).by_name("picsense 2")
    models.add_field(note_type, models.new_field("Mine"))
    models.update_dict(note_type)
    [card] = anki([meaning("bat", "new")], merge=True)
    assert (card.note()["Gloss"], "Mine" in card.note()) == ("new", True)


def test_a_file_that_is_not_this_deck_is_not_followed(anki, tmp_path):
    (tmp_path / "deck.apkg").write_text("no deck")
    anki([meaning("bat", "first")], title="One")
    assert glosses(anki([meaning("bat", "second")], title="Two")) == ["first", "second"]


def test_a_download_follows_the_last_one(anki, tmp_path, empty_cache):
    def downloaded(*cards):
        content = downloads.written(FORMATS[".apkg"], list(cards), title="deck")
        (tmp_path / "deck.apkg").write_bytes(content)
        return anki()

    bat, _ = downloaded(meaning("bat", "an animal"), meaning("owl", "old"))
    edit(bat, Hint="mine")
    cards = downloaded(meaning("bat", "a club"), meaning("owl", "new"), meaning("bat", "an animal"))
    assert {(card.note()["Hint"], card.note()["Gloss"]) for card in cards} == {
        ("mine", "an animal"),
        ("", "new"),
        ("", "a club"),
    }


def test_a_deck_of_the_first_release_is_not_touched(anki, tmp_path):
    model = genanki.Model(
        1_706_214_553,
        "picsense",
        fields=[{"name": name} for name in ("Word", "Phrase", "Picture", "Gloss")],
        templates=[{"name": "A", "qfmt": "{{Word}}", "afmt": '<hr id="answer">{{Gloss}}'}],
    )
    deck, guid = genanki.Deck(2**30, "deck"), genanki.guid_for("picsense", "bat", "", 1)
    deck.add_note(genanki.Note(model, ["bat", "", "", "old"], guid=guid))
    deck.write_to_file(tmp_path / "deck.apkg")
    anki()
    cards = anki([Card(Entry("bat", means="new"))])
    assert sorted(map(sides, cards)) == [("bat", "new"), ("bat", "old")]


def test_every_card_has_an_answer_in_both_directions(anki):
    cards = [
        Card(Entry("la mazza", translation="the bat", lang="it"), str(WOODEN_BAT), CLUB),
        Card(Entry("la mazza", hint="sport", lang="it"), None, CLUB),
        Card(Entry("bat", means="my words"), None, CLUB),
        Card(Entry("?")),
    ]
    assert [sides(card) for card in anki(cards, front="both")] == [
        ("la mazza", "PICTURE the bat"),
        ("PICTURE the bat", "la mazza"),
        ("la mazza (sport)", "bat: a club for hitting a ball"),
        ("bat: a club for hitting a ball", "la mazza (sport)"),
        ("bat", "my words"),
        ("my words", "bat"),
        ("?", "No picture or meaning was found. Edit this note to add one."),
    ]


def test_picture_to_word_with_all_that_the_list_had(anki):
    extras = {"ipa": "/bæt/", "audio": "[sound:bat.mp3]"}
    entry = Entry("bat", "Two <i> bats [sound:x]", tags="unit1", extras=extras)
    credit = Credit("CC0", "The makers", "https://example.org", "https://example.org/l")
    made = Card(entry, str(FLYING_BAT), notes=["unsure"], credit=credit, target=(8, 12))
    [card] = anki([made], title="Animals::Wild", front="picture", tags="a, b")
    assert sides(card) == (
        "PICTURE",
        "bat Two <i> bats [sound:x] ipa /bæt/ "
        "The makers, CC0 (https://example.org/l), https://example.org",
    )
    assert card.note()["Phrase"] == "Two &lt;i&gt; <b>bats</b> &#91;sound:x&#93;"
    assert sorted(card.note().tags) == ["a", "b", "picsense::check", "unit1"]
    assert card.col.decks.name(card.did) == "Animals::Wild"


def test_a_python_whose_sqlite_cannot_serialise(anki, monkeypatch):
    class Older(sqlite3.Connection):
        serialize = None

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path: connect(path, factory=Older))
    assert len(anki([Card(Entry("bat"))])) == 1

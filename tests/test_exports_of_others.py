"""Lists as Anki and Quizlet export them."""

import pytest
from anki.collection import Collection

from picsense.documents.lists import parse_vocabulary, read_vocabulary

CARDS = [("bat", "an animal; it flies"), ("soil; earth", "ground;dirt"), ("owl", "a bird")]


@pytest.mark.parametrize("with_guid", [False, True])
def test_a_cell_that_begins_with_a_hash_in_ankis_export(tmp_path, with_guid):
    fronts = ["#hashtag", "bat", "# of legs", "#"]
    collection = Collection(str(tmp_path / "anki.anki2"))
    for number, front in enumerate(fronts):
        note = collection.new_note(collection.models.by_name("Basic"))
        note.fields, note.guid = [front, "what it means here"], f"#{number}aB"
        collection.add_note(note, 1)
    others = {"with_html": True, "with_tags": True, "with_deck": False, "with_notetype": False}
    path = tmp_path / "notes.txt"
    collection.export_note_csv(out_path=str(path), limit=None, with_guid=with_guid, **others)
    collection.close()
    path.write_text(path.read_text() + "#a comment\tof two cells\n")
    assert [entry.word for entry in read_vocabulary(path)] == fronts


def test_a_quoted_hash_in_any_other_table():
    entries = parse_vocabulary('word,means\n"# Birds, and bees",\n"# of legs",a count\n')
    assert [entry.word for entry in entries] == ["# of legs"]


@pytest.mark.parametrize("between", ["\t", ","])
@pytest.mark.parametrize("end", ["", ";", ";\n\n\n"])
@pytest.mark.parametrize("cards", [CARDS, CARDS[::-1]])
def test_semicolons_within_quizlets_one_line(cards, between, end):
    line = ";".join(map(between.join, cards)) + end
    entries = parse_vocabulary(line, columns="word,means")
    assert [(entry.word, entry.means) for entry in entries] == cards

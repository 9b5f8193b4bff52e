"""A list or a story that is run again is taken from the cache, unless what it rests on changed."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from helpers import DATA, FIELD_MOUSE, WOODEN_BAT

import picsense
from picsense.indexing.gallery import Gallery
from picsense.library import export
from picsense.pictures import svg

pytestmark = pytest.mark.data

STORY = "Mum has a cat. I do not kick. We eat an apple."


@pytest.fixture(autouse=True)
def source(fresh_cache, monkeypatch):
    monkeypatch.setenv("PICSENSE_SYMBOLS_SOURCE", str(DATA / "symbols" / "mulberry"))


@pytest.fixture
def asked(monkeypatch):
    """The words that the matcher is asked for."""
    words, answer = [], Gallery.answer

    def noted(gallery, question, *arguments, **keywords):
        words.append(question.word)
        return answer(gallery, question, *arguments, **keywords)

    monkeypatch.setattr(Gallery, "answer", noted)
    return words


def test_only_a_changed_sentence_is_worked_out_again(asked):
    first = picsense.story(STORY)
    asked.clear()
    assert picsense.story(STORY) == first
    assert asked == []
    changed = STORY.replace("an apple", "a banana")
    second = picsense.story(changed)
    assert "banana" in asked
    assert "cat" not in asked
    assert second.to_dict() == picsense.story(changed, cache=False).to_dict()


def test_only_a_changed_entry_is_worked_out_again(asked):
    picsense.illustrate(["cat", "no running", "bat (animal)"])
    asked.clear()
    entries = ["no running", "bat (baseball)", "cat"]
    cards = picsense.illustrate(entries)
    assert set(asked) == {"bat"}
    assert cards == picsense.illustrate(entries, cache=False)


def test_a_new_picture_or_name_is_noticed(folder):
    def pictured():
        [card] = picsense.illustrate(["Sam"], folder, symbols=True)
        unit = picsense.story("I like Sam.", folder, symbols=True).units[-1]
        return {each.picture and Path(each.picture).name for each in (card, unit)}

    assert pictured() == {None}
    (folder / "tags.csv").write_text(f"file,tags\n{FIELD_MOUSE.name},Sam\n")
    assert pictured() == {FIELD_MOUSE.name}
    (folder / "tags.csv").unlink()
    shutil.move(folder / WOODEN_BAT.name, folder / "Sam.png")
    assert pictured() == {"Sam.png"}


def test_a_symbol_is_drawn_once_and_no_own_picture_is_kept(folder, fresh_cache, monkeypatch):
    cards = picsense.illustrate(["cat", ("mouse", "computer mouse")], folder, symbols=True)
    assert [bool(card.credit) for card in cards] == [True, False]
    export.save(cards, first := folder.with_name("first.html"), title="Words")
    monkeypatch.setattr(svg, "_ask", None)
    export.save(cards, second := folder.with_name("second.html"), title="Words")
    assert second.read_bytes() == first.read_bytes()
    with closing(sqlite3.connect(fresh_cache / "symbols" / "drawn.sqlite")) as db:
        assert db.execute("SELECT count(*) FROM entries").fetchone() == (1,)


def test_no_text_is_kept_without_the_cache(fresh_cache):
    picsense.story(STORY, cache=False)
    assert not (fresh_cache / "results").exists()

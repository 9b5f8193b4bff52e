"""The rule of corrections, over random edits, moves, insertions and duplicates.

A correction goes back to its own entry or word. Where that is in doubt it is applied to nothing,
and named. The tests know the truth because they make each change themselves.
"""

import re
import tempfile
from collections import Counter
from dataclasses import replace
from itertools import count
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from picsense import Card, Entry, Sentence, Story, Unit
from picsense.documents.corrections.alignment import Item, align
from picsense.documents.lists import corrections as lists
from picsense.documents.stories import corrections as stories
from picsense.documents.stories.table import Draft
from picsense.library import export
from picsense.library.stories import save

often = settings(derandomize=True, max_examples=300, deadline=None)


def changed(data, items, new, times=6):
    """The items after some are moved, inserted, duplicated or deleted."""
    items = list(items)
    for step in data.draw(st.lists(st.sampled_from("midx"), max_size=times)):
        if step == "i" or not items:
            item = new()
        else:
            place = data.draw(st.integers(0, len(items) - 1))
            item = items[place] if step == "d" else items.pop(place)
        if step != "x":
            items.insert(data.draw(st.integers(0, len(items))), item)
    return items


# Each word's entries differ in one column, and those of "cat" in none.
ENTRIES = [
    *(Entry("watch", pos=each, lang="en") for each in ("noun", "verb")),
    *(Entry("pain", lang=each) for each in ("fr", "de", "it")),
    *(Entry("bat", each, lang="en") for each in ("A bat flies at night.", "He swings his bat.")),
    *(Entry("lock", translation=each, lang="en") for each in ("Schloss", "Locke", "Schleuse")),
    *(Entry("mouse", hint=each, lang="en") for each in ("animal", "computer")),
    Entry("cat", lang="en"),
]
EDITS = [
    lambda entry: entry,
    lambda entry: replace(entry, word=entry.word.title()),
    lambda entry: replace(entry, word=f"the {entry.word}"),
    lambda entry: replace(entry, phrase=entry.phrase.replace("i", "ii", 1)),
    lambda entry: replace(entry, hint=entry.hint or "new"),
    lambda entry: replace(entry, extras={"level": "A1"}),
]


@often
@given(st.lists(st.sampled_from(ENTRIES), min_size=1, max_size=10), st.data())
def test_a_list(before, data):
    after = changed(data, before, lambda: data.draw(st.sampled_from(ENTRIES)))
    before, after = ([*each, Entry("end", lang="en")] for each in (before, after))
    edited = [data.draw(st.sampled_from(EDITS))(entry) for entry in after]
    cards = [Card(replace(e, picture=f"{n}.png", listed=e)) for n, e in enumerate(before)]
    with tempfile.TemporaryDirectory() as folder:
        export.save(cards, table := Path(folder, "out.csv"))
        entries, unplaced = lists.corrected(edited, table)

    placed = {int(e.picture[:-4]): place for place, e in enumerate(entries) if e.picture}
    named = [int(each.changes["picture"][:-4]) for each in unplaced]
    assert sorted([*placed, *named]) == [*range(len(before))]
    assert all(before[old] == after[new] for old, new in placed.items())
    assert not [old for old in named if before.count(before[old]) == after.count(before[old]) == 1]


def spans(sentence):
    return [word.span() for word in re.finditer(r"\w+", sentence)]


@often
@given(st.data())
def test_a_story(data):
    """A word is (text, number), and a copy has its original's number. Each sentence has a word that
    others share, once or twice, among words of its own."""
    numbers = count()

    def word(text=None):
        return text or f"w{next(numbers)}", next(numbers)

    def sentence():
        shared = data.draw(st.lists(st.sampled_from(["paint", "кот"]), min_size=1, max_size=2))
        return (word(), *(each for text in shared for each in (word(text), word())), word())

    def paragraph():
        return [sentence() for _ in range(data.draw(st.integers(1, 3)))]

    def reworded(words):
        at = data.draw(st.integers(0, len(words)))
        added = data.draw(st.sampled_from([None, None, "paint", "кот", "котлета"]))
        return (*words[:at], word(added), *words[at:]) if added else words

    before = [paragraph() for _ in range(data.draw(st.integers(1, 3)))]
    after = [changed(data, each, sentence, 2) for each in changed(data, before, paragraph, 3)]
    after = [[*map(reworded, each)] for each in after]

    def told(paragraphs):
        return [(" ".join(w for w, _ in s), n, s) for n, p in enumerate(paragraphs) for s in p]

    story = Story(
        [
            Sentence(text, [Unit(w, word=f"is{n}", is_asked=True) for w, n in words], number)
            for text, number, words in told(before)
        ]
    )
    with tempfile.TemporaryDirectory() as folder:
        save(story, table := Path(folder, "out.csv"))
        new = [Draft(text, number) for text, number, _ in told(after)]
        drafts, unplaced = stories.corrected(new, table, spans, "en")

    placed = []
    for draft, (text, _, words) in zip(drafts, told(after), strict=True):
        for each in draft.corrections:
            assert each.word == f"is{words[spans(text).index((each.start, each.end))][1]}"
            placed.append(each.word)
    named = [each.changes["word"] for each in unplaced]
    assert sorted(placed + named) == sorted(unit.word for unit in story.units)
    # One that is still there once, and whose sentence was given no more of it, is never in doubt.
    times = Counter(each for _, _, words in told(after) for each in words)
    old = {each for _, _, words in told(before) for each in words}
    for _, _, words in told(after):
        for text, number in words:
            if times[text, number] == 1 and all(w in old for w in words if w[0] == text):
                assert f"is{number}" in placed


@often
@given(st.lists(st.sampled_from("abc"), max_size=12), st.data())
def test_twins_keep_their_order_while_only_others_come(keys, data):
    new = [(key, place) for place, key in enumerate(keys)]
    for number in range(data.draw(st.integers(0, 4))):
        new.insert(data.draw(st.integers(0, len(new))), (number, None))
    pairs = align([Item((key,)) for key in keys], [Item((key,)) for key, _ in new], lambda i, j: 1)
    assert all(new[j][1] == i for i, j in pairs.items())
    assert len(pairs) == len(keys)


def test_many_twins_are_not_each_compared_with_each():
    asked = []
    items = [Item((n, "same")) for n in range(4000)]
    pairs = align(items[:2000], items[2000:], lambda i, j: asked.append(i) or 1)
    assert (pairs, len(asked)) == ({n: n for n in range(2000)}, 2000)

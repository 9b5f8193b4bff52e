"""A story whole, with its corrections and the user's own pictures, as a `.picsense` file."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from more_itertools import map_reduce

from picsense.documents import saved
from picsense.documents.corrections import NO_PICTURE, YES
from picsense.documents.saved import Changes, Correction, Line, Version, archive
from picsense.documents.saved.shown import Shown
from picsense.documents.stories.records import Story, Unit
from picsense.documents.stories.table import Draft
from picsense.language import text


def as_file(story: Story, title: str) -> bytes:
    source = story.source or saved.StoryDocument()
    present, *earlier = source.versions or [Version([], [])]
    parts = [Line(each.text, each.paragraph) for each in story.sentences]
    if parts != present.parts:  # A program has changed the sentences.
        source, present, earlier = replace(source, text=""), Version([], []), [present, *earlier]

    shown, corrections = Shown(source), []
    by_sentence = map_reduce(present.corrections, lambda each: each.place[0])
    for number, sentence in enumerate(story.sentences):
        for unit, (start, end) in zip(sentence.units, sentence.spans(), strict=True):
            own = [c for c in by_sentence.get(number, ()) if start <= c.place[1] < end]
            is_unmarked = not own and unit.mark is None
            if is_unmarked and any(_gives(swap, unit, shown) for swap in source.swaps):
                continue
            changes = own[0].changes if own else Changes()
            changes = replace(changes, word=unit.word if unit.is_asked else changes.word)
            changes = replace(changes, negated=unit.mark)
            if unit.own or changes.given() or not own:  # Else it only exempts the word from a swap.
                changes = shown.added(changes, unit.picture, unit.name, unit.credit, unit.own)
            if own or changes.given():
                corrections.append(Correction((number, start, end), unit.text, changes))
    document = replace(source, title=title, lang=story.lang, text=source.text or _as_text(parts))
    versions = [Version(parts, corrections), *earlier]
    return archive.encoded(replace(document, versions=versions, pictures=shown.pictures), "story")


def from_drafts(drafts: Sequence[Draft], source: saved.StoryDocument) -> saved.StoryDocument:
    """The story that a table tells, with the corrections in it."""
    parts = [Line(each.text, each.paragraph) for each in drafts]
    corrections = [
        Correction(
            (number, each.start, each.end),
            draft.text[each.start : each.end],
            Changes(
                picture=each.picture or None,
                word=each.word or None,
                negated=each.negated == YES if each.negated else None,
            ),
        )
        for number, draft in enumerate(drafts)
        for each in draft.corrections
    ]
    return replace(source, text=_as_text(parts), versions=[Version(parts, corrections)])


def _gives(swap: saved.Swap, unit: Unit, shown: Shown) -> bool:
    """Whether the unit has its picture from that swap."""
    words, in_unit = (set(text.tokens(text.normalise(each))) for each in (swap.word, unit.text))
    name = unit.name if unit.picture else NO_PICTURE
    return unit.own and words <= in_unit and shown.is_named(swap.changes, name)


def _as_text(lines: list[Line]) -> str:
    paragraphs = groupby(lines, lambda line: line.paragraph)
    return "\n\n".join("\n".join(line.text for line in each) for _, each in paragraphs)

"""Applies a saved story's corrections to its sentences."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from more_itertools import map_reduce

from picsense.documents.corrections import Unplaced, as_cell
from picsense.documents.saved import Changes, Line, StoryDocument
from picsense.documents.stories.following import Following, Place, Splitter, Words
from picsense.documents.stories.table import Correction, Draft
from picsense.indexing.gallery import Gallery
from picsense.tasks.saved import Pictures, with_originals


def applied(
    source: StoryDocument, file: Path, drafts: list[Draft], split: Splitter, gallery: Gallery
) -> tuple[list[Draft], StoryDocument, list[Unplaced]]:
    """The drafts with their corrections, the document as it now stands, and what found no word."""
    words = Words(drafts, split, source.lang)
    source = source.followed(
        [Line(each.text, each.paragraph) for each in drafts],
        lambda before: Following(Words(before, split, source.lang), words),
    )
    pictures, unplaced = Pictures(source, file, gallery), [*source.waiting(file)]
    at_home = with_originals(source, gallery)

    def placed() -> Iterator[tuple[Place, Changes]]:
        for swap in at_home.swaps:
            if not (places := [*words.wherever(swap.word)]):
                unplaced.append(source.unplaced(swap.word, swap.changes, file))
            yield from ((place, swap.changes) for place in places)
        # A word's own correction wins, even one that changes nothing.
        yield from ((Place(*c.place), c.changes) for c in at_home.versions[0].corrections)

    def correction(place: Place, changes: Changes) -> Correction:
        picture = pictures.of(changes, words.text(place))
        cells = picture, changes.word or "", as_cell(changes.negated)
        return Correction(*place[1:], *cells, str(file), file.parent)

    by_sentence = map_reduce(
        (each for each in dict(placed()).items() if each[1].given()),
        lambda each: each[0].sentence,
        lambda each: correction(*each),
    )
    drafts = [replace(each, corrections=by_sentence.get(n, ())) for n, each in enumerate(drafts)]
    return drafts, source, unplaced + pictures.missing

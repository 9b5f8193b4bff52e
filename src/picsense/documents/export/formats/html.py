"""A printable board or a classroom sheet, in one file."""

from collections import Counter

from more_itertools import chunked

from picsense import pages
from picsense.documents.cards import Card
from picsense.documents.export import classroom
from picsense.documents.export.colours import KEY, colour_of
from picsense.documents.export.design import Design, Format
from picsense.documents.lists import markup
from picsense.language import LANGUAGES


def write(cards: list[Card], design: Design) -> bytes:
    printed, values = classroom.lay_out(cards, design) if design.sheet else _board(cards, design)
    pictures = pages.inline_pictures((card.drawn for card in printed), 480)
    uses = Counter(pictures[card.drawn] for card in printed if card.drawn)
    return pages.render(
        f"cards/{design.sheet or 'board'}.html",
        title=design.title,
        language=LANGUAGES[cards[0].lang],
        cards=printed,
        pictures=pictures,
        shared={data: number for number, data in enumerate(uses) if uses[data] > 1},
        plain=markup.plain,
        **values,
    )


def _board(cards: list[Card], design: Design) -> classroom.Sheet:
    grid = design.cells()
    cells = [(card, colour_of(card) if design.colours else None) for card in cards]
    return classroom.Sheet(
        cards,
        {
            "grid": grid,
            "pages": list(chunked(cells, grid.rows * grid.columns)) if grid else [cells],
            "key": [colour for colour in KEY if any(colour is each for _, each in cells)],
        },
    )


FORMAT = Format(".html", "text/html", write, makes_sheets=True)

"""A printable board, in one file."""

from collections import Counter

from more_itertools import chunked

from picsense import pages
from picsense.documents.cards import Card
from picsense.documents.export.colours import KEY, colour_of
from picsense.documents.export.design import Design, Format
from picsense.documents.lists import markup
from picsense.language import LANGUAGES


def write(cards: list[Card], design: Design) -> bytes:
    grid = design.cells()
    cells = [(card, colour_of(card) if design.colours else None) for card in cards]
    pictures = pages.inline_pictures((card.picture for card in cards), 480)
    uses = Counter(pictures[card.picture] for card in cards if card.picture)
    return pages.render(
        "board.html",
        title=design.title,
        language=LANGUAGES[cards[0].lang],
        cards=cards,
        grid=grid,
        sheets=list(chunked(cells, grid.rows * grid.columns)) if grid else [cells],
        pictures=pictures,
        shared={data: number for number, data in enumerate(uses) if uses[data] > 1},
        key=[colour for colour in KEY if any(colour is each for _, each in cells)],
        plain=markup.plain,
    )


FORMAT = Format(".html", "text/html", write)

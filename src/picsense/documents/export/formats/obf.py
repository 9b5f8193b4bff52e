"""One board in Open Board Format, with its pictures inside."""

import base64

from picsense.documents.cards import Card
from picsense.documents.export import open_board
from picsense.documents.export.design import Design, Format
from picsense.documents.lists.boards import Json
from picsense.errors import InputError


def write(cards: list[Card], design: Design) -> bytes:
    if source := open_board.source_of(cards):
        if len(source.boards) > 1 or source.files:
            raise InputError("An .obf file holds one board and no other files. Write an .obz.")
        made = open_board.filled(source, cards, design, _inline)
    else:
        grid = design.cells() or open_board.grid_for(len(cards))
        if len(cards) > grid.rows * grid.columns:
            raise InputError(
                f"{len(cards)} cards do not fit in {grid.rows}x{grid.columns} cells. Choose a "
                "larger grid, or write an .obz, which links several boards."
            )
        made = open_board.new_boards(cards, design, grid, _inline)
    [board] = made.boards.values()
    return open_board.as_json(board)


def _inline(jpeg: bytes) -> Json:
    return {"data": f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"}


FORMAT = Format(".obf", "application/json", write, open_board.fills)

"""Cards as boards in Open Board Format: new boards, or the given ones with pictures filled in."""

import copy
import io
import json
import math
from collections.abc import Callable
from typing import NamedTuple

from more_itertools import chunked, padded

from picsense.documents.cards import Card
from picsense.documents.export import board_apps
from picsense.documents.export.colours import colour_of
from picsense.documents.export.design import Design, Grid
from picsense.documents.lists.boards import BoardSet, Json
from picsense.errors import InputError
from picsense.store.entries import digest

VERSION = "open-board-0.1"

Holder = Callable[[bytes], Json]
"""Puts a JPEG where the format keeps it, and gives the fields that lead to it."""


class _Cell(NamedTuple):
    board: Json
    button: Json
    card: Card


def fills(card: Card) -> bool:
    """Whether a board takes the card's picture. A command takes only the user's own choice."""
    if (button := card.entry.button) is None:
        return True
    return not button.has_picture and (not button.is_command or bool(card.entry.picture))


def source_of(cards: list[Card]) -> BoardSet | None:
    """The boards that the cards were read from."""
    sources = {card.entry.button.source if card.entry.button else None for card in cards}
    return sources.pop() if len(sources) == 1 else None


def grid_for(cells: int) -> Grid:
    """Three wide to two high, as a tablet is."""
    rows = max(1, round(math.sqrt(cells / 1.5)))
    return Grid(rows, math.ceil(cells / rows))


def new_boards(cards: list[Card], design: Design, grid: Grid, hold: Holder) -> BoardSet:
    """Where one board is too small, its last cell leads on to the next, and the last back."""
    size = grid.rows * grid.columns
    if size == 1 and len(cards) > 1:
        raise InputError("A grid of one cell has no room for a link to the next board.")
    parts = list(chunked(cards, size if len(cards) <= size else size - 1))
    paths = [f"boards/{number}.obf" for number in range(1, len(parts) + 1)]
    boards, pictured = {}, []
    for page, part in enumerate(parts):
        buttons = [_button(card, f"{page + 1}-{n}", design) for n, card in enumerate(part, 1)]
        order = list(padded([button["id"] for button in buttons], None, size))
        board: Json = {
            "format": VERSION,
            "id": "",
            "locale": part[0].lang,
            "name": f"{design.title} {page + 1}" if page else design.title,
            "buttons": buttons,
            "images": [],
            "sounds": [],
        }
        pictured += [_Cell(board, *each) for each in zip(buttons, part, strict=True)]
        if len(parts) > 1:
            link = {"id": "", "path": paths[(page + 1) % len(parts)]}
            buttons.append({"id": f"{page + 1}-next", "label": "→", "load_board": link})
            order[-1] = buttons[-1]["id"]
        board["grid"] = grid._asdict() | {"order": list(chunked(order, grid.columns))}
        boards[paths[page]] = board
    return _finished(BoardSet(boards, {}, {}), pictured, hold)


def filled(source: BoardSet, cards: list[Card], design: Design, hold: Holder) -> BoardSet:
    """The given boards with the cards' pictures. An id that is replaced is kept beside it."""
    if design.grid:
        raise InputError("A board that is given keeps its own grid. Leave out --grid.")
    boards, pictured = copy.deepcopy(source.boards), []
    for card in cards:
        assert card.entry.button
        board = boards[card.entry.button.path]
        button = board["buttons"][card.entry.button.index]
        if fills(card):
            pictured.append(_Cell(board, button, card))
        if design.colours and not button.get("background_color"):
            button.update(_colours(card) | {k: v for k, v in button.items() if v})
    made = BoardSet(boards, copy.deepcopy(source.manifest), source.files)
    return _finished(made, pictured, hold)


def _finished(made: BoardSet, cells: list[_Cell], hold: Holder) -> BoardSet:
    """Puts in the cells' pictures, and makes the boards ready for the apps."""
    paths = [cell.card.drawn for cell in cells if cell.card.drawn]
    pictures = board_apps.reduced_to_fit(paths, made)
    for board, button, card in cells:
        if card.drawn:
            image_id = _add_image(board, card, pictures[card.drawn], hold)
            board_apps.replace_id(button, "image_id", image_id)
    board_apps.make_private(made)
    board_apps.renew_ids(made)
    return made


def as_json(value: Json) -> bytes:
    return json.dumps(value, indent=2).encode()


def _button(card: Card, button_id: str, design: Design) -> Json:
    entry = card.entry
    own = {
        "grammar": card.grammar,
        "hint": entry.hint,
        "phrase": entry.phrase,
        "translation": entry.translation,
    }
    own |= {"means": entry.means, "pos": entry.pos, "tags": entry.tags}
    extensions: Json = {**own, "columns": dict(entry.extras)}
    return (
        {"id": button_id, "label": card.word}
        | (_colours(card) if design.colours else {})
        | {f"ext_picsense_{name}": value for name, value in extensions.items() if value}
    )


def _colours(card: Card) -> Json:
    colour = colour_of(card)
    return {"background_color": colour.background, "border_color": colour.border} if colour else {}


def _add_image(board: Json, card: Card, jpeg: bytes, hold: Holder) -> str:
    from PIL import Image

    image_id = f"picsense-{digest(jpeg).hex()}"
    board["images"] = images = board.get("images") or []
    if all(image.get("id") != image_id for image in images):
        width, height = Image.open(io.BytesIO(jpeg)).size
        image: Json = {"id": image_id, "width": width, "height": height}
        image |= {"content_type": "image/jpeg", **hold(jpeg)}
        if credit := card.credit:  # With no licence, an app takes a picture to be private.
            licence = {"type": credit.licence, "copyright_notice_url": credit.licence_address}
            licence |= {"author_name": credit.author, "source_url": credit.address}
            image["license"] = {key: value for key, value in licence.items() if value}
        images.append(image)
    return image_id

"""Cards as boards in Open Board Format: new boards, or the given ones with pictures filled in."""

import copy
import io
import json
import math
from collections.abc import Callable
from dataclasses import replace

from more_itertools import chunked, padded

from picsense import pages
from picsense.documents.cards import Card
from picsense.documents.export.colours import colour_of
from picsense.documents.export.design import Design, Grid
from picsense.documents.lists.boards import BoardSet, Json
from picsense.errors import InputError
from picsense.store.entries import digest

VERSION = "open-board-0.1"
_SIDE = 400  # pixels

Holder = Callable[[bytes], Json]
"""Puts a JPEG where the format keeps it, and gives the fields that lead to it."""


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
    # An app that has a board with the same id may replace it, or skip the new one.
    named = digest(json.dumps([design.title, cards[0].lang]).encode()).hex()[:12]
    ids = [f"picsense-{named}-{number}" for number in range(1, len(parts) + 1)]
    pictures = pages.reduced_pictures((card.picture for card in cards), _SIDE)
    boards = {}
    for page, part in enumerate(parts):
        buttons = [_button(card, f"{page + 1}-{n}", design) for n, card in enumerate(part, 1)]
        order = list(padded([button["id"] for button in buttons], None, size))
        board: Json = {
            "format": VERSION,
            "id": ids[page],
            "locale": part[0].lang,
            "name": f"{design.title} {page + 1}" if page else design.title,
            "buttons": buttons,
            "images": [],
            "sounds": [],
        }
        for card, button in zip(part, buttons, strict=True):
            if card.picture:
                button["image_id"] = _add_image(board, card, pictures[card.picture], hold)
        if len(parts) > 1:
            following = ids[(page + 1) % len(parts)]
            link = {"id": following, "path": f"boards/{following}.obf"}
            buttons.append({"id": f"{page + 1}-next", "label": "→", "load_board": link})
            order[-1] = buttons[-1]["id"]
        board["grid"] = grid._asdict() | {"order": list(chunked(order, grid.columns))}
        boards[f"boards/{ids[page]}.obf"] = board
    return BoardSet(boards, {}, {})


def filled(source: BoardSet, cards: list[Card], design: Design, hold: Holder) -> BoardSet:
    """Only adds: every field keeps its value, but for an `image_id` that led to no picture."""
    if design.grid:
        raise InputError("A board that is given keeps its own grid. Leave out --grid.")
    boards = copy.deepcopy(source.boards)
    pictures = pages.reduced_pictures((card.picture for card in cards if fills(card)), _SIDE)
    for card in cards:
        assert card.entry.button
        board = boards[card.entry.button.path]
        button = board["buttons"][card.entry.button.index]
        if card.picture and fills(card):
            if button.get("image_id") not in (None, ""):
                button.setdefault("ext_picsense_former_image_id", button["image_id"])
            button["image_id"] = _add_image(board, card, pictures[card.picture], hold)
        if design.colours and not button.get("background_color"):
            button.update(_colours(card) | {k: v for k, v in button.items() if v})
    return replace(source, boards=boards)


def as_json(value: Json) -> bytes:
    return json.dumps(value, indent=2).encode()


def _button(card: Card, button_id: str, design: Design) -> Json:
    entry = card.entry
    own = {"hint": entry.hint, "phrase": entry.phrase, "translation": entry.translation}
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

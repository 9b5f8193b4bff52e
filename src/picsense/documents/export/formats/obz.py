"""A package of boards in Open Board Format, with their pictures as files."""

import io
import zipfile
from pathlib import PurePosixPath

from picsense.documents.cards import Card
from picsense.documents.export import open_board
from picsense.documents.export.design import Design, Format
from picsense.documents.lists.boards import MANIFEST, Json
from picsense.store.entries import digest

_MOST_CELLS = 54  # Unless the user chooses a grid: 6 by 9.


def write(cards: list[Card], design: Design) -> bytes:
    added: dict[str, bytes] = {}

    def hold(jpeg: bytes) -> Json:
        # Cboard looks for pictures in images/ and for boards in boards/.
        added[path := f"images/picsense-{digest(jpeg).hex()}.jpg"] = jpeg
        return {"path": path}

    if source := open_board.source_of(cards):
        made = open_board.filled(source, cards, design, hold)
    else:
        grid = design.cells() or open_board.grid_for(min(len(cards), _MOST_CELLS))
        made = open_board.new_boards(cards, design, grid, hold)

    manifest = made.manifest or {
        "format": open_board.VERSION,
        "root": next(iter(made.boards)),
        "paths": {"boards": {b["id"]: path for path, b in made.boards.items()}},
    }
    if added:
        manifest["paths"] = paths = manifest.get("paths") or {}
        paths["images"] = (paths.get("images") or {}) | {PurePosixPath(p).stem: p for p in added}

    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, value in {MANIFEST: manifest, **made.boards}.items():
            archive.writestr(path, open_board.as_json(value))
        for path, content in (made.files | added).items():
            archive.writestr(path, content)
    return output.getvalue()


FORMAT = Format(".obz", "application/zip", write, open_board.fills)

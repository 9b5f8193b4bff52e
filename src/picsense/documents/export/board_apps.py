"""What the importers of Cboard, CoughDrop and its forks need, beyond Open Board Format."""

import json
import logging
from collections import Counter

from picsense import pages
from picsense.documents.lists.boards import BoardSet, Json
from picsense.store.entries import digest

log = logging.getLogger(__name__)

# CoughDrop and each of its forks read only the settings under their own name.
_SETTINGS = ("ext_coughdrop_settings", "ext_sweetsuite_settings", "ext_lingolinq_settings")
# Cboard stores a button with its picture and sound inside, in base64. Outside Chrome's family it
# refuses an import whose buttons come to more characters than this.
_CBOARD_LIMIT = 4 * 2**20
_AROUND_PICTURE = 100  # characters: its key and type, and a link's id
_SIDES = (400, 320, 256, 200, 160, 128)  # pixels


def make_private(made: BoardSet) -> None:
    """Without this they publish a board, with the user's photos on it."""
    for board in made.boards.values():
        for key in _SETTINGS:
            given = board.get(key)
            board[key] = (given if isinstance(given, dict) else {}) | {"private": True}


def renew_ids(made: BoardSet) -> None:
    """Gives the boards ids that follow from all their content, and mends the links to them.

    Cboard skips a board whose id it has, and drops the links to a skipped one. So when one board
    changes, all of them need new ids.
    """
    files = {path: digest(data).hex() for path, data in made.files.items()}
    content = digest(json.dumps([made.boards, files]).encode()).hex()[:12]
    by_path = {path: f"picsense-{content}-{n}" for n, path in enumerate(made.boards, 1)}
    by_id = {str(b["id"]): by_path[path] for path, b in made.boards.items() if "id" in b}
    for path, board in made.boards.items():
        replace_id(board, "id", by_path[path])
        for link in (button.get("load_board") for button in board["buttons"]):
            if not isinstance(link, dict) or "id" not in link:
                continue
            if new := by_path.get(str(link.get("path"))) or by_id.get(str(link["id"])):
                replace_id(link, "id", new)
    if listed := (made.manifest.get("paths") or {}).get("boards"):
        made.manifest["paths"]["boards"] = {by_path.get(p, key): p for key, p in listed.items()}


def replace_id(fields: Json, key: str, new: str) -> None:
    if fields.get(key) not in (None, ""):
        fields.setdefault(f"ext_picsense_former_{key}", fields[key])
    fields[key] = new


def reduced_to_fit(paths: list[pages.Drawn], made: BoardSet) -> dict[pages.Drawn, bytes]:
    """JPEGs by path, as large as Cboard has room for. `paths` has one for each button to fill."""
    from picsense.pictures.decoding import thumbnail

    largest, uses = pages.reduced_pictures(paths, _SIDES[0]), Counter(paths)
    taken = _size_in_cboard(made)
    for side in _SIDES:
        jpegs, room = {}, _CBOARD_LIMIT - taken
        for path, jpeg in largest.items():
            jpegs[path] = jpeg if side == _SIDES[0] else thumbnail(jpeg, side)
            room -= uses[path] * (_in_base64(jpegs[path]) + _AROUND_PICTURE)
            if room < 0:
                break
        if room >= 0:
            return jpegs
    log.warning(
        "The boards take more than 4 MB even with small pictures, which Cboard refuses in Firefox "
        "and Safari. For Cboard, use Chrome, or split them."
    )
    return largest


def _size_in_cboard(made: BoardSet) -> int:
    def size(item: Json) -> int:
        file = made.files.get(str(item.get("path")), b"")
        return _AROUND_PICTURE + (_in_base64(file) or len(str(item.get("data") or item.get("url"))))

    total = 0
    for board in made.boards.values():
        total += len(json.dumps({k: v for k, v in board.items() if k not in ("images", "sounds")}))
        for kind in ("image", "sound"):
            sizes = {str(item.get("id")): size(item) for item in board.get(f"{kind}s") or []}
            total += sum(sizes.get(str(each.get(f"{kind}_id")), 0) for each in board["buttons"])
    return total


def _in_base64(data: bytes) -> int:
    return (len(data) + 2) // 3 * 4

"""A table that can be corrected, and read again as a list."""

import csv
import io
import re
from collections.abc import Iterable

from picsense.documents.cards import Card
from picsense.documents.export.design import Design, Format
from picsense.documents.lists.corrections import HASHES, cells_of, hashes_of, would_lose
from picsense.language.tables import FORMULA

_ALWAYS = (
    *("word", "phrase", "picture", "gloss", "confidence", "notes", "sense", "means", "suggested"),
    *("translation", "hint", "lang"),
)
_IF_USED = ("pos", "tags", "credit")


def write(cards: list[Card], design: Design) -> bytes:
    rows = [_row(card) for card in cards]
    unused = {name for name in _IF_USED if not any(row[name] for row in rows)}
    others = (name for row in rows for name in row if name != HASHES and name not in unused)
    headings = [*dict.fromkeys([*_ALWAYS, *others]), HASHES]
    return encoded([headings, *([row.get(name, "") for name in headings] for row in rows)])


def encoded(rows: Iterable[Iterable[str]]) -> bytes:
    output = io.StringIO()
    for cells in rows:
        csv.writer(output).writerow(re.sub(f"^(?={FORMULA})", "'", cell) for cell in cells)
    # Excel reads UTF-8 only after a byte-order mark.
    return output.getvalue().encode("utf-8-sig", "backslashreplace")


def _row(card: Card) -> dict[str, str]:
    entry, listed = card.entry, card.entry.listed or card.entry
    picture = card.name or card.picture or entry.picture
    found = {"gloss": card.gloss, "notes": "; ".join(card.notes)}
    unedited = cells_of(listed) | found
    if listed.picture and listed.picture == entry.picture:
        unedited["picture"] = picture
    return (
        cells_of(entry)
        | found
        | {
            "picture": picture,
            "confidence": "" if card.confidence is None else f"{card.confidence:.2f}",
            "suggested": "" if entry.picture else picture,
            "credit": str(card.credit or ""),
            HASHES: hashes_of(unedited),
        }
    )


FORMAT = Format(".csv", "text/csv", write, would_lose=would_lose)

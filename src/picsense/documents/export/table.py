"""Cards as a table that can be corrected, and read again as a list."""

from picsense.documents.cards import Card
from picsense.documents.corrections.rows import NewRow
from picsense.documents.export.design import Design, Format
from picsense.documents.export.spreadsheets import SPREADSHEETS
from picsense.documents.lists.corrections import would_lose
from picsense.documents.lists.table import cells_of

_ALWAYS = (
    *("word", "phrase", "picture", "gloss", "confidence", "notes", "sense", "means", "suggested"),
    *("translation", "hint", "lang", "negated"),
)
_IF_USED = ("pos", "tags", "credit")


def table_format(suffix: str) -> Format:
    spreadsheet = SPREADSHEETS[suffix]

    def write(cards: list[Card], design: Design) -> bytes:
        rows = [_row(card) for card in cards]
        unused = {name for name in _IF_USED if not any(row.cells[name] for row in rows)}
        others = (name for row in rows for name in row.cells if name not in unused)
        return spreadsheet.table([*dict.fromkeys([*_ALWAYS, *others])], rows)

    return Format(suffix, spreadsheet.media_type, write, would_lose=would_lose)


def _row(card: Card) -> NewRow:
    entry, listed = card.entry, card.entry.listed or card.entry
    picture = card.name or card.picture or entry.picture
    found = {"gloss": card.gloss, "notes": "; ".join(card.notes)}
    unedited = cells_of(listed) | found | {"lang": listed.lang or entry.lang}
    if listed.picture and listed.picture == entry.picture:
        unedited["picture"] = picture
    found |= {
        "picture": picture,
        "confidence": "" if card.confidence is None else f"{card.confidence:.2f}",
        "suggested": "" if entry.picture else picture,
        "credit": str(card.credit or ""),
    }
    return NewRow(cells_of(entry) | found, unedited).with_negated(card.negated, bool(entry.negated))

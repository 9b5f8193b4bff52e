"""A list's table: the cells that an entry has in it, and the entry that a row stands for."""

from picsense.documents.corrections import rows
from picsense.documents.corrections.rows import STAMP, Cells, WrittenRow, hash_of
from picsense.documents.lists.entries import ROLES, Entry, entry_of
from picsense.language.tables import Table

_FINDINGS = ("gloss", "confidence", "notes", "suggested", "credit", STAMP)
_RESERVED = (*ROLES, *_FINDINGS)


def cells_of(entry: Entry) -> Cells:
    """By our table's headings. A user's "notes" become "my notes", as we have notes too."""
    extras = {f"my {k}" if k.lower() in _RESERVED else k: cell for k, cell in entry.extras.items()}
    return {role: getattr(entry, role) for role in ROLES} | extras


def filled_cells(entry: Entry) -> Cells:
    """Most cells are empty, and a document has many entries."""
    return {key: cell for key, cell in cells_of(entry).items() if cell or key == "word"}


def name_of(cells: Cells) -> str:
    """What a message calls an entry."""
    context = cells.get("phrase") or cells.get("hint") or cells.get("translation")
    return f"{cells['word']} ({context})" if context else cells["word"]


def entry_from(cells: Cells, place: str) -> Entry:
    """The reverse of `cells_of`."""
    extras = {
        key[3:] if key.startswith("my ") and key[3:].lower() in _RESERVED else key: cell
        for key, cell in cells.items()
        if key not in ROLES
    }
    return entry_of(cells, extras, place)


def written_rows(table: Table) -> list[WrittenRow] | None:
    """None if the table is not one of picsense's."""
    return rows.written_rows(table, _RESERVED)


def own_cells(row: WrittenRow) -> Cells:
    """The entry's cells as the user left them, less what picsense found."""
    cells = {key: cell for key, cell in row.cells.items() if key not in _FINDINGS}
    if "picture" in cells:
        cells["picture"] = row.picture
    if "negated" in cells:
        cells["negated"] = row.negated
    if row.rewrites("gloss") and not (cells.get("means") and row.is_edited("means")):
        cells["means"] = row.cells["gloss"]
    return cells


def edits_of(row: WrittenRow) -> Cells:
    """The cells that the user changed. With no stamp, all but those that name the entry."""
    cells = own_cells(row)
    if not row.stamp.hashes:
        return {
            k: cell for k, cell in cells.items() if cell and k not in ("word", "phrase", "lang")
        }
    return {key: cell for key, cell in cells.items() if hash_of(cell) != row.was(key)}

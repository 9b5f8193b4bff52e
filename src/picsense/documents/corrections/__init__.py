"""Puts a user's corrections back after a list or a story has changed.

A correction goes back to its own entry or word. Where that is in doubt it is applied to nothing,
and is kept and named. `alignment` says which old item is which new one, and never sees what a
correction holds. `rows` reads corrections out of a table, and `damage` tells them from what a
spreadsheet did to it.
"""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

from picsense.errors import InputError
from picsense.language import LANGUAGES, text
from picsense.support.records import Record

log = logging.getLogger(__name__)

NO_PICTURE = "none"
YES, NO = "yes", "no"
"""What a user has made of `negated`. An empty one leaves it to picsense."""


@dataclass(frozen=True)
class Unplaced(Record):
    """A correction that was applied to nothing."""

    text: str
    """The entry or the words that it was made for."""
    changes: dict[str, str]
    """By column."""
    place: str
    """The file and line where it still is."""


def as_cell(negated: bool | None) -> str:
    return "" if negated is None else YES if negated else NO


def yes_or_no(cell: str, place: str) -> str:
    """`YES`, `NO` or nothing, from a `negated` cell in any language."""
    if not cell.strip():
        return ""
    for answer, signs in ((YES, "y x ✓ 1 1.0 true"), (NO, "n - 0 0.0 false")):
        words = " ".join(getattr(each, answer) for each in LANGUAGES.values()).split()
        if text.lower(cell.strip()) in (*signs.split(), *words):
            return answer
    raise InputError(f"{place}: negated is yes or no, not “{cell:.40}”.")


def warn_of_unplaced(unplaced: Iterable[Unplaced]) -> None:
    for each in unplaced:
        changes = ", ".join(f"{name}: {value:.80}" for name, value in each.changes.items())
        log.warning(
            "%s: your correction of “%.80s”%s was not applied, as that is gone, has changed, or "
            "cannot be told from another.",
            *(each.place, each.text, changes and f" ({changes})"),
        )


def warn_of_deleted(table: object, missing: Iterable[str], source: str) -> None:
    """For a table that has lost rows. `missing` are the words of the `source` that have none."""
    if names := "; ".join(f"{each:.60}" for each in dict.fromkeys(missing)):
        log.warning(
            "%s has no row for: %s. To delete a row does not drop it from the %s: delete it there, "
            "or give the table as the %s.",
            *(table, names, source, source),
        )

"""What a spreadsheet does to a cell of a CSV file that it merely opens and saves."""

import re
from collections.abc import Iterable
from contextlib import suppress
from math import isclose

from picsense.language import LANGUAGES

_ENCODINGS = sorted({"utf_8", *(each.code_page for each in LANGUAGES.values())})
# Each spreadsheet knows those of the language that it is set to.
_TRUTH_VALUES = re.compile(
    "true|false|wahr|falsch|vrai|faux|vero|falso|verdadero|verdadeiro|waar|onwaar", re.IGNORECASE
)
_LETTERS = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"[(\s$€£¥]*[-+]?([\d.,]*\d[\d.,]*(?:[eE][-+]?\d+)?)[\s%$€£¥)]*")
_DATE_OR_TIME = re.compile(
    r"\d{1,4}([-/.:])\d\d?\1\d{1,4}( [\d:]+)?( [AP]M)?|\d\d?:\d\d( [AP]M)?"
    r"|\d\d?(-|\. )[^\W\d]{3,4}\.?(-\d+)?|[^\W\d]{3,4}-\d\d"
)


def may_become_a_value(cell: str) -> bool:
    """Whether it may be taken for a number, a date or a truth value, and then be written anew."""
    if re.fullmatch(r"[1-9]\d{0,8}", cell):
        return False
    has_a_number = re.search(r"\d", cell) and len(_LETTERS.findall(cell)) <= 1
    return bool(has_a_number or _TRUTH_VALUES.fullmatch(cell))


def is_damaged(written: str, saved: str, code_pages: Iterable[str]) -> bool:
    """Whether the saved cell is the written one, as a spreadsheet spoils it.

    `code_pages` are those that the file may have been taken to be in.
    """
    if written == saved:
        return False
    if may_become_a_value(written) and (
        (_TRUTH_VALUES.fullmatch(written) and written.lower() == saved.lower())
        or any(isclose(a, b, rel_tol=1e-5) for a in _numbers(written) for b in _numbers(saved))
        or _is_the_same_date(written, saved)
    ):
        return True
    return not written.isascii() and any(
        _legible(written.encode(encoding, "replace").decode(page, "ignore")) == _legible(saved)
        for page in code_pages
        for encoding in _ENCODINGS
    )


def _numbers(cell: str) -> list[float]:
    """What it is worth with a decimal point, and with a decimal comma."""
    values = []
    if number := _NUMBER.fullmatch(cell):
        for spelt in (number[1].replace(",", ""), number[1].replace(".", "").replace(",", ".")):
            with suppress(ValueError):
                values.append(float(spelt))
        # "1.5" is not fifteen: a mark that groups digits has three after it.
        if len(values) == 2 and not re.search(r"[.,]\d{3}\b", number[1]):
            values = [min(values)]
    return [*values, *(value / 100 for value in values if "%" in cell)]


def _is_the_same_date(written: str, saved: str) -> bool:
    """It keeps its numbers, though one may become a month's name, and it may gain a year."""
    if not _DATE_OR_TIME.fullmatch(saved):
        return False
    these, those = ({int(n[-2:]) for n in re.findall(r"\d+", cell)} for cell in (written, saved))
    if hour := re.search(r"(\d\d?):[\d:]+ [AP]M", saved):
        those.add((int(hour[1]) + 12) % 24)
    names = {word[:3].lower() for cell in (written, saved) for word in _LETTERS.findall(cell)}
    return len(names) <= 1 and (those <= these if names and those < these else these <= those)


def _legible(cell: str) -> str:
    """A character that is lost leaves one "?" or two; a byte that is lost, a private character."""
    return " ".join(re.sub(r"\?+", "?", re.sub("[\x80-\x9f\ue000-\uf8ff]", "", cell)).split())

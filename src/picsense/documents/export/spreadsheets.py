"""Writes the rows of a list's or a story's table as CSV or as a workbook."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from picsense.documents.corrections.rows import STAMP, NewRow
from picsense.errors import InputError
from picsense.language.tables import FORMULA

_LONGEST_CELL = 32_767  # characters, in a workbook
_WIDEST = 40  # characters
_ADDITIONS = re.compile(r"xl/(worksheets/sheet(?!1\.)\d+\.xml|comments|media/)")


class Spreadsheet(NamedTuple):
    media_type: str
    encode: Callable[[list[list[str]]], bytes]
    is_text: bool
    """Whether it marks its cells as text, which spreadsheets then leave alone."""

    def table(self, headings: Sequence[str], rows: Sequence[NewRow]) -> bytes:
        """The file's content, with each row's stamp in a last column."""
        lines = [[*headings, STAMP]]
        for number, row in enumerate(rows, 1):
            stamp = row.stamp(number, len(rows), self.is_text)
            lines.append([*(row.cells.get(heading, "") for heading in headings), str(stamp)])
        return self.encode(lines)


def encoded_csv(rows: Iterable[Iterable[str]]) -> bytes:
    output = io.StringIO()
    for cells in rows:
        csv.writer(output).writerow(re.sub(f"^(?={FORMULA})", "'", cell) for cell in cells)
    # Excel reads UTF-8 only after a byte-order mark.
    return output.getvalue().encode("utf-8-sig", "backslashreplace")


def _workbook(rows: list[list[str]]) -> bytes:
    from xlsxwriter import Workbook

    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as book:
        sheet, as_text = book.add_worksheet(), book.add_format({"num_format": "@"})
        for column, cells in enumerate(zip(*rows, strict=True)):
            # The whole column is text, so that what the user types stays as typed.
            sheet.set_column(column, column, min(max(map(len, cells)) + 2, _WIDEST), as_text)
            for line, cell in enumerate(cells):
                # Text is never run. But the reader takes a formula's apostrophe off.
                cell = re.sub(
                    f"^(?='{FORMULA})", "'", cell.encode(errors="backslashreplace").decode()
                )
                if len(cell) > _LONGEST_CELL:
                    raise InputError(
                        f"“{cell:.40}…” is longer than the {_LONGEST_CELL:,} characters that a "
                        "workbook's cell holds. Shorten it, or write a .csv."
                    )
                if cell:
                    sheet.write_string(line, column, cell, as_text)
        sheet.freeze_panes(1, 1)
    return output.getvalue()


def additions(table: Path) -> str | None:
    """What a user has put in a workbook besides cells, which a new one would lack."""
    if table.suffix.lower() == ".xlsx":
        with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(table) as book:
            if any(map(_ADDITIONS.match, book.namelist())):
                return "has sheets, comments or pictures of your own"
    return None


SPREADSHEETS = {
    ".csv": Spreadsheet("text/csv", encoded_csv, False),
    ".xlsx": Spreadsheet(
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _workbook, True
    ),
}
"""By suffix."""

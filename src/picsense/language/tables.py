"""The one door for tables: delimited text and workbooks, as people save them, to numbered rows."""

import json
import logging
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from picsense.errors import InputError
from picsense.language import notation
from picsense.language.files import decoded, read_bytes
from picsense.language.records import language_named
from picsense.store.files import StrPath

log = logging.getLogger(__name__)

MAX_ROWS = 50_000
MAX_LINE = 100_000  # characters
HEADER_WITHIN = 20  # rows
# What a spreadsheet would take for a formula. Such a cell is written after an apostrophe.
FORMULA = r"'*\s*[=+\-@]"

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_DOCUMENTS = (
    *(".numbers", ".pages", ".doc", ".docx", ".odt", ".rtf", ".pdf", ".epub", ".html", ".htm"),
    *(".apkg", ".colpkg", ".json", ".xml", ".db"),
)
# As patterns, the likeliest first. The last three are typed by hand: "der Hund - the dog".
_BAR = r"(?<!\\)\|"
_DELIMITERS = ("\t", ",", ";", _BAR, "،", "(?<!,) [-–—] ", "(?<!, )(?<!,) ?= ?", ": ")
_NAMED = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
# After a comma, this tells a delimiter from prose ("big, brown") and from a number ("1,000").
_TIGHT = r"(?! |(?<=\d,)\d{3}\b)"
_SETTING = re.compile(
    r'\n*"?(?:#(separator|html|tags|columns|notetype|deck|if matches|\w+ column):|sep=)(.*)\n'
)
_FENCE = re.compile(r"^ *(?:```|~~~).*", re.MULTILINE)
_LANG = ("lang", "language")
_TEXT = re.compile(r"[^\s,;]")
_SAMPLE = 200  # rows
_TOP = 20_000  # bytes

IsHeading = Callable[[str], object]


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Stripped, and with no empty cell at the end. A row with no text is left out."""


@dataclass(frozen=True)
class Table:
    name: str
    """The file and perhaps its sheet, for messages."""
    rows: list[Row]
    settings: dict[str, str] = field(default_factory=dict)
    """The `#key:value` lines at the top of Anki's text files."""
    quoted: frozenset[int] = frozenset()
    """The lines that begin with a quote, which is how Anki marks a `#` that is no comment."""


def read_tables(
    path: StrPath,
    lang: str = "en",
    is_heading: IsHeading = lambda cell: False,
    most: int = MAX_ROWS,
) -> list[Table]:
    """A text file's table, or one for each visible sheet of a workbook that has any text.

    A header's delimiter is the file's, so `is_heading` says which cells the caller knows as such.
    A text file may have `most` rows.
    """
    path = Path(path)
    if path.suffix.lower() in _DOCUMENTS:
        raise InputError(
            f"{path} is in a format that picsense does not read. Save it as .xlsx, CSV or text."
        )
    if path.suffix.lower() in WORKBOOKS:
        return _sheets(path)
    return [parse_table(read_table_text(path, lang), str(path), is_heading, lang, most)]


def read_table_text(path: Path, lang: str) -> str:
    """A table with a `lang` column is read in the code page of the language that it names."""
    data = read_bytes(path)
    # Delimiters and language codes are ASCII in every code page.
    top = re.sub("\r\n?", "\n", data[:_TOP].decode("latin-1")) + "\n"
    return decoded(data, path, lang, _stated_language(top))


def _stated_language(top: str) -> str | None:
    if not re.search(r"\blang(uage)?\b", top, re.IGNORECASE):
        return None
    rows = _sample(top, _delimiter(top, lambda cell: cell.lower() in ("word", "term", *_LANG)))
    headed = (c for row in rows[:HEADER_WITHIN] for c, v in enumerate(row) if v.lower() in _LANG)
    cells = ("".join(row[column:][:1]) for column in islice(headed, 1) for row in rows)
    named = [language.code for language in map(language_named, cells) if language]
    return mode(named) if named else None


def parse_table(
    content: str,
    name: str,
    is_heading: IsHeading = lambda cell: False,
    lang: str = "en",
    most: int = MAX_ROWS,
) -> Table:
    content = content.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n") + "\n"
    if re.search(rf"^[^\n]{{{MAX_LINE}}}", content, re.MULTILINE):
        raise InputError(f"{name} has a line of more than {MAX_LINE:,} characters.")
    content = _on_lines(_unfenced(content, name))
    settings, start = {}, 0
    while setting := _SETTING.match(content, start):
        value = setting[2][:1] + setting[2][1:].rstrip('\t,;"')
        settings[setting[1] or "separator"], start = value, setting.end()
    content = "\n" * content.count("\n", 0, start) + content[start:]

    stated = settings.get("separator", "")
    delimiter = re.escape(_NAMED.get(re.sub(r"\W", "", stated).lower(), stated[:1]))
    if not (delimiter and re.search(delimiter, content)):  # A spreadsheet may have changed it.
        delimiter = _delimiter(escaped := notation.with_bars_escaped(content, lang), is_heading)
        content = escaped if delimiter == _BAR else content
    width = _width(content, delimiter, is_heading)
    if "columns" in settings:
        settings["columns"] = "\t".join(re.split(delimiter, settings["columns"]))
    rows = list(islice(_rows(content, delimiter, width), most + HEADER_WITHIN + 1))
    _check_length(len(rows), name, most)
    _warn_of_long_cells(rows, delimiter, width, name)
    lines = content.split("\n")
    quoted = frozenset(row.line for row in rows if lines[row.line - 1].startswith('"'))
    return Table(name, rows, settings, quoted)


def _check_length(rows: int, name: str, most: int = MAX_ROWS) -> None:
    if rows > most + HEADER_WITHIN:
        raise InputError(f"{name} has more than {most:,} entries. Split it.")


def _warn_of_long_cells(rows: list[Row], delimiter: str, width: int, name: str) -> None:
    """Two stray quotes can make valid CSV, in which one cell has swallowed the rows between."""
    for row in rows:
        for lines in (cell.split("\n")[1:] for cell in row.cells):
            if lines and all(len(re.split(delimiter + _TIGHT, each)) == width for each in lines):
                log.warning(
                    "%s, line %d: a cell in quotes runs on to line %d. If those lines are rows, "
                    "take the quotes out.",
                    *(name, row.line, row.line + len(lines)),
                )
                return


def _unfenced(content: str, name: str) -> str:
    """Of a chatbot's answer, what is in its code blocks. Lines keep their numbers."""
    parts = _FENCE.split(content, _SAMPLE)
    if parts[0].count('"') % 2:  # The ``` is in a quoted cell.
        return content
    if len(parts) > 2:
        if any(map(str.strip, parts[::2])):
            log.warning("%s: the text outside the ``` lines is left out.", name)
        parts[::2] = ["\n" * part.count("\n") for part in parts[::2]]
    return "".join(parts)


def _on_lines(content: str) -> str:
    """Quizlet can export all its cards on one line, with semicolons between them.

    It quotes nothing, so a semicolon is text if a space follows it, or no further card does.
    """
    if "\n" in (line := content.strip(" \n;")):
        return content
    is_card = re.compile("\t" if "\t" in line else f",{_TIGHT}").search
    for between in (";(?! )", ";"):
        pieces = re.split(between, line)
        if is_card(pieces[0]) and any(map(is_card, pieces[1:])):
            return "".join(("\n" if is_card(each) else ";") + each for each in pieces)[1:] + "\n"
    return content


def _delimiter(content: str, is_heading: IsHeading) -> str:
    """The one that gives a header; else a tab; else the one that parts the most rows."""

    def evidence(delimiter: str) -> tuple[int, bool, int, int]:
        rows = _sample(content, delimiter)
        headings = max((_headings(cells, is_heading) for cells in rows[:HEADER_WITHIN]), default=0)
        parted = sum(len(cells) > 1 for cells in rows)
        tight = sum(len(cells) > 1 for cells in _sample(content, delimiter + _TIGHT))
        tight *= delimiter in _DELIMITERS[:4]
        # "il paese; la nazione" is one entry of a plain list, unless most lines are like it.
        has_one_heading = bool(rows) and len(rows[0]) == 1 and is_heading(rows[0][0])
        is_usual = 2 * parted > len(rows) and not has_one_heading
        is_tab = delimiter == "\t" and parted > 0 and 2 * parted >= len(rows)
        # Beside another delimiter, a comma and a space are text: "der Apfel, -Ä = apple".
        usual = 2 * parted - (delimiter == ",")
        return headings * (headings > 1), is_tab, tight, is_usual * usual

    found = {delimiter: evidence(delimiter) for delimiter in _DELIMITERS}
    if any(found[best := max(found, key=found.__getitem__)]):
        return best
    # One column, though a spreadsheet may have ended its rows with delimiters.
    return "\t|[,;](?=[,;]*\n)"


def _width(content: str, delimiter: str, is_heading: IsHeading) -> int:
    """How many cells a row should have: as many as the header, or as most rows."""
    rows = _sample(content, delimiter)
    headers = (cells for cells in rows[:HEADER_WITHIN] if _headings(cells, is_heading) > 1)
    return len(next(headers, [])) or max(2, mode([*map(len, rows), 0]))


def _sample(content: str, delimiter: str) -> list[list[str]]:
    top = content[: content.find("\n", MAX_LINE) + 1 or None]
    return [row.cells for row in islice(_rows(top, delimiter), _SAMPLE)]


def _headings(cells: list[str], is_heading: IsHeading) -> int:
    return sum(bool(is_heading(cell)) for cell in cells[:100])


def _rows(content: str, delimiter: str, width: int | None = None) -> Iterator[Row]:
    """As RFC 4180 has it, except that a quote which does not enclose a cell is part of the text.

    `csv` can only refuse such a file, or let the quote swallow the rows after it.
    """
    line, start = 1, 0
    for_prose = _CellReader(delimiter + _TIGHT) if delimiter in (",", ";") else None
    reader = _CellReader(delimiter)
    while (text := _TEXT.search(content, start)) is not None:
        begin = max(start, content.rfind("\n", start, text.start()) + 1)
        line += content.count("\n", start, begin)
        cells, start = reader.row(content, begin)
        if for_prose and width and len(cells) > width:  # bat,a big, brown bat
            fewer, end = for_prose.row(content, begin)
            cells, start = (fewer, end) if len(fewer) >= width else (cells, start)
        if delimiter == _BAR:  # In Markdown, a rule stands below the header.
            is_rule = not "".join(cells).strip("-: ")
            cells = [] if is_rule else [cell.replace(r"\|", "|") for cell in cells]
        if cells:
            yield Row(line, cells)
        line += content.count("\n", begin, start)


class _CellReader:
    def __init__(self, delimiter: str) -> None:
        end = rf"(?P<end>{delimiter}|\n)"
        self._quoted = re.compile(rf' *+"(?P<text>(?:[^"]++|"")*+)" *?{end}')
        self._plain = re.compile(rf'(?P<text>(?: *+"[^"\t\n]*+"(?!\w))?[^\n]*?){end}')
        self._row = re.compile(f"(?:{delimiter}){_TIGHT}")
        self._is_csv = delimiter[0] in ",;"

    def row(self, content: str, start: int) -> tuple[list[str], int]:
        """The cells of the row that begins here, and where the next row begins."""
        cells = []
        while True:
            if (cell := self._quoted.match(content, start)) and not self._swallows(cell["text"]):
                cells.append(cell["text"].replace('""', '"'))
            else:
                cell = self._plain.match(content, start)
                assert cell  # The content ends with a line break.
                cells.append(cell["text"])
            start = cell.end()
            if cell["end"] == "\n":
                return _trimmed(cells), start

    def _swallows(self, text: str) -> bool:
        """Whether the further lines of a quoted cell are rather rows of their own.

        In CSV they never are. Other tables are typed or pasted, with no rule for quotes.
        """
        if self._is_csv:
            return False
        lines = [line for line in text.split("\n")[1:] if line]
        rows = sum(bool(self._row.search(line)) for line in lines)
        return bool(lines) and (2 * rows >= len(lines) or "\t" in text)


def _trimmed(row: list[str]) -> list[str]:
    cells = [re.sub(f"^'(?={FORMULA})", "", cell.strip()) for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _sheets(path: Path) -> list[Table]:
    # In a process of its own: calamine aborts if far-off cells need more memory than there is.
    script = Path(__file__).with_name("_workbook.py")
    command = [sys.executable, "-P", str(script), str(MAX_ROWS + HEADER_WITHIN + 1)]
    done = subprocess.run(command, input=read_bytes(path), capture_output=True, check=False)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        if re.search("memory|cell limit", said, re.IGNORECASE):
            said = "a sheet is too large, or has a stray cell far from the others"
        reason = said.rpartition("\n")[2]
        raise InputError(f"{path} cannot be read as a workbook ({reason}). Save it as CSV.")
    sheets = {name: rows for name, rows in json.loads(done.stdout).items() if rows}
    _check_length(sum(map(len, sheets.values())), str(path))
    return [
        Table(
            f"{path}, sheet {name!r}" if len(sheets) > 1 else str(path),
            [Row(line, _trimmed(cells)) for line, cells in rows],
        )
        for name, rows in sheets.items()
    ]

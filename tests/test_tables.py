import csv
import io
import re
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from picsense.errors import InputError
from picsense.language.tables import parse_table, read_tables


def cells(content):
    return [row.cells for row in parse_table(content, "t", {"word", "phrase"}.__contains__).rows]


@pytest.mark.parametrize("delimiter", ["\t", ",", ";", "|", ", ", "; ", " - ", " = ", ": "])
def test_the_delimiter_is_found(delimiter):
    rows = [["der Hund", "the dog"], ["das T-Shirt", "the shirt"]]
    assert cells("\n".join(map(delimiter.join, rows))) == rows


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("cane\nil paese; la nazione\n1,000\n", [["cane"], ["il paese; la nazione"], ["1,000"]]),
        ("word\nbig, large\nsmall, little", [["word"], ["big, large"], ["small, little"]]),
        ('cat,,\n"big, large",,\n,,\n', [["cat"], ["big, large"]]),
        ("word;phrase\ncat\ndog\nbat;a,b", [["word", "phrase"], ["cat"], ["dog"], ["bat", "a,b"]]),
        ("word,phrase\nbat,a big, brown bat", [["word", "phrase"], ["bat", "a big, brown bat"]]),
        ("sep=;\na,b;c", [["a,b", "c"]]),
        ("#separator:Pipe\n#html:true\na,b|c", [["a,b", "c"]]),
        ("a\tb;c\td;", [["a", "b"], ["c", "d"]]),
        ("| a | b |\n|:--|---|\n| c | d |", [["", "a", "b"], ["", "c", "d"]]),
        ("Here it is:\n```csv\na,b\n```\nEnjoy!", [["a", "b"]]),
        ('a,"one\ntwo, three"\nb,c', [["a", "one\ntwo, three"], ["b", "c"]]),
        ("", []),
    ],
)
def test_tables_as_people_type_them(content, expected):
    assert cells(content) == expected


@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize(
    "phrases",
    [
        ['"Look," she said, "a zebra!"', "He ate."],
        ['"Never closed', 'a 12" record'],
    ],
)
def test_a_stray_quote_is_text(delimiter, phrases):
    rows = [["word", "phrase"], *(["w", phrase] for phrase in phrases)]
    assert cells("\n".join(map(delimiter.join, rows))) == rows


def test_two_stray_quotes_are_text_in_a_table_of_tabs_and_are_named_in_csv(caplog):
    rows = [["word", "phrase"], ["a", '"Look.'], ["b", "She plays."], ["c", 'Have one."']]
    assert (cells("\n".join(map("\t".join, rows))), caplog.messages) == (rows, [])
    assert cells("\n".join(map(",".join, rows)))[1:] == [["a", "Look.\nb,She plays.\nc,Have one."]]
    assert "line 2: a cell in quotes runs on to line 4" in caplog.text


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.lists(st.text('ab ,;"\t|', max_size=6).map("x{}y".format), min_size=2, max_size=2)),
    st.sampled_from("\t,;"),
)
def test_what_csv_writes_reads_back(rows, delimiter):
    rows = [["word", "phrase"], *rows]
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    assert cells(file.getvalue()) == rows


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(["a", ",", ";", '"', "\n", "\t", "\n```\n"]), max_size=8)),
    st.sampled_from(",;"),
)
def test_valid_csv_reads_back_whatever_lines_its_cells_have(pieces, delimiter):
    rows = [["word", "phrase"], *(["w", f"x{''.join(each)}y"] for each in pieces)]
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    assert cells(file.getvalue()) == rows


def test_rows_keep_their_lines():
    table = parse_table('#html:true\r\n\r\na,"b\r\nc"\r\n,\r\nd,e', "t")
    assert [row.line for row in table.rows] == [3, 6]


def test_every_visible_cell_of_a_workbook(tmp_path):
    book = Workbook()
    book.active["B3"], book.active["B4"] = "bat", 7
    book.create_sheet("Empty")
    book.create_sheet("Two").append(["lemon", 0.5])
    book.create_sheet("Hidden").append(["secret"])
    book["Hidden"].sheet_state = "hidden"
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as new:
        for name in old.namelist():  # Some programs leave the sheets' stated size out of date.
            new.writestr(name, re.sub(rb'(<dimension ref=")[^"]+', rb"\1A1", old.read(name)))
    first, second = read_tables(tmp_path / "a.xlsx")
    assert first.rows == [(3, ["bat"]), (4, ["7"])]
    assert (second.name.endswith("sheet 'Two'"), second.rows) == (True, [(1, ["lemon", "0.5"])])


def test_a_workbook_that_cannot_be_read_is_an_error(tmp_path):
    book = Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "far"
    book.save(tmp_path / "far.xlsx")
    (tmp_path / "text.ods").write_text("word")
    with pytest.raises(InputError, match="stray cell"):
        read_tables(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        read_tables(tmp_path / "text.ods")


@pytest.mark.parametrize(("piece", "message"), [("bat\n", "50,000"), ("bat,", "100,000")])
def test_a_huge_table_is_refused_before_it_is_parsed(piece, message):
    content = piece * 5_000_000
    tracemalloc.start()
    with pytest.raises(InputError, match=message):
        parse_table(content, "t")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * len(content)

"""Lists as people keep them, to entries. No model is needed."""

import csv
import re
import zipfile
from contextlib import suppress

import pytest
from helpers import DATA
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

import picsense
from picsense.documents.lists import Entry, entries_of, markup, parse_vocabulary, read_vocabulary

CLEAN = [("bat", "baseball bat"), ("café", "a café, in town")]


def pairs(entries):
    return [(entry.word, entry.phrase) for entry in entries]


def told(entry):
    roles = ("word", "phrase", "translation", "hint", "means", "sense", "tags", "lang")
    return {role: cell for role in roles if (cell := getattr(entry, role))} | dict(entry.extras)


def words(content, **options):
    return [entry.word for entry in parse_vocabulary(content, **options)]


@pytest.mark.parametrize(
    "content",
    [
        'word,phrase\nbat,baseball bat\ncafé,"a café, in town"',
        "word,phrase\nbat,baseball bat\ncafé,a café, in town",
        "Word;PHRASE\r\nbat;baseball bat\r\n\r\n;\r\ncafé;a café, in town\r\n",
        "sep=;\nphrase;notes;word\nbaseball bat;;bat\na café, in town;x;café\n",
        'Week 3, nouns\n\n"word", "phrase"\n"bat", "baseball bat" \n"café", "a café, in town"\n',
        "word\tphrase\t\rbat\tbaseball bat\t\t\rcafé\ta café, in town\r",
        "word;phrase\nbat;baseball bat\nword;phrase\n# Places\ncafé;a café, in town",
        "bat\tbaseball bat\ncafé\ta café, in town",
        "Nouns\n\nbaseball bat\tbat\na café, in town\tcafé",
        "```\n#separator:tab;\n#html:true;\nbat;baseball bat\ncafé;a café, in town\n```",
        "1;bat;baseball bat\n2;café;a café, in town",
        "Unit 4\n\n1. bat - baseball bat\n2. café - a café, in town",
        "No.;Term;Example sentence\n1;bat;baseball bat\n2;café;a café, in town",
        "Parola;Frase\nbat;baseball bat\ncafé;a café, in town",
        "Thing;Example\nbat;baseball bat\ncafé;a café, in town",
        "word;In use\nbat;baseball bat\ncafé;a café, in town",
        "| Word | Phrase |\n|---|---|\n| **bat** | baseball bat |\n| café | a café, in town |",
        '```csv\nword,phrase\nbat,baseball bat\ncafé,"a café, in town"\n```',
        "#separator:tab\n#html:true\n<b>bat</b>[sound:b.mp3]\tbaseball&nbsp;{{c1::bat::club}}\n"
        "caf&eacute;\t<div>a café,</div><div>in town</div>",
        "#notetype column:1\nCloze\tbaseball {{c1::bat}}\nCloze\ta {{c1::café}}, in town",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_lists_as_people_save_them(tmp_path, content, encoding):
    (tmp_path / "list.csv").write_bytes(content.encode(encoding))
    assert pairs(read_vocabulary(tmp_path / "list.csv")) == CLEAN


DOG = {"word": "der Hund", "translation": "the dog", "lang": "de"}


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("German,English\nder Hund,the dog", {}, DOG),
        ("Englisch,Deutsch\nthe dog,der Hund", {"lang": "de"}, DOG),
        ("Vokabel;Bedeutung\nder Hund;the dog", {"lang": "de"}, DOG),
        ("Term,Definition\nder Hund,the dog", {"lang": "de"}, DOG),
        ("word,English\nder Hund,the dog", {"lang": "de"}, DOG),
        ("der Hund\tthe dog", {"lang": "de"}, DOG),
        ("the dog\tder Hund", {"lang": "de"}, DOG),
        ("the dog,der Hund", {"lang": "de", "columns": "translation,word"}, DOG),
        ("A,B\nthe dog,der Hund", {"lang": "de", "columns": "word=b, translation=a"}, DOG),
        ("x,der Hund,the dog", {"lang": "de", "columns": ["id", *DOG][:3]}, DOG | {"id": "x"}),
        (
            "key,text:de,ipa:de,tags:de,text:en,example:en,example:de,clarification\n"
            "k,der Hund,/hʊnt/,A::B,the dog,It barks.,Er bellt.,pet",
            {},
            DOG
            | {"key": "k", "ipa:de": "/hʊnt/", "tags": "A::B", "hint": "pet"}
            | {"phrase": "Er bellt.", "example:en": "It barks."},
        ),
        ("zebra\tstriped horse", {}, {"word": "zebra", "means": "striped horse"}),
        ("dog\tder Hund", {}, {"word": "dog", "translation": "der Hund"}),
        ("word\tWort\ndog\tHund", {}, {"word": "word", "translation": "Wort"}),
        (
            "Phrase,Translation\nGood day,Guten Tag",
            {},
            {"word": "Good day", "translation": "Guten Tag"},
        ),
        ("word,sense\nbat,the animal", {}, {"word": "bat", "means": "the animal"}),
        ("word,notes\nbat,ask Jo", {}, {"word": "bat", "notes": "ask Jo"}),
        (
            "#tags:all\n#tags column:3\nzebra\ta striped animal\tunit1",
            {},
            {"word": "zebra", "means": "a striped animal", "tags": "unit1 all"},
        ),
    ],
)
def test_what_each_column_is(content, options, expected):
    assert told(parse_vocabulary(content, **options)[0]) == expected


def test_a_guess_is_told_and_a_header_is_not(caplog):
    parse_vocabulary("word,phrase\nbat,baseball bat")
    assert not caplog.text
    parse_vocabulary("1,bat,baseball bat")
    assert "column 2 as word, column 3 as phrase" in caplog.text
    assert "--columns -,word,phrase" in caplog.text
    assert "--lang" not in caplog.text
    parse_vocabulary("der Hund,dog\ndie Katze,cat\ndas Pferd,horse")
    assert "--lang" in caplog.text


@pytest.mark.parametrize(
    "expected",
    [
        ["letter", "word", "ice cream"],
        ["banana", "lemon", "", "word", "violin"],
        ["English", "French", "Thai"],
        ["yes", "?", "#", "1,000", "3.5", "3. Oktober", "4 o'clock", "-ing", "give <sb> a hand"],
        ["cane", "il paese; la nazione", "dog(s)", "it"],
    ],
)
def test_one_word_a_line(expected):
    assert words("\n".join(expected)) == list(filter(None, expected))


@pytest.mark.parametrize(
    "marks", ["1. |2. |3. ", "1)|2)|3)", "1 |2 |3 ", "- |* |• ", "a) |b) |c) "]
)
def test_numbers_and_bullets_are_no_part_of_a_word(marks):
    lines = map(str.__add__, marks.split("|"), ["cat", "mouse (computer)", "light [not dark]"])
    entries = parse_vocabulary("\n".join(lines))
    expected = [("cat", ""), ("mouse", "computer"), ("light", "not dark")]
    assert [(entry.word, entry.hint) for entry in entries] == expected


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("il paese; la nazione", ["il paese", "la nazione"]),
        ("soil/earth", ["soil", "earth"]),
        ("der Hund, -e", ["der Hund"]),
        ("alto/a", ["alto"]),
        ("Lehrer(in)", ["Lehrer"]),
        ("1/2", ["1/2"]),
    ],
)
def test_alternatives(word, expected):
    assert markup.alternatives(word) == expected


def test_nothing_is_left_out_in_silence(caplog):
    assert words("My list\nword,phrase\n# Birds\n,no word\nbat,a,b") == ["bat"]
    assert all(f"line {line}" in caplog.text for line in (1, 3, 4))


def test_every_sheet_of_a_workbook(tmp_path, caplog):
    book = Workbook()
    book.active.append(["Read me first"])
    for rows in (
        [["My list"], [], [None, "Word", "Phrase"], [None, *CLEAN[0]]],
        [["phrase", "word"], CLEAN[1][::-1]],
        [["lemon"], [7]],
    ):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "list.xlsx")
    assert pairs(read_vocabulary(tmp_path / "list.xlsx")) == [*CLEAN, ("lemon", ""), ("7", "")]
    assert "sheet 'Sheet': left out" in caplog.text


def test_an_opendocument_sheet(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{(cell * 2).format(*r)}</table:table-row>" for r in CLEAN)
    with zipfile.ZipFile(tmp_path / "list.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr("content.xml", f'<a><table:table table:name="A">{rows}</table:table></a>')
    assert pairs(read_vocabulary(tmp_path / "list.ods")) == CLEAN


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("word,phrase,Phrase\n", {}, "two columns"),
        ("word,phrase\n", {}, "no entries"),
        ("a,b,word\nbat,a bat", {}, "no entries"),
        ("bat," * 300, {}, "200 columns"),
        ("bat\n" * 50_001, {}, "50,000"),
        ("German,English\nHund,dog", {"lang": "it"}, "de and en"),
        ("a,b", {"columns": "phrase,means"}, "must be a word"),
        ("a,b", {"columns": "word=Term"}, "no column headed 'Term'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_list_that_cannot_be_used_says_why(content, options, message):
    with pytest.raises(picsense.PicsenseError, match=message):
        parse_vocabulary(content, **options)


@pytest.mark.parametrize(
    "held",
    [
        CLEAN,
        [{"Term": word, "phrase": phrase, "level": 1} for word, phrase in CLEAN],
        [Entry(*CLEAN[0]), {"word": "café", "phrase": "a café, in town", "means": None}],
        map(list, CLEAN),
    ],
)
def test_what_programs_hold(held):
    assert pairs(entries_of(held)) == CLEAN


@pytest.mark.parametrize("wrap", [str, Entry, lambda word: {"word": word, "phrase": "phrase"}])
def test_nothing_that_a_program_gives_is_left_out(wrap):
    held = ["word", "", "# of legs", "bat"]
    assert [entry.word for entry in entries_of(map(wrap, held))] == held


PIECES = ["word", "phrase", "German", "suggested", "picture", "bat", "1. ", "#columns:", "sep="]
PIECES += ["#tags column:2", "<b>", "{{c1::", "```", "\n", "\n", *'\t,;|"()# -=:?']


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_is_read_or_refused_with_a_message(content):
    with suppress(picsense.InputError):
        assert all(entry.word for entry in parse_vocabulary(content))


def test_strings_and_rows():
    assert told(entries_of(["mouse (computer)"])[0]) == {"word": "mouse", "hint": "computer"}
    assert told(entries_of([("the dog", "der Hund")], "de", "translation,word")[0]) == DOG


@pytest.mark.parametrize(
    "held",
    [
        *(None, 7, b"bat", {"bat": "x"}, [7], [None], [("a", 7)], [("a", "b", "c")], [Entry(7)]),
        *([{"word": 7}], [{}], [{"thing": "bat"}]),
    ],
    ids=repr,
)
def test_a_wrong_type_names_the_right_ones(held):
    with pytest.raises(picsense.PicsenseError, match=r"a word, a \(word, phrase\) pair, a dict"):
        entries_of(held)


@pytest.mark.data
@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "anki-export.txt": "zebra apple",
        "anki-markup.csv": "lemon apple zebra seal",
        "quizlet-tab.txt": "zebra apple violin",
        "open-quote.tsv": "zebra violin apple banana",
        "dialogue.tsv": "zebra apple",
        "question-mark.txt": "yes no ? zebra",
        "word-after-blank.txt": "banana lemon zebra word violin",
        "markdown-fence.csv": "bat banana mouse lemon zebra",
        "two-sheets.xlsx": "bat mouse banana lemon",
        "stale-dimension.xlsx": "bat mouse banana",
    }.items(),
)
def test_lists_that_were_once_misread(name, expected):
    entries = read_vocabulary(DATA / "faults" / "lists" / name)
    assert [entry.word for entry in entries] == expected.split()
    assert not re.search(r"<|sound:|{{|&nbsp", "".join(e.phrase + e.means for e in entries))


@pytest.mark.data
@pytest.mark.parametrize("locale", ["de_de", "en_us", "es_es", "fa_ir", "fr_fr", "it_it", "ru_ru"])
def test_the_real_lists(locale):
    path, lang = DATA / "lists" / f"625_words-base-{locale}.csv", locale[:2]
    rows = list(csv.DictReader(path.read_text("utf-8").splitlines()))
    expected = [(row[f"text:{lang}"], lang, row["key"]) for row in rows if row[f"text:{lang}"]]
    assert expected == [
        (
            f"{entry.word} ({entry.hint})" if entry.hint else entry.word,
            entry.lang,
            entry.extras["key"],
        )
        for entry in read_vocabulary(path)
    ]

"""Works out what a table's columns are: as the user says, by their headings, or by their cells."""

import logging
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple, TypeAlias

from picsense.documents.lists import markup, shapes
from picsense.documents.lists.cells import (
    are_examples,
    has_words,
    is_in,
    is_sentence,
    language_in,
    mostly,
    words_in,
)
from picsense.documents.lists.entries import ROLES
from picsense.errors import InputError
from picsense.language import language_named, notation, text
from picsense.language.tables import HEADER_WITHIN, Row, Table

log = logging.getLogger(__name__)

Columns: TypeAlias = str | Sequence[str] | Mapping[str, str]
"""In order, as "word,translation"; or by heading, as "word=Vokabel" or {"word": "Vokabel"}."""

MAX_COLUMNS = 200
_ANSWER = "answer"  # A translation or a definition.
_SAMPLE = 200  # rows


class Heading(NamedTuple):
    role: str
    """Empty for a language's bare name."""
    lang: str


@dataclass(frozen=True)
class Layout:
    roles: dict[str, int]
    """The column of each role that has one."""
    headings: list[str]
    """Empty if there is no header."""
    rows: list[Row]
    """Those that hold entries."""
    lang: str
    """Of the words, if the user or their heading says."""

    def heading(self, column: int) -> str:
        own = self.headings[column] if column < len(self.headings) else ""
        return own or f"column {column + 1}"


@lru_cache(4096)
def heading(cell: str) -> Heading | None:
    """What a cell would mean in a header."""
    words = words_in(markup.plain(cell[:100]))
    if role := _roles().get(" ".join(words)):
        return Heading(role, "")
    if words in (["id"], ["no"]):  # They number the rows, and aren't Indonesian and Norwegian.
        return None
    for name, rest in ((words[-1:], words[:-1]), (words[:1], words[1:])):
        role = _roles().get(" ".join(rest))
        if (role or rest in ([], ["text"])) and name and (language := language_named(name[0])):
            return Heading(role or "", language.code)
    return None


def lay_out(
    table: Table, lang: str | None, columns: Columns | None, headings: list[str] | None = None
) -> Layout:
    """With `headings` given, even as none, every row is an entry."""
    (in_order, by_heading), rows = _stated(columns), table.rows
    if max((len(row.cells) for row in rows), default=0) > MAX_COLUMNS:
        raise InputError(f"{table.name} has more than {MAX_COLUMNS} columns. Give an entry a row.")
    if headings is None and not columns and (translated := shapes.translations(rows, lang)):
        added = max(len(row.cells) for row in translated) - len(shapes.TRANSLATED)
        headings, rows = shapes.TRANSLATED + [""] * added, translated
    elif headings is None:
        headings, rows = _header(table, [*by_heading.values()])
        rows = _entries_among(rows, headings, table)
        if not (headings or table.settings):
            rows = rows if columns else shapes.words_of_one_line(rows, lang or "en")
            rows = shapes.with_grammar_joined(rows, lang or "en", len(in_order))
    if in_order:
        roles = {name: column for column, name in enumerate(in_order) if name in ROLES}
        names = [name if name not in ("-", *ROLES) else "" for name in in_order]
        names += [""] * (len(headings) - len(names))
        names = [name or "".join(headings[c : c + 1]) for c, name in enumerate(names)]
        said = heading("".join(headings[roles["word"] :][:1]))
        return Layout(roles, names, rows, lang or (said.lang if said else ""))

    roles = {role: _column_headed(name, headings, table) for role, name in by_heading.items()}
    special = _ankis_own(table)
    if "tags" in special:
        roles.setdefault("tags", special["tags"])
    lang, is_certain = _by_headings(roles, headings, lang, table.name)
    is_word_named = "word" in roles
    guessed = _by_cells(roles, headings, rows, lang, set(special.values()))
    # A row that begins "German,English" looks like a header, though every row may begin so.
    if not is_word_named or (not columns and mostly(language_in, _column(rows, roles["word"]))):
        _check_words(roles, rows[:_SAMPLE], lang or "en", table.name)
    names = headings + [""] * (max(special.values(), default=0) + 1 - len(headings))
    for name, column in special.items():
        names[column] = name
    layout = Layout(roles, names if any(names) else [], rows, lang or "")
    width = max((len(row.cells) for row in rows), default=0)
    if width > 1 and (guessed or not is_certain or (len(roles) == 1 and not columns)):
        _say_what_was_taken(layout, table.name)
    if not (lang or "lang" in roles or is_word_named):
        words = _column(rows[:_SAMPLE], roles["word"])
        if len(words) > 2 and mostly(has_words, words) and not is_in("en", words):
            log.warning("%s: the words do not look English. Name a language: --lang", table.name)
    return layout


def _check_words(roles: dict[str, int], rows: list[Row], lang: str, name: str) -> None:
    """Refuses a guess that would make many cards of one word, or leave most words without one."""
    words, width = _column(rows, roles["word"]), max((len(r.cells) for r in rows), default=0)
    kinds = len(set(words))
    # A list of homonyms repeats its words too, but less, and none of them is a language's name.
    are_few = len(words) > 3 and 3 * kinds <= len(words) and "phrase" not in roles
    are_few = are_few or (2 * kinds <= len(words) and width > 2 and mostly(language_in, words))
    if are_few and any(len(set(_column(rows, c))) >= 2 * kinds for c in range(width)):
        raise InputError(
            f"{name}: cannot tell which column has the words, as column {roles['word'] + 1} "
            f"repeats {words[0]!r:.40}. Add a header, or name the columns in order, as in "
            "--columns=-,word,translation"
        )
    lines = [row for row in rows if len(row.cells) > 2]
    if (
        len({len(row.cells) for row in lines}) > 1
        and is_in(lang, [cell for row in lines for cell in row.cells[1:]])
        and 2 * sum(shapes.are_words(row.cells, lang) for row in lines) > len(rows)
    ):
        raise InputError(
            f"{name}: cannot tell whether line {lines[0].line} is one entry or several. Give "
            "each word a line of its own, or name the columns with --columns."
        )


def _column(rows: list[Row], column: int) -> list[str]:
    return ["".join(row.cells[column : column + 1]) for row in rows]


def _stated(columns: Columns | None) -> tuple[list[str], dict[str, str]]:
    if isinstance(columns, Mapping):
        columns = [f"{role}={name}" for role, name in columns.items()]
    names = columns.split(",") if isinstance(columns, str) else columns
    if not names:
        return [], {}
    if isinstance(names, Sequence) and all(isinstance(name, str) for name in names):
        pairs = [[part.strip() for part in name.split("=", 1)] for name in names]
        roles = [_role_or_name(pair[0]) for pair in pairs]
        is_clear = all(roles.count(role) <= 1 for role in ROLES)
        if is_clear and all(len(pair) == 1 for pair in pairs) and "word" in roles:
            return roles, {}
        if is_clear and all(len(pair) == 2 for pair in pairs) and set(roles) <= set(ROLES):
            return [], {role: pair[1] for role, pair in zip(roles, pairs, strict=True)}
    raise InputError(
        f"Cannot use the columns {columns!r}. Name them in order, as word,translation,phrase, or "
        f"by heading, as word=Term. There must be a word, and may be one each of: "
        f"{', '.join(ROLES[1:])}."
    )


def _role_or_name(name: str) -> str:
    said = heading(name)
    return ("means" if said.role == _ANSWER else said.role) if said and not said.lang else name


def _header(table: Table, stated: list[str]) -> tuple[list[str], list[Row]]:
    """The headings, if there are any, and the rows that are not the header or a title."""
    rows = table.rows
    if "columns" in table.settings:
        return table.settings["columns"].split("\t"), rows
    for place, row in enumerate(rows[:HEADER_WITHIN]):
        is_stated = stated and set(_keys(stated)) <= set(_keys(row.cells))
        if is_stated or _is_header(row, rows[:place], rows[place + 1 : _SAMPLE]):
            _leave_out(table, rows[:place], "a title")
            return [markup.plain(cell) for cell in row.cells], rows[place + 1 :]
    for place, row in enumerate(rows[1:4], 1):
        above, below = rows[:place], rows[place:_SAMPLE]
        is_narrower = max(len(r.cells) for r in above) == 1 < min(len(r.cells) for r in below)
        reads_so = all(map(_is_title, above)) and not any(map(_is_title, below[:3]))
        if row.line > above[-1].line + 1 and (is_narrower or reads_so):
            _leave_out(table, rows[:place], "a title")
            return [], rows[place:]
    if rows[1:] and _is_first_a_title(rows[:_SAMPLE]):
        _leave_out(table, rows[:1], "a title")
        return [], rows[1:]
    return [], rows


def _is_first_a_title(rows: list[Row]) -> bool:
    """With no blank line below it: "Animals:", or "Unit 3 - At home"."""
    first, *others = rows
    if first.cells[1:]:
        is_only = not any(_numbers_a_part(row.cells[0]) for row in others)
        return _numbers_a_part(first.cells[0]) and is_only and bool(others[0].cells[0])
    return first.cells[0].endswith(":") and not others[0].cells[0].endswith(":")


def _numbers_a_part(cell: str) -> bool:
    """As "Unit 3", "Lektion 2: Wohnen" and "第3課" do."""
    return bool(_part_of_a_book().match(markup.plain(cell[:200])))


def _entries_among(rows: list[Row], headings: list[str], table: Table) -> list[Row]:
    is_ankis = bool(table.settings.keys() - {"separator"})

    def is_comment(row: Row) -> bool:
        # A spreadsheet may quote a comment too, but that has no second cell.
        if row.line in table.quoted and (is_ankis or row.cells[1:]):
            return False
        return bool(re.match("#" if is_ankis else r"#+\s+\S", row.cells[0]))

    _leave_out(table, [*filter(is_comment, rows)], "a comment")
    repeated = _keys(headings) if len(headings) > 1 else None  # Lists joined end to end.
    rows = [row for row in rows if not is_comment(row) and _keys(row.cells) != repeated]
    titles = {row.line: row for row in rows if not row.cells[1:] and _numbers_a_part(row.cells[0])}
    if 2 * len(titles) > len(rows):  # Then they are what is taught.
        return rows
    _leave_out(table, [*titles.values()], "a title")
    return [row for row in rows if row.line not in titles]


def _is_header(row: Row, above: list[Row], below: list[Row]) -> bool:
    cells = [cell for cell in row.cells if cell]
    known = [said for cell in cells if (said := heading(cell))]
    if len(cells) == 1:
        # In a plain list, "word" or "French" may be an entry like any other.
        if not known or known[0].role not in ("word", "") or not all(map(_is_title, above)):
            return False
        if not known[0].role and not _heads_its_language(row, below):
            return False
        return 2 * sum(len([*filter(None, each.cells)]) > 1 for each in below) <= len(below)
    if len(set(known)) > 1:
        names_words = any(said.role in ("word", "") for said in known)
        return names_words or not above
    # "word, Wort" and "English, Englisch" are entries, with their translations.
    is_alone = len(known) == 1 or len({*_keys(cells)}) < len(cells)
    is_below_titles = all(len([*filter(None, each.cells)]) < len(cells) for each in above)
    if not (known and is_alone and is_below_titles):
        return False
    if "word" in _keys(cells):
        return True
    return not above and (known[0].role not in ("", "lang") or _heads_its_language(row, below))


def _heads_its_language(row: Row, below: list[Row]) -> bool:
    """A language's name, and not its code, that is no entry in a list of languages."""

    def names_one(cells: list[str]) -> bool:
        return any(len(cell) > 3 and language_named(cell) for cell in cells)

    return names_one(row.cells) and not any(names_one(each.cells) for each in below[:5])


def _is_title(row: Row) -> bool:
    cells = [cell for cell in row.cells if cell]
    [words] = markup.unnumbered([markup.without_hints(markup.plain(cells[0][:200]))[0]])
    return len(cells) == 1 and bool(re.search(r"^#|\D\s\d|:( |$)|(\S+ +){3}", words))


def _leave_out(table: Table, rows: list[Row], taken_for: str) -> None:
    if rows:
        lines = "; ".join(f"line {row.line}, {' '.join(row.cells)!r:.50}" for row in rows[:3])
        more = f"; and {len(rows) - 3} more" if rows[3:] else ""
        log.warning("%s: left out as %s: %s%s.", table.name, taken_for, lines, more)


def _column_headed(name: str, headings: list[str], table: Table) -> int:
    if (key := text.normalise(name)) not in _keys(headings):
        raise InputError(f"{table.name} has no column headed {name!r}.")
    return _keys(headings).index(key)


def _ankis_own(table: Table) -> dict[str, int]:
    """From "#tags column:3" and the like."""
    return {
        key.split()[0]: int(number[0]) - 1
        for key, value in table.settings.items()
        if key.endswith(" column") and (number := re.match(r"\s*[1-9]\d?", value))
    }


def _by_headings(
    roles: dict[str, int], headings: list[str], lang: str | None, name: str
) -> tuple[str | None, bool]:
    """Adds to `roles`. Returns the words' language, and whether there was only one reading."""
    keys = _keys(headings)
    if twice := [role for role in ROLES[:7] if keys.count(role) > 1]:
        raise InputError(f"{name}: two columns are headed {twice[0]!r}. Rename one.")
    known = {column: said for column, cell in enumerate(headings) if (said := heading(cell))}

    def take(role: str, *tests: Callable[[Heading], object]) -> None:
        free = sorted(known.keys() - roles.values(), key=lambda c: (keys[c] != role, c))
        for column in (c for test in tests for c in free if test(known[c])):
            roles.setdefault(role, column)

    languages = [said.lang for said in known.values() if said.lang and said.role in ("", "word")]
    take("word", Heading("word", "").__eq__)
    is_certain = bool("word" in roles or lang or len(languages) < 2)
    if "word" not in roles and languages:
        if lang and lang not in languages and len(languages) > 1:
            raise InputError(
                f"{name} has words in {' and '.join(languages)}, but the language is given as "
                f"{lang}. Change --lang, or name the columns with --columns."
            )
        if lang in (None, *languages):
            take("word", lambda h: h.role in ("", "word") and h.lang == (lang or languages[0]))
        elif len(headings) == 1:
            roles["word"] = 0
    if said := known.get(roles.get("word", -1)):
        lang = lang or said.lang or None
    for role in ROLES[1:]:
        take(role, lambda h, role=role: h == (role, lang), lambda h, role=role: h == (role, ""))  # type: ignore[misc]
    take(
        "translation",
        lambda h: h.role == "translation",
        lambda h: h.role in ("", "word") and h.lang == "en",
        lambda h: h.role in ("", "word") and h.lang,
    )
    take("phrase", lambda h: h.role == "phrase" and not lang)
    take("hint", lambda h: h.role == "hint")
    take(_ANSWER, lambda h: h.role == _ANSWER)
    return lang, is_certain


def _by_cells(
    roles: dict[str, int], headings: list[str], rows: list[Row], lang: str | None, taken: set[int]
) -> bool:
    """Adds to `roles` what the headings left open. Returns whether anything was guessed."""
    sample = [[markup.plain(cell[:1000]) for cell in row.cells] for row in rows[:_SAMPLE]]
    width = max(1, len(headings), *map(len, sample))
    columns = [["".join(cells[c : c + 1]) for cells in sample] for c in range(width)]
    # A "language" may also be what is spoken in a country, or what a program is written in.
    is_in_doubt = "lang" in roles and _keys(headings)[roles["lang"]] != "lang"
    if is_in_doubt and not ("word" in roles and mostly(language_named, columns[roles["lang"]])):
        del roles["lang"]
    taken = taken | {*roles.values()}
    free = [c for c in range(width) if c not in taken and mostly(has_words, columns[c])]
    before = len(roles)

    for column in free[0 if "word" in roles else 1 :]:
        if "pos" not in roles and mostly(notation.part_of_speech, columns[column]):
            roles["pos"] = column
            free.remove(column)
    if "word" not in roles and "phrase" in roles and not free:  # A phrase book.
        roles["word"] = roles.pop("phrase")
    if "word" not in roles:
        first = free[0] if free else next((c for c in range(width) if any(columns[c])), 0)
        # The teacher's own language may come first.
        own = (c for c in free[:2] if lang and free[1:] and is_in(lang, columns[c]))
        roles["word"] = next((c for c in own if not mostly(is_sentence, columns[c])), first)
        if free[1:] and are_examples(columns[first], columns[free[1]], is_headed=True):
            roles["word"] = free[1]
    words = columns[roles["word"]]
    for column in [c for c in free if c != roles["word"]]:
        is_headed = any(headings[column : column + 1])
        if "phrase" not in roles and are_examples(columns[column], words, is_headed):
            roles["phrase"] = column
        elif not headings and not {_ANSWER, "means", "translation"} & roles.keys():
            roles[_ANSWER] = column
    if (answer := roles.pop(_ANSWER, None)) is not None:
        is_long = mostly(
            lambda cell: len(markup.alternatives(cell)[0].split()) > 3, columns[answer]
        )
        defines = is_long or "translation" in roles or is_in(lang or "en", columns[answer])
        roles.setdefault("means" if defines else "translation", answer)
    return len(roles) > before


def _say_what_was_taken(layout: Layout, name: str) -> None:
    role_of = {column: role for role, column in layout.roles.items()}
    width = max(len(row.cells) for row in layout.rows)
    used = [c for c in range(width) if any(any(row.cells[c : c + 1]) for row in layout.rows)]
    if len(used) > 1:
        taken = [f"{layout.heading(c)} as {role_of.get(c, 'an extra')}" for c in used]
        stated = ",".join(role_of.get(column, "-") for column in range(max(role_of) + 1))
        log.warning(
            "%s: took %s. If that is wrong, reorder or change: --columns %s",
            *(name, ", ".join(taken), stated),
        )


def _keys(cells: list[str]) -> list[str]:
    return [text.normalise(cell) for cell in cells]


@cache
def _headings() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("headings.toml").read_text("utf-8"))


@cache
def _part_of_a_book() -> re.Pattern[str]:
    titles = _headings()["titles"]
    names = "|".join(titles["parts"].split())
    number = r"\d+[a-z]?|(?-i:[IVX]+)"
    return re.compile(
        rf"(?:\w+\W+){{0,2}}(?:{names})\.? ?(?:{number})\b(?!.*\.$)|{titles['pattern']}",
        re.IGNORECASE,
    )


@cache
def _roles() -> dict[str, str]:
    table = {role: names for role, names in _headings().items() if role != "titles"}
    return {" ".join(words_in(name)): role for role in table for name in table[role].split(",")}

"""Works out what a table's columns are: as the user says, by their headings, or by their cells."""

import logging
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple, TypeAlias

from picsense.documents.lists import markup
from picsense.documents.lists.entries import ROLES
from picsense.errors import InputError
from picsense.language import LANGUAGES, language_named, text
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
    words = _words(markup.plain(cell[:100]))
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
    if headings is None:
        headings, rows = _header(table, [*by_heading.values()])
        rows = _entries_among(rows, headings, table)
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
    guessed = _by_cells(roles, headings, rows, lang, set(special.values()))
    names = headings + [""] * (max(special.values(), default=0) + 1 - len(headings))
    for name, column in special.items():
        names[column] = name
    layout = Layout(roles, names if any(names) else [], rows, lang or "")
    width = max((len(row.cells) for row in rows), default=0)
    if width > 1 and (guessed or not is_certain or (len(roles) == 1 and not columns)):
        _say_what_was_taken(layout, table.name)
        words = ["".join(row.cells[roles["word"] :][:1]) for row in rows[:_SAMPLE]]
        if not lang and "lang" not in roles and len(words) > 2 and not _is_in("en", words):
            log.warning("%s: the words do not look English. Name a language: --lang", table.name)
    return layout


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
    return [], rows


def _entries_among(rows: list[Row], headings: list[str], table: Table) -> list[Row]:
    is_ankis = bool(table.settings.keys() - {"separator"})

    def is_comment(row: Row) -> bool:
        # A spreadsheet may quote a comment too, but that has no second cell.
        if row.line in table.quoted and (is_ankis or row.cells[1:]):
            return False
        return bool(re.match("#" if is_ankis else r"#+\s+\S", row.cells[0]))

    _leave_out(table, [*filter(is_comment, rows)], "a comment")
    repeated = _keys(headings) if len(headings) > 1 else None  # Lists joined end to end.
    return [row for row in rows if not is_comment(row) and _keys(row.cells) != repeated]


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
    return not above and (bool(known[0].role) or _heads_its_language(row, below))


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
    taken = taken | {*roles.values()}
    free = [c for c in range(width) if c not in taken and _mostly(_has_words, columns[c])]
    before = len(roles)

    if "word" not in roles and "phrase" in roles and not free:  # A phrase book.
        roles["word"] = roles.pop("phrase")
    if "word" not in roles:
        first = free[0] if free else next((c for c in range(width) if any(columns[c])), 0)
        # The teacher's own language may come first.
        own = (c for c in free[:2] if lang and free[1:] and _is_in(lang, columns[c]))
        roles["word"] = next((c for c in own if not _mostly(_is_sentence, columns[c])), first)
        if free[1:] and _are_examples(columns[first], columns[free[1]], is_headed=True):
            roles["word"] = free[1]
    words = columns[roles["word"]]
    for column in [c for c in free if c != roles["word"]]:
        is_headed = any(headings[column : column + 1])
        if "phrase" not in roles and _are_examples(columns[column], words, is_headed):
            roles["phrase"] = column
        elif not headings and not {_ANSWER, "means", "translation"} & roles.keys():
            roles[_ANSWER] = column
    if (answer := roles.pop(_ANSWER, None)) is not None:
        is_long = _mostly(
            lambda cell: len(markup.alternatives(cell)[0].split()) > 3, columns[answer]
        )
        defines = is_long or "translation" in roles or _is_in(lang or "en", columns[answer])
        roles.setdefault("means" if defines else "translation", answer)
    return len(roles) > before


def _are_examples(cells: list[str], words: list[str], is_headed: bool) -> bool:
    """Whether the cells use their rows' words, or else are sentences."""

    def uses(cell: str, word: str) -> bool:
        target = max(_words(markup.without_hints(word)[0])[::-1], key=len, default="")
        stem = target[: max(3, len(target) - 2)]
        is_longer = len(_words(cell)) > len(_words(word)) or len(cell) > 2 * len(word) + 1
        start = r"\b" if stem.isascii() else ""
        return bool(stem and is_longer and re.search(start + re.escape(stem), cell.lower()))

    votes = Counter(uses(cell, word) for cell, word in zip(cells, words, strict=True) if cell)
    if votes[True] >= max(votes[False], 1):
        return True
    return not is_headed and votes[True] > 0 and _mostly(_is_sentence, cells)


def _mostly(test: Callable[[str], object], cells: list[str]) -> bool:
    votes = Counter(bool(test(cell)) for cell in cells if cell)
    return votes[True] > votes[False]


def _has_words(cell: str) -> bool:
    """Not a number, a bullet, an address, a file's name or a pronunciation."""
    return bool(re.search(r"[^\W\d]", cell)) and not re.fullmatch(
        r"/.*/|\[.*\]|\w+://\S+|.+\.\w{3,4}", cell
    )


def _is_sentence(cell: str) -> bool:
    return bool(re.search(r"(\s.*\s.*[.!?؟]|[。！？])\W?$", cell[-200:]))


def _is_in(lang: str, cells: list[str]) -> bool:
    """Whether most of the cells' words are this language's, and fewer of them are English."""
    import simplemma

    words = set(re.findall(r"[^\W\d]{2,}", " ".join(cells)))

    def known(code: str) -> int:
        return sum(simplemma.is_known(word, code) for word in words)

    if lang == "en":
        return 3 * known("en") > 2 * len(words)
    if code := LANGUAGES[lang].lemmatiser:
        return known(code) > max(known("en"), len(words) / 2)
    return not _mostly(str.isascii, cells)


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


def _words(cell: str) -> list[str]:
    return re.findall(r"[^\s_:()\[\]/,;.'-]+", text.normalise(cell))


@cache
def _roles() -> dict[str, str]:
    table = tomllib.loads(files(__package__).joinpath("headings.toml").read_text("utf-8"))
    return {" ".join(_words(name)): role for role in table for name in table[role].split(",")}

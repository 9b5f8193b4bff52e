"""Puts a list that has no header into the usual shape, of one entry a row and one role a column."""

import re
from collections import Counter
from statistics import mode

from picsense.documents.lists import markup
from picsense.documents.lists.cells import are_examples, has_words, is_in, is_sentence, language_in
from picsense.language import notation
from picsense.language.tables import Row

_SURELY_WORDS = 5  # More cells than a lone entry has.
_COMMA = re.compile(r"[,;،、，](?![^()]{0,100}\))")
TRANSLATED = ["word", "translation", "lang"]


def translations(rows: list[Row], lang: str | None) -> list[Row] | None:
    """Google Translate's rows, of two languages and two texts, as `TRANSLATED`. Else None.

    The words are those in `lang`, or else in the language that most were translated from.
    """

    def pair(row: Row) -> list[str]:
        named = [code for cell in row.cells[:2] if (code := language_in(cell))]
        return named if len(row.cells) >= 4 and len(set(named)) == 2 else []

    pairs = [*filter(None, map(pair, rows))]
    if 2 * len(pairs) <= len(rows):
        return None
    wanted = lang or Counter(source for source, _ in pairs).most_common(1)[0][0]

    def turned(row: Row) -> Row:
        source, target, word, translation = [*row.cells, "", "", ""][:4]
        if language_in(target) == wanted:
            word, translation, source = translation, word, target
        return Row(row.line, [word, translation, language_in(source) or wanted, *row.cells[4:]])

    return [*map(turned, rows)]


def with_grammar_joined(rows: list[Row], lang: str, least: int) -> list[Row]:
    """Joins the cells that a delimiter cut off a word: "der Apfel, -Ä" and "go - went - gone".

    A row keeps `least` cells, which is how many columns the user named.
    """

    def extent(row: Row) -> tuple[int, int]:
        """The word's column, and the one after its grammar."""
        first = next((c for c, cell in enumerate(row.cells) if has_words(cell)), 0)
        return first, first + 1 + notation.grammar_cells(row.cells[first:], lang)

    extents = [*map(extent, rows)]
    votes = Counter(
        end - first > 1
        for row, (first, end) in zip(rows, extents, strict=True)
        if any(row.cells[first + 1 : first + 2])
    )
    # "rosa, rose" is no plural in a list whose other rows have a translation there.
    is_usual, width = votes[True] > votes[False], mode([*(len(row.cells) for row in rows), 0])

    def joined(row: Row, first: int, end: int) -> Row:
        cells = row.cells
        end = max(end, first + 2) if is_usual and cells[first + 1 : first + 2] == [""] else end
        end = min(end, first + 1 + len(cells) - max(least, 1 if is_usual else width))
        word = ", ".join(filter(None, cells[first:end]))
        return Row(row.line, [*cells[:first], word, *cells[end:]]) if end > first + 1 else row

    return [joined(row, *each) for row, each in zip(rows, extents, strict=True)]


def words_of_one_line(rows: list[Row], lang: str) -> list[Row]:
    """A row for each word, if the list is one line of them: "cat, dog, horse"."""
    if len(rows) != 1 or is_sentence(rows[0].cells[0]):
        return rows
    line, cells = rows[0]
    # Below a title, the commas were too few to be taken for the delimiter.
    cells = cells if cells[1:] else [*filter(None, map(str.strip, _COMMA.split(cells[0])))]
    words, start = [], 0
    while start < len(cells):
        end = start + 1 + notation.grammar_cells(cells[start : start + notation.MOST_PARTS], lang)
        words.append(", ".join(cells[start:end]))
        start = end
    return [Row(line, [word]) for word in words] if are_words(words, lang) else rows


def are_words(cells: list[str], lang: str) -> bool:
    """Whether a row's cells are three or more entries, and not one with its other columns."""
    if len(cells) < 3 or not all(map(has_words, cells)) or any(map(is_sentence, cells)):
        return False
    words = [markup.without_hints(cell, lang)[0] for cell in cells]
    if any(len(word.split()) > 3 or notation.part_of_speech(word) for word in words):
        return False
    has_example = any(are_examples([cell], words[:1], is_headed=True) for cell in cells[1:])
    return len(cells) >= _SURELY_WORDS or (not has_example and is_in(lang, words))

"""How wide a text will be. A page has no script to measure it, and the reader's font is unknown."""

import math
import unicodedata

# In ems, of DejaVu Sans Bold, which is the widest of the systems' usual fonts.
_WIDTHS = (
    {" ": 0.35} | dict.fromkeys("fijlrtI.,:;!'()|/-", 0.45) | dict.fromkeys("mwMWæœжмфшщыю", 1.1)
)
_LOWER_CASE, _CAPITAL, _SQUARE = 0.7, 0.85, 1.0
_SHORT = 12  # ems. Four times this makes two lines, which are twice as long.
_RAGGED = 1.25  # Lines end early, where the next word has no room.


def line_count(text: str) -> int:
    """How many lines a card gives the text."""
    return math.ceil(math.sqrt(_width(text) / _SHORT))


def line_width(text: str, lines: int) -> float:
    """The ems of a line that holds the text's longest word, and all of it in so many lines."""
    whole = _width(text)
    longest = max((_width(word) for word in text.split() if not _is_square(word[0])), default=0)
    return round(max(1, longest, min(whole, _RAGGED * whole / lines)), 1)


def _width(text: str) -> float:
    def of(letter: str) -> float:
        if _is_square(letter):
            return _SQUARE
        return _WIDTHS.get(letter, _CAPITAL if letter.isupper() else _LOWER_CASE)

    return sum(of(letter) for letter in text if not unicodedata.combining(letter))


def _is_square(letter: str) -> bool:
    """As in Chinese and Japanese, where a line may end after any letter."""
    return unicodedata.east_asian_width(letter) in "WF"

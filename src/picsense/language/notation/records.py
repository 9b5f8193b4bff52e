"""How each language's word lists write grammar. The records are in notation.toml."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from picsense.language.records import LANGUAGES

Parts = tuple[str, ...]
"""Parts of speech by their English names, the likeliest first. Empty if grammar tells none."""


@dataclass(frozen=True)
class Notation:
    names: Mapping[str, str] = field(default_factory=dict)
    """By the part of speech that they tell: words that are labels in brackets or after a comma."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Abbreviations, which may also follow the word after a space. There, one that is listed with
    a full stop needs it. Those under `any`, such as levels, tell no part of speech."""
    cases: str = ""
    """What a word may govern, as in "+ Akk."."""
    readings: Sequence[str] = ()
    """Patterns of a `word` with its pronunciation, such as furigana."""
    letters: str = ""
    """Other languages' labels that are mere letters at the end of a word: "the letter m"."""
    placeholders: str = ""
    """What stands for an object, as "sth." does."""
    has_phrasal_verbs: bool = False
    """Whether the preposition before an object belongs to the word: "look after sb."."""
    infinitive_endings: str = ""
    auxiliaries: str = ""
    """Those that begin a verb's last principal part, or stand alone in brackets."""
    gender_endings: str = ""
    """Those that may follow a slash or a comma with no hyphen."""
    stem_change: str = ""
    """A pattern of what follows such a verb in brackets: "poder (ue)"."""


_RECORDS = tomllib.loads(Path(__file__).with_name("notation.toml").read_text(encoding="utf-8"))
NOTATIONS = {code: Notation(**_RECORDS.get(code, {})) for code in LANGUAGES}


def entries(*lists: str) -> list[str]:
    return [each.replace("_", " ") for listed in lists for each in listed.split()]


def any_of(texts: Iterable[str]) -> str:
    """A pattern that prefers the longest."""
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))

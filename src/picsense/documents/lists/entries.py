"""An entry of a list, and how it is made from a row's cells."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from picsense.documents.corrections import yes_or_no
from picsense.documents.lists import markup
from picsense.documents.lists.boards import Button
from picsense.language import language_named, notation

ROLES = (
    *("word", "phrase", "translation", "hint", "means", "sense", "picture"),
    *("pos", "tags", "lang", "negated"),
)
"""What a column can be: the fields of an entry that a user writes."""


@dataclass(frozen=True)
class Entry:
    word: str
    """As the list writes it, with its grammar."""
    phrase: str = ""
    sense: str = ""
    means: str = ""
    picture: str = ""
    """The user's own choice: a path, or "none"."""
    place: str = ""
    """The file and line, for messages."""
    translation: str = ""
    hint: str = ""
    """What stood in brackets, as in "mouse (computer)"."""
    pos: str = ""
    """The part of speech, in the user's words."""
    tags: str = ""
    lang: str = ""
    extras: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The list's other columns as they were written, by heading."""
    button: Button | None = field(default=None, repr=False, compare=False)
    """Its place, if the list is a board."""
    listed: "Entry | None" = field(default=None, repr=False, compare=False)
    """The entry as the list has it, if this one has been corrected."""
    notes: tuple[str, ...] = ()
    negated: str = ""
    """The user's own "yes" or "no" to crossing the picture out."""

    @property
    def headword(self) -> notation.Headword:
        return notation.read(self.word, _code(self.lang) or "en")

    @property
    def parts_of_speech(self) -> notation.Parts:
        """Those that it may be: by its column, a hint such as "(verb)", or its grammar."""
        stated = notation.part_of_speech(self.pos) or notation.part_of_speech(self.hint)
        return (stated,) if stated else self.headword.parts


def entry_of(cells: Mapping[str, str], extras: Mapping[str, str], place: str) -> Entry:
    """From cells by role, with their markup, numbering and hints as people write them."""
    given = {role: cells.get(role, "").strip() for role in ROLES}
    if (gap := markup.cloze(given["word"])) and gap != markup.plain(given["word"]):
        given["word"], given["phrase"] = gap, given["phrase"] or given["word"]
    given["phrase"] = markup.plain(given["phrase"], between_lines=" ")
    for role in ("word", "translation", "hint", "means", "pos"):
        given[role] = markup.plain(given[role])
    given["word"], hints = markup.without_hints(given["word"], _code(given["lang"]) or "en")
    given["lang"] = _code(given["lang"]) or given["lang"]
    given["hint"] = "; ".join(filter(None, dict.fromkeys([*hints, given["hint"]])))
    given["negated"] = yes_or_no(given["negated"], place)
    # Under the heading "Sense", people also say in words what they mean.
    if not given["means"] and not re.search(r":|^\S*\d\S*$", given["sense"]):
        given["means"], given["sense"] = markup.plain(given["sense"]), ""
    return Entry(**given, place=place, extras=extras)  # type: ignore[arg-type]


def _code(lang: str) -> str | None:
    return language.code if (language := language_named(lang)) else None

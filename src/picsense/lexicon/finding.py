"""Finds a lexicon by its name, and a sense by its id, whose prefix names its lexicon."""

import re
from collections.abc import Callable
from importlib import import_module

from picsense.errors import InputError, unknown
from picsense.lexicon.senses import Lexicon, Sense

# A name's prefix in ids, and its module and class. Each is imported only when it is opened.
_LEXICONS = {
    "wn30": ("wn30", "wordnet", "Wordnet"),
    "wn31": ("wn31", "wordnet", "Wordnet"),
    "oewn": ("oewn", "wordnet", "Wordnet"),
    "babelnet": ("bn", "babelnet", "BabelNet"),
}
_BY_PREFIX = {prefix: name for name, (prefix, _, _) in _LEXICONS.items()}


def open_lexicon(name: str) -> Lexicon:
    """The built-in lexicon of this name."""
    if name not in _LEXICONS:
        raise unknown("lexicon", name, _LEXICONS)
    _, module, kind = _LEXICONS[name]
    lexicon: Lexicon = getattr(import_module(f"picsense.lexicon.{module}"), kind)(name)
    return lexicon


def is_sense_id(text: str) -> bool:
    """Whether a text has the form of a sense id in one of the built-in lexicons."""
    prefix, _, rest = _in_our_form(text).partition(":")
    return prefix in _BY_PREFIX and bool(re.fullmatch(r"\S+", rest))


def find_sense(
    sense_id: str,
    lang: str,
    lexicon: Callable[[], Lexicon],
    opened: Callable[[str], Lexicon] = open_lexicon,
) -> Sense:
    """The sense with this id, from the lexicon that its prefix names, or else from `lexicon`."""
    wanted = _in_our_form(sense_id.strip())
    if wanted.isprintable():
        name = _BY_PREFIX.get(wanted.partition(":")[0])
        if found := (opened(name) if name else lexicon()).sense(wanted, lang):
            return found
    raise InputError(f"There is no sense {sense_id!r}. `picsense senses WORD` lists the ids.")


def _in_our_form(sense_id: str) -> str:
    """Convert an ImageNet id, `n03804744`, to `wn30:03804744-n`. Other ids stay."""
    return re.sub(r"^n([0-9]{8})$", r"wn30:\1-n", sense_id)

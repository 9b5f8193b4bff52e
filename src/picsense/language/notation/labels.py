"""Labels of a word's class, gender or level, in any language: "n.f.", "v., n. A1", "Verb"."""

import re

from picsense.language.notation.records import NOTATIONS, Parts, any_of, entries

_LONGEST = 100  # characters


def _key(label: str) -> str:
    return label.lower().replace(". ", " ").strip(". ")


_PART_OF = {
    _key(label): part
    for notation in NOTATIONS.values()
    for part, listed in (*notation.names.items(), *notation.labels.items())
    for label in entries(listed)
}
_SHORT = entries(*(listed for each in NOTATIONS.values() for listed in each.labels.values()))
_LABEL = re.compile(rf"(?:{any_of(_PART_OF)})(?![\w'-])\.?".replace(r"\ ", r"\.? "), re.IGNORECASE)
_LABELS = re.compile(rf"(?:[\s,;/・]*+(?>{_LABEL.pattern}))+[\s,;]*", re.IGNORECASE)
_AFTER_A_SPACE = re.compile(
    rf"(?<=\s)(?:(?i:{any_of(each.rstrip('.') + '.' for each in _SHORT)})|{any_of(_SHORT)})(?!\w)"
)


def told_by(note: str) -> Parts | None:
    """What a run of labels tells. None if there is more to the note."""
    if len(note) > _LONGEST or not _LABELS.fullmatch(note):
        return None
    parts = (_PART_OF.get(_key(found[0]), "any") for found in _LABEL.finditer(note))
    return tuple(dict.fromkeys(part for part in parts if part != "any"))


def part_of_speech(written: str) -> str | None:
    """The English name of the one that a cell of labels tells."""
    return next(iter(told_by(written.strip(" ()[]")) or ()), None)


def is_part_of_speech(written: str) -> bool:
    """Whether it is the English name of one, in full."""
    return _PART_OF.get(_key(written)) == _key(written)


def less_first(note: str) -> tuple[str, Parts]:
    """The rest of a note such as "pl. children", and what its label tells."""
    if label := _LABEL.match(note):
        return note[label.end() :].strip(": "), told_by(label[0]) or ()
    return note, ()


def less_last(word: str, lang: str) -> tuple[str, Parts]:
    """The word without the labels that follow it after a space, and what they tell."""
    for label in _AFTER_A_SPACE.finditer(word):
        rest = word[label.start() :]
        if rest not in NOTATIONS[lang].letters.split() and (parts := told_by(rest)) is not None:
            return word[: label.start()].rstrip(), parts
    return word, ()

"""The built-in symbol sets, by name."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from picsense.errors import InputError, unknown
from picsense.pictures.credit import Credit
from picsense.pictures.reading import Picture
from picsense.symbols import arasaac, mulberry

MULBERRY, ARASAAC = "mulberry", "arasaac"
TITLES = {MULBERRY: "Mulberry symbols", ARASAAC: "ARASAAC pictograms"}

SetNames = str | Iterable[str] | None


def named(given: SetNames) -> list[str]:
    """The sets that a user has asked for, in order and without repeats."""
    is_many = isinstance(given, Iterable) and not isinstance(given, str | bytes)
    names: list[object] = [*given] if is_many else [] if given is None else [given]  # type: ignore[misc]
    for name in names:
        if not (isinstance(name, str) and name.lower() in TITLES):
            raise unknown("symbol set", name, TITLES)
    return list(dict.fromkeys(str(name).lower() for name in names))


def credit(path: str, digest: bytes | None = None) -> Credit | None:
    """What a picture's licence asks to be said, if it is of one of the sets or is a copy.

    The file is read unless its content hash is given.
    """
    if found := arasaac.credit(path):
        return found
    with suppress(InputError):
        return mulberry.credit(digest or Picture(path, Path(path)).read().digest)
    return None

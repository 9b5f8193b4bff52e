"""Files that lie beside a picture and say what is in it: XMP sidecars, and Google Takeout's JSON.

`read_sidecar` runs when a file is indexed. `Sidecars` then finds each picture's own by their names.
"""

import io
import json
import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from picsense.errors import InputError
from picsense.language.files import decoded
from picsense.pictures.names import as_keywords, clauses, file_key, person

log = logging.getLogger(__name__)

_MOST_BYTES = 2**24  # An editor's history can run to megabytes.
# Takeout names a JSON file after its photo, adds this, and cuts the whole to 46 characters. The
# number that tells two photos of one name apart comes last: IMG.jpg.supplemental-metadata(1).json.
_SUPPLEMENT, _CUT_AT = "supplemental-metadata", 46
_NUMBERED = re.compile(r"(.*)(\(\d+\))", re.DOTALL)
# An edited copy has no JSON of its own. Its name ends in the account's language.
_EDITED = (
    *("edited", "effects", "smile", "mix", "bearbeitet", "bewerkt", "editat", "editado"),
    *("edytowane", "ha editado", "modificato", "modifié", "muokattu", "redigerad", "編集済み"),
)


def is_sidecar(path: str) -> bool:
    return path.lower().endswith((".xmp", ".json"))


def read_sidecar(path: Path) -> list[str]:
    """Its keywords, people and description. Raises OSError."""
    with path.open("rb") as file:
        data = file.read(_MOST_BYTES)
    read = _from_takeout if path.suffix.lower() == ".json" else _from_xmp
    try:
        return as_keywords(read(data, path)) if data else []
    except (InputError, ValueError, SyntaxError, RecursionError) as error:
        log.warning("The names in %s are not used, since it cannot be read: %s", path, error)
        return []


def _from_xmp(data: bytes, path: Path) -> Iterator[str]:
    from picsense.pictures.keywords import from_xmp

    return from_xmp(io.StringIO(_text(data, path)))


def _text(data: bytes, path: Path) -> str:
    return decoded(data, path, "en").strip("\ufeff\0 \t\r\n")


def _from_takeout(data: bytes, path: Path) -> Iterator[str]:
    """Its `title` is only the file's name. JSON about other things gives nothing."""
    is_about_a_photo = re.search(rb'"(description|people)"', data.replace(b"\0", b""))
    if not is_about_a_photo or len(data) == _MOST_BYTES:
        return
    if not isinstance(record := json.loads(_text(data, path)), dict):
        return
    people = record.get("people")
    for each in people if isinstance(people, list) else ():
        if isinstance(each, dict) and isinstance(name := each.get("name"), str):
            yield from person(name)
    if isinstance(description := record.get("description"), str):
        yield from clauses(description)


class Sidecars:
    """A folder's sidecars, from each one's relative path and keywords."""

    def __init__(self, found: Iterable[tuple[str, str]]) -> None:
        self._xmp: dict[str, list[str]] = defaultdict(list)
        self._takeout: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        for path, keywords in found:
            named, _, kind = file_key(path).rpartition(".")
            if kind == "xmp":
                self._xmp[named].append(keywords)
            else:
                folder, _, name = named.rpartition(os.sep)
                name, number = _less_its_number(name)
                self._takeout[folder, _cut(name), number].append(keywords)

    def of(self, picture: str) -> list[str]:
        """The keywords of each sidecar that belongs to the picture at this relative path."""
        folder, separator, name = file_key(picture).rpartition(os.sep)
        stem, suffix = os.path.splitext(name)  # noqa: PTH122 - a Path would take far longer
        spellings = dict.fromkeys([name, stem])  # IMG.jpg.xmp, and IMG.xmp.
        found = [k for each in spellings for k in self._xmp.get(folder + separator + each, ())]
        if self._takeout:
            keys = ((folder, _cut(each), number) for each, number in _json_names(stem, suffix))
            found += next(filter(None, map(self._takeout.get, keys)), [])
        return found


def _json_names(stem: str, suffix: str) -> Iterator[tuple[str, str]]:
    """What a photo's JSON file may be named after, and its number. The likeliest come first."""
    bare, number = _less_its_number(stem)
    if not number:
        yield from ((stem + suffix, ""), (stem, ""))
    else:  # The photo may have had "(1)" in its name before Takeout saw it.
        yield from ((bare + suffix, number), (stem + suffix, ""), (bare, number))
    original, _, ending = bare.rpartition("-")
    if ending in _EDITED:
        yield from _json_names(original + number, suffix)


def _less_its_number(name: str) -> tuple[str, str]:
    found = _NUMBERED.fullmatch(name) if name.endswith(")") else None
    return (found[1], found[2]) if found else (name, "")


def _cut(name: str) -> str:
    """What a photo's name and its JSON file's have in common."""
    for most in (None, _CUT_AT):
        rest, dot, last = (name := name[:most]).rpartition(".")
        name = rest if dot and _SUPPLEMENT.startswith(last) else name
    return name

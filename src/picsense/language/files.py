"""The one door for text files: bytes, as people save them, to text."""

from pathlib import Path

from picsense.errors import InputError
from picsense.language.records import find_language

MAX_BYTES = 200 * 2**20


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES >> 20} MB. Split it.")
    return data


def read_text(path: Path, lang: str = "en") -> str:
    return decoded(read_bytes(path), path, lang)


def decoded(data: bytes, path: Path, lang: str, stated: str | None = None) -> str:
    """The text of a file's bytes. `stated` is a language that the file itself names."""
    from charset_normalizer import from_bytes

    # A spreadsheet saves in its own code page, which may well be English's.
    pages = [find_language(each).code_page for each in ([stated, lang, "en"] if stated else [lang])]
    # The candidates are few, so none is ruled out for looking odd: file names and emoji do.
    readings = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", *pages],
        threshold=100,
        preemptive_behaviour=False,
    )
    # Bytes that are valid UTF-8 are that, however rare their characters.
    trusted = ["utf_8", *pages[:-1]]
    found = (each for name in trusted for each in readings if name in each.could_be_from_charset)
    best = next(found, readings.best())
    if best is None or "\0" in str(best):
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or {pages[0]}. Save it as UTF-8.")
    return str(best)

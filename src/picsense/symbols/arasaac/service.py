"""The two requests that are made of ARASAAC: for a language's list, and for one picture."""

import os
from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING, Any

from picsense import __version__
from picsense.errors import UnavailableError

if TYPE_CHECKING:
    from httpx import Response

    from picsense.support.http import Service

VARIABLE = "PICSENSE_ARASAAC_URL"
_LISTS, _PICTURES = "https://api.arasaac.org", "https://static.arasaac.org"
_OFFLINE = (
    "To work offline, first run `picsense download --symbol-set arasaac` with the same --lang."
)


class NotFoundError(UnavailableError):
    """The service answered, and has no such thing."""


def records(lang: str) -> list[dict[str, Any]]:
    """Every pictogram's record, with its keywords in `lang`."""
    what = f"ARASAAC's list of pictograms in {lang!r}"
    try:
        found = _get(_LISTS, f"/v1/pictograms/all/{lang}", what).json()
    except ValueError:
        found = None
    if not (found and isinstance(found, list) and all(map(_is_record, found))):
        raise _failure(what, "The answer is not a whole list.")
    return found


def picture(number: int) -> bytes:
    """A pictogram as a PNG file, 500 pixels wide."""
    what = f"ARASAAC's pictogram {number}"
    data = _get(_PICTURES, f"/pictograms/{number}/{number}_500.png", what).content
    if not is_whole_png(data):
        raise _failure(what, "The answer is not a whole picture.")
    return data


def is_whole_png(data: bytes) -> bool:
    from PIL.PngImagePlugin import PngImageFile

    try:
        PngImageFile(BytesIO(data)).verify()
    except (OSError, SyntaxError, ValueError, IndexError):
        return False
    return True


def _is_record(record: object) -> bool:
    number = record.get("_id") if isinstance(record, dict) else None
    return isinstance(number, int) and 0 <= number < 10**9


def _get(host: str, path: str, what: str) -> "Response":
    address = (os.environ.get(VARIABLE) or host).rstrip("/") + path
    headers = {"User-Agent": f"picsense/{__version__}"}
    try:
        response = _service().request("GET", address, headers=headers, follow_redirects=True)
    except UnavailableError as error:
        raise _failure(what, str(error)) from None
    if not response.is_success:
        error_type = NotFoundError if response.status_code == 404 else UnavailableError
        raise _failure(what, f"The answer was HTTP {response.status_code}.", error_type)
    return response


def _failure(
    what: str, cause: str, error_type: type[UnavailableError] = UnavailableError
) -> UnavailableError:
    source = f" from {VARIABLE}" if os.environ.get(VARIABLE) else ""
    return error_type(f"{what} could not be fetched{source}. {cause} {_OFFLINE}")


@cache
def _service() -> "Service":
    """One for the whole process, so that its limit on requests at once holds for all threads."""
    from picsense.support.http import Service

    return Service("The service", "")

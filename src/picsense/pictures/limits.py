"""Limits on a picture's size, and the errors that a decoder's failures become."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from PIL import Image, PngImagePlugin, UnidentifiedImageError

from picsense.errors import InputError, PicsenseError
from picsense.pictures.errors import NO_MEMORY, TransientError
from picsense.support.memory import is_shortage

MAX_JPEG_PIXELS = 250_000_000  # A JPEG decodes at an eighth of its width; the others cannot.
MAX_PIXELS = 120_000_000
MAX_PNG_TEXT = 128 * 2**20  # Editors keep a file's history there, and generators their workflow.

_LARGE = 25_000_000
_one_large_picture = threading.Lock()
_OURS = {
    (Image, "MAX_IMAGE_PIXELS"): MAX_JPEG_PIXELS,
    (PngImagePlugin, "MAX_TEXT_CHUNK"): MAX_PNG_TEXT,
    (PngImagePlugin, "MAX_TEXT_MEMORY"): MAX_PNG_TEXT,
}


def room_for(pixels: int, limit: int = MAX_PIXELS) -> AbstractContextManager[object]:
    """A context to decode in: large pictures go one at a time. Raises past `limit` pixels."""
    if pixels > limit:
        raise Image.DecompressionBombError
    return _one_large_picture if pixels > _LARGE else nullcontext()


@contextmanager
def guarded() -> Iterator[None]:
    """Apply our limits to Pillow, and turn a decoder's failure into an InputError."""
    try:
        with _pillow_limits:
            yield
    except PicsenseError:
        raise
    except UnidentifiedImageError as error:
        raise InputError("not a picture in a format that picsense reads") from error
    except Image.DecompressionBombError as error:
        raise InputError(
            f"larger than the limit of {MAX_JPEG_PIXELS // 10**6} megapixels for a JPEG, "
            f"or {MAX_PIXELS // 10**6} for other formats"
        ) from error
    except MemoryError as error:
        raise TransientError(NO_MEMORY) from error
    except ImportError as error:
        cause = f"pip install {error.name}" if isinstance(error, ModuleNotFoundError) else error
        raise TransientError(f"its format's decoder cannot be loaded ({cause})") from error
    except Exception as error:
        cause = " ".join(str(error).split())
        if "MAX_TEXT" in cause or "in text chunks" in cause:
            raise InputError(f"its text is past the limit of {MAX_PNG_TEXT >> 20} MB") from error
        if is_shortage(error):
            raise TransientError(f"{NO_MEMORY}, or it is damaged ({cause})") from error
        raise InputError(f"the picture is damaged ({cause})") from error


class _PillowLimits:
    """Sets Pillow's global limits while any thread decodes, and restores them afterwards."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0

    def __enter__(self) -> None:
        with self._lock:
            if self._users == 0:
                self._theirs = {setting: getattr(*setting) for setting in _OURS}
                for (module, name), value in _OURS.items():
                    setattr(module, name, value)
                self._warnings = warnings.catch_warnings()
                self._warnings.__enter__()
                warnings.filterwarnings("ignore", module=r"PIL\.")
            self._users += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                for (module, name), value in self._theirs.items():
                    setattr(module, name, value)
                self._warnings.__exit__(None, None, None)


_pillow_limits = _PillowLimits()

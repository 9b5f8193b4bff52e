"""The errors that picsense raises on purpose. Each message names the cause and the way out."""

from collections.abc import Iterable
from importlib.util import find_spec

_EXTRAS = {
    "torch": ("torch", "transformers"),
    "generate": ("torch", "transformers", "diffusers"),
    "cluster": ("distributed",),
}


class PicsenseError(Exception):
    """The root of all errors that picsense raises on purpose."""


class InputError(PicsenseError, ValueError):
    """A word, option or file that the caller gave cannot be used."""


class UnavailableError(PicsenseError):
    """A model, lexicon, service or optional package cannot be had."""


class StorageError(PicsenseError):
    """The cache or an output file cannot be written."""


def unknown(kind: str, given: object, known: Iterable[str]) -> InputError:
    return InputError(f"Unknown {kind} {given!r}. Choose from: {', '.join(known)}.")


def has_extra(extra: str) -> bool:
    return all(find_spec(module) for module in _EXTRAS[extra])


def require_extra(extra: str, needed_for: str, alternative: str = "") -> None:
    if not has_extra(extra):
        raise UnavailableError(
            f"{needed_for} needs the '{extra}' extra. In picsense's source folder, run: "
            f'pip install ".[{extra}]"' + (f" (or {alternative})" if alternative else "")
        )

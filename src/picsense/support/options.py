"""Options, each declared once as a dataclass field for Python, `name:option=…` and `--help`."""

from collections.abc import Hashable, Mapping
from dataclasses import Field, field, fields
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin

from typing_extensions import is_protocol

from picsense.errors import InputError

T = TypeVar("T")

_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def option(default: T, description: str, variable: str | None = None) -> T:
    """A field with its line of help, and the environment variable that the command line reads."""
    return field(default=default, metadata={"help": description, "variable": variable})


def kind_of(declared: Field[Any]) -> type:
    """The type that the option's text on a command line is converted to."""
    kind = type(declared.default)
    return kind if kind in (bool, int, float) else str


def check_types(options: Any, given: Mapping[str, object]) -> None:
    """Raise an InputError if a given value is not of the type that the dataclass declares."""
    for declared in fields(options):
        if declared.name in given and (kinds := _declared_types(declared)):
            check_type(declared.name, given[declared.name], kinds)


def check_type(name: str, value: object, kinds: list[type]) -> None:
    """Raise an InputError, which names the option, if its value is of none of these types."""
    if not any(_is_of_type(value, kind) for kind in kinds):
        names = " or ".join("None" if kind is NoneType else kind.__name__ for kind in kinds)
        raise InputError(f"{name} must be of type {names}, not {value!r:.80}.")


def _declared_types(declared: Field[Any]) -> list[type]:
    """The command line's type and the annotation's. Empty if `isinstance` cannot tell."""
    is_union = get_origin(declared.type) in (Union, UnionType)
    members = get_args(declared.type) if is_union else [declared.type]
    kinds: list[Any] = [kind_of(declared), *(get_origin(each) or each for each in members)]
    if all(isinstance(kind, type) and kind is not Any and not is_protocol(kind) for kind in kinds):
        return list(dict.fromkeys(kinds))
    return [] if kinds[0] is str else kinds[:1]


def _is_of_type(value: object, kind: type) -> bool:
    if kind is bool:  # NumPy's booleans, 0 and 1 will do.
        return isinstance(value, Hashable) and value in (True, False)
    return isinstance(value, Integral if kind is int else Real if kind is float else kind)


def parse(declared: Field[Any], text: str) -> object:
    """Convert an option's text to its value. A switch with no text, as in `opi:paper`, is on."""
    kind = kind_of(declared)
    try:
        return _BOOLEANS[text.lower() or "true"] if kind is bool else kind(text)
    except (KeyError, ValueError):
        raise InputError(
            f"{declared.name} must be of type {kind.__name__}, not {text!r}."
        ) from None

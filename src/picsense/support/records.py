"""Results are dataclasses, from which their JSON and the API's schema are derived."""

import os
from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from typing import TYPE_CHECKING, Any

HIDDEN = {"hidden": True}
"""`field(metadata=HIDDEN)` keeps a field out of the JSON."""

if TYPE_CHECKING:
    shown = property
else:

    class shown(property):  # noqa: N801 - a decorator
        """A property that is part of the JSON."""


class Record:
    """The base of a dataclass that users see."""

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints and the HTTP API returns."""
        kind: type = type(self)
        return {name: _plain(getattr(self, name)) for name in members(kind)}


@cache
def members(record: Any) -> tuple[str, ...]:
    """The names in a record's JSON."""
    stored = [each.name for each in fields(record) if "hidden" not in each.metadata]
    derived = [name for name in dir(record) if isinstance(getattr(record, name), shown)]
    return (*stored, *derived)


def _plain(value: object) -> object:
    if isinstance(value, str | int | float | None):
        return value
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value

"""The credit that goes with a picture."""

from dataclasses import dataclass

from picsense.support.records import Record


@dataclass(frozen=True)
class Credit(Record):
    """What a picture's licence asks to be said wherever the picture is shown."""

    licence: str
    author: str
    address: str
    """Where the picture comes from."""
    licence_address: str = ""

    def __str__(self) -> str:
        licence = self.licence + (f" ({self.licence_address})" if self.licence_address else "")
        return ", ".join(filter(None, (self.author, licence, self.address)))

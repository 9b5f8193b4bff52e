"""The ways in which a picture cannot be had, besides a plain InputError: a fault of its file."""

from picsense.errors import InputError, UnavailableError
from picsense.store.files import StrPath

NO_MEMORY = "there was not enough memory to read it"


class OtherFileError(InputError):
    """A file in a folder that is no picture and does not claim to be one."""


class TransientError(InputError):
    """The fault may be the system's and not the file's, so it is worth another try."""


class FolderGoneError(UnavailableError):
    """Not an InputError, which would skip one picture: it ends the whole job."""

    def __init__(self, folder: StrPath) -> None:
        super().__init__(folder)

    def __str__(self) -> str:
        return (
            f"The folder {self.args[0]} was renamed, removed or unmounted while in use. "
            "Nothing was lost: run again when it is back."
        )

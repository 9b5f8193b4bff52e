"""Errors in reading a picture. A fault of the file itself is a plain InputError."""

from picsense.errors import InputError, UnavailableError
from picsense.store.files import StrPath

NO_MEMORY = "there was not enough memory to read it"


class OtherFileError(InputError):
    """A file in a folder that is no picture and does not claim to be one."""


class TransientError(InputError):
    """The fault may be the system's and not the file's, so it is worth another try."""


class FolderGoneError(UnavailableError):
    """A folder vanished while in use. Unlike an InputError, it ends the whole job."""

    def __init__(self, folder: StrPath) -> None:
        super().__init__(folder)

    def __str__(self) -> str:
        return (
            f"The folder {self.args[0]} was renamed, removed or unmounted while in use. "
            "Nothing was lost: run again when it is back."
        )

"""Tells a shortage of memory from other failures."""

import errno
import mmap

_HEADROOM = 2**30  # As much as one picture or model asks for at once.


def is_shortage(error: BaseException) -> bool:
    """Whether an error may be due to a lack of memory.

    Native libraries report a failed allocation as almost anything, so a trial allocation is made.
    """
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return True
    try:
        mmap.mmap(-1, _HEADROOM).close()  # Reserved, and never touched.
    except (OSError, MemoryError):
        return True
    return False

"""Timings for the `picsense` logger, at a level that the command line does not show."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)


@contextmanager
def timed(work: str) -> Iterator[None]:
    """Log how long a block or a function took, if it succeeds."""
    began = time.perf_counter()
    yield
    log.debug("%s took %.3f s.", work, time.perf_counter() - began)

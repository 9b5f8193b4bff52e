"""Keeps NumPy's BLAS to one thread during jobs that have threads of their own.

Called from several threads, its own pool makes each product several times slower.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any

THREADS = "OPENBLAS_NUM_THREADS"


@contextmanager
def on_one_thread() -> Iterator[None]:
    """Limit BLAS to one thread. The limit is global, so other threads than main leave it."""
    is_ours_to_set = threading.current_thread() is threading.main_thread()
    is_needed = is_ours_to_set and os.environ.get(THREADS) != "1"
    with _libraries().limit(limits=1) if is_needed else nullcontext():
        yield


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")

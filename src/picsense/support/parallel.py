"""Work spread over threads, in bounded memory. Decoders and models release the interpreter lock."""

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Generic, TypeVar

from picsense.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

_AHEAD = 8  # Tasks queued for each worker.
_CGROUP = Path("/sys/fs/cgroup")
_CPU_QUOTAS = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])

_limit: int | None = None


def limit_threads(count: int | None) -> None:
    """Work on at most `count` cores from now on, in all rankers together. None lifts the limit."""
    global _limit
    if count is not None and not (isinstance(count, int) and count >= 1):
        raise InputError(f"The number of threads must be at least 1, or None; not {count!r}.")
    _limit = count
    cores.cache_clear()


@cache
def cores() -> int:
    """The cores that this process may use, within a container's limit and `limit_threads`."""
    return _within_limit(_available())


def _within_limit(threads: int) -> int:
    return min(threads, _limit or threads)


def _available() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    for files in _CPU_QUOTAS:
        with suppress(OSError, ValueError):  # No limit is "max" in version 2, and -1 in version 1.
            quota, period = map(int, " ".join((_CGROUP / f).read_text() for f in files).split())
            if quota > 0:
                return min(allowed or 1, math.ceil(quota / period))
    return allowed or 1


def thread_map(work: Callable[[T], R], items: Iterable[T], workers: int) -> Iterator[R]:
    """`map` on threads, in order. The first tasks start at once, before any result is asked for."""
    pool = ThreadPoolExecutor(_within_limit(workers))
    rest = iter(items)
    pending = deque(pool.submit(work, item) for item in islice(rest, workers * _AHEAD))

    def results() -> Iterator[R]:
        try:
            while pending:
                yield pending.popleft().result()
                pending.extend(pool.submit(work, item) for item in islice(rest, 1))
        finally:
            pool.shutdown(cancel_futures=True)

    return results()


def in_background(work: Callable[[], R]) -> Callable[[], R]:
    """Start `work` on a daemon thread. Returns a function that waits for its result."""
    future = Future[R]()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # noqa: BLE001 - whoever asks for the result gets it
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future.result


class Lazy(Generic[T]):
    """A value made on first call, once, however many threads ask."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self.made: list[T] = []
        """Holds the value once it is made."""
        self._lock = threading.Lock()

    def __call__(self) -> T:
        with self._lock:
            if not self.made:
                self.made.append(self._make())
            return self.made[0]

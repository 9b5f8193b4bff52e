"""Progress bars on standard error, when that is a terminal."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")

_WORTH_A_BAR = 30  # Fewer items are done before a bar could be read.
_lock = threading.Lock()


def on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@cache
def _display() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    return Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)


@contextmanager
def bar(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show a progress bar. Yields a function that takes how much is done so far."""
    if not on_terminal() or (total is not None and total < _WORTH_A_BAR):
        yield lambda done: None
        return
    with _lock:
        display = _display()
        task = display.add_task(description, total=total)
        display.start()
    try:
        yield lambda done: display.update(task, completed=done)
    finally:
        with _lock:
            display.remove_task(task)
            if not display.tasks:
                display.stop()


def track(items: Iterable[T], description: str, total: int) -> Iterator[T]:
    """Yield the items, with a progress bar."""
    with bar(description, total) as reach:
        for done, item in enumerate(items, 1):
            yield item
            reach(done)

"""What the routes share: the ranker, the served pictures, and threads to work in."""

import copy
import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated, Any, Self

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, HTTPException, Query, Request, Response
from fastapi.responses import JSONResponse

from picsense.support.parallel import cores
from picsense.symbols import sets
from picsense.web.folder import ServedFolder

_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)


class AsciiJson(JSONResponse):
    """A file's name need not be valid Unicode."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, default=str).encode()


class Workshop:
    def __init__(self, folder: ServedFolder) -> None:
        self.ranker, self.folder = folder.ranker, folder
        # Two for each core, so that a quick question need not wait behind every slow one.
        self._inference, self._decoding = CapacityLimiter(2 * cores()), CapacityLimiter(cores())
        log = logging.getLogger("picsense")
        for handler in log.handlers:
            handler.addFilter(_is_for_the_terminal)

    def with_sets(self, symbol_set: sets.SetNames) -> Self:
        """For one request, which may have chosen its symbol sets."""
        if not (names := sets.named(symbol_set)):
            return self
        other = copy.copy(self)
        other.folder = self.folder.with_sets(names)
        return other

    @property
    def served(self) -> ServedFolder:
        if self.folder.unavailable:
            raise HTTPException(404, self.folder.unavailable)
        return self.folder

    async def answer(self, work: Callable[[], object]) -> Response:
        def respond() -> Response:
            result = work()
            return result if isinstance(result, Response) else AsciiJson(result)

        return await to_thread.run_sync(respond, limiter=self._inference)

    async def decoded(self, work: Callable[[], bytes | None]) -> bytes | None:
        return await to_thread.run_sync(work, limiter=self._decoding)


_SYMBOL_SET = (
    "The symbol sets to search after the served folders, in order of preference: mulberry, or "
    "arasaac, which is for non-commercial use. By default, those that the server was started with."
)


async def _workshop(
    request: Request,
    symbol_set: Annotated[list[str] | None, Query(description=_SYMBOL_SET)] = None,
) -> Workshop:
    workshop: Workshop = request.app.state.workshop
    return workshop.with_sets(symbol_set)


Shop = Annotated[Workshop, Depends(_workshop)]


@contextmanager
def noting() -> Iterator[list[str]]:
    """This thread's warnings go into the list, for the one who asked, and not to the terminal."""
    notes: list[str] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)


def _is_for_the_terminal(record: logging.LogRecord) -> bool:
    notes = _notes.get()
    if notes is None or record.levelno < logging.WARNING:
        return True
    notes.append(record.getMessage())
    return False

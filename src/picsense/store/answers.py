"""What services and classifiers have answered."""

import json
from collections.abc import Callable
from typing import Any

from picsense.store.cache import cache_dir
from picsense.store.entries import Store, digest


class Answers:
    """A service's answers by request, so that a rerun is free and gives the same result."""

    def __init__(self, service: str | None) -> None:
        """They are kept in a file named after `service`, or in memory if that is None."""
        self._store = Store(cache_dir() / "answers" / f"{service}.sqlite" if service else None)

    def get(self, request: object, ask: Callable[[], Any]) -> Any:
        """The stored answer to a request, or else `ask()`, which is then stored. Both are JSON."""
        key = digest(json.dumps(request, sort_keys=True).encode())
        for _, stored in self._store.get([key]):
            return json.loads(stored)
        answer = ask()
        self._store.put([(key, json.dumps(answer).encode())])
        return answer

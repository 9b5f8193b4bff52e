"""Downloads, and requests to a service: timed, retried, few at once, and with keys kept secret."""

import logging
import re
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import quote_plus
from urllib.request import getproxies

import httpx
import socksio
import tenacity

from picsense.errors import UnavailableError
from picsense.support import progress
from picsense.support.parallel import Lazy

ATTEMPTS, AT_ONCE, TIMEOUT_SECONDS, LONGEST_WAIT_SECONDS = 4, 4, 120, 120
# Rate limits are counted by the minute, and the waits between these attempts come to two.
RATE_LIMITED_ATTEMPTS = 9
_TRANSIENT = (408, 429, 500, 502, 503, 504)
# Local servers take any key, and people give them a word: x, EMPTY, ollama, not-needed.
_SHORTEST_SECRET = 12
# A proxy or an address that cannot be parsed gives a ValueError.
_FAILURES = (httpx.HTTPError, httpx.InvalidURL, socksio.SOCKSError, ValueError)


class DownloadError(Exception):
    """A file could not be had from one source. The text is a clause for the caller's message."""


def download(url: str, description: str) -> Iterator[bytes]:
    """Yield a file's content in pieces, with a progress bar. Any failure is a DownloadError."""
    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=TIMEOUT_SECONDS) as response:
            if response.is_error:
                raise DownloadError(f"HTTP {response.status_code}")
            size = int(response.headers.get("content-length", 0))
            with progress.bar(description, size or None) as reach:
                for piece in response.iter_bytes(2**18):
                    yield piece
                    reach(response.num_bytes_downloaded)
    except _FAILURES as error:  # Its text may hold the proxy's password.
        raise DownloadError(f"it did not answer ({type(error).__name__})") from None


class Service:
    """A web API that the user has named. Its `key` never appears in a log or an error."""

    def __init__(self, name: str, key: str) -> None:
        self._name = name
        self.has_secret = len(key) >= _SHORTEST_SECRET
        """Whether the key could not be in a text by chance."""
        forms = "|".join(map(re.escape, (key, quote_plus(key))))
        self._key = key and (forms if self.has_secret else rf"(?<!\w)(?:{forms})(?!\w)")
        self._client = Lazy(_client)  # Stored answers need no network, nor a proxy that works.
        self._slots = threading.Semaphore(AT_ONCE)
        # httpx logs each URL, and a URL may hold the key.
        logging.getLogger("httpx").addFilter(
            lambda record: self.redacted(record.getMessage()) == record.getMessage()
        )

    def request(self, method: str, url: str, **options: Any) -> httpx.Response:
        """Send a request, again after a transient fault. Returns the last response."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(httpx.TransportError)
            | tenacity.retry_if_result(_is_transient),
            wait=_wait,
            stop=_is_last,
            retry_error_callback=lambda state: state.outcome and state.outcome.result(),
        )
        try:
            with self._slots:
                return retrying(self._client().request, method, url, **options)
        except _FAILURES as error:
            # Neither the error's text nor its traceback is passed on: they quote the request.
            raise UnavailableError(
                f"{self._name} did not answer ({type(error).__name__}). Check its address."
                + proxy_advice()
            ) from None

    def redacted(self, message: str) -> str:
        return re.sub(self._key, "[key]", message) if self._key else message


def proxy_advice() -> str:
    """A sentence for a failed request's message, if a proxy is set."""
    names = [f"{kind.upper()}_PROXY" for kind in ("all", "https", "http") if kind in getproxies()]
    if not names:
        return ""
    return (
        f" Check {' and '.join(names)} too: a proxy begins with http://, https:// or socks5://, "
        "and NO_PROXY lists the hosts to reach without it."
    )


def _client() -> httpx.Client:
    try:
        return httpx.Client(timeout=httpx.Timeout(TIMEOUT_SECONDS, connect=10))
    except (ValueError, httpx.InvalidURL):  # Its text may hold the proxy's password.
        raise UnavailableError(f"The proxy's address cannot be used.{proxy_advice()}") from None


def _is_transient(response: httpx.Response) -> bool:
    return (
        response.status_code in _TRANSIENT
        and _retry_after(response) <= LONGEST_WAIT_SECONDS
        and "insufficient_quota" not in response.text  # OpenAI's 429 for an empty account.
    )


def _response(state: tenacity.RetryCallState) -> httpx.Response | None:
    return state.outcome.result() if state.outcome and not state.outcome.failed else None


def _is_last(state: tenacity.RetryCallState) -> bool:
    response = _response(state)
    is_limited = response is not None and response.status_code == 429
    return state.attempt_number >= (RATE_LIMITED_ATTEMPTS if is_limited else ATTEMPTS)


def _wait(state: tenacity.RetryCallState) -> float:
    response = _response(state)
    return max(_retry_after(response) if response else 0, 0.25 * 2.0**state.attempt_number)


def _retry_after(response: httpx.Response) -> float:
    """The seconds to wait, from a Retry-After header that holds seconds or a date."""
    value = response.headers.get("retry-after", "0")
    with suppress(ValueError):
        return float(value)
    with suppress(ValueError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0

"""What every request passes first: who may ask, how much, and how many at once."""

import secrets
import time
from pathlib import Path
from urllib.parse import urlsplit

import anyio
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_REQUEST_BYTES = 200 * 2**20
MAX_WAITING = 32
STALL_SECONDS = 10
LOOPBACK = ("127.0.0.1", "localhost", "::1")

STATIC = Path(__file__).parent / "static"

_SLOWEST = 10_000  # Bytes a second: an upload that only drips has stalled too.
_UNQUEUED = ("/api/status", "/api/thumbnails/", "/api/demo/")
_OPEN = ("/health", "/static/style.css", "/static/icon.svg")
_COOKIE = "picsense_token"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# The page prints a download in this frame, which has its styles and pictures inside, and no script.
_PRINTING = "/static/print.html"
_PRINT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"
)
_TOO_LARGE = f"The request is larger than {MAX_REQUEST_BYTES >> 20} MB. Send fewer pictures."


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, local: bool) -> None:
        self._app, self._token, self._local = app, token, local
        self._waiting = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if scope["path"] == _PRINTING:
                    headers["Content-Security-Policy"] = _PRINT_POLICY
                # Else a browser keeps some of the page's modules through an upgrade.
                headers.setdefault("Cache-Control", "no-cache")
            await send(message)

        request = Request(scope)
        queued = scope["path"].startswith("/api/") and not scope["path"].startswith(_UNQUEUED)
        answer = (
            self._stranger(request) or self._tokenless(request) or self._too_much(request, queued)
        )
        self._waiting += queued
        try:
            await (answer or self._app)(scope, _within_limits(receive), send_with_headers)
        finally:
            self._waiting -= queued

    def _stranger(self, request: Request) -> Response | None:
        """Another site in the same browser, directly or by pointing its own name at us."""
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if self._local and _host_name(host) not in LOOPBACK:
            return _refusal(403, "This server answers only to its own address, such as 127.0.0.1.")
        # A link to the page may be followed from anywhere.
        elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if origin not in (None, f"http://{host}", f"https://{host}") or (
            elsewhere and request.scope["path"] != "/"
        ):
            return _refusal(403, "Requests from other sites are refused.")
        return None

    def _tokenless(self, request: Request) -> Response | None:
        path = request.scope["path"]
        if self._token is None or path in _OPEN:
            return None
        if path == "/" and self._is_token(request.query_params.get("token", "")):
            response = RedirectResponse("/", 303)  # So that it leaves the address bar.
            response.set_cookie(_COOKIE, self._token, httponly=True, samesite="lax")
            return response
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self._is_token(bearer) or self._is_token(request.cookies.get(_COOKIE, "")):
            return None
        challenge = {"WWW-Authenticate": "Bearer"}
        if path == "/" and "text/html" in request.headers.get("accept", ""):
            page = (STATIC / "token.html").read_text(encoding="utf-8")
            is_wrong = "token" in request.query_params
            return HTMLResponse(page.replace(" hidden>", ">") if is_wrong else page, 401, challenge)
        message = "Open /?token=TOKEN, or send the header 'Authorization: Bearer TOKEN'."
        return _refusal(401, message, challenge)

    def _too_much(self, request: Request, queued: bool) -> Response | None:
        if int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
            return _refusal(413, _TOO_LARGE)
        if queued and self._waiting >= MAX_WAITING:
            return _refusal(503, "The server is busy. Try again shortly.", {"Retry-After": "2"})
        return None

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(ascii(given), ascii(self._token))


def _within_limits(receive: Receive) -> Receive:
    received, waited, is_whole = 0, 0.0, False

    async def limited() -> Message:
        nonlocal received, waited, is_whole
        if is_whole:  # All that can come now is word that the client has gone.
            return await receive()
        began = time.monotonic()
        try:
            with anyio.fail_after(STALL_SECONDS + min(received / _SLOWEST - waited, 0)):
                message = await receive()
        except TimeoutError:
            stalled = "The upload stalled. Send it again."
            raise HTTPException(408, stalled, {"Connection": "close"}) from None
        waited += time.monotonic() - began
        received += len(message.get("body", b""))
        is_whole = not message.get("more_body")
        if received > MAX_REQUEST_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return limited


def _host_name(host: str) -> str | None:
    try:
        return None if "@" in host else urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _refusal(status: int, detail: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"detail": detail}, status, headers)

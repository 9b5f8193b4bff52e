"""SVG, drawn by resvg in processes of its own.

A drawing is a small program: a few lines can ask for hours or gigabytes, and resvg answers a failed
allocation by aborting. It also holds the interpreter lock, so threads would not draw side by side.
"""

import atexit
import io
import os
import signal
import struct
import subprocess
import sys
import zlib
from contextlib import suppress
from typing import IO
from xml.parsers import expat

from PIL import Image

from picsense.errors import InputError
from picsense.pictures import svg_renderer
from picsense.pictures.errors import TransientError
from picsense.pictures.svg_renderer import DRAWN, READY, receive, send

MAX_BYTES = 50 * 2**20
MAX_SECONDS = 10

_GZIP = b"\x1f\x8b"
_HEAD = 2**16  # The root element stands within this many bytes.
_LEAST_SIDE, _FULL_SIDE = 512, 1024
_idle: list["subprocess.Popen[bytes]"] = []


def markup(data: bytes, most: int) -> bytes:
    """The first bytes of an .svg or .svgz file's text."""
    if data.startswith(_GZIP):
        data = zlib.decompressobj(wbits=31).decompress(data, most)
    return data[:most].lstrip()


def is_svg(file: IO[bytes]) -> bool:
    def found(name: str, attributes: object) -> None:
        raise StopIteration(name)

    parser = expat.ParserCreate()
    parser.StartElementHandler = found
    try:
        parser.Parse(markup(file.read(_HEAD), _HEAD))
    except StopIteration as root:
        return bool(root.value.rpartition(":")[2] == "svg")
    except (expat.ExpatError, zlib.error, ValueError, LookupError):
        pass
    return False


def render(data: bytes, size: int | None) -> Image.Image:
    """Draw an SVG. Its longer side is `size` pixels but at least 512, or 1,024 for None."""
    text = markup(data, MAX_BYTES + 2**10)
    if len(text) > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES >> 20} MB for an SVG")
    side = max(size, _LEAST_SIDE) if size else _FULL_SIDE
    answer = _ask(struct.pack("II", side, MAX_SECONDS) + text)
    if not answer.startswith(DRAWN):
        raise ValueError(answer.decode())
    image = Image.open(io.BytesIO(answer), formats=["PNG"])
    if image.getbbox() is None:
        raise InputError("it draws nothing, or only from other files, which picsense never opens")
    return image


def _ask(request: bytes) -> bytes:
    """Send a request to an idle renderer, or to a new one, and return its answer."""
    try:
        renderer = _idle.pop()
    except IndexError:
        renderer = _start()
    answer = None
    try:
        assert renderer.stdin and renderer.stdout
        send(renderer.stdin, request)
        answer = receive(renderer.stdout)
    except OSError as error:  # It had ended before it saw this drawing.
        raise TransientError("the SVG renderer was stopped") from error
    finally:
        if answer is None:
            _stop(renderer)
    if answer is not None:
        _idle.append(renderer)
        return answer
    if sys.platform != "win32":
        if renderer.returncode == -signal.SIGPROF:
            raise InputError(f"drawing it takes longer than the limit of {MAX_SECONDS} seconds")
        if renderer.returncode in (-signal.SIGKILL, -signal.SIGTERM):
            raise TransientError("the SVG renderer was stopped")
    raise ValueError("too complex to draw")


def _start() -> "subprocess.Popen[bytes]":
    renderer = subprocess.Popen(
        [sys.executable, "-P", svg_renderer.__file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        # Ctrl-C must not reach it, or the drawing in hand would pass for damaged.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    assert renderer.stdout
    if receive(renderer.stdout) != READY:
        _stop(renderer)
        raise TransientError("the SVG renderer cannot start (pip install resvg-py font-roboto)")
    return renderer


def _stop(renderer: "subprocess.Popen[bytes]") -> None:
    """Close a renderer's pipes, which ends it, and wait for it."""
    with suppress(OSError), renderer:
        pass


@atexit.register
def _stop_all() -> None:
    while _idle:
        renderer = _idle.pop()
        renderer.kill()  # A forked child may hold its input open.
        _stop(renderer)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)

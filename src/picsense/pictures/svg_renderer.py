"""The process that draws: SVG in and PNG out, within limits of time and memory.

It runs as a script, and imports nothing of picsense so that it starts at once.
"""

import faulthandler
import os
import re
import signal
import struct
import sys
from contextlib import suppress
from typing import IO, Any
from xml.etree import ElementTree

READY, DRAWN = b"ready", b"\x89PNG"

_MAX_MEMORY = 2 * 2**30
_SVG = "{http://www.w3.org/2000/svg}"
_FONT = "Roboto"
_FAMILIES = ("font", "serif", "sans_serif", "cursive", "fantasy", "monospace")
_BEYOND_OUR_FONT = re.compile("[^\0-\u017f\u0384-\u04ff\u2013-\u2026\u20ac]")
_EMBEDDED = re.compile(r"\s*data:[\w/+.;=\s-]*,", re.ASCII)


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(struct.pack("I", len(message)) + message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """Read one message. None if the other process has ended."""
    if len(header := pipe.read(4)) < 4:
        return None
    [length] = struct.unpack("I", header)
    return message if len(message := pipe.read(length)) == length else None


def self_contained(markup: bytes) -> ElementTree.Element:
    """Parse an SVG, and remove its images' links to files, which resvg would open."""
    root = ElementTree.fromstring(markup)
    own = {
        f"#{each.get('id')}" for each in root.iter() if re.fullmatch(r"[\w.-]+", each.get("id", ""))
    }
    for element in root.iter():
        if not element.tag.startswith("{"):  # As when it was copied out of a web page.
            element.tag = _SVG + element.tag
        kind = element.tag.rpartition("}")[2]
        if kind in ("image", "feImage"):
            for name, value in element.items():
                is_own = _EMBEDDED.match(value) or (kind == "feImage" and value in own)
                if name.rpartition("}")[2] == "href" and not is_own:
                    del element.attrib[name]
    return root


def draw(markup: bytes, side: int) -> bytes:
    import font_roboto  # type: ignore[import-untyped]
    import resvg_py

    root = self_contained(markup)
    text = "".join(part for each in root.iter(f"{_SVG}text") for part in each.itertext())
    families: dict[str, Any] = {f"{family}_family": _FONT for family in _FAMILIES}
    return resvg_py.svg_to_bytes(
        ElementTree.tostring(root, "unicode"),
        width=side,
        height=side,
        dpi=96,
        resources_dir=os.devnull,
        # With our own font alone, a drawing is the same on every machine.
        font_dirs=[font_roboto.font_directory] if text else None,
        skip_system_fonts=not _BEYOND_OUR_FONT.search(text),
        **families,
    )


def _end_after(seconds: int) -> None:
    """End this process after `seconds`, even while resvg holds the GIL. Zero cancels that."""
    if sys.platform != "win32":  # The processor's time, so that a busy machine loses no picture.
        signal.setitimer(signal.ITIMER_PROF, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def _serve() -> None:
    if sys.platform != "win32":
        import resource

        for kind, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, _MAX_MEMORY)):
            with suppress(ValueError, OSError):  # It is lower already, or the system has none.
                resource.setrlimit(kind, (most, most))
    draw(b'<svg width="1" height="1"/>', 1)  # A fault of the installation is no drawing's fault.
    send(sys.stdout.buffer, READY)
    while request := receive(sys.stdin.buffer):
        side, seconds = struct.unpack_from("II", request)
        _end_after(seconds)
        try:
            answer = draw(request[8:], side)
        except (ValueError, SyntaxError, LookupError, RecursionError) as error:
            answer = str(error)[:200].encode(errors="replace")
        _end_after(0)
        send(sys.stdout.buffer, answer)


if __name__ == "__main__":
    _serve()

"""Reads a picture's title, keywords and people from its XMP, IPTC or SVG metadata."""

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import IO
from xml.etree import ElementTree

from PIL import IptcImagePlugin

from picsense.errors import InputError
from picsense.pictures import svg
from picsense.pictures.decoding import header
from picsense.pictures.limits import guarded
from picsense.pictures.names import as_keywords, person
from picsense.pictures.signatures import JPEG_START

_MOST_XML = 2**21  # Editors can add megabytes of history, after what is wanted here.
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_IPTC_PEOPLE = "{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}PersonInImage"
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_REGION = "{http://www.metadataworkinggroup.com/schemas/regions/}"
_MICROSOFT_PERSON = "{http://ns.microsoft.com/photo/1.2/t/Region#}PersonDisplayName"
_SVG_TITLE = ("{http://www.w3.org/2000/svg}title", "title")
_IPTC_TITLE, _IPTC_KEYWORDS = (2, 5), (2, 25)


def keywords(file: IO[bytes]) -> list[str]:
    """Distinct titles, keywords and people. No pixel is decoded; damaged metadata is skipped."""
    found: list[str] = []
    file.seek(0)
    for source in (_from_svg,) if svg.is_svg(file) else (_from_header, _from_packet):
        if not found:
            with suppress(InputError), guarded():
                file.seek(0)
                found.extend(filter(None, source(file)))
    return as_keywords(found)


def _from_svg(file: IO[bytes]) -> Iterator[str]:
    return _from_xml(svg.markup(file.read(_MOST_XML), _MOST_XML))


def _from_header(file: IO[bytes]) -> Iterator[str]:
    with header(file) as image:
        yield from _from_xml(image.info.get("xmp") or b"")
        iptc = IptcImagePlugin.getiptcinfo(image) or {}  # type: ignore[arg-type]
    for record in (_IPTC_TITLE, _IPTC_KEYWORDS):
        values = iptc.get(record) or []
        for value in values if isinstance(values, list) else [values]:
            try:
                yield (value or b"").decode()
            except UnicodeDecodeError:  # The format is older than UTF-8, and seldom says which.
                yield value.decode("cp1252", "replace")


def _from_packet(file: IO[bytes]) -> Iterator[str]:
    """The keywords of an XMP packet found by scanning, as in a RAW file or a PNG's tail."""
    if file.read(2) != JPEG_START:
        file.seek(0)
        data = file.read()
        if (start := data.find(b"<x:xmpmeta")) >= 0:
            yield from _from_xml(data[start : start + _MOST_XML])


def _from_xml(xml: bytes) -> Iterator[str]:
    """What comes before any damage."""
    if any(word in xml for word in (b"title", b"subject", b"Name", b"PersonInImage")):
        with suppress(ElementTree.ParseError):
            yield from from_xmp(io.BytesIO(xml[:_MOST_XML]))


def from_xmp(xml: IO[bytes] | IO[str]) -> Iterator[str]:
    """The titles, keywords and people in XMP or SVG. Raises ParseError where it is damaged."""
    parents: list[str] = []
    for event, element in ElementTree.iterparse(xml, ("start", "end")):
        if event == "start":
            parents.append(element.tag)
            continue
        parents.pop()
        if element.tag in (f"{_DUBLIN_CORE}title", f"{_DUBLIN_CORE}subject"):
            if not "".join(parents[-1:]).endswith("}Agent"):  # That is its maker's name.
                yield from element.itertext()
        elif element.tag in _SVG_TITLE and len(parents) == 1:  # Deeper ones name its parts.
            yield from element.itertext()
        elif element.tag == _IPTC_PEOPLE:
            yield from (name for each in element.itertext() for name in person(each))
        elif element.tag.startswith(_RDF):
            yield from person(_property(element, _MICROSOFT_PERSON))
            if _property(element, f"{_REGION}Type") in ("", "Face", "Pet"):  # No bar code or focus.
                yield from person(_property(element, f"{_REGION}Name"))


def _property(element: ElementTree.Element, name: str) -> str:
    """RDF writes one either as an attribute or as a child."""
    return (element.get(name) or element.findtext(name) or "").strip()

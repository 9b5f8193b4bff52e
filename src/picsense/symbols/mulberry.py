"""The built-in symbols: Mulberry's set, fetched once and verified."""

import hashlib
import logging
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import IO

import numpy as np

from picsense.errors import UnavailableError
from picsense.pictures.credit import Credit
from picsense.store.cache import built, cache_dir
from picsense.support.columns import Keys
from picsense.symbols import table
from picsense.symbols.labels import Labels

log = logging.getLogger(__name__)

CREDIT = Credit(
    "CC BY-SA 4.0",
    "Mulberry Symbols by Steve Lee",
    "https://mulberrysymbols.org",
    "https://creativecommons.org/licenses/by-sa/4.0/",
)
VERSION, COMMIT = "3.6.1", "9cbab9f400c5de44e2bc58839cca07294aadb086"
ADDRESS = f"https://github.com/mulberrysymbols/mulberry-symbols/archive/{COMMIT}.tar.gz"
CHECKSUM = "5045c0099357b9b417f645febbb65fe50c0de29dc89117ad003826b46fd8ac28"
"""Of the files, because GitHub may pack the same commit differently from one day to the next."""

_TABLE = "symbol-info.csv"
_MEMBER = re.compile(
    r"(?:\./)?(?:[^/]+/)?(?:EN/[^/.][^/]*\.svg|(?:scripts/data/)?symbol-info\.csv)"
)
_MOST_BYTES = 200 * 10**6


class _SourceError(Exception):
    pass


def folder() -> Path:
    """In the cache, with the symbols and their table side by side."""
    return built(f"symbols/mulberry-{VERSION}", _fetch)


def credit(digest: bytes | None) -> Credit | None:
    """A symbol is known by its content, so it is credited in any folder and under any name."""
    return CREDIT if digest in table.digests() else None


def labels(digests: Keys) -> Labels | None:
    """Of the pictures with these hashes, those that are symbols of the set or unchanged copies."""
    known = table.digests()
    # Two bytes of a hash pick the few that are worth looking up among a million.
    is_start = np.zeros(2**16, bool)
    is_start[np.frombuffer(b"".join(each[:2] for each in known), "<u2")] = True
    likely = np.flatnonzero(is_start[digests.rows.view("<u2")[:, 0]]).tolist()
    symbols = {place: table.symbol(digests[place]) for place in likely if digests[place] in known}
    return Labels(symbols, len(digests)) if symbols else None


def is_whole_folder(labels: Labels, paths: Sequence[str]) -> bool:
    """Whether a folder has only symbols, under the set's own names."""
    names = (path.rpartition(os.sep)[2] for path in paths)
    return len(labels.symbols) == len(paths) and table.file_names().issuperset(names)


def checksum(files: Mapping[str, bytes]) -> str:
    lines = (f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files))
    return hashlib.sha256("".join(lines).encode(errors="replace")).hexdigest()


def _fetch(into: Path) -> None:
    source = os.environ.get("PICSENSE_SYMBOLS_SOURCE") or ADDRESS
    try:
        files = _read(source)
        if checksum(files) != CHECKSUM:
            raise _SourceError(f"its {len(files):,} files are not those of Mulberry {VERSION}")
    except _SourceError as error:
        shown = re.sub(r"//[^/]*@|\?.*", "", source) if "://" in source else source  # No secrets.
        raise UnavailableError(
            f"The built-in symbols could not be had from {shown}: {error}. Name a folder of "
            "pictures, or set PICSENSE_SYMBOLS_SOURCE to a copy of the set or its archive's "
            "address, or run `picsense download --symbols` on another machine and copy its cache "
            f"folder to {cache_dir()}."
        ) from None
    for name, content in files.items():
        (into / name).write_bytes(content)


def _read(source: str) -> dict[str, bytes]:
    if re.match("https?://", source, re.IGNORECASE):
        return _from_archive(_download(source))
    path = Path(source).expanduser()
    try:
        return _from_folder(path) if path.is_dir() else _from_archive(path.read_bytes())
    except OSError as error:
        raise _SourceError(str(error.strerror).lower()) from error


def _from_folder(root: Path) -> dict[str, bytes]:
    """The set's root, or its folder of symbols."""
    symbols = (root / "EN" if (root / "EN").is_dir() else root).resolve()
    folders = (symbols, symbols.parent, symbols.parent / "scripts" / "data")
    info = [path for each in folders if (path := each / _TABLE).is_file()][:1]
    return {path.name: path.read_bytes() for path in [*symbols.glob("[!.]*.svg"), *info]}


def _from_archive(archive: bytes) -> dict[str, bytes]:
    files, room = {}, _MOST_BYTES
    try:
        for name, file in _members(BytesIO(archive)):
            files[name.rpartition("/")[2]] = content = file.read(room)
            if (room := room - len(content)) <= 0:
                raise _SourceError("it is far larger than the set")
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        raise _SourceError("it is no whole .zip or .tar.gz archive") from error
    return files


def _members(archive: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    if zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            yield from ((n, zipped.open(n)) for n in zipped.namelist() if _MEMBER.fullmatch(n))
        return
    archive.seek(0)
    with tarfile.open(fileobj=archive) as tarred:
        for member in tarred:
            if member.isfile() and _MEMBER.fullmatch(member.name):
                yield member.name, tarred.extractfile(member) or BytesIO()


def _download(address: str) -> bytes:
    from picsense.support.http import DownloadError, download, proxy_advice

    log.info("Downloading the Mulberry symbols (15 MB), once.")
    received = bytearray()
    try:
        for piece in download(address, "Downloading the symbols"):
            received += piece
            if len(received) > _MOST_BYTES:
                raise _SourceError("it is far larger than the set")
    except DownloadError as error:
        raise _SourceError(f"{error}.{proxy_advice()}".removesuffix(".")) from error
    return bytes(received)

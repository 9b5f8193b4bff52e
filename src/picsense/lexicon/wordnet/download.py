"""Gets the wordnets' files: from an NLTK data folder, NLTK's index, or conda-forge's package."""

import asyncio
import hashlib
import logging
import os
import sys
import tarfile
import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from picsense.errors import UnavailableError
from picsense.store.cache import cache_dir
from picsense.support import progress
from picsense.support.http import DownloadError, download, proxy_advice
from picsense.support.parallel import cores

log = logging.getLogger(__name__)

NLTK_DATA = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages"
_CONDA_PACKAGE = "nltk_data ==2022.05.27"
_CONDA_SHA256 = "d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e"
_CONDA_CORPORA = "lib/nltk_data/corpora/"


def read_files(names: Sequence[str], scratch: Path) -> dict[str, str]:
    """The text of the named files of NLTK's corpora. Nothing else in an archive is read."""
    pinned = os.environ.get("PICSENSE_LEXICON_SOURCE")
    failures = []
    for source in [pinned] if pinned else [*_nltk_folders(), "nltk", "conda-forge"]:
        try:
            with TemporaryDirectory(dir=scratch) as temporary:
                if source == "nltk":
                    return _from_nltk(names, Path(temporary))
                if source == "conda-forge":
                    return _from_conda_forge(names, Path(temporary))
                return _from_folder(names, Path(source).expanduser())
        except (DownloadError, zipfile.BadZipFile, ElementTree.ParseError) as error:
            failures.append(f"{source}: {error}")
    raise UnavailableError(
        f"The wordnets are needed and could not be had ({'; '.join(failures)}). Connect to the "
        "network, or set PICSENSE_LEXICON_SOURCE to nltk, conda-forge or an NLTK data folder, or "
        f"run `picsense download` on another machine and copy its cache folder to {cache_dir()}."
        + proxy_advice()
    )


def _nltk_folders() -> list[str]:
    named = os.environ.get("NLTK_DATA", "").split(os.pathsep)
    usual = [Path.home(), sys.prefix, f"{sys.prefix}/lib", "/usr/share", "/usr/local/share"]
    folders = [*filter(None, named), *(f"{parent}/nltk_data" for parent in usual)]
    return [folder for folder in folders if Path(folder).is_dir()]


def _from_folder(names: Sequence[str], folder: Path) -> dict[str, str]:
    """Read the files from an NLTK data folder, where a corpus is a folder or a zip file."""
    corpora = folder / "corpora" if (folder / "corpora").is_dir() else folder
    roots = {
        corpus: zipfile.Path(archive)
        if (archive := corpora / f"{corpus}.zip").is_file()
        else corpora
        for corpus in {name.split("/")[0] for name in names}
    }
    files = {}
    for name in names:
        file = roots[name.split("/")[0]] / name
        if not file.is_file():
            raise DownloadError(f"it has no {name}")
        files[name] = file.read_text(encoding="utf-8")
    return files


def _from_nltk(names: Sequence[str], folder: Path) -> dict[str, str]:
    index = ElementTree.fromstring(b"".join(download(f"{NLTK_DATA}/index.xml", "NLTK's index")))
    packages = {package.get("id"): package.attrib for package in index.iter("package")}
    for corpus in dict.fromkeys(name.split("/")[0] for name in names):
        listed = packages.get(corpus, {})
        kind, field = (
            ("sha256", "sha256_checksum") if "sha256_checksum" in listed else ("md5", "checksum")
        )
        if field not in listed:
            raise DownloadError(f"its index has no {corpus}")
        url, file = f"{NLTK_DATA}/packages/corpora/{corpus}.zip", folder / f"{corpus}.zip"
        if _download(url, file, kind) != listed[field]:
            raise DownloadError(f"{file.name} does not match the checksum in its index")
    return _from_folder(names, folder)


def _from_conda_forge(names: Sequence[str], folder: Path) -> dict[str, str]:
    import indexed_bzip2

    package = folder / "nltk_data.tar.bz2"
    if _download(_conda_url(folder), package) != _CONDA_SHA256:
        raise DownloadError("the download is damaged")
    wanted = {_CONDA_CORPORA + name: name for name in names}
    files = {}
    with (
        indexed_bzip2.open(str(package), parallelization=min(cores(), 16)) as stream,
        tarfile.open(fileobj=stream, mode="r|", bufsize=2**16) as archive,
        progress.bar("Unpacking the wordnets", package.stat().st_size) as reach,
    ):
        for member in archive:
            reach(stream.tell_compressed() // 8)
            if member.name in wanted and (file := archive.extractfile(member)):
                files[wanted.pop(member.name)] = file.read().decode()
            if not wanted:
                return files
    raise DownloadError(f"the package has no {next(iter(wanted))}")


def _conda_url(folder: Path) -> str:
    from rattler import Gateway
    from rattler.exceptions import GatewayError

    # The data is the same for every platform, and none of it is run.
    query = Gateway(folder).query(["conda-forge"], ["linux-64"], [_CONDA_PACKAGE], recursive=False)
    try:
        # In a thread, because a notebook's own event loop may be running in this one.
        with ThreadPoolExecutor(1) as pool:
            found = pool.submit(asyncio.run, query).result()
    except GatewayError as error:
        raise DownloadError("its index cannot be reached") from error
    for record in (record for records in found for record in records):
        if record.sha256 and record.sha256.hex() == _CONDA_SHA256:
            return str(record.url)
    raise DownloadError(f"it has no {_CONDA_PACKAGE}")


def _download(url: str, path: Path, kind: str = "sha256") -> str:
    """Save a file at `path`, and return its checksum of this `kind`."""
    checksum = hashlib.new(kind, usedforsecurity=kind != "md5")
    log.info("Downloading %s, once.", path.name)
    with path.open("wb") as file:
        for piece in download(url, path.name):
            file.write(piece)
            checksum.update(piece)
    return checksum.hexdigest()

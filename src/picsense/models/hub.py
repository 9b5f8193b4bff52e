"""Model files from the Hugging Face hub's cache, a download, or a folder. Never code."""

import glob
import hashlib
import logging
import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from picsense.errors import StorageError, UnavailableError
from picsense.store.answers import Answers
from picsense.store.cache import cache_dir
from picsense.support import progress

log = logging.getLogger(__name__)

_CONFIGS = ("config.json", "model_index.json")
_DESCRIPTIONS = ("*.json", "*.txt", "*.model")
# By their exact names: a repository often holds the same weights again, for other libraries.
_SHARDS = ("", "-*[0-9]-of-*[0-9]")
_SAFETENSORS = [f"{a}model{b}.safetensors" for a in ("", "diffusion_pytorch_") for b in _SHARDS]
_PYTORCH = [f"{a}pytorch_model{b}.bin" for a in ("", "diffusion_") for b in _SHARDS]
# A folder's stored vectors are filed under the hash of these files and its weights.
_IDENTIFYING = (*_DESCRIPTIONS, "*model.safetensors", "*model-*-of-*.safetensors")
_LISTING_SECONDS = 10


@dataclass(frozen=True)
class Pinned:
    """A model at one revision, with the SHA-256 of each file that is used."""

    name: str
    revision: str
    files: Mapping[str, str]

    @property
    def pinned(self) -> str:
        return f"{self.name}@{self.revision}"

    def fetch(self, file: str) -> Path:
        """The local path of one of its files, downloaded if it is missing or damaged."""
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        cached = try_to_load_from_cache(self.name, file, revision=self.revision)
        if isinstance(cached, str) and _sha256(Path(cached)) == self.files[file]:
            return Path(cached)
        log.info("Downloading %s of %s, once.", file, self.name)
        offline = (
            "Connect to the network, or run `picsense download` on another machine and copy its "
            f"cache folder to {cache_dir()}."
        )
        with _downloading(self.name, offline):
            path = Path(
                hf_hub_download(
                    self.name,
                    file,
                    revision=self.revision,
                    force_download=isinstance(cached, str),
                    tqdm_class=_bar(),
                )
            )
        if _sha256(path) != self.files[file]:
            raise UnavailableError(f"The download of {self.name} is damaged. Try again.")
        return path


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    revision: str
    """The hub's commit, or a hash of a folder's files."""
    pinned: str
    """The folder's full path, or `name@revision`."""


def checkpoint(model: str) -> Checkpoint:
    """The local copy of a folder, hub name or `name@revision`, downloaded if need be."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        _require_weights(model, _listing(folder))
        sums = map(_sha256, local_files(model))
        revision = hashlib.sha256("".join(sums).encode()).hexdigest()[:40]
        return Checkpoint(folder, revision, str(folder.resolve()))
    name, _, asked = model.partition("@")
    folder = _snapshot(name, asked or None, model)
    return Checkpoint(folder, folder.name, f"{name}@{folder.name}")


def local_files(model: str) -> list[Path]:
    """The files that identify a model kept in a folder, or in two as `a+b`. None for a hub name."""
    found: list[Path] = []
    for name in [model] if _is_folder(model) else filter(_is_folder, model.split("+", 1)):
        folder = Path(name).expanduser()
        files = _listing(folder)
        used = {*_weights(files), *(file for file in files if _matches(file, _IDENTIFYING))}
        found += sorted(folder / file for file in used)
    return found


def _is_folder(name: str) -> bool:
    return os.path.isdir(os.path.expanduser(name))  # noqa: PTH111, PTH112 - these never raise


def plain_name(model: str) -> str:
    """A folder's full path, or a hub name without its revision."""
    folder = Path(model).expanduser()
    return str(folder.resolve()) if folder.is_dir() else re.sub(r"@[^+]*", "", model)


def cache_folder() -> Path:
    """Where the hub's client keeps downloads."""
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)


def _snapshot(name: str, revision: str | None, model: str) -> Path:
    """The folder of the commit that was met first, with every file that the model needs.

    The hub's cache may hold just some of a commit's files, and offline its client hands that over
    as if it were all. So the commit and its list of files are remembered, never that it is whole.
    """
    way_out = "Check the name and the network, or give a folder that holds it."

    def download(revision: str | None, files: Iterable[str], offline: bool = False) -> str:
        from huggingface_hub import snapshot_download

        with _downloading(model, way_out):
            folder = snapshot_download(
                name,
                revision=revision,
                allow_patterns=list(map(glob.escape, files)),
                local_files_only=offline,
                tqdm_class=_bar(),
            )
        return str(folder)

    def list_files() -> list[str]:
        from huggingface_hub import HfApi

        with _downloading(model, way_out):
            info = HfApi().model_info(name, revision=folder.name, timeout=_LISTING_SECONDS)
        return [file.rfilename for file in info.siblings or ()]

    answers = Answers("models")
    folder = Path(answers.get(["snapshot", model], lambda: download(revision, _CONFIGS)))
    try:
        files = _needed(answers.get(["files", name, folder.name], list_files))
    except UnavailableError:
        # What is here may well be enough. If a file is lacking, loading says so.
        folder = Path(download(folder.name, _CONFIGS, offline=True))
        here = _listing(folder)
        if not (_weights(here) and set(here) & set(_CONFIGS)):
            raise
        return folder
    _require_weights(model, files)
    if not all((folder / file).is_file() for file in files):
        folder = Path(download(folder.name, files))
    if lacking := [file for file in files if not (folder / file).is_file()]:
        raise UnavailableError(f"The download of {model} lacks {lacking[0]}. {way_out}")
    return folder


def _needed(files: list[str]) -> list[str]:
    """Those of a repository's files that loading needs. Only pipelines have subfolders."""
    if "model_index.json" not in files:
        files = [file for file in files if "/" not in file]
    return [file for file in files if _matches(file, _DESCRIPTIONS)] + _weights(files)


def _weights(files: list[str]) -> list[str]:
    """Each folder's safetensors or, where it has none, PyTorch's format."""
    safe = [file for file in files if _matches(file, _SAFETENSORS)]
    served = set(map(posixpath.dirname, safe))
    pytorch = [file for file in files if _matches(file, _PYTORCH)]
    return safe + [file for file in pytorch if posixpath.dirname(file) not in served]


def _require_weights(model: str, files: list[str]) -> None:
    if not _weights(files):
        raise UnavailableError(
            f"{model} has no weights that transformers or diffusers can load, such as "
            "model.safetensors or pytorch_model.bin. Convert it, and give the folder that holds it."
        )


def _matches(file: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(posixpath.basename(file), pattern) for pattern in patterns)


def _listing(folder: Path) -> list[str]:
    return [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]


@contextmanager
def _downloading(model: str, way_out: str) -> Iterator[None]:
    """Turn a failure of the hub's client into an error that names the model and `way_out`."""
    try:
        yield
    except Exception as error:
        from picsense.support.http import proxy_advice

        if (isinstance(error, OSError) and error.filename) or getattr(error, "errno", 0) == 28:
            raise StorageError(
                f"Cannot store {model}: {error}. Free some space, or set HF_HOME to a folder "
                "that can be written."
            ) from error
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"HTTP {status}" if status else type(error).__name__
        raise UnavailableError(
            f"The model {model} is needed and could not be had ({cause}). {way_out}{proxy_advice()}"
        ) from error


def _bar() -> Any:
    from tqdm.auto import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            options.update(disable=not progress.on_terminal(), leave=False)
            super().__init__(*args, **options)

    return Bar


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

"""Embeds pictures on a Dask cluster whose workers see the same files at the same paths."""

import logging
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, LocalCluster
from more_itertools import chunked

from picsense.errors import InputError, UnavailableError
from picsense.models.embedding import Embedded, Embedder, Unreadable
from picsense.pictures.folders import Folder, is_empty
from picsense.pictures.reading import Picture
from picsense.ranker import default_ranker
from picsense.store import cache
from picsense.support.parallel import cores

_PICTURES_A_TASK = 16
_TASKS_A_THREAD = 4  # In flight at once, which bounds the memory on every side.
_WAIT_FOR_A_WORKER_SECONDS = 300
_LOCAL_WORKERS = 8  # Each holds a model, so more cores become more threads.


def embed(
    address: str, paper: bool, folder: Path, paths: Sequence[str], embedder: Embedder
) -> Iterator[Embedded | Unreadable]:
    """Yield each path's result in order, storing its vector in this machine's cache."""
    encoder = embedder.encoder
    if encoder.pinned is None:
        raise InputError("A cluster's workers load the model by name. Give a hub name or a folder.")
    settings = {"model": encoder.pinned, "precision": encoder.precision, "paper": paper}
    settings["method"] = "phrase"
    batches = chunked(paths, max(_PICTURES_A_TASK, encoder.batch_size))
    with ExitStack() as stack:
        client = _connect(address, stack)
        pending: deque[Any] = deque()
        while True:
            room = _TASKS_A_THREAD * max(1, sum(client.nthreads().values())) - len(pending)
            for batch in islice(batches, max(room, 0)):
                task = (folder, batch, settings, encoder.fingerprint)
                pending.append(client.submit(_on_worker, task, pure=False))
            if not pending:
                return
            try:
                results = pending.popleft().result()
            except (KilledWorker, OSError, CancelledError) as error:
                raise UnavailableError(
                    f"The cluster at {address} failed ({error}). What was done is kept: run again."
                ) from error
            vectors = {each.digest: each.vector for each in results if isinstance(each, Embedded)}
            new = embedder.cache.missing(vectors)
            embedder.cache.put({key: vectors[key] for key in new})
            for each in results:
                yield (
                    replace(each, is_new=each.digest in new) if isinstance(each, Embedded) else each
                )


def _connect(address: str, stack: ExitStack) -> Any:
    try:
        target = address
        if address == "local":
            workers = min(cores(), _LOCAL_WORKERS)
            target = stack.enter_context(
                LocalCluster(
                    n_workers=workers,
                    threads_per_worker=cores() // workers,
                    host="127.0.0.1",
                    dashboard_address="127.0.0.1:0",
                    worker_dashboard_address="127.0.0.1:0",
                    scheduler_kwargs={"dashboard": False},
                    silence_logs=logging.ERROR,
                )
            )
        client = stack.enter_context(Client(target, timeout=10, set_as_default=False))
        client.wait_for_workers(1, timeout=_WAIT_FOR_A_WORKER_SECONDS)
    except (OSError, ValueError) as error:
        raise UnavailableError(
            f"No Dask scheduler with a worker answers at {address}. Start one, or use "
            "--cluster local."
        ) from error
    return client


def _on_worker(
    task: tuple[Path, list[str], dict[str, Any], str | None],
) -> list[Embedded | Unreadable]:
    folder, paths, settings, fingerprint = task
    if is_empty(folder):
        raise UnavailableError(f"A worker cannot see {folder}. It must be on a shared file system.")
    with cache.read_only():
        embedder = default_ranker().using(cache=False, **settings).tools().embedder
    if embedder.encoder.fingerprint != fingerprint:
        raise UnavailableError(
            "A worker has another version of the model. Install the same picsense."
        )
    opened = Folder(folder)
    return embedder.embed_batch([Picture.found(opened, path) for path in paths], keywords=True)

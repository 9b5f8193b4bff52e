import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import pytest
from helpers import (
    BIN,
    Fixed,
    add_noise_pictures,
    cli_error,
    cli_json,
    free_port,
    is_listening,
    running,
    wait_until,
)

import picsense
from picsense.indexing import cluster
from picsense.store.answers import Answers

pytestmark = pytest.mark.usefixtures("fresh_cache")


def vectors(library):
    return library.vectors()[1]


def test_nothing_is_lost_when_a_worker_dies(tmp_path):
    from distributed import Client

    folder, port = add_noise_pictures(tmp_path / "noise", 96), free_port()
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
    worker = [BIN / "dask", "worker", address, *local, "--nthreads", 1, "--no-nanny"]
    library = picsense.Library(folder, picsense.Ranker())
    with ExitStack() as stack:
        stack.enter_context(
            running([BIN / "dask", "scheduler", "--port", port, *local], stderr=subprocess.DEVNULL)
        )
        wait_until(lambda: is_listening(port))
        workers = [
            stack.enter_context(running(worker, stderr=subprocess.DEVNULL)) for _ in range(2)
        ]
        with Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        indexing = stack.enter_context(ThreadPoolExecutor(1)).submit(library.index, address)
        wait_until(lambda: library.gallery.own[0].progress[0] > 0 or indexing.done())
        workers[0].kill()
        assert library.gallery.own[0].progress[0] < 96
        report = indexing.result(timeout=300)
    assert (report.pictures, report.embedded, report.skipped) == (96, 96, [])
    one_process = picsense.Library(folder, picsense.Ranker(cache=False))
    assert np.allclose(vectors(library), vectors(one_process), atol=1e-4)


def test_a_local_cluster(folder):
    (folder / "broken.jpg").write_text("x")
    first = cli_json("index", folder, "--cluster", "local")
    assert (first["pictures"], first["embedded"], len(first["skipped"])) == (4, 4, 1)
    (folder / "wooden-bat.png").rename(folder / "moved.png")
    assert cli_json("index", folder, "--cluster", "local")["embedded"] == 0
    assert cli_json("search", "bat", "baseball bat", folder)["pictures"][0]["path"].endswith(
        "moved.png"
    )


class Remembering(Fixed):
    """As a model from the hub does."""

    fingerprint = "remembering 1"

    def __init__(self):
        super().__init__()
        Answers("models").get("snapshot", lambda: "somewhere")


def test_a_worker_writes_nothing_to_the_cache(folder, fresh_cache):
    before = sorted(fresh_cache.iterdir())
    settings = {"model": f"{__name__}:Remembering", "method": "phrase"}
    [result] = cluster._on_worker((folder, ["wooden-bat.png"], settings, Remembering.fingerprint))
    assert result.is_new
    assert sorted(fresh_cache.iterdir()) == before


def test_no_scheduler(folder):
    assert "--cluster local" in cli_error("index", folder, "--cluster", f"127.0.0.1:{free_port()}")

"""GPUs, Windows and WSL. Each is a mock: none of these tests runs on the real thing."""

import json
import os
import platform
import subprocess
import sys
import threading
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import tiny_models
import torch
import transformers
import watchfiles
from colours import OPTIONS, Colours, paint
from helpers import DEMO, ROOT, scores, wait_until

import picsense
from picsense.models import devices
from picsense.pictures.folders import Folder
from picsense.web.watching import WatchedIndex

NO_KERNEL = "CUDA error: no kernel image is available for execution on the device"
NO_MEMORY = [
    torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 20.00 MiB."),
    RuntimeError("MPS backend out of memory (MPS allocated: 9.00 GB)"),
    RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
]


@pytest.fixture
def counted_gpu(monkeypatch):
    monkeypatch.setattr(devices.shutil, "which", lambda name: name)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    devices.device.cache_clear()
    yield
    devices.device.cache_clear()


def test_a_gpu_that_computes_is_taken(counted_gpu, monkeypatch):
    ones = torch.ones
    monkeypatch.setattr(torch, "ones", lambda *shape, dtype, device: ones(*shape, dtype=dtype))
    assert devices.placement("auto", None, devices.MERGED) == ("cuda", "float16")


def test_a_gpu_that_is_only_counted_is_not(counted_gpu, caplog):
    with patch.object(torch, "ones", side_effect=RuntimeError(f"{NO_KERNEL}\nFor debugging...")):
        assert devices.placement("auto", None, devices.MERGED) == ("cpu", devices.MERGED)
        assert caplog.messages == [f"PyTorch cannot use cuda ({NO_KERNEL}), so the CPU is used."]
        with pytest.raises(picsense.UnavailableError, match=r"no kernel image.*--device cpu"):
            devices.device("cuda")


@pytest.fixture(scope="module")
def rank(tmp_path_factory):
    settings = {"model": tiny_models.clip(tmp_path_factory.mktemp("clip")), "method": "phrase"}
    return lambda: scores(picsense.Ranker(cache=False, **settings).rank("bat", "bat", DEMO))


def room_for(pictures, error):
    embed = transformers.CLIPModel.get_image_features

    def limited(model, pixel_values):
        if len(pixel_values) > pictures:
            raise error
        return embed(model, pixel_values)

    return patch.object(transformers.CLIPModel, "get_image_features", limited)


@pytest.mark.parametrize("error", NO_MEMORY)
def test_a_batch_that_a_gpu_cannot_hold_is_split(rank, error):
    expected = rank()
    with room_for(1, error):
        assert rank() == pytest.approx(expected, abs=0.01)


def test_a_gpu_too_small_for_one_picture_or_for_the_model_is_named(rank):
    for shortage in (
        room_for(0, NO_MEMORY[0]),
        patch.object(transformers.CLIPModel, "to", side_effect=NO_MEMORY[0]),
    ):
        with shortage, pytest.raises(picsense.UnavailableError, match=r"memory.*--device cpu"):
            rank()
    with room_for(0, RuntimeError("a bug")), pytest.raises(RuntimeError, match="a bug"):
        rank()


AS_ON_WINDOWS = """
import os, types, click
from picsense import cli
click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
cli.parsing._SHELL_EXPANDS = False
cli.main()
"""


def test_on_windows_wildcards_are_expanded_in_files_names_alone(tmp_path):
    def run(*arguments):
        path = os.pathsep.join([str(ROOT / "tests"), os.environ["PYTHONPATH"]])
        command = [sys.executable, "-c", AS_ON_WINDOWS, *arguments, *OPTIONS[:2], "--json"]
        environment = os.environ | {"PYTHONPATH": path}
        return json.loads(subprocess.check_output(command, cwd=tmp_path, env=environment))

    for name in ("a.jpg", "b.jpg", "c.gif", "deep/d.gif", "[a].jpg"):
        paint(tmp_path / name, "red")
    assert run("index", ".", "--exclude", "*.gif")["pictures"] == 3
    ranking = run("rank", "red", "c*f", "?.jpg", "[a].jpg", "--method", "phrase")
    assert ranking["phrase"] == "c*f"
    assert sorted(each["path"] for each in ranking["pictures"]) == ["[a].jpg", "a.jpg", "b.jpg"]


def test_on_wsl_the_watcher_waits_for_events_and_does_not_poll(folder, monkeypatch):
    wsl = SimpleNamespace(system="Linux", release="5.15.153.1-microsoft-standard-WSL2")
    embedder = picsense.Ranker(model=Colours(), method="phrase").tools().embedder
    monkeypatch.setattr(platform, "uname", lambda: wsl)
    index, stop, watchers = WatchedIndex(Folder(folder), stored=False), threading.Event(), []
    start = watchfiles.main.RustNotify

    def spy(*arguments):
        watchers.append(repr(watcher := start(*arguments)))
        return watcher

    monkeypatch.setattr(watchfiles.main, "RustNotify", spy)
    (following := threading.Thread(target=index.follow, args=[embedder, stop])).start()
    wait_until(lambda: watchers)
    stop.set()
    following.join()
    assert "Poll" not in watchers[0]

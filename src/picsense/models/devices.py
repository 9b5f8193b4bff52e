"""Where a model runs, and in what precision."""

import logging
import platform
import re
import shutil
from functools import cache

from picsense.errors import InputError, UnavailableError, has_extra, require_extra, unknown

log = logging.getLogger(__name__)

INT8, MERGED = "int8", "int8-merged"
EIGHT_BITS = (MERGED, INT8)
PRECISIONS = (*EIGHT_BITS, "float32", "float16")


@cache
def device(asked: str) -> str:
    """The device to run on. `auto` gives a GPU that PyTorch can compute on, or else the CPU."""
    if asked == "auto":
        return _best_device()
    if not re.fullmatch(r"cpu|mps|cuda(:\d+)?", asked):
        raise unknown("device", asked, ("auto", "cpu", "cuda", "cuda:N", "mps"))
    if asked != "cpu":
        require_extra("torch", f"The device {asked}")
        if not _is_present(asked):
            raise UnavailableError(f"PyTorch finds no {asked} device here. Use --device cpu.")
        if fault := _fault(asked):
            raise UnavailableError(f"PyTorch cannot use {asked} ({fault}). Use --device cpu.")
    return asked


def placement(asked_device: str, precision: str | None, on_a_cpu: str) -> tuple[str, str]:
    """The device and the precision: half on a GPU, and on a CPU the model's own default."""
    if precision not in (None, *PRECISIONS):
        raise unknown("precision", precision, PRECISIONS)
    if precision in EIGHT_BITS:
        if on_a_cpu not in EIGHT_BITS or asked_device not in ("auto", "cpu"):
            raise InputError(
                f"{precision} is only for the built-in encoders, on the CPU. Use --precision "
                f"float16 or float32; a folder that was indexed in {precision} is then embedded "
                "again."
            )
        return "cpu", precision
    where = device(asked_device)
    return where, precision or (on_a_cpu if where == "cpu" else "float16")


def _best_device() -> str:
    # Importing PyTorch takes seconds, so it is asked only where there is a sign of a GPU.
    is_apple_silicon = (platform.system(), platform.machine()) == ("Darwin", "arm64")
    if (shutil.which("nvidia-smi") or is_apple_silicon) and has_extra("torch"):
        for gpu in filter(_is_present, ("cuda", "mps")):
            if not (fault := _fault(gpu)):
                return gpu
            log.warning("PyTorch cannot use %s (%s), so the CPU is used.", gpu, fault)
    return "cpu"


def _fault(gpu: str) -> str | None:
    """Why a small computation fails on a GPU, or None if it works.

    PyTorch also counts a card that is busy or full, or too old or too new for its build.
    """
    import torch

    try:
        pixels = torch.ones(1, 1, 8, 8, dtype=torch.float16, device=gpu)
        torch.nn.functional.conv2d(pixels @ pixels, pixels).item()
    except Exception as error:  # noqa: BLE001 - each layer of the driver has errors of its own
        return str(error).strip().partition("\n")[0][:200] or type(error).__name__
    return None


def _is_present(name: str) -> bool:
    import torch

    if name == "mps":
        return bool(torch.backends.mps.is_available())
    return int(name.partition(":")[2] or 0) < int(torch.cuda.device_count())

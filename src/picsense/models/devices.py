"""Where a model runs, and in what precision."""

import platform
import re
import shutil
from functools import cache

from picsense.errors import InputError, UnavailableError, has_extra, require_extra, unknown

INT8, MERGED = "int8", "int8-merged"
EIGHT_BITS = (MERGED, INT8)
PRECISIONS = (*EIGHT_BITS, "float32", "float16")


@cache
def device(asked: str) -> str:
    """`auto` takes a GPU if the torch extra can use one."""
    if asked == "auto":
        # Importing PyTorch takes seconds, so it is asked only where there is a sign of a GPU.
        likely = shutil.which("nvidia-smi") or (platform.system(), platform.machine()) == (
            "Darwin",
            "arm64",
        )
        gpus = filter(_is_present, ("cuda", "mps") if likely and has_extra("torch") else ())
        return next(gpus, "cpu")
    if not re.fullmatch(r"cpu|mps|cuda(:\d+)?", asked):
        raise unknown("device", asked, ("auto", "cpu", "cuda", "cuda:N", "mps"))
    if asked != "cpu":
        require_extra("torch", f"The device {asked}")
        if not _is_present(asked):
            raise UnavailableError(f"PyTorch finds no {asked} device here. Use --device cpu.")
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


def _is_present(name: str) -> bool:
    import torch

    if name == "mps":
        return bool(torch.backends.mps.is_available())
    return int(name.partition(":")[2] or 0) < int(torch.cuda.device_count())

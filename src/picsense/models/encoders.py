"""Loads an encoder by name: on ONNX Runtime if it is built in, and otherwise in PyTorch."""

from picsense.errors import require_extra
from picsense.models import devices
from picsense.models.onnx import table
from picsense.models.onnx.siglip import Siglip
from picsense.models.roles import Encoder

DEFAULT, LARGE = (spec.source.name for spec in table.SPECS[:2])


def load(model: str, device: str = "auto", precision: str | None = None) -> Encoder:
    """The encoder of a hub name, `name@revision`, a folder, or two towers as `pictures+texts`."""
    spec = table.find(model)
    device, precision = devices.placement(device, precision, spec.precision if spec else "float32")
    if spec and precision in devices.EIGHT_BITS:
        return Siglip(spec, precision)
    require_extra("torch", f"The model {model} in {precision}")
    from picsense.models.torch.pretrained import PretrainedEncoder

    return PretrainedEncoder(spec.source.pinned if spec else model, device, precision)


def build(model: str) -> None:
    """Build a built-in encoder's CPU graphs, even beside a GPU: the cache may be copied."""
    if spec := table.find(model):
        Siglip(spec, spec.precision).convert()

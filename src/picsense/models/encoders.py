"""From an encoder's name to the encoder: on the fast path where it can be, else in PyTorch."""

from picsense.errors import require_extra
from picsense.models import devices
from picsense.models.onnx import table
from picsense.models.onnx.siglip import Siglip
from picsense.models.roles import Encoder

DEFAULT = table.DEFAULT.source.name


def load(model: str, device: str = "auto", precision: str | None = None) -> Encoder:
    """`model` is a hub name, `name@revision`, a folder, or two towers as `pictures+texts`."""
    row = table.find(model)
    device, precision = devices.placement(device, precision, row.precision if row else "float32")
    if row and precision in devices.EIGHT_BITS:
        return Siglip(row, precision)
    require_extra("torch", f"The model {model} in {precision}")
    from picsense.models.torch.pretrained import PretrainedEncoder

    return PretrainedEncoder(row.source.pinned if row else model, device, precision)


def build(model: str) -> None:
    """Build its CPU graphs, if it has any, even beside a GPU: the cache is copied elsewhere."""
    if row := table.find(model):
        Siglip(row, row.precision)

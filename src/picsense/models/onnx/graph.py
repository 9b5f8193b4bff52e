"""Writes ONNX graphs straight from safetensors weights, so that no PyTorch is needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from safetensors import safe_open

from picsense.support.vectors import Floats

_MICROSOFT_OPS = (
    *("DynamicQuantizeMatMul", "FastGelu", "FusedMatMul", "MatMulNBits", "MultiHeadAttention"),
)
_BLOCK = 128
_INT8_INPUT = 4  # One of MatMulNBits' levels of accuracy.


@dataclass(frozen=True)
class Affine:
    """A linear layer, `x @ weight.T + bias`, or a layer norm's `x * weight + bias`."""

    weight: Floats
    bias: Floats

    def outputs(self, which: Any) -> "Affine":
        return Affine(self.weight[which], self.bias[which])

    def scaling_output(self, centre: Floats, scale: Floats) -> "Affine":
        """The layer that gives `(y - centre) / scale` where this one gives y."""
        return Affine((self.weight.T / scale).T, (self.bias - centre) / scale)

    def unscaling_input(self, centre: Floats, scale: Floats) -> "Affine":
        """The layer that takes `(x - centre) / scale` where this one takes x."""
        return Affine(self.weight * scale, self.bias + (self.weight * centre).sum(axis=1))


class Weights:
    def __init__(self, path: Path, prefix: str = "") -> None:
        """`prefix` is what the file has before each name."""
        self._path, self._prefix = path, prefix

    def __getitem__(self, name: str) -> Floats:
        # Opened for each tensor, so that the file's pages don't pile up in our memory.
        with safe_open(self._path, "np") as file:
            tensor: Floats = file.get_tensor(self._prefix + name)
        return tensor

    def layer(self, name: str) -> Affine:
        return Affine(self[f"{name}.weight"], self[f"{name}.bias"])

    def save_table(self, name: str, path: Path) -> None:
        """Token vectors as a float16 file, of which a text reads only its own rows."""
        np.save(path, self[name].astype(np.float16))


class TunedWeights(Weights):
    """Published weights plus the changes of a fine-tuning, which may also add layers.

    A change is stored as `steps NAME` times `size NAME`, so that it can be small whole numbers.
    """

    def __init__(self, path: Path, prefix: str, changes: Path) -> None:
        super().__init__(path, prefix)
        with np.load(changes) as file:
            self._changes: dict[str, Floats] = dict(file)

    def __getitem__(self, name: str) -> Floats:
        if name in self._changes:
            return self._changes[name].astype(np.float32)
        steps, size = (self._changes.get(f"{part} {name}", 0) for part in ("steps", "size"))
        return super().__getitem__(name) + steps * size


class Graph:
    """Nodes in order, from the one input, `x`. Arrays among a node's inputs become weights."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._weights: list[onnx.TensorProto] = []

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        """Add a node, and return the name of its output."""
        return self.op_giving(1, kind, *inputs, **attributes)[0]

    def op_giving(
        self, count: int, kind: str, *inputs: str | NDArray[Any], **attributes: Any
    ) -> list[str]:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        outputs = [f"{kind}_{len(self._nodes)}_{number}" for number in range(count)]
        domain = "com.microsoft" if kind in _MICROSOFT_OPS else ""
        self._nodes.append(helper.make_node(kind, names, outputs, domain=domain, **attributes))
        return outputs

    def linear(self, x: str, layer: Affine) -> str:
        return self.op("Add", self.op("MatMul", x, layer.weight.T), layer.bias)

    def linear_of_few(self, x: str, layer: Affine) -> str:
        """A linear layer for few rows. Its weights are on the left, so they are not copied."""
        columns = self.op("FusedMatMul", layer.weight, x, transB=1)
        return self.op("Add", self.op("Transpose", columns, perm=[0, 2, 1]), layer.bias)

    def blockwise_linear(self, x: str, layer: Affine) -> str:
        """An 8-bit linear layer whose input and weights have a scale for each block of numbers.

        An outlier then harms only its own block, so it needs no calibration.
        """
        outputs, inputs = layer.weight.shape
        blocks = np.pad(layer.weight, [(0, 0), (0, -inputs % _BLOCK)]).reshape(outputs, -1, _BLOCK)
        scale = np.maximum(np.abs(blocks).max(axis=2), 1e-12) / 127
        weight = (np.rint(blocks / scale[..., None]) + 128).astype(np.uint8)
        form = {"K": inputs, "N": outputs, "bits": 8, "block_size": _BLOCK}
        product = self.op("MatMulNBits", x, weight, scale, accuracy_level=_INT8_INPUT, **form)
        return self.op("Add", product, layer.bias)

    def int8_linear(self, x: str, layer: Affine) -> str:
        """An 8-bit linear layer, with a scale for each output and dynamically quantised input."""
        scale = np.maximum(np.abs(layer.weight).max(axis=1), 1e-12) / 127
        weight = np.rint(layer.weight.T / scale).astype(np.int8)
        zero = np.zeros(len(scale), np.int8)
        return self.op("DynamicQuantizeMatMul", x, weight, scale, zero, layer.bias)

    def layer_norm(self, x: str, layer: Affine, epsilon: float) -> str:
        return self.op("LayerNormalization", x, layer.weight, layer.bias, epsilon=epsilon)

    def save(self, output: str, path: Path, also: Sequence[str] = ()) -> None:
        """`also` names inner values that the graph gives after its output."""
        inputs, outputs = (
            [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in names]
            for names in (["x"], [output, *also])
        )
        model = helper.make_model(
            helper.make_graph(self._nodes, path.stem, inputs, outputs, self._weights),
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
            ir_version=10,
        )
        # Weights in a file of their own are mapped into memory and not parsed.
        onnx.save(model, path, save_as_external_data=True, location=f"{path.stem}.weights")

    def _constant(self, array: NDArray[Any]) -> str:
        dtype = np.float32 if array.dtype.kind == "f" else array.dtype
        name = f"weight_{len(self._weights)}"
        self._weights.append(numpy_helper.from_array(np.ascontiguousarray(array, dtype), name))
        return name

"""Token merging (ToMe; Bolya et al., 2023): after a layer's attention, like tokens become one.

The paper pairs tokens by their keys alone. Here their states count too, and salient tokens are
spared: those on which the final vector depends most, as a linear probe foretells from the state.
On photos, that halves the error. tools/calibrate.py fits the probes.
"""

import math

import numpy as np

from picsense.models.onnx.graph import Affine, Graph

_FIRST, _SECOND, _LAST = np.array([0]), np.array([1]), np.array([-1])


class Merging:
    """Adds token merging to a graph. In each layer, call `attention` and then `merged`."""

    def __init__(self, graph: Graph, shape: tuple[int, ...], heads: int) -> None:
        self._graph, (self._tokens, self._width), self._heads = graph, shape, heads
        self._sizes = graph.op("Identity", np.ones((self._tokens, 1)))
        """A column: how many of the first tokens each one stands for."""

    def bias(self) -> str:
        """Proportional attention: the log of each key's size is added to its scores."""
        op = self._graph.op
        return op("Reshape", op("Log", self._sizes), np.array([1, 1, 1, -1]))

    def attention(self, queries: str, keys: str, values: str, states: str, probe: Affine) -> str:
        op = self._graph.op
        self._read = keys, states, probe
        for_each_query = op("Concat", op("Shape", queries, start=1, end=2), np.array([1]), axis=0)
        bias = op("Expand", self.bias(), for_each_query)
        return op("MultiHeadAttention", queries, keys, values, "", "", bias, num_heads=self._heads)

    def merged(self, x: str, most: int, max_cost: float = np.inf) -> str:
        """`x` with up to `most` tokens merged into others: the cheapest, below `max_cost`."""
        if not most:
            return x
        op = self._graph.op
        kept, gone, into = self._match(most, max_cost)
        rows, places = op("Squeeze", x, _FIRST), op("Unsqueeze", into, _SECOND)
        kept_rows, kept_sizes = op("Gather", rows, kept), op("Gather", self._sizes, kept)
        gone_rows, gone_sizes = op("Gather", rows, gone), op("Gather", self._sizes, gone)
        self._sizes = op("ScatterND", kept_sizes, places, gone_sizes, reduction="add")

        # The mean by size, as a pull on the token that stays: so only the merged rows are touched.
        share = op("Div", gone_sizes, op("Gather", self._sizes, into))
        pull = op("Mul", op("Sub", gone_rows, op("Gather", kept_rows, into)), share)
        return op("Unsqueeze", op("ScatterND", kept_rows, places, pull, reduction="add"), _FIRST)

    def _match(self, most: int, max_cost: float) -> tuple[str, str, str]:
        """Bipartite soft matching: the tokens that stay, those that go, and into which they go."""
        graph, op, two = self._graph, self._graph.op, np.array([2])
        # 1. Alternate tokens make two sets. The last is in neither, as a text is read from it.
        others = op("Sub", op("Shape", self._sizes, end=1), np.array([1]))
        b, a = (
            op("Slice", np.arange(self._tokens), start, others, _FIRST, two)
            for start in (_FIRST, _SECOND)
        )

        # 2. Each of A finds its cheapest partner in B.
        metric, salience = self._features()
        of_a, of_b = (op("Gather", metric, each) for each in (a, b))
        distances = op("Sub", np.array([2.0]), op("Gemm", of_a, of_b, transB=1))
        both = op("Add", op("Gather", salience, a), op("Transpose", op("Gather", salience, b)))
        costs = op("Mul", distances, both)
        least = op("ReduceMin", costs, _SECOND, keepdims=0)

        # 3. The cheapest pairs are merged.
        _, order = graph.op_giving(2, "TopK", least, op("Shape", a), largest=0)
        cheap = op("NonZero", op("Less", least, np.array([max_cost], float)))
        count = op("Min", op("Shape", cheap, start=1), np.array([most]))
        going, staying = op("Slice", order, _FIRST, count), op("Slice", order, count, others)
        into = op("Gather", op("ArgMin", costs, axis=1, keepdims=0), going)
        # B comes first among those that stay, so the places in it still hold.
        kept = op("Concat", b, op("Gather", a, staying), _LAST, axis=0)
        return kept, op("Gather", a, going), into

    def _features(self) -> tuple[str, str]:
        """Each token's matching features (unit key and unit state, joined), and its salience."""
        op, (keys, states, probe), size = self._graph.op, self._read, self._width // self._heads

        longer = math.gcd(2 * size, self._width)

        def mean_of_slices(x: str, length: int) -> str:
            slices = op("Reshape", x, np.array([-1, self._width // length, length]))
            return op("LpNormalization", op("ReduceMean", slices, _SECOND, keepdims=0))

        metric = op("Concat", mean_of_slices(keys, size), mean_of_slices(states, longer), axis=1)
        each = op("Exp", self._graph.linear(op("Squeeze", states, _FIRST), probe))
        return metric, op("Mul", each, self._sizes)

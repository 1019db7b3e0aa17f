"""The small pieces that thinc has no layer for."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Linear, Model, NumpyOps, glorot_uniform_init


class _Ops(NumpyOps):
    """On a CPU, NumPy multiplies and compares several times faster than thinc's own routines do."""

    def relu(self, X: Any, inplace: bool = False) -> Any:
        """Always in place: every caller here gives it a product of its own."""
        return np.maximum(X, np.zeros(X.shape[1:], dtype=X.dtype), out=X)


OPS = _Ops(use_blis=False)

Backprop = Callable[[np.ndarray], np.ndarray]


def named(name: str, layer: Model) -> Model:
    """The layer, under the name that its weights are saved by."""
    layer.name = name
    return layer


def _small_init(ops: Any, shape: tuple[int, ...]) -> Any:
    return 0.3 * glorot_uniform_init(ops, shape)


def branch_output(name: str, width: int, inputs: int) -> Model:
    """The last layer of a residual branch. It starts small, so that a deep stack starts near the identity."""
    return named(name, Linear(width, inputs, init_W=_small_init))


def scale_rows(X: np.ndarray) -> tuple[np.ndarray, Backprop]:
    """Each row scaled to a root mean square of 1, and the backprop of that."""
    width = X.shape[1]
    scale = (1 / np.sqrt(np.einsum("ij,ij->i", X, X) / width + np.float32(1e-4)))[:, None]
    Y = X * scale
    return Y, lambda dY: (dY - Y * (np.einsum("ij,ij->i", dY, Y) / width)[:, None]) * scale


def damped(encoder: Model, weight: float) -> Model:
    """The encoder with its rows multiplied by a weight. In training, half of them are dropped."""
    width, attrs = encoder.get_dim("nO"), {"weight": weight}
    return Model("damped", _damp, init=initialize_layers, dims={"nO": width}, layers=[encoder], attrs=attrs)


def _damp(model: Model, passages: Any, is_train: bool) -> tuple[np.ndarray, Callable]:
    rows, backprop = model.layers[0](passages, is_train)
    kept = 2 * np.random.randint(2, size=(len(rows), 1)) if is_train else 1
    scale = np.asarray(model.attrs["weight"] * kept, dtype="float32")
    return rows * scale, lambda gradient: backprop(gradient * scale)


def sum_rows(count: int, indexes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A table of `count` rows, with each of `rows` added to the one that it has the index of."""
    table = np.zeros((count, rows.shape[1]), dtype="float32")
    OPS.scatter_add(table, np.ascontiguousarray(indexes, dtype="int32"), np.ascontiguousarray(rows))
    return table


def softmax(X: np.ndarray, axis: int = -1) -> np.ndarray:
    """Probabilities along an axis. None is quite zero, so each has a logarithm."""
    chances = X - X.max(axis=axis, keepdims=True)
    np.exp(chances.clip(-40, 0, out=chances), out=chances)
    chances /= chances.sum(axis=axis, keepdims=True)
    return chances


def initialize_layers(model: Model, X: object = None, Y: object = None) -> None:
    """The `init` of a model whose layers all know their sizes."""
    for layer in model.layers:
        layer.initialize()


class Rows(NamedTuple):
    """What a block of the small encoder reads: a row for each word of some texts, end to end."""

    data: np.ndarray
    lengths: Sequence[int]
    wanted: np.ndarray | slice
    """The rows to give a result for."""
    governors: np.ndarray | None
    """In training, how many rows ahead each word's syntactic head is, or NaN."""

    def padded(self, gap: int, multiple: int = 1) -> tuple[np.ndarray, np.ndarray]:
        """The rows with `gap` zeros around each text, which fills a multiple of rows; and where each word now is."""
        ends = list(accumulate((-(-length // multiple) * multiple + gap for length in self.lengths), initial=gap))
        places = np.concatenate(
            [np.arange(start, start + length) for start, length in zip(ends, self.lengths, strict=False)]
        )
        padded = np.zeros((ends[-1], self.data.shape[1]), dtype="float32")
        padded[places] = self.data
        return padded, places

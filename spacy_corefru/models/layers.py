"""Layers over the named parameters of one flat thinc model. Each returns its output and its backprop.

They multiply with NumPy, which is several times faster on a CPU than thinc's default BLIS.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from thinc.api import Model, NumpyOps

Backprop = Callable[[np.ndarray], np.ndarray]
Shapes = dict[str, tuple[int, ...]]

OPS = NumpyOps()
BLOCK = 16
"""A word looks for its governor in its own block of this many words and in the two beside it."""
MASKED = np.float32(-1e4)
_ZEROS = np.zeros(2**20, dtype="float32")


def new_model(name: str, forward: Callable, shapes: Shapes, **attrs: object) -> Model:
    attrs = {"shapes": shapes, "dropout_rate": 0.0, "mixed_taps": {}, **attrs}
    return Model(name, forward, init=_initialize, params=dict.fromkeys(shapes), attrs=attrs, ops=OPS)


def _initialize(model: Model, X: object = None, Y: object = None) -> None:
    for name, shape in model.attrs["shapes"].items():
        if len(shape) == 1:
            scale = 0.0
        elif name.startswith("hashes"):
            scale = 0.1
        else:
            # Residual branches start small, so that a deep stack starts near the identity.
            scale = shape[0] ** -0.5 * (0.3 if name.endswith("out.W") else 1.0)
        model.set_param(name, np.random.normal(0, scale, shape).astype("float32"))


def param(model: Model, name: str) -> np.ndarray:
    return np.asarray(model.get_param(name))


def add_gradient(model: Model, name: str, gradient: Any) -> None:
    model.inc_grad(name, gradient)


def dense_shapes(name: str, inputs: int, outputs: int) -> Shapes:
    return {f"{name}.W": (inputs, outputs), f"{name}.b": (outputs,)}


def dense(model: Model, name: str, X: np.ndarray) -> tuple[np.ndarray, Backprop]:
    W = param(model, f"{name}.W")
    Y = X @ W
    Y += param(model, f"{name}.b")

    def backprop(dY: np.ndarray) -> np.ndarray:
        add_gradient(model, f"{name}.W", X.T @ dY)
        add_gradient(model, f"{name}.b", np.ones(len(dY), dtype="float32") @ dY)
        return dY @ W.T

    return Y, backprop


def normalise(X: np.ndarray, out: np.ndarray | None = None) -> tuple[np.ndarray, Backprop]:
    """Scale each row to a root mean square of 1. A row of zeros stays one."""
    width = X.shape[1]
    scale = (1 / np.sqrt(np.einsum("ij,ij->i", X, X) / width + np.float32(1e-4)))[:, None]
    Y = np.multiply(X, scale, out=out)

    def backprop(dY: np.ndarray) -> np.ndarray:
        dX = Y * (np.einsum("ij,ij->i", dY, Y) / -width)[:, None]
        dX += dY
        dX *= scale
        return dX

    return Y, backprop


def dropout_mask(shape: tuple[int, ...], rate: float) -> np.ndarray:
    """A slice of a fixed random row: drawing every number anew would cost more than the layer."""
    size = shape[0] * shape[1]
    row = _random_row(rate, 1 << max(size.bit_length() + 1, 22))
    start = np.random.randint(len(row) - size)
    return row[start : start + size].reshape(shape)


@cache
def _random_row(rate: float, length: int) -> np.ndarray:
    return (np.random.default_rng(0).random(length) >= rate).astype("float32") / np.float32(1 - rate)


def relu(X: np.ndarray, dropout: float) -> tuple[np.ndarray, Backprop]:
    """Works in place."""
    # NumPy compares two arrays several times faster than an array and a number.
    np.maximum(X, _ZEROS[: X.size].reshape(X.shape) if X.size <= len(_ZEROS) else 0, out=X)
    if dropout:
        X *= dropout_mask(X.shape, dropout)
    return X, lambda dY: dY * (X > 0) * np.float32(1 / (1 - dropout))


def scatter(rows: int, indexes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Sum `values` into `rows` rows: the backprop of indexing."""
    table = np.zeros((rows, values.shape[1]), dtype="float32")
    OPS.scatter_add(table, np.ascontiguousarray(indexes, dtype="int32"), np.ascontiguousarray(values))
    return table


def softmax(X: np.ndarray) -> np.ndarray:
    exponents = np.exp(np.maximum(X - X.max(axis=-1, keepdims=True), -40))
    return exponents / exponents.sum(axis=-1, keepdims=True)


def convolution(
    model: Model, name: str, X: np.ndarray, step: int, padding: np.ndarray, dropout: float
) -> tuple[np.ndarray, Backprop]:
    """A residual block that reads each word with the two that are `step` away."""
    width = X.shape[1]
    normal, back_normal = normalise(X)
    window = np.zeros((len(X), 3, width), dtype="float32")
    window[step:, 0], window[:, 1], window[:-step, 2] = normal[:-step], normal, normal[step:]
    hidden, back_in = dense(model, f"{name}.in", window.reshape(len(X), -1))
    hidden, back_relu = relu(hidden, dropout)
    Y, back_out = dense(model, f"{name}.out", hidden)
    Y += X
    Y[padding] = 0

    def backprop(dY: np.ndarray) -> np.ndarray:
        dY[padding] = 0
        d_window = back_in(back_relu(back_out(dY))).reshape(len(X), 3, width)
        d_normal = d_window[:, 1].copy()
        d_normal[:-step] += d_window[step:, 0]
        d_normal[step:] += d_window[:-step, 2]
        dX = back_normal(d_normal)
        dX += dY
        return dX

    return Y, backprop


def attention_shapes(name: str, width: int) -> Shapes:
    half = width // 2
    return {
        **dense_shapes(f"{name}.in", width, 3 * half),
        **dense_shapes(f"{name}.out", half, width),
        f"{name}.distance": (4 * BLOCK,),
    }


_DISTANCES = np.arange(3 * BLOCK)[None, :] - np.arange(BLOCK)[:, None] + BLOCK


def attention(
    model: Model, name: str, X: np.ndarray, padding: np.ndarray
) -> tuple[np.ndarray, np.ndarray, Callable[[np.ndarray, np.ndarray], np.ndarray]]:
    """A residual block in which each word reads its likely syntactic governor.

    Also returns the attention weights, 3 * BLOCK per word; the backprop takes a gradient of their logits.
    The number of rows is a multiple of BLOCK.
    """
    normal, back_normal = normalise(X)
    projected, back_in = dense(model, f"{name}.in", normal)
    queries, keys, values = projected.reshape(len(X) // BLOCK, BLOCK, 3, -1).transpose(2, 0, 1, 3)
    scale = np.float32(queries.shape[2] ** -0.5)
    keys, values = _with_neighbours(keys), _with_neighbours(values)
    present = np.ones((len(X), 1), dtype="float32")
    present[padding] = 0
    logits = queries @ keys.swapaxes(1, 2) * scale + param(model, f"{name}.distance")[_DISTANCES]
    logits += (1 - _with_neighbours(present.reshape(-1, BLOCK, 1))).swapaxes(1, 2) * MASKED
    weights = softmax(logits)
    Y, back_out = dense(model, f"{name}.out", (weights @ values).reshape(len(X), -1))
    Y += X
    Y[padding] = 0

    def backprop(dY: np.ndarray, d_logits: np.ndarray) -> np.ndarray:
        dY[padding] = 0
        d_read = back_out(dY).reshape(queries.shape)
        d_weights = d_read @ values.swapaxes(1, 2)
        d_weights -= (d_weights * weights).sum(axis=2, keepdims=True)
        d_logits = d_logits.reshape(weights.shape) + d_weights * weights
        d_distance = np.bincount(_DISTANCES.ravel(), d_logits.sum(axis=0).ravel(), 4 * BLOCK)
        add_gradient(model, f"{name}.distance", d_distance.astype("float32"))
        d_keys = _from_neighbours(d_logits.swapaxes(1, 2) @ queries * scale)
        d_values = _from_neighbours(weights.swapaxes(1, 2) @ d_read)
        d_projected = np.concatenate([d_logits @ keys * scale, d_keys, d_values], axis=2)
        return dY + back_normal(back_in(d_projected.reshape(len(X), -1)))

    return Y, weights.reshape(len(X), -1), backprop


def _with_neighbours(blocks: np.ndarray) -> np.ndarray:
    wide = np.zeros((len(blocks), 3, *blocks.shape[1:]), dtype="float32")
    wide[1:, 0], wide[:, 1], wide[:-1, 2] = blocks[:-1], blocks, blocks[1:]
    return wide.reshape(len(blocks), 3 * BLOCK, -1)


def _from_neighbours(d_wide: np.ndarray) -> np.ndarray:
    d_wide = d_wide.reshape(len(d_wide), 3, BLOCK, -1)
    d_blocks = d_wide[:, 1].copy()
    d_blocks[:-1] += d_wide[1:, 0]
    d_blocks[1:] += d_wide[:-1, 2]
    return d_blocks

"""Running a trained encoder. It gives the states that `encode` gives, for a little over half the arithmetic."""

import numpy as np
from thinc.api import Model

from .encoder import GOVERNOR, embed
from .inputs import Inputs, pack
from .layers import BLOCK, attention, dense, normalise, param, relu

WINDOW = 64 * BLOCK
MARGIN = 4 * BLOCK
"""No word sees further than this, so a long text can be read in windows."""

# Winograd's minimal filtering F(4, 3): four neighbouring outputs of a convolution of width three take six
# matrix products in place of twelve. These mix the six words, the three taps, and the six products.
_WORDS = np.array(
    [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ],
    dtype="float32",
)
_TAPS = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24
_PRODUCTS = np.array(
    [[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]], dtype="float32"
)
_SIDES = np.array([-1, 0, 1])


def read(model: Model, inputs: Inputs, wanted: np.ndarray, context: int = MARGIN) -> np.ndarray:
    """The states of some words of one text, of any length. `wanted` has their indexes, in order.

    Words further than `context` from all of them are left out, as if the text did not have them.
    """
    rows = around(wanted, context, len(inputs))
    places = rows.searchsorted(wanted)
    states = np.empty((len(wanted), model.attrs["shapes"]["embed.b"][0]), dtype="float32")
    for start in range(0, len(rows), WINDOW):
        low, (first, end) = max(start - MARGIN, 0), places.searchsorted((start, start + WINDOW))
        if first < end:
            window = pack([inputs[rows[low : start + WINDOW + MARGIN]]])[0]
            states[first:end] = _read_window(model, window, places[first:end] - low)
    return states


def around(words: np.ndarray, distance: int, length: int) -> np.ndarray:
    """The words of a text that are within this distance of the given ones. Both are in order."""
    if not len(words):
        return words
    low, high = max(words[0] - distance, 0), min(words[-1] + distance + 1, length)
    rows = np.arange(low, high)
    return rows[words.searchsorted(rows - distance) < words.searchsorted(rows + distance, "right")]


def _read_window(model: Model, inputs: Inputs, wanted: np.ndarray) -> np.ndarray:
    X, steps = embed(model, inputs, 0.0)[0], model.attrs["steps"]
    for i, step in enumerate(steps):
        if step == GOVERNOR:
            X = attention(model, f"layer{i}", X, inputs.padding)[0]
        elif i == len(steps) - 1 and 3 * len(wanted) < 2 * len(X):
            return normalise(_convolve_some(model, f"layer{i}", X, step, wanted))[0]
        else:
            _convolve_all(model, f"layer{i}", X, step)
            X[inputs.padding] = 0
    return normalise(X[wanted])[0]


def _normal_with_margins(X: np.ndarray, before: int, length: int) -> np.ndarray:
    rows = np.empty((length, X.shape[1]), dtype="float32")
    rows[:before] = rows[before + len(X) :] = 0
    normalise(X, out=rows[before : before + len(X)])
    return rows


def _convolve_some(model: Model, name: str, X: np.ndarray, step: int, wanted: np.ndarray) -> np.ndarray:
    normal = _normal_with_margins(X, step, len(X) + 2 * step)
    window = normal.take(wanted[:, None] + (_SIDES + 1) * step, axis=0).reshape(len(wanted), -1)
    hidden = dense(model, f"{name}.in", window)[0]
    return dense(model, f"{name}.out", relu(hidden, 0.0)[0])[0] + X[wanted]


def _convolve_all(model: Model, name: str, X: np.ndarray, step: int) -> None:
    """Works in place."""
    width, groups = X.shape[1], -(-len(X) // (4 * step))
    normal = _normal_with_margins(X, step, (4 * groups + 2) * step)
    row, number = normal.strides
    tiles = np.ndarray((6, groups, step * width), "float32", normal, 0, (step * row, 4 * step * row, number))
    mixed = (_WORDS @ tiles.reshape(6, -1)).reshape(6, -1, width)
    products = mixed @ _mixed_taps(model, f"{name}.in.W")
    products[1] += param(model, f"{name}.in.b")  # This one goes into each output once.
    Y = dense(model, f"{name}.out", relu((_PRODUCTS @ products.reshape(6, -1)).reshape(-1, width), 0.0)[0])[0]
    X += Y.reshape(4, groups, -1).swapaxes(0, 1).reshape(-1, width)[: len(X)]


def _mixed_taps(model: Model, name: str) -> np.ndarray:
    """Kept until the weights are replaced, or an optimizer moves them in place, as their first row then shows."""
    W, kept = param(model, name), model.attrs["mixed_taps"]
    if name not in kept or kept[name][0] is not W or kept[name][1] != W[0].tobytes():
        kept[name] = W, W[0].tobytes(), (_TAPS @ W.reshape(3, -1)).astype("float32").reshape(6, -1, W.shape[1])
    return kept[name][2]

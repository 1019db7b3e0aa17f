"""A block in which each word reads its likely syntactic governor."""

from typing import Any

import numpy as np
from thinc.api import Linear, Model

from .layers import Backprop, Rows, branch_output, initialize_layers, named, softmax, sum_rows

BLOCK = 16
"""A word looks for its governor in its own block of this many words and in the two beside it."""
GOVERNOR_WEIGHT = 0.15
"""That of the loss on known governors, against the network's own."""
_MASKED = np.float32(-1e4)
_DISTANCES = np.arange(3 * BLOCK)[None, :] - np.arange(BLOCK)[:, None] + BLOCK


def build_attention(name: str, width: int) -> Model:
    """A model from `Rows` to a row for each wanted word."""
    layers = [named(f"{name}.in", Linear(3 * (width // 2), width)), branch_output(f"{name}.out", width, width // 2)]
    return Model(name, _forward, init=_initialize, layers=layers, params={"distance": None})


def _initialize(model: Model, X: object = None, Y: object = None) -> None:
    model.set_param("distance", model.ops.alloc1f(4 * BLOCK))
    initialize_layers(model)


def _forward(model: Model, rows: Rows, is_train: bool) -> tuple[np.ndarray, Backprop]:
    projected, backprop_in = model.layers[0](rows.data, is_train)
    padded, places = rows._replace(data=projected).padded(BLOCK, BLOCK)
    queries, keys, values = padded.reshape(-1, BLOCK, 3, projected.shape[1] // 3).transpose(2, 0, 1, 3)
    mask = np.full((len(padded), 1), _MASKED)
    mask[places] = 0
    # The first and last blocks are empty, and are only looked into.
    queries, scale = queries[1:-1], np.float32(queries.shape[2] ** -0.5)
    keys, values, mask = (_three_blocks(own) for own in (keys, values, mask.reshape(-1, BLOCK, 1)))
    distances = np.asarray(model.get_param("distance"))[_DISTANCES]
    weights = softmax(queries @ keys.swapaxes(1, 2) * scale + distances + mask.swapaxes(1, 2))
    read, wanted = (weights @ values).reshape(-1, queries.shape[2]), places[rows.wanted] - BLOCK
    Y, backprop_out = model.layers[1](read[wanted], is_train)

    def backprop(dY: np.ndarray) -> np.ndarray:
        d_read = sum_rows(len(read), wanted, backprop_out(dY)).reshape(queries.shape)
        d_weights = d_read @ values.swapaxes(1, 2)
        d_logits = (d_weights - (d_weights * weights).sum(axis=2, keepdims=True)) * weights
        if rows.governors is not None:
            d_logits += _governor_gradient(weights, places - BLOCK, rows.governors)
        d_distance: Any = np.bincount(_DISTANCES.ravel(), d_logits.sum(axis=0).ravel(), 4 * BLOCK).astype("float32")
        model.inc_grad("distance", d_distance)
        d_queries = np.pad(d_logits @ keys * scale, [(1, 1), (0, 0), (0, 0)])
        d_keys = _from_three_blocks(d_logits.swapaxes(1, 2) @ queries * scale)
        d_values = _from_three_blocks(weights.swapaxes(1, 2) @ d_read)
        return backprop_in(np.concatenate([d_queries, d_keys, d_values], axis=2).reshape(padded.shape)[places])

    return Y, backprop


def _governor_gradient(weights: np.ndarray, places: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """That of the cross-entropy, for the words whose governor is within reach."""
    columns = places % BLOCK + BLOCK + offsets
    known = (columns >= 0) & (columns < 3 * BLOCK)
    gradient = np.zeros((weights.size // (3 * BLOCK), 3 * BLOCK), dtype="float32")
    gradient[places[known]] = weights.reshape(gradient.shape)[places[known]]
    gradient[places[known], columns[known].astype(int)] -= 1
    return GOVERNOR_WEIGHT * gradient.reshape(weights.shape)


def _three_blocks(blocks: np.ndarray) -> np.ndarray:
    return np.concatenate([blocks[:-2], blocks[1:-1], blocks[2:]], axis=1)


def _from_three_blocks(d_wide: np.ndarray) -> np.ndarray:
    d_blocks = np.zeros((len(d_wide) + 2, BLOCK, d_wide.shape[2]), dtype="float32")
    for side in range(3):
        d_blocks[side : side + len(d_wide)] += d_wide[:, side * BLOCK : (side + 1) * BLOCK]
    return d_blocks

"""A block in which each word reads others near it. In training, one of its heads is taught to find the governor."""

import numpy as np
from numpy.lib.stride_tricks import as_strided
from thinc.api import Linear, Model

from .layers import Backprop, Rows, branch_output, initialize_layers, named, softmax, sum_rows

BLOCK = 16
"""A word looks into its own block of this many words and into the two beside it."""
GOVERNOR_WEIGHT = 0.15
"""That of the loss on known governors, against the network's own."""
MASKED = np.float32(-1e4)
DISTANCES = np.arange(3 * BLOCK)[None, :] - np.arange(BLOCK)[:, None] + BLOCK
"""For each word of a block and each that it looks at, the place of their distance's weight."""


def build_attention(name: str, width: int, heads: int) -> Model:
    """A model from `Rows` to a row for each wanted word."""
    if width // 2 % heads:
        raise ValueError(f"The heads of attention share half of the width, and {heads} cannot share {width // 2}.")
    layers = [named(f"{name}.in", Linear(3 * (width // 2), width)), branch_output(f"{name}.out", width, width // 2)]
    return Model(name, _forward, init=_initialize, layers=layers, params={"distance": None}, attrs={"heads": heads})


def _initialize(model: Model, X: object = None, Y: object = None) -> None:
    """Each further head starts with a stronger liking for the nearest words."""
    slopes = 0.05 * np.arange(1, model.attrs["heads"] + 1) ** 2
    weights = np.outer(-slopes, np.abs(np.arange(4 * BLOCK) - 2 * BLOCK))
    model.set_param("distance", model.ops.asarray1f(weights.ravel().tolist()))
    initialize_layers(model)


def _forward(model: Model, rows: Rows, is_train: bool) -> tuple[np.ndarray, Backprop]:
    heads, (projected, backprop_in) = model.attrs["heads"], model.layers[0](rows.data, is_train)
    padded, places = rows._replace(data=projected).padded(BLOCK, BLOCK)
    size = projected.shape[1] // 3 // heads
    mask = np.full((len(padded), 1, 1), MASKED)
    mask[places] = 0
    # Each is by block, head and word. The first and last blocks are empty, and are only looked into.
    queries, keys, values = padded.reshape(-1, 3, heads, size).swapaxes(0, 1)
    queries = queries[BLOCK:-BLOCK].reshape(-1, BLOCK, heads, size).swapaxes(1, 2) * np.float32(size**-0.5)
    keys, values = _three_blocks(keys), _three_blocks(values)
    # The words that are looked at go down the columns, since NumPy sums rows faster than it does within a row.
    logits = keys @ np.ascontiguousarray(queries.swapaxes(2, 3))
    logits += np.asarray(model.get_param("distance")).reshape(heads, -1).take(DISTANCES.T, axis=1)
    logits += _three_blocks(mask)
    weights = softmax(logits, axis=2).swapaxes(2, 3)
    read, wanted = (weights @ values).swapaxes(1, 2).reshape(-1, heads * size), places[rows.wanted] - BLOCK
    Y, backprop_out = model.layers[1](read.take(wanted, axis=0), is_train)

    def backprop(dY: np.ndarray) -> np.ndarray:
        d_read = sum_rows(len(read), wanted, backprop_out(dY)).reshape(-1, BLOCK, heads, size).swapaxes(1, 2)
        d_weights = d_read @ values.swapaxes(2, 3)
        d_logits = (d_weights - (d_weights * weights).sum(axis=3, keepdims=True)) * weights
        if rows.governors is not None:
            d_logits[:, 0] += _governor_gradient(weights[:, 0], places - BLOCK, rows.governors)
        by_head = [np.bincount(DISTANCES.ravel(), own.ravel(), 4 * BLOCK) for own in d_logits.sum(axis=0)]
        model.inc_grad("distance", model.ops.asarray1f(np.concatenate(by_head).tolist()))
        d_queries = np.pad(d_logits @ keys * np.float32(size**-0.5), [(1, 1), (0, 0), (0, 0), (0, 0)])
        d_keys = _from_three_blocks(d_logits.swapaxes(2, 3) @ queries)
        d_values = _from_three_blocks(weights.swapaxes(2, 3) @ d_read)
        d_padded = np.concatenate([d_queries, d_keys, d_values], axis=1).swapaxes(1, 2).reshape(padded.shape)
        return backprop_in(d_padded[places])

    return Y, backprop


def _governor_gradient(weights: np.ndarray, places: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """That of the cross-entropy, for the words whose governor is within reach."""
    columns = places % BLOCK + BLOCK + offsets
    known = (columns >= 0) & (columns < 3 * BLOCK)
    gradient = np.zeros((weights.size // (3 * BLOCK), 3 * BLOCK), dtype="float32")
    gradient[places[known]] = weights.reshape(gradient.shape)[places[known]]
    gradient[places[known], columns[known].astype(int)] -= 1
    return GOVERNOR_WEIGHT * gradient.reshape(weights.shape)


def _three_blocks(words: np.ndarray) -> np.ndarray:
    """From rows by word and head, a view by block, head and the words that the block looks at."""
    (count, heads, size), (by_word, by_head, inner) = words.shape, words.strides
    shape = count // BLOCK - 2, heads, 3 * BLOCK, size
    return as_strided(words, shape, (BLOCK * by_word, by_head, by_word, inner), writeable=False)


def _from_three_blocks(d_wide: np.ndarray) -> np.ndarray:
    d_blocks = np.zeros((len(d_wide) + 2, d_wide.shape[1], BLOCK, d_wide.shape[3]), dtype="float32")
    for side in range(3):
        d_blocks[side : side + len(d_wide)] += d_wide[:, :, side * BLOCK : (side + 1) * BLOCK]
    return d_blocks

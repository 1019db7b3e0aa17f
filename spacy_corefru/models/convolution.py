"""The small encoder: word embeddings, then dilated convolutions with one layer of attention among them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from thinc.api import Dropout, Model, Relu, chain

from .attention import BLOCK, build_attention
from .defaults import ENCODERS
from .embedding import build_embedding
from .layers import Backprop, Rows, branch_output, initialize_layers, named, scale_rows, sum_rows
from .network import Passage, load_network
from .weights import bundled_arrays

ATTENTION = 0
"""Among the `dilations`, this stands for the attention layer."""
WINDOW = 64 * BLOCK
MARGIN = 4 * BLOCK
"""No word sees further than this, so a long text can be read in windows."""


class _Window(NamedTuple):
    """Some words of a passage that are read as one text."""

    passage: Passage
    words: np.ndarray
    wanted: np.ndarray
    """The places among `words` of those to give a vector for."""


def build_convolution_encoder(width: int, dilations: Sequence[int], context: int) -> Model:
    """Words further than `context` from all the wanted ones are left out, as if the text did not have them."""
    blocks = [
        build_attention(f"layer{i}", width) if dilation == ATTENTION else _convolution(f"layer{i}", width, dilation)
        for i, dilation in enumerate(dilations)
    ]
    layers, attrs = [build_embedding(width), *blocks], {"context": context}
    return Model("encoder", _forward, init=initialize_layers, dims={"nO": width}, layers=layers, attrs=attrs)


def words_around(words: np.ndarray, distance: int, length: int) -> np.ndarray:
    """The words of a text of this length that are within a distance of the given ones. Both are in order."""
    if not len(words):
        return words
    rows = np.arange(max(words[0] - distance, 0), min(words[-1] + distance + 1, length))
    return rows[words.searchsorted(rows - distance) < words.searchsorted(rows + distance, "right")]


def _windows(passage: Passage, context: int) -> Iterator[_Window]:
    words = words_around(passage.wanted, context, len(passage.text))
    places = words.searchsorted(passage.wanted)
    for start in range(0, len(words), WINDOW):
        low, (first, end) = max(start - MARGIN, 0), places.searchsorted((start, start + WINDOW))
        if first < end:
            yield _Window(passage, words[low : start + WINDOW + MARGIN], places[first:end] - low)


def _forward(model: Model, passages: Sequence[Passage], is_train: bool) -> tuple[np.ndarray, Callable]:
    windows = [window for passage in passages for window in _windows(passage, model.attrs["context"])]
    if is_train and windows:
        return _encode(model, windows, is_train)
    # One at a time, so that memory does not grow with the text, and no result depends on its batch.
    states = [_encode(model, [window], is_train)[0] for window in windows]
    return np.concatenate([np.empty((0, model.get_dim("nO")), dtype="float32"), *states]), lambda gradient: None


def _encode(model: Model, windows: Sequence[_Window], is_train: bool) -> tuple[np.ndarray, Callable]:
    embed, *blocks = model.layers
    X, backprop_embed = embed([(window.passage.text, window.words) for window in windows], is_train)
    lengths = [len(window.words) for window in windows]
    starts = np.cumsum([0, *lengths[:-1]])
    wanted = np.concatenate([window.wanted + start for window, start in zip(windows, starts, strict=True)])
    governors = np.concatenate(list(map(_governor_offsets, windows))) if is_train else None
    backprops = []
    for block in blocks:
        # No later layer reads what the last one gives, so it is run for the wanted words alone.
        rows = wanted if block is blocks[-1] else slice(None)
        scaled, backprop_scale = scale_rows(X)
        if not is_train and "dilation" in block.attrs and (block is not blocks[-1] or len(wanted) == len(X)):
            X += _convolve(block, scaled)
            continue
        change, backprop_block = block(Rows(scaled, lengths, rows, governors), is_train)
        change += X[rows]
        X = change
        if is_train:
            backprops.append((rows, backprop_block, backprop_scale))
    states, backprop_states = scale_rows(X)

    def backprop(d_states: np.ndarray) -> None:
        dX = backprop_states(d_states)
        for rows, backprop_block, backprop_scale in reversed(backprops):
            d_before = backprop_scale(backprop_block(dX))
            d_before[rows] += dX
            dX = d_before
        backprop_embed(dX)

    return states, backprop


def _governor_offsets(window: _Window) -> np.ndarray:
    """How far ahead each word's governor is; NaN if it is unknown or outside the window."""
    if window.passage.governors is None:
        return np.full(len(window.words), np.nan)
    governors = window.passage.governors[window.words]
    offsets = window.words.searchsorted(governors) - np.arange(len(governors))
    return np.where(np.isin(governors, window.words), offsets, np.nan)


def _convolution(name: str, width: int, dilation: int) -> Model:
    """Each word is read with the two that are `dilation` away."""
    neighbours: Model = Model("neighbours", _with_neighbours, attrs={"dilation": dilation})
    hidden = named(f"{name}.in", Relu(width, 3 * width))
    block = named(name, chain(neighbours, hidden, Dropout(0.0), branch_output(f"{name}.out", width, width)))
    block.attrs["dilation"] = dilation
    return block


def _convolve(block: Model, X: np.ndarray) -> np.ndarray:
    """What a convolution gives for all the rows of one window, with no copy of each row's neighbours."""
    (_, hidden, _, output), dilation, width = block.layers, block.attrs["dilation"], X.shape[1]
    W = np.asarray(hidden.get_param("W"))
    Y = X @ W[:, width:-width].T
    Y[dilation:] += X[:-dilation] @ W[:, :width].T
    Y[:-dilation] += X[dilation:] @ W[:, -width:].T
    Y += hidden.get_param("b")
    return output.predict(block.ops.relu(Y, inplace=True))


def _with_neighbours(model: Model, rows: Rows, is_train: bool) -> tuple[np.ndarray, Backprop]:
    dilation = model.attrs["dilation"]
    padded, places = rows.padded(dilation)
    sides = places[rows.wanted, None] + (-dilation, 0, dilation)

    def backprop(dY: np.ndarray) -> np.ndarray:
        return sum_rows(len(padded), sides.ravel(), dY.reshape(sides.size, -1))[places]

    return padded.take(sides, axis=0).reshape(len(sides), -1), backprop


def bundled_network(name: str, build: Callable[[Model], Model]) -> Model:
    """The network that `build` makes of an encoder, as it ships under this name."""
    network = build(build_convolution_encoder(**ENCODERS[name]))
    return load_network(network, bundled_arrays(name), f"the bundled {name}")

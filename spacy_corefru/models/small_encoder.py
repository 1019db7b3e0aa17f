"""The small encoder: word embeddings, then dilated convolutions with layers of attention among them."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from thinc.api import Model

from ..text.text import Text
from .attention import BLOCK, build_attention
from .convolution import build_convolution, build_light_convolution
from .defaults import ENCODERS
from .embedding import build_embedding
from .layers import Rows, initialize_layers, scale_rows
from .network import Passage, load_network
from .vectors import VECTORS
from .weights import BUNDLED, bundled_arrays

ATTENTION = 0
"""Among the `dilations`, this stands for a layer of attention."""
WINDOW = 128 * BLOCK
MARGIN = 6 * BLOCK
"""No word sees further than this, so a long text can be read in windows."""


class _Window(NamedTuple):
    """Some words of a passage that are read as one text."""

    passage: Passage
    words: np.ndarray
    wanted: np.ndarray
    """The places among `words` of those to give a vector for."""


_WHOLE_TEXTS: "WeakKeyDictionary[Text, dict[bytes, np.ndarray]]" = WeakKeyDictionary()


def build_convolution_encoder(
    width: int, dilations: Sequence[int], context: int | None, light: bool = False, heads: int = 1
) -> Model:
    """Words further than `context` from all the wanted ones are left out, as if the text did not have them.

    With no `context` it reads a text whole, and once for all the encoders that were loaded with the same weights.
    """
    convolution = build_light_convolution if light else build_convolution
    blocks = [
        build_attention(f"layer{i}", width, heads) if step == ATTENTION else convolution(f"layer{i}", width, step)
        for i, step in enumerate(dilations)
    ]
    attrs = {"context": context, "shape": repr((list(dilations), heads)), "digest": None}
    layers = [build_embedding(width), *blocks]
    return Model("encoder", _forward, init=initialize_layers, dims={"nO": width}, layers=layers, attrs=attrs)


def words_around(words: np.ndarray, distance: int, length: int) -> np.ndarray:
    """The words of a text of this length that are within a distance of the given ones. Both are in order."""
    if not len(words):
        return words
    rows = np.arange(max(words[0] - distance, 0), min(words[-1] + distance + 1, length))
    return rows[words.searchsorted(rows - distance) < words.searchsorted(rows + distance, "right")]


def _windows(passage: Passage, context: int | None) -> Iterator[_Window]:
    length = len(passage.text)
    words = np.arange(length) if context is None else words_around(passage.wanted, context, length)
    places = words.searchsorted(passage.wanted)
    for start in range(0, len(words), WINDOW):
        low, (first, end) = max(start - MARGIN, 0), places.searchsorted((start, start + WINDOW))
        if first < end:
            yield _Window(passage, words[low : start + WINDOW + MARGIN], places[first:end] - low)


def _forward(model: Model, passages: Sequence[Passage], is_train: bool) -> tuple[np.ndarray, Callable]:
    if is_train:
        model.attrs["digest"] = None  # Its weights are about to change.
        if windows := [window for passage in passages for window in _windows(passage, model.attrs["context"])]:
            return _encode(model, windows, is_train)
    is_shared = model.attrs["context"] is None and model.attrs["digest"]
    states = [_whole(model, own.text).take(own.wanted, axis=0) if is_shared else _read(model, own) for own in passages]
    return _joined(model, states), lambda gradient: None


def _whole(model: Model, text: Text) -> np.ndarray:
    kept, digest = _WHOLE_TEXTS.setdefault(text, {}), model.attrs["digest"]
    if digest not in kept:
        kept[digest] = _read(model, Passage(text, np.arange(len(text))))
    return kept[digest]


def _read(model: Model, passage: Passage) -> np.ndarray:
    """A window at a time, so that no result depends on its batch."""
    return _joined(model, [_encode(model, [own], False)[0] for own in _windows(passage, model.attrs["context"])])


def _joined(model: Model, states: list[np.ndarray]) -> np.ndarray:
    nothing = np.empty((0, model.get_dim("nO")), dtype="float32")
    return states[0] if len(states) == 1 else np.concatenate([nothing, *states])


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
        change, backprop_block = block(Rows(scaled, lengths, rows, governors), is_train)
        change += X[rows]
        X, governors = change, None if "heads" in block.attrs else governors  # Only the first attention is taught.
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


def bundled_network(name: str, build: Callable[[Model], Model], folder: Path = BUNDLED) -> Model:
    """The network that `build` makes of an encoder, as it ships under this name."""
    network = build(build_convolution_encoder(**ENCODERS[Path(name).name]))
    vectors = () if folder == BUNDLED else (VECTORS,)
    return load_network(network, bundled_arrays(name, *vectors, folder=folder), f"the bundled {name}")

"""The first layer of the small encoder: a word's letters, its static vector and what the dictionary says of it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from thinc.api import Dropout, Embed, Linear, Model

from ..russian.morphology import CODES, TRAITS
from ..text.text import Text
from . import vectors
from .layers import initialize_layers, named

HASH_ROWS, HASH_WIDTH = 8192, 48
_HASHED = [CODES.index(name) for name in ("form", "suffix3", "suffix2", "prefix")]
_HAS_VECTOR, _TRAIT_COUNT = len(TRAITS), len(TRAITS) + 11
SCALES = np.repeat(np.array([1, 1 / vectors.SCALE, 2 / 255], "float32"), [HASH_WIDTH, vectors.WIDTH, _TRAIT_COUNT])
"""What each input of the dense layer is multiplied by."""


class Inputs(NamedTuple):
    """Each has a row for each word."""

    hashes: np.ndarray
    vector_rows: np.ndarray
    traits: np.ndarray


_KEPT: "WeakKeyDictionary[Text, tuple[int, Inputs]]" = WeakKeyDictionary()


def build_embedding(width: int) -> Model:
    """A model from texts, each with some of its words, to a row for each of those words."""
    hashes = named("hashes", Embed(HASH_WIDTH, HASH_ROWS))
    mix = named("embed", Linear(width, HASH_WIDTH + vectors.WIDTH + _TRAIT_COUNT))
    layers, attrs = [hashes, Dropout(0.0), mix], {"vectors": None, "dropout_rate": 0.0}
    return Model("embedding", _forward, init=initialize_layers, layers=layers, attrs=attrs)


def _forward(model: Model, words: Sequence[tuple[Text, np.ndarray]], is_train: bool) -> tuple[np.ndarray, Callable]:
    hashes, dropout, mix = model.layers
    table = model.attrs["vectors"]
    chosen = ([column.take(rows, axis=0) for column in inputs_of(text, table)] for text, rows in words)
    inputs = Inputs(*map(np.concatenate, zip(*chosen, strict=True)))
    if is_train:
        forget_words(inputs, model.attrs["dropout_rate"])
    hashed, backprop_hashes = hashes(inputs.hashes.T.ravel(), is_train)
    parts = np.empty((len(inputs.traits), mix.get_dim("nI")), dtype="float32")
    parts[:, :HASH_WIDTH] = hashed.reshape(len(_HASHED), -1, HASH_WIDTH).sum(axis=0)
    parts[:, HASH_WIDTH:-_TRAIT_COUNT] = table.rows.take(inputs.vector_rows, axis=0)
    parts[:, -_TRAIT_COUNT:] = inputs.traits
    parts *= SCALES
    parts[:, :-_TRAIT_COUNT], backprop_dropout = dropout(parts[:, :-_TRAIT_COUNT], is_train)
    X, backprop_mix = mix(parts, is_train)

    def backprop(dX: np.ndarray) -> None:
        d_identity = backprop_dropout(backprop_mix(dX)[:, :-_TRAIT_COUNT])
        backprop_hashes(np.tile(d_identity[:, :HASH_WIDTH], (len(_HASHED), 1)))

    return X, backprop


def inputs_of(text: Text, table: vectors.Vectors) -> Inputs:
    """The networks of a pipeline read a text in turn, so its inputs are kept for as long as it is."""
    if text not in _KEPT or _KEPT[text][0] != table.checksum:
        rows = table.find(text.codes)
        traits = np.concatenate([text.traits, np.array([rows > 0, *_flags(text)], dtype="uint8").T * 255], axis=1)
        _KEPT[text] = table.checksum, Inputs((text.codes[:, _HASHED] % HASH_ROWS).astype("int32"), rows, traits)
    return _KEPT[text][1]


def _flags(text: Text) -> list[np.ndarray]:
    """What the rest of the text says of each word."""
    title = text.has("title")
    previous, elsewhere = text.previous, text.elsewhere
    after_mark = previous(text.is_any('"', "-", ":", "("))
    mid_sentence = ~(text.sentence_start | after_mark)
    first_name = text.has("Name", 0.3) & text.has("known") & title
    return [
        text.glued,
        text.new_line,
        text.sentence_start,
        text.quotation > 0,
        np.full(len(text), not text.has_capitals),
        # «Мороз» may be a name if the text also has «Виктору Морозу», and hardly if it has «мороза».
        elsewhere(title & mid_sentence),
        elsewhere(text.has("lower")),
        elsewhere(title & previous(first_name | (text.has("letter") & text.has("dotted") & title))),
        elsewhere(title & previous(text.is_any('"')) & text.glued),
        elsewhere(title & previous(text.is_any("в", "во", "из"))),
    ]


def forget_words(inputs: Inputs, rate: float) -> None:
    """Hide the identity of some words, capitalised ones above all: most names in new text are unseen."""
    title = inputs.traits[:, TRAITS["title"]] > 0
    hidden = np.random.random(len(title)) < np.where(title, 2 * rate, rate / 4)
    inputs.hashes[hidden, 0] = np.random.randint(HASH_ROWS, size=hidden.sum())
    inputs.vector_rows[hidden] = 0
    inputs.traits[hidden, _HAS_VECTOR] = 0
    # With its ending hidden too, a word's case must be read from its context, as that of «Иванова» must.
    blank = hidden & (np.random.random(len(title)) < 0.5)
    inputs.hashes[blank, 1:3] = 0
    inputs.traits[blank, TRAITS["nomn"] : TRAITS["known"]] = 0

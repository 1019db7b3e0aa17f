"""The encoder that all the networks share in shape: word embeddings, then dilated convolutions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from thinc.api import Model

from . import vectors
from .inputs import HASH_ROWS, TRAIT_COUNT, Inputs
from .layers import (
    Shapes,
    add_gradient,
    attention,
    attention_shapes,
    convolution,
    dense,
    dense_shapes,
    dropout_mask,
    normalise,
    param,
    scatter,
)

HASH_WIDTH = 48
GOVERNOR = 0
"""In a list of `steps`, this stands for the attention layer; other numbers are dilations."""

# Side targets, named as in Universal Dependencies. The first value of each stands for all others.
SYNTAX: dict[str, tuple[str, ...]] = {
    "Case": ("", "Nom", "Gen", "Dat", "Acc", "Ins", "Loc"),
    "Gender": ("", "Masc", "Fem", "Neut"),
    "Number": ("", "Sing", "Plur"),
    "Animacy": ("", "Anim", "Inan"),
    "pos": ("", "NOUN", "PROPN", "PRON", "DET", "ADJ", "VERB", "AUX", "NUM", "ADV", "ADP", "CCONJ", "SCONJ"),
    "dep": (
        *("", "ROOT", "nsubj", "nsubj:pass", "obj", "iobj", "obl", "obl:agent", "nmod", "appos", "conj"),
        *("flat:name", "flat:foreign", "amod", "det", "acl", "acl:relcl", "advcl", "ccomp", "xcomp"),
        *("parataxis", "nummod", "nummod:gov"),
    ),
    "entity": ("", "PER", "ORG", "LOC"),
}
_BOUNDS = np.cumsum([0, *map(len, SYNTAX.values())]).tolist()
SYNTAX_COLUMNS = {name: slice(_BOUNDS[i], _BOUNDS[i + 1]) for i, name in enumerate(SYNTAX)}


@dataclass
class Encoding:
    states: np.ndarray
    governors: np.ndarray | None
    """The attention weights, if the encoder has that layer."""


def encoder_shapes(width: int, steps: Sequence[int]) -> Shapes:
    shapes: Shapes = {"hashes": (HASH_ROWS, HASH_WIDTH)}
    shapes |= dense_shapes("embed", HASH_WIDTH + vectors.WIDTH + TRAIT_COUNT, width)
    for i, step in enumerate(steps):
        if step == GOVERNOR:
            shapes |= attention_shapes(f"layer{i}", width)
        else:
            shapes |= dense_shapes(f"layer{i}.in", 3 * width, width)
            shapes |= dense_shapes(f"layer{i}.out", width, width)
    return shapes | dense_shapes("syntax", width, _BOUNDS[-1])


def encode(model: Model, inputs: Inputs, is_train: bool) -> tuple[Encoding, Callable[[Encoding], None]]:
    dropout = model.attrs["dropout_rate"] if is_train else 0.0
    X, back_embed = embed(model, inputs, dropout)
    governors = None
    backprops: list[Callable] = []
    backprop: Callable
    for i, step in enumerate(model.attrs["steps"]):
        if step == GOVERNOR:
            X, governors, backprop = attention(model, f"layer{i}", X, inputs.padding)
        else:
            X, backprop = convolution(model, f"layer{i}", X, step, inputs.padding, dropout)
        if is_train:
            backprops.append(backprop)
    states, back_normal = normalise(X)

    def backward(gradient: Encoding) -> None:
        dX = back_normal(gradient.states)
        for step, backprop in reversed(list(zip(model.attrs["steps"], backprops, strict=True))):
            dX = backprop(dX, gradient.governors) if step == GOVERNOR else backprop(dX)
        back_embed(dX)

    return Encoding(states, governors), backward


def embed(model: Model, inputs: Inputs, dropout: float) -> tuple[np.ndarray, Callable[[np.ndarray], None]]:
    table = param(model, "hashes")
    parts = np.empty((len(inputs), HASH_WIDTH + vectors.WIDTH + TRAIT_COUNT), dtype="float32")
    parts[:, :HASH_WIDTH] = table.take(inputs.hashes.T, axis=0).sum(axis=0)
    static = model.attrs["vectors"].rows.take(inputs.vector_rows, axis=0)
    np.multiply(static, np.float32(1 / vectors.SCALE), out=parts[:, HASH_WIDTH:-TRAIT_COUNT])
    np.multiply(inputs.traits, np.float32(2 / 255), out=parts[:, -TRAIT_COUNT:])
    keep = dropout_mask((len(parts), HASH_WIDTH + vectors.WIDTH), dropout) if dropout else None
    if keep is not None:
        parts[:, :-TRAIT_COUNT] *= keep
    X, back_dense = dense(model, "embed", parts)
    X[inputs.padding] = 0

    def backprop(dX: np.ndarray) -> None:
        dX[inputs.padding] = 0
        d_hashed = back_dense(dX)[:, :HASH_WIDTH]
        if keep is not None:
            d_hashed = d_hashed * keep[:, :HASH_WIDTH]
        repeated = np.repeat(d_hashed, inputs.hashes.shape[1], axis=0)
        add_gradient(model, "hashes", scatter(HASH_ROWS, inputs.hashes.ravel(), repeated))

    return X, backprop

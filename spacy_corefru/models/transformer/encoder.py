"""The transformer in a network's slot for an encoder."""

from collections.abc import Callable, Sequence

import numpy as np
from thinc.api import Model

from ..network import Passage
from .shared import WIDTH


def build_transformer_encoder() -> Model:
    """Its `transformer` comes with the network's weights, and the networks that have the same one share it."""
    return Model("encoder", _forward, dims={"nO": WIDTH}, attrs={"transformer": None})


def _forward(model: Model, passages: Sequence[Passage], is_train: bool) -> tuple[np.ndarray, Callable]:
    transformer = model.attrs["transformer"]
    states = transformer.states([passage.text for passage in passages])
    rows = [own[passage.wanted] for own, passage in zip(states, passages, strict=True)]

    def backprop(gradient: np.ndarray) -> None:
        for passage, own in zip(passages, np.split(gradient, np.cumsum(list(map(len, rows)))), strict=False):
            transformer.learn(passage.text, passage.wanted, own)

    return np.concatenate([np.empty((0, WIDTH), dtype="float32"), *rows], dtype="float32"), backprop

"""The antecedent ranker: a probability for each candidate of each anaphor."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from thinc.api import Model

from .encoder import encode, encoder_shapes
from .layers import Backprop, dense, dense_shapes, new_model, relu, scatter


@dataclass
class Pairs:
    """Rows of (anaphor, candidate), those of one anaphor together. Words are given by their index."""

    anaphor: np.ndarray
    first: np.ndarray
    last: np.ndarray
    """The candidate's first and last head: they differ in «X и Y». The anaphor itself means "none"."""
    entity: np.ndarray
    """Numbered from 0, and equal for the candidates of one anaphor that seem to be one thing."""
    features: np.ndarray

    @cached_property
    def starts(self) -> np.ndarray:
        """The first row of each anaphor."""
        opens = np.ones(len(self.anaphor), dtype=bool)
        opens[1:] = self.anaphor[1:] != self.anaphor[:-1]
        return opens.nonzero()[0]

    def renumbered(self) -> tuple[np.ndarray, "Pairs"]:
        """The words that the pairs have, and the pairs with each word given by its place among them."""
        words, places = np.unique(np.concatenate([self.anaphor, self.first, self.last]), return_inverse=True)
        anaphor, first, last = places.reshape(3, -1)
        return words, Pairs(anaphor, first, last, self.entity, self.features)

    def select(self, rows: np.ndarray) -> "Pairs":
        entity = np.unique(self.entity[rows], return_inverse=True)[1]
        return Pairs(self.anaphor[rows], self.first[rows], self.last[rows], entity, self.features[rows])


def build_ranker(width: int, steps: Sequence[int], rankers: Mapping[str, tuple[int, int]]) -> Model:
    """An encoder with rankers on it. Each has a prefix for its parameters, a width and a count of features."""
    shapes = encoder_shapes(width, steps)
    for prefix, (hidden, features) in rankers.items():
        layers = {
            "anaphor": (width, 2 * hidden),
            "candidate": (width, 2 * hidden),
            "pair": (hidden + features, hidden),
            "own": (hidden, hidden),
            "entity.out": (hidden, hidden),
            "score": (hidden, 1),
        }
        for name, sizes in layers.items():
            shapes |= dense_shapes(prefix + name, *sizes)
    return new_model("antecedent_ranker", encode, shapes, steps=list(steps))


def rank(
    model: Model, states: np.ndarray, pairs: Pairs, prefix: str = "", dropout: float = 0.0
) -> tuple[np.ndarray, Backprop]:
    """Each pair's probability among those of its anaphor. The backprop takes the gradient of the logits."""
    hidden = model.attrs["shapes"][f"{prefix}own.b"][0]
    anaphor, back_anaphor = _project(model, f"{prefix}anaphor", states, pairs.anaphor, pairs.anaphor)
    candidate, back_candidate = _project(model, f"{prefix}candidate", states, pairs.first, pairs.last)
    joint = np.concatenate([anaphor[:, hidden:] * candidate[:, hidden:], pairs.features], axis=1)
    pair, back_pair = dense(model, f"{prefix}pair", joint)
    pair += anaphor[:, :hidden]
    pair += candidate[:, :hidden]
    pair, back_first_relu = relu(pair, dropout)
    # A thing mentioned often and prominently is likelier, so each candidate also sees its other mentions.
    sizes = np.bincount(pairs.entity).astype("float32")[:, None] ** np.float32(-0.5)
    entity, back_entity = dense(model, f"{prefix}entity.out", scatter(len(sizes), pairs.entity, pair) * sizes)
    own, back_own = dense(model, f"{prefix}own", pair)
    own += entity[pairs.entity]
    own, back_second_relu = relu(own, dropout)
    logits, back_score = dense(model, f"{prefix}score", own)

    def backprop(d_logits: np.ndarray) -> np.ndarray:
        d_own = back_second_relu(back_score(d_logits[:, None]))
        d_pooled = back_entity(scatter(len(sizes), pairs.entity, d_own)) * sizes
        d_pair = back_first_relu(back_own(d_own) + d_pooled[pairs.entity])
        d_product = back_pair(d_pair)[:, :hidden]
        d_states = back_anaphor(np.concatenate([d_pair, d_product * candidate[:, hidden:]], axis=1))
        return d_states + back_candidate(np.concatenate([d_pair, d_product * anaphor[:, hidden:]], axis=1))

    starts = pairs.starts
    exponents = np.exp(np.maximum(logits[:, 0] - spread(np.maximum, logits[:, 0], starts), -40))
    return exponents / spread(np.add, exponents, starts), backprop


def spread(reduction: np.ufunc, values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Reduce the values of each anaphor, and give the result to each of its rows."""
    return reduction.reduceat(values, starts).repeat(np.concatenate([starts[1:], [len(values)]]) - starts)


def _project(
    model: Model, name: str, states: np.ndarray, first: np.ndarray, last: np.ndarray
) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
    """A dense layer over the mean of two words' states, computed once for each distinct pair of words."""
    distinct, rows = np.unique(first.astype("int64") * len(states) + last, return_inverse=True)
    first, last = np.divmod(distinct, len(states))
    projected, back_dense = dense(model, name, (states[first] + states[last]) * np.float32(0.5))

    def backprop(d_rows: np.ndarray) -> np.ndarray:
        d_means = back_dense(scatter(len(distinct), rows, d_rows)) * np.float32(0.5)
        return scatter(len(states), np.concatenate([first, last]), np.concatenate([d_means, d_means]))

    return projected[rows], backprop

"""A head that ranks the candidates of each anaphor."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from thinc.api import Dropout, Linear, Model

from .layers import Backprop, initialize_layers, named, sum_rows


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
        words = np.unique(np.concatenate([self.anaphor, self.first, self.last]))
        return words, self.among(words)

    def among(self, words: np.ndarray) -> "Pairs":
        """The pairs with each word given by its place among these, which are in order."""
        anaphor, first, last = (words.searchsorted(own) for own in (self.anaphor, self.first, self.last))
        return Pairs(anaphor, first, last, self.entity, self.features)

    def select(self, rows: np.ndarray) -> "Pairs":
        """Some of the pairs."""
        entity = np.unique(self.entity[rows], return_inverse=True)[1]
        return Pairs(self.anaphor[rows], self.first[rows], self.last[rows], entity, self.features[rows])

    def softmax(self, logits: np.ndarray) -> np.ndarray:
        """Each pair's probability among those of its anaphor."""
        exponents = np.exp(np.maximum(logits - spread(np.maximum, logits, self.starts), -40))
        return exponents / spread(np.add, exponents, self.starts)


def ranker_head(name: str, width: int, hidden: int, features: int) -> Model:
    """A model from an encoder's states of this width and `Pairs` with this many features, to a logit for each pair."""
    sizes = {
        "anaphor": (2 * hidden, width),
        "candidate": (2 * hidden, width),
        "pair": (hidden, hidden + features),
        "own": (hidden, hidden),
        "entity.out": (hidden, hidden),
        "score": (1, hidden),
    }
    layers = {key: named(key, Linear(*size)) for key, size in sizes.items()}
    layers["pair"].attrs["reads_features"] = True
    return Model(
        name, _forward, init=initialize_layers, layers=[*layers.values(), Dropout(0.0)], attrs={"is_ranker": True}
    )


def _forward(model: Model, inputs: tuple[np.ndarray, Pairs], is_train: bool) -> tuple[np.ndarray, Backprop]:
    if not is_train:
        return _predict(model, *inputs), lambda gradient: gradient
    anaphor_layer, candidate_layer, pair_layer, own_layer, entity_layer, score_layer, dropout = model.layers
    (states, pairs), hidden = inputs, own_layer.get_dim("nO")
    # One half of each projection is added to the pair, and the other halves are multiplied.
    (anaphor_term, anaphor), back_anaphor = _project(anaphor_layer, states, pairs.anaphor, pairs.anaphor, is_train)
    (candidate_term, candidate), back_candidate = _project(candidate_layer, states, pairs.first, pairs.last, is_train)
    pair, back_pair = pair_layer(np.concatenate([anaphor * candidate, pairs.features], axis=1), is_train)
    pair += anaphor_term
    pair += candidate_term
    pair, back_first_dropout = dropout(model.ops.relu(pair, inplace=True), is_train)
    # A thing mentioned often and prominently is likelier, so each candidate also sees its other mentions.
    sizes = np.bincount(pairs.entity).astype("float32")[:, None] ** np.float32(-0.5)
    entity, back_entity = entity_layer(sum_rows(len(sizes), pairs.entity, pair) * sizes, is_train)
    own, back_own = own_layer(pair, is_train)
    own += entity.take(pairs.entity, axis=0)
    own, back_second_dropout = dropout(model.ops.relu(own, inplace=True), is_train)
    logits, back_score = score_layer(own, is_train)

    def backprop(d_logits: np.ndarray) -> np.ndarray:
        d_own = back_second_dropout(back_score(d_logits[:, None])) * (own > 0)
        d_pooled = back_entity(sum_rows(len(sizes), pairs.entity, d_own)) * sizes
        d_pair = back_first_dropout(back_own(d_own) + d_pooled[pairs.entity]) * (pair > 0)
        d_product = back_pair(d_pair)[:, :hidden]
        d_states = back_anaphor(np.concatenate([d_pair, d_product * candidate], axis=1))
        return d_states + back_candidate(np.concatenate([d_pair, d_product * anaphor], axis=1))

    return logits[:, 0], backprop


def _predict(model: Model, states: np.ndarray, pairs: Pairs) -> np.ndarray:
    """The same logits with fewer passes over the pairs, since nothing need be kept for a gradient."""
    (anaphor_w, anaphor_b), (candidate_w, candidate_b), (pair_w, pair_b), own, entity, score = (
        (np.asarray(layer.get_param("W")), np.asarray(layer.get_param("b"))) for layer in model.layers[:-1]
    )
    hidden, counts = len(pair_b), np.diff(pairs.starts, append=len(pairs.anaphor))
    anaphors = states.take(pairs.anaphor[pairs.starts], axis=0) @ anaphor_w.T + anaphor_b
    means, rows, _, _ = _distinct_means(states, pairs.first, pairs.last)
    candidates = means @ candidate_w.T + candidate_b
    product = candidates[:, hidden:].take(rows, axis=0)
    product *= anaphors[:, hidden:].repeat(counts, axis=0)
    pair = product @ pair_w[:, :hidden].T
    pair += pairs.features @ pair_w[:, hidden:].T
    pair += (anaphors[:, :hidden] + pair_b).repeat(counts, axis=0)
    pair += candidates[:, :hidden].take(rows, axis=0)
    model.ops.relu(pair, inplace=True)
    sizes = np.bincount(pairs.entity)
    if len(sizes) == len(pair):  # Each candidate is its entity's only mention.
        last = pair @ (own[0] + entity[0]).T
        last += own[1] + entity[1]
    else:
        pooled = sum_rows(len(sizes), pairs.entity, pair) @ entity[0].T
        pooled *= sizes.astype("float32")[:, None] ** np.float32(-0.5)
        pooled += own[1] + entity[1]
        last = pair @ own[0].T
        last += pooled.take(pairs.entity, axis=0)
    return model.ops.relu(last, inplace=True) @ score[0][0] + score[1]


def own_chances(logits: np.ndarray) -> np.ndarray:
    """The probability of each pair by itself, where any number may be right. Few are, so a logit of 0 gives 1%."""
    return 1 / (1 + 99 * np.exp(-logits.clip(-30, 18)))


def spread(reduction: np.ufunc, values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Reduce the values of each anaphor, and give the result to each of its rows."""
    return reduction.reduceat(values, starts).repeat(np.concatenate([starts[1:], [len(values)]]) - starts)


def _distinct_means(states: np.ndarray, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, ...]:
    """The mean state of each distinct pair of words; the row of each pair among those; and their two words."""
    if np.array_equal(first, last):  # With no groups, counting finds the distinct words faster than sorting does.
        is_used = np.bincount(first) > 0
        words = np.flatnonzero(is_used)
        return states.take(words, axis=0), (is_used.cumsum() - 1).take(first), words, words
    distinct, rows = np.unique(first.astype("int64") * len(states) + last, return_inverse=True)
    first, last = np.divmod(distinct, len(states))
    return (states[first] + states[last]) * np.float32(0.5), rows, first, last


def _project(
    layer: Model, states: np.ndarray, first: np.ndarray, last: np.ndarray, is_train: bool
) -> tuple[np.ndarray, Backprop]:
    """A dense layer over the mean of two words' states, as its two halves. Each distinct pair is computed once."""
    means, rows, first, last = _distinct_means(states, first, last)
    projected, back_dense = layer(means, is_train)

    def backprop(d_rows: np.ndarray) -> np.ndarray:
        d_means = back_dense(sum_rows(len(means), rows, d_rows)) * np.float32(0.5)
        return sum_rows(len(states), np.concatenate([first, last]), np.concatenate([d_means, d_means]))

    return np.ascontiguousarray(projected.reshape(len(means), 2, -1).swapaxes(0, 1)).take(rows, axis=1), backprop

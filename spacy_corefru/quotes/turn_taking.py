"""The speakers and addressees of a conversation, weighed together.

It is a linear-chain conditional random field. A state is a speaker with an addressee. A move from one state to the next
says of each of the new two whether they were the speaker, the addressee or neither: an answer swaps the two.
"""

from collections.abc import Sequence
from math import log
from typing import Any, NamedTuple

import numpy as np

MOVES = 9
_LOWEST = -30


class Beliefs(NamedTuple):
    """Probabilities that take the whole conversation into account."""

    speaker: np.ndarray
    addressee: np.ndarray
    """Each has an entry for each pair of a speech and a candidate."""
    moves: np.ndarray
    """A row for each speech, of zeros if it follows no other."""
    log_total: float
    """The logarithm of the sum of the weights of all readings."""


class Weights(NamedTuple):
    """Logits, in the shapes of `Beliefs`."""

    speaker: np.ndarray
    addressee: np.ndarray
    moves: np.ndarray


def weigh(
    entities: np.ndarray, starts: Sequence[int], follows: np.ndarray, weights: Weights, with_moves: bool = True
) -> Beliefs:
    """`entities` has that of each pair, and `starts` the first pair of each speech. Its last pair is nobody's.

    Only training needs the probabilities of the moves. Without `with_moves` they are left at zero.
    """
    rows = [slice(start, end) for start, end in zip(starts, [*starts[1:], len(entities)], strict=True)]
    moves = np.exp(weights.moves.astype(float).clip(_LOWEST, -_LOWEST))
    states, forward, kinds, log_total = [], list[np.ndarray](), [], 0.0
    for i, own in enumerate(rows):
        state, shift = _states(weights.speaker[own], weights.addressee[own])
        kinds.append(_move_kinds(entities[rows[i - 1]], entities[own]) if follows[i] else np.zeros(0, dtype="int8"))
        reached = state * (forward[-1] @ moves[i].take(kinds[i])) if follows[i] else state
        total = reached.sum()
        log_total += shift + log(total)
        states.append(state)
        forward.append(reached / total)
    beliefs = Beliefs(np.zeros(len(entities)), np.zeros(len(entities)), np.zeros_like(moves), log_total)
    ahead: Any = 1.0
    for i in reversed(range(len(rows))):
        both = (forward[i] * ahead).reshape(rows[i].stop - rows[i].start, -1)
        both /= both.sum()
        beliefs.speaker[rows[i]], beliefs.addressee[rows[i]] = both.sum(axis=1), both.sum(axis=0)
        if not follows[i]:
            ahead = 1.0
            continue
        paths, later = moves[i].take(kinds[i]), states[i] * ahead
        if with_moves:
            counts = np.bincount(kinds[i].ravel(), (paths * later * forward[i - 1][:, None]).ravel(), MOVES)
            beliefs.moves[i] = counts / counts.sum()
        ahead = paths @ later
        ahead /= ahead.max()
    return beliefs


def _states(speaker: np.ndarray, addressee: np.ndarray) -> tuple[np.ndarray, float]:
    """The weight of each state, flat, and the logarithm of the factor that was taken out of them."""
    logits = speaker.astype(float)[:, None] + addressee
    np.fill_diagonal(logits[:-1, :-1], -np.inf)  # One who speaks to himself addresses nobody.
    shift = logits.max()
    return np.exp(np.maximum(logits - shift, 2 * _LOWEST)).ravel(), shift


def _move_kinds(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """The move from each old state to each new one."""
    same = old[:, None] == new
    was = np.where(same[:, None], 0, np.where(same, 1, 2)).astype("int8").reshape(-1, len(new))
    return (3 * was[:, :, None] + was[:, None]).reshape(len(was), -1)

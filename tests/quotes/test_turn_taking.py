from itertools import product

import numpy as np
import pytest

from spacy_corefru.quotes.turn_taking import MOVES, Weights, weigh


@pytest.mark.parametrize("seed", range(5))
def test_beliefs_are_those_of_counting_every_reading(seed):
    rng = np.random.default_rng(seed)
    candidates = [[*rng.permutation(4)[: rng.integers(3)], -1] for _ in range(3)]
    starts = np.cumsum([0, *map(len, candidates)])
    follows, entities = np.array([False, True, seed % 2 == 0]), np.concatenate(candidates)
    weights = Weights(*rng.normal(size=(2, len(entities))), rng.normal(size=(3, MOVES)))
    speaker, addressee, moves, total = np.zeros(len(entities)), np.zeros(len(entities)), np.zeros((3, MOVES)), 0
    states = [
        [(i, j) for i, j in product(range(start, end), repeat=2) if i != j or entities[i] == -1]
        for start, end in zip(starts, starts[1:], strict=False)
    ]
    for reading in product(*states):
        made = [
            (
                turn,
                sum(
                    step * [*entities[list(reading[turn - 1])], entities[own]].index(entities[own])
                    for step, own in zip((3, 1), reading[turn], strict=True)
                ),
            )
            for turn in np.flatnonzero(follows)
        ]
        weight = np.exp(
            sum(weights.speaker[i] + weights.addressee[j] for i, j in reading) + sum(weights.moves[own] for own in made)
        )
        total += weight
        for i, j in reading:
            speaker[i] += weight
            addressee[j] += weight
        for own in made:
            moves[own] += weight
    beliefs = weigh(entities, starts[:-1].tolist(), follows, weights)
    for found, expected in zip(
        beliefs, (speaker / total, addressee / total, moves / total, np.log(total)), strict=True
    ):
        assert found == pytest.approx(expected)

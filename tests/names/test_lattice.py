"""The lattice's search against trying every cut, and its fitting on a choice with a known answer."""

import math
import random
from itertools import product

import numpy as np
import pytest

from spacy_corefru.learning.choices import Choices
from spacy_corefru.names.proposals import WORST_CUT, tagged_ranges
from spacy_corefru.names.tagging import BEGIN, INSIDE, OUTSIDE


def ranges_of(tags):
    starts = [i for i, tag in enumerate(tags) if tag == BEGIN]
    return [(i, next((j for j in range(i + 1, len(tags)) if tags[j] != INSIDE), len(tags))) for i in starts]


def test_the_proposals_are_the_ranges_of_all_likely_cuts():
    rng = random.Random(0)
    for _ in range(40):
        chances = np.array([[math.exp(rng.uniform(-5, 0)) for _ in range(3)] for _ in range(5)])
        chances /= chances.sum(axis=1, keepdims=True)
        paths = [
            own
            for own in product(range(3), repeat=5)
            if (OUTSIDE, INSIDE) not in zip((OUTSIDE, *own), own, strict=False)
        ]
        logs = {own: np.log(chances[range(5), own] + 1e-5).sum() for own in paths}
        best = max(logs, key=logs.get)
        likeliest, possible = tagged_ranges(chances)
        assert likeliest == ranges_of(best)
        assert set(possible) == {
            own for path in paths if logs[path] > logs[best] - WORST_CUT for own in ranges_of(path)
        }


def test_fitted_weights_give_the_odds_of_the_examples():
    choices = Choices()
    options = [[choices.factor(["near"])], [choices.factor({})]]
    choices.add(options, [True, False], 300)
    choices.add(options, [False, True], 100)
    assert choices.fit(1e-3).weights == {"near": pytest.approx(math.log(3), abs=0.01)}

"""The layers have hand-written backprops, so they are checked against finite differences."""

import numpy as np
import pytest
import spacy
from support import COUPLE, COURT

from spacy_corefru.anaphora.candidates import find_anaphors, find_candidates
from spacy_corefru.anaphora.features import FEATURE_COUNT, PairMaker
from spacy_corefru.document.words import Words
from spacy_corefru.models.encoder import Encoding
from spacy_corefru.models.inputs import pack, word_inputs
from spacy_corefru.models.ranker import build_ranker, rank
from spacy_corefru.models.vectors import bundled_vectors


def test_backprop_matches_finite_differences():
    np.random.seed(0)
    model = build_ranker(16, [1, 0, 2], {"": (8, FEATURE_COUNT)})
    model.initialize()
    model.attrs["vectors"] = bundled_vectors()
    words = Words(spacy.blank("ru")(f"{COURT} {COUPLE}"))
    anaphors = find_anaphors(words)
    pairs = PairMaker(words, find_candidates(words, anaphors, [])).choices(anaphors).pairs
    inputs = pack([word_inputs(words, bundled_vectors())], 16)[0]

    def loss():
        encoding, back_encode = model(inputs, is_train=True)
        chances, back_rank = rank(model, encoding.states, pairs)
        gradient = chances.copy()
        gradient[pairs.starts] -= 1
        value = -np.log(chances[pairs.starts].astype(float)).sum()
        return value, lambda: back_encode(Encoding(back_rank(gradient), np.zeros_like(encoding.governors)))

    loss()[1]()
    checked = [name for name in model.param_names if model.has_grad(name) and np.abs(model.get_grad(name)).max() > 1e-3]
    assert {"hashes", "layer1.distance", "layer1.in.W", "entity.out.W"} <= set(checked)
    for name in checked:
        start, gradient = model.get_param(name), model.get_grad(name)
        step, values = 2e-3 * gradient / np.linalg.norm(gradient), []
        for change in (step, -step, 0):
            model.set_param(name, start + change)
            values.append(loss()[0])
        assert (values[0] - values[1]) / 4e-3 == pytest.approx(np.linalg.norm(gradient), rel=0.05, abs=1e-3), name

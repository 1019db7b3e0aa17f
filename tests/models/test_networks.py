import random

import numpy as np
import pytest
import spacy
from spacy.training import Example
from support import COMPONENTS, COUPLE, COURT, NEWS, cast, pipeline
from thinc.api import Linear, Model, Relu, chain, fix_random_seed

from spacy_corefru import WeightsError
from spacy_corefru.anaphora.ranking import build_pronoun_ranker
from spacy_corefru.learning.answers import nouns_lesson, pronouns_lesson
from spacy_corefru.learning.lessons import join_lessons
from spacy_corefru.models import small_encoder
from spacy_corefru.models.network import Passage, load_network
from spacy_corefru.models.small_encoder import build_convolution_encoder, words_around
from spacy_corefru.names.bundled import bundled_tagger
from spacy_corefru.russian.morphology import TRAITS
from spacy_corefru.text.text import Text


@pytest.mark.parametrize(
    ("light", "heads", "layers"), [(False, 1, {"layer0.in"}), (True, 2, {"layer0", "layer0.own", "layer0.neighbour"})]
)
def test_backprop_matches_finite_differences(full, light, heads, layers):
    fix_random_seed(0)
    encoder = build_convolution_encoder(16, [1, 0, 2], 12, light, heads)
    network = load_network(build_pronoun_ranker(encoder, 8), {}, "", partly=True)
    lesson = join_lessons([pronouns_lesson(Example(full(text), full(text)), None, False) for text in (COURT, COUPLE)])

    def loss():
        return lesson.loss(network.predict(lesson.inputs))[0]

    logits, backprop = network.begin_update(lesson.inputs)
    backprop(lesson.loss(logits)[1])
    checked = set()
    for layer, name in ((own, name) for own in network.walk() for name in own.param_names):
        start, gradient = layer.get_param(name), layer.get_grad(name)
        if (length := np.linalg.norm(gradient)) > 1e-2:
            values = []
            for step in (5e-4, -5e-4, 0):
                layer.set_param(name, start + step * gradient / length)
                values.append(loss())
            assert (values[0] - values[1]) / 1e-3 == pytest.approx(length, rel=0.05, abs=2e-3), (layer.name, name)
            checked.add(layer.name)
    assert {"hashes", "embed", *layers, "layer1", "layer1.in", "layer2.out", "entity.out"} <= checked


def test_a_text_is_encoded_alike_alone_and_in_a_training_batch():
    encoder = bundled_tagger("default").get_ref("encoder")
    passages = [Passage(text, np.arange(1, len(text), 3)) for text in map(Text, (COURT, NEWS, "Он", COUPLE))]
    np.testing.assert_allclose(encoder.begin_update(passages)[0], encoder.predict(passages), atol=1e-4)


def test_the_shortcuts_of_prediction_give_the_logits_of_training(full):
    network = pipeline("noun_coref").get_pipe("noun_coref").loaded_model
    lesson = join_lessons([nouns_lesson(Example(full(NEWS), full(NEWS)), network.attrs["vectors"], False, False)])
    plain, quick = network.begin_update(lesson.inputs)[0], network.predict(lesson.inputs)
    assert plain.keys() == {"syntax", "link", "left", "right"}
    for head in plain:
        np.testing.assert_allclose(quick[head], plain[head], atol=1e-3)


def states_of(nlp, name, text):
    encoder = nlp.get_pipe(name).loaded_model.get_ref("encoder")
    return encoder.predict([Passage(text, np.arange(len(text)))])


def test_pronouns_and_nouns_read_a_text_once(monkeypatch):
    nlp, readings, encode = pipeline(*COMPONENTS, "noun_coref"), [], small_encoder._encode
    monkeypatch.setattr(small_encoder, "_encode", lambda model, *rest: readings.append(model) or encode(model, *rest))
    nlp(NEWS)
    assert readings == [nlp.get_pipe(name).model.get_ref("encoder") for name in ("person_mentions", "pronoun_anaphora")]


def test_training_one_of_them_leaves_the_other_as_it_was(full):
    nlp, text = pipeline(*COMPONENTS, "noun_coref"), Text(NEWS)
    before, pipe = states_of(nlp, "pronoun_anaphora", text), nlp.get_pipe("pronoun_anaphora")
    pipe.update([Example(full(NEWS), full(NEWS))], sgd=pipe.create_optimizer())
    assert not np.allclose(states_of(nlp, "pronoun_anaphora", text), before)
    np.testing.assert_array_equal(states_of(nlp, "noun_coref", text), before)


def test_the_words_around_others():
    rng = random.Random(0)
    for _ in range(100):
        centres, distance = sorted(rng.sample(range(40), rng.randrange(5))), rng.randrange(6)
        near = [i for i in range(40) if any(abs(i - centre) <= distance for centre in centres)]
        assert words_around(np.array(centres, dtype=int), distance, 40).tolist() == near


@spacy.registry.architectures("tests.TraitEncoder.v1")
def make_trait_encoder(width: int):
    """It reads each word's traits beside those of the word before."""

    def read(model, passages, is_train):
        rows = [np.hstack([own.text.traits[own.wanted], own.text.traits[own.wanted - 1]]) for own in passages]
        return np.concatenate(rows).astype("float32") / 255, lambda gradient: None

    return chain(Model("traits", read), Relu(width, 2 * len(TRAITS)), Linear(width, width), Linear(width, width))


def test_another_encoder_goes_into_the_slot(nlp, tmp_path):
    encoder = {"@architectures": "tests.TraitEncoder.v1", "width": 24}
    other = pipeline("person_mentions", "name_coref", person_mentions={"model": {"encoder": encoder}})
    with pytest.raises(WeightsError, match="fresh = true"):
        other(COURT)
    examples = [Example(other.make_doc(text), nlp(text)) for text in (NEWS, COURT, COUPLE)]
    other.config["initialize"]["components"]["person_mentions"] = {"fresh": True}
    fix_random_seed(0)
    optimizer = other.initialize(lambda: examples)
    for _ in range(150):
        other.update(examples, sgd=optimizer)
    other.to_disk(tmp_path)
    assert cast(spacy.load(tmp_path)(COURT)) == {"Анна Орлова": ["Анну Орлову", "Орловой"]}

"""What is done for speed must give what the plain way gives."""

import gc
import random
import re

import numpy as np
import pytest
import spacy
from support import COMPONENTS, COUPLE, COURT, NEWS, ROOT, cast, pipeline, snapshot

from spacy_corefru.components import person_mentions, stepwise
from spacy_corefru.document import words
from spacy_corefru.models.inference import around, read
from spacy_corefru.models.inputs import pack, word_inputs
from spacy_corefru.models.tagger import build_tagger
from spacy_corefru.models.vectors import bundled_vectors
from spacy_corefru.russian.dictionary import listed_entry, parses

SENTENCES = re.split(r"(?<=\.)\s+", f"{NEWS} {COURT} {COUPLE}")


def test_the_dictionary_tables_read_as_pymorphy_reads_them():
    forms = set(re.findall(r"[а-яё]{2,}", (ROOT / "tests" / "data" / "more_cases.jsonl").read_text("utf-8").lower()))
    entries = {form: entry for form in forms if (entry := listed_entry(form))}
    assert len(entries) > 1000
    for form, entry in entries.items():
        _, tags, lemmas, scores, _ = zip(*parses(form), strict=True)
        assert entry.lemma == lemmas[0], form
        assert sorted(zip(entry.tags, entry.scores, strict=True)) == sorted(zip(map(str, tags), scores, strict=True))


def random_tagger(steps):
    np.random.seed(0)
    model = build_tagger(16, steps)
    model.initialize()
    for name in model.param_names:
        model.get_param(name)[...] += np.random.normal(0, 0.1, model.get_param(name).shape)
    model.attrs["vectors"] = bundled_vectors()
    return model


def assert_read_as_in_training(model, inputs, wanted):
    expected = model.predict(pack([inputs])[0]).states[wanted]
    np.testing.assert_allclose(read(model, inputs, wanted, len(inputs)), expected, atol=1e-4)


@pytest.fixture(scope="module")
def inputs():
    return word_inputs(words.Words(spacy.blank("ru")(NEWS * 2)), bundled_vectors())


@pytest.mark.parametrize("steps", [[1], [1, 2, 0, 1], [2, 0], [1, 4, 8]])
def test_a_network_reads_as_it_did_in_training(inputs, steps):
    model, rng = random_tagger(steps), random.Random(0)
    for length in (1, 2, 15, 16, 17, 33, len(inputs)):
        for count in (1, -(-length // 3), length):
            assert_read_as_in_training(model, inputs[:length], np.array(sorted(rng.sample(range(length), count))))


def test_a_network_reads_with_its_latest_weights(inputs):
    model, wanted = random_tagger([1, 2]), np.arange(len(inputs))
    read(model, inputs, wanted)
    model.get_param("layer0.in.W")[...] *= 2
    model.set_param("layer1.in.W", -model.get_param("layer1.in.W"))
    assert_read_as_in_training(model, inputs, wanted)


def test_the_words_around_others():
    rng = random.Random(0)
    for _ in range(100):
        centres, distance = sorted(rng.sample(range(40), rng.randrange(5))), rng.randrange(6)
        near = [i for i in range(40) if any(abs(i - centre) <= distance for centre in centres)]
        assert around(np.array(centres, dtype=int), distance, 40).tolist() == near


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Серена Уильямс вышла в финал. {} Серена победила.", "Серена"),
        ("Виктор Мороз вошёл. {} Мороз сел за стол.", "Мороз"),
        ("{} Парад принимал генерал де Голль.", "де Голль"),
        ("{} Привет, это вася петров.", "вася петров"),
        ("{} Договор подписал Котов.", "Котов"),
        ("{} СУД ОПРАВДАЛ АННУ ОРЛОВУ", "АННУ ОРЛОВУ"),
    ],
)
def test_a_name_that_looks_like_a_common_word_is_not_skipped(nlp, text, name):
    doc = nlp(text.format("День был тёплый, и на улице долго шёл дождь. " * 3))
    assert doc.spans["person_mentions"][-1].text == name


@pytest.mark.parametrize(
    "template",
    [
        "{0} А.В. обратился в суд.",
        "Судья {0} О.В. рассмотрела дело.",
        "{0} отказался от комментариев. Ранее депутат {0} заявил, что уйдёт.",
        "{0} заявил, что уйдёт. По словам адвоката, {0} устал.",
    ],
)
def test_skipping_words_loses_no_surname(nlp, monkeypatch, template):
    texts = map(template.format, "Лебедь Волк Соловей Сорока Береза Зима Мельник Орел Гусь Шило Щука Мороз".split())
    docs = list(nlp.pipe(texts))
    monkeypatch.setattr(person_mentions, "suspects", lambda text: np.arange(len(text)))
    assert [cast(doc) for doc in docs] == [cast(nlp(doc.text)) for doc in docs]
    assert sum(bool(cast(doc)) for doc in docs) > len(docs) / 2


def test_a_doc_does_not_depend_on_its_group(monkeypatch):
    nlp, rng = pipeline(*COMPONENTS, "noun_coref"), random.Random(0)
    texts = [" ".join(rng.sample(SENTENCES, rng.randrange(6))) for _ in range(40)]
    monkeypatch.setattr(stepwise, "GROUP_DOCS", 7)
    assert [snapshot(doc) for doc in nlp.pipe(texts)] == [snapshot(nlp(text)) for text in texts]


def test_a_doc_that_fails_spares_its_group(monkeypatch):
    nlp, failed, texts = pipeline(), [], [COURT, NEWS, COURT]
    monkeypatch.setattr(words, "MOST_CHARACTERS", len(COURT))
    with pytest.raises(ValueError, match="over the limit"):
        list(nlp.pipe(texts))
    nlp.set_error_handler(lambda name, component, docs, error: failed.extend(doc.text for doc in docs))
    assert [list(cast(doc)) for doc in nlp.pipe(texts)] == [["Анна Орлова"]] * 2
    assert failed == [NEWS]


def test_the_garbage_collector_is_left_as_it_was_and_with_nothing_to_do(monkeypatch):
    nlp = pipeline(*COMPONENTS, "noun_coref")
    nlp(NEWS)
    gc.collect()
    gc.disable()
    try:
        docs = [nlp(NEWS), *nlp.pipe(SENTENCES)]
        assert (gc.isenabled(), gc.collect(), bool(cast(docs[0]))) == (False, 0, True)
    finally:
        gc.enable()
    assert all(gc.isenabled() for _ in nlp.pipe(SENTENCES))
    monkeypatch.setattr(words, "MOST_CHARACTERS", 1)
    with pytest.raises(ValueError, match="over the limit"):
        nlp(COURT)
    assert gc.isenabled()

"""What the small networks train on, and their copy in torch."""

import random

import numpy as np
import pytest
from spacy.training import Example
from support import COUPLE, COURT, NEWS, TALK, needs_transformer, pipeline

from spacy_corefru.anaphora.ranking import ANTECEDENT
from spacy_corefru.document.appearances import read_appearances
from spacy_corefru.learning.answers import names_lesson, nouns_lesson, pronouns_lesson
from spacy_corefru.models.defaults import ENCODERS
from spacy_corefru.models.network import UNKNOWN, load_network, network_arrays
from spacy_corefru.models.vectors import bundled_vectors
from spacy_corefru.models.weights import dump_arrays
from spacy_corefru.training.linker import by_full_name
from spacy_corefru.training.students.pages import GAP, Sheet, lay_out
from spacy_corefru.training.templates import Wordings


def test_pages_hold_each_text_once_with_its_labels(nlp):
    docs = [nlp(text) for text in (COURT, COUPLE, NEWS, TALK)]
    sheets = [Sheet(names_lesson(Example(doc, doc))) for doc in random.Random(0).choices(docs, k=40)]
    pages, laid = list(lay_out(sheets, 64, bundled_vectors())), []
    for page in pages:
        texts, tags = page["words.text"], page["labels.tags"]
        assert len(texts) % 64 == 0 and (tags[texts == 0] == UNKNOWN).all()
        assert all(
            (texts[step:] * texts[:-step] * (texts[step:] - texts[:-step]) == 0).all() for step in range(1, GAP + 1)
        )
        laid += [tags[texts == number].tolist() for number in range(1, texts.max() + 1)]
    assert sorted(laid) == sorted(sheet.lesson.labels["tags"].tolist() for sheet in sheets)
    assert len(pages) < len(sheets) and max(max(own["dilations"]) for own in ENCODERS.values()) <= GAP


@needs_transformer
def test_the_copy_in_torch_has_the_losses_of_the_network_itself(full):
    import torch

    from spacy_corefru.training.students.fitting import as_tensors, page_losses

    network, vectors = full.get_pipe("noun_coref").loaded_model, bundled_vectors()
    lesson = nouns_lesson(Example(full(NEWS), full(NEWS)), vectors, False, False)
    (page,) = lay_out([Sheet(lesson)], 512, vectors)
    weights = {name: torch.from_numpy(own) for name, own in network_arrays(network).items() if own.dtype == np.float32}
    losses = page_losses(weights, as_tensors(page, vectors), ENCODERS["noun_coref"])
    expected = lesson.loss(network.predict(lesson.inputs))[0]
    assert sum(losses[head].item() for head in ("link", "left", "right")) == pytest.approx(expected, rel=0.002)


@needs_transformer
def test_refitting_groups_moves_no_other_candidate(tmp_path):
    from spacy_corefru.training.students.groups import fit_groups

    nlp, vectors, page = pipeline(), bundled_vectors(), tmp_path / "page.npz"
    docs, network = [nlp(NEWS), nlp(COUPLE)], nlp.get_pipe("pronoun_anaphora").loaded_model
    lessons = [pronouns_lesson(Example(doc, doc), None, False) for doc in docs]
    page.write_bytes(dump_arrays(next(lay_out(map(Sheet, lessons), 1024, vectors))))
    inputs, settings = (
        lessons[1].inputs,
        {"seed": 0, "steps": 5, "learn_rate": 0.1, "warmup_steps": 1, "decay_share": 1},
    )
    before = network.predict(inputs)[ANTECEDENT]
    arrays = fit_groups(network_arrays(network), {page: 1}, vectors, ENCODERS["pronoun_anaphora"], settings)
    gains = load_network(network, arrays, "refitted").predict(inputs)[ANTECEDENT] - before
    is_group = inputs.pairs[ANTECEDENT].first != inputs.pairs[ANTECEDENT].last
    assert gains[is_group].max() > 0.1 and np.allclose(gains[~is_group], 0, atol=1e-3)


def test_the_linker_learns_from_full_names_alone(nlp):
    texts = ["Приехал Олег Рогов.", "Наградили Олега Рогова.", "Пришёл Глеб Рогов.", "Вчера Рогов уехал."]
    labelled = by_full_name(own for text in texts for own in read_appearances(nlp(text)))
    assert [own.appearance.identity.first for own in labelled] == ["Олег", "Олег", "Глеб"]
    assert labelled[0].person == labelled[1].person != labelled[2].person


def test_rewording_keeps_a_template_s_grammar_and_names(nlp):
    wordings, rng = Wordings([nlp.make_doc("Мы стояли у театра, около музея и возле сторожа.")]), random.Random(0)
    found = {wordings.reworded("{nomn:m} ждал {accs:f:=Вера} у вокзала.", rng) for _ in range(40)}
    assert found == {f"{{nomn:m}} ждал {{accs:f:=Вера}} у {word}." for word in ("вокзала", "театра", "музея")}
    street = "{nomn:m} живёт у вокзала [gent]."
    assert {wordings.reworded(street, rng) for _ in range(40)} == {street}

"""The forest, on small Docs whose parse is written out."""

import random

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from support import COURT, links, pipeline

from spacy_corefru import WeightsError
from spacy_corefru.document.clusters import Chains, write_chain_groups
from spacy_corefru.models.weights import dump_arrays, load_arrays
from spacy_corefru.published.forest_fitting import balance_cascade, export_trees, extra_trees
from spacy_corefru.training.editing import without_gold

NOUNS = {"Masc": ["завод", "банк", "музей", "театр"], "Fem": ["школа", "фабрика", "газета", "больница"]}
OBJECTS = {"Masc": ["склад", "гараж", "дом"], "Fem": ["землю", "машину", "дачу"]}


def forest_pipeline(vectors=True):
    nlp = pipeline("pronoun_anaphora", pronoun_anaphora={"method": "forest"})
    rng = np.random.default_rng(0)
    for word in (word for pool in (NOUNS, OBJECTS) for words in pool.values() for word in words) if vectors else ():
        nlp.vocab.set_vector(word, rng.normal(size=8).astype("float32"))
    return nlp


def parsed(nlp, subject, thing, gender, with_gold=False):
    """«Завод покупает землю. Она дорожает.» The pronoun is for the noun of its gender."""
    genders = ["Masc", "Fem"] if subject in NOUNS["Masc"] else ["Fem", "Masc"]
    doc = Doc(
        nlp.vocab,
        words=[subject.title(), "покупает", thing, ".", "Он" if gender == "Masc" else "Она", "дорожает", "."],
        pos=["NOUN", "VERB", "NOUN", "PUNCT", "PRON", "VERB", "PUNCT"],
        morphs=[
            f"Case=Nom|Gender={genders[0]}",
            "",
            f"Case=Acc|Gender={genders[1]}",
            "",
            f"Case=Nom|Gender={gender}",
            "",
            "",
        ],
        heads=[1, 1, 1, 1, 5, 5, 5],
        deps=["nsubj", "ROOT", "obj", "punct", "nsubj", "ROOT", "punct"],
    )
    chain = [(token.idx, token.idx + len(token)) for token in (doc[2 * genders.index(gender)], doc[4])]
    if with_gold:
        write_chain_groups(doc, Chains([chain], [[]]))
    return doc


@pytest.fixture(scope="module")
def trained():
    nlp, rng, docs = forest_pipeline(), random.Random(0), []
    for _ in range(60):
        one, other = rng.sample(list(NOUNS), 2)
        docs.append(
            parsed(nlp, rng.choice(NOUNS[one][1:]), rng.choice(OBJECTS[other][1:]), rng.choice(list(NOUNS)), True)
        )
    nlp.initialize(lambda: [Example(without_gold(doc), doc) for doc in docs])
    return nlp


def test_a_trained_forest_links_unseen_nouns(trained, tmp_path):
    trained.to_disk(tmp_path)
    for nlp in (trained, spacy.load(tmp_path)):
        assert links(nlp(parsed(nlp, "завод", "землю", "Fem"))) == [("Она", "землю")]
        assert nlp(parsed(nlp, "завод", "землю", "Masc"))[4]._.antecedents[0].i == 0


def test_what_is_missing_is_named(trained):
    with pytest.raises(ValueError, match="dependency parser.*spacy download"):
        trained(COURT)
    with pytest.raises(ValueError, match="word vectors.*spacy download"):
        (nlp := forest_pipeline(vectors=False))(parsed(nlp, "завод", "землю", "Fem"))
    with pytest.raises(ValueError, match="not trained.*train-forest"):
        (nlp := forest_pipeline())(parsed(nlp, "завод", "землю", "Fem"))


def test_a_tree_with_a_loop_is_refused(trained):
    arrays = load_arrays(trained.get_pipe("pronoun_anaphora").to_bytes(), "test")
    with pytest.raises(WeightsError, match="not well formed"):
        forest_pipeline().get_pipe("pronoun_anaphora").from_bytes(dump_arrays(arrays | {"right": arrays["right"] * 0}))


def noisy_table():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(2000, 6)).astype("float32")
    return table, table[:, 0] + rng.normal(size=2000) > 2


def test_exported_trees_predict_as_scikit_learn_does():
    table, labels = noisy_table()
    classifier = extra_trees(10).fit(table[:1000], labels[:1000])
    assert export_trees(classifier).predict(table) == pytest.approx(classifier.predict_proba(table)[:, 1], abs=1e-6)


def test_the_cascade_keeps_a_quarter_positives_and_harder_negatives():
    table, labels = noisy_table()
    rows = balance_cascade(table, labels)
    assert (labels[rows].sum(), labels[rows].mean()) == (labels.sum(), 0.25)
    assert table[rows][~labels[rows], 0].mean() > table[~labels, 0].mean() + 0.1

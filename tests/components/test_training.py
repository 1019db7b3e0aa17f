"""Training as spaCy's manual describes it: a DocBin, `init config`, `train` and `evaluate`."""

import json
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin, Span
from spacy.training import Example
from support import COMPONENTS, COURT, NEWS, TALK, cast, links, pipeline, snapshot

ALL = (*COMPONENTS, "noun_coref")
CHAT = "Вчера кексик скинул макет, а кексик обычно не опаздывает."
PANEL = COURT.replace("Суд оправдал", "Коллегия оправдала")


def run_spacy(*arguments):
    return subprocess.run([sys.executable, "-m", "spacy", *map(str, arguments)], capture_output=True, encoding="utf-8")


def train(docs, components):
    DocBin(docs=docs).to_disk("gold.spacy")
    assert run_spacy("init", "config", "config.cfg", "-l", "ru", "-p", ",".join(components)).returncode == 0
    paths = ["--paths.train", "gold.spacy", "--paths.dev", "gold.spacy"]
    return run_spacy(
        "train", "config.cfg", "-o", "out", *paths, "--training.max_steps", 60, "--training.eval_frequency", 20
    )


def with_entities(text, *ranges):
    doc = spacy.blank("ru")(text)
    doc.ents = [Span(doc, start, end, "PER") for start, end in ranges]
    return doc


def test_names_are_learnt_from_entities_and_the_bundled_skill_stays(nlp, folder):
    assert cast(nlp(CHAT)) == {}
    result = train([with_entities(CHAT, (1, 2), (6, 7)), with_entities(COURT, (2, 4), (10, 11))], ["person_mentions"])
    assert result.returncode == 0, result.stderr
    trained = spacy.load("out/model-best")
    doc = trained(CHAT)
    assert [span.text for span in doc.spans["person_mentions"]] == ["кексик", "кексик"]
    after, before = ([name.normal for name in snapshot(own(NEWS))["names"]] for own in (trained, nlp))
    assert after == before and len(before) == 5
    result = run_spacy(
        "evaluate", "out/model-best", "gold.spacy", "--spans-key", "person_mentions", "-o", "scores.json"
    )
    assert "SPAN F" in result.stdout and json.loads((folder / "scores.json").read_text())["names_f"] == 1


def test_corrected_output_is_training_data(full, folder):
    corrected = full(PANEL)
    assert links(corrected) == [("Она", "Анну")]
    corrected.spans["coref_clusters_1"] = [corrected[0:1], corrected[5:6]]
    corrected.spans["coref_clusters_2"] = [corrected[2:4], corrected[10:11]]
    result = train([corrected, full(NEWS)], ALL)
    assert result.returncode == 0, result.stderr
    trained = spacy.load("out/model-best")
    assert links(trained(PANEL)) == [("Она", "Коллегия")]
    assert (cast(trained(NEWS)), links(trained(NEWS))) == (cast(full(NEWS)), links(full(NEWS)))


def test_training_with_no_gold_is_an_error(folder):
    result = train([spacy.blank("ru")(COURT)], ["person_mentions"])
    assert result.returncode != 0 and 'doc.spans["person_mentions"], or PER entities' in result.stderr
    assert not (folder / "out" / "model-last").exists()


@pytest.mark.parametrize(
    ("name", "key"),
    [("name_coref", "persons"), ("pronoun_anaphora", "coref_clusters_1"), ("noun_coref", "coref_clusters_1")],
)
def test_missing_gold_is_named(name, key):
    gold = with_entities(COURT, (2, 4))
    alone, with_names = pipeline(name), pipeline("person_mentions", name)
    with pytest.raises(ValueError, match=f"{name} found no gold.*{key}"):
        alone.initialize(lambda: [Example(alone.make_doc(COURT), gold)])
    with pytest.warns(UserWarning, match=f"{name} found no gold.*keeps its weights"):
        with_names.initialize(lambda: [Example(with_names.make_doc(COURT), gold)])


def test_there_is_no_score_without_gold(full):
    scores = full.evaluate([Example(full.make_doc(COURT), with_entities(COURT, (2, 4), (10, 11)))])
    assert [scores[f"{name}_f"] for name in ("names", "persons", "pronouns", "lea")] == [1, None, None, None]


def test_output_is_no_gold_for_a_component_that_did_not_make_it(nlp, full):
    names_only = pipeline(*ALL[:2])(NEWS)
    assert [pipe.has_gold(names_only) for _, pipe in full.pipeline] == [True, True, False, False]
    assert [pipe.has_gold(nlp(NEWS)) for _, pipe in full.pipeline] == [True, True, True, False]


@pytest.mark.parametrize("name", ALL)
def test_a_step_lowers_the_loss(full, name):
    pipe, examples = pipeline(*ALL).get_pipe(name), [Example(full(NEWS), full(NEWS))]

    def loss():
        return pipe.get_loss(examples, pipe.loaded_model.predict(pipe.lesson(examples).inputs))[0]

    before, optimizer = loss(), pipe.create_optimizer()
    optimizer.learn_rate = 1e-4
    pipe.update(examples, sgd=optimizer)
    assert loss() < before


def test_fresh_weights_are_only_for_the_asking(full):
    examples, other = [Example(full(NEWS), full(NEWS))], pipeline(*ALL)
    other.initialize(lambda: examples)
    assert snapshot(other(NEWS)) == snapshot(full(NEWS))
    other.config["initialize"]["components"]["pronoun_anaphora"] = {"fresh": True}
    other.initialize(lambda: examples)
    assert cast(other(NEWS)) == cast(full(NEWS)) and links(other(NEWS)) != links(full(NEWS))


def test_predict_leaves_the_doc_to_set_annotations(full):
    doc = full.make_doc(NEWS)
    for _, pipe in full.pipeline:
        before = doc.to_bytes(exclude=["strings"])
        predictions = pipe.predict([doc])
        assert doc.to_bytes(exclude=["strings"]) == before
        pipe.set_annotations([doc], predictions)
    assert snapshot(doc) == snapshot(full(NEWS))


def test_corrected_speakers_are_training_data(whole, folder):
    """Here the third turn is Anna's too, and the trained pipeline comes to agree."""
    corrected = whole(TALK)
    spans = list(corrected.spans["quote_spans"])
    spans[3] = Span(corrected, spans[3].start, spans[3].end, "Анна Котова", kb_id="Олег Рогов")
    corrected.spans["quote_spans"] = spans
    result = train([corrected], (*COMPONENTS, "quote_speakers"))
    assert result.returncode == 0, result.stderr
    speakers = [[quote.speaker.last for quote in nlp(TALK)._.quotes] for nlp in (whole, spacy.load("out/model-best"))]
    assert speakers == [["Рогов", "Котова", "Рогов", "Котова"], ["Рогов", "Котова", "Котова", "Котова"]]

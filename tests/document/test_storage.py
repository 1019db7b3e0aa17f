import io
import json
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, DocBin
from support import ALL, COUPLE, COURT, NEWS, ROOT, TALK, cast, pipeline, snapshot

from spacy_corefru import WeightsError
from spacy_corefru.formats.writers.json_lines import to_record
from spacy_corefru.models.weights import dump_arrays, load_arrays

TEXTS = [NEWS, COUPLE, "", COURT, TALK]
DOC_ROUTES = {
    "bytes": lambda doc: Doc(spacy.blank("ru").vocab).from_bytes(doc.to_bytes()),
    "DocBin": lambda doc: next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("ru").vocab)),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "copy": Doc.copy,
}


@pytest.fixture(scope="module")
def nlp():
    return pipeline(*ALL)


@pytest.fixture(scope="module")
def expected(nlp):
    return [snapshot(nlp(text)) for text in TEXTS]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("pipeline")
    pipeline(*ALL).to_disk(path)
    return path


def results(nlp):
    return [snapshot(nlp(text)) for text in TEXTS]


@pytest.mark.parametrize("route", DOC_ROUTES)
def test_a_doc_survives(nlp, expected, route):
    assert [snapshot(DOC_ROUTES[route](nlp(text))) for text in TEXTS] == expected


def test_a_pipeline_survives(nlp, saved, expected):
    assert results(spacy.load(saved)) == expected
    assert results(pipeline(*ALL).from_bytes(nlp.to_bytes())) == expected
    assert results(pickle.loads(pickle.dumps(nlp))) == expected


def test_components_can_be_sourced(nlp, expected):
    other = spacy.blank("ru")
    for name in nlp.pipe_names:
        other.add_pipe(name, source=nlp)
    assert results(other) == expected


def test_a_bare_initialize_keeps_the_weights(expected):
    nlp = pipeline(*ALL)
    nlp.initialize()
    assert results(nlp) == expected


@pytest.mark.parametrize("options", [{"batch_size": 1}, {"batch_size": 3}, {"n_process": 2, "batch_size": 1}])
def test_batches_and_processes_change_nothing(nlp, expected, options):
    assert [snapshot(doc) for doc in nlp.pipe(TEXTS, **options)] == expected


def test_a_second_run_changes_nothing(nlp, expected):
    assert [snapshot(nlp(nlp(text))) for text in TEXTS] == expected
    for name in nlp.pipe_names[1:]:
        assert snapshot(nlp.get_pipe(name)(nlp(NEWS))) == expected[0]


def test_a_memory_zone_frees_nothing_that_we_need(expected):
    nlp = pipeline(*ALL)
    for _ in range(2):
        with nlp.memory_zone():
            assert results(nlp) == expected


def test_stored_docs_open_without_a_pipeline(nlp, tmp_path):
    DocBin(docs=[nlp(COURT)]).to_disk(tmp_path / "docs.spacy")
    script = f"""
import spacy, spacy_corefru
spacy_corefru.register_extensions()
(doc,) = spacy.tokens.DocBin().from_disk({str(tmp_path / "docs.spacy")!r}).get_docs(spacy.vocab.Vocab())
assert doc._.persons[0].name == "Анна Орлова"
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.fixture(scope="module")
def format_1(tmp_path_factory):
    """What releases 0.1.0 and 0.2.0 save, byte for byte alike: a DocBin, and a pipeline with small trained networks."""
    folder = tmp_path_factory.mktemp("format_1")
    shutil.unpack_archive(ROOT / "tests" / "data" / "format_1.zip", folder)
    return folder


def assert_has_record(doc, path):
    record, stored = json.loads(json.dumps(to_record(doc))), json.loads(path.read_text("utf-8"))
    scores = [[link.pop("score") for link in own["pronouns"]] for own in (record, stored)]
    for person in record["persons"]:
        del person["quotes"], person["listed"]
    assert {key: record[key] for key in stored} == stored and stored["chains"]
    assert scores[0] == pytest.approx(scores[1], abs=2e-4)


def test_a_doc_of_format_1_opens_whole(nlp, format_1):
    (doc,) = DocBin().from_disk(format_1 / "docs.spacy").get_docs(nlp.vocab)
    assert_has_record(doc, format_1 / "docs.json")
    assert snapshot(nlp(doc)) == snapshot(nlp(doc.text))


def test_a_pipeline_of_format_1_opens_whole_and_can_be_saved_again(nlp, format_1, tmp_path):
    (doc,) = DocBin().from_disk(format_1 / "docs.spacy").get_docs(nlp.vocab)
    old = spacy.load(format_1 / "pipeline")
    old.to_disk(tmp_path)
    for loaded in (old, spacy.load(tmp_path)):
        assert_has_record(loaded(doc.text), format_1 / "pipeline.json")
        assert loaded.get_pipe("pronoun_anaphora").model.get_ref("encoder").get_dim("nO") == 16


def test_features_that_were_added_since_saving_have_no_say(nlp):
    def with_arrays(name, change):
        other = pipeline(*ALL)
        other.get_pipe(name).from_bytes(dump_arrays(change(load_arrays(nlp.get_pipe(name).to_bytes(), "test"))))
        return other

    key = "antecedent.pair.W"
    narrow = with_arrays("pronoun_anaphora", lambda arrays: arrays | {key: arrays[key][:, :-40]})
    zeroed = with_arrays(
        "pronoun_anaphora", lambda arrays: arrays | {key: np.pad(arrays[key][:, :-40], [(0, 0), (0, 40)])}
    )
    assert snapshot(narrow(TALK)) == snapshot(zeroed(TALK)) != snapshot(nlp(TALK))
    fewer = with_arrays("name_coref", lambda arrays: {name: arrays[name][:-9] for name in ("features", "weights")})
    weights = list(nlp.get_pipe("name_coref").weights.values())
    assert list(fewer.get_pipe("name_coref").weights.values()) == weights[:-9] + [0] * 9 != weights
    assert (
        fewer.get_pipe("name_coref").entity_weights.weights == nlp.get_pipe("name_coref").entity_weights.weights != {}
    )


def test_loaded_weights_replace_the_bundled(nlp):
    arrays = load_arrays(nlp.get_pipe("person_mentions").to_bytes(), "test")
    arrays["tags.b"] = np.array([99, 0, 0], dtype="float32")
    other = pipeline()
    other.get_pipe("person_mentions").from_bytes(dump_arrays(arrays))
    assert cast(other(COURT)) == {}


def flip_a_byte(data):
    return data[: len(data) // 2] + bytes([data[len(data) // 2] ^ 255]) + data[len(data) // 2 + 1 :]


def pickled(data):
    buffer = io.BytesIO()
    np.savez(buffer, format_version=1, weights=np.array([{}], dtype=object))
    return buffer.getvalue()


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize(
    "damage", [lambda data: data[:-200], lambda data: b"", lambda data: dump_arrays({}), flip_a_byte, pickled]
)
def test_damaged_weights_are_named(nlp, name, damage):
    with pytest.raises(WeightsError, match=f"{name} are missing, damaged"):
        pipeline(name).get_pipe(name).from_bytes(damage(nlp.get_pipe(name).to_bytes()))


@pytest.mark.parametrize("name", ALL)
def test_newer_weights_ask_for_an_upgrade(name):
    with pytest.raises(WeightsError, match="format version 99.*Upgrade"):
        pipeline(name).get_pipe(name).from_bytes(dump_arrays({"format_version": np.array(99)}))


def test_missing_weights_do_not_fall_back_on_the_bundled(tmp_path):
    with pytest.raises(WeightsError, match="weights.npz"):
        pipeline("name_coref").get_pipe("name_coref").from_disk(tmp_path)


def test_a_newer_doc_asks_for_an_upgrade(nlp):
    doc = nlp(COURT)
    doc.spans["person_mentions"].attrs = {"format_version": 2}
    with pytest.raises(ValueError, match="Upgrade"):
        snapshot(doc)

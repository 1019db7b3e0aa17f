"""`--accurate`, on the real model where its extra is installed."""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example
from support import ALL, COUPLE, COURT, NEWS, TALK, cast, links, needs_transformer, pipeline, snapshot

from spacy_corefru import WeightsError, accurate_model, load
from spacy_corefru.document.clusters import find_entities
from spacy_corefru.document.index import read_annotations
from spacy_corefru.models.network import Batch, Passage, transformer_of
from spacy_corefru.models.transformer.shared import BASE, REVISION, TRANSFORMER, Transformer, find_transformer
from spacy_corefru.models.weights import bundled_arrays, dump_arrays
from spacy_corefru.names.tagging import GENDER, GENDERS, ROLE, ROLES
from spacy_corefru.text.text import Text


@pytest.fixture(scope="module")
def accurate():
    return load(accurate=True)


@pytest.fixture
def unloaded():
    """The bundled transformer, apart from the one that other tests have loaded."""
    return Transformer(find_transformer(bundled_arrays(TRANSFORMER), "").to_arrays())


def without_scores(doc):
    shown = snapshot(doc)
    return shown | {key: [row[:-1] for row in shown[key]] for key in ("quotes", "tokens")}


def run_without_extra(*arguments):
    script = (
        "import sys; sys.modules.update(torch=None, transformers=None, psutil=None, tokenizers=None);"
        "from spacy_corefru.cli.main import main; sys.exit(main())"
    )
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, encoding="utf-8")


def test_without_the_extra_the_default_runs_and_accurate_names_the_fix():
    assert "Ветлугин" in run_without_extra("annotate", "--example").stdout
    refused = run_without_extra("annotate", "--example", "--accurate")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert re.fullmatch(r"corefru: The accurate model needs the extra .*pip install.*\n", refused.stderr)


def test_a_saved_pipeline_is_not_made_accurate(corefru):
    status, _, errors = corefru("annotate", "--example", "--accurate", "--model", "trained")
    assert status == 2 and "not allowed with" in errors


def test_only_networks_have_an_accurate_model():
    with pytest.raises(ValueError, match="'name_coref' has no accurate model"):
        accurate_model("name_coref")


def test_a_damaged_change_is_refused():
    pipe = pipeline("person_mentions", person_mentions={"model": accurate_model("person_mentions")}).pipeline[0][1]
    arrays = pipe.to_arrays()
    down = next(name for name in arrays if name.endswith(".down"))
    for damage in ({down: arrays[down] * np.nan}, {down: arrays[down][:3]}):
        with pytest.raises(WeightsError, match="damaged"):
            pipe.from_bytes(dump_arrays(arrays | damage))


@needs_transformer
def test_it_finds_names_pronouns_descriptions_and_speakers(accurate):
    assert cast(accurate(COURT)) == {"Анна Орлова": ["Анну Орлову", "Орловой"]}
    assert links(accurate(COUPLE)) == [("Они", "Игорь", "Елена")]
    assert [quote.speaker.first for quote in accurate(TALK)._.quotes] == ["Олег", "Анна", "Олег", "Анна"]
    (person,) = accurate("Мэр Тулы Олег Рогов открыл мост. Градоначальник поблагодарил строителей.")._.persons
    assert [span.text for span in person.descriptions] == ["Градоначальник"]


@needs_transformer
def test_a_group_includes_its_members(accurate):
    doc = accurate("Армения и Грузия подписали договор. Обе страны откроют границу в мае.")
    (group,) = [group for group in doc.spans.values() if group.attrs.get("includes")]
    assert [span.text for span in group] == ["Обе страны"]
    assert [doc.spans[key][0].text for key in group.attrs["includes"]] == ["Армения", "Грузия"]
    stored = next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(accurate.vocab))
    assert find_entities(read_annotations(stored)) == find_entities(read_annotations(doc))


@needs_transformer
def test_bfloat16_changes_only_the_rounding(monkeypatch):
    vectors = []
    for is_narrow in (False, True):
        monkeypatch.setattr("spacy_corefru.models.transformer.precision.has_bfloat16", lambda _, own=is_narrow: own)
        vectors += Transformer(find_transformer(bundled_arrays(TRANSFORMER), "").to_arrays()).states([Text(COURT)])
    assert 0 < np.abs(vectors[0] - vectors[1]).mean() < np.abs(vectors[0]).mean() / 30


@needs_transformer
def test_the_tagger_gives_roles_and_genders(accurate):
    text, words = Text("Мы спросили у Элины Рустамовны Ким и у Дамира Черных."), [3, 4, 5, 8, 9]
    logits = accurate.get_pipe("person_mentions").model.predict(Batch([Passage(text, np.array(words))]))
    assert [ROLES[i] for i in logits[ROLE].argmax(axis=1)] == ["first", "patronymic", "last", "first", "last"]
    assert [GENDERS[i] for i in logits[GENDER].argmax(axis=1)] == ["fem"] * 3 + ["masc"] * 2


@needs_transformer
def test_all_components_can_share_one_reading_of_each_doc(monkeypatch):
    accurate = pipeline(*ALL, **{name: {"model": accurate_model(name)} for name in ALL if name != "name_coref"})
    (transformer,) = {transformer_of(pipe.loaded_model) for name, pipe in accurate.pipeline if name != "name_coref"}
    calls, read = [], transformer.reader.read
    monkeypatch.setattr(transformer.reader, "read", lambda texts: calls.append(len(texts)) or read(texts))
    list(accurate.pipe([COURT, TALK, COUPLE]))
    assert [quote.speaker.first for quote in accurate(TALK)._.quotes][:2] == ["Олег", "Анна"]
    assert calls == [3, 1]


@needs_transformer
def test_a_doc_does_not_depend_on_its_batch(accurate):
    rng, sentences = random.Random(0), re.split(r"(?<=\.)\s+", f"{NEWS} {COURT} {COUPLE}")
    texts = [" ".join(rng.sample(sentences, rng.randrange(5))) for _ in range(10)] + [f"{NEWS}\n{TALK}\n" * 3, " \n"]
    for piped, text in zip(list(accurate.pipe(texts)), texts, strict=True):
        alone = accurate(text)
        assert without_scores(piped) == without_scores(alone)
        scores = [[token._.antecedent_score or 0 for token in doc] for doc in (piped, alone)]
        np.testing.assert_allclose(*scores, atol=0.03)  # bfloat16 keeps three digits.


@needs_transformer
def test_markup_and_typography_change_nothing(accurate):
    typed = COURT.replace("Анну Орлову", "**Анну Орло\u0301ву**").replace(" ", "\u00a0")
    scores = [[token._.antecedent_score for token in accurate(own) if token._.antecedents] for own in (COURT, typed)]
    assert scores[0] and scores[0] == scores[1]


@needs_transformer
@pytest.mark.parametrize(
    "text", ["", "\x00", "<s> </s> <mask> <pad>", "ы" * 5000, "😀" * 700, "\ufffd\n\ufffd"], ids=len
)
def test_odd_texts_have_no_persons(accurate, text):
    assert not accurate(text)._.persons


@needs_transformer
def test_a_saved_pipeline_loads_elsewhere_with_the_base_model_in_a_folder(accurate, tmp_path):
    from huggingface_hub import hf_hub_download

    accurate.to_disk(tmp_path / "saved")
    arrays = find_transformer(bundled_arrays(TRANSFORMER), "").to_arrays()
    folder = Path(hf_hub_download(str(arrays[BASE]), "config.json", revision=str(arrays[REVISION]))).parent
    environment = os.environ | {"COREFRU_BASE_MODEL": str(folder), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-m", "spacy_corefru", "annotate", "--example", "--model", "saved", "--jobs", "2"]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
    assert (result.returncode, result.stderr) == (0, "")
    expected = [token._.antecedent_score for token in accurate(NEWS) if token._.antecedents]
    assert [own["score"] for own in json.loads(result.stdout)["pronouns"]] == pytest.approx(expected, abs=2e-3)


@needs_transformer
def test_every_command_takes_it(accurate, corefru, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"text": COURT, "entities": [[[13, 24], [26, 29]]]}))
    assert json.loads(corefru("evaluate", tmp_path / "a.json", "--accurate")[1])["personal"]["f"] == 1
    assert "По словам Игоря Ветлугина" in corefru("resolve", "--example", "--accurate")[1]
    assert "Игорь Ветлугин" in corefru("report", "--example", "--accurate")[1]


@needs_transformer
def test_several_processes_after_a_first_call(accurate):
    expected = without_scores(accurate(NEWS))
    assert [without_scores(doc) for doc in accurate.pipe([NEWS] * 2, n_process=2, batch_size=1)] == [expected] * 2


@needs_transformer
def test_training_a_component_changes_its_heads_and_leaves_the_others(accurate, tmp_path):
    nlp, before = load(accurate=True, nouns=False, quotes=False), snapshot(accurate(COURT))
    reference = nlp.make_doc("Вчера кексик подгорел в духовке.")
    reference.ents = [reference.char_span(6, 12, "PER")]
    optimizer = nlp.resume_training()
    for _ in range(20):
        nlp.update([Example(nlp.make_doc(reference.text), reference)], sgd=optimizer)
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(reference.text)
    assert [span.text for span in doc.spans["person_mentions"]] == ["кексик"]
    assert not accurate(reference.text)._.persons and snapshot(accurate(COURT)) == before


@needs_transformer
def test_no_network_names_the_fix(unloaded, monkeypatch, tmp_path):
    monkeypatch.delenv("COREFRU_BASE_MODEL", raising=False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(WeightsError, match="could not be downloaded.*COREFRU_BASE_MODEL"):
        unloaded.states([Text(COURT)])


@needs_transformer
def test_a_folder_without_the_right_model_names_the_fix(accurate, unloaded, monkeypatch, tmp_path):
    from transformers import XLMRobertaConfig, XLMRobertaModel

    monkeypatch.setenv("COREFRU_BASE_MODEL", str(tmp_path))
    with pytest.raises(WeightsError, match="lacks config.json"):
        unloaded.states([Text(COURT)])
    XLMRobertaModel(XLMRobertaConfig(vocab_size=9, hidden_size=12, intermediate_size=12)).save_pretrained(tmp_path)
    find_transformer(bundled_arrays(TRANSFORMER), "").reader.tokenizer.save(str(tmp_path / "tokenizer.json"))
    with pytest.raises(WeightsError, match="not the one that these weights were made for"):
        unloaded.states([Text(COURT)])
    (tmp_path / "model.safetensors").write_bytes(b"a download that broke off")
    with pytest.raises(WeightsError, match="cannot be read"):
        unloaded.states([Text(COURT)])


@needs_transformer
def test_too_little_memory_names_the_fix(accurate, unloaded, monkeypatch, corefru):
    monkeypatch.setattr("spacy_corefru.models.transformer.memory.free_memory", lambda: 1000)
    with pytest.raises(WeightsError, match="needs about 1.5 GB.*fewer --jobs"):
        unloaded.states([Text(COURT)])
    status, _, errors = corefru("annotate", "--example", "--accurate")
    assert status == 1 and "This text needs" in errors and "split a very long text" in errors


@needs_transformer
def test_running_out_of_memory_midway_names_the_fix(accurate, monkeypatch):
    import torch

    monkeypatch.setattr("spacy_corefru.models.transformer.reader.word_states", lambda *_: torch.empty(10**15))
    with pytest.raises(MemoryError, match="ran out of memory.*fewer --jobs"):
        accurate(COURT)

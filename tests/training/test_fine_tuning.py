"""The transformer's steps of the workflow, on the tiny corpus and two layers of the real base model."""

import shutil

import numpy as np
import pytest
import tiny_corpus
from support import ROOT, cast, links, needs_transformer
from thinc.api import Config

from spacy_corefru.components.pipeline import bundled_configs
from spacy_corefru.models.weights import BUNDLED, load_arrays
from spacy_corefru.training import name_heads
from spacy_corefru.training.bundle import CHECKPOINT, assemble, export_accurate
from spacy_corefru.training.calibration import calibrate
from spacy_corefru.training.convert import convert
from spacy_corefru.training.corpora.sources import Source


def test_the_corpora_give_the_roles_of_name_words(tmp_path):
    tiny_corpus.write(tmp_path, tmp_path / "lists")
    taiga, novel = (Source(own, tmp_path / own, tmp_path / "lists").read("dev")[0] for own in ("taiga", "dostoevsky"))
    assert [taiga.text[name.start : name.end] for name in taiga.names] == ["Олег Рогов"]
    parts = [(taiga.text[own.start : own.end], own.role, own.gender) for own in taiga.parts]
    assert parts == [("Олег", "first", "masc"), ("Рогов", "last", "masc")]
    assert [own.role for own in novel.parts] == ["last"] * len(novel.names)


@needs_transformer
def test_a_stopped_run_goes_on_and_its_weights_work(tmp_path, monkeypatch):
    from spacy_corefru.training.fine_tuning import fine_tune
    from spacy_corefru.training.joint_learner import JointLearner

    work, weights, file = tmp_path / "work", tmp_path / "weights", tmp_path / "transformer.cfg"
    tiny_corpus.write(tmp_path / "corpora", tmp_path / "lists")
    tiny_corpus.write_teacher(tmp_path / "teacher")
    convert(tmp_path / "corpora", tmp_path / "lists", work, str(tmp_path / "teacher"))
    shutil.copytree(BUNDLED, weights, ignore=shutil.ignore_patterns("accurate"))
    config = Config().from_disk(ROOT / "configs" / "transformer.cfg")
    config["transformer"] |= {"layers": 2, "frozen": 1}
    config["training"] |= {"words_per_lane": 1, "warmup_steps": 2, "checkpoint_steps": 10, "head_rate": 0.002}
    config["splits"]["rucoco"]["passes"] = 15
    config.to_disk(file)
    steps, resumed, step = [], {}, JointLearner.step

    def stopping(learner, *arguments):
        steps.append(arguments)
        if len(steps) == 13:
            raise KeyboardInterrupt
        if len(steps) == 14:
            resumed.update({name: array.copy() for name, array in learner.to_arrays().items()})
        step(learner, *arguments)

    monkeypatch.setattr(JointLearner, "step", stopping)
    with pytest.raises(KeyboardInterrupt):
        fine_tune(file, work, weights)
    with pytest.raises(ValueError, match="was stopped"):
        export_accurate(work, weights)
    at_checkpoint = load_arrays(work / CHECKPOINT)
    fine_tune(file, work, weights)
    assert len(steps) == at_checkpoint["steps"] + 3
    export_accurate(work, weights)
    calibrate(assemble(weights, bundled_configs(True)), work / "corpus", ["rucoco.dev"], weights)
    monkeypatch.setattr(name_heads, "SENTENCES", 20)
    tagger = (weights / "accurate" / "person_mentions.npz").read_bytes()
    name_heads.fit_name_heads(assemble(weights, bundled_configs(True)), work / "corpus", weights)
    assert (weights / "accurate" / "person_mentions.npz").read_bytes() != tagger
    doc = assemble(weights, bundled_configs(True))(tiny_corpus.story(tiny_corpus.PEOPLE[0])[0])
    assert (list(cast(doc)), links(doc)) == (["Олег Рогов", "Глеб Котов"], [("Он", "Олег")])
    assert all(np.any(own) for name, own in load_arrays(work / CHECKPOINT).items() if name.endswith(".up"))
    assert resumed.keys() <= at_checkpoint.keys() and any(name.startswith("exp_avg:") for name in resumed)
    for name, array in resumed.items():
        np.testing.assert_array_equal(array, at_checkpoint[name])
    config["training"]["seed"] += 1
    config.to_disk(file)
    with pytest.raises(ValueError, match="another config"):
        fine_tune(file, work, weights)

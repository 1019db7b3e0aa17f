"""The transformer's steps of the workflow, on the tiny corpus and two layers of the real base model."""

import random
import re
import shutil
from itertools import islice

import numpy as np
import pytest
import spacy
import tiny_corpus
from support import ROOT, cast, links, needs_transformer
from thinc.api import Config

from spacy_corefru.components.pipeline import bundled_configs
from spacy_corefru.document.gold import NAME_PARTS
from spacy_corefru.models.weights import BUNDLED, load_arrays
from spacy_corefru.training.bundle import CHECKPOINT, assemble, export_accurate
from spacy_corefru.training.calibration import calibrate
from spacy_corefru.training.convert import convert, to_doc
from spacy_corefru.training.corpora.document import Document, GoldName
from spacy_corefru.training.corpora.sources import CORPORA, Source
from spacy_corefru.training.name_maker import NameMaker
from spacy_corefru.training.templates import NAMES, PEOPLE, from_templates


def test_the_corpora_give_the_roles_of_name_words(tmp_path):
    tiny_corpus.write(tmp_path, tmp_path / "lists")
    taiga, novel = (Source(own, tmp_path / own, tmp_path / "lists").read("dev")[0] for own in ("taiga", "dostoevsky"))
    assert [taiga.text[name.start : name.end] for name in taiga.names] == ["Олег Рогов"]
    parts = [(taiga.text[own.start : own.end], own.role, own.gender) for own in taiga.parts]
    assert parts == [("Олег", "first", "masc"), ("Рогов", "last", "masc")]
    assert [own.role for own in novel.parts] == ["last"] * len(novel.names)


def test_made_texts_have_names_with_their_roles():
    nlp, name = spacy.blank("ru"), Document("", "Олег Рогов", [GoldName(0, 10)])
    docs = list(islice(from_templates(nlp, NameMaker([to_doc(nlp, name)], random.Random(0)), NAMES, PEOPLE), 900))
    assert not any(re.search(r"[{}\[\]|+⟨#]", doc.text) for doc in docs)
    parts = {(span.text, span.label_) for doc in docs for span in doc.spans[NAME_PARTS]}
    assert {("Олегом", "first"), ("ФИО1", "last")} <= parts and ("Олегом", "last") not in parts
    assert not any("ГГГГ" in span.text for doc in docs for span in doc.spans["person_mentions"])


@needs_transformer
def test_a_stopped_run_goes_on_and_its_weights_work(tmp_path, monkeypatch):
    from spacy_corefru.training.fine_tuning import fine_tune
    from spacy_corefru.training.joint_learner import JointLearner

    work, weights, file = tmp_path / "work", tmp_path / "weights", tmp_path / "transformer.cfg"
    tiny_corpus.write(tmp_path / "corpora", tmp_path / "lists")
    tiny_corpus.write_teacher(tmp_path / "teacher")
    sources = {own: Source(own, tmp_path / "corpora" / own, tmp_path / "lists") for own in CORPORA}
    convert(sources, work, str(tmp_path / "teacher"))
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
        fine_tune(file, work, weights, "default")
    with pytest.raises(ValueError, match="was stopped"):
        export_accurate(work / "transformer", weights, "default")
    at_checkpoint = load_arrays(work / "transformer" / CHECKPOINT)
    fine_tune(file, work, weights, "default")
    assert len(steps) == at_checkpoint["steps"] + 3
    second = Config().from_disk(ROOT / "configs" / "transformer_second.cfg")
    second["transformer"] = config["transformer"]
    second["splits"]["made"]["made"] = 10
    second.to_disk(tmp_path / "second.cfg")
    fine_tune(tmp_path / "second.cfg", work, weights, "default")
    export_accurate(work / "second", weights, "default")
    calibrate(assemble(weights, bundled_configs(True)), work / "corpus", ["rucoco.dev"], weights)
    doc = assemble(weights, bundled_configs(True))(tiny_corpus.story(tiny_corpus.PEOPLE[0])[0])
    assert (list(cast(doc)), links(doc)) == (["Олег Рогов", "Глеб Котов"], [("Он", "Олег")])
    rounds = [load_arrays(work / folder / CHECKPOINT) for folder in ("transformer", "second")]
    before, after = (
        np.concatenate([own[name].ravel() for name in sorted(own) if re.fullmatch(r"transformer.*up", name)])
        for own in rounds
    )
    assert 0 < np.abs(after - before).mean() < np.abs(before).mean() / 10
    assert resumed.keys() <= at_checkpoint.keys() and any(name.startswith("exp_avg:") for name in resumed)
    for name, array in resumed.items():
        np.testing.assert_array_equal(array, at_checkpoint[name])
    config["training"]["seed"] += 1
    config.to_disk(file)
    with pytest.raises(ValueError, match="another config"):
        fine_tune(file, work, weights, "default")

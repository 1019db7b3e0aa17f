"""The real project.yml and configs, run on a copy of the project with a tiny corpus."""

import json
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
import spacy
import tiny_corpus
from support import ROOT, cast, links

from spacy_corefru.training.corpora.sources import Source


def spacy_command(folder, *arguments):
    result = subprocess.run(
        [sys.executable, "-m", "spacy", *map(str, arguments)], cwd=folder, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    for name in ("project.yml", "setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for name in ("configs", "docs", "spacy_corefru"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.npz", "__pycache__"))
    tiny_corpus.write(folder / "my corpora", folder / "assets" / "lists")
    tiny_corpus.write_teacher(folder / "teacher")
    for config in (folder / "configs").glob("*.cfg"):
        text = re.sub(r"max_steps = \d\d+", "max_steps = 40", config.read_text("utf-8"))
        config.write_text(
            text.replace("size = 2500", "size = 200").replace("warmup_steps = 100", "warmup_steps = 2"), "utf-8"
        )
    overrides = ["--vars.corpora", "my corpora", "--vars.teacher", "teacher"]
    spacy_command(folder, "project", "assets", ".", *overrides)
    spacy_command(folder, "project", "run", "all", ".", *overrides)
    return folder


def test_training_learns_the_tiny_corpus(project):
    scores = json.loads((project / "work" / "metrics" / "evaluate.test.json").read_text())
    assert scores["factrueval"]["track2"]["f"] == scores["dostoevsky"]["f"] == scores["runormas"]["exact"] == 1
    assert scores["rucoco"]["personal"]["f"] == scores["rucor"]["personal"]["f"] == 1


def test_the_packaged_pipeline_loads(project, tmp_path):
    zipfile.ZipFile(next((project / "work" / "dist").glob("ru_corefru*.whl"))).extractall(tmp_path)
    doc = spacy.load(next((tmp_path / "ru_corefru").glob("ru_corefru-*")))(tiny_corpus.story(tiny_corpus.PEOPLE[0])[0])
    assert (list(cast(doc)), links(doc)) == (["Олег Рогов", "Глеб Котов"], [("Он", "Олег")])
    metadata = next(tmp_path.glob("*.dist-info/METADATA")).read_text("utf-8")
    assert "Requires-Dist: spacy-corefru" in metadata.replace("_", "-") and "core_news" not in metadata


def test_training_is_seeded(project):
    for output in ("first", "second"):
        spacy_command(
            project,
            "train",
            "configs/person_mentions.cfg",
            "-o",
            output,
            "--training.max_steps",
            3,
        )
    first, second = (
        (project / output / "model-last/person_mentions/weights.npz").read_bytes() for output in ("first", "second")
    )
    assert first == second


def test_a_downloaded_archive_is_unpacked_and_verified(tmp_path):
    tiny_corpus.write(tmp_path / "upstream", tmp_path / "lists")
    archive = shutil.make_archive(tmp_path / "download", "zip", tmp_path, "upstream/nerel")
    shutil.move(archive, tmp_path / "nerel")
    source = Source.open("nerel", tmp_path, tmp_path / "lists", tmp_path / "unpacked")
    source.verify()
    (source.root / "NEREL-v1.1" / "dev0.txt").write_text("changed")
    with pytest.raises(ValueError, match="missing or changed files"):
        source.verify()
    with pytest.raises(FileNotFoundError, match="spacy project assets"):
        Source.open("rucoco", tmp_path, tmp_path / "lists", tmp_path / "unpacked")

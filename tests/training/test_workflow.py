"""The real project.yml and configs, run on a copy of the project with a tiny corpus."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
import spacy
import srsly
import tiny_corpus
from support import ROOT, cast, links

from spacy_corefru.models.weights import BUNDLED
from spacy_corefru.training.corpora.sources import Source

WEIGHTS = "spacy_corefru/models/weights"
STARTING_WEIGHTS = ("vectors.npz", "person_mentions.npz", "name_lattice.npz")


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
    # The bundled small tagger stands in for the transformer, and training has no other weights to start from.
    for name in STARTING_WEIGHTS:
        shutil.copy(BUNDLED / name, folder / WEIGHTS)
    tiny_corpus.write(folder / "my corpora", folder / "assets" / "lists")
    tiny_corpus.write_teacher(folder / "teacher")
    shutil.move(shutil.make_archive(folder / "wheel", "zip", folder, "teacher"), folder / "assets" / "ru_core_news_lg")
    for config in (folder / "configs").glob("*.cfg"):
        text = re.sub(r"max_steps = \d\d+", "max_steps = 40", config.read_text("utf-8"))
        text = re.sub(r"(made|strings) = \d{3,}", r"\1 = 300", text).replace("accurate = true", "accurate = false")
        config.write_text(
            text.replace("size = 2500", "size = 200").replace("warmup_steps = 100", "warmup_steps = 2"), "utf-8"
        )
    overrides = ["--vars.corpora", "my corpora"]
    spacy_command(folder, "project", "assets", ".", *overrides)
    for command in ("train", "all"):
        spacy_command(folder, "project", "run", command, ".", *overrides)
    return folder


def test_training_learns_the_tiny_corpus(project):
    assert all((project / WEIGHTS / name).read_bytes() != (BUNDLED / name).read_bytes() for name in STARTING_WEIGHTS)
    scores = json.loads((project / "work" / "metrics" / "evaluate.test.json").read_text())
    assert scores["factrueval"]["track2"]["f"] == scores["dostoevsky"]["f"] == scores["runormas"]["exact"] == 1
    assert scores["rucoco"]["personal"]["f"] == scores["rucor"]["personal"]["f"] == 1
    speakers = scores["speech"]["dostoevsky"]["speakers"], scores["speech"]["rucoco"]
    assert [(own["f"], own["gold"]) for own in speakers] == [(1, 3), (1, 3)]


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
    with pytest.raises(ValueError, match="changed files"):
        source.verify()
    with pytest.raises(FileNotFoundError, match="spacy project assets"):
        Source.open("rucoco", tmp_path, tmp_path / "lists", tmp_path / "unpacked")


def test_a_failed_download_is_named(tmp_path):
    (tmp_path / "nerel").write_bytes(b"PK\x03\x04 and then the connection broke")
    with pytest.raises(ValueError, match="nerel is not a whole ZIP archive.*Delete it"):
        Source.open("nerel", tmp_path, tmp_path / "lists", tmp_path / "unpacked")


def test_the_checksum_of_rucor_covers_only_the_listed_documents(tmp_path):
    tiny_corpus.write(tmp_path / "corpora", tmp_path / "lists")

    def checksum(name, change):
        shutil.copytree(tmp_path / "corpora", tmp_path / name)
        for table, row in (("Documents.txt", "x\tother.txt"), ("Groups.txt", "x\t1\t0\t5")):
            path = tmp_path / name / "rucor" / table
            path.write_bytes(change(path.read_text(), row).encode())
        return Source("rucor", tmp_path / name / "rucor", tmp_path / "lists").checksum()

    copy = checksum("copy", lambda table, row: table)
    assert checksum("upstream", lambda table, row: f"{table}\n{row}\n".replace("\n", "\r\n")) == copy
    assert checksum("changed", lambda table, row: table.replace("\t0\t", "\t1\t")) != copy


def test_the_commands_run_as_windows_splits_them(project):
    commands = {command["name"]: command["script"] for command in srsly.read_yaml(project / "project.yml")["commands"]}
    assert all(line.startswith("python -m spacy_corefru.training ") for lines in commands.values() for line in lines)
    line = commands["export"][0].replace("${vars.work}", "work").replace("${vars.weights}", "my weights")
    subprocess.run([sys.executable, *shlex.split(line, posix=False)[1:]], cwd=project, check=True)
    assert (project / "my weights" / "vectors.npz").exists()

"""The real project.yml and configs, run on a copy of the project with a tiny corpus."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import spacy
import srsly
import tiny_corpus
from support import ALL, ROOT, cast, links, needs_transformer

from spacy_corefru.components.pipeline import bundled_configs
from spacy_corefru.models.weights import BUNDLED
from spacy_corefru.training.bundle import assemble
from spacy_corefru.training.corpora.sources import CORPORA, Source, corpora_of
from spacy_corefru.training.recipes import load_recipe

WEIGHTS = "spacy_corefru/models/weights"
OWN_FILES = [*ALL, "name_lattice", "shared_encoder"]
COMMON_FILES = ["vectors", "people_linker", "pronoun_roles", "name_coref_published"]
BARRED = ["nerel", "rucoco", "runormas"]
OVERRIDES = [".", "--vars.corpora", "my corpora", "--vars.jobs", 1]


def spacy_command(folder, *arguments):
    result = subprocess.run(
        [sys.executable, "-m", "spacy", *map(str, arguments)], cwd=folder, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def copy_project(folder, transformer_folder):
    """It has no weights but the vectors and the transformer, and trains briefly."""
    for name in ("project.yml", "setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for name in ("configs", "docs", "spacy_corefru"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.npz", "__pycache__"))
    shutil.copy(BUNDLED / "vectors.npz", folder / WEIGHTS)
    shutil.copytree(BUNDLED / transformer_folder, folder / WEIGHTS / transformer_folder, dirs_exist_ok=True)
    tiny_corpus.write(folder / "my corpora", folder / "assets" / "lists")
    tiny_corpus.write_teacher(folder / "teacher")
    shutil.move(shutil.make_archive(folder / "wheel", "zip", folder, "teacher"), folder / "assets" / "ru_core_news_lg")
    for config in (folder / "configs").rglob("*.cfg"):
        text = re.sub(r"(?m)^(max_steps|steps) = \d\d+", r"\1 = 60", config.read_text("utf-8"))
        text = text.replace("made = 1500", "made = 40")  # More namesakes would outweigh the tiny corpus's people.
        text = re.sub(r"(?m)^(made|strings|words) = \d{3,}", r"\1 = 300", text).replace("rows = 2560", "rows = 160")
        config.write_text(re.sub(r"warmup_steps = \d+", "warmup_steps = 2", text), "utf-8")
    spacy_command(folder, "project", "assets", *OVERRIDES)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    copy_project(folder, "accurate")
    spacy_command(folder, "project", "run", "train", *OVERRIDES)
    for name in (*COMMON_FILES[1:], "open/name_lattice"):
        shutil.copy(BUNDLED / f"{name}.npz", folder / WEIGHTS / f"{name}.npz")
    (folder / "second run.log").write_text(spacy_command(folder, "project", "run", "all", *OVERRIDES), "utf-8")
    return folder


@needs_transformer
def test_training_learns_the_tiny_corpus(project):
    scores = json.loads((project / "work" / "metrics" / "evaluate.test.json").read_text())
    assert scores["factrueval"]["track2"]["f"] == scores["dostoevsky"]["f"] == scores["runormas"]["exact"] == 1
    assert scores["rucoco"]["personal"]["f"] == scores["rucor"]["personal"]["f"] == 1
    speakers = scores["speech"]["dostoevsky"]["speakers"], scores["speech"]["rucoco"]
    assert [(own["f"], own["gold"]) for own in speakers] == [(1, 3), (1, 3)]


@needs_transformer
def test_a_second_run_skips_the_finished_steps(project):
    skipped = re.findall(r"Skipping '(.+)'", (project / "second run.log").read_text("utf-8"))
    assert skipped == srsly.read_yaml(project / "project.yml")["workflows"]["train"]


@needs_transformer
def test_the_open_set_is_made_with_no_barred_corpus_and_no_default_weights_at_hand(tmp_path):
    copy_project(tmp_path, "open/accurate")
    for corpus in BARRED:
        shutil.rmtree(tmp_path / "my corpora" / corpus)
    for file in (tmp_path / "assets" / "labels").glob("rucoco*"):
        file.unlink()
    spacy_command(tmp_path, "project", "run", "train-open", *OVERRIDES)
    files = [{file.stem for file in (tmp_path / WEIGHTS / own).glob("*.npz")} for own in ("open", ".")]
    assert files == [set(OWN_FILES), set(COMMON_FILES)]
    doc = assemble(tmp_path / WEIGHTS, bundled_configs(False, "open"))(tiny_corpus.story(tiny_corpus.PEOPLE[0])[0])
    assert (list(cast(doc))[:2], links(doc)) == (["Олег Рогов", "Глеб Котов"], [("Он", "Олег")])


@pytest.mark.parametrize("file", sorted((ROOT / "configs").glob("*.cfg")), ids=lambda file: file.stem)
def test_no_open_recipe_names_a_barred_corpus(file):
    assert sorted(CORPORA.keys() - corpora_of("open")) == BARRED
    assert not re.search(rf"(?:{'|'.join(BARRED)})\.", json.dumps(load_recipe(file, "open")))


def test_the_licences_of_the_table_are_those_that_the_assets_state():
    assets = {Path(own["dest"]).name: own["description"] for own in srsly.read_yaml(ROOT / "project.yml")["assets"]}
    assert [name for name, own in CORPORA.items() if (own.licence or "no licence") not in assets[name]] == []


@needs_transformer
def test_the_packaged_pipeline_loads(project, tmp_path):
    zipfile.ZipFile(next((project / "work" / "dist").glob("ru_corefru*.whl"))).extractall(tmp_path)
    doc = spacy.load(next((tmp_path / "ru_corefru").glob("ru_corefru-*")))(tiny_corpus.story(tiny_corpus.PEOPLE[0])[0])
    assert (list(cast(doc)), links(doc)) == (["Олег Рогов", "Глеб Котов"], [("Он", "Олег")])
    metadata = next(tmp_path.glob("*.dist-info/METADATA")).read_text("utf-8")
    assert "Requires-Dist: spacy-corefru" in metadata.replace("_", "-") and "core_news" not in metadata


@needs_transformer
def test_training_is_seeded(project):
    file = project / "work" / "person_mentions" / "model-last" / "person_mentions" / "weights.npz"
    first = file.read_bytes()
    file.unlink()
    spacy_command(project, "project", "run", "fit-person-mentions", *OVERRIDES)
    assert file.read_bytes() == first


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


@needs_transformer
def test_the_commands_run_as_windows_splits_them(project):
    commands = {command["name"]: command["script"] for command in srsly.read_yaml(project / "project.yml")["commands"]}
    assert all(line.startswith("python -m spacy_corefru.training ") for lines in commands.values() for line in lines)
    line = commands["export"][0].replace("${vars.work}", "work").replace("${vars.weights}", "my weights")
    subprocess.run([sys.executable, *shlex.split(line, posix=False)[1:]], cwd=project, check=True)
    assert (project / "my weights" / "vectors.npz").exists()

"""From trained pipelines to the folder of weights that ships, and from such a folder to a pipeline and its wheel."""

import subprocess
import sys
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.package import package
from spacy.language import Language
from thinc.api import Model

from ..components.network import WEIGHTS_FILE, StoredWeights
from ..models.vectors import Vectors
from ..models.weights import Arrays, dump_arrays, load_arrays
from ..rewrite import roles

# For each weight file, the component that it is taken from in the training output of the same name.
TRAINED = {
    "person_mentions": "person_mentions",
    "name_coref": "name_coref",
    "name_coref_published": "name_coref",
    "pronoun_anaphora": "pronoun_anaphora",
    "noun_coref": "noun_coref",
}
DEFAULT_PIPELINE: dict[str, dict[str, Any]] = {
    "person_mentions": {},
    "name_coref": {},
    "pronoun_anaphora": {},
    "noun_coref": {},
}
PUBLISHED_NAMES = {"person_mentions": {"method": "rules"}, "name_coref": {"method": "published"}}


def _load(path: Path) -> Arrays:
    return load_arrays(path, str(path))


def export_weights(work: Path, weights: Path) -> None:
    """Networks are stored in half precision, and the word vectors once for all of them."""
    files = {"vectors": _load(work / "vectors.npz")}
    folders = {name: work / name / "model-last" / component for name, component in TRAINED.items()}
    for name, folder in (folders | {roles.WEIGHTS: work / roles.WEIGHTS}).items():
        arrays = _load(folder / WEIGHTS_FILE)
        files[name] = {
            key: array.astype("float16") if array.dtype == "float32" else array
            for key, array in arrays.items()
            if key not in files["vectors"]
        }
    weights.mkdir(parents=True, exist_ok=True)
    for name, arrays in files.items():
        (weights / f"{name}.npz").write_bytes(dump_arrays(arrays))


def assemble(
    weights: Path, components: Mapping[str, Mapping[str, Any]] = DEFAULT_PIPELINE, base: Language | None = None
) -> Language:
    nlp = base or spacy.blank("ru")
    nlp.max_length = 10**7
    vectors = _load(weights / "vectors.npz")
    for factory, config in components.items():
        pipe = nlp.add_pipe(factory, config=dict(config))
        if config.get("method") == "forest":
            continue
        file = weights / (f"{factory}_published.npz" if config.get("method") == "published" else f"{factory}.npz")
        assert isinstance(pipe, StoredWeights)
        pipe.from_arrays(_load(file) | vectors, str(file))
    return nlp


def role_network(weights: Path) -> Model:
    """The network of resolved text, from a folder of weights."""
    file = weights / f"{roles.WEIGHTS}.npz"
    return roles.load_role_network(
        _load(file), Vectors.from_arrays(_load(weights / "vectors.npz"), str(weights)), str(file)
    )


def build_wheels(weights: Path, work: Path) -> None:
    """Build the pipeline `ru_corefru` and the library in the current folder, into `work/dist`."""
    nlp, release = assemble(weights), version("spacy-corefru")
    nlp.meta |= {"description": "Persons, their names and pronouns in Russian text", "license": "CC BY-NC 4.0"}
    (work / "packages").mkdir(parents=True, exist_ok=True)
    nlp.to_disk(work / "pipeline")
    package(work / "pipeline", work / "packages", name="corefru", version=release, create_sdist=False, force=True)
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", str(work / "dist")]
    subprocess.run([*build, "--wheel", str(work / "packages" / f"ru_corefru-{release}")], check=True)
    subprocess.run([*build, "."], check=True)

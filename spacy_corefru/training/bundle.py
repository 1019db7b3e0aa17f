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

from ..components.base import WEIGHTS_FILE
from ..components.pipeline import COMPONENTS, NETWORKS, bundled_configs
from ..components.trainable import Trainable
from ..models.defaults import OPEN, SHARED_ENCODER, SHARING, in_set
from ..models.syntax import SYNTAX
from ..models.transformer.shared import PREFIX, TRANSFORMER
from ..models.vectors import VECTORS
from ..models.weights import Arrays, bundled_arrays, dump_arrays, load_arrays
from ..names.bundled import LATTICE
from ..persons.linking import LINKER
from ..published.literal_clustering import PUBLISHED_WEIGHTS
from ..rewrite import roles

DEFAULT_PIPELINE: Mapping[str, Mapping[str, Any]] = bundled_configs(accurate=False)
CHECKPOINT = "checkpoint.npz"
"""In the folder of each round of the transformer's training, which is named after its config."""
GROUPS = "groups"
"""The folder of the pronoun ranker's last weights."""
PUBLISHED_NAMES = {"person_mentions": {"method": "rules"}, "name_coref": {"method": "published"}}


def export_weights(work: Path, weights: Path, weight_set: str) -> None:
    """Networks are stored in half precision, and what several of them share only once.

    The open set also gives the files that all the sets have in common.
    """
    vectors, files = load_arrays(work / f"{VECTORS}.npz"), {}
    folders = {name: work / name / "model-last" / name for name in COMPONENTS}
    folders |= {"person_mentions": work / LATTICE / "person_mentions", "pronoun_anaphora": work / GROUPS}
    for name, folder in folders.items():
        files[name] = _trained(folder, vectors)
    files[LATTICE] = _taken_out(files["person_mentions"], LATTICE)
    for name in SHARING:
        files[SHARED_ENCODER] = _taken_out(files[name], "encoder.", f"{SYNTAX}.")
    files = {in_set(weight_set, name): own for name, own in files.items()} | {VECTORS: vectors}
    if weight_set == OPEN:
        files[LINKER] = load_arrays(work / f"{LINKER}.npz")
        files[roles.WEIGHTS] = _trained(work / roles.WEIGHTS, vectors)
    _write(files, weights)


def export_published(work: Path, weights: Path) -> None:
    """The pair weights of the published method, which all the sets have in common too."""
    _write({PUBLISHED_WEIGHTS: _trained(work / PUBLISHED_WEIGHTS / "model-last" / "name_coref", {})}, weights)


def _trained(folder: Path, vectors: Arrays) -> Arrays:
    return _halved({key: array for key, array in load_arrays(folder / WEIGHTS_FILE).items() if key not in vectors})


def _taken_out(arrays: Arrays, *prefixes: str) -> Arrays:
    return {key: arrays.pop(key) for key in list(arrays) if key.startswith(prefixes)}


def finished_round(folder: Path) -> Arrays:
    """The last checkpoint of a round of the transformer's training."""
    arrays = load_arrays(folder / CHECKPOINT)
    if arrays["steps_done"] < arrays["steps"]:
        raise ValueError(f"The training in {folder} was stopped. Run its step again to go on.")
    return arrays


def export_accurate(folder: Path, weights: Path, weight_set: str) -> None:
    """The transformer's change once, and the heads of each network, from the folder of a finished round."""
    arrays = finished_round(folder)
    files = {TRANSFORMER: {key: own for key, own in arrays.items() if key.startswith(PREFIX)}}
    for factory in NETWORKS:
        heads = {key.removeprefix(f"{factory}/"): own for key, own in arrays.items() if key.startswith(f"{factory}/")}
        files[f"accurate/{factory}"] = heads
    _write({in_set(weight_set, name): _halved(own) for name, own in files.items() if own}, weights)


def _halved(arrays: Arrays) -> Arrays:
    return {key: array.astype("float16") if array.dtype == "float32" else array for key, array in arrays.items()}


def _write(files: Mapping[str, Arrays], weights: Path) -> None:
    for name, arrays in files.items():
        (weights / name).parent.mkdir(parents=True, exist_ok=True)
        (weights / f"{name}.npz").write_bytes(dump_arrays(arrays))


def assemble(
    weights: Path, components: Mapping[str, Mapping[str, Any]] = DEFAULT_PIPELINE, base: Language | None = None
) -> Language:
    """A pipeline of these factories and settings, with the weights of a folder."""
    nlp = base or spacy.blank("ru")
    nlp.max_length, table = 10**7, bundled_arrays(VECTORS, folder=weights)
    for factory, config in components.items():
        pipe = nlp.add_pipe(factory, config=dict(config))
        if isinstance(pipe, Trainable):
            lattice = [in_set(pipe.weight_set, LATTICE)] * (factory == "person_mentions")
            pipe.from_arrays(bundled_arrays(*pipe.bundled, *lattice, folder=weights) | table, str(weights))
    return nlp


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

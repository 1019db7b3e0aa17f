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

from ..components.base import WEIGHTS_FILE
from ..components.pipeline import COMPONENTS, NETWORKS, bundled_configs
from ..components.trainable import Trainable
from ..models.convolution import build_convolution_encoder
from ..models.defaults import ENCODERS
from ..models.network import load_network
from ..models.transformer.shared import BUNDLED as TRANSFORMER
from ..models.transformer.shared import PREFIX
from ..models.weights import Arrays, dump_arrays, load_arrays
from ..names.bundled import LATTICE
from ..persons.linking import LINKER
from ..rewrite import roles

DEFAULT_PIPELINE: Mapping[str, Mapping[str, Any]] = bundled_configs(accurate=False)
CHECKPOINT = "checkpoint.npz"
"""In the folder of each round of the transformer's training, which is named after its config."""
PUBLISHED_NAMES = {"person_mentions": {"method": "rules"}, "name_coref": {"method": "published"}}


def export_weights(work: Path, weights: Path) -> None:
    """Networks are stored in half precision, and the word vectors once for all of them."""
    files = {name: load_arrays(work / f"{name}.npz") for name in ("vectors", LINKER)}
    folders = {name: work / name / "model-last" / name for name in COMPONENTS} | {roles.WEIGHTS: work / roles.WEIGHTS}
    folders["name_coref_published"] = work / "name_coref_published" / "model-last" / "name_coref"
    folders["person_mentions"] = work / LATTICE / "person_mentions"
    tagger = load_arrays(folders["person_mentions"] / WEIGHTS_FILE)
    files[LATTICE] = {key: array for key, array in tagger.items() if key.startswith(LATTICE)}
    for name, folder in folders.items():
        arrays, shared = load_arrays(folder / WEIGHTS_FILE), files["vectors"] | files[LATTICE]
        files[name] = _halved({key: array for key, array in arrays.items() if key not in shared})
    _write(files, weights)


def finished_round(folder: Path) -> Arrays:
    """The last checkpoint of a round of the transformer's training."""
    arrays = load_arrays(folder / CHECKPOINT)
    if arrays["steps_done"] < arrays["steps"]:
        raise ValueError(f"The training in {folder} was stopped. Run its step again to go on.")
    return arrays


def export_accurate(folder: Path, weights: Path) -> None:
    """The transformer's change once, and the heads of each network, from the folder of a finished round."""
    arrays = finished_round(folder)
    files = {TRANSFORMER: _halved({key: own for key, own in arrays.items() if key.startswith(PREFIX)})}
    for factory in NETWORKS:
        heads = {key.removeprefix(f"{factory}/"): own for key, own in arrays.items() if key.startswith(f"{factory}/")}
        files[f"accurate/{factory}"] = _halved(heads)
    _write(files, weights)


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
    nlp.max_length = 10**7
    common = load_arrays(weights / "vectors.npz") | load_arrays(weights / f"{LATTICE}.npz")
    for factory, config in components.items():
        pipe = nlp.add_pipe(factory, config=dict(config))
        if isinstance(pipe, Trainable):
            file = weights / f"{pipe.bundled}.npz"
            shared = load_arrays(weights / f"{TRANSFORMER}.npz") if getattr(pipe, "is_accurate", False) else {}
            pipe.from_arrays(load_arrays(file) | common | shared, str(file))
    return nlp


def role_network(weights: Path) -> Model:
    """The network of resolved text, from a folder of weights."""
    network = roles.build_role_network(build_convolution_encoder(**ENCODERS[roles.WEIGHTS]))
    return load_network(
        network, load_arrays(weights / f"{roles.WEIGHTS}.npz") | load_arrays(weights / "vectors.npz"), str(weights)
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

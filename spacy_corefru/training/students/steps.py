"""The steps that train a student: each lays out its pages, fits it, and saves its networks."""

import random
import shutil
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from thinc.api import Model, fix_random_seed

from ...components.base import WEIGHTS_FILE
from ...models.defaults import ENCODERS
from ...models.feature_weights import FeatureWeights
from ...models.network import load_network, network_arrays, parameters_of
from ...models.small_encoder import build_convolution_encoder
from ...models.vectors import VECTORS, Vectors
from ...models.weights import bundled_arrays, dump_arrays, load_arrays
from ...names.bundled import LATTICE
from ...rewrite import roles
from ..bundle import GROUPS
from ..processes import in_processes
from ..recipes import load_recipe
from .pages import STATE_WIDTH, lay_out
from .sheets import MAKERS, OF_SHARDS, Workshop
from .teaching import shards_of


class _Task(NamedTuple):
    """Some pages for one process to make."""

    folder: Path
    settings: dict[str, Any]


def train_student(config_file: Path, work: Path, weights: Path, weight_set: str, jobs: int) -> None:
    """`weights` has the transformer that taught it. Each network is saved under `work`, in a folder of its name."""
    config, folder = load_recipe(config_file, weight_set), work / "pages" / config_file.stem
    write_pages(config, Workshop(work, weights, weight_set), folder, jobs)
    fit_student(config, ENCODERS[config["student"]["networks"][0]], folder, work, weight_set)
    shutil.rmtree(folder)


def train_groups(config_file: Path, work: Path, weights: Path, weight_set: str, jobs: int) -> None:
    """Save the trained pronoun ranker in `work/groups`, with its weights for groups refitted."""
    from .groups import fit_groups  # It imports torch, which the processes that make pages do not need.

    config, folder, name = load_recipe(config_file, weight_set), work / "pages" / GROUPS, "pronoun_anaphora"
    write_pages(config, Workshop(work, weights, weight_set), folder, jobs)
    arrays = load_arrays(work / name / "model-last" / name / WEIGHTS_FILE)
    arrays = fit_groups(arrays, _drawn(config, folder), _vectors(work), ENCODERS[name], config["training"])
    (work / GROUPS).mkdir(exist_ok=True)
    (work / GROUPS / WEIGHTS_FILE).write_bytes(dump_arrays(arrays))
    shutil.rmtree(folder)


def write_pages(config: Any, shop: Workshop, folder: Path, jobs: int) -> None:
    """Replace the folder with the pages of this config. They suit an encoder of any size."""
    shutil.rmtree(folder, ignore_errors=True)
    in_processes(partial(_make_pages, shop, config["training"]["rows"]), _tasks(config, shop.work, folder), jobs)


def _tasks(config: Any, work: Path, folder: Path) -> list[_Task]:
    """A section that is taught has one for each shard of its splits, and any other one for each of its `parts`."""
    tasks = []
    for name, settings in config["pages"].items():
        if MAKERS[settings["maker"]] in OF_SHARDS:
            parts = [{"shard": shard} for split in settings["splits"] for shard in shards_of(work, split)]
        else:
            parts = [{}] * settings.get("parts", 1)
        tasks += [_Task(folder / name / str(i), settings | part) for i, part in enumerate(parts)]
    return tasks


@cache
def _vectors(work: Path) -> Vectors:
    return Vectors.from_arrays(bundled_arrays(VECTORS, folder=work), str(work))


def _make_pages(shop: Workshop, rows: int, task: _Task) -> str:
    name, count = "/".join(task.folder.parts[-2:]), 0
    task.folder.mkdir(parents=True)
    sheets = MAKERS[task.settings["maker"]](shop, task.settings, random.Random(name))
    for count, page in enumerate(lay_out(sheets, rows, _vectors(shop.work)), 1):
        (task.folder / f"{count}.npz").write_bytes(dump_arrays(page))
    return f"{name}: {count} pages"


def fit_student(config: Any, encoder: dict[str, Any], pages: Path, work: Path, weight_set: str) -> None:
    """Train on a folder of pages. A page is drawn in proportion to the `weight` of its section."""
    from .fitting import STATES, fit  # It imports torch, which the processes that make pages do not need.

    fix_random_seed(config["training"]["seed"])
    vectors, nlp = _vectors(work), spacy.blank("ru")
    settings = {"weights": weight_set, "model": {"encoder": encoder}}
    networks = {name: _network(nlp, name, settings) for name in config["student"]["networks"]}
    shapes = {f"{STATES}.W": (STATE_WIDTH, encoder["width"]), f"{STATES}.b": (STATE_WIDTH,)}
    arrays = {name: np.zeros(shape, "float32") for name, shape in shapes.items()}
    for network in networks.values():
        load_network(network, vectors.to_arrays(), str(work), partly=True)
        arrays |= {key: np.asarray(layer.get_param(name)) for key, layer, name in parameters_of(network)}
    if start := config["student"].get("start_from"):
        earlier = load_arrays(work / start / "model-last" / start / WEIGHTS_FILE)
        arrays |= {key: earlier[key] for key in arrays.keys() & earlier.keys()}
    arrays = fit(arrays, _drawn(config, pages), vectors, encoder, config["training"]) | vectors.to_arrays()
    for name, network in networks.items():
        (work / name).mkdir(exist_ok=True)
        if name == roles.WEIGHTS:
            (work / name / WEIGHTS_FILE).write_bytes(dump_arrays(network_arrays(load_network(network, arrays, name))))
        else:
            alone = spacy.blank("ru")
            # The lattice is fitted to the tagger afterwards.
            pipe: Any = alone.add_pipe(name, config=settings)
            pipe.from_arrays(arrays | FeatureWeights({}).to_arrays(LATTICE), name)
            alone.to_disk(work / name / "model-last")


def _drawn(config: Any, pages: Path) -> dict[Path, float]:
    sections = config["pages"].items()
    return {file: own["weight"] for name, own in sections for file in sorted((pages / name).rglob("*.npz"))}


def _network(nlp: Any, name: str, settings: dict[str, Any]) -> Model:
    if name == roles.WEIGHTS:
        return roles.build_role_network(build_convolution_encoder(**settings["model"]["encoder"]))
    return nlp.add_pipe(name, config=settings).model

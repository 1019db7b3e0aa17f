"""Refitting what the pronoun ranker makes of a group.

A student sees few groups that are the right answer, and fewer that open a text, so it is apt to leave «они» unlinked in
«Иван и Мария пришли. Они опоздали». Only the weights of the features that groups alone have are changed.
"""

import random
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ...anaphora.ranking import ANTECEDENT
from ...models.vectors import Vectors
from ...models.weights import Arrays, load_arrays
from ..recipes import share_of_rate
from .fitting import as_tensors, ranking_loss
from .mirror import encode, rank

_LAYER, _PAIRS = f"{ANTECEDENT}.pair.W", f"pairs.{ANTECEDENT}"


def fit_groups(
    arrays: Arrays, pages: Mapping[Path, float], vectors: Vectors, encoder: Mapping[str, Any], settings: Any
) -> Arrays:
    """A trained ranker's arrays, with those weights fitted to the pages. `pages` has how often each file is drawn."""
    weights = {name: torch.from_numpy(own) for name, own in arrays.items() if own.dtype == "float32"}
    read = {file: page for file in pages if f"{_PAIRS}.labels" in (page := as_tensors(load_arrays(file), vectors))}
    states = {file: encode(weights, page, encoder["dilations"], encoder["heads"])[0] for file, page in read.items()}
    layer, is_free = weights[_LAYER], _of_groups_alone(list(read.values()))
    change = torch.zeros(len(layer), len(is_free), requires_grad=True)

    def changed() -> Tensor:
        return layer + torch.nn.functional.pad(change * is_free, (layer.shape[1] - len(is_free), 0))

    optimizer, steps = torch.optim.Adam([change]), settings["steps"]
    drawn = random.Random(settings["seed"]).choices(list(read), [pages[file] for file in read], k=steps)
    for step, file in enumerate(drawn, 1):
        logits = rank(weights | {_LAYER: changed()}, ANTECEDENT, states[file], read[file])
        optimizer.zero_grad()
        ranking_loss(logits, read[file][f"{_PAIRS}.anaphor"], read[file][f"{_PAIRS}.labels"]).backward()
        optimizer.param_groups[0]["lr"] = settings["learn_rate"] * share_of_rate(step, steps, settings)
        optimizer.step()
    return arrays | {_LAYER: changed().detach().numpy()}


def _of_groups_alone(pages: list[dict[str, Tensor]]) -> Tensor:
    """For each feature, whether it is zero for every candidate that is one word."""
    singles = [page[f"{_PAIRS}.features"][page[f"{_PAIRS}.first"] == page[f"{_PAIRS}.last"]] for page in pages]
    return ~torch.stack([own.any(dim=0) for own in singles]).any(dim=0)

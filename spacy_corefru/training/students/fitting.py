"""Fitting a small encoder and its heads to pages."""

import random
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...learning.lessons import USED_CASE_WEIGHT, USED_CASES
from ...models.embedding import Inputs, forget_words
from ...models.network import UNKNOWN
from ...models.syntax import CATEGORIES, COLUMNS, SYNTAX
from ...models.transformer.precision import has_bfloat16
from ...models.vectors import Vectors
from ...models.weights import Arrays, load_arrays
from ..processes import LANES
from ..recipes import share_of_rate
from .mirror import Tensors, dense, encode, rank
from .pages import STATE_SCALE

STATES = "states"
"""The head that gives the teacher's states. It is dropped after training."""
_REPORTS = 20
_IMPOSSIBLE = -1e4


def as_tensors(page: Arrays, vectors: Vectors) -> dict[str, Tensor]:
    """The page as `encode` takes it."""
    page = page | {"words.vectors": vectors.rows.take(page["words.vector_rows"], axis=0)}
    is_index = ("words.hashes", "labels.", "pairs.")
    return {
        name: torch.from_numpy(own.astype(int) if name.startswith(is_index) and own.dtype.kind == "i" else own)
        for name, own in page.items()
    }


def page_losses(weights: Tensors, page: Tensors, encoder: Mapping[str, Any]) -> dict[str, Tensor]:
    """The summed loss of each head that the page has labels for."""
    states, governor_loss = encode(weights, page, encoder["dilations"], encoder["heads"])
    losses = {"governor": governor_loss}
    for name, labels in page.items():
        kind, head, *column = name.split(".")
        if name == f"labels.{SYNTAX}":
            losses[head] = _syntax_loss(dense(weights, head, states).float(), labels)
        elif kind == "labels" and head != "governor":
            losses[head] = _cross_entropy(dense(weights, head, states).float(), labels).sum()
        elif column == ["labels"]:
            losses[head] = ranking_loss(rank(weights, head, states, page), page[f"pairs.{head}.anaphor"], labels)
        elif name == "teacher.states":
            errors = dense(weights, STATES, states).float() - labels / STATE_SCALE
            losses[STATES] = (errors.square().mean(dim=1) * page["teacher.emphasis"]).sum()
    return losses


def _cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(logits, labels, ignore_index=UNKNOWN, reduction="none")


def _syntax_loss(logits: Tensor, labels: Tensor) -> Tensor:
    known = dict(zip(CATEGORIES, labels.T, strict=True))
    parts = logits.split([own.stop - own.start for own in COLUMNS.values()], dim=1)
    losses = {name: _cross_entropy(own, known[name]) for name, own in zip(COLUMNS, parts, strict=True)}
    is_used = torch.isin(known["pos"], torch.tensor(USED_CASES))
    return (sum(losses.values()) + (USED_CASE_WEIGHT - 1) * is_used * losses["Case"]).sum()


def ranking_loss(logits: Tensor, anaphors: Tensor, labels: Tensor) -> Tensor:
    """Against the teacher's chances; or, where the labels say which pairs are right, that of their total chance."""
    _, rows, counts = torch.unique_consecutive(anaphors, return_inverse=True, return_counts=True)
    places = rows, torch.arange(len(rows)) - (counts.cumsum(0) - counts)[rows]
    table = torch.full((len(counts), int(counts.max())), _IMPOSSIBLE)
    logs = table.index_put(places, logits).log_softmax(dim=1)[places]
    if labels.dtype == torch.bool:
        return -table.index_put(places, logs.masked_fill(~labels, _IMPOSSIBLE)).logsumexp(dim=1).sum()
    return -(logs * labels).sum()


def fit(
    arrays: Arrays, pages: Mapping[Path, float], vectors: Vectors, encoder: Mapping[str, Any], settings: Any
) -> Arrays:
    """The weights after training from these first ones. `pages` has how often each file is drawn."""
    rng, threads = random.Random(settings["seed"]), max(torch.get_num_threads() // LANES, 1)
    weights = {name: torch.tensor(array, requires_grad=True) for name, array in arrays.items()}
    optimizers, steps, started = _optimizers(weights, settings), settings["steps"], time.monotonic()
    totals: Counter[str] = Counter()

    def learn(page: Tensors) -> tuple[Sequence[Tensor | None], dict[str, float]]:
        torch.set_num_threads(threads)
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16(torch.device("cpu"))):
            losses = page_losses(weights, page, encoder)
        total = sum(own * settings["weights"][head] for head, own in losses.items()) / settings["rows"] / LANES
        gradients = torch.autograd.grad(total, list(weights.values()), allow_unused=True, materialize_grads=True)
        return gradients, {head: own.item() for head, own in losses.items()}

    files, drawn = list(pages), np.cumsum(list(pages.values())).tolist()
    with ThreadPoolExecutor(LANES) as pool:
        for step in range(1, steps + 1):
            lanes = [load_arrays(file) for file in rng.choices(files, cum_weights=drawn, k=LANES)]
            for page in lanes:
                forget_words(Inputs(*(page[f"words.{name}"] for name in Inputs._fields)), settings["forgetting"])
            gradients, losses = zip(*pool.map(learn, [as_tensors(page, vectors) for page in lanes]), strict=True)
            for tensor, (first, *others) in zip(weights.values(), zip(*gradients, strict=True), strict=True):
                tensor.grad = sum(others, first)
            torch.nn.utils.clip_grad_norm_(weights.values(), 1, foreach=True)
            _step(optimizers, share_of_rate(step, steps, settings))
            for own in losses:
                totals.update(own | {"pages": 1})
            if step * _REPORTS % steps < _REPORTS:
                _report(totals, f"step {step} of {steps}, {time.monotonic() - started:.0f} s")
    return {name: tensor.detach().numpy() for name, tensor in weights.items()}


def _optimizers(weights: Tensors, settings: Any) -> list[torch.optim.Optimizer]:
    """Muon, which takes fewer steps than Adam does, is only for the matrices of inner layers."""
    inner = [name for name in weights if name.endswith(".W") and name.count(".") > 1 and ".score." not in name]
    # A row of the table is seldom used, and a distance's weight is added to logits, so both need longer steps.
    quick = [name for name in weights if name.endswith((".E", ".distance"))]
    rate, decay = settings["learn_rate"], settings["weight_decay"]
    groups = [
        {"params": [weights[name] for name in quick], "lr": 3 * rate},
        {"params": [own for name, own in weights.items() if name not in (*inner, *quick)], "lr": rate},
    ]
    matrices = [weights[name] for name in inner]
    return [
        torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=decay, fused=True),
        torch.optim.Muon(matrices, rate, weight_decay=decay, adjust_lr_fn="match_rms_adamw"),
    ]


def _step(optimizers: Sequence[torch.optim.Optimizer], share: float) -> None:
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["lr"] = share * group.setdefault("full_rate", group["lr"])
        optimizer.step()


def _report(totals: Counter[str], heading: str) -> None:
    pages = totals.pop("pages")
    print(
        f"{heading}; loss per page:", ", ".join(f"{head} {own / pages:.1f}" for head, own in totals.items()), flush=True
    )
    totals.clear()

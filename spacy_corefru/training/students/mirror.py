"""The small networks written in torch, where they train several times faster. Weights go by their saved names."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ...models.attention import BLOCK, DISTANCES, MASKED
from ...models.embedding import SCALES
from ...models.network import UNKNOWN
from ...models.small_encoder import ATTENTION

Tensors = Mapping[str, Tensor]

_ROUND = 256
"""torch compiles a product anew for each shape, so the rows of pairs are filled up to a multiple of this."""


def dense(weights: Tensors, name: str, rows: Tensor) -> Tensor:
    """The layer of this name."""
    return functional.linear(rows, weights[f"{name}.W"], weights[f"{name}.b"])


def encode(weights: Tensors, page: Tensors, dilations: Sequence[int], heads: int) -> tuple[Tensor, Tensor]:
    """The light encoder's row for each row of a page, and the loss of its first attention on the known governors.

    The page has each word's vector as "words.vectors".
    """
    hashed = functional.embedding_bag(page["words.hashes"], weights["encoder.hashes.E"], mode="sum")
    parts = torch.cat([hashed, page["words.vectors"], page["words.traits"]], dim=1) * torch.from_numpy(SCALES)
    rows, losses = dense(weights, "encoder.embed", parts), list[Tensor]()
    texts = page["words.text"].view(-1, BLOCK)
    mask = ((texts[:, :, None] != _three_blocks(texts)[:, None]) * float(MASKED)).to(rows.dtype)[:, None]
    is_word = (texts > 0).view(-1, 1).to(rows.dtype)
    for i, step in enumerate(dilations):
        name, scaled = f"encoder.layer{i}", _scaled(rows)
        if step == ATTENTION:
            hidden, logits = _attend(weights, name, scaled, mask, heads)
            losses += [] if losses else [_governor_loss(logits[:, 0], page["labels.governor"])]
        else:
            passed = functional.pad(dense(weights, f"{name}.neighbour", scaled) * is_word, (0, 0, step, step))
            left, right = weights[f"{name}.sides"].to(rows.dtype)
            hidden = dense(weights, f"{name}.own", scaled).addcmul(passed[: -2 * step], left)
            hidden = hidden.addcmul(passed[2 * step :], right).relu()
        rows = rows + dense(weights, f"{name}.out", hidden)
    return _scaled(rows), sum(losses, torch.zeros(()))


def _scaled(rows: Tensor) -> Tensor:
    return rows * torch.rsqrt((rows * rows).mean(dim=1, keepdim=True) + 1e-4)


def _three_blocks(blocks: Tensor) -> Tensor:
    padded = functional.pad(blocks, (0, 0) * (blocks.dim() - 1) + (1, 1))
    return torch.cat([padded[:-2], padded[1:-1], padded[2:]], dim=1)


def _attend(weights: Tensors, name: str, rows: Tensor, mask: Tensor, heads: int) -> tuple[Tensor, Tensor]:
    queries, keys, values = dense(weights, f"{name}.in", rows).view(len(rows) // BLOCK, BLOCK, 3, heads, -1).unbind(2)
    logits = (queries.transpose(1, 2) * queries.shape[3] ** -0.5) @ _three_blocks(keys).permute(0, 2, 3, 1)
    logits = logits + weights[f"{name}.distance"].view(heads, -1)[:, DISTANCES].to(logits.dtype) + mask
    read = logits.softmax(dim=-1) @ _three_blocks(values).transpose(1, 2)
    return read.transpose(1, 2).reshape(len(rows), -1), logits


def _governor_loss(logits: Tensor, governors: Tensor) -> Tensor:
    columns = governors - torch.arange(len(governors)) // BLOCK * BLOCK + BLOCK
    columns = torch.where((governors != UNKNOWN) & (columns >= 0) & (columns < 3 * BLOCK), columns, UNKNOWN)
    return functional.cross_entropy(logits.flatten(0, 1).float(), columns, ignore_index=UNKNOWN, reduction="sum")


def rank(weights: Tensors, head: str, states: Tensor, page: Tensors) -> Tensor:
    """The logit of each of a page's pairs for this ranker."""
    anaphor, first, last, entity, features = (
        page[f"pairs.{head}.{name}"] for name in ("anaphor", "first", "last", "entity", "features")
    )
    count, spare = len(anaphor), int(entity.max()) + 1
    words, owners = torch.unique_consecutive(anaphor, return_inverse=True)
    first, last, entity = _filled(first), _filled(last), _filled(entity, spare)
    anaphors = dense(weights, f"{head}.anaphor", states.index_select(0, _filled(words)))
    anaphor_term, anaphors = anaphors.index_select(0, _filled(owners)).chunk(2, dim=1)
    means = (states.index_select(0, first) + states.index_select(0, last)) / 2
    candidate_term, candidates = dense(weights, f"{head}.candidate", means).chunk(2, dim=1)
    inputs = torch.cat([anaphors * candidates, _filled(features).to(anaphors.dtype)], dim=1)
    pair = (dense(weights, f"{head}.pair", inputs) + anaphor_term + candidate_term).relu()
    sizes = torch.bincount(entity, minlength=(spare // _ROUND + 1) * _ROUND).clamp(min=1)[:, None] ** -0.5
    pooled = torch.zeros(len(sizes), pair.shape[1]).index_add(0, entity, pair.float()) * sizes
    own = dense(weights, f"{head}.own", pair) + dense(weights, f"{head}.entity.out", pooled).index_select(0, entity)
    return dense(weights, f"{head}.score", own.relu())[:count, 0].float()


def _filled(rows: Tensor, value: int = 0) -> Tensor:
    return functional.pad(rows, (0, 0) * (rows.dim() - 1) + (0, -len(rows) % _ROUND), value=value)

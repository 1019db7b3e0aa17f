"""The name tagger: for each word, whether it is outside a name, begins one or continues one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from thinc.api import Model

from ..russian.morphology import CASES
from .encoder import SYNTAX_COLUMNS, encode, encoder_shapes
from .inference import around, read
from .inputs import Inputs
from .layers import dense, dense_shapes, new_model, softmax

OUTSIDE, BEGIN, INSIDE = range(3)
HARMONY = 3.0
NEIGHBOURS, CONTEXT = 2, 8
"""How many words on either side of a possible name are tagged, and how many are read."""


@dataclass
class Tagging:
    tags: np.ndarray
    """The probabilities of the three tags for each word."""
    cases: np.ndarray
    """Those of the six cases, if the word has one."""


def build_tagger(width: int, steps: Sequence[int]) -> Model:
    shapes = encoder_shapes(width, steps) | dense_shapes("tags", width, 3)
    return new_model("name_tagger", encode, shapes, steps=list(steps))


def tag(model: Model, inputs: Inputs, suspects: np.ndarray) -> Tagging:
    """Tag these words and their neighbours. The others are no names."""
    rows = around(suspects, NEIGHBOURS, len(inputs))
    tags = np.full((len(inputs), 3), (1, 1e-9, 1e-9), dtype="float32")
    cases = np.full((len(inputs), len(CASES)), 1 / len(CASES), dtype="float32")
    if len(rows):
        states = read(model, inputs, rows, CONTEXT - NEIGHBOURS)
        tags[rows] = softmax(dense(model, "tags", states)[0])
        cases[rows] = softmax(dense(model, "syntax", states)[0][:, SYNTAX_COLUMNS["Case"]][:, 1:])
    return Tagging(tags, cases)


def harmonise(tags: np.ndarray, stems: np.ndarray, capitalised: np.ndarray) -> np.ndarray:
    """Move each capitalised word toward the verdict on the text's other words with its stem."""
    rows = np.flatnonzero(capitalised)
    groups = stems[rows]
    personal = 1 - tags[rows, OUTSIDE]
    others = np.bincount(groups)[groups] - 1
    lean = (np.bincount(groups, 2 * personal - 1)[groups] - (2 * personal - 1)) / (others + 1)
    harmonised = tags.copy()
    harmonised[rows, OUTSIDE] *= np.exp(-HARMONY * lean)
    return harmonised / harmonised.sum(axis=1, keepdims=True)


def decode(tags: np.ndarray) -> list[tuple[int, int]]:
    """The likeliest names, as word ranges, among the taggings in which a name starts with BEGIN."""
    names: list[tuple[int, int]] = []
    doubtful = np.concatenate([[False], tags[:, OUTSIDE] < 0.98, [False]])
    edges = (doubtful[1:] != doubtful[:-1]).nonzero()[0].tolist()
    for low, high in zip(edges[::2], edges[1::2], strict=True):
        # The best path that ends outside a name, and in one; a path is a linked list of its tags.
        out: tuple[float, tuple] = (0.0, ())
        within: tuple[float, tuple] = (-np.inf, ())
        for outside, begin, inside in np.log(tags[low:high]).tolist():
            score, path = out if out[0] >= within[0] else within
            if score + begin >= within[0] + inside:
                within = score + begin, (BEGIN, path)
            else:
                within = within[0] + inside, (INSIDE, within[1])
            out = score + outside, (OUTSIDE, path)
        path, end, found = (out if out[0] >= within[0] else within)[1], high, []
        for i in range(high - 1, low - 1, -1):
            label, path = path
            if label == BEGIN:
                found.append((i, end))
            if label != INSIDE:
                end = i
        names.extend(reversed(found))
    return names

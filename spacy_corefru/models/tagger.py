"""The name tagger: for each word, whether it is outside a name, begins one or continues one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from thinc.api import Model

from ..russian.morphology import CASES
from ..russian.text import Text
from .encoder import SYNTAX_COLUMNS, encode, encoder_shapes
from .inference import read
from .inputs import Inputs
from .layers import dense, dense_shapes, new_model, softmax

OUTSIDE, BEGIN, INSIDE = range(3)
HARMONY = 3.0
CONTEXT = 8


@dataclass
class Tagging:
    tags: np.ndarray
    """The probabilities of the three tags for each word."""
    cases: np.ndarray
    """Those of the six cases, if the word has one."""


def build_tagger(width: int, steps: Sequence[int]) -> Model:
    shapes = encoder_shapes(width, steps) | dense_shapes("tags", width, 3)
    return new_model("name_tagger", encode, shapes, steps=list(steps))


def worth_reading(text: Text) -> np.ndarray:
    """The words near one that could be a name: a third of a news item is not."""
    title = text.has("title")
    if not title.any():
        return np.arange(len(text))
    unknown = ~text.has("known") & ~text.has("mark") & ~text.has("digit")
    listed = text.has("Name", 0.05) | text.has("Surn", 0.05) | text.has("Patr", 0.05)
    # «Котов» and «Заяц» are common words, and may open a sentence.
    possible = (
        unknown
        | listed
        | (title & (~text.sentence_start | text.has("NOUN", 0.3) & text.has("anim")) & ~text.has("Orgn", 0.9))
    )
    return np.flatnonzero(np.convolve(possible, np.ones(2 * CONTEXT + 1))[CONTEXT:-CONTEXT])


def tag(model: Model, inputs: Inputs, rows: np.ndarray) -> Tagging:
    """Tag these rows as if they were the whole text. The others are no names."""
    tags = np.full((len(inputs), 3), (1, 1e-9, 1e-9), dtype="float32")
    cases = np.full((len(inputs), len(CASES)), 1 / len(CASES), dtype="float32")
    if len(rows):
        states = read(model, inputs[rows], np.arange(len(rows)))
        tags[rows] = softmax(dense(model, "tags", states)[0])
        cases[rows] = softmax(dense(model, "syntax", states)[0][:, SYNTAX_COLUMNS["Case"]][:, 1:])
    return Tagging(tags, cases)


def harmonise(tags: np.ndarray, stems: np.ndarray, capitalised: np.ndarray) -> np.ndarray:
    """Move each capitalised word toward the verdict on the text's other words with its stem."""
    rows = np.flatnonzero(capitalised)
    groups = np.unique(stems[rows], return_inverse=True)[1]
    personal = 1 - tags[rows, OUTSIDE]
    others = np.bincount(groups)[groups] - 1
    lean = (np.bincount(groups, 2 * personal - 1)[groups] - (2 * personal - 1)) / (others + 1)
    harmonised = tags.copy()
    harmonised[rows, OUTSIDE] *= np.exp(-HARMONY * lean)
    return harmonised / harmonised.sum(axis=1, keepdims=True)


def decode(tags: np.ndarray) -> list[tuple[int, int]]:
    """The likeliest names, as word ranges, among the taggings in which a name starts with BEGIN."""
    names: list[tuple[int, int]] = []
    edges = np.flatnonzero(np.diff(tags[:, OUTSIDE] < 0.98, prepend=False, append=False)).tolist()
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

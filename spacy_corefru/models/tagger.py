"""The name tagger: for each word, whether it is outside a name, begins one or continues one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from thinc.api import Model

from ..russian.morphology import CASES
from ..russian.text import Text
from .encoder import SYNTAX_COLUMNS, encode, encoder_shapes
from .inference import around, read
from .inputs import Inputs, previous
from .layers import dense, dense_shapes, new_model, softmax

OUTSIDE, BEGIN, INSIDE = range(3)
HARMONY = 3.0
NEIGHBOURS, CONTEXT = 2, 8
"""How many words on either side of a possible name are tagged, and how many are read."""
_SURNAME_ENDING = re.compile("..(?:[ое]в|ин|[сц]к)(?:|а|у|е|ы[мх]?|о[йм]|ий|ая|ого|ому|им|ую)$")


@dataclass
class Tagging:
    tags: np.ndarray
    """The probabilities of the three tags for each word."""
    cases: np.ndarray
    """Those of the six cases, if the word has one."""


def build_tagger(width: int, steps: Sequence[int]) -> Model:
    shapes = encoder_shapes(width, steps) | dense_shapes("tags", width, 3)
    return new_model("name_tagger", encode, shapes, steps=list(steps))


def worth_tagging(text: Text) -> np.ndarray:
    """The words that could be a name, with their neighbours. In a text of one letter case, any could."""
    title = text.has("title")
    if not title.any() or not text.has("lower").any():
        return np.arange(len(text))
    listed = text.has("Name", 0.05) | text.has("Surn", 0.05) | text.has("Patr", 0.05)
    unknown = ~(text.has("known") | text.has("mark") | text.has("digit")) & (title | ~text.has("latin"))
    # «Котов» and «Заяц» are common words, and may open a sentence.
    common = title & (~text.sentence_start | text.has("NOUN", 0.3) & text.has("anim"))
    place = common & text.has("Geox", 0.9)
    possible = listed | unknown | (common & ~place & ~text.has("Orgn", 0.9) & ~text.has("Abbr", 0.9))
    # «России» is no one. But «Ливанов» looks like a surname, and «Хьюстон» is one if «Уитни Хьюстон» is there.
    possible |= title & text.elsewhere(title & previous(title & (listed | unknown)))
    for i in place.nonzero()[0].tolist():
        possible[i] |= bool(_SURNAME_ENDING.search(text.words[i].key))
    return around(possible.nonzero()[0], NEIGHBOURS, len(text))


def tag(model: Model, inputs: Inputs, rows: np.ndarray) -> Tagging:
    """Tag these rows. The others are no names."""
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

"""The name tagger: for each word, whether it is outside a name, begins one or continues one."""

from typing import NamedTuple

import numpy as np
from thinc.api import Linear, Model

from ..models.convolution import words_around
from ..models.layers import named, softmax
from ..models.network import Batch, Passage, build_network
from ..models.syntax import SYNTAX, case_chances, syntax_head
from ..russian.morphology import CASES
from ..text.text import Text

TAGS, ROLE, GENDER = "tags", "role", "gender"
ROLES, GENDERS = ("first", "patronymic", "last", "nickname"), ("masc", "fem")
OUTSIDE, BEGIN, INSIDE = range(3)
HARMONY = 3.0
NEIGHBOURS = 2
"""How many words on either side of a possible name are tagged."""


class Tagging(NamedTuple):
    """Probabilities for each word of a text."""

    tags: np.ndarray
    cases: np.ndarray
    """Those of the six cases, if the word has one."""

    @property
    def in_name(self) -> np.ndarray:
        """That the word is part of a name."""
        return 1 - self.tags[:, OUTSIDE]

    @property
    def begins(self) -> np.ndarray:
        """That it is the first word of its name, if it is in one."""
        return self.tags[:, BEGIN] / (self.tags[:, BEGIN] + self.tags[:, INSIDE])


def build_tagger(encoder: Model, parts: bool = False) -> Model:
    """A network that tags names on this encoder. With `parts`, it also gives each word's role and gender."""
    width = encoder.get_dim("nO")
    sizes = {TAGS: 3} | ({ROLE: len(ROLES), GENDER: len(GENDERS)} if parts else {})
    return build_network(
        encoder, syntax_head(width), *(named(name, Linear(size, width)) for name, size in sizes.items())
    )


def tag(tagger: Model, text: Text, words: np.ndarray) -> Tagging:
    """Tag these words and their neighbours. The others are no names."""
    rows = words_around(words, NEIGHBOURS, len(text))
    tags = np.full((len(text), 3), (1, 1e-9, 1e-9), dtype="float32")
    cases = np.full((len(text), len(CASES)), 1 / len(CASES), dtype="float32")
    if len(rows):
        logits = tagger.predict(Batch([Passage(text, rows)]))
        tags[rows], cases[rows] = softmax(logits[TAGS]), case_chances(logits[SYNTAX])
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

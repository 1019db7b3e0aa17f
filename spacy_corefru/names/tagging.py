"""The name tagger: whether each word is outside a name, begins one or continues one; and its role, gender and case."""

from typing import NamedTuple

import numpy as np
from thinc.api import Linear, Model

from ..models.layers import named, softmax
from ..models.network import Batch, Passage, build_network
from ..models.small_encoder import words_around
from ..models.syntax import SYNTAX, case_chances, syntax_head
from ..text.text import Text

TAGS, ROLE, GENDER = "tags", "role", "gender"
ROLES, GENDERS = ("first", "patronymic", "last", "nickname"), ("masc", "fem")
OUTSIDE, BEGIN, INSIDE = range(3)
NEIGHBOURS = 2
"""How many words on either side of a possible name are tagged."""


class Tagging(NamedTuple):
    """Probabilities for each word of a text."""

    tags: np.ndarray
    cases: np.ndarray | None = None
    """Those of the six cases, if the word has one. Rules give none."""
    roles: np.ndarray | None = None
    genders: np.ndarray | None = None
    """Those of ROLES and GENDERS, if the word is in a name. A tagger of format 1 gives neither."""

    @property
    def in_name(self) -> np.ndarray:
        """That the word is part of a name."""
        return 1 - self.tags[:, OUTSIDE]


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
    if not len(rows):
        return Tagging(np.full((len(text), 3), (1, 0, 0), dtype="float32"))
    logits = tagger.predict(Batch([Passage(text, rows)]))

    def for_all_words(chances: np.ndarray, others: tuple[int, ...] | None = None) -> np.ndarray:
        table = np.full((len(text), chances.shape[1]), others or 1 / chances.shape[1], dtype="float32")
        table[rows] = chances
        return table

    parts = (for_all_words(softmax(logits[head])) for head in (ROLE, GENDER) if head in logits)
    return Tagging(for_all_words(softmax(logits[TAGS]), (1, 0, 0)), for_all_words(case_chances(logits[SYNTAX])), *parts)

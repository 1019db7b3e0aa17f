"""A head that every network has: each word's grammar, as the teacher tags it. Learning it shapes the encoder."""

from itertools import accumulate, pairwise

import numpy as np
from thinc.api import Linear, Model

from ..russian.word_lists import word_table
from .layers import named, softmax

SYNTAX = "syntax"
# Named as in Universal Dependencies. The first value of each stands for all others.
CATEGORIES = {name: ("", *values) for name, values in word_table("universal_dependencies").items()}
_BOUNDS = list(accumulate(map(len, CATEGORIES.values()), initial=0))
COLUMNS = {name: slice(*bounds) for name, bounds in zip(CATEGORIES, pairwise(_BOUNDS), strict=True)}
"""Those of each category among the head's logits."""


def syntax_head(width: int) -> Model:
    """The head for an encoder of this width."""
    return named(SYNTAX, Linear(_BOUNDS[-1], width))


def case_chances(logits: np.ndarray) -> np.ndarray:
    """For each word, the probability of each of the six cases if it has one."""
    return softmax(logits[:, COLUMNS["Case"]][:, 1:])


def possessive_chances(logits: np.ndarray) -> np.ndarray:
    """For each word, the probability that it is a determiner, as «её» is in «её книга»."""
    return softmax(logits[:, COLUMNS["pos"]])[:, CATEGORIES["pos"].index("DET")]

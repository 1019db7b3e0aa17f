"""What a third-person pronoun does in its sentence, as a small network has learned it from the teacher's parse."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from thinc.api import Linear, Model

from ..models.layers import named, softmax
from ..models.network import Batch, Passage, build_network
from ..models.small_encoder import bundled_network
from ..models.syntax import syntax_head
from ..russian.morphology import CASE_NAMES
from ..text.text import Text

WEIGHTS = "pronoun_roles"
ROLE = "roles"
LONGEST_POSSESSED = 6


class Role(NamedTuple):
    """Where a noun can take the pronoun's place."""

    case: str
    possessed: int = 0
    """For a possessive, how many words after it the owner follows: two in «её новая книга»."""


PRONOUN_ROLES: tuple[Role | None, ...] = (
    None,  # No noun can: «её решение задачи», «его собственный дом».
    *map(Role, CASE_NAMES),
    *(Role("gen", length) for length in range(1, LONGEST_POSSESSED + 1)),
)


def build_role_network(encoder: Model) -> Model:
    """A network that gives roles on this encoder."""
    width = encoder.get_dim("nO")
    return build_network(encoder, syntax_head(width), named(ROLE, Linear(len(PRONOUN_ROLES), width)))


@cache
def bundled_role_network() -> Model:
    """The one that ships."""
    return bundled_network(WEIGHTS, build_role_network)


def role_chances(network: Model, text: Text, pronouns: Sequence[int]) -> np.ndarray:
    """The probability of each of `PRONOUN_ROLES` for each of these words, which are in order."""
    return softmax(network.predict(Batch([Passage(text, np.array(pronouns))]))[ROLE])

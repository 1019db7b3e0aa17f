"""What a third-person pronoun does in its sentence, as a small network has learned it from the teacher's parse."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model

from ..models.encoder import encode, encoder_shapes
from ..models.inference import read
from ..models.inputs import Inputs
from ..models.layers import dense, dense_shapes, new_model, softmax
from ..models.vectors import Vectors, bundled_vectors
from ..models.weights import Arrays, bundled_arrays, require_shapes
from ..names.record import CASE_NAMES

WEIGHTS = "pronoun_roles"
WIDTH, STEPS = 128, (1, 2, 4, 1, 0, 8, 1)
"""Those of the pronoun ranker's encoder, from which this one starts."""
CONTEXT = 16
LONGEST_POSSESSED = 6


class Role(NamedTuple):
    """Where a noun can take the pronoun's place."""

    case: str
    possessed: int = 0
    """For a possessive, how many words after it the owner follows: two in «её новая книга»."""


ROLES: tuple[Role | None, ...] = (
    None,  # No noun can: «её решение задачи», «его собственный дом».
    *map(Role, CASE_NAMES),
    *(Role("gen", length) for length in range(1, LONGEST_POSSESSED + 1)),
)


def build_role_network() -> Model:
    """The network, with no weights yet."""
    shapes = encoder_shapes(WIDTH, STEPS) | dense_shapes("roles", WIDTH, len(ROLES))
    return new_model(WEIGHTS, encode, shapes, steps=list(STEPS))


def load_role_network(arrays: Arrays, vectors: Vectors, origin: str) -> Model:
    """The network with these weights. `origin` names them in errors."""
    model = build_role_network()
    require_shapes(arrays, model.attrs["shapes"], origin)
    for name in model.param_names:
        values: Any = arrays[name].astype("float32")
        model.set_param(name, values)
    model.attrs["vectors"] = vectors
    return model


@cache
def bundled_role_network() -> Model:
    """The one that ships."""
    return load_role_network(bundled_arrays(WEIGHTS), bundled_vectors(), f"the bundled {WEIGHTS}")


def role_chances(model: Model, inputs: Inputs, pronouns: Sequence[int]) -> np.ndarray:
    """The probability of each of `ROLES` for each of these words, which are in order."""
    return softmax(dense(model, "roles", read(model, inputs, np.array(pronouns, dtype=int), CONTEXT))[0])

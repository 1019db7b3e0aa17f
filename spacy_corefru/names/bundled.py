"""The weights that ship for names."""

from functools import cache

from thinc.api import Model

from ..models.defaults import in_set
from ..models.feature_weights import FeatureWeights, bundled_weights
from ..models.small_encoder import bundled_network
from .tagging import build_tagger

LATTICE = "name_lattice"
"""The name of the lattice's weight file, and their key in it and in a saved component's."""


@cache
def bundled_tagger(weight_set: str) -> Model:
    """The small one."""
    return bundled_network(in_set(weight_set, "person_mentions"), lambda encoder: build_tagger(encoder, parts=True))


def bundled_lattice(weight_set: str) -> FeatureWeights:
    """They go with any tagger, and with none."""
    return bundled_weights(in_set(weight_set, LATTICE))

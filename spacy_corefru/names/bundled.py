"""The weights that ship for names."""

from functools import cache

from thinc.api import Model

from ..models.convolution import bundled_network
from ..models.feature_weights import FeatureWeights, bundled_weights
from .tagging import build_tagger

LATTICE = "name_lattice"
"""The name of the lattice's weight file, and their key in it and in a saved component's."""


@cache
def bundled_tagger() -> Model:
    """The small one."""
    return bundled_network("person_mentions", lambda encoder: build_tagger(encoder, parts=True))


def bundled_lattice() -> FeatureWeights:
    """They go with any tagger, and with none."""
    return bundled_weights(LATTICE)

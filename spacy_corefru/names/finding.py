"""From a text to its parsed names, with a tagger network."""

from collections.abc import Iterable, Sequence

import numpy as np
from thinc.api import Model

from ..models.feature_weights import FeatureWeights
from ..russian.lexicon import Lexicon
from ..text.text import Text
from .boundaries import Range, trim
from .lattice import Lattice
from .normalise import normalise
from .possible_names import possible_names
from .record import Mention
from .tagging import Tagging, tag


def find_names(texts: Sequence[Text], tagger: Model, weights: FeatureWeights, lexicon: Lexicon) -> list[list[Mention]]:
    """The names of each text, in order. `weights` are the lattice's."""
    # Each stage takes all the texts in turn, which keeps its code and weights in the processor's caches.
    candidates = list(map(possible_names, texts))
    taggings = [tag(tagger, text, words) for text, words in zip(texts, candidates, strict=True)]
    found = [Lattice(text, own, lexicon, weights).names() for text, own in zip(texts, taggings, strict=True)]
    return [normalise(text, names, lexicon) for text, names in zip(texts, found, strict=True)]


def parse_names(
    text: Text, ranges: Iterable[Range], tagger: Model | None, weights: FeatureWeights, lexicon: Lexicon
) -> list[Mention]:
    """Parse the names that something else found at these ranges of words. With no tagger, rules guess their cases."""
    ranges = [(start, end) for start, end in (trim(text, *own, lexicon) for own in ranges) if start < end]
    words = np.array(sorted({i for start, end in ranges for i in range(start, end)}), dtype=int)
    tagging = Tagging(np.zeros((len(text), 3))) if tagger is None else tag(tagger, text, words)
    return normalise(text, list(Lattice(text, tagging, lexicon, weights, ranges).candidates.values()), lexicon)

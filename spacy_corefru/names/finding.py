"""From a text to its parsed names, with a tagger network."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from thinc.api import Model

from ..models.convolution import bundled_network
from ..russian.lexicon import Lexicon
from ..text.text import Text
from .boundaries import mend, trim
from .division import Range, cut_at, false_joints
from .normalise import normalise
from .possible_names import possible_names
from .record import Mention
from .recovery import missed_names, without_stray_words
from .tagging import Tagging, build_tagger, decode, harmonise, tag


@cache
def bundled_tagger() -> Model:
    """The one that ships."""
    return bundled_network("person_mentions", build_tagger)


def find_names(texts: Sequence[Text], tagger: Model, lexicon: Lexicon) -> list[list[Mention]]:
    """The names of each text, in order."""
    # Each stage takes all the texts in turn, which keeps its code and weights in the processor's caches.
    candidates = list(map(possible_names, texts))
    taggings = [tag(tagger, text, words) for text, words in zip(texts, candidates, strict=True)]
    found = [_mended(text, tagging, lexicon) for text, tagging in zip(texts, taggings, strict=True)]
    return [_parsed(text, ranges, tagging, lexicon) for text, (ranges, tagging) in zip(texts, found, strict=True)]


def _mended(text: Text, tagging: Tagging, lexicon: Lexicon) -> tuple[list[Range], Tagging]:
    tagging = tagging._replace(tags=harmonise(tagging.tags, text.stems, text.has("title")))
    ranges = mend(text, decode(tagging.tags), lexicon, tagging.begins)
    return without_stray_words(text, ranges, tagging.in_name), tagging


def _parsed(text: Text, ranges: list[Range], tagging: Tagging, lexicon: Lexicon) -> list[Mention]:
    """The parsed names may show that some were missed or run together, and then they are parsed again."""
    mentions = normalise(text, ranges, lexicon, tagging.cases)
    missed, joints = missed_names(text, mentions, lexicon, tagging.in_name), false_joints(text, mentions)
    if missed:
        ranges = mend(text, ranges + missed, lexicon, tagging.begins)
    return normalise(text, cut_at(ranges, joints), lexicon, tagging.cases) if missed or joints else mentions


def parse_names(text: Text, ranges: Iterable[Range], tagger: Model | None, lexicon: Lexicon) -> list[Mention]:
    """Parse the names that something else found at these ranges of words. With no tagger, rules guess their cases."""
    ranges = [(start, end) for start, end in (trim(text, *own, lexicon) for own in ranges) if start < end]
    words = np.array(sorted({i for start, end in ranges for i in range(start, end)}), dtype=int)
    return normalise(text, ranges, lexicon, None if tagger is None else tag(tagger, text, words).cases)

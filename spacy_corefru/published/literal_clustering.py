"""`name_coref` with `method="published"`: the published clustering to the letter."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

from ..components.name_coref import NameCoref
from ..learning.name_pairs import NamePair, weighed_pair
from ..names.record import Form, Mention
from ..persons.entities import Pin
from ..persons.pair_features import PUBLISHED, PairWeights, pair_score, published_features
from ..persons.variants import Pair, group_variants, in_text_order
from ..text.text import Text

MOST_PUBLISHED_VARIANTS = 2000

PUBLISHED_WEIGHTS = "name_coref_published"
"""The name of their file. They are fitted on factRuEval alone, so all the sets share them."""


def _agglomerate(count: int, scores: Mapping[Pair, float], disjoint: Callable[[int, int], bool]) -> list[list[int]]:
    """For each item, its cluster. Pairs merge their clusters, best first, unless a pair across is disjoint."""
    clusters = [[i] for i in range(count)]
    for one, other in sorted(scores, key=lambda pair: (-scores[pair], pair)):
        large, small = sorted((clusters[one], clusters[other]), key=len, reverse=True)
        if large is not small and not any(disjoint(a, b) for a in small for b in large):
            large += small
            for member in small:
                clusters[member] = large
    return clusters


def cluster_published(mentions: Sequence[Mention], forms: Sequence[Form], weights: PairWeights) -> list[list[int]]:
    """The published method to the letter: every pair is scored, and a negative score is disjoint."""
    variants = group_variants(mentions, forms, literal=True)
    if len(variants) > MOST_PUBLISHED_VARIANTS:
        raise ValueError(
            f'name_coref with method="published" compares every pair, and takes up to {MOST_PUBLISHED_VARIANTS} '
            f"different names; this text has {len(variants)}. Use the default method."
        )
    scores = {}
    for i, j in combinations(range(len(variants)), 2):
        features = published_features(variants[i], variants[j])
        mismatch = any(f"{part}: mismatch" in features for part in ("first", "last", "gender"))
        if not mismatch and (score := pair_score(weights, features)) >= 0:
            scores[i, j] = score
    clusters = _agglomerate(len(variants), scores, lambda a, b: (min(a, b), max(a, b)) not in scores)
    return in_text_order({i: clusters[v][0] for v, variant in enumerate(variants) for i in variant.mentions})


def _all_pairs(mentions: Sequence[Mention], forms: Sequence[Form], labels: Sequence[str]) -> Iterator[NamePair]:
    variants = group_variants(mentions, forms, literal=True)
    for one, other in [*combinations(variants, 2), *((variant, variant) for variant in variants)]:
        pairs = len(one.mentions) * (len(other.mentions) if one is not other else (len(one.mentions) - 1) / 2)
        yield weighed_pair(published_features(one, other), one, other, labels, pairs)


class LiteralNameCoref(NameCoref):
    """It can fuse two people, and is for reproducing the method."""

    features = PUBLISHED
    name_pairs = staticmethod(_all_pairs)
    has_entities = False

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.bundled = [PUBLISHED_WEIGHTS]

    def cluster(
        self, text: Text, mentions: Sequence[Mention], forms: Sequence[Form], pins: Mapping[Form, Pin]
    ) -> list[list[int]]:
        """The mentions of each person, by their indexes. The published method has no place for `pins`."""
        return cluster_published(mentions, forms, self.weights)

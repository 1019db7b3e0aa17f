"""What `name_coref` learns from: pairs of gold names, each with its weights as one person and as two."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..names.record import Form, Mention
from ..persons.pair_features import Variant, extended_features
from ..persons.variants import compatible_pairs, group_variants

FREQUENCY_POWER = 0.3
"""A wrong decision on two frequent names costs more, though not in proportion."""


class NamePair(NamedTuple):
    """Two variants stand for many pairs of mentions, of which `same` and `different` are weighed counts."""

    features: list[str]
    same: float
    different: float


class PairLesson(NamedTuple):
    """`inputs` has a row of features for each pair, and the others are as in `NamePair`."""

    inputs: np.ndarray
    same: np.ndarray
    different: np.ndarray

    @classmethod
    def of(cls, pairs: Sequence[NamePair], features: Sequence[str]) -> "PairLesson":
        """With a column for each of `features`."""
        table = np.array([[name in pair.features for name in features] for pair in pairs], dtype="float32")
        same, different = np.array([[pair.same, pair.different] for pair in pairs], dtype="float32").reshape(-1, 2).T
        return cls(table.reshape(-1, len(features)), same, different)

    def loss(self, logits: np.ndarray) -> tuple[float, np.ndarray]:
        """The logistic loss, and the gradient of the logits."""
        as_same, as_different = np.logaddexp(0, -logits[:, 0]), np.logaddexp(0, logits[:, 0])
        gradient = np.exp(-as_same) * (self.same + self.different) - self.same
        return float(self.same @ as_same + self.different @ as_different), gradient[:, None]

    def fit(self) -> np.ndarray:
        """The intercept and the weights of an L1-regularised regression, from nothing."""
        import sklearn  # It takes a second to import, and prediction does not need it.
        from sklearn.linear_model import LogisticRegression

        if not self.same.any():
            raise ValueError("name_coref cannot be fitted: no two gold names in the examples are one person's.")
        l1 = {"l1_ratio": 1.0} if tuple(map(int, sklearn.__version__.split(".")[:2])) >= (1, 8) else {"penalty": "l1"}
        model = LogisticRegression(solver="liblinear", random_state=0, max_iter=1000, **l1)
        weights = np.concatenate([self.same, self.different]) + 1e-6
        model.fit(np.tile(self.inputs, (2, 1)), np.repeat([1, 0], len(self.inputs)), sample_weight=weights)
        return np.concatenate([model.intercept_, model.coef_[0]])


def weighed_pair(features: list[str], one: Variant, other: Variant, labels: Sequence[str], weight: float) -> NamePair:
    """`labels` has the gold person of each mention."""
    mine, theirs = (Counter(labels[i] for i in variant.mentions) for variant in (one, other))
    share = sum(count * theirs[label] for label, count in mine.items()) / (mine.total() * theirs.total())
    return NamePair(features, weight * share, weight * (1 - share))


def name_pairs(mentions: Sequence[Mention], forms: Sequence[Form], labels: Sequence[str]) -> Iterator[NamePair]:
    """The pairs that the default clustering scores."""
    variants = group_variants(mentions, forms)
    for one, other in ((variants[i], variants[j]) for i, j in compatible_pairs(variants)):
        weight = (len(one.mentions) * len(other.mentions)) ** FREQUENCY_POWER
        yield weighed_pair(extended_features(one, other), one, other, labels, weight)

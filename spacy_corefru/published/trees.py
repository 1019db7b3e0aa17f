"""A forest of decision trees as plain arrays, and its prediction without scikit-learn."""

from dataclasses import dataclass

import numpy as np

from ..models.weights import Arrays, damaged

LEAF = -1


@dataclass(frozen=True)
class Forest:
    """The nodes of all trees, end to end. An inner node's left child is the node after it."""

    roots: np.ndarray
    feature: np.ndarray
    """LEAF for a leaf."""
    value: np.ndarray
    """An inner node's threshold; a leaf's share of positives."""
    right: np.ndarray

    @classmethod
    def from_arrays(cls, arrays: Arrays, features: int, origin: str) -> "Forest":
        """The trees over this many features, or a `WeightsError` if they are not sound."""
        try:
            forest = cls(*(arrays[name] for name in ("roots", "feature", "value", "right")))
            inner = np.flatnonzero(forest.feature != LEAF)
            # Children come after their parents, so every walk ends.
            sound = (forest.right[inner] > inner).all() and forest.feature.max() < features
            sound &= max(forest.right.max(), forest.roots.max()) < len(forest.value) == len(forest.feature)
        except (KeyError, IndexError, ValueError) as error:
            raise damaged(origin, f"no usable forest: {error}") from error
        if not sound:
            raise damaged(origin, "the trees are not well formed")
        return forest

    def predict(self, table: np.ndarray) -> np.ndarray:
        """For each row, the mean share of positives in its leaves."""
        nodes = np.tile(self.roots, len(table))
        rows = np.repeat(np.arange(len(table)), len(self.roots))
        walking = np.flatnonzero(self.feature[nodes] != LEAF)
        while len(walking):
            at = nodes[walking]
            at = np.where(table[rows[walking], self.feature[at]] <= self.value[at], at + 1, self.right[at])
            nodes[walking] = at
            walking = walking[self.feature[at] != LEAF]
        return self.value[nodes].reshape(len(table), len(self.roots)).mean(axis=1)


@dataclass(frozen=True)
class ForestModel:
    """The forest, with what it takes to make its features."""

    vocabulary: np.ndarray
    idf: np.ndarray
    selected: np.ndarray
    """The columns of the full feature table that the trees read."""
    thresholds: np.ndarray
    """Tuned for F1: that of a pair, and that of a link."""
    forest: Forest

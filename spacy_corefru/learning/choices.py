"""Fitting `FeatureWeights`: a logistic regression over the options of each choice, of which any right one will do."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..models.feature_weights import Features, FeatureWeights
from ..models.ranker import spread

MOST_STEPS = 400
_NEGLIGIBLE = 0.02


class _Rows:
    """A sparse matrix that grows by rows."""

    def __init__(self) -> None:
        self.values, self.columns, self.bounds = array("f"), array("i"), array("q", [0])

    def add(self, columns: Iterable[int], values: Iterable[float]) -> int:
        """Append a row, and give its number."""
        self.columns.extend(columns)
        self.values.extend(values)
        self.bounds.append(len(self.columns))
        return len(self.bounds) - 2

    def matrix(self, width: int) -> Any:
        """As scipy holds it."""
        from scipy.sparse import csr_matrix  # It is slow to import, and prediction does not need it.

        arrays = np.array(self.values, dtype="float64"), np.array(self.columns), np.array(self.bounds)
        return csr_matrix(arrays, shape=(len(self.bounds) - 1, width))


class Choices:
    """An option is a sum of factors, so that the many options of a lattice can share their features."""

    def __init__(self) -> None:
        self._columns: dict[str, int] = {}
        self._factors, self._options = _Rows(), _Rows()
        self._starts: list[int] = []
        self._importance: list[float] = []
        self._right: list[bool] = []

    def __len__(self) -> int:
        return len(self._starts)

    def factor(self, features: Features | Iterable[str]) -> int:
        """Keep some features, and give the number by which options refer to them."""
        values = features if isinstance(features, dict) else Counter(features)
        columns = [self._columns.setdefault(name, len(self._columns)) for name in values]
        return self._factors.add(columns, values.values())

    def add(self, options: Sequence[Sequence[int]], right: Sequence[bool], importance: float = 1.0) -> None:
        """One choice. It is left out if it teaches nothing, with all its options right or none."""
        if any(right) and not all(right):
            self._starts.append(len(self._right))
            self._importance.append(importance)
            self._right += right
            for factors in options:
                self._options.add(factors, [1] * len(factors))

    def fit(self, penalty: float, start: FeatureWeights | None = None) -> FeatureWeights:
        """The weights that make the right options likeliest, less `penalty` times half their squares."""
        from scipy.optimize import minimize

        if not len(self):
            return FeatureWeights({})
        factors = self._factors.matrix(len(self._columns))
        options = self._options.matrix(factors.shape[0])
        starts, right, importance = np.array(self._starts), np.array(self._right), np.array(self._importance)
        by_option = importance.repeat(np.diff(starts, append=len(right)))
        # The search is over scaled weights, since rare features would otherwise take thousands of steps.
        scale = (penalty + factors.power(2).T @ (options.T @ (by_option * right)) / 20) ** -0.5

        def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
            weights = scaled * scale
            scores = options @ (factors @ weights)
            odds = np.exp(np.maximum(scores - spread(np.maximum, scores, starts), -200))
            total, of_right = spread(np.add, odds, starts), spread(np.add, odds * right, starts)
            gradient = factors.T @ (options.T @ (by_option * odds * (1 / total - right / of_right)))
            value = importance @ np.log(total[starts] / of_right[starts]) + penalty * weights @ weights / 2
            return float(value), (gradient + penalty * weights) * scale

        first = np.array([start.weights.get(name, 0) if start else 0 for name in self._columns]) / scale
        best = minimize(loss, first, jac=True, method="L-BFGS-B", options={"maxiter": MOST_STEPS, "ftol": 1e-6}).x
        fitted = sorted(zip(self._columns, (best * scale).round(3).tolist(), strict=True))
        return FeatureWeights({name: weight for name, weight in fitted if abs(weight) > _NEGLIGIBLE})

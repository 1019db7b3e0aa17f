"""A linear model whose features have names, as the choices about names and persons use."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from .weights import BUNDLED, Arrays, bundled_arrays, damaged, require_shapes

Features = Mapping[str, float]
"""The value of each feature that is on."""


class FeatureWeights:
    """A feature that was never seen in fitting has no say. It is never changed, so scores can be cached by it."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = dict(weights)

    def score(self, features: Features) -> float:
        """The sum of each value times its weight."""
        weight = self.weights.get
        return sum([weight(name, 0) * value for name, value in features.items()])

    def total(self, names: Iterable[str]) -> float:
        """The score of features whose values are all 1."""
        weight = self.weights.get
        return sum([weight(name, 0) for name in names])

    def to_arrays(self, key: str) -> Arrays:
        """Two arrays whose names start with `key`. The features are lines of UTF-8."""
        lines = np.frombuffer("\n".join(self.weights).encode(), dtype="uint8")
        return {f"{key}.features": lines, f"{key}.weights": np.array(list(self.weights.values()), dtype="float64")}

    @classmethod
    def from_arrays(cls, arrays: Arrays, key: str, origin: str) -> "FeatureWeights | None":
        """Those under `key`, if the arrays have any. A `WeightsError` names `origin`."""
        if f"{key}.features" not in arrays:
            return None
        try:
            names = arrays[f"{key}.features"].tobytes().decode().splitlines()
        except UnicodeDecodeError as error:
            raise damaged(origin, f"the features of {key!r} are no text") from error
        require_shapes(arrays, {f"{key}.weights": (len(names),)}, origin)
        return cls(dict(zip(names, arrays[f"{key}.weights"].tolist(), strict=True)))


@cache
def bundled_weights(name: str, folder: Path = BUNDLED) -> FeatureWeights:
    """Those of a file that ships, in which their key is its name."""
    weights = FeatureWeights.from_arrays(bundled_arrays(name, folder=folder), Path(name).name, f"the bundled {name}")
    if weights is None:
        raise damaged(f"the bundled {name}", "no features")
    return weights


def chances_of(scores: Sequence[float]) -> list[float]:
    """The probability of each of some options, of which one is right."""
    best = max(scores)
    odds = [math.exp(score - best) for score in scores]
    total = sum(odds)
    return [own / total for own in odds]

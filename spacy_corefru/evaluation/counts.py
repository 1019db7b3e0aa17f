"""Precision and recall as sums that add up over documents."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

Scores = dict[str, Any]


@dataclass(frozen=True)
class Counts:
    """The credit that some answers earn, and that which the gold items get."""

    answer_credit: float = 0.0
    answers: float = 0.0
    gold_credit: float = 0.0
    gold: float = 0.0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))

    @property
    def precision(self) -> float:
        """It is 1 with no answers."""
        return self.answer_credit / self.answers if self.answers else 1.0

    @property
    def recall(self) -> float:
        """It is 1 with no gold."""
        return self.gold_credit / self.gold if self.gold else 1.0

    @property
    def f1(self) -> float:
        """The harmonic mean of the two."""
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


def summary(documents: Sequence[Counts]) -> dict[str, float]:
    """Micro-averaged scores, with a 95% interval of F1 from resampling the documents."""
    total = sum(documents, Counts())
    table = np.array([astuple(counts) for counts in documents or [total]])
    samples = np.random.default_rng(0).integers(len(table), size=(1000, len(table)))
    low, high = np.percentile([Counts(*table[sample].sum(axis=0)).f1 for sample in samples], [2.5, 97.5])
    scores = {"p": total.precision, "r": total.recall, "f": total.f1, "f_low": low, "f_high": high}
    return {name: round(float(value), 4) for name, value in scores.items()} | {"gold": total.gold}

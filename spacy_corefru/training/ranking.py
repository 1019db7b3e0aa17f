"""The loss of the ranking networks: the marginal likelihood of all the right candidates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..models.ranker import Pairs, rank, spread
from .losses import Lesson, train_step


@dataclass
class Exercise:
    lesson: Lesson
    rankings: dict[str, tuple[Pairs, np.ndarray]] = field(default_factory=dict)
    """For each of the network's rankers: the pairs, and which are right."""

    def add(self, ranker: str, pairs: Pairs, right: np.ndarray) -> None:
        """An anaphor with no right row has no label, and is left out."""
        labelled = spread(np.logical_or, right, pairs.starts)
        if labelled.any():
            pairs = pairs.select(labelled)
            self.rankings[ranker] = replace(pairs, features=pairs.features.astype("float16")), right[labelled]


_KEPT: "WeakKeyDictionary[Doc, dict[Callable, Exercise]]" = WeakKeyDictionary()


def exercises_of(
    model: Model, examples: Sequence[Example], make: Callable[[Model, Example], Exercise]
) -> list[Exercise]:
    """Each is made once. Persons are read from the reference, where the corpus reader has put them."""
    for example in examples:
        if make not in (kept := _KEPT.setdefault(example.reference, {})):
            kept[make] = make(model, example)
    return [_KEPT[example.reference][make] for example in examples]


def train_ranker(model: Model, exercises: Sequence[Exercise], side_weight: float) -> float:
    def task_loss(states: np.ndarray, starts: np.ndarray) -> tuple[float, np.ndarray]:
        loss, d_states = 0.0, np.zeros_like(states)
        for ranker in sorted({ranker for exercise in exercises for ranker in exercise.rankings}):
            pairs, right = _joined(exercises, starts, ranker)
            chances, backprop = rank(model, states, pairs, ranker, model.attrs["dropout_rate"])
            total = spread(np.add, chances * right, pairs.starts)
            loss -= float(np.log(total[pairs.starts]).sum())
            d_states += backprop(chances - chances * right / total)
        return loss, d_states

    return train_step(model, [exercise.lesson for exercise in exercises], task_loss, side_weight)


def _joined(exercises: Sequence[Exercise], starts: np.ndarray, ranker: str) -> tuple[Pairs, np.ndarray]:
    parts, entities = [], 0
    for exercise, start in zip(exercises, starts, strict=True):
        if ranker in exercise.rankings:
            own, right = exercise.rankings[ranker]
            words = (own.anaphor + start, own.first + start, own.last + start)
            parts.append((*words, own.entity + entities, own.features.astype("float32"), right))
            entities += own.entity.max() + 1
    *columns, right = map(np.concatenate, zip(*parts, strict=True))
    return Pairs(*columns), right

"""Training the antecedent ranker: the marginal likelihood of all the candidates in the gold chain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..anaphora.candidates import Candidates, find_anaphors, find_candidates
from ..anaphora.features import NONE, PairMaker
from ..components.linking import named_mentions
from ..components.words import Words
from ..models.ranker import Pairs, rank, spread
from ..russian.pronouns import Kind
from .gold import PARTIAL, gold_chains
from .labels import right_pairs
from .losses import Lesson, make_lesson, train_step
from .metrics.pronouns import GoldChains

SIDE_WEIGHT = 0.03


@dataclass
class Exercise:
    lesson: Lesson
    pairs: Pairs | None
    right: np.ndarray


_EXERCISES: "WeakKeyDictionary[Doc, Exercise]" = WeakKeyDictionary()


def learn_antecedents(model: Model, examples: Sequence[Example]) -> float:
    """Persons are read from the reference, where the corpus reader has put those that it predicts."""
    for example in examples:
        if example.reference not in _EXERCISES:
            _EXERCISES[example.reference] = _exercise(model, example)
    exercises = [_EXERCISES[example.reference] for example in examples]
    return train_ranker(model, exercises, SIDE_WEIGHT)


def train_ranker(model: Model, exercises: Sequence[Exercise], side_weight: float) -> float:
    def task_loss(states: np.ndarray, starts: np.ndarray) -> tuple[float, np.ndarray]:
        moved, entities = [], 0
        for exercise, start in zip(exercises, starts, strict=True):
            if own := exercise.pairs:
                words = (own.anaphor + start, own.first + start, own.last + start)
                moved.append((*words, own.entity + entities, own.features.astype("float32")))
                entities += own.entity.max() + 1
        if not moved:
            return 0.0, np.zeros_like(states)
        pairs = Pairs(*map(np.concatenate, zip(*moved, strict=True)))
        right = np.concatenate([exercise.right for exercise in exercises])
        chances, backprop = rank(model, states, pairs, model.attrs["dropout_rate"])
        total = spread(np.add, chances * right, pairs.starts)
        # An anaphor with no right row has no label.
        gradient = (chances - chances * right / np.maximum(total, np.float32(1e-30))) * (total > 0)
        return -float(np.log(total[pairs.starts][total[pairs.starts] > 0]).sum()), backprop(gradient)

    return train_step(model, [exercise.lesson for exercise in exercises], task_loss, side_weight)


def _exercise(model: Model, example: Example) -> Exercise:
    words, reference = Words(example.predicted), example.reference
    lesson = make_lesson(model, words, reference)
    anaphors = find_anaphors(words)
    candidates = find_candidates(words, anaphors, named_mentions(reference, words))
    if not len(anaphors) or not candidates.heads:
        return Exercise(lesson, None, np.zeros(0, dtype=bool))
    choices = PairMaker(words, candidates).choices(anaphors)
    gold = GoldChains(reference.text, *gold_chains(reference))
    right = right_pairs(words, reference, gold, candidates, choices.pairs.anaphor, choices.candidate)
    if not reference.user_data.get(PARTIAL):
        right |= (choices.candidate == NONE) & ~spread(np.logical_or, right, choices.pairs.starts)
    return Exercise(lesson, replace(choices.pairs, features=choices.pairs.features.astype("float16")), right)

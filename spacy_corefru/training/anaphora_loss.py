"""Training the pronoun ranker."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..anaphora.candidates import find_anaphors, find_candidates
from ..anaphora.features import ARTIFICIAL, NONE, PairMaker
from ..components.linking import named_mentions
from ..components.words import Words
from ..models.ranker import spread
from .gold import PARTIAL, gold_chains
from .labels import right_pairs
from .losses import make_lesson
from .metrics.pronouns import GoldChains
from .ranking import Exercise, train_ranker

SIDE_WEIGHT = 0.06
_EXERCISES: "WeakKeyDictionary[Doc, Exercise]" = WeakKeyDictionary()


def learn_antecedents(model: Model, examples: Sequence[Example]) -> float:
    """Persons are read from the reference, where the corpus reader has put those that it predicts."""
    for example in examples:
        if example.reference not in _EXERCISES:
            _EXERCISES[example.reference] = _exercise(model, example)
    return train_ranker(model, [_EXERCISES[example.reference] for example in examples], SIDE_WEIGHT)


def _exercise(model: Model, example: Example) -> Exercise:
    words, reference = Words(example.predicted), example.reference
    exercise = Exercise(make_lesson(model, words, reference))
    anaphors, names = find_anaphors(words), named_mentions(reference, words)
    candidates = find_candidates(words, anaphors, names)
    if len(anaphors) and candidates.heads:
        choices = PairMaker(words, candidates).choices(anaphors)
        gold = GoldChains(reference.text, *gold_chains(reference))
        right = right_pairs(words, reference, gold, candidates, choices.pairs.anaphor, choices.candidate)
        if reference.user_data.get(PARTIAL):
            choices.pairs.features[:, ARTIFICIAL] = 1
        else:
            right |= (choices.candidate == NONE) & ~spread(np.logical_or, right, choices.pairs.starts)
        exercise.add("", choices.pairs, right)
    return exercise

"""Training the pronoun ranker."""

from collections.abc import Sequence

import numpy as np
from spacy.training import Example
from thinc.api import Model

from ..anaphora.candidates import find_anaphors, find_candidates
from ..anaphora.features import ARTIFICIAL, NONE, PairMaker
from ..components.linking import named_mentions
from ..document.words import Words
from ..models.ranker import spread
from .gold import PARTIAL, gold_chains
from .labels import right_pairs
from .losses import make_lesson
from .metrics.pronouns import GoldChains
from .ranking import Exercise, exercises_of, train_ranker

SIDE_WEIGHT = 0.06


def learn_antecedents(model: Model, examples: Sequence[Example]) -> float:
    return train_ranker(model, exercises_of(model, examples, _exercise), SIDE_WEIGHT)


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

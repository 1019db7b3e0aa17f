"""Training `noun_coref`: links between heads, and the two edges of each gold mention."""

from collections.abc import Sequence

import numpy as np
from spacy.training import Example
from thinc.api import Model

from ..anaphora.features import NONE
from ..components.linking import named_mentions
from ..components.noun_coref import link_maker
from ..document.words import Words
from ..models.ranker import spread
from ..nouns.edges import SIDES, EdgeMaker
from ..nouns.heads import find_heads
from .gold import gold_chains
from .labels import head_mentions
from .losses import make_lesson
from .metrics.pronouns import GoldChains
from .ranking import Exercise, exercises_of, train_ranker

SIDE_WEIGHT = 0.1


def learn_nouns(model: Model, examples: Sequence[Example]) -> float:
    return train_ranker(model, exercises_of(model, examples, _exercise), SIDE_WEIGHT)


def _exercise(model: Model, example: Example) -> Exercise:
    words, reference = Words(example.predicted), example.reference
    exercise = Exercise(make_lesson(model, words, reference))
    names = named_mentions(reference, words)
    heads = find_heads(words, names)
    if not len(heads):
        return exercise
    mentions = head_mentions(words, reference, GoldChains(reference.text, *gold_chains(reference)), names)
    chains = np.array([mentions[word][2] if word in mentions else -1 - word for word in heads.words.tolist()])
    own, choices = link_maker(words, heads, exercise.lesson.inputs, model.attrs["vectors"]).choices(
        np.arange(len(heads))
    )
    right = (choices.candidate != NONE) & (chains[own] == chains[choices.candidate])
    right |= (choices.candidate == NONE) & ~spread(np.logical_or, right, choices.pairs.starts)
    exercise.add("link.", choices.pairs, right)
    marked = heads.words[chains >= 0]
    for side, is_end in zip(SIDES, (0, 1), strict=True) if len(marked) else ():
        edges = np.zeros(len(words), dtype=int)
        edges[marked] = [words.between(*mentions[word][:2])[is_end] - is_end for word in marked.tolist()]
        pairs = EdgeMaker(words).pairs(marked, side)
        exercise.add(side, pairs, pairs.last == edges[pairs.anaphor])
    return exercise

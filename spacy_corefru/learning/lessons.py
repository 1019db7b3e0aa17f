"""A lesson is what a network is asked about some texts, together with the right answers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import cache
from typing import NamedTuple

import numpy as np
from spacy.morphology import Morphology
from spacy.tokens import Doc

from ..document.texts import token_indexes
from ..models.layers import softmax
from ..models.network import UNKNOWN, Batch, Logits, Passage
from ..models.ranker import Pairs, own_chances, spread
from ..models.syntax import CATEGORIES, COLUMNS, SYNTAX
from ..nouns.ranking import MEMBER
from ..text.text import Text

SYNTAX_WEIGHT = 0.1
"""That of the teacher's grammar, against the network's own task."""
USED_CASES = [CATEGORIES["pos"].index(tag) for tag in ("PROPN", "PRON")]
USED_CASE_WEIGHT = 4
"""The cases of names and pronouns are used, not only learnt from."""


class Lesson(NamedTuple):
    """`labels` has, by the name of the head, a class for each word or whether each pair is right."""

    inputs: Batch
    labels: dict[str, np.ndarray]

    def loss(self, logits: Logits) -> tuple[float, Logits]:
        """The loss of the network's own task, and the gradient of each head's logits."""
        total, gradients = 0.0, {SYNTAX: _syntax_gradient(logits[SYNTAX], self.labels[SYNTAX])}
        for head in (head for head in self.labels if head != SYNTAX and head in logits):
            if head == MEMBER:
                loss, gradients[head] = _pairwise_loss(logits[head], self.labels[head])
            elif head in self.inputs.pairs:
                loss, gradients[head] = marginal_loss(logits[head], self.inputs.pairs[head], self.labels[head])
            else:
                loss, gradients[head] = _cross_entropy(logits[head], self.labels[head])
            total += loss
        return total, gradients


def make_lesson(text: Text, reference: Doc, **answers: np.ndarray | tuple[Pairs, np.ndarray]) -> Lesson:
    """That of one text. An answer is a class for each word or, for a ranker, its pairs and which are right.

    The words' grammar is added where the reference has it. An anaphor that needs a right pair and has none is
    left out.
    """
    syntax, governors = _grammar(text, reference)
    pairs, labels = {}, {SYNTAX: syntax}
    for head, answer in answers.items():
        if isinstance(answer, np.ndarray):
            labels[head] = answer
        elif head == MEMBER:
            pairs[head], labels[head] = answer
        elif (kept := spread(np.logical_or, answer[1], answer[0].starts)).any():
            pairs[head], labels[head] = answer[0].select(kept), answer[1][kept]
    return Lesson(Batch([Passage(text, np.arange(len(text)), governors)], pairs), labels)


def join_lessons(lessons: Sequence[Lesson]) -> Lesson:
    """One lesson of several that `make_lesson` made."""
    heads = dict.fromkeys(head for lesson in lessons for head in lesson.labels)
    labels = {head: np.concatenate([own.labels[head] for own in lessons if head in own.labels]) for head in heads}
    return Lesson(join_batches([lesson.inputs for lesson in lessons]), labels)


def join_batches(batches: Sequence[Batch]) -> Batch:
    """One batch of several that have a passage each."""
    passages = [batch.passages[0] for batch in batches]
    starts = np.cumsum([0, *(len(passage.wanted) for passage in passages)])
    return Batch(passages, join_pairs(batches, starts))


def join_pairs(batches: Sequence[Batch], starts: Iterable[int]) -> dict[str, Pairs]:
    """Each ranker's pairs from all the batches, whose words begin at these rows."""
    parts: dict[str, list[Pairs]] = defaultdict(list)
    for batch, start in zip(batches, starts, strict=False):
        for head, own in batch.pairs.items():
            entities = own.entity + (parts[head][-1].entity.max() + 1 if parts[head] else 0)
            parts[head].append(Pairs(own.anaphor + start, own.first + start, own.last + start, entities, own.features))
    return {
        head: Pairs(*(np.concatenate([getattr(part, column.name) for part in own]) for column in fields(Pairs)))
        for head, own in parts.items()
    }


def _grammar(text: Text, reference: Doc) -> tuple[np.ndarray, np.ndarray]:
    """Each word's label in each of `CATEGORIES`, and its governor."""
    tokens = token_indexes(reference, text)
    offsets, morph, pos, dep, entity, head = reference.to_array(["IDX", "MORPH", "POS", "DEP", "ENT_TYPE", "HEAD"]).T
    aligned = offsets[tokens].astype(int) == text.starts
    tagged, parsed = aligned & (pos[tokens] > 0), aligned & (dep[tokens] > 0)
    syntax = np.empty((len(text), len(CATEGORIES)), dtype="int8")
    for i, category in enumerate(CATEGORIES):
        column = {"pos": pos, "dep": dep, "entity": entity}.get(category, morph)
        values, places = np.unique(column[tokens], return_inverse=True)
        labels = np.array([_label(category, reference.vocab.strings[value]) for value in values.tolist()], dtype="int8")
        syntax[:, i] = np.where(parsed if category in ("dep", "entity") else tagged, labels[places], UNKNOWN)
    head_offsets = offsets[tokens + head[tokens].astype("int64")].astype(int)
    governors = text.starts.searchsorted(head_offsets).clip(0, len(text) - 1)
    return syntax, np.where(parsed & (text.starts[governors] == head_offsets), governors, UNKNOWN)


@cache
def _label(category: str, value: str) -> int:
    if category.istitle():
        value = Morphology.feats_to_dict(value).get(category, "")
    return CATEGORIES[category].index(value) if value in CATEGORIES[category] else 0


def _cross_entropy(logits: np.ndarray, labels: np.ndarray) -> tuple[float, np.ndarray]:
    chances, known = softmax(logits), np.flatnonzero(labels != UNKNOWN)
    gradient = chances * (labels != UNKNOWN)[:, None]
    gradient[known, labels[known]] -= 1
    return -float(np.log(chances[known, labels[known]]).sum()), gradient


def marginal_loss(logits: np.ndarray, pairs: Pairs, right: np.ndarray) -> tuple[float, np.ndarray]:
    """Any of an anaphor's right candidates will do, so it is their total probability that counts."""
    chances = pairs.softmax(logits)
    total = spread(np.add, chances * right, pairs.starts)
    return -float(np.log(total[pairs.starts]).sum()), chances - chances * right / total


def _pairwise_loss(logits: np.ndarray, right: np.ndarray) -> tuple[float, np.ndarray]:
    chances = own_chances(logits)
    return -float(np.log(np.where(right, chances, 1 - chances)).sum()), chances - right


def _syntax_gradient(logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    known = dict(zip(CATEGORIES, labels.T, strict=True))
    gradients = {name: _cross_entropy(logits[:, columns], known[name])[1] for name, columns in COLUMNS.items()}
    gradients["Case"][np.isin(known["pos"], USED_CASES)] *= USED_CASE_WEIGHT
    return np.concatenate(list(gradients.values()), axis=1) * np.float32(SYNTAX_WEIGHT)

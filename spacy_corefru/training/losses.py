"""One training step of a network: its own loss, and the teacher's syntax as a side target."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from spacy.morphology import Morphology
from spacy.tokens import Doc
from thinc.api import Model

from ..document.words import Words
from ..models.encoder import SYNTAX, SYNTAX_COLUMNS, Encoding
from ..models.inputs import HAS_VECTOR, Inputs, pack, word_inputs
from ..models.layers import BLOCK, dense, softmax
from ..russian.morphology import TRAITS

UNKNOWN = -1
GAP = BLOCK
"""Empty rows between the texts of a batch, so that none sees another."""


@dataclass
class Lesson:
    """One text's inputs and side targets. A target is UNKNOWN where the reference does not give it."""

    inputs: Inputs
    syntax: np.ndarray
    governors: np.ndarray


TaskLoss = Callable[[np.ndarray, np.ndarray], tuple[float, np.ndarray]]
"""From the states of a batch and the first row of each text, to the loss and the states' gradient."""


def make_lesson(model: Model, words: Words, reference: Doc) -> Lesson:
    columns = reference.to_array(["IDX", "MORPH", "POS", "DEP", "ENT_TYPE", "HEAD"]).reshape(-1, 6)
    offsets = columns[:, 0].astype(int)
    tokens = np.searchsorted(offsets, words.starts).clip(0, len(offsets) - 1)
    morph, pos, dep, entity, head = columns[tokens, 1:].T
    aligned = offsets[tokens] == words.starts
    strings = reference.vocab.strings
    tagged, parsed = aligned & (pos > 0), aligned & (dep > 0)
    syntax = np.empty((len(words), len(SYNTAX)), dtype="int8")
    for i, target in enumerate(SYNTAX):
        column = {"pos": pos, "dep": dep, "entity": entity}.get(target, morph)
        values, places = np.unique(column, return_inverse=True)
        labels = np.array([_label(target, strings[value]) for value in values.tolist()], dtype="int8")
        syntax[:, i] = np.where(parsed if target in ("dep", "entity") else tagged, labels[places], UNKNOWN)
    head_offsets = offsets[tokens + head.astype("int64")]
    governors = np.searchsorted(words.starts, head_offsets).clip(0, len(words) - 1)
    governors[~parsed | (words.starts[governors] != head_offsets)] = UNKNOWN
    return Lesson(word_inputs(words, model.attrs["vectors"]), syntax, governors)


@cache
def _label(target: str, value: str) -> int:
    if target[0].isupper():
        value = Morphology.feats_to_dict(value).get(target, "")
    return SYNTAX[target].index(value) if value in SYNTAX[target] else 0


def cross_entropy(chances: np.ndarray, labels: np.ndarray) -> tuple[float, np.ndarray]:
    """The loss, and the gradient of the logits. Rows labelled UNKNOWN add nothing."""
    known = np.flatnonzero(labels != UNKNOWN)
    gradient = chances * (labels != UNKNOWN)[:, None]
    gradient[known, labels[known]] -= 1
    return -float(np.log(chances[known, labels[known]]).sum()), gradient


def lay_out(arrays: Sequence[np.ndarray], starts: np.ndarray, rows: int) -> np.ndarray:
    """The labels of a batch's texts, at the rows that their words have."""
    labels = np.full((rows, *arrays[0].shape[1:]), UNKNOWN)
    for start, array in zip(starts, arrays, strict=True):
        labels[start : start + len(array)] = array
    return labels


def train_step(model: Model, lessons: Sequence[Lesson], task_loss: TaskLoss, side_weight: float) -> float:
    inputs, starts = pack([lesson.inputs for lesson in lessons], GAP)
    _forget_words(inputs, model.attrs["dropout_rate"])
    encoding, backprop = model(inputs, is_train=True)
    loss, d_states = task_loss(encoding.states, starts)
    logits, back_syntax = dense(model, "syntax", encoding.states)
    labels = lay_out([lesson.syntax for lesson in lessons], starts, len(inputs))
    d_logits = [
        cross_entropy(softmax(logits[:, columns]), labels[:, i])[1] for i, columns in enumerate(SYNTAX_COLUMNS.values())
    ]
    # The cases of names and pronouns are used, not only learnt from.
    pos = labels[:, list(SYNTAX).index("pos")]
    d_logits[0][np.isin(pos, [SYNTAX["pos"].index("PROPN"), SYNTAX["pos"].index("PRON")])] *= 4
    d_states += back_syntax(np.concatenate(d_logits, axis=1) * np.float32(side_weight))
    d_governors = None
    if encoding.governors is not None:
        moved = [np.where(x.governors < 0, UNKNOWN, x.governors + at) for x, at in zip(lessons, starts, strict=True)]
        governors = lay_out(moved, starts, len(inputs))
        places = governors - (np.arange(len(inputs)) // BLOCK - 1) * BLOCK
        places[(governors < 0) | (places < 0) | (places >= 3 * BLOCK)] = UNKNOWN
        d_governors = cross_entropy(encoding.governors, places)[1] * np.float32(2 * side_weight)
    backprop(Encoding(d_states, d_governors))
    return loss


def _forget_words(inputs: Inputs, rate: float) -> None:
    """Hide the identity of some words, capitalised ones above all: most names in new text are unseen."""
    title = inputs.traits[:, TRAITS["title"]] > 0
    hidden = np.random.random(len(inputs)) < np.where(title, 2 * rate, rate / 4)
    inputs.hashes[hidden, 0] = np.random.randint(inputs.hashes.max() + 1, size=hidden.sum())
    inputs.vector_rows[hidden] = 0
    inputs.traits[hidden, HAS_VECTOR] = 0
    # With its ending hidden too, a word's case must be read from its context, as that of «Иванова» must.
    blank = hidden & (np.random.random(len(inputs)) < 0.5)
    inputs.hashes[blank, 1:3] = 0
    inputs.traits[blank, TRAITS["nomn"] : TRAITS["known"]] = 0

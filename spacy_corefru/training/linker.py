"""Fitting the linker on Telegram posts. They have no labels, so a full name is taken to be one person's."""

import random
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import spacy

from ..document.appearances import read_appearances
from ..learning.linking import Labelled, fit_linker
from ..models.weights import dump_arrays
from ..persons.appearance import Appearance
from ..persons.comparison import is_initial
from ..persons.linking import LINKER
from ..persons.traces import Trace, block_of, first_keys
from .convert import read_docs
from .editing import without_gold

POSTS = 5000
MOST_APPEARANCES = 20
"""Of one person. A few heads of state would otherwise be most of the collection."""


def train_linker(work: Path) -> None:
    """Write the weights under `work`."""
    nlp, rng = spacy.load(work / "name_coref" / "model-last"), random.Random(0)
    posts = read_docs(nlp.vocab, work / "corpus", ["telegram.train"])
    docs = nlp.pipe(map(without_gold, rng.sample(posts, min(POSTS, len(posts)))))
    weights = fit_linker(by_full_name(own for doc in docs for own in read_appearances(doc)))
    (work / f"{LINKER}.npz").write_bytes(dump_arrays(weights.to_arrays(LINKER)))


def by_full_name(appearances: Iterable[Appearance]) -> list[Labelled]:
    """Those that have a first name and a surname. Fitting makes short names and namesakes out of them."""
    people: dict[str, list[Appearance]] = defaultdict(list)
    for own in appearances:
        if first_keys(own.form) and own.form.last and not is_initial(own.form.last):
            block = block_of(own.form)
            keys = (f"{block} {number}" for number in count())
            key = next(key for key in keys if key not in people or _is_one_name(people[key][0], own))
            people[key].append(own)
    return [Labelled(own, person) for person, all_own in people.items() for own in all_own[:MOST_APPEARANCES]]


def _is_one_name(one: Appearance, other: Appearance) -> bool:
    return not Trace(one.form, (), ()).excludes(Trace(other.form, (), ()))

"""Fitting the weights that link people across documents, on the choices that linking meets in a labelled collection."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..models.feature_weights import FeatureWeights
from ..persons.appearance import Appearance
from ..persons.clustering import judge_by
from ..persons.linking import link
from ..persons.traces import FREQUENT, block_of, rarity_of
from ..russian.word_lists import word_table
from .choices import Choices
from .entities import recorder

ROUNDS, COPIES = 2, 30
PENALTY = 3.0
SHORTENED = 0.2
"""The share of full names that a copy cuts to a surname or a first name, as posts and headlines do."""
BARE = 0.25
"""The share that it leaves with no titles and no neighbours."""
MADE_FREQUENT, STRANGERS = 0.15, 0.4
"""The share of men given a frequent surname; and how many strangers have it for each appearance of its bearer."""
NAMESAKES = {FREQUENT: (0.9, 0.02), "listed surname": (0.9, 0.012), "rare surname": (0.7, 0.012)}
"""The share of people whose surname a copy gives to another too, and the share of those who take the whole name."""


class Labelled(NamedTuple):
    appearance: Appearance
    person: str


def fit_linker(collection: Sequence[Labelled], seed: int = 0) -> FeatureWeights:
    """The first round follows the gold, and the next the weights so far."""
    rng, blocks = random.Random(seed), []
    for copy in (collection, *(list(_with_namesakes(collection, rng)) for _ in range(COPIES))):
        by_block = defaultdict(list)
        for own in copy:
            by_block[block_of(own.appearance.form)].append(own)
        blocks += [block for block in by_block.values() if len(block) > 1]
    choices, weights = Choices(), None
    for _ in range(ROUNDS):
        for block in blocks:
            appearances, labels = zip(*block, strict=True)
            link(appearances, recorder(choices, labels, judge_by(weights) if weights else None))
        weights = choices.fit(PENALTY, weights)
    return weights or FeatureWeights({})


def _with_namesakes(collection: Sequence[Labelled], rng: random.Random) -> Iterator[Labelled]:
    """A corpus of a few hundred articles has almost no namesakes, while an archive is full of them."""
    people = {
        own.person: own.appearance for own in collection if own.appearance.form.first and own.appearance.form.last
    }
    sizes, renamed = Counter(own.person for own in collection), dict[str, dict[str, Any]]()
    waiting = rng.sample(sorted(people), len(people))
    # Those who recur come last, and so lend their names first.
    waiting.sort(key=lambda person: sizes[person] > 1 and rng.random() < 0.5)
    while len(waiting) > 1:
        model = people[person := waiting.pop()]
        if model.identity.gender == "masc" and rng.random() < MADE_FREQUENT:
            renamed[person] = {"last": rng.choice(word_table("surnames")["frequent"]).title()}
            model = model._replace(identity=model.identity._replace(last=renamed[person]["last"]))
        by_surname, by_whole_name = NAMESAKES.get(rarity_of(model.form), (0, 0))
        if rng.random() < by_surname:
            other = waiting.pop(rng.randrange(len(waiting)))
            parts = ("last", "gender", "first")[: 2 + (rng.random() < by_whole_name)]
            renamed[other] = {part: getattr(model.identity, part) for part in parts}
    for appearance, person in collection:
        identity = appearance.identity
        parts_of = {part: word for part, word in renamed.get(person, {}).items() if getattr(identity, part)}
        if identity.first and identity.last and rng.random() < SHORTENED:
            parts_of |= dict.fromkeys(rng.choice((("first", "patronymic"),) * 2 + (("last", "patronymic"),)))
        if rng.random() < BARE:
            appearance, parts_of = appearance._replace(neighbours=()), parts_of | {"descriptors": (), "addresses": ()}
        yield (own := Labelled(appearance._replace(identity=identity._replace(**parts_of)), person))
        if rarity_of(own.appearance.form) == FREQUENT and rng.random() < STRANGERS:
            yield _stranger(own.appearance, rng.choice(collection).appearance)


def _stranger(model: Appearance, anyone: Appearance) -> Labelled:
    """Someone else, who goes by just the model's surname."""
    identity = model.identity._replace(
        first=None, patronymic=None, descriptors=anyone.identity.descriptors, addresses=()
    )
    place = f"{anyone.place}-{model.place}"
    return Labelled(anyone._replace(identity=identity, place=place), place)

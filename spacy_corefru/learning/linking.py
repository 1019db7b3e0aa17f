"""Fitting the weights that link people across documents, on the choices that linking meets in a labelled collection."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..models.feature_weights import FeatureWeights
from ..persons.appearance import Appearance
from ..persons.clustering import judge_by
from ..persons.linking import link
from ..persons.traces import FREQUENT, Trace, block_of, rarity_of
from ..russian.word_lists import word_list
from .choices import Choices
from .entities import recorder

ROUNDS, COPIES = 2, 60
PENALTY = 3.0
SHORTENED = 0.2
"""The share of full names that a copy cuts to a surname or a first name, as posts and headlines do."""
BARE = 0.25
"""The share that it leaves with no titles and no neighbours."""
MADE_FREQUENT, STRANGERS = 0.15, 0.4
"""The share of men given a frequent surname; and how many strangers have it for each appearance of its bearer."""
NAMESAKES = {FREQUENT: (0.9, 0.006), "listed surname": (0.45, 0.006), "rare surname": (0.35, 0.004)}
"""The share of people whose surname a copy gives to another too, and the share of those who take the whole name."""
OF_ANOTHER_WALK = 0.15
"""The latter share where their titles clash. The corpus has too few titled people to teach that at the true rate."""


class Labelled(NamedTuple):
    appearance: Appearance
    person: str


def fit_linker(collection: Sequence[Labelled]) -> FeatureWeights:
    """The first round follows the gold, and the next the weights so far."""
    rng, blocks = random.Random(0), []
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


def _new_names(collection: Sequence[Labelled], rng: random.Random) -> dict[str, dict[str, Any]]:
    """For some people, the parts of another name. Two get the same full name only on purpose."""
    people = {person: own for own, person in collection if own.form.first and own.form.last}
    sizes, renamed = Counter(own.person for own in collection), dict[str, dict[str, Any]]()
    waiting, frequent = rng.sample(sorted(people), len(people)), sorted(word_list("surnames", "frequent"))
    rng.shuffle(frequent)
    # Those who recur come last, and so lend their names first.
    waiting.sort(key=lambda person: sizes[person] > 1 and rng.random() < 0.5)
    while len(waiting) > 1:
        model = people[person := waiting.pop()]
        if frequent and model.identity.gender == "masc" and rng.random() < MADE_FREQUENT:
            renamed[person] = {"last": frequent.pop().title()}
            model = model._replace(identity=model.identity._replace(**renamed[person]))
        by_surname, by_whole_name = NAMESAKES.get(rarity_of(model.form), (0, 0))
        if rng.random() < by_surname:
            other = waiting.pop(rng.randrange(len(waiting)))
            clashes = Trace.of(model, 0).clashes_with(Trace.of(people[other], 0))
            is_whole = rng.random() < (OF_ANOTHER_WALK if clashes else by_whole_name)
            if is_whole or people[other].form.first != model.form.first:
                renamed[other] = {
                    part: getattr(model.identity, part) for part in ("last", "gender", "first")[: 2 + is_whole]
                }
    return renamed


def _with_namesakes(collection: Sequence[Labelled], rng: random.Random) -> Iterator[Labelled]:
    """A corpus of a few hundred articles has almost no namesakes, while an archive is full of them."""
    renamed = _new_names(collection, rng)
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

"""Fitting the weights of who is who, on the choices that clustering meets in texts whose persons are known."""

import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..models.feature_weights import FeatureWeights
from ..names.record import Form, Mention
from ..persons.clustering import cluster, judge_by
from ..persons.merging import Judge, Names, Option
from ..persons.pair_features import PairWeights
from ..text.text import Text
from .choices import Choices

ROUNDS = 3
EXCERPTS = (600, 4000, 25_000)
"""In words. A chapter seldom has a character's full name."""
MOST_EXCERPTS = 25
"""Of each size, from one text."""
PENALTY = 6.0


class GoldNames(NamedTuple):
    """The names of a text, each with its form and its gold person."""

    text: Text
    mentions: list[Mention]
    forms: list[Form]
    labels: list[str]

    def only(self, kept: Sequence[int]) -> "GoldNames":
        """As if the text had no other names."""
        mentions, forms, labels = self.mentions, self.forms, self.labels
        return GoldNames(self.text, [mentions[i] for i in kept], [forms[i] for i in kept], [labels[i] for i in kept])


def with_variations(texts: Iterable[GoldNames]) -> Iterator[GoldNames]:
    """Each text, and of a long one also excerpts and thinned copies, which teach to go by other evidence."""
    rng = random.Random(0)
    for gold in texts:
        yield gold
        starts, length = [own.start for own in gold.mentions], len(gold.text)
        for size in (size for size in EXCERPTS if length > 2 * size):
            for low in range(0, length - size, max(size, length // MOST_EXCERPTS)):
                excerpt = gold.only(range(bisect_left(starts, low), bisect_left(starts, low + size)))
                yield from [excerpt, *[_thinned(excerpt, rng)] * (size == EXCERPTS[-1])]
        yield from (_thinned(gold, rng) for _ in range(2 * (length > EXCERPTS[1])))


def _thinned(gold: GoldNames, rng: random.Random) -> GoldNames:
    """Less the fuller names of some people. Else a frequent first name would nearly always have its full name."""
    longest = {label: rng.choice((1, 2, 2, 3, 3, 3)) for label in sorted(set(gold.labels))}
    lengths = (3 if form.first and form.last else sum(map(bool, form[:3])) for form in gold.forms)
    return gold.only([i for i, length in enumerate(lengths) if length <= longest[gold.labels[i]]])


def fit_entities(gold: Sequence[GoldNames], pair_weights: PairWeights) -> FeatureWeights:
    """The first round follows the gold. Later ones follow the weights so far, and so learn from their own errors."""
    texts = [(Names(*own[:3], pair_weights), own.labels) for own in gold]
    choices, weights = Choices(), None
    for _ in range(ROUNDS):
        for names, labels in texts:
            cluster(names, recorder(choices, labels, judge_by(weights) if weights else None))
        weights = choices.fit(PENALTY, weights)
    return weights or FeatureWeights({})


def recorder(choices: Choices, labels: Sequence[str], leader: Judge | None) -> Judge:
    """A judge that adds what it is asked to `choices`, and answers as `leader` does, or else by the gold."""
    persons: dict[tuple[int, ...], str] = {}
    sizes = Counter(labels)

    def person_of(members: Sequence[int]) -> str:
        key = (*members[:1], len(members))
        if members and key not in persons:
            persons[key] = Counter(labels[i] for i in members).most_common(1)[0][0]
        return persons.get(key, "")

    def judge(members: Sequence[int], options: Sequence[Option]) -> Sequence[float]:
        factors, owners = (
            [[choices.factor(own.features)] for own in options],
            [person_of(own.members) for own in options],
        )
        by_gold = [0.0] * len(options)
        for label, count in Counter(labels[i] for i in members).items():
            right = [owner == (label if label in owners else "") for owner in owners]
            by_gold[right.index(True)] += count / len(members)
            # A thousand mentions of one hero are one example many times over.
            choices.add(factors, right, count / max(len(members), sizes[label]) ** 0.5)
        return leader(members, options) if leader else by_gold

    return judge

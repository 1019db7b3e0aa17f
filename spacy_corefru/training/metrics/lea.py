"""LEA, RuCoCo's measure for whole chains, on exact character spans."""

from collections import Counter
from collections.abc import Sequence

from ..corpora.document import Extent
from .counts import Counts

Chains = tuple[Sequence[Sequence[Extent]], Sequence[Sequence[int]]]
"""The mentions of each chain, and the chains that each includes."""


def _included(includes: Sequence[Sequence[int]]) -> list[set[int]]:
    """All the way down."""
    closures = []
    for members in includes:
        seen, waiting = set(), list(members)
        while waiting:
            if (member := waiting.pop()) not in seen:
                seen.add(member)
                waiting.extend(includes[member])
        closures.append(seen)
    return closures


def _resolved(keys: Chains, responses: Chains) -> tuple[float, float]:
    """The credit that `responses` earn on the chains of `keys`, and those chains' weight."""
    owners = {extent: i for i, chain in enumerate(responses[0]) for extent in chain}
    related = _included(responses[1])
    credit = weight = 0.0
    for chain, members in zip(keys[0], _included(keys[1]), strict=True):
        size, shares = len(chain), Counter(owners[extent] for extent in chain if extent in owners)
        if size > 1:
            weight += size
            credit += sum(count * (count - 1) for count in shares.values()) / (size - 1)
        if inner := [extent for member in members for extent in keys[0][member]]:
            weight += len(inner)
            pairs = sum(
                count for owner, count in shares.items() for extent in inner if owners.get(extent) in related[owner]
            )
            credit += pairs / size
    return credit, weight


def lea(gold: Chains, predicted: Chains) -> Counts:
    return Counts(*_resolved(predicted, gold), *_resolved(gold, predicted))

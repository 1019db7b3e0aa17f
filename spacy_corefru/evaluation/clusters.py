"""The measures of whole clusters: LEA, as RuCoCo has it, and B³."""

from collections import Counter
from collections.abc import Hashable, Sequence

from ..document.clusters import Chains
from .counts import Counts


def included(includes: Sequence[Sequence[int]]) -> list[set[int]]:
    """For each chain, those that it includes, all the way down."""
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
    owners = {extent: i for i, chain in enumerate(responses.mentions) for extent in chain}
    related = included(responses.includes)
    credit = weight = 0.0
    for chain, members in zip(keys.mentions, included(keys.includes), strict=True):
        size, shares = len(chain), Counter(owners[extent] for extent in chain if extent in owners)
        if size > 1:
            weight += size
            credit += sum(count * (count - 1) for count in shares.values()) / (size - 1)
        if inner := [extent for member in members for extent in keys.mentions[member]]:
            weight += len(inner)
            pairs = sum(
                count for owner, count in shares.items() for extent in inner if owners.get(extent) in related[owner]
            )
            credit += pairs / size
    return credit, weight


def lea(gold: Chains, predicted: Chains) -> Counts:
    """The counts of one document, on exact character spans."""
    return Counts(*_resolved(predicted, gold), *_resolved(gold, predicted))


def b_cubed(gold: Sequence[Hashable], predicted: Sequence[Hashable | None]) -> Counts:
    """Each gold mention has its gold person and its predicted one. A missed one (`None`) earns no recall."""
    found = [(person, answer) for person, answer in zip(gold, predicted, strict=True) if answer is not None]
    overlaps, gold_sizes, answer_sizes = Counter(found), Counter(gold), Counter(answer for _, answer in found)
    precision = sum(size * size / answer_sizes[answer] for (_, answer), size in overlaps.items())
    recall = sum(size * size / gold_sizes[person] for (person, _), size in overlaps.items())
    return Counts(precision, len(found), recall, len(gold))

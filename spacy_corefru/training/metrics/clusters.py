"""B³ over name mentions."""

from collections import Counter
from collections.abc import Hashable, Sequence

from .counts import Counts


def b_cubed(gold: Sequence[Hashable], predicted: Sequence[Hashable | None]) -> Counts:
    """Each gold mention has its gold person and its predicted one. A missed one (`None`) earns no recall."""
    found = [(person, answer) for person, answer in zip(gold, predicted, strict=True) if answer is not None]
    overlaps, gold_sizes, answer_sizes = Counter(found), Counter(gold), Counter(answer for _, answer in found)
    precision = sum(size * size / answer_sizes[answer] for (_, answer), size in overlaps.items())
    recall = sum(size * size / gold_sizes[person] for (person, _), size in overlaps.items())
    return Counts(precision, len(found), recall, len(gold))

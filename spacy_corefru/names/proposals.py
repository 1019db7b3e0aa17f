"""The ranges of words that may be names: every cut of the text that the tagger does not rule out."""

from collections.abc import Iterable, Iterator, Mapping
from heapq import nsmallest
from itertools import accumulate

import numpy as np

from .boundaries import Range
from .tagging import OUTSIDE

LONGEST_RANGE = 12
"""In words, with the marks between them."""
LEAST_CHANCE = 1e-5
"""No tagger is surer than this."""
WORST_CUT = 6
"""How far a cut's log probability may be below the likeliest one's."""


def best_ranges(scores: Mapping[Range, float]) -> list[Range]:
    """Those that do not overlap and have the largest sum, in order."""
    # Each entry has an end, the best sum up to it, and the ranges that give it as a linked list.
    best: list[tuple[int, float, tuple]] = [(0, 0, ())]
    for start, end in sorted(scores, key=lambda own: own[::-1]):
        _, total, path = next(own for own in reversed(best) if own[0] <= start)
        if total + scores[start, end] > best[-1][1]:
            best.append((end, total + scores[start, end], ((start, end), path)))
    ranges, path = [], best[-1][2]
    while path:
        own, path = path
        ranges.append(own)
    return ranges[::-1]


def tagged_ranges(tags: np.ndarray) -> tuple[list[Range], list[Range]]:
    """The tagger's likeliest names, and all the ranges of its cuts that are nearly as likely."""
    likeliest, possible = list[Range](), list[Range]()
    for low, high in _runs(tags[:, OUTSIDE] < 1 - np.exp(-WORST_CUT)):
        logs = np.log(tags[low:high] + LEAST_CHANCE).tolist()
        begin = [own[1] - own[0] for own in logs]
        inside = list(accumulate((own[2] - own[0] for own in logs), initial=0))
        odds = {
            (low + i, low + j): begin[i] + inside[j] - inside[i + 1]
            for i in range(high - low)
            for j in range(i + 1, min(i + LONGEST_RANGE, high - low) + 1)
        }
        before = _best_sums(odds.items(), low, high)
        after = _best_sums((((-end, -start), own) for (start, end), own in odds.items()), -high, -low)
        best = best_ranges(odds)
        losses = (
            (before[high] - before[start] - own - after[-end], (start, end)) for (start, end), own in odds.items()
        )
        # A page of names with nothing between them has too many cuts to weigh them all.
        nearest = nsmallest(high - low + LONGEST_RANGE, (entry for entry in losses if entry[0] < WORST_CUT))
        likeliest += best
        possible += {*best, *(own for _, own in nearest)}
    return likeliest, possible


def _runs(flags: np.ndarray) -> Iterator[Range]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2], strict=True)


def _best_sums(odds: Iterable[tuple[Range, float]], low: int, high: int) -> dict[int, float]:
    """For each place, the best sum of ranges that end no later."""
    sums, done = dict.fromkeys(range(low, high + 1), 0.0), low
    for (start, end), own in sorted(odds, key=lambda entry: entry[0][1]):
        if end > done:
            sums[end], done = sums[done], end
        sums[end] = max(sums[end], sums[start] + own)
    return sums

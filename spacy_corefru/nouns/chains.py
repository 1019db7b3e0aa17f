"""From the scores of pairs of heads to chains. Two different persons never end up in one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..anaphora.decoding import LikelyCandidates
from .heads import NOBODY, Heads

Ranges = Mapping[int, tuple[int, int]]

LINK_THRESHOLD = 0.35
PERSON_THRESHOLD, PERSON_THRESHOLD_IN_NEWS = 0.85, 0.7
"""Calling the wrong person «президент» is worse than a wrong link between things."""


def join_heads(heads: Heads, options: LikelyCandidates, person_threshold: float = PERSON_THRESHOLD) -> list[list[int]]:
    """The rows of each chain, lone heads too. `options` is by row."""
    persons: list[int] = heads.person.tolist()
    first_rows: dict[int, int] = {}
    parents = [row if person == NOBODY else first_rows.setdefault(person, row) for row, person in enumerate(persons)]
    personal: list[bool] = heads.personal.tolist()

    def root(row: int) -> int:
        while parents[row] != row:
            parents[row] = parents[parents[row]]
            row = parents[row]
        return row

    for row in sorted(options):
        own, totals = root(row), defaultdict[int, float](float)
        for other, chance in options[row]:
            totals[root(other)] += chance
        best = max(totals, key=totals.__getitem__)
        named = [chain for chain in (own, best) if persons[chain] != NOBODY]
        if len(named) == 2 or totals[best] < (person_threshold if named else LINK_THRESHOLD):
            continue
        kept, joined = (own, best) if named == [own] else (best, own)
        if personal[joined] or not named:
            parents[joined] = kept
            personal[kept] &= personal[joined]
    chains = defaultdict(list)
    for row in range(len(heads)):
        chains[root(row)].append(row)
    return list(chains.values())


class Phrase(NamedTuple):
    """A mention as a range of words, with the words that head it."""

    start: int
    end: int
    heads: list[int]


def phrases_of(chains: Sequence[Sequence[int]], edges: Ranges, names: Ranges) -> list[list[Phrase]]:
    """The mentions of each chain of heads. `edges` has each head's phrase, and `names` each name by its head.

    No phrase is in two chains. If «мост» and «Хайратон» both grow into «мост Хайратон», a name keeps the phrase, or
    else the earlier head. Another name that claims it is left with its own words.
    """
    kept: list[list[Phrase]] = [[] for _ in chains]
    claims = [
        (phrase, row)
        for row, chain in enumerate(chains)
        for phrase in _merge_overlaps([Phrase(*edges[head], [head]) for head in chain])
    ]
    taken = set()
    for phrase, row in sorted(claims, key=lambda claim: (names.keys().isdisjoint(claim[0].heads), min(claim[0].heads))):
        if (phrase.start, phrase.end) in taken:
            kept[row] += [Phrase(*names[head], [head]) for head in phrase.heads if head in names]
        else:
            kept[row].append(phrase)
            taken.add((phrase.start, phrase.end))
    return [sorted(chain) for chain in kept if chain]


def _merge_overlaps(phrases: Sequence[Phrase]) -> list[Phrase]:
    """«Президент» and «Рогов» of «президент России Рогов» are one mention."""
    merged: list[Phrase] = []
    for phrase in sorted(phrases):
        if merged and phrase.start < merged[-1].end:
            last = merged.pop()
            phrase = Phrase(last.start, max(phrase.end, last.end), last.heads + phrase.heads)
        merged.append(phrase)
    return merged

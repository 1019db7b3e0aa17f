"""From the scores of pairs of heads to chains. Two different persons never end up in one."""

from collections import defaultdict
from collections.abc import Sequence

from ..anaphora.decoding import Options
from .heads import NOBODY, Heads

LINK_THRESHOLD = 0.35
PERSON_THRESHOLD = 0.85
"""Calling the wrong person «президент» is worse than a wrong link between things."""


def join_heads(heads: Heads, options: Options) -> list[list[int]]:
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
        if len(named) == 2 or totals[best] < (PERSON_THRESHOLD if named else LINK_THRESHOLD):
            continue
        kept, joined = (own, best) if named == [own] else (best, own)
        if personal[joined] or not named:
            parents[joined] = kept
            personal[kept] &= personal[joined]
    chains = defaultdict(list)
    for row in range(len(heads)):
        chains[root(row)].append(row)
    return list(chains.values())


def merge_overlaps(mentions: Sequence[tuple[int, int, int]]) -> list[tuple[int, int, list[int]]]:
    """«Президент» and «Путин» of «президент России Путин» are one mention. Each is (start, end, head)."""
    merged: list[tuple[int, int, list[int]]] = []
    for start, end, head in sorted(mentions):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1]), merged[-1][2]
        else:
            merged.append((start, end, []))
        merged[-1][2].append(head)
    return merged

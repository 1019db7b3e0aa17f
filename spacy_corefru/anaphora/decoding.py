"""From the scores of pairs to links: pass probability on through pronouns, and sum it by entity."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..models.ranker import spread
from ..russian.pronouns import Kind
from .candidates import NOT_A_PRONOUN, Anaphors, Candidates
from .features import NONE

NEGLIGIBLE = 0.003
MOST_ENTITIES = 6

LikelyCandidates = dict[int, list[tuple[int, float]]]
"""For each anaphor's word: (candidate, probability) for its likely candidates."""


class Link(NamedTuple):
    """A pronoun with the head of each antecedent, as words."""

    pronoun: int
    heads: tuple[int, ...]
    score: float


def likely_options(pronouns: np.ndarray, candidates: np.ndarray, chances: np.ndarray) -> LikelyCandidates:
    """The pairs that are likely enough to matter. Each argument has an entry for each pair."""
    kept = (chances > NEGLIGIBLE) & (candidates != NONE)
    options: LikelyCandidates = defaultdict(list)
    columns = (pronouns[kept].tolist(), candidates[kept].tolist(), chances[kept].tolist())
    for word, candidate, chance in zip(*columns, strict=True):
        options[word].append((candidate, chance))
    return options


def pair_options(pronouns: np.ndarray, candidates: np.ndarray, chances: np.ndarray) -> LikelyCandidates:
    """For pairs that were classified one by one: a pronoun's likely pairs share what its best one earns."""
    starts = np.flatnonzero(np.diff(pronouns, prepend=-1))
    sharp = chances**3
    shares = sharp / np.maximum(spread(np.add, sharp, starts), 1e-9)
    return likely_options(pronouns, candidates, shares * spread(np.maximum, chances, starts) ** 0.5)


def best_links(anaphors: Anaphors, candidates: Candidates, options: LikelyCandidates) -> list[Link]:
    """The likeliest noun of each pronoun that has any, however unlikely, in text order."""
    reached: dict[int, dict[int, float]] = {}
    links = []
    kinds, entities = candidates.kind.tolist(), candidates.entity.tolist()
    # «Я» and «свой» can lean on a later «он» («Я уйду», — сказал он), so they come last.
    for word in anaphors.words[np.argsort(np.maximum(anaphors.kind, Kind.RELATIVE), kind="stable")].tolist():
        nouns: dict[int, float] = defaultdict(float)
        for candidate, chance in options.get(word, ()):
            if kinds[candidate] == NOT_A_PRONOUN:
                nouns[candidate] += chance
            else:
                for noun, share in reached.get(candidates.heads[candidate][0], {}).items():
                    nouns[noun] += chance * share
        reached[word] = _by_entity(nouns.items(), entities)
        for noun, score in list(reached[word].items())[:1]:
            name = int(candidates.name[noun])
            links.append(Link(word, (name,) if name >= 0 else candidates.heads[noun], min(score, 1.0)))
    return sorted(links, key=lambda link: link.pronoun)


def _by_entity(nouns: Iterable[tuple[int, float]], entities: list[int]) -> dict[int, float]:
    """Give each entity's total to its likeliest noun. The best entity comes first."""
    likeliest: dict[int, int] = {}
    totals: dict[int, float] = defaultdict(float)
    for noun, chance in sorted(nouns, key=lambda item: -item[1]):
        totals[likeliest.setdefault(entities[noun], noun)] += chance
    return dict(sorted(totals.items(), key=lambda item: -item[1])[:MOST_ENTITIES])

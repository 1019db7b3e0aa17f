"""From the scores of pairs to links: pass probability on through pronouns, and sum it by entity."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..models.ranker import spread
from ..russian.pronouns import EITHER, FEMININE, MASCULINE, Kind
from .candidates import NOT_A_PRONOUN, Anaphors, Candidates
from .features import NONE

NEGLIGIBLE = 0.003
MOST_ENTITIES = 6
LEAST_RIVAL = 0.01

LikelyCandidates = dict[int, list[tuple[int, float]]]
"""For each anaphor's word: (candidate, probability) for its likely candidates."""


class Link(NamedTuple):
    """A pronoun with the head of each antecedent, as words."""

    pronoun: int
    heads: tuple[int, ...]
    score: float
    rivals: tuple[tuple[int, float], ...]
    """The next likeliest heads, with their probabilities."""


class _Reached(NamedTuple):
    chance: float
    classes: int
    """Those that the noun and all the pronouns on the way to it can have, as bits."""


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
    reached: dict[int, dict[int, _Reached]] = {}
    links = []
    entities, names = candidates.entity.tolist(), candidates.name.tolist()
    # «Я» and «свой» can lean on a later «он» («Я уйду», — сказал он), so they come last.
    order = np.argsort(np.maximum(anaphors.kind, Kind.RELATIVE), kind="stable")
    for word, agrees in zip(anaphors.words[order].tolist(), anaphors.agrees[order].tolist(), strict=True):
        reached[word] = _by_entity(_nouns(agrees, options.get(word, ()), candidates, reached), entities)
        ranked = [
            ((names[noun],) if names[noun] >= 0 else candidates.heads[noun], min(own.chance, 1.0))
            for noun, own in reached[word].items()
        ]
        if ranked:
            rivals = [(heads[0], chance) for heads, chance in ranked[1:] if len(heads) == 1 and chance > LEAST_RIVAL]
            links.append(Link(word, *ranked[0], tuple(rivals)))
    return _of_one_gender(sorted(links, key=lambda link: link.pronoun), anaphors, candidates)


def _nouns(
    agrees: int, options: Iterable[tuple[int, float]], candidates: Candidates, reached: dict[int, dict[int, _Reached]]
) -> dict[int, _Reached]:
    """The nouns that a pronoun's candidates lead to. «Он» reaches no plural through «им»."""
    chances: dict[int, float] = defaultdict(float)
    classes: dict[int, int] = defaultdict(int)
    for candidate, chance in options:
        if candidates.kind[candidate] == NOT_A_PRONOUN:
            chances[candidate] += chance
            # A noun may take a pronoun of another class: «врач» and «она», «компания» and «они».
            classes[candidate] |= int(candidates.classes[candidate]) & agrees or agrees
            continue
        for noun, (share, shared) in reached.get(candidates.heads[candidate][0], {}).items():
            if shared & agrees:
                chances[noun] += chance * share
                classes[noun] |= shared & agrees
    return {noun: _Reached(chance, classes[noun]) for noun, chance in chances.items()}


def _by_entity(nouns: dict[int, _Reached], entities: list[int]) -> dict[int, _Reached]:
    """Give each entity's total to its likeliest noun. The best entity comes first."""
    likeliest: dict[int, int] = {}
    totals: dict[int, float] = defaultdict(float)
    for noun, own in sorted(nouns.items(), key=lambda item: -item[1].chance):
        totals[likeliest.setdefault(entities[noun], noun)] += own.chance
    best = sorted(totals.items(), key=lambda item: -item[1])[:MOST_ENTITIES]
    return {noun: _Reached(total, nouns[noun].classes) for noun, total in best}


def _of_one_gender(links: list[Link], anaphors: Anaphors, candidates: Candidates) -> list[Link]:
    """Someone whose name shows no gender, as «Ткаченко» does not, is still not both «он» and «она»."""
    persons = {name.head: name.person for name in candidates.names if name.person is not None and not name.gender}
    if not persons:
        return links
    agrees = dict(zip(anaphors.words.tolist(), anaphors.agrees.tolist(), strict=True))
    claims = {
        link.pronoun: (persons[link.heads[0]], 1 if agrees[link.pronoun] & MASCULINE else -1)
        for link in links
        if len(link.heads) == 1 and link.heads[0] in persons and agrees[link.pronoun] & EITHER in (MASCULINE, FEMININE)
    }
    votes: dict[int, float] = defaultdict(float)
    for link in (link for link in links if link.pronoun in claims):
        person, sign = claims[link.pronoun]
        votes[person] += sign * link.score
    outvoted = {pronoun for pronoun, (person, sign) in claims.items() if votes[person] * sign < 0}
    return [link for link in links if link.pronoun not in outvoted]

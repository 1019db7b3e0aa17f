"""A stretch of words that may be a name, and the probability of each of its readings."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..models.feature_weights import Features, FeatureWeights
from ..russian.declension import GENDERS
from ..russian.dictionary import CACHE_SIZE
from ..russian.morphology import CASE_NAMES, CASES
from ..russian.spelling import fold
from .context import CELLS, USUAL_CUES, Cue
from .readings import Reading, readings
from .record import PersonName
from .roles import ROLES

SURE_OF_GENDER = 0.85
"""Below this a name's gender is left open, since a wrong one would keep it from its person."""


class Sense(NamedTuple):
    """What a reading takes one of its words for."""

    word: tuple[str, str]
    """The role and the nominative."""
    gender: str
    form: tuple[str, bool]
    """The word as written, and whether it is part of a longer name."""
    is_familiar: bool


class Options(NamedTuple):
    """The readings of a name as written. The other fields but `senses` have an entry for each."""

    readings: Sequence[Reading]
    odds: Sequence[float]
    """Against the first."""
    cells: Sequence[list[int]]
    """Those of CELLS that it can be in."""
    senses: Sequence[Sense]
    uses: Sequence[tuple[int, ...]]
    """Which of `senses` it has."""
    roles: Sequence[tuple[tuple[str, int], ...]]
    """The last letters of each of its whole words, with the place of its role in ROLES."""
    wordings: Sequence[int]
    """Equal for the readings that differ only in gender and case."""


# A larger cache saves less than its many small objects cost the garbage collector.
@lru_cache(maxsize=CACHE_SIZE // 64)
def options_of(mention: str, weights: FeatureWeights) -> Options:
    """Those of a cleaned mention."""
    own, uses, roles = readings(mention, weights), [], []
    senses: dict[Sense, int] = {}
    for reading in own:
        pairs = zip(reading.parts, reading.cut.pieces, strict=True)
        words = [(part, fold(piece.text)) for part, piece in pairs if not piece.initial]
        longer = len(reading.parts) > 1
        found = (Sense(part[:2], reading.gender, (form, longer), part.is_familiar) for part, form in words)
        uses.append(tuple([senses.setdefault(sense, len(senses)) for sense in found]))
        roles.append(tuple([(form.rpartition("-")[2], ROLES.index(part.role)) for part, form in words]))
    odds = [math.exp(reading.score - own[0].score) for reading in own]
    cells = [_cells(reading.gender, reading.cases) for reading in own]
    wordings = [[part[:2] for part in reading.parts] for reading in own]
    return Options(
        own, tuple(odds), cells, tuple(senses), tuple(uses), tuple(roles), tuple(map(wordings.index, wordings))
    )


@lru_cache(maxsize=128)
def _cells(gender: str, cases: int) -> list[int]:
    return [GENDERS.index(gender) * len(CASES) + i for i in range(len(CASES)) if cases >> i & 1]


@lru_cache(maxsize=1024)
def _scores_of(cues: tuple[Cue, ...], mode: str, weights: FeatureWeights) -> list[float]:
    return _with_cues([0] * len(CELLS), (*USUAL_CUES, *cues), mode, weights)


def _with_cues(scores: list[float], cues: Sequence[Cue], mode: str, weights: FeatureWeights) -> list[float]:
    for name, values in cues:
        weight = weights.weights.get(f"{mode}: {name}", 0)
        scores = [score + weight * value for score, value in zip(scores, values, strict=True)]
    return scores


class Evidence(NamedTuple):
    """What is known of a name from where it stands."""

    mode: str
    """What else is known, as whether a tagger has read the text. Cues have other weights in each."""
    cues: tuple[Cue, ...] = ()
    beliefs: Sequence[Cue] = ()
    """Cues whose values are log probabilities."""
    roles: dict[str, list[float]] | None = None
    """By its key, each word's log probability of each role."""

    def cell_features(self, cell: int) -> Features:
        """Those of one of CELLS."""
        cues = (*USUAL_CUES, *self.cues, *self.beliefs)
        return {f"{self.mode}: {name}": values[cell] for name, values in cues if values[cell]}

    def role_features(self, roles: tuple[tuple[str, int], ...]) -> Features:
        """Those of an entry of `Options.roles`."""
        logs = self.roles or {}
        return {f"{self.mode}: belief in the roles": sum([logs[key][role] for key, role in roles if key in logs])}


class Candidate:
    """A range of words, with the `odds` of each reading. At first they are those that its own place gives."""

    def __init__(self, start: int, end: int, options: Options, evidence: Evidence, weights: FeatureWeights) -> None:
        self.start, self.end, self.options, self.weights = start, end, options, weights
        self.weigh(evidence)

    def weigh(self, evidence: Evidence, allowed: Sequence[bool] = ()) -> None:
        """Start again from this evidence. `allowed` says which of CELLS the caller knows it to be among."""
        options, weights = self.options, self.weights
        scores = _with_cues(_scores_of(evidence.cues, evidence.mode, weights), evidence.beliefs, evidence.mode, weights)
        scores = [score - 50 * (not own) for score, own in zip(scores, allowed, strict=True)] if allowed else scores
        self.evidence, self.cell_odds = evidence, list(map(math.exp, scores))
        by_roles = {own: math.exp(weights.score(evidence.role_features(own))) for own in set(options.roles)}
        self.odds = [
            odds * by_roles[roles] * sum([self.cell_odds[cell] for cell in cells])
            for odds, roles, cells in zip(options.odds, options.roles, options.cells, strict=True)
        ]

    def support(self, scores: Sequence[float]) -> None:
        """Add a score for each of its senses."""
        gains = (math.exp(sum([scores[sense] for sense in uses])) for uses in self.options.uses)
        self.odds = [odds * gain for odds, gain in zip(self.odds, gains, strict=True)]

    @property
    def best(self) -> Reading:
        """The likeliest reading."""
        return self.options.readings[self.odds.index(max(self.odds))]

    @property
    def best_senses(self) -> tuple[int, ...]:
        """Those of the likeliest reading, by their places in `Options.senses`."""
        return self.options.uses[self.odds.index(max(self.odds))]

    def case_chances(self) -> list[float]:
        """The probability of each case."""
        totals, total = [0.0] * len(CASES), sum(self.odds)
        for odds, cells in zip(self.odds, self.options.cells, strict=True):
            share = odds / total / sum([self.cell_odds[cell] for cell in cells])
            for cell in cells:
                totals[cell % len(CASES)] += share * self.cell_odds[cell]
        return totals

    def name(self) -> PersonName:
        """The likeliest name. Its gender is left open if the other gender gives the same words often enough."""
        options, totals = self.options, [0.0] * len(self.odds)
        for wording, odds in zip(options.wordings, self.odds, strict=True):
            totals[wording] += odds
        wording = totals.index(max(totals))
        alike = [i for i, own in enumerate(options.wordings) if own == wording]
        best = max(alike, key=self.odds.__getitem__)
        reading = options.readings[best]
        share = sum([self.odds[i] for i in alike if options.readings[i].gender == reading.gender]) / totals[wording]
        case = max(options.cells[best], key=self.cell_odds.__getitem__) % len(CASES)
        return reading.name(
            reading.gender if share >= SURE_OF_GENDER and not reading.family else None, CASE_NAMES[case]
        )

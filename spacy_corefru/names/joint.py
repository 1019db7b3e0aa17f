"""Weighing the readings of all the mentions of a text together."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from ..russian.declension import FEM, MASC
from ..russian.dictionary import CACHE_SIZE
from ..russian.morphology import CASE_NAMES, CASES
from .context import Evidence
from .readings import Reading, readings
from .record import PersonName

ROUNDS = 2
REPETITION = 25.0
"""How much likelier a name is once the text has it, than one that the dictionary merely lists."""
FROM_EACH_FORM, FROM_SAME_FORM = 3.0, 0.8
"""The most support that counts. Twenty times «Ламберту» prove less than one «Ламберт» and one «Ламбертом»."""
MOST_ALIKE = 4
"""The most mentions of one form that count. Else a thousand slight doubts would add up, and make «Андрей» a surname."""
SURE_OF_GENDER = 0.88
OWN_GENDER = 0.99
"""A mention this sure of its gender keeps it: «Макрон прибыл» is a man even in a text with «Брижит Макрон»."""
_CASE_FLAGS = [[bits >> i & 1 for i in range(len(CASES))] for bits in range(1 << len(CASES))]


class MentionReadings(NamedTuple):
    """A mention's readings, with what the weighing needs of them."""

    readings: Sequence[Reading]
    odds: tuple[float, ...]
    senses: tuple[tuple[str, str], ...]
    """Each distinct (role, nominative and gender) of its words, with the same and the word as written, alone or not."""
    uses: tuple[tuple[int, int, float], ...]
    """A reading, the sense of one of its words, and what one mention elsewhere multiplies the reading by."""
    wordings: tuple[int, ...]
    """Equal for the readings that differ only in gender and case."""
    twins: tuple[tuple[int, int], ...]
    """The masculine and the feminine sense of each word that is the same for both."""


@lru_cache(maxsize=CACHE_SIZE // 8)
def options_of(mention: str) -> MentionReadings:
    """The readings of a cleaned mention, ready to be weighed."""
    own, uses = readings(mention), []
    senses: dict[tuple[str, str], int] = {}
    for i, reading in enumerate(own):
        repetition = REPETITION ** (1 / max(len(reading.parts), 1))
        for part, piece in zip(reading.parts, reading.cut.pieces, strict=True):
            if not piece.initial:
                key = f"{part.role} {part.lemma} {reading.gender}"
                sense = senses.setdefault((key, f"{key} {piece.text} {len(reading.parts) > 1}"), len(senses))
                uses.append((i, sense, repetition * math.exp(-part.prior)))
    wordings = [[part[:2] for part in reading.parts] for reading in own]
    odds = tuple([math.exp(reading.score - own[0].score) for reading in own])
    by_key = {key: sense for (key, _), sense in senses.items()}
    pairs = ((sense, by_key.get(key.removesuffix(MASC) + FEM)) for key, sense in by_key.items())
    twins = tuple([(masc, fem) for masc, fem in pairs if fem is not None])
    return MentionReadings(own, odds, tuple(senses), tuple(uses), tuple(map(wordings.index, wordings)), twins)


def _case_weights(reading: Reading, evidence: Evidence) -> list[float]:
    return [weight * flag for weight, flag in zip(evidence[reading.gender], _CASE_FLAGS[reading.cases], strict=True)]


def _shares(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]


def share_case(options: Sequence[MentionReadings], evidence: Sequence[Evidence]) -> None:
    """«Принял Александра Жукова и Александру Жукову»: two conjuncts are in one case."""
    beliefs = []
    for own, context in zip(options, evidence, strict=True):
        rows = [
            [odds * weight for weight in _case_weights(reading, context)]
            for reading, odds in zip(own.readings, own.odds, strict=True)
        ]
        beliefs.append(_shares([sum(column) for column in zip(*rows, strict=True)]))
    for context, other in zip(evidence, reversed(beliefs), strict=True):
        for gender, weights in context.items():
            context[gender] = [weight * (chance + 0.02) for weight, chance in zip(weights, other, strict=True)]


def weigh_together(
    options: Sequence[MentionReadings], evidence: Sequence[Evidence], conjuncts: Sequence[int] = ()
) -> list[list[float]]:
    """The probability of each reading of each mention. A name that other mentions have is likelier.

    A mention in `conjuncts` follows the one before it in a list, so the two are different people.
    """
    partners = {i: i - 1 for i in conjuncts} | {i - 1: i for i in conjuncts}
    alone = [
        [
            odds * sum(compress(context[reading.gender], _CASE_FLAGS[reading.cases]))
            for reading, odds in zip(own.readings, own.odds, strict=True)
        ]
        for own, context in zip(options, evidence, strict=True)
    ]
    chances = [_shares(weights) for weights in alone]
    discounts = _discounts(options)
    namesakes = list(map(_namesakes, options, chances))
    for _ in range(ROUNDS if len(options) > 1 else 0):
        support = [_support(own, shares) for own, shares in zip(options, chances, strict=True)]
        by_form, by_key = _totals(options, support, discounts)
        for i, own in enumerate(options):
            others = [by_key[key] - min(by_form[form], FROM_EACH_FORM) for key, form in own.senses]
            # Mentions written alike can err alike, so they count only where no other form has a say.
            if max(others, default=0) < 0.5 or len(own.readings[0].parts) > 1:
                alike = (by_form[form] - mine for (_, form), mine in zip(own.senses, support[i], strict=True))
                others = [share + min(max(more, 0), FROM_SAME_FORM) for share, more in zip(others, alike, strict=True)]
            if i in partners:
                partner = dict(zip((key for key, _ in options[partners[i]].senses), support[partners[i]], strict=True))
                others = [share - partner.get(key, 0) for (key, _), share in zip(own.senses, others, strict=True)]
            for sense, namesake in namesakes[i]:
                others[sense] = max(others[sense], others[namesake])
            # A doubtful reading elsewhere counts for even less than its probability.
            others = [share * share / (share + 0.3) if share > 0.02 else 0.0 for share in others]
            weights = list(alone[i])
            for reading, sense, gain in own.uses if any(others) else ():
                weights[reading] *= 1 + gain * others[sense]
            chances[i] = _shares(weights)
    return chances


def _namesakes(options: MentionReadings, chances: list[float]) -> list[tuple[int, int]]:
    """For a mention that is sure of its gender: its senses, each with the same word in the other gender."""
    if not options.twins:
        return []
    masculine = sum(chance for chance, own in zip(chances, options.readings, strict=True) if own.gender == MASC)
    if masculine > OWN_GENDER:
        return list(options.twins)
    return [(fem, masc) for masc, fem in options.twins] if masculine < 1 - OWN_GENDER else []


def _support(options: MentionReadings, chances: list[float]) -> list[float]:
    support = [0.0] * len(options.senses)
    for reading, sense, _ in options.uses:
        support[sense] += chances[reading]
    return support


def _totals(
    options: Sequence[MentionReadings], support: list[list[float]], discounts: dict[str, float]
) -> tuple[dict[str, float], dict[str, float]]:
    by_form: dict[str, float] = defaultdict(float)
    keys = {}
    for own, shares in zip(options, support, strict=True):
        for (key, form), share in zip(own.senses, shares, strict=True):
            by_form[form] += share
            keys[form] = key
    for form, discount in discounts.items():
        by_form[form] *= discount
    by_key: dict[str, float] = defaultdict(float)
    for form, share in by_form.items():
        by_key[keys[form]] += min(share, FROM_EACH_FORM)
    return by_form, by_key


def _discounts(options: Sequence[MentionReadings]) -> dict[str, float]:
    """What makes the mentions of a frequent form count as `MOST_ALIKE` of them."""
    if len(options) <= MOST_ALIKE:
        return {}
    counts = Counter([form for own in options for _, form in own.senses])
    return {form: MOST_ALIKE / count for form, count in counts.items() if count > MOST_ALIKE}


def choose(options: MentionReadings, chances: list[float], evidence: Evidence) -> PersonName:
    """The likeliest name. Its gender is left open if the other gender gives the same words often enough."""
    totals = [0.0] * len(chances)
    for wording, chance in zip(options.wordings, chances, strict=True):
        totals[wording] += chance
    wording = totals.index(max(totals))
    alike = [i for i, own in enumerate(options.wordings) if own == wording]
    best = max(alike, key=chances.__getitem__)
    reading = options.readings[best]
    share = sum(chances[i] for i in alike if options.readings[i].gender == reading.gender) / totals[wording]
    weights = _case_weights(reading, evidence)
    gender = reading.gender if share >= SURE_OF_GENDER and not reading.family else None
    return reading.name(gender, CASE_NAMES[weights.index(max(weights))])

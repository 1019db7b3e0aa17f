"""The one-hot features of a pair of names: the published ones, and those that the default adds."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ..names.record import Form
from .comparison import (
    IDENTICAL,
    MISMATCH,
    MISSING,
    PARTS,
    RELATIONS,
    VARIANT,
    nickname_matches,
    published_relation,
    relations,
    within,
)

PairWeights = Mapping[str, float]
"""The regression's weight for each feature, and its `intercept`."""

_AGREEMENT = ("match", MISSING, MISMATCH)
_DESCRIPTORS = ("neither", "first only", "second only", "both")
_DISTANCES = (40, 400, 4000)


def _names(part_relations: tuple[str, ...]) -> tuple[str, ...]:
    return (
        *(f"{part}: {value}" for part in PARTS for value in part_relations),
        *(f"{part}: {value}" for part in ("gender", "address") for value in _AGREEMENT),
        *(f"descriptor: {value}" for value in _DESCRIPTORS),
    )


PUBLISHED = _names(tuple(value for value in RELATIONS if value != VARIANT))
EXTENDED = (
    *_names(RELATIONS),
    *("one within the other", "same nickname", "first names alone in common", "fuller one comes later"),
    "two words in common",
    *(f"over {words} words apart" for words in _DISTANCES),
    *(f"first names alone in common, over {words} words apart" for words in _DISTANCES),
)


@dataclass
class Variant:
    """The mentions of a text that have the same form, and so are compared once."""

    form: Form
    mentions: list[int] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    """The first word of each mention."""
    addresses: set[str] = field(default_factory=set)
    described: bool = False


def pair_score(weights: PairWeights, features: Iterable[str]) -> float:
    """The log odds that a pair with these features is one person."""
    return weights["intercept"] + sum(weights[feature] for feature in features)


def _shared(one: Variant, other: Variant, related: tuple[str, ...]) -> list[str]:
    def agreement(mine: set[str], theirs: set[str]) -> str:
        return MISSING if not mine or not theirs else "match" if mine & theirs else MISMATCH

    return [
        *(f"{part}: {value}" for part, value in zip(PARTS, related, strict=True)),
        f"gender: {agreement({one.form.gender} - {''}, {other.form.gender} - {''})}",
        f"address: {agreement(one.addresses, other.addresses)}",
        f"descriptor: {_DESCRIPTORS[one.described + 2 * other.described]}",
    ]


def published_features(one: Variant, other: Variant) -> list[str]:
    """The features that are on. `one` is the earlier."""
    related = tuple(published_relation(one.form[i], other.form[i], part) for i, part in enumerate(PARTS))
    return _shared(one, other, related)


def extended_features(one: Variant, other: Variant) -> list[str]:
    """Those of `EXTENDED` that are on. `one` is the earlier."""
    related = relations(one.form, other.form)
    features = _shared(one, other, related)
    earlier_within, later_within = within(one.form, other.form), within(other.form, one.form)
    first_alone = related[0] in (IDENTICAL, VARIANT) and related[1] == related[2] == MISSING
    first_alone &= not (earlier_within and later_within)
    flags = {
        "one within the other": earlier_within or later_within,
        "two words in common": sum(value in (IDENTICAL, VARIANT) for value in related) > 1,
        "same nickname": nickname_matches(one.form, other.form),
        "first names alone in common": first_alone,
        "fuller one comes later": earlier_within and not later_within,
    }
    distance = _distance(one.places, other.places)
    for words in _DISTANCES:
        flags[f"over {words} words apart"] = distance > words
        flags[f"first names alone in common, over {words} words apart"] = first_alone and distance > words
    return features + [name for name, on in flags.items() if on]


def _distance(places: list[int], others: list[int]) -> int:
    few, many = sorted((places, others), key=len)
    nearest = ((place, many[max((i := bisect_left(many, place)) - 1, 0) : i + 1]) for place in few[:50])
    return min(abs(place - other) for place, around in nearest for other in around)

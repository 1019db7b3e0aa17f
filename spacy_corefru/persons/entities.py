"""A person while names are being joined, and the features of joining two."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ..names.record import Form, Mention
from ..names.word_features import UNLISTED, looks_slavic, standing
from ..russian.declension import FIRST, LAST, MASC, PATRONYMIC
from ..russian.diminutives import is_pet_name
from .comparison import contradicts, is_initial, within
from .gathering import MANY

UNRELATED = "unrelated"
"""The feature of two entities with no word in common."""
_OFTEN = 10
PAGE = 300
_SCALES = (30, PAGE, 3000)
"""In words: about a sentence or two, a page and a scene."""


class Pin(NamedTuple):
    """The row that a list of people gives to a name."""

    id: str | int
    is_ignored: bool
    is_settled: bool
    """Whether the name is the row's whoever else it may fit. Else it may yet be the short form of a stranger's."""
    form: Form | None = None
    """The row's own name, if those who join this one must agree with it."""


class Entity:
    """Some variants, and their mentions in order. Its names never change: joining two makes a third."""

    def __init__(self, variants: list[int], forms: list[Form], members: list[int], mentions: Sequence[Mention]) -> None:
        self.variants, self.forms, self.members, self._mentions = variants, forms, members, mentions
        self.pin: Pin | None = None
        self.is_contested = False
        """Whether it is surely one of several others, though it has joined none as a whole."""

    def joined(self, other: "Entity") -> "Entity":
        """The one that has the names of both."""
        members = sorted(self.members + other.members)
        entity = Entity(self.variants + other.variants, self.forms + other.forms, members, self._mentions)
        entity.pin = self.pin or other.pin
        return entity

    def contradicts(self, other: "Entity") -> bool:
        """Whether any name of one contradicts any of the other, or their titles or a list keep them apart."""
        if self.is_titled_unlike(other) or other.is_titled_unlike(self):
            return True
        if (self.pin or other.pin) and (self._is_kept_from(other) or other._is_kept_from(self)):
            return True
        return any(contradicts(mine, theirs) for mine in self.forms for theirs in other.forms)

    def is_titled_unlike(self, other: "Entity") -> bool:
        """One who goes by «князь Василий» throughout is not a «Василий Денисов» who is often named and never so."""
        if len(other.members) < MANY or not other.form.last or not self._usual_address:
            return False
        return self._usual_address not in other.addresses

    @cached_property
    def _usual_address(self) -> str | None:
        """The one that most mentions of a frequent lone first name have."""
        if len(self.members) < MANY or self.form.last or self.form.patronymic:
            return None
        ((address, count),) = Counter([self._mentions[i].name.address for i in self.members]).most_common(1)
        return address if 2 * count > len(self.members) else None

    def _is_kept_from(self, other: "Entity") -> bool:
        """Two rows are two people. And where the town «Владимир» is ignored, «Владимир Котов» is still a person."""
        if not self.pin:
            return False
        if other.pin:
            return self.pin.id != other.pin.id
        return self.pin.is_ignored and not within(other.form, self.form)

    @cached_property
    def form(self) -> Form:
        """The longest of each part."""
        return Form(*(max(parts, key=len) for parts in zip(*self.forms, strict=True)))

    @cached_property
    def words(self) -> int:
        """How many of the first name, patronymic and surname it has in full."""
        return sum(bool(part) and not is_initial(part) for part in self.form[:3])

    @cached_property
    def places(self) -> list[int]:
        """The first word of each mention."""
        return [self._mentions[i].start for i in self.members]

    @cached_property
    def addresses(self) -> set[str]:
        """«князь», «госпожа»."""
        return {address for i in self.members if (address := self._mentions[i].name.address)}

    @cached_property
    def jobs(self) -> set[str]:
        """The words of its descriptors."""
        return {word for i in self.members for word in (self._mentions[i].name.descriptor or "").split()}

    @property
    def first_mention(self) -> Mention:
        """Where the text brings it in."""
        return self._mentions[self.members[0]]

    @cached_property
    def quoted_share(self) -> float:
        """That of its mentions which stand in speech."""
        return sum(self._mentions[i].quoted for i in self.members) / len(self.members)


def shape_of(form: Form) -> str:
    """Which parts a name has."""
    first, patronymic, last = (bool(part) and not is_initial(part) for part in form[:3])
    if last:
        return "full name" if first else "surname and initials" if form.first else "surname"
    if first:
        return "polite name" if patronymic else "pet name" if is_pet_name(form.first) else "first name"
    return "patronymic" if patronymic else "other name"


def has_words_of(entity: Entity, form: Form) -> bool:
    """Whether it has each part of this name in the very same shape: «Петя» is not in «Пётр Котов»."""
    return all(not part or any(own[i] == part for own in entity.forms) for i, part in enumerate(form[:3]))


def title_features(addresses: set[str], jobs: set[str], entity: Entity) -> dict[str, float]:
    """How some titles compare with those of an entity."""
    features = {}
    for name, mine, theirs in (("address", addresses, entity.addresses), ("job", jobs, entity.jobs)):
        if mine:
            features[f"{name} {'alone' if not theirs else 'differs' if mine.isdisjoint(theirs) else 'agrees'}"] = 1.0
    # «Лакей Пётр» is no «генерал Пётр Котов», though one has a job and the other a form of address.
    mine, theirs = addresses | jobs, entity.addresses | entity.jobs
    return features | ({"no title in common": 1.0} if mine and theirs and mine.isdisjoint(theirs) else {})


def merge_features(
    one: Entity, other: Entity, pair_odds: float | None, encounters: Counter[str], all_encounters: Counter[str]
) -> dict[str, float]:
    """Those of joining `one` to `other`, whose name is no shorter.

    `pair_odds` is the best of the pair regression's, if they share a word. `encounters` are the kinds of those between
    them, and `all_encounters` of those between `one` and anyone.
    """
    if pair_odds is None:
        # Two people who share scenes look like one by any measure of nearness, so only encounters count.
        features = {UNRELATED: 1, f"unrelated {shape_of(one.form)}: to a {shape_of(other.form)}": 1.0}
        features |= {f"unrelated: {name}": 1 for name in title_features(one.addresses, one.jobs, other)}
        fewer, more = sorted((len(one.members), len(other.members)))
        features |= {"unrelated: mentions": math.log(fewer) / 2, "unrelated: imbalance": math.log(more / fewer) / 2}
    else:
        features = _related_features(one, other, pair_odds)
    fewest = min(len(one.members), len(other.members))
    for kind, count in encounters.items():
        for context in ("any", "unrelated" if pair_odds is None else "related"):
            features[f"{context}: {kind}"] = math.log1p(count)
            features[f"{context}: {kind}, per mention"] = min(count / fewest, 1) ** 0.5
            features[f"{context}: {kind}, of all who do"] = count / (all_encounters[kind] + 1)
    return features


def _related_features(one: Entity, other: Entity, pair_odds: float) -> dict[str, float]:
    inside, around = within(one.form, other.form), within(other.form, one.form)
    relation = "same" if inside and around else "shorter" if inside else "complementary"
    shared = {
        "bias": 1,
        "pair odds": min(max(pair_odds, -10), 10) / 3,
        "in the same shape": has_words_of(other, one.form),
        "mentions": math.log(min(len(one.members), 50)) / 2,
        "mentions of the other": math.log(min(len(other.members), 50)) / 2,
        "the other is named once": len(other.members) == 1,
        "the other is named once, oddly": len(other.members) == 1 and len(one.members) > 1 and _is_odd(other.form),
        "quoted": one.quoted_share,
        "the other is quoted": other.quoted_share,
        "the other goes by one word": any(sum(map(bool, form[:3])) == 1 for form in other.forms),
        "comes first": one.places[0] < other.places[0],
        "is brought in with a job": bool(one.first_mention.name.descriptor),
        "gender agrees": bool(one.form.gender and other.form.gender),
        **title_features(one.addresses, one.jobs, other),
        **_nearness(one.places, other.places),
    }
    features = {f"{relation}: {name}": float(value) for name, value in shared.items() if value}
    shape = shape_of(one.form)
    # Few examples have each shape, so its own features are smaller, and fitting is slower to trust them.
    features |= {f"{relation} {shape}: {name}": value / 2 for name, value in shared.items() if value}
    size = (
        "one mention" if len(one.members) == 1 else "a few mentions" if len(one.members) < _OFTEN else "many mentions"
    )
    features |= {f"{relation} {shape}, {size}: {name}": value for name, value in _meetings(one, other).items()}
    features[f"{relation} {shape}: to a {shape_of(other.form)}"] = 1
    if one.form.suffix != other.form.suffix:
        later = one if one.places[0] > other.places[0] else other
        kind = "seniority" if (one.form.suffix or other.form.suffix).endswith(("ий", "ая")) else "number"
        features[f"only the {'later' if later.form.suffix else 'earlier'} has a {kind}"] = 1
    return features


def _is_odd(form: Form) -> bool:
    """Whether a word of it is no known name, nor like one. A long text has a few misread names, as «Лиза Да»."""
    parts = ((form.first, FIRST), (form.patronymic, PATRONYMIC), (form.last * (not looks_slavic(form.last)), LAST))
    return any(standing(word, role, form.gender or MASC) == UNLISTED for word, role in parts if word.isalpha())


def echo_features(one: Entity, other: Entity, echoes: list[int]) -> dict[str, float]:
    """`echoes` are the places where the other words of `other`'s name stand alone, as yet in no person.

    «Котов» is likelier to be «Глеб Котов» than «Илья Котов» if a bare «Глеб» keeps turning up on his pages.
    """
    places, kind = sorted(other.places + echoes), shape_of(one.form)
    features = {
        "echoes": math.log1p(len(echoes)) / 2,
        "no echo, and named once": len(places) == 1,
        "mentions with echoes": math.log(len(places)) / 2,
        "outnumbers the other with its echoes": max(math.log(len(one.members) / len(places)), 0) / 2,
    }
    gaps = _gaps(one.places, places)
    features |= {f"share within {words} words of an echo": _share(gaps, words) for words in _SCALES}
    size = math.log(min(len(one.members), 50)) / 3
    return {f"{own}: {name}": value * size for name, value in features.items() if value for own in ("frequent", kind)}


def _share(gaps: list[int], words: int) -> float:
    return sum(gap <= words for gap in gaps) / len(gaps)


def _meetings(one: Entity, other: Entity) -> dict[str, float]:
    """A hero's full name comes in among the hero's mentions, and a namesake's in some footnote."""
    gaps, first_gap = _gaps(other.places, one.places), _gaps(one.places[:1], other.places)[0]
    pages = {place // PAGE for place, gap in zip(_sample(other.places), gaps, strict=True) if gap <= PAGE}
    return {
        "bias": 1,
        f"met within {next((words for words in _SCALES if min(gaps) <= words), 'more')} words": 1,
        f"comes in within {next((words for words in _SCALES if first_gap <= words), 'more')} words": 1,
        "the other is named once": len(other.members) == 1,
        "mentions of the other": math.log(min(len(other.members), 50)) / 2,
        "pages together": math.log1p(len(pages)) / 2,
        "never on one page": not pages,
    }


def _sample(places: list[int]) -> list[int]:
    return places[:: len(places) // 100 + 1]


def _nearness(places: list[int], others: list[int]) -> dict[str, float]:
    mine, theirs = _gaps(places, others), _gaps(others, places)
    features = {"distance": math.log1p(min(mine)) / 3}
    for words in _SCALES:
        features[f"share within {words} words"] = _share(mine, words)
        features[f"the other's share within {words} words"] = _share(theirs, words)
    return features


def _gaps(places: list[int], others: list[int]) -> list[int]:
    """From a hundred of the places or so, to the nearest of the others."""
    sample = _sample(places)
    after = (bisect_left(others, place) for place in sample)
    return [
        min(abs(place - others[i - 1]), abs(others[i % len(others)] - place))
        for place, i in zip(sample, after, strict=True)
    ]

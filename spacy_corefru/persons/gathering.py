"""The fullest name of a person, gathered from all their mentions."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ..names.record import Identity, PersonName
from ..russian.diminutives import is_pet_name
from ..russian.east_asian import is_east_asian
from ..russian.spelling import fold, is_latin
from .comparison import is_initial

MANY = 20
"""Of mentions. Against so many, one is too few to decide the shape of a part, or to add a part to the headword."""


def _fullest(parts: Iterable[str | None]) -> str | None:
    """A word beats an initial, «Софья» beats «Соня», «Семёнович» beats «Семёныч», and ё beats е."""
    counts = Counter(part for part in parts if part)

    def rank(part: str) -> tuple:
        key = fold(part)
        words = len(key.replace("-", " ").split())
        return (
            not is_initial(part),
            not is_latin(part),
            not is_pet_name(key),
            words,
            key.endswith(("вич", "вна")),
            "ё" in part.lower(),
            counts[part],
        )

    # A shape that a long text hardly ever has is a slip, or at least not what the person goes by.
    whole = [part for part in counts if "-" not in part or part.replace("-", "") not in counts]
    common = [part for part in whole if counts[part] * MANY > counts.total()]
    return max(common or whole, key=rank, default=None)


def _usual_parts(
    names: Sequence[PersonName], first: str | None, patronymic: str | None, last: str | None
) -> list[str | None]:
    """Those that the person goes by."""
    if first and is_pet_name(fold(first)) and not any(name.first == first and name.patronymic for name in names):
        patronymic = None
    parts = {"first": first, "patronymic": patronymic, "last": last}
    if len(names) < MANY:
        return list(parts.values())
    return [part for role, part in parts.items() if sum(bool(getattr(name, role)) for name in names) > 1]


def gather(names: Sequence[PersonName]) -> Identity:
    """The fullest form of each part among the names of one person."""
    own = [name for name in names if not is_latin(name.normal)] or names
    # A lone word may have been read in another role than the full name gives it.
    full = [name for name in own if name.first and name.last]
    firsts, lasts = {name.first for name in full}, {name.last for name in full}
    firsts |= {name.nickname for name in names if name.nickname and full}
    own = [name for name in own if (name.first and name.last) or not (name.first in lasts or name.last in firsts)]
    first, patronymic, last, suffix = (
        _fullest(getattr(name, part) for name in own) for part in ("first", "patronymic", "last", "suffix")
    )
    # «Катя» and «Катерина Львовна» do not make a «Катя Львовна».
    polite = [name.first for name in own if name.patronymic and name.first and not is_initial(name.first)]
    first = _fullest(polite) if len(polite) * MANY > sum(bool(name.first) for name in own) else first
    nickname = _fullest(name.nickname for name in names)
    east_asian = first and last and is_east_asian(fold(last), fold(first))
    shown = (last, first) if east_asian else _usual_parts(own, first, patronymic, last)
    name = " ".join(filter(None, shown)) or nickname or ""
    return Identity(
        name=name + (("-" if suffix.islower() else " ") + suffix if suffix else ""),
        first=first,
        patronymic=patronymic,
        last=last,
        nickname=nickname,
        suffix=suffix,
        gender=_fullest(name.gender for name in names),
        addresses=tuple(dict.fromkeys(name.address for name in names if name.address)),
        descriptors=tuple(dict.fromkeys(name.descriptor for name in names if name.descriptor)),
    )


def fullest_identity(identities: Sequence[Identity]) -> Identity:
    """That of one person, from what each of several texts says. That of several has no titles."""
    if len(identities) == 1:
        return identities[0]
    names = (PersonName(*own[1:7], normal=own.name) for own in identities)
    return gather(list(names))

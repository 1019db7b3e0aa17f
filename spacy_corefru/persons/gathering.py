"""The fullest name of a person, gathered from all their mentions."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ..names.record import Identity, PersonName
from ..russian.diminutives import formal_names
from ..russian.east_asian import is_east_asian
from ..russian.spelling import fold, is_latin
from .comparison import is_initial


def _fullest(parts: Iterable[str | None]) -> str | None:
    """A word beats an initial, «Софья» beats «Соня», «Семёнович» beats «Семёныч», and ё beats е."""
    counts = Counter(part for part in parts if part)

    def rank(part: str) -> tuple:
        key = fold(part)
        formal = key in formal_names(key) or not formal_names(key)
        words = len(key.replace("-", " ").split())
        return (
            not is_initial(part),
            not is_latin(part),
            formal,
            words,
            key.endswith(("вич", "вна")),
            "ё" in part.lower(),
            counts[part],
        )

    # A shape that a long text has once among hundreds is more likely a slip than the full name.
    common = [part for part in counts if counts[part] > 1 or counts.total() < 20 or not {" ", "-"} & set(part)]
    return max(common or counts, key=rank, default=None)


def gather(names: Sequence[PersonName]) -> Identity:
    """The fullest form of each part among the names of one person."""
    own = [name for name in names if not is_latin(name.normal)] or names
    first, patronymic, last, suffix = (
        _fullest(getattr(name, part) for name in own) for part in ("first", "patronymic", "last", "suffix")
    )
    nickname = _fullest(name.nickname for name in names)
    east_asian = first and last and is_east_asian(fold(last), fold(first))
    name = " ".join(filter(None, (last, first) if east_asian else (first, patronymic, last))) or nickname or ""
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

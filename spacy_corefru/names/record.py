"""A parsed name mention."""

from dataclasses import dataclass
from typing import NamedTuple

from ..russian.spelling import fold


@dataclass(frozen=True)
class PersonName:
    """The parts of one mention, each in the nominative. What the text does not show is `None`."""

    first: str | None = None
    patronymic: str | None = None
    last: str | None = None
    nickname: str | None = None
    suffix: str | None = None
    """A regnal number («II»), «старший» or «младший»."""
    gender: str | None = None
    """`"masc"` or `"fem"`."""
    case: str | None = None
    """One of `CASE_NAMES`."""
    address: str | None = None
    descriptor: str | None = None
    normal: str = ""
    """The mention in the nominative, in the order written."""
    family: bool = False
    """Whether it is a surname in the plural («Ивановы»), which names no one person."""


@dataclass(frozen=True)
class Mention:
    """A name at a range of words."""

    start: int
    end: int
    name: PersonName
    descriptor_head: int | None = None
    """The word of the title or job that stands before the name."""
    quoted: bool = False
    """Whether it stands in someone's direct speech."""


class Identity(NamedTuple):
    """What all the names of one person say together. The fields are those of `Person`."""

    name: str
    first: str | None
    patronymic: str | None
    last: str | None
    nickname: str | None
    suffix: str | None
    gender: str | None
    addresses: tuple[str, ...]
    descriptors: tuple[str, ...]


class Form(NamedTuple):
    """A name as it is compared: folded, with empty strings for what it lacks."""

    first: str = ""
    patronymic: str = ""
    last: str = ""
    nickname: str = ""
    suffix: str = ""
    gender: str = ""

    @classmethod
    def of(cls, name: PersonName | Identity) -> "Form":
        """That of a parsed name, or of a person."""
        parts = (name.first, name.patronymic, name.last, name.nickname, name.suffix, name.gender)
        return cls(*(fold(part or "") for part in parts))

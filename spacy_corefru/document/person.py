"""A person of one Doc."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from spacy.tokens import Doc, Span

from ..text.text import Extent
from .groups import span_at


@dataclass(frozen=True)
class Person:
    """All that a text says of one person. Name parts are in the nominative; unknown ones are `None`."""

    id: str | int
    name: str
    """The fullest form of the name."""
    first: str | None
    patronymic: str | None
    last: str | None
    nickname: str | None
    suffix: str | None
    gender: str | None
    addresses: tuple[str, ...]
    descriptors: tuple[str, ...]
    listed: dict[str, str] | None = field(hash=False)
    """If a list of people has the person, the cells of their row under the user's own headers."""
    _doc: Doc = field(repr=False, compare=False)
    _mentions: Sequence[Extent] = field(repr=False, hash=False)
    _pronouns: Sequence[Extent] = field(repr=False, hash=False)
    _descriptions: Sequence[Extent] = field(repr=False, hash=False)

    @cached_property
    def mentions(self) -> tuple[Span, ...]:
        """The names, in text order."""
        return tuple(span_at(self._doc, extent) for extent in self._mentions)

    @cached_property
    def pronouns(self) -> tuple[Span, ...]:
        """The pronouns that stand for this person alone, in text order."""
        return tuple(span_at(self._doc, extent) for extent in self._pronouns)

    @cached_property
    def descriptions(self) -> tuple[Span, ...]:
        """Noun phrases that mean this person without naming them («глава ведомства»)."""
        return tuple(span_at(self._doc, extent) for extent in self._descriptions)

"""From the names of a text to its persons, as a list of people has them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..names.record import Form, Mention
from ..text.text import Text
from .aliases import comparable_forms
from .appearance import appearances_in, text_digest
from .entities import Pin
from .known import KnownPeople
from .rows import Row

Clustering = Callable[[Text, Sequence[Mention], Sequence[Form], Mapping[Form, Pin]], list[list[int]]]


class CastMember(NamedTuple):
    mentions: list[Mention]
    row: Row | None = None
    is_declared: bool = False
    """Whether the row is theirs by the user's word, and not just by the evidence."""


def find_cast(text: Text, mentions: Sequence[Mention], cluster: Clustering, known: KnownPeople) -> list[CastMember]:
    """The persons by first mention, less those whom the list ignores."""
    forms = comparable_forms(text, mentions)
    if not known.rows or not mentions:
        return [CastMember([mentions[i] for i in members]) for members in cluster(text, mentions, forms, {})]
    digest = text_digest(text) if known.by_place else ""
    pins = known.pins(forms, [mention.name.normal for mention in mentions], digest)
    clusters = cluster(text, mentions, forms, pins)
    rows = known.identify([{forms[i] for i in members} for members in clusters], pins, digest)
    joined: dict[Row | int, list[int]] = defaultdict(list)
    for row, members in zip(rows, clusters, strict=True):
        joined[row or members[0]] += members
    cast = [
        CastMember([mentions[i] for i in sorted(members)], *((key, key.is_declared) if isinstance(key, Row) else ()))
        for key, members in joined.items()
    ]
    cast = _recognised(cast, digest, known) if known.has_evidence else cast
    return [own for own in cast if not (own.row and own.row.is_ignored)]


def _recognised(cast: list[CastMember], digest: str, known: KnownPeople) -> list[CastMember]:
    """Give out the rows that were written from this very place, and then those that the evidence points to."""
    appearances = appearances_in(digest, [own.mentions for own in cast])
    for i, (own, appearance) in enumerate(zip(cast, appearances, strict=True)):
        namesake = known.namesake_for(own.row, appearance) if own.row and own.is_declared else None
        if namesake and namesake not in (other.row for other in cast):
            cast[i] = CastMember(own.mentions, namesake)
        elif own.row and own.row.evidence.place != appearance.place:
            # A correction has taken the first mention, by which a collection would know the row again.
            cast[i] = own._replace(is_declared=True)
    taken = {own.row for own in cast}
    leading = sorted(range(len(cast)), key=lambda i: -appearances[i].mentions)
    for is_place in (True, False):
        for i in (i for i in leading if not cast[i].row):
            row = known.by_place.get(appearances[i].place) if is_place else known.recognise(appearances[i])
            if row and row not in taken:
                taken.add(row)
                cast[i] = CastMember(cast[i].mentions, row, is_place and row.is_declared)
    return cast

"""Who appears or speaks with whom: the edges of the report's picture, and of `network-csv`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy.tokens import Doc

from ...document.appearances import read_appearances
from ...document.index import read_annotations
from ...document.texts import text_of
from ...persons.appearance import Appearance
from ...persons.known import KnownPeople
from .cast import Cast, gather_cast
from .tables import Row, header_line, to_csv

NEAR_WORDS = 100
"""Two people appear together where they are named within so many words. A pair counts once in such a stretch."""
NEAR_PEOPLE = 5
"""A name is paired with at most so many of the people before it, so a long list of names does not give all pairs."""
COLUMNS = ("Source", "Target", "Type", "Weight", "Source name", "Target name", "Together", "Speaking")

_Pair = tuple[int, int]


class Naming(NamedTuple):
    """A name in a document, at its first word and character."""

    word: int
    start: int
    person: int


class Address(NamedTuple):
    """A quotation that one person of a document says to another, at its first character."""

    start: int
    speaker: int
    addressee: int


class Presence(NamedTuple):
    """What the network keeps of a document. Persons are given by their indexes in `appearances`."""

    appearances: list[Appearance]
    namings: list[Naming]
    addresses: list[Address]


@dataclass
class Tie:
    """An edge between two people, who are given by their ranks in the cast, the lower first."""

    one: int
    other: int
    together: list[tuple[int, int, int]] = field(default_factory=list)
    """For each time, the index of the document and the first characters of the two names."""
    speaking: list[tuple[int, int]] = field(default_factory=list)
    """For each quotation, the index of the document and the first character."""

    @property
    def weight(self) -> int:
        """The times that they appear together, plus those that one speaks to the other."""
        return len(self.together) + len(self.speaking)


def read_presence(doc: Doc) -> Presence:
    """Names and quotations are in text order."""
    text, found = text_of(doc), read_annotations(doc)
    namings = [
        Naming(text.word_at(start), start, i) for i, person in enumerate(found.persons) for start, _ in person.mentions
    ]
    addresses = [
        Address(quote.extents[0][0], quote.speaker, addressee)
        for quote in found.quotes
        if quote.speaker is not None
        for addressee in quote.addressees
    ]
    return Presence(read_appearances(doc), sorted(namings), addresses)


def find_network(documents: Sequence[Presence], known: KnownPeople, only_listed: bool) -> tuple[Cast, list[Tie]]:
    """The cast of the documents and the ties within it, the heaviest first."""
    cast = gather_cast([document.appearances for document in documents], known, only_listed)
    ties: dict[_Pair, Tie] = {}

    def tie_of(pair: _Pair) -> Tie:
        return ties.setdefault(pair, Tie(*pair))

    for index, (document, ranks) in enumerate(zip(documents, cast.ranks, strict=True)):
        for pair, earlier, later in _meetings(document.namings, ranks):
            tie_of(pair).together.append((index, earlier.start, later.start))
        for address in document.addresses:
            speaker, addressee = ranks[address.speaker], ranks[address.addressee]
            if speaker is not None and addressee is not None and speaker != addressee:
                tie_of(_pair(speaker, addressee)).speaking.append((index, address.start))
    return cast, sorted(ties.values(), key=lambda tie: (-tie.weight, tie.one, tie.other))


def _pair(one: int, other: int) -> _Pair:
    return min(one, other), max(one, other)


def _meetings(namings: Iterable[Naming], ranks: Sequence[int | None]) -> Iterator[tuple[_Pair, Naming, Naming]]:
    """Each time that two people of the cast appear together in one document, with their two names."""
    recent: dict[int, Naming] = {}  # By rank, the last name of each of the people named last, the oldest first.
    last_counted: dict[_Pair, int] = {}
    for naming in namings:
        rank = ranks[naming.person]
        if rank is None:
            continue
        recent.pop(rank, None)
        if len(recent) > NEAR_PEOPLE:
            del recent[next(iter(recent))]
        for other, earlier in recent.items():
            pair = _pair(rank, other)
            is_near = naming.word - earlier.word <= NEAR_WORDS
            is_new = pair not in last_counted or naming.word - last_counted[pair] > NEAR_WORDS
            if is_near and is_new:
                last_counted[pair] = naming.word
                yield pair, earlier, naming
        recent[rank] = naming


def to_edge_table(
    documents: Iterable[Presence], known: KnownPeople, only_listed: bool, delimiter: str
) -> Iterator[str]:
    """CSV with `COLUMNS` and a row for each tie. Like the other tables, it starts with a byte order mark."""
    cast, ties = find_network(list(documents), known, only_listed)
    yield header_line(COLUMNS, delimiter)
    yield to_csv((_row(tie, cast) for tie in ties), delimiter)


def _row(tie: Tie, cast: Cast) -> Row:
    one, other = cast.people[tie.one], cast.people[tie.other]
    return one.id, other.id, "Undirected", tie.weight, one.name, other.name, len(tie.together), len(tie.speaking)

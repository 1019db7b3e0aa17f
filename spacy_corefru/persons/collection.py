"""One list of people for many documents."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from .appearance import Appearance
from .known import KnownPeople

Id = str | int


@dataclass(frozen=True)
class CollectedPerson:
    """A person of a collection. Counts are of its documents."""

    id: Id
    name: str
    spellings: tuple[str, ...]
    titles: tuple[str, ...]
    documents: int
    mentions: int
    quotes: int
    listed: dict[str, str] | None = None
    """The user's own cells of the person's row, if a list of people has one."""


@dataclass(frozen=True)
class Collection:
    """Who is in some documents."""

    people: list[CollectedPerson]
    """Those of the list in its order, even if no document names them; then the others, the most named first."""
    ids: list[list[Id]]
    """For each document, the id of each of its persons."""


def collect(documents: Sequence[Sequence[Appearance]], known: KnownPeople) -> Collection:
    """Link the persons of the documents."""
    ids: list[list[Id]] = [
        [own.identity.name if own.identity.first and own.identity.last else own.place for own in document]
        for document in documents
    ]
    groups = defaultdict(list)
    for document, own_ids in zip(documents, ids, strict=True):
        for own, id in zip(document, own_ids, strict=True):
            groups[id].append(own)
    people = [
        CollectedPerson(
            id,
            group[0].identity.name,
            tuple(dict.fromkeys(s for own in group for s, _ in own.spellings)),
            tuple(Counter(t for own in group for t in own.titles)),
            len(group),
            sum(own.mentions for own in group),
            sum(own.quotes for own in group),
        )
        for id, group in groups.items()
    ]
    return Collection(sorted(people, key=lambda own: -own.mentions), ids)

"""The people of a run, as the report and the network show them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...persons.appearance import Appearance
from ...persons.collection import CollectedPerson, collect
from ...persons.known import KnownPeople


class Cast(NamedTuple):
    """A person's rank is their index in `people`."""

    people: list[CollectedPerson]
    """Those in the most documents first, and among them the most named."""
    spellings: list[Counter[str]]
    """By rank, how often each form of the name is used."""
    ranks: list[list[int | None]]
    """For each document, the rank of each of its persons, or `None` for one who is left out."""


def gather_cast(documents: Sequence[Sequence[Appearance]], known: KnownPeople, only_listed: bool) -> Cast:
    """The people whom some document names or, if `only_listed`, those of them who are on the user's list."""
    collection = collect(documents, known)
    people = [person for person in collection.people if person.documents]
    if only_listed:
        people = [person for person in people if person.listed is not None]
    people.sort(key=lambda person: (-person.documents, -person.mentions))
    rank_of_id = {person.id: rank for rank, person in enumerate(people)}
    ranks = [[rank_of_id.get(id) for id in ids] for ids in collection.ids]
    spellings = [Counter[str]() for _ in people]
    for appearances, own_ranks in zip(documents, ranks, strict=True):
        for appearance, rank in zip(appearances, own_ranks, strict=True):
            if rank is not None:
                spellings[rank].update(dict(appearance.spellings))
    return Cast(people, spellings, ranks)

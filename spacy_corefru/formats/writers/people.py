"""The tables of a whole collection: its list of people, and its mentions under their ids."""

import json
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from ...persons.appearance import Appearance
from ...persons.collection import CollectedPerson, Collection, collect
from ...persons.columns import Columns
from ...persons.known import KnownPeople
from ...persons.rows import Row, digests_of
from . import tables

COUNTS = ("documents", "mentions", "quotes")


def require_free_counts(known: KnownPeople) -> None:
    """Raise a `ValueError` if a column that is about to be written over holds anything but counts."""
    for meaning, i in (
        (meaning, known.columns.places[meaning]) for meaning in COUNTS if meaning in known.columns.places
    ):
        for cell in (cell.strip() for row in known.rows.values() for cell in row.cells[i : i + 1]):
            if cell and not cell.isdigit():
                raise ValueError(f"the list's column {meaning} has {cell!r}, and counts are written there; rename it")


def people_lines(collection: Collection, delimiter: str, only_listed: bool = False) -> Iterator[str]:
    """The list of people as CSV. What the user wrote in it stays as it was, where it was."""
    known, columns = collection.known, collection.known.columns.completed()
    yield tables.header_line(columns.headers, delimiter)
    for person in collection.people:
        if not only_listed or (person.listed is not None and person.documents):
            yield tables.to_csv([person_cells(person, known.rows.get(str(person.id)), columns)], delimiter)


def person_cells(person: CollectedPerson, row: Row | None, columns: Columns) -> list[Any]:
    """Those of a person, who may have had a row already, under columns that are `completed`."""
    written: dict[str, Any] = {key: getattr(person, key) for key in ("id", *COUNTS)}
    written |= {"spellings": ", ".join(person.spellings), "titles": "; ".join(person.titles)}
    written["named_with"] = ", ".join(person.named_with)
    if row is None or not row.is_declared:
        names = {key: getattr(person, key) or "" for key in ("name", "first", "patronymic", "last", "gender")}
        written |= names | {"key": f"{person.place or 't0-0'}-{''.join(digests_of(*names.values()))}"}
    elif not row.cells:
        written |= {"name": row.name, "aliases": ", ".join(row.aliases), "gender": row.gender}
    cells: list[Any] = [*(row.cells if row else ()), *[""] * len(columns.headers)]
    for meaning, value in written.items():
        cells[columns.places[meaning]] = value
    return cells[: len(columns.headers)]


def write_people(collection: Collection, path: str | PathLike[str], *, delimiter: str = ",") -> None:
    """Save a collection's list of people, as `corefru people` does."""
    require_free_counts(collection.known)
    Path(path).write_bytes("".join(people_lines(collection, delimiter)).encode())


def linked_mentions(
    pieces: Iterable[tuple[Sequence[Appearance], tables.PersonRows]], known: KnownPeople
) -> Iterator[tables.ListedRows]:
    """Each document's rows of `MENTION_COLUMNS`, with the collection's ids and names in place of its own."""
    documents = []
    # No id is known until the last document is read, and in memory the rows would grow with the texts.
    with TemporaryFile("w+", encoding="utf-8") as waiting:
        for appearances, rows in pieces:
            documents.append(appearances)
            print(json.dumps(rows), file=waiting)
        collection = collect(documents, known)
        people = {person.id: person for person in collection.people}
        waiting.seek(0)
        for line, ids in zip(waiting, collection.ids, strict=True):
            linked = ((people[ids[i]], row) for i, row in json.loads(line))
            yield [(own.listed, (document, own.id, own.name, *rest)) for own, (document, _, _, *rest) in linked]

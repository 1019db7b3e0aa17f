"""The layer of `name_coref`: who is who.

It is stored beside the names that it joins, so a user who replaces those is not left with persons of the old ones.
"""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ..anaphora.candidates import Named
from ..names.record import Identity
from ..text.text import Extent, Text
from .groups import kept_until_written, read_attrs
from .names import MENTIONS, read_mentions


class StoredPerson(NamedTuple):
    id: str | int
    identity: Identity
    mentions: list[Extent]
    listed: dict[str, str] | None = None
    """The user's own cells of the person's row, if a list of people has one."""
    is_declared: bool = False


def has_persons(doc: Doc) -> bool:
    """Whether the names have been joined, even if there are none."""
    return "persons" in read_attrs(doc, MENTIONS)


@kept_until_written(MENTIONS)
def read_persons(doc: Doc) -> list[StoredPerson]:
    """The persons by first mention. It is a `ValueError` if the names have changed since they were joined."""
    attrs = read_attrs(doc, MENTIONS)
    if attrs.get("outdated"):
        raise ValueError("The names changed after name_coref had joined them. Put person_mentions before name_coref.")
    return [
        StoredPerson(
            row["id"],
            Identity(**{key: row[key] for key in Identity._fields})._replace(
                addresses=tuple(row["addresses"]), descriptors=tuple(row["descriptors"])
            ),
            [(start, end) for start, end in row["mentions"]],
            row.get("listed"),
            row.get("is_declared", False),
        )
        for row in attrs.get("persons", ())
    ]


def write_persons(doc: Doc, persons: Sequence[StoredPerson], prefix: str) -> None:
    """`prefix` is that of the clusters. The Doc must hold the names."""
    group = doc.spans[MENTIONS]
    rows = [
        {"id": id, **identity._asdict(), "mentions": mentions}
        | ({} if listed is None else {"listed": listed, "is_declared": is_declared})
        for id, identity, mentions, listed, is_declared in persons
    ]
    kept = {key: value for key, value in group.attrs.items() if key != "outdated"}
    group.attrs = kept | {"persons": rows, "prefix": prefix}


def mark_outdated(doc: Doc) -> None:
    """Make reading the persons an error until they are written again."""
    doc.spans[MENTIONS].attrs = {**doc.spans[MENTIONS].attrs, "outdated": True}


def are_outdated(doc: Doc) -> bool:
    """Whether `mark_outdated` holds."""
    return bool(read_attrs(doc, MENTIONS).get("outdated"))


def read_named(doc: Doc, text: Text) -> list[Named]:
    """The names that the Doc holds, if any, each with its person if it has one."""
    persons = read_persons(doc)
    owners = {extent: i for i, person in enumerate(persons) for extent in person.mentions}
    names = []
    for mention in read_mentions(doc, text) or ():
        words = [i for i in range(mention.start, mention.end) if text.words[i].capitalised and len(text.key(i)) > 2]
        head = next((i for i in words if not text.key(i).endswith(".")), mention.start)
        person = owners.get(text.extent(mention.start, mention.end))
        gender = mention.name.gender if person is None else persons[person].identity.gender
        names.append(
            Named(mention.start, mention.end, head, person, gender, mention.descriptor_head, mention.name.case)
        )
    return names

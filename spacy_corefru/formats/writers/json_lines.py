"""A Doc's annotations as one JSON object. Offsets count characters of the untouched text."""

import json
from collections import Counter
from typing import Any

from spacy.tokens import Doc

from ...document.clusters import find_entities
from ...document.index import read_annotations

FORMAT_VERSION = 1


def to_line(record: dict[str, Any]) -> str:
    """The record as a line of JSON Lines."""
    # Some readers take these three for line ends.
    line_ends = {mark: f"\\u{mark:04x}" for mark in (0x85, 0x2028, 0x2029)}
    return json.dumps(record, ensure_ascii=False).translate(line_ends) + "\n"


def to_record(doc: Doc) -> dict[str, Any]:
    """The keys that the manual lists, but for `id`."""
    text, stored = doc.text, read_annotations(doc)

    def stretch(extent: tuple[int, int]) -> dict[str, Any]:
        return {"start": extent[0], "end": extent[1], "text": text[extent[0] : extent[1]]}

    def mention(extent: tuple[int, int]) -> dict[str, Any]:
        name = stored.names[extent]
        return stretch(extent) | {"normal": name.normal, "case": name.case}

    def person_id(owner: int | None) -> str | int | None:
        return None if owner is None else stored.persons[owner].id

    counts = Counter(quote.speaker for quote in stored.quotes)
    persons = [
        {"id": person.id, **person.identity._asdict()}
        | {"mentions": list(map(mention, person.mentions)), "pronouns": list(map(stretch, stored.pronouns[i]))}
        | {"descriptions": list(map(stretch, stored.descriptions[i])), "quotes": counts[i], "listed": person.listed}
        for i, person in enumerate(stored.persons)
    ]
    links = [
        stretch(link.pronoun)
        | {"antecedents": [stretch(head) | {"person": person_id(stored.owner_of_word(head[0]))} for head in link.heads]}
        | {"score": link.score, "case": link.case, "person": person_id(stored.owners.get(link.pronoun))}
        for link in stored.links.values()
    ]
    chains = [
        {
            "person": person_id(stored.owner_of_entity(extents)),
            "mentions": list(map(stretch, extents)),
            "includes": members,
        }
        for extents, members in zip(*find_entities(stored), strict=True)
    ]
    quotes = [
        {
            "spans": list(map(stretch, quote.extents)),
            "kind": quote.kind,
            "speaker": person_id(quote.speaker),
            "source": quote.source and stretch(quote.source),
            "addressees": list(map(person_id, quote.addressees)),
            "score": quote.score,
        }
        for quote in stored.quotes
    ]
    return {"format_version": FORMAT_VERSION, "persons": persons, "pronouns": links, "chains": chains, "quotes": quotes}


def only_of_listed(record: dict[str, Any]) -> dict[str, Any]:
    """The record with just the persons whom a list of people has, and their pronouns, chains and quotations."""
    persons = [person for person in record["persons"] if person["listed"] is not None]
    ids = {person["id"] for person in persons}
    return record | {
        "persons": persons,
        "pronouns": [link for link in record["pronouns"] if link["person"] in ids],
        "chains": [chain | {"includes": []} for chain in record["chains"] if chain["person"] in ids],
        "quotes": [quote for quote in record["quotes"] if quote["speaker"] in ids],
    }

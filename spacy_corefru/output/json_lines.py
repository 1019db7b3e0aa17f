"""A Doc's annotations as one JSON object. Offsets count characters of the untouched text."""

from typing import Any

from spacy.tokens import Doc

from ..components import annotations
from ..components.stored import entities

FORMAT_VERSION = 1


def to_record(doc: Doc) -> dict[str, Any]:
    text, stored = doc.text, annotations.read(doc)

    def stretch(extent: tuple[int, int]) -> dict[str, Any]:
        return {"start": extent[0], "end": extent[1], "text": text[extent[0] : extent[1]]}

    def mention(extent: tuple[int, int]) -> dict[str, Any]:
        name = stored.names[extent][0]
        return stretch(extent) | {"normal": name["normal"], "case": name.get("case")}

    def person_id(extent: tuple[int, int], one_word: bool = True) -> str | int | None:
        owner = stored.owner_between(*extent, one_word)
        return None if owner is None else stored.persons[owner]["id"]

    persons = [
        person
        | {"mentions": list(map(mention, stored.mentions[i])), "pronouns": list(map(stretch, stored.pronouns[i]))}
        | {"descriptions": list(map(stretch, stored.descriptions[i]))}
        for i, person in enumerate(stored.persons)
    ]
    links = [
        stretch(link.pronoun)
        | {"antecedents": [stretch(head) | {"person": person_id(head)} for head in link.heads]}
        | {"score": link.score, "case": link.case, "person": person_id(link.pronoun)}
        for link in stored.links.values()
    ]
    chains = [
        {
            "person": next((id for id in (person_id(extent, False) for extent in extents) if id is not None), None),
            "mentions": list(map(stretch, extents)),
            "includes": members,
        }
        for extents, members in zip(*entities(stored), strict=True)
    ]
    return {"format_version": FORMAT_VERSION, "persons": persons, "pronouns": links, "chains": chains}

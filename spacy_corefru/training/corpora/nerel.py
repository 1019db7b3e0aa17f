"""NEREL: nested entities in brat format. Wikidata links and alternative names give the clusters."""

from pathlib import Path

from ...text.text import Extent
from .document import Document, GoldName

# A name inside one of these is the name of a thing: «премия Андрея Белого», «аэропорт Кеннеди».
NAMED_AFTER = {"FACILITY", "AWARD", "PRODUCT", "LOCATION", "CITY", "DISTRICT", "DISEASE"}
# Inside these it may be either: «администрация Обамы», but «Фонд Сороса».
UNSURE_INSIDE = {"ORGANIZATION", "WORK_OF_ART", "LAW"}


def read_nerel(root: Path, name: str) -> Document:
    """One document, with its names and their persons."""
    base = root / "NEREL-v1.1" / name
    document = Document(name, Path(f"{base}.txt").read_text("utf-8"))
    rows = [line.split("\t") for line in Path(f"{base}.ann").read_text("utf-8").split("\n") if "\t" in line]
    entities: dict[str, tuple[str, Extent]] = {}
    for row in rows:
        if row[0].startswith("T"):
            label, *offsets = row[1].split(";")[0].split()
            entities[row[0]] = label, (int(offsets[0]), int(offsets[1]))
    owner = _owners(rows)
    for key, (label, (start, end)) in entities.items():
        around = {kind for kind, (low, high) in entities.values() if low <= start and end <= high}
        if label == "FAMILY":
            document.unsure.append((start, end))
        elif label == "PERSON" and not around & NAMED_AFTER:
            document.names.append(GoldName(start, end, owner.get(key, "")))
            if around & UNSURE_INSIDE:
                document.unsure.append((start, end))
    return document


def _owners(rows: list[list[str]]) -> dict[str, str]:
    """One key for all the entities that share a Wikidata item or are alternative names of each other.

    It is that item, as «Wikidata:Q1», if they have one.
    """
    links = []
    for row in rows:
        fields = row[1].split()
        if fields[0] == "Reference" and not fields[2].endswith("NULL"):
            links.append((fields[1], fields[2]))
        elif fields[0] == "ALTERNATIVE_NAME":
            links.append((fields[1].partition(":")[2], fields[2].partition(":")[2]))
    groups: dict[str, set[str]] = {}
    for one, other in links:
        joined = groups.get(one, {one}) | groups.get(other, {other})
        groups.update(dict.fromkeys(joined, joined))
    return {key: max(group) for key, group in groups.items()}

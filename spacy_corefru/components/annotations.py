"""The one module that writes a Doc's annotations and reads them back.

Results are kept as plain data, by character offsets, in the `attrs` of two span groups, so they survive
every route that keeps `doc.spans`. Clusters and the `persons` group are derived from them on each write.
"""

import html
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, SpanGroup

from ..names.record import Mention, PersonName
from .person import Extent, Person, span_at
from .words import Words

FORMAT_VERSION = 1
MENTIONS = "person_mentions"
LINKS = "pronoun_links"
PERSONS = "persons"
DEFAULT_PREFIX = "coref_clusters"


class StoredLink(NamedTuple):
    pronoun: Extent
    heads: Sequence[Extent]
    score: float
    case: str | None
    """That of a third-person pronoun, or "poss" for a possessive."""


class Stored:
    """An index over what a Doc holds. It has no reference to the Doc, so it can be cached beside it."""

    def __init__(self, names: dict[str, Any], links: dict[str, Any]) -> None:
        for attrs in (names, links):
            if attrs.get("format_version", FORMAT_VERSION) > FORMAT_VERSION:
                raise ValueError("This Doc was annotated by a newer release. Upgrade spacy-corefru to read it.")
        self.sources = names, links
        self.names = {(start, end): (fields, head) for start, end, fields, head in names.get("names", ())}
        self.persons: Sequence[dict[str, Any]] = names.get("persons", ())
        self.mentions = [[(start, end) for start, end in person["mentions"]] for person in self.persons]
        self.owners = {extent: i for i, extents in enumerate(self.mentions) for extent in extents}
        self._extents = sorted(self.names)
        self.links = {
            pronoun[0]: StoredLink((pronoun[0], pronoun[1]), [(start, end) for start, end in heads], score, case)
            for pronoun, heads, score, case in links.get("links", ())
        }
        self.pronouns: list[list[Extent]] = [[] for _ in self.persons]
        for link in self.links.values():
            name = self.name_at(link.heads[0][0])
            if len(link.heads) == 1 and name in self.owners:
                self.pronouns[self.owners[name]].append(link.pronoun)
        self.owners |= {extent: i for i, extents in enumerate(self.pronouns) for extent in extents}

    def name_at(self, character: int) -> Extent | None:
        place = bisect_right(self._extents, (character + 1,)) - 1
        return self._extents[place] if place >= 0 and character < self._extents[place][1] else None

    def person(self, doc: Doc, i: int) -> Person:
        fields = {key: value for key, value in self.persons[i].items() if key != "mentions"}
        fields |= {key: tuple(fields[key]) for key in ("addresses", "descriptors")}
        return Person(**fields, _doc=doc, _mentions=self.mentions[i], _pronouns=self.pronouns[i])


_NOTHING: dict[str, Any] = {}
_INDEXES: "WeakKeyDictionary[Doc, Stored]" = WeakKeyDictionary()


def _attrs(doc: Doc, key: str) -> dict[str, Any]:
    return doc.spans[key].attrs if key in doc.spans else _NOTHING


def read(doc: Doc) -> Stored:
    names, links = _attrs(doc, MENTIONS), _attrs(doc, LINKS)
    stored = _INDEXES.get(doc)
    if stored is None or stored.sources[0] is not names or stored.sources[1] is not links:
        stored = _INDEXES[doc] = Stored(names, links)
    return stored


def has_names(doc: Doc) -> bool:
    return "names" in _attrs(doc, MENTIONS)


def stored_mentions(doc: Doc, words: Words) -> list[Mention] | None:
    """The parsed names in `doc.spans["person_mentions"]`; `None` unless all its spans are parsed."""
    names = read(doc).names
    extents = sorted({(span.start_char, span.end_char) for span in doc.spans.get(MENTIONS, ())})
    if MENTIONS not in doc.spans or any(extent not in names for extent in extents):
        return None
    return [
        Mention(
            *words.between(*extent),
            PersonName(**names[extent][0]),
            None if (head := names[extent][1]) is None else words.between(head, head + 1)[0],
        )
        for extent in extents
    ]


def write_mentions(doc: Doc, words: Words, mentions: Sequence[Mention]) -> None:
    """New names void the persons and clusters that were built on the old ones."""
    names = [
        [
            *words.extent(mention.start, mention.end),
            {key: value for key, value in vars(mention.name).items() if value},
            None if mention.descriptor_head is None else int(words.starts[mention.descriptor_head]),
        ]
        for mention in mentions
    ]
    _remove_derived(doc)
    doc.spans.pop(LINKS, None)
    _set_group(doc, MENTIONS, (name[:2] for name in names), "PER", names=names)


def write_persons(doc: Doc, persons: Sequence[dict[str, Any]], prefix: str) -> None:
    """Each person is the fields of `Person` that are plain data, with `mentions` as character extents."""
    _remove_derived(doc)
    group = doc.spans[MENTIONS]
    group.attrs = {**group.attrs, "persons": list(persons), "prefix": prefix}
    _derive(doc, prefix)


def write_links(doc: Doc, links: Sequence[StoredLink], prefix: str | None) -> None:
    prefix = prefix or _attrs(doc, MENTIONS).get("prefix", DEFAULT_PREFIX)
    _remove_derived(doc)
    plain = [[list(link.pronoun), [list(head) for head in link.heads], round(link.score, 4), link.case] for link in links]
    _set_group(doc, LINKS, (link.pronoun for link in links), "", links=plain, prefix=prefix)
    _derive(doc, prefix)


def _set_group(doc: Doc, key: str, extents: Iterable[Sequence[int]], label: str, **attrs: Any) -> None:
    spans = [span_at(doc, extent, label) for extent in extents]
    doc.spans[key] = SpanGroup(doc, name=key, attrs={"format_version": FORMAT_VERSION, **attrs}, spans=spans)


def _remove_derived(doc: Doc) -> None:
    prefixes = {_attrs(doc, key).get("prefix") for key in (MENTIONS, LINKS)} - {None}
    for key in list(doc.spans) if prefixes else ():
        prefix, _, number = key.rpartition("_")
        if key == PERSONS or (prefix in prefixes and number.isdigit()):
            del doc.spans[key]


def _derive(doc: Doc, prefix: str) -> None:
    stored = read(doc)
    labels = person_labels([person["name"] for person in stored.persons])
    spans = [span_at(doc, extent, labels[i]) for extent, i in sorted(stored.owners.items())]
    doc.spans[PERSONS] = SpanGroup(doc, name=PERSONS, spans=spans)
    clusters, includes = entities(stored)
    for i, (extents, members) in enumerate(zip(clusters, includes, strict=True), 1):
        attrs = {"includes": [f"{prefix}_{member + 1}" for member in members]} if members else {}
        spans = [span_at(doc, extent) for extent in extents]
        doc.spans[f"{prefix}_{i}"] = SpanGroup(doc, name=f"{prefix}_{i}", attrs=attrs, spans=spans)
    # Groups left by another run, as after `Doc.from_docs`, would pass for ours.
    extra = len(clusters) + 1
    while doc.spans.pop(f"{prefix}_{extra}", None) is not None:
        extra += 1


def person_labels(names: Sequence[str]) -> list[str]:
    """A distinct label for each person. displaCy writes labels into HTML as they are, so they are escaped."""
    seen: dict[str, int] = defaultdict(int)
    labels = []
    for name in names:
        seen[name.upper()] += 1
        count = seen[name.upper()]
        labels.append(html.escape(name, quote=False) + (f" ({count})" if count > 1 else ""))
    return labels


def entities(stored: Stored) -> tuple[list[list[Extent]], list[list[int]]]:
    """The mentions of each entity, in text order, and the entities that each includes."""
    clusters: dict[Any, set[Extent]] = {i: set(extents) for i, extents in enumerate(stored.mentions)}
    for link in stored.links.values():
        members = []
        for head in link.heads:
            mention = stored.name_at(head[0]) or head
            members.append(stored.owners.get(mention, mention))
            clusters.setdefault(members[-1], set()).add(mention)
        group = frozenset(members)
        clusters.setdefault(group if len(group) > 1 else members[0], set()).add(link.pronoun)
    keys = sorted(clusters, key=lambda key: min(clusters[key]))
    places = {key: i for i, key in enumerate(keys)}
    includes = [sorted(places[member] for member in key) if isinstance(key, frozenset) else [] for key in keys]
    return [sorted(clusters[key]) for key in keys], includes

"""The one module that writes a Doc's annotations and reads them back.

Results are kept as plain data, by character offsets, in the `attrs` of three span groups, so they survive
every route that keeps `doc.spans`. Clusters and the `persons` group are derived from them on each write.
"""

import html
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, SpanGroup

from ..names.record import Mention, PersonName
from .person import span_at
from .stored import FORMAT_VERSION, Stored, StoredLink, entities
from .words import Words

MENTIONS = "person_mentions"
LINKS = "pronoun_links"
NOUNS = "noun_mentions"
PERSONS = "persons"
DEFAULT_PREFIX = "coref_clusters"


_NOTHING: dict[str, Any] = {}
_INDEXES: "WeakKeyDictionary[Doc, Stored]" = WeakKeyDictionary()


def _attrs(doc: Doc, key: str) -> dict[str, Any]:
    return doc.spans[key].attrs if key in doc.spans else _NOTHING


def read(doc: Doc) -> Stored:
    names, links, nouns = _attrs(doc, MENTIONS), _attrs(doc, LINKS), _attrs(doc, NOUNS)
    stored = _INDEXES.get(doc)
    if stored is None or not stored.indexes(names, links, nouns):
        stored = _INDEXES[doc] = Stored(names, links, nouns)
    return stored


def has_names(doc: Doc) -> bool:
    return "names" in _attrs(doc, MENTIONS)


def has_persons(doc: Doc) -> bool:
    return "persons" in _attrs(doc, MENTIONS)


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
            bool(words.quotation[words.between(*extent)[0]]),
        )
        for extent in extents
    ]


def write_mentions(doc: Doc, words: Words, mentions: Sequence[Mention]) -> None:
    """New names void the persons and clusters that were built on the old ones."""
    names: list[list[Any]] = [
        [
            *words.extent(mention.start, mention.end),
            {key: value for key, value in vars(mention.name).items() if value},
            None if mention.descriptor_head is None else int(words.starts[mention.descriptor_head]),
        ]
        for mention in mentions
    ]
    _remove_derived(doc)
    doc.spans.pop(LINKS, None)
    doc.spans.pop(NOUNS, None)
    _set_group(doc, MENTIONS, (name[:2] for name in names), "PER", names=names)


def write_persons(doc: Doc, persons: Sequence[dict[str, Any]], prefix: str) -> None:
    """Each person is the fields of `Person` that are plain data, with `mentions` as character extents."""
    _remove_derived(doc)
    group = doc.spans[MENTIONS]
    if group.attrs.get("persons") != list(persons):
        doc.spans.pop(NOUNS, None)
    group.attrs = {**group.attrs, "persons": list(persons), "prefix": prefix}
    _derive(doc, prefix)


def write_links(doc: Doc, links: Sequence[StoredLink], prefix: str | None) -> None:
    prefix = prefix or _attrs(doc, MENTIONS).get("prefix", DEFAULT_PREFIX)
    _remove_derived(doc)
    plain = [
        [list(link.pronoun), [list(head) for head in link.heads], round(link.score, 4), link.case] for link in links
    ]
    _set_group(doc, LINKS, (link.pronoun for link in links), "", links=plain, prefix=prefix)
    _derive(doc, prefix)


def write_nouns(doc: Doc, chains: Sequence[Sequence[Sequence[Any]]]) -> None:
    """Each mention of a chain is its two offsets and the list of its heads' first characters."""
    _remove_derived(doc)
    _set_group(doc, NOUNS, sorted(tuple(mention[:2]) for chain in chains for mention in chain), "", chains=chains)
    _derive(doc, _attrs(doc, LINKS).get("prefix", DEFAULT_PREFIX))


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

"""The layer of `person_mentions`: each name with its parts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ..names.record import Mention, PersonName
from ..text.text import Extent, Text
from .groups import kept_until_written, read_attrs, span_at, write_group

MENTIONS = "person_mentions"


class StoredName(NamedTuple):
    extent: Extent
    name: PersonName
    descriptor_head: int | None
    """The first character of the title or job that stands before the name."""


def has_names(doc: Doc) -> bool:
    """Whether the Doc holds parsed names, even if there are none in its text."""
    return "names" in read_attrs(doc, MENTIONS)


@kept_until_written(MENTIONS)
def read_names(doc: Doc) -> list[StoredName]:
    """The names as they were written, in text order."""
    rows = read_attrs(doc, MENTIONS).get("names", ())
    return [StoredName((start, end), PersonName(**fields), head) for start, end, fields, head in rows]


def read_mentions(doc: Doc, text: Text) -> list[Mention] | None:
    """The names that are still among the group's spans. `None` if it has a span that is not parsed, or is absent."""
    if not has_names(doc):
        return None
    names, spans = read_names(doc), {(span.start_char, span.end_char) for span in doc.spans[MENTIONS]}
    if spans != {name.extent for name in names}:
        wide = [(span.start_char, span.end_char) for span in (span_at(doc, name.extent) for name in names)]
        if not spans <= set(wide):
            return None
        names = [name for name, extent in zip(names, wide, strict=True) if extent in spans]
    return list(_as_mentions(text, names))


def _as_mentions(text: Text, names: Sequence[StoredName]) -> Iterator[Mention]:
    starts = text.ends.searchsorted([name.extent[0] for name in names], "right").tolist()
    ends = text.starts.searchsorted([name.extent[1] for name in names]).tolist()
    for (_, name, descriptor_head), start, end in zip(names, starts, ends, strict=True):
        if start < end:
            head = None if descriptor_head is None else text.word_at(descriptor_head)
            yield Mention(start, end, name, head, bool(text.quotation[start]))


def as_stored(text: Text, mentions: Sequence[Mention]) -> list[StoredName]:
    """The mentions by the offsets of their characters."""
    heads = [None if own.descriptor_head is None else int(text.starts[own.descriptor_head]) for own in mentions]
    return [
        StoredName(text.extent(own.start, own.end), own.name, head) for own, head in zip(mentions, heads, strict=True)
    ]


def write_names(doc: Doc, names: Sequence[StoredName]) -> None:
    """Replace the whole group, and with it the persons that were joined from its old names."""
    rows = [[*extent, {key: value for key, value in vars(name).items() if value}, head] for extent, name, head in names]
    write_group(doc, MENTIONS, (name.extent for name in names), "PER", names=rows)

"""Span groups as storage. Results are plain data in their `attrs`, so they go wherever `doc.spans` goes.

Rows are tuples where they can be, since the garbage collector stops visiting those of plain values.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, SpanGroup

from ..text.text import Extent

Item = TypeVar("Item")

FORMAT_VERSION = 1
_NOTHING: Mapping[str, Any] = {}


def span_at(doc: Doc, extent: Extent, label: str = "") -> Span:
    """The tokens that hold these characters. A token may hold more: the markup of «Рогов</a>»."""
    span = doc.char_span(*extent, label, alignment_mode="expand")
    assert span is not None
    return span


def read_attrs(doc: Doc, key: str) -> Mapping[str, Any]:
    """What a group stores; nothing if the Doc lacks the group. A write replaces the mapping and never changes it."""
    attrs = doc.spans[key].attrs if key in doc.spans else _NOTHING
    if attrs.get("format_version", FORMAT_VERSION) > FORMAT_VERSION:
        raise ValueError("This Doc was annotated by a newer release. Upgrade spacy-corefru to read it.")
    return attrs


def kept_until_written(key: str) -> Callable[[Callable[[Doc], Item]], Callable[[Doc], Item]]:
    """For a function that only parses what a group stores. Its callers share the result, and must not change it."""

    def decorate(read: Callable[[Doc], Item]) -> Callable[[Doc], Item]:
        kept: WeakKeyDictionary[Doc, tuple[Mapping[str, Any], Item]] = WeakKeyDictionary()

        @wraps(read)
        def read_once(doc: Doc) -> Item:
            attrs, found = read_attrs(doc, key), kept.get(doc)
            if found is None or found[0] is not attrs:
                found = kept[doc] = attrs, read(doc)
            return found[1]

        return read_once

    return decorate


def write_group(doc: Doc, key: str, extents: Iterable[Extent], label: str = "", **attrs: Any) -> None:
    """Replace a group with one that has these spans and stores `attrs`."""
    spans: list[Span] = []
    for extent in extents:
        span = span_at(doc, extent, label)
        if spans and (span.start, span.end) == (spans[-1].start, spans[-1].end):
            span.id_ = str(extent[0])  # One token holds two names, «Рогов**/**Котов», and this tells which is meant.
        spans.append(span)
    doc.spans[key] = SpanGroup(doc, name=key, attrs={"format_version": FORMAT_VERSION, **attrs}, spans=spans)


def is_bare(doc: Doc, key: str) -> bool:
    """Whether the Doc has the group, but not what we store in it."""
    return key in doc.spans and "format_version" not in doc.spans[key].attrs

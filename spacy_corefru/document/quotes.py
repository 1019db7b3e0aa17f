"""The layer of `quote_speakers`: quotations, titles that stand for a person, and the pronoun links that it changes."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ..text.text import Extent
from .groups import read_attrs, span_at, write_group
from .links import StoredLink, link_rows, links_of

QUOTES = "quote_spans"
DIRECT, REPORTED = "direct", "reported"


class StoredQuote(NamedTuple):
    """Persons are given by their indexes."""

    extents: list[Extent]
    kind: str
    speaker: int | None
    source: Extent | None
    addressees: list[int]
    score: float | None


class QuoteLayer(NamedTuple):
    quotes: list[StoredQuote]
    titles: list[tuple[Extent, int]]
    """Each with the index of its person."""
    links: list[StoredLink]
    """They replace those of the same pronouns. One with no heads leaves its pronoun unlinked."""


def has_quotes(doc: Doc) -> bool:
    """Whether the speakers have been looked for, even if nobody is quoted."""
    return "quotes" in read_attrs(doc, QUOTES)


def read_quotes(doc: Doc) -> QuoteLayer:
    """Everything in text order."""
    attrs = read_attrs(doc, QUOTES)
    quotes = [
        StoredQuote(list(map(tuple, extents)), kind, speaker, source and tuple(source), list(addressees), score)
        for extents, kind, speaker, source, addressees, score in attrs.get("quotes", ())
    ]
    titles = [((start, end), person) for (start, end), person in attrs.get("titles", ())]
    return QuoteLayer(quotes, titles, links_of(attrs.get("links", ())))


def write_quotes(doc: Doc, layer: QuoteLayer, labels: Sequence[str]) -> None:
    """Each spoken stretch gets its speaker as `label_` and its addressee as `kb_id_`, as `labels` names the persons."""
    stretches = sorted(((extent, quote) for quote in layer.quotes for extent in quote.extents), key=lambda own: own[0])
    rows = list(map(list, layer.quotes))
    write_group(doc, QUOTES, (), quotes=rows, titles=layer.titles, links=link_rows(layer.links))
    for extent, quote in stretches:
        span = span_at(doc, extent, "" if quote.speaker is None else labels[quote.speaker])
        span.kb_id_ = labels[quote.addressees[0]] if quote.addressees else ""
        doc.spans[QUOTES].append(span)

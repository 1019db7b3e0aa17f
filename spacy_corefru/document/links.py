"""The layer of `pronoun_anaphora`: what each pronoun stands for."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ..text.text import Extent
from .groups import kept_until_written, read_attrs, write_group

LINKS = "pronoun_links"


class StoredLink(NamedTuple):
    pronoun: Extent
    heads: list[Extent]
    """One word for each antecedent."""
    score: float
    case: str | None
    """That of a third-person pronoun, or "poss" for a possessive."""
    rivals: Sequence[tuple[int, float]] = ()
    """In a text with speech: the first characters of the next likeliest heads, with their probabilities."""


def has_links(doc: Doc) -> bool:
    """Whether the pronouns have been resolved, even if none is linked."""
    return "links" in read_attrs(doc, LINKS)


@kept_until_written(LINKS)
def read_links(doc: Doc) -> list[StoredLink]:
    """The links in text order."""
    return links_of(read_attrs(doc, LINKS).get("links", ()))


def links_of(rows: Iterable[Sequence]) -> list[StoredLink]:
    """The links that were stored as these rows."""
    return [
        StoredLink((start, end), list(map(tuple, heads)), score, case, tuple(map(tuple, rivals)))
        for (start, end), heads, score, case, *rivals in rows
    ]


def link_rows(links: Iterable[StoredLink]) -> list[tuple]:
    """The links as plain data."""
    return [(link.pronoun, tuple(link.heads), link.score, link.case, *link.rivals) for link in links]


def write_links(doc: Doc, links: Sequence[StoredLink], prefix: str) -> None:
    """`prefix` is that of the clusters."""
    write_group(doc, LINKS, (link.pronoun for link in links), links=link_rows(links), prefix=prefix)

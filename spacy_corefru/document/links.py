"""The layer of `pronoun_anaphora`: what each pronoun stands for."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ..text.text import Extent
from .groups import read_attrs, write_group

LINKS = "pronoun_links"


class StoredLink(NamedTuple):
    pronoun: Extent
    heads: list[Extent]
    """One word for each antecedent."""
    score: float
    case: str | None
    """That of a third-person pronoun, or "poss" for a possessive."""


def has_links(doc: Doc) -> bool:
    """Whether the pronouns have been resolved, even if none is linked."""
    return "links" in read_attrs(doc, LINKS)


def read_links(doc: Doc) -> list[StoredLink]:
    """The links in text order."""
    return [
        StoredLink((pronoun[0], pronoun[1]), [(start, end) for start, end in heads], score, case)
        for pronoun, heads, score, case in read_attrs(doc, LINKS).get("links", ())
    ]


def write_links(doc: Doc, links: Sequence[StoredLink], prefix: str) -> None:
    """`prefix` is that of the clusters."""
    write_group(doc, LINKS, (link.pronoun for link in links), links=list(map(list, links)), prefix=prefix)

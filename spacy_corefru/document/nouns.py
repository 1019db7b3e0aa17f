"""The layer of `noun_coref`: chains of noun phrases."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ..text.text import Extent
from .groups import kept_until_written, read_attrs, write_group

NOUNS = "noun_mentions"


class StoredPhrase(NamedTuple):
    extent: Extent
    heads: list[int]
    """The first character of each head: «президент» and «Рогов» both head «президент России Рогов»."""


def has_chains(doc: Doc) -> bool:
    """Whether the noun phrases have been linked, even if there is no chain."""
    return "chains" in read_attrs(doc, NOUNS)


@kept_until_written(NOUNS)
def read_chains(doc: Doc) -> list[list[StoredPhrase]]:
    """The phrases of each chain, in text order."""
    chains = read_attrs(doc, NOUNS).get("chains", ())
    return [[StoredPhrase((start, end), list(heads)) for start, end, heads in chain] for chain in chains]


def write_chains(doc: Doc, chains: Sequence[Sequence[StoredPhrase]]) -> None:
    """Replace the chains."""
    rows = [[[*phrase.extent, phrase.heads] for phrase in chain] for chain in chains]
    write_group(doc, NOUNS, sorted(phrase.extent for chain in chains for phrase in chain), chains=rows)

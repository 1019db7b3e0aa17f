"""The layer of `noun_coref`: chains of noun phrases, and the members of groups."""

from typing import NamedTuple

from spacy.tokens import Doc

from ..text.text import Extent
from .groups import kept_until_written, read_attrs, write_group

NOUNS = "noun_mentions"


class StoredPhrase(NamedTuple):
    extent: Extent
    heads: tuple[int, ...]
    """The first character of each head: «президент» and «Рогов» both head «президент России Рогов»."""


class NounLayer(NamedTuple):
    chains: list[list[StoredPhrase]]
    members: list[tuple[int, int]]
    """Pairs of first characters: of a group's head or pronoun, and of the head of something that it includes."""


def has_chains(doc: Doc) -> bool:
    """Whether the noun phrases have been linked, even if there is no chain."""
    return "chains" in read_attrs(doc, NOUNS)


@kept_until_written(NOUNS)
def read_chains(doc: Doc) -> list[list[StoredPhrase]]:
    """The phrases of each chain, in text order."""
    chains = read_attrs(doc, NOUNS).get("chains", ())
    return [[StoredPhrase((start, end), tuple(heads)) for start, end, heads in chain] for chain in chains]


def read_members(doc: Doc) -> list[tuple[int, int]]:
    """As in `NounLayer`."""
    return [(group, member) for group, member in read_attrs(doc, NOUNS).get("members", ())]


def write_nouns(doc: Doc, layer: NounLayer) -> None:
    """Replace the layer."""
    rows = [tuple([(*phrase.extent, phrase.heads) for phrase in chain]) for chain in layer.chains]
    extents = sorted(phrase.extent for chain in layer.chains for phrase in chain)
    write_group(doc, NOUNS, extents, chains=rows, members=list(map(list, layer.members)))

"""An index over the plain data that a Doc holds. It has no reference to the Doc, so it can be cached beside it."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc

from .person import Extent, Person

FORMAT_VERSION = 1


class StoredLink(NamedTuple):
    pronoun: Extent
    heads: Sequence[Extent]
    score: float
    case: str | None
    """That of a third-person pronoun, or "poss" for a possessive."""


class Stored:
    """Persons and chains are given by their indexes."""

    def __init__(self, names: dict[str, Any], links: dict[str, Any], nouns: dict[str, Any]) -> None:
        self._sources = names, links, nouns
        if any(attrs.get("format_version", FORMAT_VERSION) > FORMAT_VERSION for attrs in self._sources):
            raise ValueError("This Doc was annotated by a newer release. Upgrade spacy-corefru to read it.")
        self.names = {(start, end): (fields, head) for start, end, fields, head in names.get("names", ())}
        self._extents = sorted(self.names)
        self.persons: Sequence[dict[str, Any]] = names.get("persons", ())
        self.mentions = [[(start, end) for start, end in person["mentions"]] for person in self.persons]
        self.owners = {extent: i for i, extents in enumerate(self.mentions) for extent in extents}
        """The person of each name, description and pronoun."""
        self.has_phrases = "chains" in nouns
        """Whether `noun_coref` has run."""
        self._index_nouns(nouns.get("chains", ()))
        self.links = {
            pronoun[0]: StoredLink((pronoun[0], pronoun[1]), [(start, end) for start, end in heads], score, case)
            for pronoun, heads, score, case in links.get("links", ())
        }
        self.pronouns: list[list[Extent]] = [[] for _ in self.persons]
        for link in self.links.values():
            owners = {self.owner_of_head(start) for start, _ in link.heads}
            if len(owners) == 1 and (owner := owners.pop()) is not None:
                self.pronouns[owner].append(link.pronoun)
                self.owners[link.pronoun] = owner

    def indexes(self, names: dict[str, Any], links: dict[str, Any], nouns: dict[str, Any]) -> bool:
        """Whether it was built from these very objects."""
        return self._sources[0] is names and self._sources[1] is links and self._sources[2] is nouns

    def _index_nouns(self, chains: Sequence[Sequence[Sequence[Any]]]) -> None:
        self.chains = [[(start, end) for start, end, _ in chain] for chain in chains]
        self.phrase_heads = [{(start, end): heads for start, end, heads in chain} for chain in chains]
        """For each chain: the first character of each head of each of its phrases."""
        self.chain_of_head = {head: i for i, chain in enumerate(chains) for *_, heads in chain for head in heads}
        self.chain_owners: dict[int, int] = {}
        self.descriptions: list[list[Extent]] = [[] for _ in self.persons]
        self._phrases: dict[Extent, int] = {}
        for i, chain in enumerate(chains):
            named = [{self._named(head) for head in heads} - {None} for *_, heads in chain]
            for owner in set().union(*named):
                self.chain_owners[i] = owner
                self._phrases |= dict.fromkeys(self.chains[i], owner)
                self.descriptions[owner] += [
                    extent for extent, own in zip(self.chains[i], named, strict=True) if not own
                ]
        self.owners = {extent: i for i, extents in enumerate(self.descriptions) for extent in extents} | self.owners

    def name_at(self, character: int) -> Extent | None:
        place = bisect_right(self._extents, (character + 1,)) - 1
        return self._extents[place] if place >= 0 and character < self._extents[place][1] else None

    def _named(self, character: int) -> Any:
        name = self.name_at(character)
        return self.owners.get(name) if name else None

    def owner_of_head(self, character: int) -> int | None:
        """The person whom the word that starts here names or describes."""
        owner = self._named(character)
        return self.chain_owners.get(self.chain_of_head.get(character, -1)) if owner is None else owner

    def owner_between(self, start: int, end: int, one_word: bool) -> int | None:
        """The person of a mention, of part of a name, or of a word that heads a description."""
        if one_word and start in self.links:
            return self.owners.get(self.links[start].pronoun)
        name = self.name_at(start)
        owner = self.owners.get(name if name and end <= name[1] else (start, end), self._phrases.get((start, end)))
        return self.owner_of_head(start) if owner is None and one_word and self.chains else owner

    def person(self, doc: Doc, i: int) -> Person:
        fields = {key: value for key, value in self.persons[i].items() if key != "mentions"}
        fields |= {key: tuple(fields[key]) for key in ("addresses", "descriptors")}
        return Person(
            **fields,
            _doc=doc,
            _mentions=self.mentions[i],
            _pronouns=self.pronouns[i],
            _descriptions=self.descriptions[i],
        )


def entities(stored: Stored) -> tuple[list[list[Extent]], list[list[int]]]:
    """The mentions of each entity, in text order, and the entities that each includes."""
    # A person is keyed by an index, a chain of things by a 1-tuple, a lone noun by its extent.
    clusters: dict[Any, set[Extent]] = (
        {} if stored.has_phrases else {i: set(own) for i, own in enumerate(stored.mentions)}
    )
    for i, chain in enumerate(stored.chains):
        clusters[stored.chain_owners.get(i, (i,))] = set(chain)
    for link in stored.links.values():
        members: list[Any] = []
        for head in link.heads:
            owner, chain_index = stored.owner_of_head(head[0]), stored.chain_of_head.get(head[0])
            lone = stored.name_at(head[0]) or head
            members.append(owner if owner is not None else lone if chain_index is None else (chain_index,))
            clusters.setdefault(members[-1], {lone})
        group = frozenset(members)
        clusters.setdefault(group if len(group) > 1 else members[0], set()).add(link.pronoun)
    if stored.has_phrases:
        # As in RuCoCo, what is mentioned once is no chain, unless a plural includes it.
        included = {member for key in clusters if isinstance(key, frozenset) for member in (key, *key)}
        clusters = {key: extents for key, extents in clusters.items() if len(extents) > 1 or key in included}
    keys = sorted(clusters, key=lambda key: min(clusters[key]))
    places = {key: i for i, key in enumerate(keys)}
    includes = [sorted(places[member] for member in key) if isinstance(key, frozenset) else [] for key in keys]
    return [sorted(clusters[key]) for key in keys], includes

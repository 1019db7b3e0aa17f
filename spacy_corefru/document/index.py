"""All the layers of a Doc, read together: which person or chain each name, phrase and pronoun belongs to."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from ..text.text import Extent
from .groups import is_bare, read_attrs
from .links import LINKS, read_links
from .names import MENTIONS, read_names
from .nouns import NOUNS, StoredPhrase, has_chains, read_chains, read_members
from .person import Person
from .persons import read_persons
from .quotes import QUOTES, read_quotes

PERSONS = "persons"


class Annotations:
    """Persons and chains are given by their indexes. It does not refer to the Doc, so it can be cached beside it."""

    def __init__(self, doc: Doc) -> None:
        self.sources = _sources(doc)
        self.names = {name.extent: name.name for name in read_names(doc)}
        self.persons = read_persons(doc)
        self.quotes, titles, changed = read_quotes(doc)
        links = {link.pronoun[0]: link for link in (*read_links(doc), *changed)}
        self.links = {start: links[start] for start in sorted(links) if links[start].heads}
        """By the pronoun's first character."""
        self.has_chains = has_chains(doc)
        self.members = read_members(doc)
        self.titles: dict[int, int] = {}
        """By its first character, the person of each title that `noun_coref` has not given to one."""
        self.descriptions: list[list[Extent]] = [[] for _ in self.persons]
        self._name_extents = sorted(self.names)
        self.chains = self._without_titles(read_chains(doc), titles)
        self.chain_of_head = {head: i for i, chain in enumerate(self.chains) for own in chain for head in own.heads}
        self.owners = {extent: i for i, person in enumerate(self.persons) for extent in person.mentions}
        """The person of each name, description and pronoun."""
        self.chain_owners: dict[int, int] = {}
        self.pronouns: list[list[Extent]] = [[] for _ in self.persons]
        self._phrase_owners = {extent: i for i, extents in enumerate(self.descriptions) for extent in extents}
        self._give_chains_to_persons()
        self._give_pronouns_to_persons()

    def _without_titles(
        self, chains: list[list[StoredPhrase]], titles: list[tuple[Extent, int]]
    ) -> list[list[StoredPhrase]]:
        """Give the titles to their persons, each with its phrase. A chain of no name loses them, and any linked «я»."""
        free = {extent[0]: (extent, person) for extent, person in titles}
        kept = []
        for chain in chains:
            is_named = any(self.name_at(head) for phrase in chain for head in phrase.heads)
            kept.append(list[StoredPhrase]())
            for phrase in (phrase for phrase in chain if is_named or phrase.heads[0] not in self.links):
                found = [free.pop(head) for head in phrase.heads if head in free]
                if is_named or not found:
                    kept[-1].append(phrase)
                else:
                    self.titles |= dict.fromkeys(phrase.heads, found[0][1])
                    self.descriptions[found[0][1]].append(phrase.extent)
        taken = {phrase.extent for chain in chains for phrase in chain}
        for extent, person in (own for own in free.values() if own[0] not in taken):
            self.titles[extent[0]] = person
            self.descriptions[person].append(extent)
        return list(filter(None, kept))

    def _give_chains_to_persons(self) -> None:
        for i, chain in enumerate(self.chains):
            named = [{owner for owner in map(self._named_at, phrase.heads) if owner is not None} for phrase in chain]
            for owner in set().union(*named):
                self.chain_owners[i] = owner
                self._phrase_owners |= {phrase.extent: owner for phrase in chain}
                self.descriptions[owner] += [phrase.extent for phrase, own in zip(chain, named, strict=True) if not own]
        self.descriptions = list(map(sorted, self.descriptions))
        self.owners = {extent: i for i, extents in enumerate(self.descriptions) for extent in extents} | self.owners

    def _give_pronouns_to_persons(self) -> None:
        for link in self.links.values():
            owners = {self.owner_of_head(start) for start, _ in link.heads}
            if len(owners) == 1 and (owner := owners.pop()) is not None:
                self.pronouns[owner].append(link.pronoun)
                self.owners[link.pronoun] = owner

    def name_at(self, character: int) -> Extent | None:
        """The name that holds this character."""
        place = bisect_right(self._name_extents, (character + 1,)) - 1
        return self._name_extents[place] if place >= 0 and character < self._name_extents[place][1] else None

    def _named_at(self, character: int) -> int | None:
        name = self.name_at(character)
        return self.owners.get(name) if name else None

    def owner_of_head(self, character: int) -> int | None:
        """The person whom the word that starts here names or describes."""
        owner = self.titles.get(character, self._named_at(character))
        return self.chain_owners.get(self.chain_of_head.get(character, -1)) if owner is None else owner

    def owner_of_word(self, character: int) -> int | None:
        """The same, or the person whom the pronoun that starts here stands for."""
        link = self.links.get(character)
        return self.owners.get(link.pronoun) if link else self.owner_of_head(character)

    def owner_of_mention(self, extent: Extent) -> int | None:
        """The person of a mention or of part of a name."""
        name = self.name_at(extent[0])
        return self.owners.get(name if name and extent[1] <= name[1] else extent, self._phrase_owners.get(extent))

    def owner_of_entity(self, mentions: Sequence[Extent]) -> int | None:
        """The person whose cluster has these mentions."""
        return next((owner for owner in map(self.owner_of_mention, mentions) if owner is not None), None)

    @cached_property
    def _marks(self) -> Sequence[Extent]:
        heads = ((head, head + 1) for head in (*self.chain_of_head, *self.titles))
        return sorted({*self.names, *self._phrase_owners, *heads, *(link.pronoun for link in self.links.values())})

    def marks_from(self, start: int, end: int) -> Iterator[Extent]:
        """The names, pronouns, phrases of persons and heads that start among these characters."""
        return iter(self._marks[bisect_left(self._marks, (start,)) : bisect_left(self._marks, (end,))])

    def person(self, doc: Doc, i: int) -> Person:
        """The public record of a person."""
        id, identity, mentions, listed, _ = self.persons[i]
        return Person(
            id,
            *identity,
            None if listed is None else dict(listed),
            doc,
            mentions,
            self.pronouns[i],
            self.descriptions[i],
        )


_KEPT: "WeakKeyDictionary[Doc, Annotations]" = WeakKeyDictionary()


def _sources(doc: Doc) -> list[object]:
    return [read_attrs(doc, key) for key in (MENTIONS, LINKS, NOUNS, QUOTES)]


def has_lost_results(doc: Doc) -> bool:
    """Whether the Doc has our groups without what they stored, as after `Doc.from_docs`."""
    if is_bare(doc, LINKS) or is_bare(doc, NOUNS) or is_bare(doc, QUOTES):
        return True
    # Bare names are a user's own, unless the clusters that we made from them are still there.
    has_clusters = is_bare(doc, MENTIONS) and (LINKS in doc.spans or any(key.endswith("_1") for key in doc.spans))
    return has_clusters and bool(doc.spans.get(PERSONS))


def read_annotations(doc: Doc) -> Annotations:
    """What the components found. It is a `ValueError` if the Doc has lost that, or if it is out of date."""
    kept = _KEPT.get(doc)
    if kept is None or any(old is not new for old, new in zip(kept.sources, _sources(doc), strict=True)):
        if has_lost_results(doc):
            raise ValueError(
                "This Doc has lost its results, as it does in Doc.from_docs or when its names are replaced. "
                "Annotate it again: doc = nlp(doc)."
            )
        kept = _KEPT[doc] = Annotations(doc)
    return kept

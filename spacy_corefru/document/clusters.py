"""The groups that users read: a cluster for each entity, and `persons`. They are derived anew from the layers."""

import html
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from spacy.tokens import Doc, SpanGroup

from ..names.record import Mention
from ..text.text import Extent
from .groups import is_bare, read_attrs, span_at
from .index import PERSONS, Annotations, has_lost_results, read_annotations
from .links import LINKS
from .names import MENTIONS, as_stored, has_names, read_names, write_names
from .nouns import NOUNS
from .persons import StoredPerson, are_outdated, has_persons, mark_outdated
from .quotes import QUOTES
from .texts import text_of

DEFAULT_PREFIX = "coref_clusters"


class Chains(NamedTuple):
    """Coreference as RuCoCo has it."""

    mentions: list[list[Extent]]
    """Those of each entity, in text order."""
    includes: list[list[int]]
    """For each entity, those that it is made of, as «они» is of «Олег» and «Анна»."""


def find_entities(found: Annotations) -> Chains:
    """The entities of a Doc, by first mention."""
    # A person is keyed by an index, a chain of things by a 1-tuple, a lone noun by its extent.
    clusters: dict[Hashable, set[Extent]] = {}
    if not found.has_chains:
        clusters.update((i, set(person.mentions)) for i, person in enumerate(found.persons))
    for i, chain in enumerate(found.chains):
        clusters[found.chain_owners.get(i, (i,))] = {phrase.extent for phrase in chain}
    for i, descriptions in enumerate(found.descriptions):
        clusters.setdefault(i, set(found.persons[i].mentions)).update(descriptions)
    pronouns: dict[int, Hashable] = {}
    includes: dict[Hashable, set[Hashable]] = {}
    for link in found.links.values():
        members: list[Hashable] = []
        for head in link.heads:
            lone = found.name_at(head[0]) or head
            members.append(lone if (key := _key_of_head(found, head[0])) is None else key)
            clusters.setdefault(members[-1], {lone})
        group = frozenset(members)
        pronouns[link.pronoun[0]] = key = group if len(group) > 1 else members[0]
        clusters.setdefault(key, set()).add(link.pronoun)
        if len(group) > 1:
            includes[group] = set(group)
    for start, head_start in found.members:
        key, member = pronouns.get(start, _key_of_head(found, start)), _key_of_head(found, head_start)
        if key in clusters and member in clusters and key != member and not isinstance(key, int):
            includes.setdefault(key, set()).add(member)
    if found.has_chains:
        # As in RuCoCo, what is mentioned once is no chain, unless it is a group or in one.
        included = set(includes).union(*includes.values())
        clusters = {key: extents for key, extents in clusters.items() if len(extents) > 1 or key in included}
    keys = sorted(clusters, key=lambda key: min(clusters[key]))
    places = {key: i for i, key in enumerate(keys)}
    return Chains(
        [sorted(clusters[key]) for key in keys], [sorted(places[own] for own in includes.get(key, ())) for key in keys]
    )


def _key_of_head(found: Annotations, start: int) -> Hashable | None:
    owner, chain = found.owner_of_head(start), found.chain_of_head.get(start)
    return owner if owner is not None or chain is None else (chain,)


def stored_prefix(doc: Doc, *keys: str) -> str | None:
    """The prefix of the clusters, as the first of these groups that has one stores it."""
    return next(filter(None, (read_attrs(doc, key).get("prefix") for key in keys)), None)


def cluster_keys(doc: Doc, prefix: str) -> list[str]:
    """Those of `doc.spans` that are the prefix and a number, in the order of their numbers."""
    keys = [key for key in doc.spans if key.startswith(f"{prefix}_") and key[len(prefix) + 1 :].isdecimal()]
    return sorted(keys, key=lambda key: int(key[len(prefix) + 1 :]))


def _remove_clusters(doc: Doc, prefix: str | None) -> None:
    """Remove the groups that we derived. `prefix` is for a Doc that no longer stores theirs."""
    prefixes = {stored_prefix(doc, MENTIONS), stored_prefix(doc, LINKS)}
    doomed = []
    if prefix and (has_lost_results(doc) or are_outdated(doc)):
        prefixes.add(prefix)
        doomed = [key for key in (LINKS, NOUNS, QUOTES) if is_bare(doc, key)]
    for own in filter(None, prefixes):
        doomed += [PERSONS, *cluster_keys(doc, own)]
    for key in doomed:
        doc.spans.pop(key, None)


def remove_later_layers(doc: Doc) -> None:
    """Remove the chains and the quotations, for when the persons or links that they were built on change."""
    for key in (NOUNS, QUOTES):
        doc.spans.pop(key, None)


def replace_names(doc: Doc, mentions: Sequence[Mention]) -> None:
    """Write the names. If they differ from the old ones, the persons and chains built on those are void."""
    names = as_stored(text_of(doc), mentions)
    if has_names(doc) and len(doc.spans[MENTIONS]) == len(names) and read_names(doc) == names:
        return
    is_lost = has_lost_results(doc)
    had_persons = has_persons(doc) or are_outdated(doc) or (is_lost and bool(doc.spans.get(PERSONS)))
    if not is_lost:
        _remove_clusters(doc, None)
        remove_later_layers(doc)
    write_names(doc, names)
    if had_persons:
        mark_outdated(doc)
    elif not is_lost and (prefix := stored_prefix(doc, LINKS)):
        _write_clusters(doc, read_annotations(doc), prefix)


@contextmanager
def clusters_renewed(doc: Doc, prefix: str) -> Iterator[None]:
    """Around a write to a layer. If a group of the user's own is in the way, it raises before anything is written."""
    _remove_clusters(doc, prefix)
    if doc.spans.get(PERSONS):
        raise ValueError(f'doc.spans["{PERSONS}"] is taken, and our persons go there. Give your group another key.')
    if taken := cluster_keys(doc, prefix):
        raise ValueError(f'doc.spans["{taken[0]}"] is taken, and our clusters go there. Set another cluster_prefix.')
    yield
    _write_clusters(doc, read_annotations(doc), prefix)


def _write_clusters(doc: Doc, found: Annotations, prefix: str) -> None:
    labels = person_labels(found.persons)
    spans = [span_at(doc, extent, labels[i]) for extent, i in sorted(found.owners.items())]
    doc.spans[PERSONS] = SpanGroup(doc, name=PERSONS, spans=spans)
    write_chain_groups(doc, find_entities(found), prefix)


def write_chain_groups(doc: Doc, chains: Chains, prefix: str = DEFAULT_PREFIX) -> None:
    """A group for each chain, numbered from 1."""
    for i, (extents, members) in enumerate(zip(*chains, strict=True), 1):
        attrs = {"includes": [f"{prefix}_{member + 1}" for member in members]} if members else {}
        spans = [span_at(doc, extent) for extent in extents]
        doc.spans[f"{prefix}_{i}"] = SpanGroup(doc, name=f"{prefix}_{i}", attrs=attrs, spans=spans)


def person_labels(persons: Sequence[StoredPerson]) -> list[str]:
    """A distinct one for each. displaCy writes labels into HTML as they are, so they are escaped."""
    seen: Counter[str] = Counter()
    labels = []
    for name in (person.identity.name for person in persons):
        seen[name.upper()] += 1
        count = seen[name.upper()]
        labels.append(html.escape(name, quote=False) + (f" ({count})" if count > 1 else ""))
    return labels

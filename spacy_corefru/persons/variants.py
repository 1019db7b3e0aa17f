"""The different names of a text, and the pairs of them that can be one person's."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterator, Mapping, Sequence

from ..names.record import Form, Mention
from .comparison import PARTS, contradicts, is_initial, keys, shares_a_name
from .pair_features import Variant

Pair = tuple[int, int]

NEIGHBOURS = 40
"""Among names that share a word, each is compared with this many on either side, so that time stays linear."""


def group_variants(
    mentions: Sequence[Mention], forms: Sequence[Form], literal: bool = False, apart: Container[int] = ()
) -> list[Variant]:
    """In order of first mention. A family name («Ивановы») is no one person, and is left out.

    A mention in `apart` is a variant by itself.
    """
    variants: dict[Hashable, Variant] = {}
    for i, (mention, form) in enumerate(zip(mentions, forms, strict=True)):
        name = mention.name
        if not name.family:
            key = i if i in apart else (form, name.address, bool(name.descriptor)) if literal else form
            variant = variants.get(key) or variants.setdefault(key, Variant(form))
            variant.mentions.append(i)
            variant.places.append(mention.start)
            variant.addresses |= {name.address} if name.address else set()
            variant.described |= bool(name.descriptor)
    return list(variants.values())


def in_text_order(owners: Mapping[int, Hashable]) -> list[list[int]]:
    """The mentions of each owner, by first mention."""
    clusters = defaultdict(list)
    for mention in sorted(owners):
        clusters[owners[mention]].append(mention)
    return list(clusters.values())


def compatible_pairs(variants: Sequence[Variant]) -> list[Pair]:
    """The pairs that share a name and do not contradict, the earlier of each first."""
    blocks: dict[tuple, list[int]] = defaultdict(list)
    for i, variant in enumerate(variants):
        for block in _blocks(variant.form):
            blocks[block].append(i)
    pairs: set[Pair] = set()
    forms = [variant.form for variant in variants]
    complete = [
        bool(form.first and form.last) and not is_initial(form.first) and not is_initial(form.last) for form in forms
    ]
    for (kind, *_), members in blocks.items():
        # Two names that each have a first name and a surname can only agree in the block of both.
        loose = members if kind in ("full", "nickname") else [i for i in members if not complete[i]]
        places = {i: place for place, i in enumerate(members)}
        for i in loose:
            # A name of one word has few variants, so it can meet everyone in its block.
            lone = " ".join(forms[i][:3]).strip().isalpha()
            others = members if lone else members[max(places[i] - NEIGHBOURS, 0) : places[i] + NEIGHBOURS]
            pairs.update((min(i, j), max(i, j)) for j in others if j != i)
    return sorted((i, j) for i, j in pairs if not contradicts(forms[i], forms[j]) and shares_a_name(forms[i], forms[j]))


def _blocks(form: Form) -> Iterator[tuple]:
    first, patronymic, last = (
        sorted(set().union(*keys(text, part))) if text and not is_initial(text) else []
        for text, part in zip(form, PARTS, strict=False)
    )
    yield from (("word", key) for key in {*first, *last, form.nickname} - {""})
    yield from (("patronymic", key) for key in patronymic)
    yield from (("initial", key, form.first[0]) for key in last if form.first)
    yield from (("two", key, other) for key in first for other in patronymic)
    yield from (("full", key, other) for key in first for other in last)
    if not (first or last):
        yield "initials", *form[:3]
    if form.nickname:
        yield "nickname", form.nickname

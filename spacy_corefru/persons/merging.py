"""Joining the variants of a text into entities. Two names that contradict are never joined."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..models.feature_weights import Features
from ..names.record import Form, Mention
from ..text.text import Text
from .comparison import contradicts, within
from .encounters import OF_ONE_PERSON, find_encounters, said_to_be_namesakes
from .entities import UNRELATED, Entity, Pin, echo_features, has_words_of, merge_features
from .gathering import MANY
from .pair_features import PairWeights, extended_features, pair_score
from .variants import NEIGHBOURS, compatible_pairs, group_variants

FAR_MORE = 8
"""A pet name with so many times the mentions of a formal name may well be another person's."""
UNDISPUTED = 5
"""The odds against its rivals that a frequent name needs, to go to one person as a whole."""
SEVERAL = 5
"""With fewer mentions, a name shows nothing by how it is spread over the text."""
LOOKS = 4
"""Only when «Рощин» has joined «Глеб Рощин» can it show that he answers to «Глеб Ильич»."""
SURE, VERY_SURE = 0.5, 0.8
"""The least probability at which names are joined, and the same where an error would cost most."""


class Option(NamedTuple):
    """The mentions that some others may join. With none, they stay by themselves."""

    members: Sequence[int]
    features: Features


_ALONE = Option((), {})

Judge = Callable[[Sequence[int], Sequence[Option]], Sequence[float]]
"""From some mentions and their options, to the probability of each."""


class Names:
    """What is known of the names of a text before any are joined."""

    def __init__(
        self,
        text: Text,
        mentions: Sequence[Mention],
        forms: Sequence[Form],
        weights: PairWeights,
        pins: Mapping[Form, Pin] = {},
    ) -> None:
        self.mentions, self.namesakes = mentions, said_to_be_namesakes(text, mentions)
        self.variants = variants = group_variants(mentions, forms, apart=self.namesakes)
        # One who is said to be a namesake is not the listed bearer of the name.
        self.pins = {
            v: pins[own.form]
            for v, own in enumerate(variants)
            if own.form in pins and own.mentions[0] not in self.namesakes
        }
        self.variant_of = {i: v for v, variant in enumerate(variants) for i in variant.mentions}
        self.pair_odds: list[dict[int, float]] = [{} for _ in variants]
        """For each variant, the others that it shares a name with."""
        for v, w in compatible_pairs(variants):
            self.pair_odds[v][w] = self.pair_odds[w][v] = pair_score(
                weights, extended_features(variants[v], variants[w])
            )
        self.encounters: dict[int, list[tuple[str, int]]] = defaultdict(list)
        """For each mention, the kind of each encounter and the other mention in it."""
        for kind, i, j in find_encounters(text, mentions) if len(variants) > 1 else ():
            if i in self.variant_of and j in self.variant_of:
                self.encounters[i].append((kind, j))
                self.encounters[j].append((kind, i))

    def entity(self, variants: list[int]) -> Entity:
        """That of these variants."""
        members = sorted([i for v in variants for i in self.variants[v].mentions])
        return Entity(variants, [self.variants[v].form for v in variants], members, self.mentions)


def merge(names: Names, judge: Judge) -> list[Entity]:
    """The entity of each variant. From the fullest name down, each joins one that came before it, or none."""
    entities = _as_listed(names)
    for look in range(LOOKS):
        order = sorted(set(entities), key=_fullest_first)
        seen: set[Entity] = set()
        for entity in order:
            targets, options = _options(names, entity, entities, seen, look) if seen else ([], [])
            if options:
                chances = judge(entity.members, [*options, _ALONE])
                target, chance, rivals = likeliest(targets, chances)
                is_sure = _is_sure(entity, target, options[targets.index(target)], chance, rivals, chances[-1])
                is_shared = is_sure and _is_shared(names, entity, target, targets, entities)
                entity.is_contested = is_shared or (chances[-1] < 1 - VERY_SURE and rivals > 0)
                if is_sure and not is_shared:
                    entity = target.joined(entity)
                    for v in entity.variants:
                        entities[v] = entity
            seen.add(entity)
        if look and len(seen.intersection(entities)) == len(order):
            break
    return entities


def _as_listed(names: Names) -> list[Entity]:
    """An entity for each variant. The names that a list declares to be one person's share one, if they can."""
    entities, of_row = [names.entity([v]) for v in range(len(names.variants))], dict[object, Entity]()
    for v, pin in names.pins.items():
        entity = entities[v]
        entity.pin = pin
        if pin.form and not contradicts(pin.form, names.variants[v].form):
            entity.forms.append(pin.form)
        earlier = of_row.setdefault(pin.id, entity)
        if earlier is not entity and not earlier.contradicts(entity):
            of_row[pin.id] = earlier.joined(entity)
    for entity in of_row.values():
        for v in entity.variants:
            entities[v] = entity
    return entities


def _fullest_first(entity: Entity) -> tuple:
    """A surname comes after the first names: it is «Костя» who shows which of the brothers is «Левин»."""
    return -entity.words, entity.words == 1 and bool(entity.form.last), -len(entity.members), entity.members[0]


def likeliest(targets: Sequence[Entity], chances: Sequence[float]) -> tuple[Entity, float, float]:
    """That target, its chance and its rivals'. Those who may yet turn out to be the same person are no rivals."""
    chance, best = max(zip(chances, targets, strict=False), key=lambda own: own[0])
    rivals = (
        own for own, other in zip(chances, targets, strict=False) if other is not best and other.contradicts(best)
    )
    return best, chance, sum(rivals)


def _is_sure(entity: Entity, best: Entity, option: Option, chance: float, rivals: float, alone: float) -> bool:
    """Whether to join the likeliest target, given its chance, its rivals' and that of joining nobody."""
    # A hero must not take the name of someone in a footnote, nor that of a friend who merely shares his scenes.
    mine, theirs = len(entity.members), len(best.members)
    is_shorter = within(entity.form, best.form)
    is_rarer = mine >= (MANY if has_words_of(best, entity.form) else FAR_MORE) * theirs
    # A book may well have a cook «Марья» beside its «Марья Ивановна».
    is_frequent_first_name = mine >= MANY and entity.words == 1 and not entity.form.last
    is_risky = is_rarer or is_frequent_first_name or (not is_shorter and mine + theirs >= MANY)
    least = VERY_SURE if is_risky or UNRELATED in option.features else SURE
    # A family's surname is not given whole to one of them while another has a fair claim to it.
    is_disputed = mine >= MANY and chance < UNDISPUTED * rivals
    return chance >= least * (chance + rivals + alone) and not is_disputed


def _is_shared(names: Names, entity: Entity, best: Entity, targets: list[Entity], entities: list[Entity]) -> bool:
    """Whether a frequent short name also fits another who is named still more often, as two heroes may be «Алексей»."""
    if len(entity.members) < SEVERAL or entity.words > 1:
        return False
    rivals = (own for own in targets if own is not best and has_words_of(own, entity.form) and own.contradicts(best))
    sizes = (len(own.members) + len(_echoes(names, entity, own, entities)) for own in rivals)
    return any(size > len(entity.members) for size in sizes)


def _are_comparable(one: Entity, other: Entity) -> bool:
    """Among a hero's hundreds of encounters, some are with any rare name by chance."""
    fewer, more = sorted((len(one.members), len(other.members)))
    return more < 2 * MANY * fewer


def _echoes(names: Names, entity: Entity, other: Entity, entities: list[Entity]) -> list[int]:
    """The places of the shorter names that fit `other`, and have nothing in common with `entity`."""
    related = {entities[w] for v in other.variants for w in names.pair_odds[v]} - {entity, other}
    related -= {entities[w] for v in entity.variants for w in names.pair_odds[v]}
    return [place for own in related if within(own.form, other.form) for place in own.places]


def _options(
    names: Names, entity: Entity, entities: list[Entity], seen: set[Entity], look: int
) -> tuple[list[Entity], list[Option]]:
    odds: dict[Entity, float] = {}
    shared = Counter[Entity]()
    for v in entity.variants:
        for w, own in names.pair_odds[v].items():
            odds[entities[w]] = max(own, odds.get(entities[w], own))
            shared[entities[w]] += min(len(names.variants[v].mentions), len(names.variants[w].mentions))
    met = [(kind, entities[names.variant_of[j]]) for i in entity.members for kind, j in names.encounters.get(i, ())]
    answering = (own for kind, own in met if kind in OF_ONE_PERSON and _are_comparable(entity, own))
    candidates = dict.fromkeys([*odds, *answering])
    largest = sorted((other for other in candidates if other in seen), key=lambda own: -len(own.members))
    targets = [other for other in largest[:NEIGHBOURS] if not entity.contradicts(other)]
    # «С. Котов» must not take a «Котов» that other Котовы claim too.
    targets = [other for other in targets if not other.is_contested or within(entity.form, other.form)]
    if not look:
        # A name's shorter forms are gathered first, so that what two names have in common shows in full.
        targets = [other for other in targets if other in odds and within(entity.form, other.form)]
    if not targets:
        return [], []
    kinds: dict[Entity, Counter[str]] = defaultdict(Counter)
    for kind, other in met:
        kinds[other][kind] += 1
    options, all_kinds = [], Counter([kind for kind, other in met if other is not entity])
    for other in targets:
        features = merge_features(entity, other, odds.get(other), kinds[other], all_kinds)
        features |= {"mentions that share a word": math.log(shared[other]) / 2} if other in odds else {}
        if other in odds and len(entity.members) >= SEVERAL:
            features |= echo_features(entity, other, _echoes(names, entity, other, entities))
        later = max(entity.members[0], other.members[0])
        features |= {"the later is said to be a namesake": 1} if later in names.namesakes else {}
        features |= {f"{'later' if look else 'first'} look, {'related' if other in odds else 'unrelated'}": 1}
        options.append(Option(other.members, features))
    return targets, options

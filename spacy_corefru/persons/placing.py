"""Judging each mention of a short name where it stands: «Клинтон» may be now Билл and now Хиллари."""

import math
from bisect import bisect_left
from collections import Counter, deque
from copy import copy
from itertools import islice

from .comparison import contradicts, within
from .entities import PAGE, Entity, has_words_of, shape_of, title_features
from .gathering import MANY
from .merging import SURE, VERY_SURE, Judge, Names, Option, likeliest

MOST_CANDIDATES = 8
"""Of the people that a name may fit, this many of the largest are tried, and those of twice as many last mentions."""


def place(names: Names, entities: list[Entity], judge: Judge) -> dict[int, Entity]:
    """The person of each mention. `entities` has that of each variant as a whole."""
    fitting = {v: fit for v in range(len(entities)) if (fit := _fitting(names, entities, v))}
    placer = _Placer(names, entities, fitting)
    for i in sorted(names.variant_of):
        placer.place(i, judge)
    return placer.owners


def _fitting(names: Names, entities: list[Entity], v: int) -> dict[Entity, None]:
    """The entities that have a fuller name than the variant, the largest first. A lone mention is judged once."""
    form = names.variants[v].form
    is_judged = len(names.variants[v].mentions) == 1 and len(entities[v].members) > 1
    if all(form[:3]) or is_judged or v in names.pins:
        return {}
    fuller = {
        entities[w]: None
        for w in names.pair_odds[v]
        if within(form, other := names.variants[w].form)
        and (not within(other, form) or names.variants[w].mentions[0] in names.namesakes)
    }
    return dict.fromkeys(sorted(fuller, key=lambda own: -len(own.members)))


def _among_rivals(option: Option, sizes: list[int], is_home: bool) -> Option:
    """Where several people fit, it counts for more who is on the page, and for less who has the name as a whole."""
    share = len(option.members) / sum(sizes)
    features = {f"rivals: {name}": value for name, value in option.features.items() if name.startswith("place")}
    features |= {
        "rivals: share of mentions": share,
        "rivals: has the name, by the others' share": is_home * (1 - share),
    }
    return Option(option.members, {**option.features, **features})


class _Placer:
    """It reads the mentions in order, and remembers who was named last."""

    def __init__(self, names: Names, entities: list[Entity], fitting: dict[int, dict[Entity, None]]) -> None:
        self.names, self.entities, self.fitting = names, entities, fitting
        self.owners = {i: entities[v] for i, v in names.variant_of.items() if v not in fitting}
        self.forms = {entity: list(entity.forms) for entity in entities}
        self.last_named: dict[Entity, int] = {}
        self.recent: deque[Entity] = deque(maxlen=2 * MOST_CANDIDATES)
        self.last_choice: dict[int, tuple[Entity, int]] = {}
        self._alone: dict[int, Entity] = {}
        self._passing: set[Entity] = set()
        self._others: dict[tuple[Entity, int], Entity] = {}

    def place(self, i: int, judge: Judge) -> None:
        """Give a mention its person."""
        v, start = self.names.variant_of[i], self.names.mentions[i].start
        if v in self.fitting:
            self.owners[i] = self._choose(i, v, judge)
            self.last_choice[v] = self.owners[i], start
        self.last_named[self.owners[i]] = start
        self.recent.append(self.owners[i])

    def _choose(self, i: int, v: int, judge: Judge) -> Entity:
        form, fit, home = self.names.variants[v].form, self.fitting[v], self.entities[v]
        is_joined = (home in fit and not home.is_contested) or home.words > self._by_itself(v).words
        alone = self._by_itself(v) if is_joined else home
        largest = islice(fit, MOST_CANDIDATES)
        tried = dict.fromkeys([*[home] * is_joined, *largest, *filter(fit.__contains__, self.recent)])
        count = len(self.names.variants[v].mentions)
        weighty = (own for own in tried if (is_joined if own is home else MANY * len(own.members) > count))
        targets = [own for own in weighty if not any(contradicts(form, other) for other in self.forms[own])]
        targets = [own for own in targets if not self._by_itself(v).is_titled_unlike(self._without(own, v))]
        # A name that a hero bears throughout a book is theirs however far from the full one, unless it is another's.
        is_settled = home in targets and count >= MANY
        if len(targets) <= is_settled:
            return home if is_settled else alone
        *chances, staying_chance = judge([i], self._options(i, v, targets, alone))
        chosen, chance, rivals = likeliest(targets, chances)
        least, staying_chance = (VERY_SURE, 0.0) if home.is_contested and rivals else (SURE, staying_chance)
        if chance < least * (chance + rivals + staying_chance):
            return self._unsure(i, v) if rivals > staying_chance else home if is_settled else alone
        self.forms[chosen] += [form] * (form not in self.forms[chosen])
        return chosen

    def _options(self, i: int, v: int, targets: list[Entity], alone: Entity) -> list[Option]:
        """The last is that of staying `alone`."""
        latest = max(targets, key=lambda own: self.last_named.get(own, -1))
        options = [self._option(i, v, own, own is latest) for own in targets]
        staying = self._history(i, v, alone, "alone")
        if len(sizes := sorted(len(own.members) for own in options)) > 1:
            rivalry = {"several fit": 1, "the second largest": math.log(sizes[-2]) / 2}
            staying |= {f"alone: {name}": value for name, value in rivalry.items()}
            options = [
                _among_rivals(own, sizes, entity is self.entities[v])
                for own, entity in zip(options, targets, strict=True)
            ]
        return [*options, Option((), staying)]

    def _unsure(self, i: int, v: int) -> Entity:
        """It is one of several people, and who can say which. Only on one page is it likely to be the same one."""
        last, start = self.last_choice.get(v, (self.entities[v], 0))
        if last not in self._passing or self.names.mentions[i].start - start > PAGE:
            self._passing.add(last := copy(self._by_itself(v)))
        return last

    def _by_itself(self, v: int) -> Entity:
        return self._alone.get(v) or self._alone.setdefault(v, self.names.entity([v]))

    def _without(self, entity: Entity, v: int) -> Entity:
        if (entity, v) not in self._others:
            self._others[entity, v] = self.names.entity([w for w in entity.variants if w != v])
        return self._others[entity, v]

    def _history(self, i: int, v: int, entity: Entity, kind: str) -> dict[str, float]:
        start, size = self.names.mentions[i].start, math.log(len(self.names.variants[v].mentions)) / 2
        features: dict[str, float] = {"bias": 1}
        if entity is self.entities[v]:
            features |= {"has the name as a whole": 1, "has the name as a whole, by its mentions": size}
        if entity in self.last_named:
            features |= {"named before": 1, "since last named": math.log1p(start - self.last_named[entity]) / 3}
        if (last := self.last_choice.get(v)) and last[0] is entity:
            features |= {"had the name last": 1, "since it had the name": math.log1p(start - last[1]) / 3}
        return {f"{kind}: {name}": value for name, value in features.items()}

    def _option(self, i: int, v: int, entity: Entity, is_latest: bool) -> Option:
        mention, form = self.names.mentions[i], self.names.variants[v].form
        others = self._without(entity, v)
        name, after = mention.name, bisect_left(others.places, mention.start)
        gaps = [abs(place - mention.start) for place in others.places[max(after - 1, 0) : after + 1]]
        features = title_features(
            {name.address} if name.address else set(), set((name.descriptor or "").split()), others
        )
        features |= {
            "the last named of those that fit": is_latest and entity in self.last_named,
            "in the same shape": has_words_of(others, form),
            "mentions by other names": math.log(len(others.members)) / 2,
            "distance to another name": math.log1p(min(gaps)) / 3,
            "has only other names after it": not after,
        }
        met = Counter(kind for kind, j in self.names.encounters.get(i, ()) if self.owners.get(j) is entity)
        shape = shape_of(form)
        placed = {f"{kind}: {name}": float(value) for name, value in features.items() for kind in ("place", shape)}
        history = self._history(i, v, entity, "place") | self._history(i, v, entity, shape)
        return Option(others.members, placed | history | {f"place: {kind}": 1 for kind in met})

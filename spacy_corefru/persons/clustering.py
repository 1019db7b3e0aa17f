"""Joining name mentions into persons: agglomerative clustering that never joins a contradictory pair."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations

from ..names.record import Form, Mention
from .comparison import PARTS, contradicts, is_initial, keys, nickname_matches, shares_a_name, within
from .main_characters import has_word, is_main_character, join_main_characters
from .pair_features import Variant, extended_features

Weights = Mapping[str, float]
"""The regression's weight for each feature, and its `intercept`."""
Pair = tuple[int, int]

NEIGHBOURS = 40
"""Among names that share a word, each is compared with this many on either side, so that time stays linear."""
RECENT_WORDS = 400
DOMINANT_SHARE = 0.8


def pair_score(weights: Weights, features: Iterable[str]) -> float:
    """The log odds that a pair with these features is one person."""
    return weights["intercept"] + sum(weights[feature] for feature in features)


def group_variants(mentions: Sequence[Mention], forms: Sequence[Form], literal: bool = False) -> list[Variant]:
    """In order of first mention. A family name («Ивановы») is no one person, and is left out."""
    variants: dict[Hashable, Variant] = {}
    for i, (mention, form) in enumerate(zip(mentions, forms, strict=True)):
        name = mention.name
        if not name.family:
            variant = variants.setdefault(
                (form, name.address, bool(name.descriptor)) if literal else form, Variant(form)
            )
            variant.mentions.append(i)
            variant.places.append(mention.start)
            variant.addresses |= {name.address} if name.address else set()
            variant.described |= bool(name.descriptor)
            variant.quoted |= mention.quoted
    return list(variants.values())


def agglomerate(count: int, scores: Mapping[Pair, float], disjoint: Callable[[int, int], bool]) -> list[list[int]]:
    """For each item, its cluster. Pairs merge their clusters, best first, unless a pair across is disjoint."""
    clusters = [[i] for i in range(count)]
    for one, other in sorted(scores, key=lambda pair: (-scores[pair], pair)):
        large, small = sorted((clusters[one], clusters[other]), key=len, reverse=True)
        if large is not small and not any(disjoint(a, b) for a in small for b in large):
            large += small
            for member in small:
                clusters[member] = large
    return clusters


def in_text_order(owners: Mapping[int, int]) -> list[list[int]]:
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
    if form.nickname:
        yield "nickname", form.nickname


def cluster(mentions: Sequence[Mention], forms: Sequence[Form], weights: Weights) -> list[list[int]]:
    """The mentions of each person, by their indexes.

    A short name that fits several people («Клинтон» with Билл and Хиллари) takes no part in the merging,
    where it could only go to one of them. Each of its mentions is placed afterwards.
    """
    variants = group_variants(mentions, forms)
    scores = {
        (i, j): score
        for i, j in compatible_pairs(variants)
        if (score := pair_score(weights, extended_features(variants[i], variants[j]))) > 0
        and not _adds_seniority(variants[i].form, variants[j].form)
    }
    fuller = _fuller_names(variants, scores)
    ambiguous = {i for i, partners in enumerate(fuller) if _disagree([variants[j].form for j in partners])}
    clear = {
        (i, j): score
        for (i, j), score in scores.items()
        if not {i, j} & ambiguous and (j in fuller[i] or i in fuller[j])
    }

    def disjoint(a: int, b: int) -> bool:
        earlier, later = variants[min(a, b)].form, variants[max(a, b)].form
        return contradicts(earlier, later) or _adds_seniority(earlier, later)

    clusters = agglomerate(len(variants), clear, disjoint)
    owners = {i: clusters[v][0] for v, variant in enumerate(variants) if v not in ambiguous for i in variant.mentions}
    owners = _place_ambiguous(mentions, variants, clusters, owners, {i: fuller[i] for i in ambiguous})
    return join_main_characters(mentions, forms, in_text_order(owners))


def _adds_seniority(earlier: Form, later: Form) -> bool:
    """«Демидов-младший» after a plain «Демидов» is said to tell a son from his father."""
    return later.suffix[:1] in ("с", "м") and not earlier.suffix


def _fuller_names(variants: Sequence[Variant], scores: Mapping[Pair, float]) -> list[set[int]]:
    """For each variant, those that it may be a shorter or equal form of."""
    fuller: list[set[int]] = [set() for _ in variants]
    complementary, shortened = [], set()
    for i, j in scores:
        one, other = variants[i].form, variants[j].form
        forward, backward = within(one, other), within(other, one)
        if forward and backward:
            # The same words: the one with no gender is the shorter, and of «Соня» and «Софья» neither is.
            forward, backward = bool(other.gender or not one.gender), bool(one.gender or not other.gender)
        elif forward or backward:
            shortened.add(i if forward else j)
        elif nickname_matches(one, other):
            forward, backward = not one.nickname, not other.nickname
        else:
            complementary.append((i, j))
        fuller[i] |= {j} if forward else set()
        fuller[j] |= {i} if backward else set()
    # «А. С. Орлова» and «Анна Орлова» complete each other, unless a full name already explains one. A shared
    # first name is too little without a shared title: «Сергей Петрович» may be the father of «Сергей Орлов».
    for i, j in complementary:
        vouched = (variants[i].form.last and variants[j].form.last) or variants[i].addresses & variants[j].addresses
        # But a speaker politely calls «Виктор Павлович» the man whom the article calls «Виктор Чернышов».
        polite = any(variants[k].quoted and not variants[k].form.last for k in (i, j))
        if (vouched or polite) and i not in shortened and j not in shortened:
            fuller[i] |= {j} if not variants[i].form.last or variants[j].form.last else set()
            fuller[j] |= {i} if not variants[j].form.last or variants[i].form.last else set()
    return fuller


def _disagree(forms: list[Form]) -> bool:
    return len(forms) > NEIGHBOURS or any(contradicts(one, other) for one, other in combinations(forms, 2))


def _place_ambiguous(
    mentions: Sequence[Mention],
    variants: Sequence[Variant],
    clusters: list[list[int]],
    owners: Mapping[int, int],
    ambiguous: Mapping[int, set[int]],
) -> dict[int, int]:
    """Give each mention to the fitting person last named; with none near, to one who dominates the text."""
    placed = dict(owners)
    sizes = Counter(owners.values())
    # Fuller names first: «Иван Сомов» is placed before «Сомов», which may then follow it.
    for v in sorted(ambiguous, key=lambda v: (-sum(map(bool, variants[v].form)), v)):
        variant = variants[v]
        persons = {placed[i] for j in ambiguous[v] for i in variants[j].mentions[:NEIGHBOURS] if i in placed}
        fitting = {p for p in persons if not any(contradicts(variant.form, variants[m].form) for m in clusters[p])}
        weights: Mapping[int, int] = sizes
        if is_main_character(variant):
            # «Петя» is not «Пётр Иванович Багратион», however often «Багратион» is named.
            alike = [j for j in ambiguous[v] if has_word(variants[j].form, variant.form)]
            weights = Counter(placed[i] for j in alike for i in variants[j].mentions if i in placed)
            fitting &= weights.keys()
        largest = max(sorted(fitting), key=weights.__getitem__, default=v)
        fallback = largest if weights[largest] > DOMINANT_SHARE * sum(weights[p] for p in fitting) else v
        # «генерал Иволгин» is the Иволгин whom the text calls «генерал».
        titled = {
            address: {p for p in fitting if any(address in variants[m].addresses for m in clusters[p])}
            for address in variant.addresses
        }
        own = {}
        for i in variant.mentions:
            choices = titled.get(mentions[i].name.address or "") or fitting
            recent = min(choices) if len(choices) == 1 else _last_named(mentions, i, choices, placed)
            own[i] = fallback if recent is None else recent
        placed |= own
        for person in set(own.values()) - {v}:
            clusters[person].append(v)
    return placed


def _last_named(mentions: Sequence[Mention], i: int, choices: set[int], owners: Mapping[int, int]) -> int | None:
    for j in range(i - 1, -1, -1):
        if mentions[i].start - mentions[j].start > RECENT_WORDS:
            break
        if owners.get(j) in choices:
            return owners[j]
    return None

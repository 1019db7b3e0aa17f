"""Groups and their members: «обе страны» includes «Армения», and «супруги» includes «жена»."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from operator import itemgetter

import numpy as np

from ..anaphora.decoding import LikelyCandidates
from ..anaphora.features import NONE, Choices, at_least
from ..models.ranker import Pairs
from ..russian.morphology import CODES
from ..russian.pronouns import PLURAL, PRONOUNS, WE_FORMS, Kind
from ..russian.word_lists import word_list
from ..text.text import Text
from .features import HEADS_PER_BATCH, LinkMaker
from .heads import NOBODY

Members = list[tuple[int, int]]
"""Pairs of a word of a group and the head of a member."""

MEMBER_FEATURES = 31
MEMBER_THRESHOLD = 0.35
NEAREST, PROMINENT_BEFORE, PROMINENT_AFTER, LOOK_AROUND = 7, 20, 10, 200
_THEY_FORMS = [form for form, own in PRONOUNS.items() if own.kind == Kind.PERSONAL and own.agrees & PLURAL]


class MemberMaker:
    """Pairs each word that may stand for a group with the heads that may be its members."""

    def __init__(self, links: LinkMaker) -> None:
        self.links, self.text, self.heads = links, links.text, links.heads
        self.groups = _group_words(self.text, self.heads.words, self.heads.classes)
        self.pool = np.flatnonzero(links.proper | links.animate | (links.count > 1))

    def batches(self) -> Iterator[Choices]:
        """A few groups at a time. A candidate is a row of `Heads`."""
        for start in range(0, len(self.groups) if len(self.heads) > 1 else 0, HEADS_PER_BATCH):
            yield self.choices(self.groups[start : start + HEADS_PER_BATCH])

    def choices(self, groups: np.ndarray) -> Choices:
        """Those of these words."""
        table = np.sort(self._considered(self.heads.words.searchsorted(groups)), axis=1)
        kept = (np.diff(table, axis=1, prepend=NONE) > 0) & (self.heads.words[table] != groups[:, None])
        group, rows = groups[np.nonzero(kept)[0]], table[kept]
        member = self.heads.words[rows]
        entity = np.unique(group * len(self.text) + self.heads.entity[rows], return_inverse=True)[1]
        features = np.array(self._features(group, member, rows), dtype="float32").T
        return Choices(Pairs(group, member, member, entity, features), rows)

    def _considered(self, places: np.ndarray) -> np.ndarray:
        """The nearest heads, and the nearest mention of each prominent thing on either side."""
        near = places[:, None] + np.arange(-NEAREST, NEAREST + 1)
        columns = [np.where((near >= 0) & (near < len(self.heads)), near, NONE)]
        for most, steps in ((PROMINENT_BEFORE, ~np.arange(LOOK_AROUND)), (PROMINENT_AFTER, np.arange(LOOK_AROUND))):
            if len(self.pool):
                wanted = self.pool.searchsorted(places)[:, None] + steps
                inside = wanted.clip(0, len(self.pool) - 1)
                rows, here = self.pool[inside], places[:, None]
                is_nearest = (self.links.next_of_entity[rows] >= here) & (self.links.chains[1][rows] < here)
                chosen = (wanted == inside) & is_nearest
                columns.append(np.where(chosen & (chosen.cumsum(axis=1) <= most), rows, NONE))
        return np.concatenate(columns, axis=1)

    def _features(self, group: np.ndarray, member: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
        text, links, heads = self.text, self.links, self.heads
        lemmas, speech = text.codes[:, CODES.index("lemma")], text.quotation
        distance = np.abs(member - group)
        return [
            member > group,
            np.log1p(np.minimum(distance, 1000)) / 3,
            *at_least(distance, 3, 6, 12, 25),
            *at_least(np.abs(text.sentence[member] - text.sentence[group]), 1, 2, 4),
            *at_least(np.abs(links.line[member] - links.line[group]), 1, 2),
            lemmas[member] == lemmas[group],
            heads.classes[rows] == PLURAL,
            np.log(np.minimum(links.count[rows], 20)) / 2,
            links.count[rows] == 1,
            heads.is_name[rows],
            heads.person[rows] != NOBODY,
            links.proper[rows],
            links.quoted[rows],
            links.animate[rows],
            text.sentence[member] == 1,
            text.is_any("и", "с", "со")[member - 1],
            text.is_any("и", "с", "со")[np.minimum(member + 1, len(text) - 1)],
            speech[member] == speech[group],
            speech[member] > 0,
            speech[group] > 0,
            text.is_any(*WE_FORMS)[group],
            text.is_any(*_THEY_FORMS)[group],
            text.has("anim", 0.3)[group],
            text.has("anim", 0.3)[group] == links.animate[rows],
            text.has("plur", 0.3)[group],
        ]


def likely_members(options: LikelyCandidates, chains: Mapping[int, int], persons: Container[int]) -> Members:
    """Each group with each chain that its mentions, on average, say that it includes. One person is no group.

    `options` has the likely members of every group word, and `chains` the chain of each word that has one.
    """
    mentions = defaultdict[int, list[int]](list)
    for word in options:
        mentions[chains.get(word, -1 - word)].append(word)
    found = []
    for group, words in mentions.items():
        totals, heads = defaultdict[int, float](float), dict[int, int]()
        for word in words if group not in persons else ():
            likeliest = {chains[head]: (head, chance) for head, chance in sorted(options[word], key=itemgetter(1))}
            for chain, (head, chance) in likeliest.items():
                totals[chain] += chance / len(words)
                heads[chain] = head
        found += [(total, group, chain, words[0], heads[chain]) for chain, total in totals.items() if chain != group]
    kept: dict[tuple[int, int], tuple[int, int]] = {}
    for total, group, chain, word, head in sorted(found, reverse=True):
        if total >= MEMBER_THRESHOLD and (chain, group) not in kept:
            kept[group, chain] = word, head
    return sorted(kept.values())


def _group_words(text: Text, heads: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Plurals, collectives, and nouns after a numeral, which may be singular in form: «оба боксёра»."""
    numeral = text.has("NUMR", 0.3) | text.has("digit")
    counted = numeral[heads] | numeral[heads - 1] | numeral[np.maximum(heads - 2, 0)]
    is_collective = [text.words[head].lemma in word_list("nouns", "collective") for head in heads.tolist()]
    nouns = heads[(classes & PLURAL > 0) & text.has("plur", 0.1)[heads] | counted | np.array(is_collective, dtype=bool)]
    return np.union1d(nouns, np.flatnonzero(text.is_any(*WE_FORMS, *_THEY_FORMS)))

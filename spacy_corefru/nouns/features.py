"""Which earlier heads each head considers, and what the network is told about each pair."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..anaphora.features import NONE, Choices, at_least, feature_table
from ..models.ranker import Pairs
from ..models.vectors import Vectors
from ..russian.morphology import CODES
from ..russian.pronouns import PLURAL
from ..text.text import Text
from .heads import NOBODY, Heads

LINK_FEATURES = 48
HEADS_PER_BATCH = 512


class _Reach(NamedTuple):
    """How many earlier heads of each sort a head considers."""

    nearest: int
    alike: int
    prominent: int
    look_back: int
    """Among how many the prominent ones are sought."""


_NEAR, _WIDE = _Reach(6, 3, 8, 60), _Reach(40, 6, 24, 200)


def _earlier(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the row before it and the row after it with the same key; NONE and the length if none."""
    order = np.argsort(keys, kind="stable")
    same = keys[order[1:]] == keys[order[:-1]]
    before, after = np.full(len(keys), NONE), np.full(len(keys), len(keys))
    before[order[1:][same]], after[order[:-1][same]] = order[:-1][same], order[1:][same]
    return before, after


class LinkMaker:
    """Holds what the pairs of one text have in common, so that they can be made a batch at a time."""

    def __init__(self, text: Text, heads: Heads, table: Vectors, wide: bool) -> None:
        self.text, self.heads, self.reach = text, heads, _WIDE if wide else _NEAR
        words = heads.words
        vectors = table.rows[table.find(text.codes[words])].astype("float32")
        self.vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.float32(1))
        self.chains = [_earlier(keys)[0] for keys in (heads.lemma, heads.entity, heads.stem, heads.acronym)]
        self.next_of_entity = _earlier(heads.entity)[1]
        self.count = np.bincount(heads.entity)[heads.entity]
        self.quoted = (text.is_any('"') & ~text.glued)[words - 1]
        self.proper = heads.is_name | self.quoted | (text.has("title") & ~text.sentence_start)[words]
        self.animate = (heads.person != NOBODY) | text.has("anim", 0.3)[words]
        self.pools = [np.flatnonzero(self.proper), np.flatnonzero(~self.proper & (self.animate | (self.count > 1)))]
        self.lemmas = np.pad(text.codes[:, CODES.index("lemma")], 3)
        self.content = np.pad(~text.has("mark") & ~text.has("PREP", 0.5) & ~text.has("CONJ", 0.5), 3)
        self.line = np.cumsum(text.new_line)

    def batches(self) -> Iterator[tuple[np.ndarray, Choices]]:
        """Each pair's head, as a row of `Heads`, with the pairs."""
        for start in range(0, len(self.heads), HEADS_PER_BATCH):
            yield self.choices(np.arange(start, min(start + HEADS_PER_BATCH, len(self.heads))))

    def choices(self, rows: np.ndarray) -> tuple[np.ndarray, Choices]:
        """The same for these rows of `Heads`."""
        table = np.sort(self._considered(rows), axis=1)
        kept = np.diff(table, axis=1, prepend=NONE - 1) > 0
        own, other = rows[np.nonzero(kept)[0]], table[kept]
        real, words = other != NONE, self.heads.words
        head = np.where(real, words[other], words[own])
        keys = own * (len(self.text) + 1) + np.where(real, self.heads.entity[other] + 1, 0)
        about_pair = [*self._likeness(own, other), *self._distance(own, other)]
        others = [~real, np.log(np.minimum(self.count[own], 20)) / 2, *self._traits(own)]
        features = feature_table(real, about_pair, others)
        return own, Choices(Pairs(words[own], head, head, np.unique(keys, return_inverse=True)[1], features), other)

    def _considered(self, rows: np.ndarray) -> np.ndarray:
        """The nearest heads, the latest that are alike, and the latest mention of each prominent thing."""
        nearest, alike, prominent, look_back = self.reach
        columns = [np.full((len(rows), 1), NONE), np.maximum(rows[:, None] - np.arange(1, nearest + 1), NONE)]
        for chain in self.chains:
            at = rows
            for _ in range(alike):
                at = np.where(at == NONE, NONE, chain[at])
                columns.append(at[:, None])
        for pool in (pool for pool in self.pools if len(pool)):
            places = np.searchsorted(pool, rows)[:, None] - np.arange(1, look_back + 1)
            earlier = pool[places.clip(0)]
            latest = (places >= 0) & (self.next_of_entity[earlier] >= rows[:, None])
            columns.append(np.where(latest & (latest.cumsum(axis=1) <= prominent), earlier, NONE))
        return np.concatenate(columns, axis=1)

    def _traits(self, rows: np.ndarray) -> list[np.ndarray]:
        heads = self.heads
        return [
            heads.is_name[rows],
            heads.person[rows] != NOBODY,
            self.proper[rows],
            self.quoted[rows],
            self.animate[rows],
        ]

    def _likeness(self, own: np.ndarray, other: np.ndarray) -> list[np.ndarray]:
        heads, codes = self.heads, self.text.codes
        word, earlier = heads.words[own], heads.words[other]
        features = [
            *(keys[own] == keys[other] for keys in (heads.lemma, heads.entity, heads.stem, heads.acronym)),
            *(codes[word, column] == codes[earlier, column] for column in (0, CODES.index("prefix"))),
            *(chain[own] == other for chain in self.chains[:2]),
            self.next_of_entity[other] >= own,
            (heads.person[own] != NOBODY)
            & (heads.person[other] != NOBODY)
            & (heads.person[own] != heads.person[other]),
            heads.classes[own] & heads.classes[other] > 0,
            (heads.classes[own] == PLURAL) != (heads.classes[other] == PLURAL),
            np.einsum("ij,ij->i", self.vectors[own], self.vectors[other]) * 2,
            np.log(np.minimum(self.count[other], 20)) / 2,
            *self._traits(other),
        ]
        # «Верховный суд» and «городской суд» differ in the words around them.
        for offset in (-2, -1, 1, 2):
            mine, theirs = word + 3 + offset, earlier + 3 + offset
            both = self.content[mine] & self.content[theirs]
            features += [both & (self.lemmas[mine] == self.lemmas[theirs])]
            features += [both & (self.lemmas[mine] != self.lemmas[theirs])] * (abs(offset) == 1)
        return features

    def _distance(self, own: np.ndarray, other: np.ndarray) -> list[np.ndarray]:
        text, word, earlier = self.text, self.heads.words[own], self.heads.words[other]
        return [
            np.log1p(np.minimum(np.abs(word - earlier), 1000)) / 3,
            *at_least(word - earlier, 2, 3, 5, 10),
            *at_least(own - other, 2, 3),
            *at_least(text.sentence[word] - text.sentence[earlier], 1, 2, 3, 6),
            *at_least(self.line[word] - self.line[earlier], 1, 2),
            text.sentence[earlier] == 1,
            text.quotation[word] == text.quotation[earlier],
            text.quotation[earlier] > 0,
        ]

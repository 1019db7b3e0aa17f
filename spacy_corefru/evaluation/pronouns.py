"""The pronoun metric: end to end, from raw text, against chains of noun phrases."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..russian.pronouns import PRONOUNS, Kind, kind_of
from ..russian.spelling import clean, fold
from ..russian.word_lists import word_list
from ..text.text import Extent
from .clusters import included
from .counts import Counts


class GoldNoun(NamedTuple):
    """A gold mention that is no pronoun."""

    start: int
    end: int
    chain: int


class GoldChains:
    """A document's gold chains, ready to judge answers."""

    def __init__(self, text: str, chains: Sequence[Sequence[Extent]], includes: Sequence[Sequence[int]]) -> None:
        self.includes = [frozenset(members) for members in includes]
        self._leaves = [{member for member in members if not includes[member]} for members in included(includes)]
        self.pronouns: dict[int, tuple[int, Kind]] = {}
        """By first character: each pronoun's chain and kind."""
        self.nouns: list[GoldNoun] = []
        """The smallest first."""
        for chain, mentions in enumerate(chains):
            for start, end in mentions:
                key = fold(clean(text[start:end])).strip()
                if (kind := kind_of(key)) is not None:
                    self.pronouns[start] = chain, kind
                if key not in PRONOUNS and key not in word_list("pronouns", "other"):
                    self.nouns.append(GoldNoun(start, end, chain))
        self.nouns.sort(key=lambda noun: noun.end - noun.start)
        self._covering = np.full(len(text) + 1, -1)
        for start, end, chain in reversed(self.nouns):
            self._covering[start:end] = chain
        self._with_nouns = {chain for _, _, chain in self.nouns}

    def counted(self, kind: Kind) -> list[int]:
        """The first characters of the pronouns that have a noun to be linked to."""
        return [
            start
            for start, (chain, own_kind) in self.pronouns.items()
            if own_kind == kind and (chain in self._with_nouns or len(self.includes[chain]) >= 2)
        ]

    def chain_of(self, head: int) -> int | None:
        """The chain of the smallest noun that covers the word starting at this character."""
        return None if (chain := int(self._covering[head])) < 0 else chain

    def fits(self, chain: int, head_chains: set[int | None]) -> bool:
        """Whether heads in these chains are the chain itself, or exactly its members."""
        if head_chains == {chain}:
            return True
        return len(head_chains) >= 2 and head_chains in (self.includes[chain], self._leaves[chain])

    def is_right(self, pronoun: int, heads: Iterable[int]) -> bool:
        """Whether a link fits the gold. Words are given by their first characters."""
        if pronoun not in self.pronouns:
            return False
        return self.fits(self.pronouns[pronoun][0], {self.chain_of(head) for head in heads})


def score_pronouns(gold: GoldChains, answers: dict[int, list[int]], kind: Kind) -> Counts:
    """`answers` maps the first character of each answered pronoun of this kind to those of its heads."""
    right = sum(gold.is_right(pronoun, heads) for pronoun, heads in answers.items())
    return Counts(right, len(answers), right, len(gold.counted(kind)))

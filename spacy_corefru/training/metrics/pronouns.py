"""The pronoun metric: end to end, from raw text, against chains of noun phrases."""

from collections.abc import Iterable, Sequence

import numpy as np

from ...russian.pronouns import PRONOUNS, Kind, kind_of
from ...russian.spelling import clean, fold
from ..corpora.document import Extent
from .counts import Counts

_OTHER_PRO_FORMS = frozenset(
    """ты тебя тебе тобой тобою вы вас вам вами твой твоя твое твои твоего твоей твоему твоим твоем твою твоих
    твоими ваш ваша ваше ваши вашего вашей вашему вашим вашем вашу ваших вашими кто кого кому кем ком что
    чего чему чем чей чья чье чьи чьего чьей чьему чьим чьем чью чьих чьими где куда откуда там туда оттуда
    здесь сюда отсюда тут когда тогда""".split()
)


class GoldChains:
    """A document's gold chains, ready to judge answers."""

    def __init__(self, text: str, chains: Sequence[Sequence[Extent]], includes: Sequence[Sequence[int]]) -> None:
        self.includes = [frozenset(members) for members in includes]
        self.pronouns: dict[int, tuple[int, Kind]] = {}
        """By first character: each pronoun's chain and kind."""
        self.nouns: list[tuple[int, int, int]] = []
        """(start, end, chain), the smallest first."""
        for chain, mentions in enumerate(chains):
            for start, end in mentions:
                key = fold(clean(text[start:end])).strip()
                if (kind := kind_of(key)) is not None:
                    self.pronouns[start] = chain, kind
                if key not in PRONOUNS and key not in _OTHER_PRO_FORMS:
                    self.nouns.append((start, end, chain))
        self.nouns.sort(key=lambda noun: noun[1] - noun[0])
        self._covering = np.full(len(text) + 1, -1)
        for start, end, chain in reversed(self.nouns):
            self._covering[start:end] = chain
        self._with_nouns = {chain for _, _, chain in self.nouns}

    def counted(self, kind: Kind) -> list[int]:
        return [
            start
            for start, (chain, own_kind) in self.pronouns.items()
            if own_kind == kind and (chain in self._with_nouns or len(self.includes[chain]) >= 2)
        ]

    def chain_of(self, head: int) -> int | None:
        """The chain of the smallest noun that covers the word starting at this character."""
        return None if (chain := int(self._covering[head])) < 0 else chain

    def fits(self, chain: int, head_chains: set[int | None]) -> bool:
        if head_chains == {chain}:
            return True
        return len(head_chains) >= 2 and head_chains in (self.includes[chain], self._leaves(chain))

    def _leaves(self, chain: int) -> set[int]:
        seen, waiting = set(), list(self.includes[chain])
        while waiting:
            if (member := waiting.pop()) not in seen:
                seen.add(member)
                waiting.extend(self.includes[member])
        return {member for member in seen if not self.includes[member]}

    def is_right(self, pronoun: int, heads: Iterable[int]) -> bool:
        if pronoun not in self.pronouns:
            return False
        return self.fits(self.pronouns[pronoun][0], {self.chain_of(head) for head in heads})


def score_pronouns(gold: GoldChains, answers: dict[int, list[int]], kind: Kind) -> Counts:
    """`answers` maps the first character of each answered pronoun of this kind to those of its heads."""
    right = sum(gold.is_right(pronoun, heads) for pronoun, heads in answers.items())
    return Counts(right, len(answers), right, len(gold.counted(kind)))

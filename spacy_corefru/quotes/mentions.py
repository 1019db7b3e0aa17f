"""Everyone whom a text mentions and who could speak, as one table.

An entity is a person's index, TELLER, or a negative number below that for the unnamed bearer of a title («старуха»).
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..anaphora.candidates import Named
from ..anaphora.decoding import LikelyCandidates, Link
from ..anaphora.sources import Source
from ..names.descriptors import noun_gender
from ..russian.pronouns import EITHER, GENDER_CLASSES, I_FORMS, PRONOUNS, Kind
from ..text.text import Text
from .narrator import find_narrators

NOBODY, TELLER = -1, -2
"""Someone who is not among the candidates; and whoever says «я» around a speech, if that is no known person."""
LEAST_CHANCE = 0.04

Chances = dict[int, float]
"""By entity."""


@dataclass
class Reading:
    """What the earlier components made of a text."""

    text: Text
    names: list[Named]
    links: list[Link]
    sources: list[Source | None]


class Mentions:
    """`of_word` has the entities of each name's head, title and pronoun, and `words` those words in order."""

    def __init__(self, reading: Reading, nouns: np.ndarray, titles: LikelyCandidates) -> None:
        """`nouns` marks the titles that are not attached to a name, and `titles` has the persons that they may mean."""
        self.text = text = reading.text
        self.names = {name.head: name for name in reading.names}
        self.narrators = find_narrators(text, reading.names, reading.sources)
        self.gender = defaultdict[int, int](lambda: EITHER)
        self.of_word: dict[int, Chances] = {}
        self.named: dict[int, list[int]] = defaultdict(list)
        """The heads of each person's names."""
        for name in (name for name in reading.names if name.person is not None):
            person = name.person or 0
            self.of_word[name.head], self.gender[person] = {person: 1.0}, GENDER_CLASSES[name.gender]
            self.named[person].append(name.head)
        self._add_titles(np.flatnonzero(nouns).tolist(), titles)
        self._add_pronouns(reading.links)
        for word in np.flatnonzero(text.is_any(*I_FORMS) & (text.quotation == 0)).tolist():
            self.of_word[word] = {self.teller_at(word): 1.0}
        self.words = sorted(self.of_word)

    def _add_titles(self, words: list[int], titles: LikelyCandidates) -> None:
        unnamed: dict[str, int] = {}
        for word in words:
            own = self.text.words[word]
            entity = unnamed.setdefault(own.lemma, TELLER - 1 - len(unnamed))
            self.gender[entity] = GENDER_CLASSES[noun_gender(own)]
            chances = dict(titles.get(word, ()))
            self.of_word[word] = _likely(chances | {entity: 1 - sum(chances.values())})

    def _add_pronouns(self, links: Sequence[Link]) -> None:
        for link in (link for link in links if is_one_person(self.text, link.pronoun) and len(link.heads) == 1):
            chances: Chances = defaultdict(float)
            for head, score in ((link.heads[0], link.score), *link.rivals):
                for entity, chance in self.of_word.get(head, {}).items():
                    chances[entity] += score * chance
            if likely := _likely(chances):
                self.of_word[link.pronoun] = likely

    def teller_at(self, word: int) -> int:
        """Who says «я» in the narration at this word."""
        place = bisect_right(self.narrators, word, key=lambda narrator: narrator[0])
        return (self.narrators[place - 1][1].person or 0) if place else TELLER

    def between(self, start: int, end: int) -> list[int]:
        """The words of a range that are mentions."""
        return self.words[bisect_left(self.words, start) : bisect_left(self.words, end)]

    def is_subject(self, word: int) -> bool:
        """Whether a mention is in the nominative."""
        if name := self.names.get(word):
            return name.case == "nom"
        own = self.text.words[word]
        return own.key in ("он", "она", "я") or (own.key not in PRONOUNS and own.chance("nomn") > 0.3)

    def nearest_name(self, person: int, word: int) -> int:
        """The head of the person's name that is nearest to a word."""
        heads = self.named[person]
        place = bisect_left(heads, word)
        return min(heads[max(place - 1, 0) : place + 1], key=lambda head: abs(head - word))


def is_one_person(text: Text, word: int) -> bool:
    """Whether a word is a form of «он» or «она»."""
    pronoun = PRONOUNS.get(text.key(word))
    return pronoun is not None and pronoun.kind == Kind.PERSONAL and bool(pronoun.agrees & EITHER)


def likeliest_person(chances: Chances) -> tuple[int | None, float]:
    """The named one that is likeliest, if any, and how likely."""
    return max(
        ((entity, chance) for entity, chance in chances.items() if entity >= 0),
        key=lambda own: own[1],
        default=(None, 0.0),
    )


def _likely(chances: Mapping[int, float]) -> Chances:
    return {entity: chance for entity, chance in chances.items() if chance >= LEAST_CHANCE}

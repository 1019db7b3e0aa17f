"""Small words that belong to chains though no ranker links them."""

from collections import defaultdict
from collections.abc import Container

import numpy as np

from ..anaphora.candidates import find_anaphors
from ..russian.pronouns import ANY, Kind
from ..russian.word_lists import word_list, word_table
from ..text.text import Text
from .heads import NOBODY, Heads

LONGEST_PLACE = 7


def place_adverbs(text: Text, heads: Heads) -> dict[int, int]:
    """For the head of each place, the relative adverb after it: «в доме купца, где...»."""
    adverbs = {}
    for i in np.flatnonzero(text.is_any(*word_table("pronouns")["of place"])).tolist():
        low, high = np.searchsorted(heads.words, (i - LONGEST_PLACE, i))
        if text.key(i - 1) != "," or low == high or heads.words[high - 1] < i - 3:
            continue
        near = [
            word
            for word in heads.words[low:high][heads.person[low:high] == NOBODY].tolist()
            if text.sentence[word] == text.sentence[i]
        ]
        governed = [word for word in near if _after_preposition(text, word)]
        if near:
            adverbs[(governed or near)[-1]] = i
    return adverbs


def _after_preposition(text: Text, i: int) -> bool:
    before = i - 1
    while before > max(i - 4, 0) and text.words[before].chance("ADJF") + text.words[before].chance("PRTF") > 0.3:
        before -= 1
    return text.key(before) in word_list("prepositions", "of place")


def unlinked_pronouns(text: Text, linked: Container[int], groups: set[int]) -> list[list[int]]:
    """The «я» of one quotation are one person even if no one is named, and so are its «мы».

    A lone pronoun is a chain only if it is among `groups`, the words that include others.
    """
    anaphors, chains = find_anaphors(text), defaultdict[tuple[int, int], list[int]](list)
    for word, kind, agrees in zip(
        anaphors.words.tolist(), anaphors.kind.tolist(), anaphors.agrees.tolist(), strict=True
    ):
        if word not in linked:
            chains[(text.quotation[word], agrees == ANY) if kind == Kind.SPEAKER else (-1, word)].append(word)
    return [chain for chain in chains.values() if len(chain) > 1 or chain[0] in groups]

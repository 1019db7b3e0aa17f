"""Which candidates are right for which pronouns, by the gold chains."""

import numpy as np
from spacy.tokens import Doc

from ..anaphora.candidates import Candidates
from ..anaphora.features import NONE
from ..components.words import Words
from .metrics.pronouns import GoldChains

_NAME_RELATIONS = ("appos", "flat:name", "flat:foreign", "flat")


def right_pairs(
    words: Words, reference: Doc, gold: GoldChains, candidates: Candidates, pronouns: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """For each pair of a pronoun's word and a candidate's row, whether they corefer."""
    chains = _chains_of(candidates, words, reference, gold)
    own = (gold.pronouns.get(start) for start in words.starts[pronouns].tolist())
    pairs = zip(own, rows.tolist(), strict=True)
    return np.array([bool(entry and row != NONE and gold.fits(entry[0], chains[row])) for entry, row in pairs], dtype=bool)


def head_chains(words: Words, reference: Doc, gold: GoldChains) -> dict[int, int]:
    """The chain of each word that heads a gold mention: «министр», «Иван» and «Котов», not «финансов»."""
    chains = {}
    parsed = reference.has_annotation("DEP")
    for start, end, chain in reversed(gold.nouns):
        span = reference.char_span(start, end, alignment_mode="expand")
        if not span:
            continue
        heads = [span.root] if parsed else list(span)
        for token in heads if parsed else ():
            # The list grows as it is read. In «один из них» and «пять домов» the noun is a head too.
            quantity = token.pos_ == "NUM"
            heads += [c for c in token.children if c.idx < end and c.idx >= start and (quantity or c.dep_ in _NAME_RELATIONS)]
        chains.update({words.between(token.idx, token.idx + 1)[0]: chain for token in heads})
    return chains | {words.between(start, start + 1)[0]: chain for start, (chain, _) in gold.pronouns.items()}


def _chains_of(candidates: Candidates, words: Words, reference: Doc, gold: GoldChains) -> list[set[int | None]]:
    chains = head_chains(words, reference, gold)
    for head, name in zip(candidates.last.tolist(), candidates.name.tolist(), strict=True):
        # The teacher often attaches a name wrongly, and a name in a mention of its chain is its head.
        if head == name and head not in chains:
            chain = gold.chain_of(words.starts[head])
            described = candidates.last[candidates.name == name].tolist()
            if chain is not None and any(chains.get(word) == chain for word in described):
                chains[head] = chain
    return [{chains.get(word) for word in heads} for heads in candidates.heads]

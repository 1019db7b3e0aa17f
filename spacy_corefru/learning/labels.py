"""Which candidates are right for which pronouns, by the gold chains."""

from collections.abc import Mapping, Sequence

import numpy as np
from spacy.tokens import Doc, Span, Token

from ..anaphora.candidates import Candidates, Named, nouns
from ..anaphora.features import NONE
from ..document.groups import span_at
from ..document.texts import word_range
from ..evaluation.clusters import included
from ..evaluation.pronouns import GoldChains, GoldNoun
from ..models.ranker import spread
from ..text.text import Text

_NAME_RELATIONS = ("appos", "flat:name", "flat:foreign", "flat")


def right_pairs(
    words: Text, reference: Doc, gold: GoldChains, candidates: Candidates, pronouns: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """For each pair of a pronoun's word and a candidate's row, whether they corefer."""
    own = [gold.pronouns.get(start) for start in words.starts[pronouns].tolist()]

    def judged(chains: list[set[int | None]]) -> np.ndarray:
        pairs = zip(own, rows.tolist(), strict=True)
        return np.array(
            [bool(entry and row != NONE and gold.fits(entry[0], chains[row])) for entry, row in pairs], bool
        )

    right = judged(_chains_of(candidates, words, reference, gold))
    # Where the teacher's parse gives no right head, any word of a right mention will do, as in the metric.
    covering = [{gold.chain_of(words.starts[word]) for word in heads} for heads in candidates.heads]
    starts = np.flatnonzero(np.diff(pronouns, prepend=-1))
    return right | (judged(covering) & ~spread(np.logical_or, right, starts))


def right_members(
    words: Text, gold: GoldChains, mentions: Mapping[int, GoldNoun], groups: np.ndarray, chains: np.ndarray
) -> np.ndarray:
    """For each pair of a word and a chain, whether the word's own chain includes that one."""
    members = included(list(map(list, gold.includes)))
    inside = {word: members[noun.chain] for word, noun in mentions.items()}
    inside |= {words.word_at(start): members[chain] for start, (chain, _) in gold.pronouns.items()}
    pairs = zip(groups.tolist(), chains.tolist(), strict=True)
    return np.array([chain in inside.get(group, ()) for group, chain in pairs], dtype=bool)


def pairs_by_persons(
    owners: Mapping[int, str], words: Text, candidates: Candidates, pronouns: np.ndarray, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each pair: whether gold that marks only some mentions of people can judge it, and whether it is right.

    `owners` has the person of each marked word. A pronoun of no person may have any candidate that is no person.
    """
    heads = np.where(candidates.name >= 0, candidates.name, candidates.last)
    may_be_person = (
        (candidates.kind >= 0) | (candidates.name >= 0) | (words.has("anim", 0.2) & words.has("sing"))[heads]
    )
    labels = [
        owners.get(head, None if may_be else "") if members == 1 else ""
        for head, may_be, members in zip(heads.tolist(), may_be_person, candidates.members, strict=True)
    ]
    pairs = [
        (owners.get(word), "" if row == NONE else labels[row])
        for word, row in zip(pronouns.tolist(), rows.tolist(), strict=True)
    ]
    known = np.array([None not in pair for pair in pairs], dtype=bool)
    return known, np.array([own == other for own, other in pairs], dtype=bool)


def head_mentions(words: Text, reference: Doc, gold: GoldChains, names: Sequence[Named] = ()) -> dict[int, GoldNoun]:
    """The gold noun that each word heads: «министр», «Иван» and «Котов» head theirs, and «финансов» does not."""
    mentions, is_noun = {}, nouns(words)
    for noun in reversed(gold.nouns):
        span = span_at(reference, (noun.start, noun.end))
        if span[0].dep:
            mentions.update({words.word_at(token.idx): noun for token in _heads(span)})
        elif heads := [word for word in range(*word_range(words, span)) if is_noun[word]]:
            # With no parse, the head is taken to be the first noun, as it mostly is in Russian.
            mentions[heads[0]] = noun
    # The teacher often attaches a name wrongly. With its job in one mention, both head it.
    for name in (name for name in names if name.descriptor is not None):
        for one, other in ((name.head, name.descriptor), (name.descriptor, name.head)):
            if (
                one is not None
                and other in mentions
                and mentions[other].start <= words.starts[one] < mentions[other].end
            ):
                mentions.setdefault(one, mentions[other])
    return mentions


def _heads(span: Span) -> list[Token]:
    heads = [span.root]
    for token in heads:
        # The list grows as it is read. In «один из домов» the noun is a head too.
        inside = (child for child in token.children if span.start <= child.i < span.end)
        heads += [child for child in inside if token.pos_ == "NUM" or child.dep_ in _NAME_RELATIONS]
    return heads


def head_chains(words: Text, reference: Doc, gold: GoldChains) -> dict[int, int]:
    """The chain of each word that heads a gold noun or is a gold pronoun."""
    chains = {word: noun.chain for word, noun in head_mentions(words, reference, gold).items()}
    return chains | {words.word_at(start): chain for start, (chain, _) in gold.pronouns.items()}


def _chains_of(candidates: Candidates, words: Text, reference: Doc, gold: GoldChains) -> list[set[int | None]]:
    chains = head_chains(words, reference, gold)
    for head, name in zip(candidates.last.tolist(), candidates.name.tolist(), strict=True):
        # The teacher often attaches a name wrongly, and a name in a mention of its chain is its head.
        if head == name and head not in chains:
            chain = gold.chain_of(words.starts[head])
            described = candidates.last[candidates.name == name].tolist()
            if chain is not None and any(chains.get(word) == chain for word in described):
                chains[head] = chain
    return [{chains.get(word) for word in heads} for heads in candidates.heads]

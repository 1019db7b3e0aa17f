"""The network that links heads and grows each into its phrase."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from thinc.api import Linear, Model

from ..anaphora.candidates import Named
from ..anaphora.decoding import LikelyCandidates, likely_options
from ..models.layers import named, softmax
from ..models.network import Passage, build_network
from ..models.ranker import own_chances, ranker_head, spread
from ..models.syntax import syntax_head
from ..text.speech.record import Style
from ..text.text import Text
from .chains import PERSON_THRESHOLD, PERSON_THRESHOLD_IN_NEWS, Phrase, join_heads, phrases_of
from .edges import EDGE_FEATURES, SIDES, EdgeMaker
from .features import HEADS_PER_BATCH, LINK_FEATURES, LinkMaker
from .heads import NOBODY, Heads, find_heads, with_long_titles, without_turn_takers
from .members import MEMBER_FEATURES, MemberMaker, Members, likely_members
from .pro_forms import place_adverbs, unlinked_pronouns

LINK, HEAD, MEMBER = "link", "head", "member"
HEAD_THRESHOLD = 0.3

Antecedents = Mapping[int, Sequence[int]]
"""The heads that each linked pronoun points to."""


class Nouns(NamedTuple):
    """What is found in one text."""

    chains: list[list[Phrase]]
    members: Members


class _Options(NamedTuple):
    links: LikelyCandidates
    """By the rows of `Heads`."""
    members: LikelyCandidates
    """By words."""


def build_noun_ranker(encoder: Model, hidden: int, wide: bool = False, members: bool = False) -> Model:
    """`hidden` is the width of the ranker of links, and twice that of the two that find a phrase's edges.

    A `wide` one considers more links and longer phrases, and says itself which words head a mention. With
    `members`, it also says which chains a group includes.
    """
    width = encoder.get_dim("nO")
    edges = (ranker_head(side, width, hidden // 2, EDGE_FEATURES) for side in SIDES)
    heads = [syntax_head(width), ranker_head(LINK, width, hidden, LINK_FEATURES), *edges]
    heads += [named(HEAD, Linear(2, width))] if wide else []
    heads += [ranker_head(MEMBER, width, hidden // 2, MEMBER_FEATURES)] if members else []
    network = build_network(encoder, *heads)
    network.attrs["wide"] = wide
    return network


def find_chains(
    network: Model, texts: Sequence[Text], names: Sequence[list[Named]], links: Sequence[Antecedents]
) -> Iterator[Nouns]:
    """Those of each text. A lone phrase is a chain only if it is a person's, a place's, a pronoun's or a group's."""
    # Each stage takes all the texts in turn, which keeps its code and weights in the processor's caches.
    states = [network.get_ref("encoder").predict([Passage(text, np.arange(len(text)))]) for text in texts]
    heads = list(map(partial(_heads, network), texts, names, states))
    # These two give many small objects, which would cost the garbage collector more if they lived as long as the batch.
    options = map(partial(_rank, network), texts, heads, states)
    return map(partial(_nouns, network), texts, heads, states, options, names, links)


def _heads(network: Model, text: Text, names: list[Named], states: np.ndarray) -> Heads:
    if not network.attrs["wide"] or not len(text):
        return find_heads(text, names)
    return find_heads(text, names, softmax(network.get_ref(HEAD).predict(states))[:, 1] > HEAD_THRESHOLD)


def _rank(network: Model, text: Text, heads: Heads, states: np.ndarray) -> _Options:
    options = _Options({}, {})
    if not len(heads):
        return options
    maker = LinkMaker(text, heads, network.attrs["vectors"], network.attrs["wide"])
    for own, (pairs, rows) in maker.batches():
        options.links.update(likely_options(own, rows, pairs.softmax(network.get_ref(LINK).predict((states, pairs)))))
    for pairs, _ in MemberMaker(maker).batches() if MEMBER in network.ref_names else ():
        chances = own_chances(network.get_ref(MEMBER).predict((states, pairs)))
        likely = likely_options(pairs.anaphor, pairs.last, chances)
        options.members.update({word: likely.get(word, []) for word in pairs.anaphor[pairs.starts].tolist()})
    return options


def _nouns(
    network: Model,
    text: Text,
    heads: Heads,
    states: np.ndarray,
    options: _Options,
    names: list[Named],
    links: Antecedents,
) -> Nouns:
    maker = EdgeMaker(text, network.attrs["wide"])
    edges = _edges(network, maker, states, [name.head for name in names])
    for name in names:
        edges[name.head] = min(edges[name.head][0], name.start), max(edges[name.head][1], name.end)
    heads = without_turn_takers(text, with_long_titles(text, heads, names, edges))
    # The network has learnt chains from news alone. In a story, one too sure link gives a person every «граф».
    is_news = not any(speech.style == Style.DASH for speech in text.speech.speeches)
    threshold = PERSON_THRESHOLD_IN_NEWS if is_news else PERSON_THRESHOLD
    chains = [heads.words[rows].tolist() for rows in join_heads(heads, options.links, threshold)]
    named = set(heads.words[heads.person != NOBODY].tolist())
    members = _members(options.members, chains, named, links) if options.members else []
    adverbs = place_adverbs(text, heads)
    wanted = named.union(adverbs, *links.values(), *members)
    chains = [chain for chain in chains if len(chain) > 1 or chain[0] in wanted]
    for chain in (chain for chain in chains if edges.keys().isdisjoint(chain)):
        chain += [adverbs[head] for head in chain if head in adverbs]
    edges |= {adverb: (adverb, adverb + 1) for adverb in adverbs.values()}
    edges |= _edges(network, maker, states, sorted(head for chain in chains for head in chain if head not in edges))
    phrases = phrases_of(chains, edges, {name.head: (name.start, name.end) for name in names})
    pronouns = unlinked_pronouns(text, links, {word for word, _ in members})
    return Nouns(phrases + [[Phrase(word, word + 1, [word]) for word in chain] for chain in pronouns], members)


def _members(options: LikelyCandidates, chains: list[list[int]], named: set[int], links: Antecedents) -> Members:
    """A pronoun is a mention of its antecedent's chain, and one with several antecedents has its members already."""
    places = {word: i for i, chain in enumerate(chains) for word in chain}
    places |= {word: places[own[0]] for word, own in links.items() if len(own) == 1 and own[0] in places}
    free = {word: own for word, own in options.items() if word in places or word not in links}
    return likely_members(free, places, {places[word] for word in named})


def _edges(network: Model, maker: EdgeMaker, states: np.ndarray, heads: list[int]) -> dict[int, tuple[int, int]]:
    edges = {}
    for batch in (np.array(heads[start : start + HEADS_PER_BATCH]) for start in range(0, len(heads), HEADS_PER_BATCH)):
        sides = []
        for side in SIDES:
            pairs = maker.pairs(batch, side)
            logits = network.get_ref(side).predict((states, pairs))
            best = logits == spread(np.maximum, logits, pairs.starts)
            sides.append(dict(zip(pairs.anaphor[best].tolist(), pairs.last[best].tolist(), strict=True)))
        edges.update({head: (first, sides[1][head] + 1) for head, first in sides[0].items()})
    return edges

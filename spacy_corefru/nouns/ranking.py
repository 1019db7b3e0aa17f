"""The network that links heads and grows each into its phrase."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from thinc.api import Linear, Model

from ..anaphora.candidates import Named
from ..anaphora.decoding import LikelyCandidates, likely_options
from ..models.layers import named, softmax
from ..models.network import Passage, build_network, has_transformer
from ..models.ranker import ranker_head, spread
from ..models.syntax import syntax_head
from ..text.speech.record import Style
from ..text.text import Text
from .chains import ACCURATE_PERSON_THRESHOLD, PERSON_THRESHOLD, Phrase, join_heads, phrases_of
from .edges import EDGE_FEATURES, SIDES, EdgeMaker
from .features import HEADS_PER_BATCH, LINK_FEATURES, LinkMaker
from .heads import NOBODY, Heads, find_heads, with_long_titles
from .pro_forms import place_adverbs

LINK, HEAD = "link", "head"
HEAD_THRESHOLD = 0.3


def build_noun_ranker(encoder: Model, hidden: int, wide: bool = False) -> Model:
    """`hidden` is the width of the ranker of links, and twice that of the two that find a phrase's edges.

    A `wide` one considers more links and longer phrases, and says itself which words head a mention.
    """
    width = encoder.get_dim("nO")
    edges = (ranker_head(side, width, hidden // 2, EDGE_FEATURES) for side in SIDES)
    heads = [syntax_head(width), ranker_head(LINK, width, hidden, LINK_FEATURES), *edges]
    network = build_network(encoder, *heads, *([named(HEAD, Linear(2, width))] if wide else []))
    network.attrs["wide"] = wide
    return network


def find_chains(
    network: Model, texts: Sequence[Text], names: Sequence[list[Named]], antecedents: Sequence[set[int]]
) -> list[list[list[Phrase]]]:
    """The chains of each text. A lone phrase is one only if it is a person's, a place's or among `antecedents`."""
    # Each stage takes all the texts in turn, which keeps its code and weights in the processor's caches.
    states = [network.get_ref("encoder").predict([Passage(text, np.arange(len(text)))]) for text in texts]
    heads = list(map(partial(_heads, network), texts, names, states))
    options = list(map(partial(_rank_links, network), texts, heads, states))
    return list(map(partial(_chains, network), texts, heads, states, options, names, antecedents))


def _heads(network: Model, text: Text, names: list[Named], states: np.ndarray) -> Heads:
    if not network.attrs["wide"] or not len(text):
        return find_heads(text, names)
    return find_heads(text, names, softmax(network.get_ref(HEAD).predict(states))[:, 1] > HEAD_THRESHOLD)


def _rank_links(network: Model, text: Text, heads: Heads, states: np.ndarray) -> LikelyCandidates:
    options = LikelyCandidates()
    if not len(heads):
        return options
    for own, (pairs, rows) in LinkMaker(text, heads, network.attrs["vectors"], network.attrs["wide"]).batches():
        options |= likely_options(own, rows, pairs.softmax(network.get_ref(LINK).predict((states, pairs))))
    return options


def _chains(
    network: Model,
    text: Text,
    heads: Heads,
    states: np.ndarray,
    options: LikelyCandidates,
    names: list[Named],
    antecedents: set[int],
) -> list[list[Phrase]]:
    maker = EdgeMaker(text, network.attrs["wide"])
    edges = _edges(network, maker, states, [name.head for name in names])
    for name in names:
        edges[name.head] = min(edges[name.head][0], name.start), max(edges[name.head][1], name.end)
    heads = with_long_titles(text, heads, names, edges)
    adverbs = place_adverbs(text, heads)
    wanted = antecedents | set(adverbs) | set(heads.words[heads.person != NOBODY].tolist())
    # The network has learnt chains from news alone. In a story, one too sure link gives a person every «граф».
    is_news = not any(speech.style == Style.DASH for speech in text.speech.speeches)
    threshold = ACCURATE_PERSON_THRESHOLD if is_news and has_transformer(network) else PERSON_THRESHOLD
    chains = [heads.words[rows].tolist() for rows in join_heads(heads, options, threshold)]
    chains = [chain for chain in chains if len(chain) > 1 or chain[0] in wanted]
    for chain in (chain for chain in chains if edges.keys().isdisjoint(chain)):
        chain += [adverbs[head] for head in chain if head in adverbs]
    edges |= {adverb: (adverb, adverb + 1) for adverb in adverbs.values()}
    edges |= _edges(network, maker, states, sorted(head for chain in chains for head in chain if head not in edges))
    return phrases_of(chains, edges, {name.head: (name.start, name.end) for name in names})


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

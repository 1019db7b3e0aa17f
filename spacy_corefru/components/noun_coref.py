"""The `noun_coref` component."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..anaphora.candidates import Named
from ..anaphora.decoding import Options, likely_options
from ..document.clusters import DEFAULT_PREFIX, clusters_renewed, stored_prefix
from ..document.index import read_annotations
from ..document.links import LINKS, has_links
from ..document.nouns import StoredPhrase, write_chains
from ..document.persons import has_persons
from ..document.words import Words
from ..models.inference import read
from ..models.inputs import Inputs
from ..models.ranker import rank, spread
from ..models.vectors import Vectors
from ..nouns.chains import Phrase, join_heads, phrases_of
from ..nouns.edges import SIDES, EdgeMaker
from ..nouns.features import BATCH, LinkMaker
from ..nouns.heads import NOBODY, Heads, find_heads, with_long_titles
from ..nouns.pro_forms import place_adverbs, unnamed_speakers
from .linking import named_mentions
from .network import NetworkPipe
from .stepwise import Steps


def link_maker(words: Words, heads: Heads, inputs: Inputs, vectors: Vectors) -> LinkMaker:
    return LinkMaker(words, heads, vectors.rows[inputs.vector_rows[heads.words]].astype("float32"))


class NounCoref(NetworkPipe):
    """Adds descriptions, organisations, places and other noun phrases to the chains."""

    factory = "noun_coref"

    def steps(self, doc: Doc, words: Words) -> Steps[None]:
        links = read_annotations(doc).links
        if not has_persons(doc) or not has_links(doc):
            missing = "pronoun_anaphora" if has_persons(doc) else "name_coref"
            raise ValueError(f"noun_coref builds on {missing}. Add that to the pipeline before it.")
        names = named_mentions(doc, words)
        heads = find_heads(words, names)
        antecedents = words.starts.searchsorted([start for link in links.values() for start, _ in link.heads])
        yield
        chains = (yield from self.find_chains(words, names, heads, set(antecedents.tolist()))) if len(heads) else []
        speakers = unnamed_speakers(words, set(words.starts.searchsorted(list(links)).tolist()))
        chains += [[Phrase(word, word + 1, [word]) for word in chain] for chain in speakers]
        phrases = [
            [StoredPhrase(words.extent(start, end), words.starts[own].tolist()) for start, end, own in chain]
            for chain in chains
        ]
        with clusters_renewed(doc, stored_prefix(doc, LINKS) or DEFAULT_PREFIX):
            write_chains(doc, phrases)

    def find_chains(
        self, words: Words, names: list[Named], heads: Heads, antecedents: set[int]
    ) -> Steps[list[list[Phrase]]]:
        """The mentions of each chain: their ranges of words, and their heads."""
        network = self.network
        inputs = words.inputs(network.attrs["vectors"])
        states, options = read(network, inputs, np.arange(len(inputs))), Options()
        yield
        for own, choices in link_maker(words, heads, inputs, network.attrs["vectors"]).batches():
            options |= likely_options(own, choices.candidate, rank(network, states, choices.pairs, "link.")[0])
        yield
        edges = self._edges(words, states, np.array([name.head for name in names], dtype=int))
        for name in names:
            edges[name.head] = min(edges[name.head][0], name.start), max(edges[name.head][1], name.end)
        heads = with_long_titles(words, heads, names, edges)
        adverbs = place_adverbs(words, heads)
        wanted = antecedents | set(adverbs) | set(heads.words[heads.person != NOBODY].tolist())
        chains = [heads.words[rows].tolist() for rows in join_heads(heads, options)]
        chains = [chain for chain in chains if len(chain) > 1 or chain[0] in wanted]
        for chain in (chain for chain in chains if edges.keys().isdisjoint(chain)):
            chain += [adverbs[head] for head in chain if head in adverbs]
        edges |= {adverb: (adverb, adverb + 1) for adverb in adverbs.values()}
        others = sorted(head for chain in chains for head in chain if head not in edges)
        edges |= self._edges(words, states, np.array(others, dtype=int))
        cores = {name.head: (name.start, name.end) for name in names}
        return phrases_of(chains, edges, cores)

    def _edges(self, words: Words, states: np.ndarray, heads: np.ndarray) -> dict[int, tuple[int, int]]:
        maker, edges = EdgeMaker(words), {}
        for batch in (heads[start : start + BATCH] for start in range(0, len(heads), BATCH)):
            sides = []
            for side in SIDES:
                pairs = maker.pairs(batch, side)
                chances = rank(self.network, states, pairs, side)[0]
                best = chances == spread(np.maximum, chances, pairs.starts)
                sides.append(dict(zip(pairs.anaphor[best].tolist(), pairs.last[best].tolist(), strict=True)))
            edges.update({head: (first, sides[1][head] + 1) for head, first in sides[0].items()})
        return edges

    def has_gold(self, example: Example) -> bool:
        return bool(example.reference.user_data.get("gold_chains"))

    def learn(self, examples: list[Example]) -> float:
        from ..training.noun_loss import learn_nouns

        return learn_nouns(self.network, examples)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        from ..training.scorers import score_chains

        return score_chains(examples)

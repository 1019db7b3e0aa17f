"""The network that ranks the candidates of each pronoun."""

import numpy as np
from thinc.api import Model

from ..models.network import Batch, Passage, build_network
from ..models.ranker import ranker_head
from ..models.syntax import SYNTAX, case_chances, possessive_chances, syntax_head
from ..russian.morphology import CASE_NAMES
from ..russian.pronouns import POSSESSIVE, possible_cases
from ..text.text import Text
from .candidates import Anaphors, Candidates, governed_case
from .decoding import LikelyCandidates, likely_options
from .features import FEATURE_COUNT, PairMaker

ANTECEDENT = "antecedent"
Cases = dict[int, dict[str, float]]
"""For each anaphor's word, the weight of each case and of POSSESSIVE."""


def build_pronoun_ranker(encoder: Model, hidden: int, wide: bool = False) -> Model:
    """`hidden` is the width of the ranker. A `wide` one considers about twice as many candidates."""
    width = encoder.get_dim("nO")
    network = build_network(encoder, syntax_head(width), ranker_head(ANTECEDENT, width, hidden, FEATURE_COUNT))
    network.attrs["wide"] = wide
    return network


def rank_candidates(
    network: Model, text: Text, anaphors: Anaphors, candidates: Candidates
) -> tuple[LikelyCandidates, Cases]:
    """The likely candidates of each anaphor, and its likely cases."""
    maker, options, cases = PairMaker(text, candidates, network.attrs["wide"]), LikelyCandidates(), Cases()
    for batch in anaphors.batches():
        choices = maker.choices(batch)
        wanted, pairs = choices.pairs.renumbered()
        logits = network.predict(Batch([Passage(text, wanted)], {ANTECEDENT: pairs}))
        options |= likely_options(choices.pairs.anaphor, choices.candidate, pairs.softmax(logits[ANTECEDENT]))
        syntax = logits[SYNTAX][wanted.searchsorted(batch.words)]
        possessive = possessive_chances(syntax)[:, None]
        rows = np.concatenate([case_chances(syntax) * (1 - possessive), possessive], axis=1).tolist()
        for word, row in zip(batch.words.tolist(), rows, strict=True):
            cases[word] = dict(zip((*CASE_NAMES, POSSESSIVE), row, strict=True))
    return options, cases


def likeliest_case(text: Text, pronoun: int, cases: Cases) -> str | None:
    """That of a third-person pronoun, or POSSESSIVE; `None` for any other."""
    possible = possible_cases(text.key(pronoun))
    return governed_case(text, pronoun) or max(possible, key=cases[pronoun].__getitem__, default=None)

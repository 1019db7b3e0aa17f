"""The `pronoun_anaphora` component, with its default method."""

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..anaphora.candidates import Anaphors, Candidates
from ..anaphora.decoding import Options, likely_options
from ..anaphora.features import PairMaker, reach
from ..models.encoder import SYNTAX, SYNTAX_COLUMNS
from ..models.inference import read
from ..models.layers import dense, softmax
from ..models.ranker import rank
from ..names.record import CASE_NAMES
from ..russian.pronouns import POSSESSIVE
from .linking import Cases, PronounLinker
from .network import NetworkPipe
from .words import Words

THRESHOLD = 0.4


class PronounAnaphora(PronounLinker, NetworkPipe):
    """Links pronouns to the nouns and names that they stand for, by ranking candidates with a network."""

    factory = "pronoun_anaphora"

    def __init__(
        self, vocab: Vocab, model: Model, name: str, *, threshold: float | None, cluster_prefix: str | None
    ) -> None:
        super().__init__(vocab, model, name)
        self.configure(threshold, cluster_prefix)

    @property
    def tuned_threshold(self) -> float:
        return THRESHOLD

    def predict(self, doc: Doc, words: Words, anaphors: Anaphors, candidates: Candidates) -> tuple[Options, Cases]:
        network = self.network
        # What comes well after the last pronoun's last candidate cannot matter.
        states = read(network, words.inputs(network.attrs["vectors"]), np.arange(reach(words, anaphors)))
        maker, options = PairMaker(words, candidates), Options()
        for choices in map(maker.choices, anaphors.batches()):
            chances = rank(network, states, choices.pairs)[0]
            options |= likely_options(choices.pairs.anaphor, choices.candidate, chances)
        logits = dense(network, "syntax", states[anaphors.words])[0]
        possessive = softmax(logits[:, SYNTAX_COLUMNS["pos"]])[:, [SYNTAX["pos"].index("DET")]]
        table = np.hstack([softmax(logits[:, SYNTAX_COLUMNS["Case"]][:, 1:]) * (1 - possessive), possessive])
        cases = [dict(zip((*CASE_NAMES, POSSESSIVE), row, strict=True)) for row in table.tolist()]
        return options, dict(zip(anaphors.words.tolist(), cases, strict=True))

    def has_gold(self, example: Example) -> bool:
        return bool(example.reference.user_data.get("gold_chains"))

    def learn(self, examples: list[Example]) -> float:
        from ..training.anaphora_loss import learn_antecedents

        return learn_antecedents(self.network, examples)

"""The `pronoun_anaphora` component, with its default method."""

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..anaphora.candidates import Anaphors, Candidates
from ..anaphora.decoding import Options, likely_options
from ..anaphora.features import PairMaker
from ..document.words import Words
from ..models.encoder import SYNTAX, SYNTAX_COLUMNS
from ..models.inference import read
from ..models.layers import dense, softmax
from ..models.ranker import rank
from ..names.record import CASE_NAMES
from ..russian.pronouns import POSSESSIVE
from .linking import Cases, PronounLinker
from .network import NetworkPipe
from .stepwise import Steps

THRESHOLD = 0.4
CONTEXT = 12
"""How many words on either side of a pronoun or candidate are read."""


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

    def predict(
        self, doc: Doc, words: Words, anaphors: Anaphors, candidates: Candidates
    ) -> Steps[tuple[Options, Cases]]:
        network, maker = self.network, PairMaker(words, candidates)
        inputs, options, cases = words.inputs(network.attrs["vectors"]), Options(), Cases()
        for batch in anaphors.batches():
            choices = maker.choices(batch)
            wanted, pairs = choices.pairs.renumbered()
            yield
            states = read(network, inputs, wanted, CONTEXT)
            yield
            options |= likely_options(choices.pairs.anaphor, choices.candidate, rank(network, states, pairs)[0])
            cases |= zip(batch.words.tolist(), self._cases(states[wanted.searchsorted(batch.words)]), strict=True)
        yield
        return options, cases

    def _cases(self, states: np.ndarray) -> list[dict[str, float]]:
        logits = dense(self.network, "syntax", states)[0]
        possessive = softmax(logits[:, SYNTAX_COLUMNS["pos"]])[:, SYNTAX["pos"].index("DET"), None]
        table = np.concatenate([softmax(logits[:, SYNTAX_COLUMNS["Case"]][:, 1:]) * (1 - possessive), possessive], 1)
        return [dict(zip((*CASE_NAMES, POSSESSIVE), row, strict=True)) for row in table.tolist()]

    def has_gold(self, example: Example) -> bool:
        return bool(example.reference.user_data.get("gold_chains"))

    def learn(self, examples: list[Example]) -> float:
        from ..training.anaphora_loss import learn_antecedents

        return learn_antecedents(self.network, examples)

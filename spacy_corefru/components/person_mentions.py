"""The `person_mentions` component."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import filter_spans
from spacy.vocab import Vocab
from thinc.api import Model

from ..document.clusters import replace_names
from ..document.names import as_stored
from ..document.words import Words
from ..models.inputs import Inputs
from ..models.tagger import BEGIN, INSIDE, OUTSIDE, decode, harmonise, tag
from ..models.weights import Arrays
from ..names.boundaries import mend, trim
from ..names.division import cut_at, false_joints
from ..names.normalise import normalise
from ..names.record import Mention
from ..names.recovery import missed_names, without_stray_words
from ..names.suspects import suspects
from ..russian.lexicon import Lexicon
from .network import NetworkPipe
from .stepwise import Steps

METHODS = ("tagger", "ents", "rules")
PERSON_LABELS = ("PER", "PERSON")


class PersonMentions(NetworkPipe):
    """Finds person names, parses each into its parts and puts it into the nominative."""

    factory = "person_mentions"

    def __init__(self, vocab: Vocab, model: Model, name: str, *, method: str, lexicon: Lexicon) -> None:
        super().__init__(vocab, model, name)
        if method not in METHODS:
            raise ValueError(f"person_mentions has no method {method!r}. Choose one of: {', '.join(METHODS)}.")
        self.method, self.lexicon = method, lexicon

    def steps(self, doc: Doc, words: Words) -> Steps[None]:
        if self.method == "ents":
            if len(doc) and not doc.has_annotation("ENT_IOB"):
                raise ValueError(
                    'person_mentions with method="ents" needs doc.ents. Put an entity recogniser before it, '
                    'or use the default method="tagger".'
                )
            mentions = self.parse(words, (ent for ent in doc.ents if ent.label_ in PERSON_LABELS))
        elif not len(words):
            mentions = []
        elif self.method == "rules":
            from .rule_finder import find_by_rules

            mentions = normalise(words, mend(words, find_by_rules(words, self.lexicon), self.lexicon), self.lexicon)
        else:
            mentions = yield from self._find_by_tagger(words)
        replace_names(doc, [as_stored(words, mention) for mention in mentions])

    def _find_by_tagger(self, words: Words) -> Steps[list[Mention]]:
        inputs, rows = self._inputs(words), suspects(words)
        yield
        tagging = tag(self.network, inputs, rows)
        yield
        tags, cases = harmonise(tagging.tags, words.stems, words.has("title")), tagging.cases
        begins = tags[:, BEGIN] / (tags[:, BEGIN] + tags[:, INSIDE])
        chances = 1 - tags[:, OUTSIDE]
        ranges = without_stray_words(words, mend(words, decode(tags), self.lexicon, begins), chances)
        yield
        mentions = normalise(words, ranges, self.lexicon, cases)
        yield
        missed, joints = missed_names(words, mentions, self.lexicon, chances), false_joints(words, mentions)
        if missed:
            ranges = mend(words, ranges + missed, self.lexicon, begins)
        return normalise(words, cut_at(ranges, joints), self.lexicon, cases) if missed or joints else mentions

    def parse(self, words: Words, spans: Iterable[Span]) -> list[Mention]:
        """Parse names that something else found."""
        ranges = [trim(words, *words.of_span(span), self.lexicon) for span in filter_spans(spans)]
        rows = np.array(sorted({i for start, end in ranges for i in range(start, end)}), dtype=int)
        cases = tag(self.network, self._inputs(words), rows).cases if ranges and self.method != "rules" else None
        return normalise(words, ranges, self.lexicon, cases)

    def _inputs(self, words: Words) -> Inputs:
        return words.inputs(self.network.attrs["vectors"])

    def to_arrays(self) -> Arrays:
        return {} if self.method == "rules" else super().to_arrays()

    def from_arrays(self, arrays: Arrays, origin: str) -> None:
        if self.method != "rules":
            super().from_arrays(arrays, origin)

    def has_gold(self, example: Example) -> bool:
        return bool(example.reference.spans.get("gold_names"))

    def learn(self, examples: list[Example]) -> float:
        from ..training.name_examples import learn_names

        return learn_names(self.network, examples)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, float]:
        from ..training.scorers import score_names

        return score_names(examples)

"""The `noun_coref` component."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..document.clusters import DEFAULT_PREFIX, clusters_renewed, stored_prefix
from ..document.gold import has_gold_phrases
from ..document.links import LINKS, StoredLink, read_links
from ..document.nouns import StoredPhrase, write_chains
from ..document.persons import read_named
from ..document.readings import require_links
from ..evaluation.counts import Scores
from ..evaluation.scorers import score_chains
from ..learning.answers import nouns_lesson
from ..learning.lessons import Lesson, join_lessons
from ..nouns.chains import Phrase
from ..nouns.pro_forms import unnamed_speakers
from ..nouns.ranking import find_chains
from ..text.text import Text
from .trainable import NetworkComponent


class NounCoref(NetworkComponent):
    """Adds descriptions, organisations, places and other noun phrases to the chains."""

    factory = "noun_coref"
    gold = 'clusters of noun phrases in doc.spans["coref_clusters_1"], "coref_clusters_2" and so on'

    def predict(self, docs: Sequence[Doc]) -> list[list[list[StoredPhrase]]]:
        """The chains of each Doc, which is left as it is."""
        for doc in docs:
            require_links(doc, self.factory)
        texts, links = self.texts_of(docs), list(map(read_links, docs))
        antecedents = [
            {text.word_at(start) for link in own for start, _ in link.heads}
            for text, own in zip(texts, links, strict=True)
        ]
        chains = find_chains(self.loaded_model, texts, list(map(read_named, docs, texts)), antecedents)
        return list(map(_with_speakers, texts, chains, links))

    def set_annotations(self, docs: Sequence[Doc], chains: Sequence[list[list[StoredPhrase]]]) -> None:
        """Write what `predict` gave."""
        for doc, own in zip(docs, chains, strict=True):
            with clusters_renewed(doc, stored_prefix(doc, LINKS) or DEFAULT_PREFIX):
                write_chains(doc, own)

    def has_gold(self, reference: Doc) -> bool:
        """Whether the Doc has clusters of noun phrases."""
        return has_gold_phrases(reference)

    def lesson(self, examples: Sequence[Example]) -> Lesson:
        """The right links of each head, and the edges of its phrase."""
        vectors, wide = self.loaded_model.attrs["vectors"], self.model.attrs["wide"]
        return join_lessons([nouns_lesson(example, vectors, wide) for example in examples])

    def score(self, examples: Iterable[Example], **kwargs: Any) -> Scores:
        """`lea_p`, `lea_r` and `lea_f`."""
        return score_chains(example for example in examples if self.has_gold(example.reference))


def _with_speakers(text: Text, chains: list[list[Phrase]], links: list[StoredLink]) -> list[list[StoredPhrase]]:
    speakers = unnamed_speakers(text, {text.word_at(link.pronoun[0]) for link in links})
    chains = chains + [[Phrase(word, word + 1, [word]) for word in chain] for chain in speakers]
    return [
        [StoredPhrase(text.extent(start, end), text.starts[heads].tolist()) for start, end, heads in chain]
        for chain in chains
    ]

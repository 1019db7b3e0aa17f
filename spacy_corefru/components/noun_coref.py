"""The `noun_coref` component."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..document.clusters import DEFAULT_PREFIX, clusters_renewed, stored_prefix
from ..document.gold import has_gold_phrases
from ..document.links import LINKS, read_links
from ..document.nouns import NounLayer, StoredPhrase, write_nouns
from ..document.persons import read_named
from ..document.readings import require_links
from ..evaluation.counts import Scores
from ..evaluation.scorers import score_chains
from ..learning.answers import nouns_lesson
from ..learning.lessons import Lesson, join_lessons
from ..nouns.ranking import MEMBER, Antecedents, Nouns, find_chains
from ..text.text import Text
from .trainable import NetworkComponent


class NounCoref(NetworkComponent):
    """Adds descriptions, organisations, places and other noun phrases to the chains."""

    factory = "noun_coref"
    gold = 'clusters of noun phrases in doc.spans["coref_clusters_1"], "coref_clusters_2" and so on'

    def predict(self, docs: Sequence[Doc]) -> list[NounLayer]:
        """The chains of each Doc, which is left as it is."""
        for doc in docs:
            require_links(doc, self.factory)
        texts = self.texts_of(docs)
        names, links = list(map(read_named, docs, texts)), list(map(_antecedents, docs, texts))
        return list(map(_as_stored, texts, find_chains(self.loaded_model, texts, names, links)))

    def set_annotations(self, docs: Sequence[Doc], layers: Sequence[NounLayer]) -> None:
        """Write what `predict` gave."""
        for doc, layer in zip(docs, layers, strict=True):
            with clusters_renewed(doc, stored_prefix(doc, LINKS) or DEFAULT_PREFIX):
                write_nouns(doc, layer)

    def has_gold(self, reference: Doc) -> bool:
        """Whether the Doc has clusters of noun phrases."""
        return has_gold_phrases(reference)

    def lesson(self, examples: Sequence[Example]) -> Lesson:
        """The right links of each head, and the edges of its phrase."""
        vectors, wide = self.loaded_model.attrs["vectors"], self.model.attrs["wide"]
        return join_lessons(
            [nouns_lesson(example, vectors, wide, MEMBER in self.model.ref_names) for example in examples]
        )

    def score(self, examples: Iterable[Example], **kwargs: Any) -> Scores:
        """`lea_p`, `lea_r` and `lea_f`."""
        return score_chains(example for example in examples if self.has_gold(example.reference))


def _antecedents(doc: Doc, text: Text) -> Antecedents:
    return {text.word_at(link.pronoun[0]): [text.word_at(start) for start, _ in link.heads] for link in read_links(doc)}


def _as_stored(text: Text, nouns: Nouns) -> NounLayer:
    chains = [
        [StoredPhrase(text.extent(start, end), tuple(map(text.starts.item, heads))) for start, end, heads in chain]
        for chain in nouns.chains
    ]
    return NounLayer(chains, [(text.of_word(group)[0], text.of_word(member)[0]) for group, member in nouns.members])

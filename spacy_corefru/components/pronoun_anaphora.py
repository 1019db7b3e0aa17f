"""The `pronoun_anaphora` component."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..anaphora.candidates import Anaphors, Candidates, find_anaphors, find_candidates
from ..anaphora.decoding import LikelyCandidates, best_links
from ..anaphora.ranking import Cases, likeliest_case, rank_candidates
from ..document.clusters import DEFAULT_PREFIX, clusters_renewed, remove_later_layers, stored_prefix
from ..document.gold import gold_chains, knows_persons_only
from ..document.links import StoredLink, has_links, read_links, write_links
from ..document.names import MENTIONS
from ..document.persons import has_persons, read_named
from ..evaluation.counts import Scores
from ..evaluation.scorers import score_links
from ..learning.answers import pronouns_lesson
from ..learning.lessons import Lesson, join_lessons
from ..text.text import Text
from .base import Component, require_probability
from .trainable import NetworkComponent

THRESHOLD, ACCURATE_THRESHOLD = 0.4, 0.3


class PronounLinker(Component):
    """What its methods share. Each supplies `rank`."""

    factory = "pronoun_anaphora"
    gold = 'clusters in doc.spans["coref_clusters_1"], "coref_clusters_2" and so on'
    rank: Callable[[Doc, Text, Anaphors, Candidates], tuple[LikelyCandidates, Cases]]

    @property
    def tuned_threshold(self) -> float:
        """The lowest score that makes a link, unless the user sets one."""
        return THRESHOLD

    def __init__(self, *arguments: Any, threshold: float | None, cluster_prefix: str | None) -> None:
        super().__init__(*arguments)
        require_probability(threshold)
        self.threshold, self.cluster_prefix = threshold, cluster_prefix

    def predict(self, docs: Sequence[Doc]) -> list[list[StoredLink]]:
        """The links of each Doc, which is left as it is."""
        texts, threshold = self.texts_of(docs), self.tuned_threshold if self.threshold is None else self.threshold
        anaphors = list(map(find_anaphors, texts))
        candidates = list(map(_candidates, docs, texts, anaphors))
        links = map(self._links, docs, texts, anaphors, candidates)
        return [[link._replace(score=round(link.score, 4)) for link in own if link.score >= threshold] for own in links]

    def _links(self, doc: Doc, text: Text, anaphors: Anaphors, candidates: Candidates | None) -> list[StoredLink]:
        if not candidates or not candidates.heads:
            return []
        options, cases = self.rank(doc, text, anaphors, candidates)
        links, has_speech = [], bool(text.speech.speeches)
        for word, heads, score, rivals in best_links(anaphors, candidates, options):
            kept = tuple((text.of_word(head)[0], round(chance, 4)) for head, chance in rivals if has_speech)
            case = likeliest_case(text, word, cases)
            links.append(StoredLink(text.of_word(word), list(map(text.of_word, heads)), score, case, kept))
        return links

    def set_annotations(self, docs: Sequence[Doc], links: Sequence[list[StoredLink]]) -> None:
        """Write what `predict` gave."""
        for doc, own in zip(docs, links, strict=True):
            prefix = self.cluster_prefix or stored_prefix(doc, MENTIONS) or DEFAULT_PREFIX
            with clusters_renewed(doc, prefix):
                if own != read_links(doc):
                    remove_later_layers(doc)
                write_links(doc, own, prefix)

    def has_gold(self, reference: Doc) -> bool:
        """Whether the Doc has clusters. Those that `name_coref` alone wrote say nothing of pronouns."""
        names_only = has_persons(reference) and not has_links(reference)
        return not names_only and any(gold_chains(reference, self.cluster_prefix).mentions)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> Scores:
        """`pronouns_p`, `pronouns_r` and `pronouns_f`, for the third person."""
        return score_links((example for example in examples if self.has_gold(example.reference)), self.cluster_prefix)


def _candidates(doc: Doc, text: Text, anaphors: Anaphors) -> Candidates | None:
    return find_candidates(text, anaphors, read_named(doc, text)) if len(anaphors) else None


class PronounAnaphora(PronounLinker, NetworkComponent):
    """Links pronouns to the nouns and names that they stand for, by ranking candidates with a network."""

    @property
    def tuned_threshold(self) -> float:
        """The lowest score that makes a link, unless the user sets one."""
        return ACCURATE_THRESHOLD if self.is_accurate else THRESHOLD

    def rank(self, doc: Doc, text: Text, anaphors: Anaphors, candidates: Candidates) -> tuple[LikelyCandidates, Cases]:
        """The likely candidates and cases of each anaphor."""
        return rank_candidates(self.loaded_model, text, anaphors, candidates)

    def is_labelled(self, reference: Doc) -> bool:
        """Pronouns that are marked with their persons teach too."""
        return self.has_gold(reference) or knows_persons_only(reference)

    def lesson(self, examples: Sequence[Example]) -> Lesson:
        """The right candidates of each pronoun."""
        wide = self.model.attrs["wide"]
        return join_lessons([pronouns_lesson(example, self.cluster_prefix, wide) for example in examples])

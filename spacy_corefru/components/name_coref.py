"""The `name_coref` component."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import count
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..document.clusters import clusters_renewed, replace_names
from ..document.names import MENTIONS, as_stored, read_mentions
from ..document.nouns import remove_chains
from ..document.persons import StoredPerson, has_persons, read_persons, write_persons
from ..document.words import Words, require_russian
from ..models.weights import Arrays, bundled_arrays, damaged, require_shapes
from ..names.aliases import comparable_forms
from ..names.clustering import Weights, cluster, cluster_published
from ..names.gathering import gather
from ..names.known import KnownPeople
from ..names.pair_features import EXTENDED, PUBLISHED
from ..names.record import Mention
from .network import StoredWeights
from .person_mentions import PersonMentions
from .stepwise import Steps, Stepwise

# For each method: its features, its clustering, and the name of its bundled weights.
METHODS = {
    "default": (EXTENDED, cluster, "name_coref"),
    "published": (PUBLISHED, cluster_published, "name_coref_published"),
}


@cache
def default_finder() -> PersonMentions:
    finder = spacy.blank("ru").add_pipe("person_mentions")
    assert isinstance(finder, PersonMentions)
    return finder


def _mentions(doc: Doc, words: Words) -> list[Mention]:
    """The names from upstream. If there are none, or they are bare spans, this finds or parses them."""
    if MENTIONS not in doc.spans:
        default_finder()(doc)
    mentions = read_mentions(doc, words)
    if mentions is None:
        mentions = default_finder().parse(words, doc.spans[MENTIONS])
        replace_names(doc, [as_stored(words, mention) for mention in mentions])
    return mentions


class NameCoref(StoredWeights, Stepwise, Pipe):
    """Joins the name mentions of each person."""

    def __init__(
        self, vocab: Vocab, name: str, *, method: str, known_people: Sequence[Mapping[str, Any]], cluster_prefix: str
    ) -> None:
        require_russian(vocab, "name_coref")
        if method not in METHODS:
            raise ValueError(f"name_coref has no method {method!r}. Choose one of: {', '.join(METHODS)}.")
        self.name, self.method, self.cluster_prefix = name, method, cluster_prefix
        self.known = KnownPeople(known_people)
        self._weights: Weights = {}

    @property
    def weights(self) -> Weights:
        """The regression's weight for each pair feature, and its `intercept`."""
        if not self._weights:
            self.from_arrays(bundled_arrays(METHODS[self.method][2]), "the bundled name_coref")
        return self._weights

    def steps(self, doc: Doc, words: Words) -> Steps[None]:
        mentions = _mentions(doc, words)
        forms = comparable_forms(words, mentions)
        clusters = METHODS[self.method][1](mentions, forms, self.weights)
        yield
        known = self.known.identify([{forms[i] for i in members} for members in clusters])
        unused_ids = (free for free in map("P{}".format, count(1)) if free not in self.known.people)
        by_id: dict[str | int, list[int]] = {}
        for id, members in zip(known, clusters, strict=True):
            by_id.setdefault(next(unused_ids) if id is None else id, []).extend(members)
        persons = []
        for id, members in by_id.items():
            own = [mentions[i] for i in sorted(members)]
            extents = [words.extent(mention.start, mention.end) for mention in own]
            persons.append(StoredPerson(id, gather([mention.name for mention in own]), extents))
        with clusters_renewed(doc, self.cluster_prefix):
            if not has_persons(doc) or persons != read_persons(doc):
                remove_chains(doc)
            write_persons(doc, persons, self.cluster_prefix)

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        """Fit the pair weights on the examples' `gold_names`. If they have none, the weights stay."""
        references = [example.reference for example in get_examples() if example.reference.spans.get("gold_names")]
        if references:
            from ..training.name_pairs import fit_pair_weights

            finder = (
                next((pipe for _, pipe in nlp.components if isinstance(pipe, PersonMentions)), None) if nlp else None
            )
            self._weights = fit_pair_weights(references, finder or default_finder(), self.method)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        from ..training.scorers import score_persons

        return score_persons(examples)

    def to_arrays(self) -> Arrays:
        return {"features": np.array(list(self.weights)), "weights": np.array(list(self.weights.values()))}

    def from_arrays(self, arrays: Arrays, origin: str) -> None:
        features = ["intercept", *METHODS[self.method][0]]
        require_shapes(arrays, {"weights": (len(features),)}, origin)
        if "features" not in arrays or arrays["features"].tolist() != features:
            raise damaged(origin, f"the features are not those of method {self.method!r}")
        self._weights = dict(zip(features, arrays["weights"].tolist(), strict=True))

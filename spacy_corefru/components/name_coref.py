"""The `name_coref` component."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Linear, Model

from ..document.clusters import clusters_renewed, remove_later_layers
from ..document.gold import gold_persons
from ..document.names import MENTIONS, as_stored, read_mentions, write_names
from ..document.persons import StoredPerson, has_persons, read_persons, write_persons
from ..document.texts import text_of, texts_of, word_range, word_ranges
from ..evaluation.counts import Scores
from ..evaluation.scorers import score_persons
from ..learning.entities import GoldNames, fit_entities, with_variations
from ..learning.name_pairs import PairLesson, name_pairs
from ..models.feature_weights import FeatureWeights
from ..models.layers import OPS
from ..models.weights import Arrays, bundled_arrays, damaged, require_shapes
from ..names.boundaries import Range
from ..names.bundled import bundled_lattice, bundled_tagger
from ..names.finding import find_names, parse_names
from ..names.record import Form, Mention
from ..persons.aliases import comparable_forms
from ..persons.casting import find_cast
from ..persons.clustering import cluster, judge_by
from ..persons.entities import Pin
from ..persons.gathering import gather
from ..persons.known import KnownPeople
from ..persons.merging import Names
from ..persons.pair_features import EXTENDED
from ..russian.lexicon import Lexicon, default_lexicon
from ..text.text import Text
from .base import Examples
from .trainable import Trainable

ENTITIES = "entities"
"""The key of the entities' weights in the weight file."""


class Cast(NamedTuple):
    """The persons of a Doc."""

    persons: list[StoredPerson]
    new_names: list[Mention] | None
    """Their names, unless the Doc holds those already."""


class NameCoref(Trainable):
    """Joins the name mentions of each person, by a regression over pairs of names and one over whole entities."""

    factory = "name_coref"
    gold = 'names that are labelled by person in doc.spans["persons"]'
    features = EXTENDED
    name_pairs = staticmethod(name_pairs)
    has_entities = True

    def __init__(self, vocab: Vocab, name: str, weight_set: str, *, known: KnownPeople, cluster_prefix: str) -> None:
        super().__init__(vocab, Linear(1, len(self.features)), name, weight_set)
        self.model.ops = OPS
        self.known, self.cluster_prefix = known, cluster_prefix
        self.parse: Callable[[Text, Iterable[Range]], list[Mention]] = self._parse_by_bundled
        """What parses gold names in training."""
        self.entity_weights = FeatureWeights({})

    @property
    def weights(self) -> dict[str, float]:
        """The regression's `intercept`, and its weight for each pair feature."""
        bias, matrix = (np.asarray(self.loaded_model.get_param(name)) for name in ("b", "W"))
        values = [*bias.tolist(), *matrix[0].tolist()]
        return dict(zip(("intercept", *self.features), values, strict=True))

    def predict(self, docs: Sequence[Doc]) -> list[Cast]:
        """The persons of each Doc, which is left as it is. With no names, or bare spans, it finds or parses them."""
        casts = []
        for doc, text in zip(docs, texts_of(docs), strict=True):
            mentions, new_names = read_mentions(doc, text), None
            if mentions is None and MENTIONS in doc.spans:
                mentions = new_names = self._parse_by_bundled(text, word_ranges(text, doc.spans[MENTIONS]))
            elif mentions is None:
                mentions = new_names = find_names([text], *self._bundled_finder())[0]
            casts.append(Cast(self._persons(text, mentions), new_names))
        return casts

    def cluster(
        self, text: Text, mentions: Sequence[Mention], forms: Sequence[Form], pins: Mapping[Form, Pin]
    ) -> list[list[int]]:
        """The mentions of each person, by their indexes."""
        return cluster(Names(text, mentions, forms, self.weights, pins), judge_by(self.entity_weights))

    def _persons(self, text: Text, mentions: list[Mention]) -> list[StoredPerson]:
        unused_ids = (free for free in map("P{}".format, count(1)) if free not in self.known.rows)
        persons = []
        for own, row, is_declared in find_cast(text, mentions, self.cluster, self.known):
            identity = gather([mention.name for mention in own])
            extents = [text.extent(mention.start, mention.end) for mention in own]
            if row is None:
                persons.append(
                    StoredPerson(next(unused_ids), identity, extents, self.known.cells_if_unclear({Form.of(identity)}))
                )
            else:
                identity = row.corrected(identity) if row.is_declared and row.cells else identity
                persons.append(StoredPerson(row.id, identity, extents, self.known.own_cells(row), is_declared))
        return persons

    def set_annotations(self, docs: Sequence[Doc], casts: Sequence[Cast]) -> None:
        """Write what `predict` gave."""
        for doc, (persons, new_names) in zip(docs, casts, strict=True):
            with clusters_renewed(doc, self.cluster_prefix):
                if new_names is not None:
                    write_names(doc, as_stored(text_of(doc), new_names))
                if not has_persons(doc) or persons != read_persons(doc):
                    remove_later_layers(doc)
                write_persons(doc, persons, self.cluster_prefix)

    def has_gold(self, reference: Doc) -> bool:
        """Whether the Doc has a gold name with a person."""
        return bool(gold_persons(reference))

    def lesson(self, examples: Sequence[Example]) -> PairLesson:
        """For each pair of gold names that is scored, how often they are one person."""
        return self._pair_lesson(map(self._gold, examples))

    def _gold(self, example: Example) -> GoldNames:
        text, gold = text_of(example.reference), gold_persons(example.reference)
        labels = {word: label for span, label in gold for word in range(*word_range(text, span))}
        mentions = self.parse(text, word_ranges(text, (span for span, _ in gold)))
        return GoldNames(text, mentions, comparable_forms(text, mentions), [labels[own.start] for own in mentions])

    def _pair_lesson(self, texts: Iterable[GoldNames]) -> PairLesson:
        pairs = [pair for own in texts for pair in self.name_pairs(own.mentions, own.forms, own.labels)]
        return PairLesson.of(pairs, self.features)

    def initialize(self, get_examples: Examples, *, nlp: Language | None = None, fresh: bool = False) -> None:
        """Get ready to train on from the present weights. With `fresh`, fit new ones on all the examples at once."""
        finders = (
            [pipe for _, pipe in nlp.components if getattr(pipe, "factory", "") == "person_mentions"] if nlp else []
        )
        self.parse = next((getattr(finder, "parse") for finder in finders), self._parse_by_bundled)  # noqa: B009
        if self.finds_gold(get_examples, nlp) and fresh:
            gold = map(self._gold, get_examples())
            texts = list(with_variations(gold) if self.has_entities else gold)
            self._set_weights(self._pair_lesson(texts).fit())
            if self.has_entities:
                self.entity_weights = fit_entities(texts, self.weights)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> Scores:
        """`persons_p`, `persons_r` and `persons_f`."""
        return score_persons(examples)

    def to_arrays(self) -> Arrays:
        """The names of the features, and their weights."""
        pairs = {"features": np.array(list(self.weights)), "weights": np.array(list(self.weights.values()))}
        return pairs | (self.entity_weights.to_arrays(ENTITIES) if self.has_entities else {})

    def from_arrays(self, arrays: Arrays, origin: str) -> None:
        """Features that were added since the weights were saved get zeros, and so have no say.

        A file of format 1 has only the pairs' weights, and goes with the bundled ones for entities.
        """
        saved, features = arrays.get("features", np.zeros(1)).tolist(), ["intercept", *self.features]
        if saved != features[: len(saved)]:
            raise damaged(origin, "the features are not those of this method")
        require_shapes(arrays, {"weights": (len(saved),)}, origin)
        own = FeatureWeights.from_arrays(arrays, ENTITIES, origin)
        own = own or FeatureWeights.from_arrays(bundled_arrays(*self.bundled), ENTITIES, f"the bundled {self.factory}")
        self.entity_weights = own or FeatureWeights({})
        self._set_weights(np.pad(arrays["weights"], (0, len(features) - len(saved))))

    def _set_weights(self, values: np.ndarray) -> None:
        self.model.set_param("b", OPS.asarray1f(values[:1].tolist()))
        self.model.set_param("W", OPS.asarray2f([values[1:].tolist()]))
        self.has_weights = True

    def _bundled_finder(self) -> tuple[Model, FeatureWeights, Lexicon]:
        return bundled_tagger(self.weight_set), bundled_lattice(self.weight_set), default_lexicon()

    def _parse_by_bundled(self, text: Text, ranges: Iterable[Range]) -> list[Mention]:
        return parse_names(text, ranges, *self._bundled_finder())

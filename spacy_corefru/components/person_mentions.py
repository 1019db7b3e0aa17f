"""The `person_mentions` component."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..document.clusters import replace_names
from ..document.gold import PERSON_LABELS, gold_names
from ..document.texts import text_of, word_ranges
from ..evaluation.counts import Scores
from ..evaluation.scorers import score_names
from ..learning.answers import names_lesson
from ..learning.lessons import Lesson, join_lessons
from ..models.feature_weights import FeatureWeights
from ..models.weights import Arrays
from ..names.boundaries import Range
from ..names.bundled import LATTICE, bundled_lattice
from ..names.finding import find_names, parse_names
from ..names.record import Mention
from ..russian.lexicon import Lexicon
from ..text.text import Text
from .trainable import NetworkComponent


class PersonMentions(NetworkComponent):
    """Finds person names, parses each into its parts and puts it into the nominative."""

    factory = "person_mentions"
    gold = 'spans in doc.spans["person_mentions"], or PER entities in doc.ents'

    def __init__(
        self, vocab: Vocab, model: Model, name: str, weight_set: str, *, lexicon: Lexicon, from_entities: bool
    ) -> None:
        super().__init__(vocab, model, name, weight_set)
        self.lexicon, self.from_entities = lexicon, from_entities
        self.lattice: FeatureWeights | None = None
        """Its own weights for the lattice, if it does not use the bundled ones."""

    @property
    def _lattice_in_use(self) -> FeatureWeights:
        return self.lattice or bundled_lattice(self.weight_set)

    def to_arrays(self) -> Arrays:
        """The tagger's weights, and the lattice's."""
        return super().to_arrays() | self._lattice_in_use.to_arrays(LATTICE)

    def from_arrays(self, arrays: Arrays, origin: str) -> None:
        """A file with no weights for the lattice, as one of format 1, goes with the bundled ones."""
        lattice = FeatureWeights.from_arrays(arrays, LATTICE, origin)
        super().from_arrays(arrays, origin)
        self.lattice = lattice

    def predict(self, docs: Sequence[Doc]) -> list[list[Mention]]:
        """The names of each Doc, which is left as it is."""
        texts = self.texts_of(docs)
        if not self.from_entities:
            return find_names(texts, self.loaded_model, self._lattice_in_use, self.lexicon)
        if not all(doc.has_annotation("ENT_IOB") for doc in docs if len(doc)):
            raise ValueError(
                'person_mentions with method="ents" needs doc.ents. Put an entity recogniser before it, '
                'or use the default method="tagger".'
            )
        entities = ([ent for ent in doc.ents if ent.label_ in PERSON_LABELS] for doc in docs)
        return [self.parse(text, word_ranges(text, spans)) for text, spans in zip(texts, entities, strict=True)]

    def parse(self, text: Text, ranges: Iterable[Range]) -> list[Mention]:
        """Parse names that something else found."""
        return parse_names(text, ranges, self.loaded_model, self._lattice_in_use, self.lexicon)

    def set_annotations(self, docs: Sequence[Doc], names: Sequence[Sequence[Mention]]) -> None:
        """Write what `predict` gave."""
        for doc, mentions in zip(docs, names, strict=True):
            replace_names(doc, mentions)

    def has_gold(self, reference: Doc) -> bool:
        """Whether the Doc has a gold name."""
        return bool(gold_names(reference))

    def is_labelled(self, reference: Doc) -> bool:
        """A labelled Doc with no names teaches what is none."""
        return gold_names(reference) is not None and len(text_of(reference)) > 0

    def lesson(self, examples: Sequence[Example]) -> Lesson:
        """The tag of each word."""
        return join_lessons(list(map(names_lesson, examples)))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> Scores:
        """`names_p`, `names_r` and `names_f`."""
        return score_names(examples)

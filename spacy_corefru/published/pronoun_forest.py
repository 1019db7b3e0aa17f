"""`pronoun_anaphora` with `method="forest"`: the published pair classifier."""

from collections.abc import Iterator, Sequence

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Token

from ..anaphora.candidates import Anaphors, Candidates
from ..anaphora.decoding import LikelyCandidates, pair_options
from ..anaphora.ranking import Cases
from ..components.base import Examples
from ..components.pronoun_anaphora import PronounLinker
from ..document.links import StoredLink
from ..document.texts import text_of, token_indexes
from ..models.weights import Arrays, damaged
from ..russian.morphology import CASE_NAMES
from ..russian.pronouns import POSSESSIVE
from ..text.text import Text
from .parse_features import ParseFeatures, forest_pairs, read_parse
from .trees import Forest, ForestModel


def tagged_case(pronoun: Token) -> str:
    """The case that an upstream tagger gave a pronoun."""
    return POSSESSIVE if pronoun.pos_ == "DET" else "".join(pronoun.morph.get("Case", [])).lower()


class PronounForest(PronounLinker, Pipe):
    """Classifies each pair of a personal pronoun and a noun before it. It has no bundled weights."""

    trained: ForestModel | None = None

    @property
    def fitted(self) -> ForestModel:
        """The trained forest, or a `ValueError` that says how to get one."""
        if self.trained is None:
            raise ValueError(
                "The forest is not trained, and it is too large to bundle. Run `spacy project run train-forest` "
                'and load work/forest/pipeline, or use the default method="ranker".'
            )
        return self.trained

    @property
    def tuned_threshold(self) -> float:
        """That which was tuned in training."""
        return float(self.fitted.thresholds[1])

    def predict(self, docs: Sequence[Doc]) -> list[list[StoredLink]]:
        """The links of each Doc, which is left as it is."""
        for doc in docs if self.trained is None else ():
            read_parse(doc, text_of(doc))  # A missing parser is the first thing to mend.
        return super().predict(docs)

    def pair_chances(
        self, doc: Doc, words: Text, anaphors: Anaphors, candidates: Candidates
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """A batch at a time: each pair's pronoun, its candidate, and the probability that they are linked."""
        model, parse = self.fitted, read_parse(doc, words)
        features = ParseFeatures(words, parse, candidates, model.vocabulary.tolist(), model.idf)
        for batch in anaphors.batches():
            owners, rows = forest_pairs(words, parse, batch, candidates)
            if len(rows):
                table = features.table(batch, owners, rows)[:, model.selected]
                yield batch.words[owners], rows, model.forest.predict(table)

    def rank(self, doc: Doc, words: Text, anaphors: Anaphors, candidates: Candidates) -> tuple[LikelyCandidates, Cases]:
        """The likely candidates of each anaphor, and the case that the upstream tagger gave it."""
        batches = self.pair_chances(doc, words, anaphors, candidates)
        options = {word: own for batch in batches for word, own in pair_options(*batch).items()}
        tokens = token_indexes(doc, words)
        tagged = {word: tagged_case(doc[tokens[word]]) for word in options}
        return options, {word: {case: case == tagged[word] for case in (*CASE_NAMES, POSSESSIVE)} for word in options}

    def initialize(self, get_examples: Examples, *, nlp: Language | None = None, cascade: bool = True) -> None:
        """Fit on the examples that have gold. Their references must be parsed."""
        if self.finds_gold(get_examples, nlp):
            from .forest_fitting import PairTable, fit_forest  # It imports scikit-learn, which takes a second.

            examples = [example for example in get_examples() if self.has_gold(example.reference)]
            self.trained = fit_forest(PairTable.of(examples), cascade)

    def to_arrays(self) -> Arrays:
        """There are none until it is trained."""
        if self.trained is None:
            return {}
        arrays = dict(vars(self.trained))
        return vars(arrays.pop("forest")) | arrays

    def from_arrays(self, arrays: Arrays, origin: str) -> None:
        """Take this forest, or raise a `WeightsError` that names `origin`."""
        names = ("vocabulary", "idf", "selected", "thresholds")
        if not arrays:
            self.trained = None
        elif any(name not in arrays for name in names):
            raise damaged(origin, "they are not a forest's")
        else:
            forest = Forest.from_arrays(arrays, len(arrays["selected"]), origin)
            self.trained = ForestModel(**{name: arrays[name] for name in names}, forest=forest)

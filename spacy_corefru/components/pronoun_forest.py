"""`pronoun_anaphora` with `method="forest"`: the published pair classifier."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Token
from spacy.training import Example
from spacy.vocab import Vocab

from ..anaphora.candidates import Anaphors, Candidates
from ..anaphora.decoding import Options, pair_options
from ..anaphora.parse_features import Parse, ParseFeatures, forest_pairs
from ..document.words import Words, require_russian
from ..models.forest import Forest
from ..models.weights import Arrays, damaged
from ..names.record import CASE_NAMES
from ..russian.pronouns import POSSESSIVE, PRONOUNS
from .linking import Cases, PronounLinker
from .network import StoredWeights
from .stepwise import Steps

_GET_A_MODEL = 'Run `python -m spacy download ru_core_news_lg`, and add the component to spacy.load("ru_core_news_lg").'


@dataclass(frozen=True)
class ForestModel:
    vocabulary: np.ndarray
    idf: np.ndarray
    selected: np.ndarray
    """The columns of the full feature table that the trees read."""
    thresholds: np.ndarray
    """Tuned for F1: that of a pair, and that of a link."""
    forest: Forest


def read_parse(doc: Doc, words: Words) -> Parse:
    if len(doc) and not all(map(doc.has_annotation, ("DEP", "POS"))):
        raise ValueError(f"The forest needs a tagger and a dependency parser before it. {_GET_A_MODEL}")
    if not doc.vocab.vectors_length:
        raise ValueError(f"The forest needs word vectors, and this pipeline has none. {_GET_A_MODEL}")
    places = words.tokens(doc)
    tokens = [doc[i] for i in places.tolist()]
    tags = [
        [f"pos={token.pos_}", f"dep={token.dep_}", f"ent={token.ent_type_}", *token.morph]
        + [f"form={word.key}"] * (word.key in PRONOUNS)
        for token, word in zip(tokens, words.words, strict=True)
    ]
    heads = np.searchsorted(places, [token.head.i for token in tokens]).clip(0, len(tokens) - 1)
    vectors = np.array([doc.vocab.get_vector(token.lower) for token in tokens], dtype="float32")
    return Parse(tags, heads, vectors)


def tagged_case(pronoun: Token) -> str:
    """The case that an upstream tagger gave a pronoun."""
    return POSSESSIVE if pronoun.pos_ == "DET" else "".join(pronoun.morph.get("Case", [])).lower()


class PronounForest(PronounLinker, StoredWeights, Pipe):
    """Classifies each pair of a personal pronoun and a noun before it. It has no bundled weights."""

    def __init__(self, vocab: Vocab, name: str, *, threshold: float | None, cluster_prefix: str | None) -> None:
        require_russian(vocab, "pronoun_anaphora")
        self.name = name
        self.configure(threshold, cluster_prefix)
        self.trained: ForestModel | None = None

    @property
    def fitted(self) -> ForestModel:
        if self.trained is None:
            raise ValueError(
                "The forest is not trained, and it is too large to bundle. Run `spacy project run train-forest` "
                'and load work/forest/pipeline, or use the default method="ranker".'
            )
        return self.trained

    @property
    def tuned_threshold(self) -> float:
        return float(self.fitted.thresholds[1])

    def steps(self, doc: Doc, words: Words) -> Steps[None]:
        if self.trained is None:
            read_parse(doc, words)  # A missing parser is the first thing to mend.
        return super().steps(doc, words)

    def pair_chances(
        self, doc: Doc, words: Words, anaphors: Anaphors, candidates: Candidates
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """A batch at a time: each pair's pronoun, its candidate, and the probability that they are linked."""
        model, parse = self.fitted, read_parse(doc, words)
        features = ParseFeatures(words, parse, candidates, model.vocabulary.tolist(), model.idf)
        for batch in anaphors.batches():
            owners, rows = forest_pairs(words, parse, batch, candidates)
            if len(rows):
                table = features.table(batch, owners, rows)[:, model.selected]
                yield batch.words[owners], rows, model.forest.predict(table)

    def predict(
        self, doc: Doc, words: Words, anaphors: Anaphors, candidates: Candidates
    ) -> Steps[tuple[Options, Cases]]:
        batches = self.pair_chances(doc, words, anaphors, candidates)
        options = {word: own for batch in batches for word, own in pair_options(*batch).items()}
        yield
        tokens = words.tokens(doc)
        tagged = {word: tagged_case(doc[tokens[word]]) for word in options}
        return options, {word: {case: case == tagged[word] for case in (*CASE_NAMES, POSSESSIVE)} for word in options}

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None, cascade: bool = True
    ) -> None:
        """Fit on parsed references that have `gold_chains`. With no such examples, nothing changes."""
        references = [example.reference for example in get_examples() if example.reference.user_data.get("gold_chains")]
        if references:
            from ..training.forest import PairTable, fit_forest

            self.trained = fit_forest(PairTable.of(references), cascade)

    def to_arrays(self) -> Arrays:
        if self.trained is None:
            return {}
        arrays = dict(vars(self.trained))
        return vars(arrays.pop("forest")) | arrays

    def from_arrays(self, arrays: Arrays, origin: str) -> None:
        names = ("vocabulary", "idf", "selected", "thresholds")
        if not arrays:
            self.trained = None
        elif any(name not in arrays for name in names):
            raise damaged(origin, "they are not a forest's")
        else:
            forest = Forest.from_arrays(arrays, len(arrays["selected"]), origin)
            self.trained = ForestModel(**{name: arrays[name] for name in names}, forest=forest)

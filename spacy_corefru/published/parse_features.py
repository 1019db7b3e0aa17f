"""The five feature groups of the published forest, from a dependency parse and word vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from ..anaphora.candidates import NOT_A_PRONOUN, Anaphors, Candidates
from ..document.texts import token_indexes
from ..russian.pronouns import PLURAL, PRONOUNS, Kind
from ..text.text import Text

_GET_A_MODEL = 'Run `python -m spacy download ru_core_news_lg`, and add the component to spacy.load("ru_core_news_lg").'
SENTENCES_BACK = 3
MOST_CANDIDATES = 80
"""Three sentences seldom hold more; a text with no sentence ends would."""
_CATEGORIES = ("Number", "Gender", "Case", "Animacy", "Person")


@dataclass
class Parse:
    """What an upstream pipeline says of each word."""

    tags: list[list[str]]
    """Such as `pos=NOUN`, `dep=nsubj`, `Case=Nom`, `ent=PER` and, for a pronoun, `form=его`."""
    heads: np.ndarray
    vectors: np.ndarray

    def flag(self, *wanted: str) -> np.ndarray:
        """Whether each word has any of these tags."""
        return np.array([any(tag in own for tag in wanted) for own in self.tags], dtype=bool)

    def category(self, name: str) -> np.ndarray:
        """Each word's tag of this category, or the empty string."""
        return np.array([next((tag for tag in own if tag.startswith(f"{name}=")), "") for own in self.tags])


def read_parse(doc: Doc, words: Text) -> Parse:
    """Raises a `ValueError` if the Doc has no parse or its pipeline no vectors."""
    if len(doc) and not all(map(doc.has_annotation, ("DEP", "POS"))):
        raise ValueError(f"The forest needs a tagger and a dependency parser before it. {_GET_A_MODEL}")
    if not doc.vocab.vectors_length:
        raise ValueError(f"The forest needs word vectors, and this pipeline has none. {_GET_A_MODEL}")
    places = token_indexes(doc, words)
    tokens = [doc[i] for i in places.tolist()]
    tags = [
        [f"pos={token.pos_}", f"dep={token.dep_}", f"ent={token.ent_type_}", *token.morph]
        + [f"form={word.key}"] * (word.key in PRONOUNS)
        for token, word in zip(tokens, words.words, strict=True)
    ]
    heads = np.searchsorted(places, [token.head.i for token in tokens]).clip(0, len(tokens) - 1)
    vectors = np.array([doc.vocab.get_vector(token.lower) for token in tokens], dtype="float32")
    return Parse(tags, heads, vectors)


def forest_pairs(text: Text, parse: Parse, anaphors: Anaphors, candidates: Candidates) -> tuple[np.ndarray, np.ndarray]:
    """For each pair of a personal pronoun and a noun before it: the anaphor's row and the candidate's."""
    nominal = parse.flag("pos=NOUN", "pos=PROPN")[candidates.last] | (candidates.name >= 0)
    usable = (nominal & (candidates.kind == NOT_A_PRONOUN) & ~candidates.scattered) | (candidates.kind == Kind.PERSONAL)
    rows = np.searchsorted(candidates.last, anaphors.words)[:, None] + np.arange(-MOST_CANDIDATES, 0)
    ok = (rows >= 0) & (anaphors.kind == Kind.PERSONAL)[:, None]
    rows = rows.clip(0)
    ok &= usable[rows] & (
        text.sentence[anaphors.words][:, None] - text.sentence[candidates.last[rows]] < SENTENCES_BACK
    )
    ok &= (candidates.members[rows] == 1) | (anaphors.agrees & PLURAL > 0)[:, None]
    return np.nonzero(ok)[0], rows[ok]


class ParseFeatures:
    """Holds the per-word tables of one text. `vocabulary` lists the tags, and `idf` their weights."""

    def __init__(
        self, text: Text, parse: Parse, candidates: Candidates, vocabulary: Sequence[str], idf: np.ndarray
    ) -> None:
        self.text, self.parse, self.candidates = text, parse, candidates
        columns = {tag: i for i, tag in enumerate(vocabulary)}
        self.one_hot = np.zeros((len(text), len(vocabulary)), dtype="float32")
        for i, own in enumerate(parse.tags):
            self.one_hot[i, [columns[tag] for tag in own if tag in columns]] = 1
        self.tf_idf = np.concatenate([_unit(part * idf) for part in self._around(self.one_hot)], axis=1)
        vectors = _unit(parse.vectors)
        around = self._around(vectors)
        self.contexts = np.stack([vectors, *map(_unit, around), _unit(sum(around, 0 * vectors))], axis=1)
        self.categories = [parse.category(name) for name in (*_CATEGORIES, "dep")]
        self.person = parse.flag("ent=PER")
        kinds = (
            ("pos=NOUN", "pos=PROPN"),
            ("pos=VERB",),
            ("pos=PRON", "pos=DET"),
            ("pos=PUNCT",),
            ("dep=nsubj",),
            ("ent=PER",),
        )
        self.running = [
            np.arange(len(text)),
            text.sentence,
            np.cumsum(text.new_line),
            *(np.cumsum(parse.flag(*tags)) for tags in kinds),
        ]

    def _around(self, rows: np.ndarray) -> list[np.ndarray]:
        """For each word, the sums of these rows over its children, its parent and its siblings."""
        heads = self.parse.heads
        attached = (heads != np.arange(len(heads)))[:, None]
        children = np.zeros_like(rows)
        np.add.at(children, heads, rows * attached)
        return [children, rows[heads] * attached, (children[heads] - rows) * attached]

    def table(self, anaphors: Anaphors, owners: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """A row of features for each pair that `forest_pairs` gave."""
        pronoun, noun = anaphors.words[owners], self.candidates.last[rows]
        agreeing = self.candidates.classes[rows] & anaphors.agrees[owners] > 0
        vector_distances = np.einsum("iak,ibk->iab", self.contexts[pronoun], self.contexts[noun]).reshape(len(rows), -1)
        to_own_context = [
            np.einsum("ik,ik->i", self.contexts[word, 0], self.contexts[word, -1]) for word in (pronoun, noun)
        ]
        columns = [
            *self._rules(pronoun, rows, agreeing),
            *self._distances(pronoun, owners, rows, agreeing),
            *to_own_context,
        ]
        blocks = [
            np.array(columns).T,
            1 - vector_distances,
            self.one_hot[pronoun],
            self.one_hot[noun],
            self.tf_idf[pronoun],
            self.tf_idf[noun],
        ]
        return np.concatenate(blocks, axis=1, dtype="float32")

    def _rules(self, pronoun: np.ndarray, rows: np.ndarray, agreeing: np.ndarray) -> list[np.ndarray]:
        candidates, noun = self.candidates, self.candidates.last[rows]
        return [
            self.person[noun] | (candidates.name[rows] >= 0),
            agreeing,
            candidates.members[rows] > 1,
            self.parse.heads[pronoun] == self.parse.heads[noun],
            self.text.quotation[pronoun] == self.text.quotation[noun],
            *((values[pronoun] == values[noun]) & (values[noun] != "") for values in self.categories),
        ]

    def _distances(
        self, pronoun: np.ndarray, owners: np.ndarray, rows: np.ndarray, agreeing: np.ndarray
    ) -> list[np.ndarray]:
        """In words, sentences, lines, nouns, verbs and so on; then in candidates that agree."""
        noun = self.candidates.last[rows]
        last_row = np.searchsorted(owners, owners, side="right") - 1
        subject, animate = (self.categories[-1][noun] == "dep=nsubj", self.categories[3][noun] == "Animacy=Anim")
        ranks = [np.cumsum(flag) for flag in (agreeing, agreeing & subject, agreeing & animate)]
        entities = np.unique(owners * len(self.candidates.heads) + self.candidates.entity[rows], return_inverse=True)[1]
        return [
            *(count[pronoun] - count[noun] for count in self.running),
            *(rank[last_row] - rank for rank in ranks),
            noun - self.candidates.first[rows],
            np.bincount(entities)[entities],
        ]


def _unit(rows: np.ndarray) -> np.ndarray:
    return (rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-4)).astype("float32")

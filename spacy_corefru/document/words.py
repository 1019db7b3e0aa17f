"""The bridge between a `Doc`'s tokens and the words of a `Text`."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np
from spacy.attrs import IDX
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..limits import MOST_CHARACTERS, too_long
from ..models.inputs import Inputs, word_inputs
from ..models.vectors import Vectors
from ..text.text import Text


def require_russian(vocab: Vocab, component: str) -> None:
    if vocab.lang != "ru":
        raise ValueError(
            f"{component} reads Russian only, and this pipeline's language is {vocab.lang!r}. "
            'Add it to spacy.blank("ru") or to a ru_core_news pipeline.'
        )


class Words(Text):
    """A `Doc` as a `Text`."""

    _kept: "WeakKeyDictionary[Doc, Words | None]" = WeakKeyDictionary()

    def __init__(self, doc: Doc) -> None:
        if len(doc) and doc[-1].idx + len(doc[-1]) > MOST_CHARACTERS:
            raise ValueError(too_long())
        super().__init__(doc.text, doc.has_unknown_spaces)
        self._inputs: tuple[Vectors, Inputs] | None = None

    @staticmethod
    def of(doc: Doc) -> "Words":
        """The components of a pipeline take a Doc in turn, so the words of the latest Doc or group are kept."""
        if doc not in Words._kept:
            Words.keep_only([doc])
        words = Words._kept.get(doc)
        if words is None:
            words = Words._kept[doc] = Words(doc)
        return words

    @staticmethod
    def keep_only(docs: Iterable[Doc]) -> None:
        Words._kept = WeakKeyDictionary({doc: Words._kept.get(doc) for doc in docs})

    def tokens(self, doc: Doc) -> np.ndarray:
        """For each word, the index of the token in which it starts."""
        return doc.to_array(IDX).astype(int).searchsorted(self.starts, "right") - 1

    def inputs(self, vectors: Vectors) -> Inputs:
        kept = self._inputs
        if kept is None or kept[0] is not vectors:
            kept = self._inputs = vectors, word_inputs(self, vectors)
        return kept[1]

    def of_span(self, span: Span) -> tuple[int, int]:
        return self.between(span.start_char, span.end_char)

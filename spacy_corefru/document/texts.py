"""The bridge between a `Doc`'s tokens and the words of a `Text`."""

from collections.abc import Iterable, Mapping, Sequence
from weakref import WeakKeyDictionary

import numpy as np
from spacy.attrs import IDX
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from .. import limits
from ..text.text import Text

_KEPT: "WeakKeyDictionary[Doc, Text]" = WeakKeyDictionary()


def texts_of(docs: Sequence[Doc]) -> list[Text]:
    """The words of each Doc. The components take a batch in turn, so those of the latest one are kept."""
    kept = _KEPT
    texts = [kept[doc] if doc in kept else _read(doc) for doc in docs]
    if not all(doc in kept for doc in docs):
        keep_texts(dict(zip(docs, texts, strict=True)))
    return texts


def keep_texts(texts: Mapping[Doc, Text]) -> None:
    """Make these the latest batch."""
    global _KEPT
    _KEPT = WeakKeyDictionary(texts)


def text_of(doc: Doc) -> Text:
    """The words of one Doc."""
    return texts_of([doc])[0]


def _read(doc: Doc) -> Text:
    if len(doc) and doc[-1].idx + len(doc[-1]) > limits.MOST_CHARACTERS:
        raise ValueError(limits.too_long())
    return Text(doc.text, doc.has_unknown_spaces)


def token_indexes(doc: Doc, text: Text) -> np.ndarray:
    """For each word, the token in which it starts."""
    return doc.to_array(IDX).astype(int).searchsorted(text.starts, "right") - 1


def word_range(text: Text, span: Span) -> tuple[int, int]:
    """The words that a span overlaps."""
    return text.between(span.start_char, span.end_char)


def word_ranges(text: Text, spans: Iterable[Span]) -> list[tuple[int, int]]:
    """Those of some spans, in order. Of spans that overlap, the longest is kept."""
    return [word_range(text, span) for span in filter_spans(spans)]

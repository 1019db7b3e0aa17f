"""The bridge between a `Doc`'s tokens and the words of a `Text`."""

import numpy as np
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..limits import MOST_CHARACTERS, too_long
from ..russian.text import Text
from ..russian.tokens import Tokens


def require_russian(vocab: Vocab, component: str) -> None:
    if vocab.lang != "ru":
        raise ValueError(
            f"{component} reads Russian only, and this pipeline's language is {vocab.lang!r}. "
            'Add it to spacy.blank("ru") or to a ru_core_news pipeline.'
        )


class Words(Text):
    """A `Doc` as a `Text`."""

    def __init__(self, doc: Doc) -> None:
        if len(doc) and doc[-1].idx + len(doc[-1]) > MOST_CHARACTERS:
            raise ValueError(too_long())
        columns = doc.to_array(["ORTH", "IDX", "LENGTH"]).reshape(-1, 3)
        orths, kinds = np.unique(columns[:, 0], return_inverse=True)
        strings = doc.vocab.strings
        starts, lengths = columns[:, 1:].astype(int).T
        super().__init__(
            Tokens([strings[orth] for orth in orths.tolist()], kinds, starts, starts + lengths, np.arange(len(doc)))
        )

    def between(self, start_char: int, end_char: int) -> tuple[int, int]:
        """The range of the words that overlap these characters."""
        return int(self.ends.searchsorted(start_char, "right")), int(self.starts.searchsorted(end_char))

    def of_span(self, span: Span) -> tuple[int, int]:
        return self.between(span.start_char, span.end_char)

    def extent(self, start: int, end: int) -> tuple[int, int]:
        """The character offsets of a range of words."""
        return int(self.starts[start]), int(self.ends[end - 1])

    def of_word(self, i: int) -> tuple[int, int]:
        return self.extent(i, i + 1)

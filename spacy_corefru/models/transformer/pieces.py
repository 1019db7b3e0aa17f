"""A text as the transformer reads it: the pieces of its words, in windows."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...russian.dictionary import LONGEST_WORD
from ...russian.morphology import Word
from ...russian.spelling import fold
from ...text.text import Text

START, SEPARATOR = 0, 2
"""The ids of the pieces that open a window, and that close it or a paragraph."""
WINDOW = 510
"""The most pieces between those two."""
_WORDS_PER_CALL = 2000


class Window(NamedTuple):
    """Some pieces that are read together, and the range of words that they give vectors for."""

    ids: np.ndarray
    words: slice
    first: np.ndarray
    last: np.ndarray
    """The place among `ids` of each word's first and last piece."""


def find_windows(text: Text, tokenizer: Any, context: int = 0) -> list[Window]:
    """Windows of about equal length, cut at sentence ends. Each but the first also sees `context` pieces before it."""
    if not len(text):
        return []
    ids, first, last = _pieces(text, tokenizer)
    sentences = np.flatnonzero(text.sentence_start)
    openings, windows, start = first[sentences], list[Window](), 0
    while start < len(text):
        earlier = sentences[openings.searchsorted(first[start] - context) :][:1]
        low = min(first[[start, *earlier]])
        end = len(text)
        if len(ids) - low > WINDOW:
            left = len(ids) - first[start]
            share = left / np.ceil(left / (WINDOW - context))
            fitting = int(last.searchsorted(low + WINDOW))
            ends = sentences[sentences.searchsorted(start, "right") : sentences.searchsorted(fitting, "right")]
            end = int(ends[np.abs(first[ends] - first[start] - share).argmin()]) if len(ends) else fitting
        own = slice(start, end)
        pieces = np.concatenate([[START], ids[low : last[end - 1] + 1], [SEPARATOR]])
        windows.append(Window(pieces, own, first[own] - low + 1, last[own] - low + 1))
        start = end
    return windows


def _pieces(text: Text, tokenizer: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """All the pieces, with a SEPARATOR between paragraphs; and each word's first and last. Marks may share one."""
    bounds = np.union1d(np.flatnonzero(text.new_line), [*range(0, len(text), _WORDS_PER_CALL), len(text)]).tolist()
    ids: list[int] = []
    first, last = np.zeros((2, len(text)), dtype=int)
    for start, end in pairwise(bounds):
        spelt = list(map(_spelling, text.words[start:end]))
        spaced = [" " * (i > start and not text.glued[i]) + word for i, word in enumerate(spelt, start)]
        encoding = tokenizer.encode("".join(spaced), add_special_tokens=False)
        ids += [SEPARATOR] * bool(start and text.new_line[start])
        ends = np.cumsum(list(map(len, spaced)))
        # Characters that the tokenizer drops may leave no piece, and then a word has its neighbour's.
        piece_starts, piece_ends = np.array(encoding.offsets or [(0, 1)]).T
        own_last = (piece_starts.searchsorted(ends) - 1).clip(0)
        own_first = np.minimum(piece_ends.searchsorted(ends - list(map(len, spelt)), "right"), own_last)
        first[start:end], last[start:end] = len(ids) + own_first, len(ids) + own_last
        ids += encoding.ids or [SEPARATOR]
    return np.array(ids), first, np.minimum(last, first + LONGEST_WORD)


def _spelling(word: Word) -> str:
    """One for all the ways to type a word or a mark: no ё, one dash and one quotation mark."""
    if word.may_be("mark"):
        return word.key[:3]
    written = word.text[:LONGEST_WORD].replace("ё", "е").replace("Ё", "Е")
    if fold(written) == word.key or not written.isalpha():
        return written
    return word.key[:LONGEST_WORD].capitalize() if word.capitalised else word.key[:LONGEST_WORD]

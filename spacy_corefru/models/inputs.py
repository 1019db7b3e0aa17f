"""The arrays that the networks read for each word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..russian.morphology import CODES, TRAITS
from ..text.text import Text
from .layers import BLOCK
from .vectors import Vectors

HASH_ROWS = 8192
HASHED = [CODES.index(name) for name in ("form", "suffix3", "suffix2", "prefix")]
HAS_VECTOR = len(TRAITS)
TRAIT_COUNT = len(TRAITS) + 11


@dataclass
class Inputs:
    hashes: np.ndarray
    vector_rows: np.ndarray
    traits: np.ndarray
    padding: np.ndarray
    """The rows that are no word."""

    def __len__(self) -> int:
        return len(self.vector_rows)

    def __getitem__(self, rows: slice | np.ndarray) -> "Inputs":
        return Inputs(self.hashes[rows], self.vector_rows[rows], self.traits[rows], self.padding)


def word_inputs(text: Text, vectors: Vectors) -> Inputs:
    rows = vectors.find(text.codes)
    title = text.has("title")
    previous, elsewhere = text.previous, text.elsewhere
    after_mark = previous(text.is_any('"', "-", ":", "("))
    mid_sentence = ~(text.sentence_start | after_mark)
    first_name = text.has("Name", 0.3) & text.has("known") & title
    flags = [
        rows > 0,
        text.glued,
        text.new_line,
        text.sentence_start,
        text.quotation > 0,
        np.full(len(text), not title.any()),
        # «Мороз» may be a name if the text also has «Виктору Морозу», and hardly if it has «мороза».
        elsewhere(title & mid_sentence),
        elsewhere(text.has("lower")),
        elsewhere(title & previous(first_name | (text.has("letter") & text.has("dotted") & title))),
        elsewhere(title & previous(text.is_any('"')) & text.glued),
        elsewhere(title & previous(text.is_any("в", "во", "из"))),
    ]
    traits = np.concatenate([text.traits, np.array(flags, dtype="uint8").T * 255], axis=1)
    return Inputs((text.codes[:, HASHED] % HASH_ROWS).astype("int32"), rows, traits, np.zeros(0, dtype=int))


def pack(texts: Sequence[Inputs], gap: int = 0) -> tuple[Inputs, np.ndarray]:
    """Lay texts end to end, each padded to whole blocks and then by `gap` rows. Also gives their starts."""
    sizes = [-(-len(text) // BLOCK) * BLOCK + gap for text in texts]
    starts, total = np.cumsum([0, *sizes[:-1]]), sum(sizes)
    hashes = np.zeros((total, len(HASHED)), dtype="int32")
    rows = np.zeros(total, dtype=int)
    traits = np.zeros((total, TRAIT_COUNT), dtype="uint8")
    empty = np.ones(total, dtype=bool)
    for start, text in zip(starts, texts, strict=True):
        place = slice(start, start + len(text))
        hashes[place], rows[place], traits[place] = text.hashes, text.vector_rows, text.traits
        empty[place] = False
    return Inputs(hashes, rows, traits, np.flatnonzero(empty)), starts

"""Static word vectors: one byte per dimension, found by the hash of a word's form or lemma."""

import zlib
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from .weights import Arrays, bundled_arrays, damaged

VECTORS = "vectors"
"""The name of their file, which all the sets of weights share."""
WIDTH = 96
SCALE = 32.0


@dataclass(frozen=True, eq=False)
class Vectors:
    keys: np.ndarray
    """Sorted hashes. The first is 0, with a row of zeros, and stands for unknown words."""
    rows: np.ndarray

    @classmethod
    def from_arrays(cls, arrays: Arrays, origin: str) -> "Vectors":
        """Those of a weight file, or a `WeightsError` that names `origin`."""
        keys, rows = arrays.get("vectors.keys"), arrays.get("vectors.rows")
        if keys is None or rows is None or rows.shape != (len(keys), WIDTH):
            raise damaged(origin, "no usable word vectors")
        return cls(keys, rows)

    @cached_property
    def checksum(self) -> int:
        """Equal for two copies of one table."""
        return zlib.crc32(np.ascontiguousarray(self.rows).data, zlib.crc32(self.keys.tobytes()))

    def to_arrays(self) -> Arrays:
        """As a weight file holds them."""
        return {"vectors.keys": self.keys, "vectors.rows": self.rows}

    def find(self, codes: np.ndarray) -> np.ndarray:
        """The row of each word, given its `Text.codes`."""
        rows = self._rows(codes[:, 0])
        missing = (rows == 0).nonzero()[0]
        rows[missing] = self._rows(codes[missing, 1])
        return rows

    def _rows(self, hashes: np.ndarray) -> np.ndarray:
        places = self.keys.searchsorted(hashes, "right") - 1
        return places * (self.keys[places] == hashes)


@cache
def bundled_vectors() -> Vectors:
    """The ones that ship."""
    return Vectors.from_arrays(bundled_arrays(VECTORS), "the bundled word vectors")

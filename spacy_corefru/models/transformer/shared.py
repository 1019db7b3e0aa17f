"""The transformer as networks hold it: plain arrays, and one loaded model for all the networks that have the same."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from ...text.text import Text
from ..weights import Arrays, WeightsError, damaged, require_shapes

if TYPE_CHECKING:
    from .reader import Reader

WIDTH = 768
TRANSFORMER = "accurate/transformer"
"""The name of its file in a set of weights."""
# The names of its arrays. The change to a dense layer of the base model is the product of UP and DOWN.
PREFIX = "transformer."
DOWN, UP = PREFIX + "{}.down", PREFIX + "{}.up"
CENTRE, SCALE = PREFIX + "centre", PREFIX + "scale"
BASE, REVISION, LAYERS, FINGERPRINT = (PREFIX + name for name in ("base", "revision", "layers", "fingerprint"))

_ALIVE: "WeakValueDictionary[bytes, Transformer]" = WeakValueDictionary()


class Transformer:
    """It reads a text once, and keeps the vectors for as long as the text is kept."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self._states: WeakKeyDictionary[Text, np.ndarray] = WeakKeyDictionary()

    def __reduce__(self) -> tuple:
        return find_transformer, (self._arrays, "a copied pipeline")

    def to_arrays(self) -> Arrays:
        """As a weight file holds it."""
        return self._arrays

    @cached_property
    def reader(self) -> "Reader":
        """The loaded model. If it cannot be had, a `WeightsError` names the fix."""
        try:
            from .reader import Reader
        except ImportError as error:
            raise WeightsError(
                f"The accurate model needs the extra `transformer` ({error}). "
                'Run `pip install ".[transformer]"` in the clone, or `pip install torch transformers psutil`.'
            ) from error
        with _explaining_memory(WeightsError):
            return Reader(self._arrays)

    def states(self, texts: Sequence[Text]) -> list[np.ndarray]:
        """A row for each word of each text. Those not yet read are read together."""
        if unread := [text for text in texts if text not in self._states]:
            reader = self.reader
            with _explaining_memory(MemoryError):
                self._states.update(zip(unread, reader.read(unread), strict=True))
        return [self._states[text] for text in texts]

    def learn(self, text: Text, words: np.ndarray, gradient: np.ndarray) -> None:
        """Drop the gradient. Other networks stand on the same transformer, so training one changes only its heads."""


@contextmanager
def _explaining_memory(kind: type[Exception]) -> Iterator[None]:
    """torch reports a lack of memory, on a CPU or a GPU, as a `RuntimeError`."""
    from .memory import ADVICE

    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if ADVICE in str(error) or not (isinstance(error, MemoryError) or "allocate" in str(error)):
            raise
        raise kind(f"The transformer ran out of memory. {ADVICE}") from error


def find_transformer(arrays: Arrays, origin: str) -> Transformer:
    """That of a weight file, or a `WeightsError` that names `origin`."""
    own = {name: array for name, array in sorted(arrays.items()) if name.startswith(PREFIX)}
    if missing := {BASE, REVISION, LAYERS, FINGERPRINT} - own.keys():
        raise damaged(origin, f"no {min(missing)!r}")
    shapes: dict[str, tuple[int, ...]] = {CENTRE: (WIDTH,), SCALE: (WIDTH,)}
    rank = min((min(array.shape) for array in own.values() if array.ndim == 2), default=0)
    for path in {name.removeprefix(PREFIX).rpartition(".")[0] for name, array in own.items() if array.ndim == 2}:
        # The feed-forward part of a layer is four times as wide inside.
        outputs = 4 * WIDTH if path.endswith("intermediate.dense") else WIDTH
        inputs = 4 * WIDTH if path.endswith("output.dense") and "attention" not in path else WIDTH
        shapes |= {UP.format(path): (outputs, rank), DOWN.format(path): (rank, inputs)}
    require_shapes(own, shapes, origin)
    digest = hashlib.sha256(b"".join(name.encode() + array.tobytes() for name, array in own.items())).digest()
    return _ALIVE.setdefault(digest, Transformer(own))

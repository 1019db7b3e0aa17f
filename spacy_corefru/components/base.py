"""What all the components share: running, saving and loading, and for those that learn, training."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..document.texts import texts_of
from ..limits import batches
from ..models.weights import Arrays, dump_arrays, load_arrays
from ..text.text import Text

WEIGHTS_FILE = "weights.npz"
BATCH_DOCS, BATCH_TOKENS = 64, 16_000
"""A batch is small enough for its words to stay in the processor's caches from one stage to the next."""
_PLACEHOLDER = "x y z "
"""The text of the one example that a bare `nlp.initialize()` passes."""

Examples = Callable[[], Iterable[Example]]


def require_probability(threshold: float | None) -> None:
    """Raise a `ValueError` if a threshold is set and is no probability."""
    if threshold is not None and not 0 <= threshold <= 1:
        raise ValueError(f"threshold is a probability, from 0 to 1, and {threshold} is not.")


class Component:
    """A subclass supplies `predict` and `set_annotations`, and `to_arrays` and `from_arrays` if it has weights."""

    name: str
    factory: str
    gold = ""
    """Where it looks for gold in a reference Doc, if it learns."""
    predict: Callable[[Sequence[Doc]], Any]
    set_annotations: Callable[[Sequence[Doc], Any], None]
    get_error_handler: Callable

    def __init__(self, vocab: Vocab, name: str) -> None:
        if vocab.lang != "ru":
            raise ValueError(
                f"{self.factory} reads Russian only, and this pipeline's language is {vocab.lang!r}. "
                'Add it to spacy.blank("ru") or to a ru_core_news pipeline.'
            )
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def texts_of(self, docs: Sequence[Doc]) -> list[Text]:
        """The words of each Doc."""
        return texts_of(docs)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Annotate Docs in batches. One that fails goes to the error handler alone."""
        for docs in batches(stream, len, min(batch_size, BATCH_DOCS), BATCH_TOKENS):
            yield from self._annotated(docs)

    def _annotated(self, docs: list[Doc]) -> list[Doc]:
        try:
            self.set_annotations(docs, self.predict(docs))
            return docs
        except Exception as error:
            if len(docs) == 1:
                self.get_error_handler()(self.name, self, docs, error)
                return []
        return [annotated for doc in docs for annotated in self._annotated([doc])]

    def has_gold(self, reference: Doc) -> bool:
        """Whether it can learn something from this Doc."""
        return False

    def finds_gold(self, get_examples: Examples, nlp: Language | None) -> bool:
        """Whether the examples have gold for it. If they have none for any of our components, it is an error."""
        if [example.text for example in islice(get_examples(), 2)] in ([], [_PLACEHOLDER]):
            return False
        if any(self.has_gold(example.reference) for example in get_examples()):
            return True
        ours = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, Component)] if nlp else []
        message = f"{self.name} found no gold in the examples. It looks for {self.gold}."
        if not any(pipe.has_gold(example.reference) for example in get_examples() for pipe in ours):
            raise ValueError(f"{message} To leave it as it is, list it in `frozen_components`.")
        warnings.warn(f"{message} It keeps its weights.", stacklevel=2)
        return False

    def to_arrays(self) -> Arrays:
        """The weights as plain arrays."""
        return {}

    def from_arrays(self, arrays: Arrays, origin: str) -> None:
        """Take these weights, or raise a `WeightsError` that names `origin`."""

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The weight file."""
        return dump_arrays(self.to_arrays())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Any:
        """Load a weight file of this or an earlier format."""
        self.from_arrays(load_arrays(bytes_data, self.name), self.name)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Write the weight file into a folder."""
        data = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / WEIGHTS_FILE).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Any:
        """Load the weight file of a folder."""
        file = Path(path) / WEIGHTS_FILE
        self.from_arrays(load_arrays(file), str(file))
        return self

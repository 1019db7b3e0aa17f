"""The corpus readers that the configs name. spaCy finds them through the `spacy_readers` entry points."""

from collections.abc import Callable, Iterator

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .editing import bare
from .gold import read_docs
from .name_examples import name_examples
from .pronoun_examples import pronoun_examples

Reader = Callable[[Language], Iterator[Example]]


def _one_stream(make: Reader) -> Reader:
    """`spacy train` opens a corpus twice, to initialise and to train. The second goes on from the first."""
    streams: list[Iterator[Example]] = []

    def read(nlp: Language) -> Iterator[Example]:
        if not streams:
            streams.append(make(nlp))
        return streams[0]

    return read


def _annotator(pipeline: str | None) -> Callable[[Doc], Doc]:
    return spacy.load(pipeline) if pipeline else spacy.blank("ru")


def converted_splits(folder: str, splits: list[str], upstream: str | None = None) -> Reader:
    """`upstream` is a saved pipeline whose annotations the examples come with."""
    examples: list[Example] = []

    def read(nlp: Language) -> Iterator[Example]:
        if not examples:
            annotate = _annotator(upstream)
            examples.extend(Example(annotate(bare(doc)), doc) for doc in read_docs(nlp.vocab, folder, splits))
        return iter(examples)

    return read


def name_stream(folder: str, gold: dict[str, float], silver: dict[str, float], seed: int) -> Reader:
    return _one_stream(lambda nlp: name_examples(nlp, folder, gold, silver, seed))


def pronoun_stream(folder: str, gold: list[str], made: list[str], upstream: str, seed: int) -> Reader:
    return _one_stream(lambda nlp: pronoun_examples(nlp, folder, gold, made, _annotator(upstream), seed))
